package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/rescore/rescore/cmd/rescore/internal/reports"
	"github.com/rescore/rescore/internal/analysis"
	"github.com/rescore/rescore/internal/observations"
	"github.com/rescore/rescore/internal/wording"
	"github.com/rescore/rescore/transcripts"
)

func (a *app) judgeCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "judge",
		Short: "Get a model's verdict on what rules cannot check, and store it",
		Long: `Get a model's verdict on what rules cannot check. Use run to send each question to a command of yours, or
export and import to go through a batch API. The replies are stored, and check reads them without calling anything.`,
		Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			return errors.New("judge needs run, export or import; see `rescore judge --help`")
		},
	}
	command.AddCommand(a.judgeRunCommand(), a.exportCommand(), a.importCommand())
	return command
}

func (a *app) exportCommand() *cobra.Command {
	var options observations.ExportOptions
	command := &cobra.Command{
		Use:   "export [PATH...]",
		Short: "Write the questions that have no reply yet, for a batch API or a person",
		Example: `  rescore judge export -o requests.jsonl
  rescore judge export --format openai --model MODEL -o batch.jsonl`,
		RunE: func(command *cobra.Command, paths []string) error {
			return a.observe(paths, func(j *job) error {
				return a.write(func(w io.Writer, _ reports.Options) error {
					written, err := j.store.ExportJudges(command.Context(), j.pass, w, options)
					if err == nil {
						a.say("Exported %s.", wording.Count(written, "request"))
					}
					return err
				})
			})
		},
	}
	a.archiveFlags(command)
	a.onlyFlag(command)
	a.pathFlag(command)
	choiceFlag(command, &options.Format, "format", "the `FORMAT`, plain or for a batch API", "jsonl", "openai", "anthropic")
	command.Flags().StringVar(&options.Model, "model", "", "the `MODEL` to ask; the batch formats need it")
	command.Flags().IntVar(&options.MaxTokens, "max-tokens", 0, "limit each reply to `N` tokens (default 4096 for anthropic, else none)")
	command.Flags().BoolVar(&options.Force, "force", false, "include the questions that have a reply already")
	return command
}

func (a *app) importCommand() *cobra.Command {
	var paths []string
	var options observations.ImportOptions
	command := &cobra.Command{
		Use:   "import REPLIES...",
		Short: "Store the replies to exported questions",
		Long: `Store the replies to exported questions, from plain JSON lines or a batch API's results.

If some replies are missing or cannot be used, they are listed with the cause, and the exit status is 3.
The good ones are stored all the same.`,
		Example: `  rescore judge import replies.jsonl
  rescore judge import batch-results.jsonl --runs archive/iteration-1`,
		Args: needs(1, "a file of replies, or -"),
		RunE: func(command *cobra.Command, names []string) error {
			return a.observe(paths, func(j *job) error {
				return a.importReplies(command.Context(), j, names, options)
			})
		},
	}
	a.archiveFlags(command)
	command.Flags().StringArrayVar(&paths, "runs", nil, "the `PATH` that was exported, if it was not the suite's runs; repeatable")
	command.Flags().StringVar(&options.Model, "model", "", "the `MODEL` that judged, for replies that do not say")
	return command
}

func (a *app) listBadReplies(problems []observations.ImportProblem) {
	for _, problem := range problems {
		place := fmt.Sprintf("%s for %s", problem.Judge, problem.Run)
		if problem.Source != "" {
			place = transcripts.Position{Source: problem.Source, Line: problem.Line}.String()
		}
		a.print("%s: %s: %s", place, problem.Kind, problem.Message)
		a.exit = analysis.Incomplete
	}
}

func (a *app) importReplies(ctx context.Context, j *job, names []string, options observations.ImportOptions) error {
	replies := make([]observations.Replies, len(names))
	for i, name := range names {
		replies[i] = observations.Replies{Name: name, Reader: os.Stdin}
		if name != "-" {
			file, err := os.Open(name)
			if err != nil {
				return err
			}
			defer file.Close()
			replies[i].Reader = file
		}
	}
	summary, err := j.store.ImportJudges(ctx, j.pass, replies, options)
	if err == nil {
		a.listBadReplies(summary.Problems)
		a.print("Stored %s in %s (%d replaced another); %d were there already; %s.",
			wording.Count(summary.Imported, "judgement"), j.storePath, summary.Replaced, summary.Unchanged, wording.Count(len(summary.Problems), "problem"))
	}
	return err
}
