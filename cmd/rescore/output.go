package main

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"os"
	"slices"
	"strconv"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/rescore/rescore/cmd/rescore/internal/reports"
	"github.com/rescore/rescore/engine"
	"github.com/rescore/rescore/internal/analysis"
	"github.com/rescore/rescore/internal/lists"
	"github.com/rescore/rescore/internal/subpath"
	"github.com/rescore/rescore/internal/wording"
	"github.com/rescore/rescore/transcripts"
	"github.com/rescore/rescore/transcripts/archive"
)

// A report that goes to a file or a pipe is this wide, whatever the terminal, so that its bytes are always the same.
const pipedWidth = 120

// output is the flags that say where a report goes and in what form, and where results are saved.
type output struct {
	report     reports.Options
	path, save string
}

func (out *output) reportFlags(command *cobra.Command, moreFormats ...string) {
	choiceFlag(command, &out.report.Format, "format", "the `FORMAT` of the report", append([]string{"table", "json", "markdown"}, moreFormats...)...)
	out.pathFlag(command)
	command.Flags().IntVar(&out.report.Width, "width", 0, "fit tables into `N` columns (default the terminal's width, or "+strconv.Itoa(pipedWidth)+")")
}

func (out *output) pathFlag(command *cobra.Command) {
	command.Flags().StringVarP(&out.path, "output", "o", "", "write to `FILE` instead of standard output")
}

func isStdout(path string) bool { return path == "" || path == "-" }

// write sends a report to its file, whole or not at all, or to standard output.
func (a *app) write(report func(io.Writer, reports.Options) error) error {
	options := a.report
	options.Width, options.RevealSecrets = max(options.Width, 0), a.revealSecrets
	if width, _, err := term.GetSize(int(os.Stdout.Fd())); err == nil && isStdout(a.path) {
		options.Width, options.Color = cmp.Or(options.Width, width), os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"
	}
	options.Width = cmp.Or(options.Width, pipedWidth)
	a.progress.clear()
	if !isStdout(a.path) {
		return engine.WriteFile(a.path, func(w io.Writer) error { return report(w, options) })
	}
	buffer := bufio.NewWriterSize(os.Stdout, 64<<10)
	if err := report(buffer, options); err != nil {
		return err
	}
	return buffer.Flush()
}

// conclude writes the report on some subject, and announces its outcome.
func conclude[T any](a *app, report func(io.Writer, T, reports.Options) error, subject T, outcome analysis.Outcome) error {
	err := a.write(func(w io.Writer, options reports.Options) error { return report(w, subject, options) })
	if err == nil {
		a.announce(outcome)
	}
	return err
}

// announce sets the exit status. The reasons for it also go to standard error where a person would not see them at
// the end of the report.
func (a *app) announce(outcome analysis.Outcome) {
	a.exit = outcome.Exit
	inView := a.report.Format == reports.Table && isStdout(a.path)
	mayBeMissed := outcome.Exit == analysis.NotJudged && !term.IsTerminal(int(os.Stdout.Fd()))
	if !inView || mayBeMissed {
		for i, reason := range outcome.Reasons {
			if i == 0 {
				reason = fmt.Sprintf("exit %d: %s", outcome.Exit, reason)
			}
			a.say("rescore: %s", reason)
		}
	}
}

// concludeReading ends a command that reads runs and checks nothing.
func (a *app) concludeReading(runs int, problems []transcripts.Problem) {
	const mostShown = 20
	for _, problem := range lists.First(problems, mostShown) {
		a.say("%s", problem)
	}
	if len(problems) > 0 {
		a.exit = analysis.Incomplete
		a.say("rescore: %s, so this is incomplete", wording.Count(len(problems), "problem"))
	}
	if runs == 0 {
		a.exit = analysis.NotJudged
		a.say("rescore: no runs were found; check the paths, and any --where")
	}
}

// protect refuses outputs that would replace each other, or an input. Whatever loads an input calls it.
func (out output) protect(recordings []string, files ...string) error {
	for _, path := range lists.Without([]string{out.path, out.save}, isStdout) {
		if subpath.Same(out.path, out.save) {
			return fmt.Errorf("two outputs would both be written to %s; give each its own file", path)
		}
		if archive.Covers(recordings, path) || slices.ContainsFunc(files, func(file string) bool { return subpath.Same(path, file) }) {
			return fmt.Errorf("%s is an input of this command, and will not be overwritten; write to another file", path)
		}
	}
	return nil
}
