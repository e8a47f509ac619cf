package main

import (
	"context"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/rescore/rescore/cmd/rescore/internal/reports"
	"github.com/rescore/rescore/internal/lists"
	"github.com/rescore/rescore/internal/secrets"
	"github.com/rescore/rescore/transcripts"
)

func (a *app) queryCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "query EXPR [PATH...]",
		Short: "Print an expression's value for each run",
		Long: `Print an expression's value for each run: the quickest way to see what a rule would see.

It needs no suite. If there is one, the expression can use its "let", "vars" and "cases".`,
		Example: `  rescore query 'tokens.total' runs/
  rescore query 'map(turns, questions(#))' session.jsonl
  rescore query 'uniq(map(calls, .name))' runs/ --format json`,
		Args: needs(1, "an expression"),
		RunE: func(command *cobra.Command, args []string) error {
			return a.query(command.Context(), args[0], args[1:])
		},
	}
	a.archiveFlags(command)
	a.reportFlags(command)
	return command
}

func (a *app) query(ctx context.Context, source string, paths []string) error {
	j, err := a.prepare(paths, false)
	if err != nil {
		return err
	}
	expression, err := j.suite.Compile("query", source)
	if err != nil {
		return err
	}
	type answer struct {
		row   reports.QueryRow
		notes []string
	}
	evaluate := func(run *transcripts.Run) *answer {
		kept := (&transcripts.Run{ID: run.ID, Notes: run.Notes}).Clone()
		value, unknown := expression.Evaluate(run, j.store)
		masker := secrets.For(run, a.revealSecrets)
		if kept.ID = masker.MaskName(kept.ID); unknown != nil {
			return &answer{reports.QueryRow{Run: kept.ID, Unknown: masker.Mask(unknown.Error())}, kept.Notes}
		}
		return &answer{reports.QueryRow{Run: kept.ID, Value: masker.MaskValue(source, value)}, kept.Notes}
	}
	var notes []runNote
	err = a.list(j, func(w io.Writer, options reports.Options) error {
		rows := reports.NewQueryWriter(w, source, options)
		err := walk(ctx, j, evaluate, func(one *answer) error {
			for _, text := range one.notes {
				notes = append(notes, runNote{one.row.Run, text})
			}
			return rows.Write(one.row)
		})
		if err != nil {
			return err
		}
		return rows.Close()
	})
	a.sayNotes(notes)
	return err
}

// runNote is a caveat of a recording. A query gives those, since a value may be of a run that was recorded only in part.
type runNote struct{ run, text string }

func (a *app) sayNotes(notes []runNote) {
	const mostShown = 10
	different := lists.Group(notes, func(note runNote) string { return note.text })
	for _, alike := range lists.First(different, mostShown) {
		runs := alike[0].run
		if len(alike) > 1 {
			runs = fmt.Sprintf("%d runs, such as %s", len(alike), runs)
		}
		a.say("rescore: note: %s (%s)", alike[0].text, runs)
	}
	if len(different) > mostShown {
		a.say("rescore: there are more notes; `rescore show` gives those of each run")
	}
}

// list writes a report as the job's runs are read.
func (a *app) list(j *job, report func(io.Writer, reports.Options) error) error {
	j.options.Progress = showProgress[int64](a.progress, "reading")
	if isStdout(a.path) && isWatched() {
		j.options.Progress = nil // Its line would run into the report.
	}
	err := a.write(report)
	if err == nil {
		a.concludeReading(j.runs, j.problems)
	}
	return err
}
