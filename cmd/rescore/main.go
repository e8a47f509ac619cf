// Command rescore scores recorded agent runs against declarative rules, without calling a model.
//
// Each command has a file of its name, which defines its flags and calls the libraries. Start with check.go.
// input.go loads the suite and the runs that the shared flags (flags.go) choose, and output.go writes a report.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	_ "github.com/rescore/rescore/cmd/rescore/internal/gctuning" // takes effect before main
	"github.com/rescore/rescore/cmd/rescore/internal/reports"
	"github.com/rescore/rescore/internal/analysis"
	"github.com/rescore/rescore/internal/document/pdf"
	"github.com/rescore/rescore/internal/secrets"
	"github.com/rescore/rescore/internal/wording"
	"github.com/rescore/rescore/rules"
)

const (
	exitInterrupted = 130
	// An interrupted command gets this long to save what is finished. One that is waiting for input never returns.
	interruptGrace = 2 * time.Second
)

// version is set by release builds, with -ldflags "-X main.version=…".
var version string

// app is one invocation. Only one command runs, so the flags that commands share are read straight into it.
type app struct {
	input
	output
	revealSecrets bool
	progress      *progress
	exit          analysis.Exit
}

func main() {
	interrupts := []os.Signal{os.Interrupt, syscall.SIGTERM}
	if !signal.Ignored(syscall.SIGHUP) { // Agents have sessions of their own, so a closed terminal would not end them.
		interrupts = append(interrupts, syscall.SIGHUP)
	}
	ctx, stop := signal.NotifyContext(context.Background(), interrupts...)
	context.AfterFunc(ctx, func() {
		stop() // a second interrupt ends the process at once
		time.Sleep(interruptGrace)
		os.Exit(exitInterrupted)
	})
	a := &app{progress: new(progress)}
	pdf.BeforeCompiling = a.explainSlowStart
	err := a.root().ExecuteContext(ctx)
	a.progress.clear()
	if ctx.Err() != nil {
		a.say("rescore: interrupted")
		os.Exit(exitInterrupted)
	}
	if err != nil {
		a.fail(err)
	}
	os.Exit(int(a.exit))
}

// say writes a line to standard error, and print one to standard output.
func (a *app) say(format string, args ...any)   { a.writeLine(os.Stderr, fmt.Sprintf(format, args...)) }
func (a *app) print(format string, args ...any) { a.writeLine(os.Stdout, fmt.Sprintf(format, args...)) }

// writeLine takes care, since the text may come from a recording.
func (a *app) writeLine(w io.Writer, text string) {
	a.progress.clear()
	fmt.Fprintln(w, reports.Sanitize(secrets.For(nil, a.revealSecrets).Mask(text)))
}

func (a *app) fail(err error) {
	a.exit = analysis.NotJudged
	if mistakes, ok := errors.AsType[rules.Mistakes](err); ok {
		a.say("%v\nrescore: %s, so nothing was checked", mistakes, wording.Count(len(mistakes), "mistake"))
	} else {
		a.say("rescore: %v", err)
	}
}

func (a *app) root() *cobra.Command {
	root := &cobra.Command{
		Use:   "rescore",
		Short: "Check recorded agent runs against your rules, without calling a model",
		Long: `rescore checks recorded agent runs against rules that you write in a YAML file, the suite.
A check never calls a model, so checking again is free and CI needs no API key.

A run is one recorded conversation or task, and a case is the prompt that it was given.
An arm is one side of an experiment, such as with_skill or without_skill.

Exit status:
  0  passed
  1  a rule failed, a threshold was missed or something regressed
  2  nothing was checked: the command or the suite has a mistake, or there are no runs
  3  nothing failed, but a recording is missing, damaged or lacks what a rule needs`,
		Example: `  rescore init my-skill/ && rescore record -- claude    # start from a skill
  rescore init logs/ && rescore check                   # start from logs
  rescore learn my-skill-workspace/ -- claude -p        # start from a skill-creator workspace
  rescore query 'tokens.total' logs/                    # look at one number`,
		Version: buildVersion(), SilenceUsage: true, SilenceErrors: true,
	}
	root.PersistentFlags().BoolVar(&a.revealSecrets, "reveal-secrets", false, "do not mask keys, tokens and passwords in what is written or sent")
	root.SetFlagErrorFunc(func(command *cobra.Command, err error) error {
		return fmt.Errorf("%w; see `%s --help`", err, command.CommandPath())
	})
	cobra.EnableCommandSorting = false
	addGroup(root, "Write rules:", a.initCommand(), a.learnCommand(), a.queryCommand(), a.testCommand(), a.agreeCommand(), a.skillCommand())
	addGroup(root, "Check runs:", a.checkCommand(), a.showCommand(), a.diffCommand())
	addGroup(root, "Measure a skill:", a.compareCommand(), a.triggerCommand(), a.auditCommand())
	addGroup(root, "Gather what rules need:", a.recordCommand(), a.collectCommand(), a.probeCommand(), a.judgeCommand())
	return root
}

// addGroup lists commands under a title in the help. Their flags are listed in the order in which they were defined.
func addGroup(root *cobra.Command, title string, commands ...*cobra.Command) {
	root.AddGroup(&cobra.Group{ID: title, Title: title})
	for _, command := range commands {
		command.GroupID, command.Flags().SortFlags = title, false
		root.AddCommand(command)
	}
}

func buildVersion() string {
	if info, ok := debug.ReadBuildInfo(); ok && version == "" {
		return info.Main.Version
	}
	return version
}
