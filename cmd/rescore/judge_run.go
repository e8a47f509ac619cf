package main

import (
	"context"
	"errors"
	"time"

	"github.com/spf13/cobra"

	"github.com/rescore/rescore/internal/ask"
	"github.com/rescore/rescore/internal/wording"
)

func (a *app) judgeRunCommand() *cobra.Command {
	var options ask.Options
	var model string
	command := &cobra.Command{
		Use:   "run [PATH...] -- COMMAND...",
		Short: "Send each question that has no reply to a command of yours",
		Long: `Send each question that has no reply yet to a command of yours, and store what it prints. The command
runs once for each question, with no shell, and reads the question on its standard input.

For claude, codex, gemini and ollama, rescore adds what takes away tools, attachments, project instructions
and saved history, runs them in an empty folder, and prints the command. Any other command runs as it is.

Replies are stored as they arrive, so you can interrupt this and run it again. If a question gets no
usable reply, it is listed and the exit status is 3.`,
		Example: `  rescore judge run -- claude -p
  rescore judge run workspace/ -j 8 --model haiku -- claude -p --model haiku`,
		RunE: func(command *cobra.Command, args []string) error {
			dash := command.ArgsLenAtDash()
			if dash < 0 || dash == len(args) {
				return errors.New("name the command after --, as in: rescore judge run -- claude -p")
			}
			options.Command = args[dash:]
			return a.observe(args[:dash], func(j *job) error { return a.judge(command.Context(), j, options, model) })
		},
	}
	a.archiveFlags(command)
	a.onlyFlag(command)
	askingFlags(command, &options, 5*time.Minute)
	command.Flags().StringVar(&model, "model", "", "store this `NAME` with each reply, as a record of who judged")
	return command
}

func (a *app) judge(ctx context.Context, j *job, options ask.Options, model string) error {
	judge, err := a.newAsker(options, "judging")
	if err != nil {
		return err
	}
	defer judge.Close()
	summary, err := j.store.RunJudges(ctx, j.pass, judge, model)
	a.listBadReplies(summary.Problems)
	if err == nil || summary.Stored > 0 {
		a.print("Stored %s in %s, and reused %d.", wording.Count(summary.Stored, "judgement"), j.storePath, summary.Reused)
	}
	switch n := len(summary.Problems); {
	case err != nil:
	case n > 0:
		a.print("%s got no usable reply. Run this again to retry.", wording.Count(n, "question"))
	case summary.Stored+summary.Reused == 0:
		a.say("No rule asks a judge about these runs. Give a rule `judge:` in place of `check:`.")
	}
	return err
}

func askingFlags(command *cobra.Command, options *ask.Options, timeout time.Duration) {
	command.Flags().IntVarP(&options.Workers, "jobs", "j", 4, "send `N` questions at once")
	command.Flags().DurationVar(&options.Timeout, "timeout", timeout, "give up on a question after this `DURATION`")
}

// newAsker prepares the user's command for questions. The caller must close it.
func (a *app) newAsker(options ask.Options, work string) (*ask.Command, error) {
	if options.Timeout <= 0 {
		return nil, errors.New("--timeout must be more than zero")
	}
	options.RevealSecrets, options.Progress = a.revealSecrets, showProgress[int](a.progress, work)
	options.Announce = func(line string) { a.say("Asking, in an empty folder: %s", line) }
	return ask.New(options)
}
