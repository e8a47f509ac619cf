package main

import (
	"context"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/rescore/rescore/cmd/rescore/internal/record"
	"github.com/rescore/rescore/cmd/rescore/internal/reports"
	"github.com/rescore/rescore/engine"
	"github.com/rescore/rescore/transcripts"
)

func (a *app) showCommand() *cobra.Command {
	var ids []string
	command := &cobra.Command{
		Use:   "show PATH...",
		Short: "Print runs turn by turn, and mark where rules failed",
		Long: `Print runs turn by turn, and mark where rules failed. It needs no suite.

Instead of a PATH, you can paste the name of a run as rescore check prints it.`,
		Example: `  rescore show session.jsonl
  rescore show vague-idea/with_skill/run-2
  rescore show runs/ --run 'all.jsonl#17' --full`,
		RunE: func(command *cobra.Command, paths []string) error { return a.show(command.Context(), paths, ids) },
	}
	command.Flags().StringArrayVar(&ids, "run", nil, "show only the run with this `ID`; repeatable")
	command.Flags().BoolVar(&a.report.Full, "full", false, "do not cut long messages and tool output short")
	a.reportFlags(command)
	a.archiveFlags(command)
	a.onlyFlag(command)
	return command
}

func (a *app) show(ctx context.Context, paths, ids []string) error {
	a.allVerdicts = a.report.Format == reports.JSON
	j, err := a.prepare(paths, false)
	if err != nil {
		return err
	}
	if len(paths) > 0 && len(j.suite.Archive.Paths) > 0 && !slices.ContainsFunc(paths, isPath) {
		j.options.Paths, ids = j.suite.Archive.Paths, append(ids, paths...)
	}
	type shown struct {
		recording *transcripts.Run
		scored    *engine.Run
	}
	score := func(run *transcripts.Run) *shown {
		if len(ids) > 0 && !slices.ContainsFunc(ids, func(id string) bool { return names(id, run) }) {
			return nil
		}
		return &shown{run, engine.ScoreRun(j.suite, run, &j.options)}
	}
	return a.list(j, func(w io.Writer, options reports.Options) error {
		return walk(ctx, j, score, func(s *shown) error { return reports.Show(w, s.recording, s.scored, j.suite.Rules, options) })
	})
}

func isPath(arg string) bool { return arg == "-" || record.HasWildcard(arg) || exists(arg) }

// names reports whether text is a run's id, its position, a folder above it or a file inside it.
func names(text string, run *transcripts.Run) bool {
	text = strings.TrimSuffix(text, "/")
	return text == run.ID || text == run.Position.String() || text == run.Position.Source ||
		strings.HasPrefix(run.ID, text+"/") || strings.HasPrefix(text, run.ID+"/") || strings.HasPrefix(text, run.ID+":")
}
