package main

import (
	"context"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/rescore/rescore/cmd/rescore/internal/reports"
	"github.com/rescore/rescore/engine"
	"github.com/rescore/rescore/transcripts"
	"github.com/rescore/rescore/transcripts/archive"
)

type showFlags struct {
	input
	output
	ids  []string
	full bool
}

func (a *app) showCommand() *cobra.Command {
	var f showFlags
	command := &cobra.Command{
		Use:   "show PATH...",
		Short: "Print runs turn by turn, and mark where rules failed",
		Long: `Print runs turn by turn, and mark where rules failed. It needs no suite.

Instead of a PATH, you can paste the name of a run as rescore check prints it.`,
		Example: `  rescore show session.jsonl
  rescore show vague-idea/with_skill/run-2
  rescore show runs/ --run 'all.jsonl#17' --full`,
		RunE: func(command *cobra.Command, paths []string) error { return a.show(command.Context(), &f, paths) },
	}
	command.Flags().StringArrayVar(&f.ids, "run", nil, "show only the run with this `ID`; repeatable")
	command.Flags().BoolVar(&f.full, "full", false, "do not cut long messages and tool output short")
	f.flags(command)
	f.archiveFlags(command)
	f.onlyFlag(command)
	return command
}

func (a *app) show(ctx context.Context, f *showFlags, paths []string) error {
	f.allVerdicts = reports.Format(f.format) == reports.JSON
	j, err := a.prepare(&f.input, paths, false)
	if err != nil {
		return err
	}
	if len(paths) > 0 && len(j.suite.Archive.Paths) > 0 && !slices.ContainsFunc(paths, isPath) {
		j.options.Paths, f.ids = j.suite.Archive.Paths, append(f.ids, paths...)
	}
	type shown struct {
		recording *transcripts.Run
		scored    *engine.Run
	}
	score := func(run *transcripts.Run) shown {
		if len(f.ids) > 0 && !slices.ContainsFunc(f.ids, func(id string) bool { return names(id, run) }) {
			return shown{}
		}
		return shown{run, engine.ScoreRun(j.suite, run, &j.options)}
	}
	return a.list(j, &f.output, func(w io.Writer, options reports.Options, counted func()) (archive.Summary, error) {
		options.Full = f.full
		return engine.Walk(ctx, j.suite, j.options, score, func(s shown) error {
			if s.recording == nil {
				return nil
			}
			counted()
			return reports.Show(w, s.recording, s.scored, j.suite.Rules, options)
		})
	})
}

func isPath(arg string) bool { return arg == "-" || strings.ContainsAny(arg, "*?[{") || exists(arg) }

// names reports whether text is a run's id, its position, a folder above it or a file inside it.
func names(text string, run *transcripts.Run) bool {
	text = strings.TrimSuffix(text, "/")
	return text == run.ID || text == run.Position.String() || text == run.Position.Source ||
		strings.HasPrefix(run.ID, text+"/") || strings.HasPrefix(text, run.ID+"/") || strings.HasPrefix(text, run.ID+":")
}
