package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/rescore/rescore/cmd/rescore/internal/learn"
	"github.com/rescore/rescore/engine"
	"github.com/rescore/rescore/internal/analysis"
	"github.com/rescore/rescore/internal/ask"
	"github.com/rescore/rescore/internal/wording"
)

// learning is the flags of learn.
type learning struct {
	path   string
	update bool
	asking ask.Options
}

func (a *app) learnCommand() *cobra.Command {
	var f learning
	command := &cobra.Command{
		Use:   "learn [PATH...] [-- COMMAND...]",
		Short: "Have your model write a rule for each assertion, and keep those that hold up",
		Long: `Write a suite with a rule for each current assertion. A PATH is a workspace, an evals.json, or promptfoo's
configuration or results. Without one it reads the runs of ./rescore.yaml, or else the working folder.

The command after -- is asked once for each case, as by "judge run". It sees the request, the assertions and
a little of one output, and never a grade. A check gates only if it gets its own examples right and agrees
with the recorded grades. Replies are saved as they arrive, so you can interrupt this and run it again.

With no command, only what is exact gets a check, and the other rules replay their recorded grades.`,
		Example: `  rescore learn my-skill-workspace/ -- claude -p
  rescore learn --update -- claude -p
  rescore learn promptfooconfig.yaml`,
		RunE: func(command *cobra.Command, paths []string) error {
			if dash := command.ArgsLenAtDash(); dash == len(paths) {
				return errors.New("name the command after --, as in: rescore learn workspace -- claude -p")
			} else if dash >= 0 {
				paths, f.asking.Command = paths[:dash], paths[dash:]
			}
			return a.learn(command.Context(), &f, paths)
		},
	}
	flags := command.Flags()
	flags.StringVarP(&f.path, "output", "o", defaultSuite(), "the suite `FILE` to write")
	flags.BoolVar(&f.update, "update", false, "add rules for new assertions to the suite, and name the retired ones")
	a.layoutFlag(command)
	flags.StringVar(&a.scoring.Where, "where", "", "learn only from the runs for which `EXPR` is true")
	flags.StringVar(&a.scoring.Feedback, "feedback", "", "read reviewers' comments from a feedback.json `FILE`")
	askingFlags(command, &f.asking, 10*time.Minute)
	return command
}

func (a *app) learn(ctx context.Context, f *learning, paths []string) error {
	journal := learn.JournalFor(f.path)
	onDisk, before, err := f.existingSuite(journal)
	if err != nil {
		return err
	}
	plan, err := a.readForLearning(ctx, f, paths, before)
	if err != nil {
		return err
	}
	if len(plan.Problems) > 0 {
		a.concludeReading(max(plan.Runs, 1), plan.Problems)
	}
	unanswered, err := a.askForRules(ctx, f, plan, journal)
	if err != nil {
		return err
	}
	text, counts, err := plan.Write()
	if err != nil {
		return err
	}
	if before == "" && len(counts) == 0 {
		for _, note := range plan.Notes {
			a.say("%s", note)
		}
		return fmt.Errorf("found %s, and no assertions: learn needs gradings, an evals.json with `expectations`, or promptfoo's; "+
			"for other recordings, `rescore init` writes a suite to start from", wording.Count(plan.Runs, "run"))
	}
	if now, _ := os.ReadFile(f.path); string(now) != onDisk {
		return fmt.Errorf("%s changed meanwhile, and is left as it is; run this again, which reuses the replies", f.path)
	}
	if unanswered > 0 {
		a.exit, err = analysis.Incomplete, journal.Unfinished(text, before)
	}
	if f.path == "-" {
		a.progress.clear()
		_, err = io.WriteString(os.Stdout, text)
	} else if err == nil && text != onDisk {
		err = engine.WriteText(f.path, text, 0o666)
	}
	if err != nil {
		return err
	}
	a.reportLearned(f, plan, counts, before != "")
	if unanswered > 0 {
		a.say("rescore: %s got no usable reply. Run this again before you edit the suite, and it asks only those.", wording.Count(unanswered, "question"))
	} else if f.asking.Command != nil {
		return journal.Remove()
	}
	return nil
}

// existingSuite returns what the suite's file holds, and the text to add to. They differ where a run of learn got only
// some of its replies, since running it again takes the place of what it wrote.
func (f *learning) existingSuite(journal learn.Journal) (onDisk, before string, err error) {
	data, err := os.ReadFile(f.path)
	if errors.Is(err, fs.ErrNotExist) && !f.update {
		return "", "", nil
	}
	if err != nil {
		return "", "", fmt.Errorf("cannot read the suite: %w; name it with -o, or leave out --update to write a new one", err)
	}
	if before, unfinished := journal.Before(string(data)); unfinished && f.asking.Command != nil {
		return string(data), before, nil
	}
	if !f.update {
		return "", "", fmt.Errorf("%s exists, and learn overwrites nothing; add to it with --update, delete it, or name another file with -o", f.path)
	}
	if bytes.IndexByte(data, 0) >= 0 {
		return "", "", fmt.Errorf("%s is not UTF-8, so nothing can be added to it; save it as UTF-8, and run this again", f.path)
	}
	return string(data), string(data), nil
}

func (a *app) readForLearning(ctx context.Context, f *learning, paths []string, before string) (*learn.Plan, error) {
	if slices.Contains(paths, "-") {
		return nil, errStdinInSuite
	}
	options := learn.Options{Reading: a.scoring, Layout: a.overrides.Layout, Path: f.path, Text: before}
	if before == "" && len(paths) == 0 { // A new suite takes the runs of the one that is there.
		if f.update {
			a.suites = []string{f.path}
		}
		j, err := a.prepare(nil, false)
		if err != nil {
			return nil, err
		}
		paths, options.Layout = j.options.Paths, j.suite.Archive.Layout
		if len(paths) == 0 {
			paths = []string{"."}
		}
	}
	options.Reading.Paths, options.Reading.Progress, options.Reading.RevealSecrets = paths, showProgress[int64](a.progress, "reading"), a.revealSecrets
	return learn.Read(ctx, options)
}

// askForRules puts the plan's questions to the user's command, if there is one, and returns how many got no usable reply.
func (a *app) askForRules(ctx context.Context, f *learning, plan *learn.Plan, journal learn.Journal) (int, error) {
	if f.asking.Command == nil || !plan.Askable() {
		return 0, nil
	}
	model, err := a.newAsker(f.asking, "asking")
	if err != nil {
		return 0, err
	}
	defer model.Close()
	return plan.Ask(ctx, model, journal, a.say)
}
