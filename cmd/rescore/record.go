package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"

	"github.com/rescore/rescore/cmd/rescore/internal/record"
	"github.com/rescore/rescore/engine"
	"github.com/rescore/rescore/internal/agents"
	"github.com/rescore/rescore/internal/analysis"
	"github.com/rescore/rescore/internal/wording"
	"github.com/rescore/rescore/rules"
	"github.com/rescore/rescore/transcripts"
)

func (a *app) recordCommand() *cobra.Command {
	var options record.Options
	var dryRun bool
	command := &cobra.Command{
		Use:   "record -- COMMAND...",
		Short: "Run your agent on each case, with the skill and without it, and keep the runs",
		Long: `Run your agent on each case of the suite, with the skill at skill_path and without it, and keep the runs in the
suite's runs folder. This starts the agent with your rights, and each run may cost money.

claude, codex and gemini get the skill where they look for it, and your own flags say what they may do. Any other
command reads the prompt on its standard input, and finds the skill's folder in RESCORE_SKILL.

Only missing runs are recorded, and nothing is overwritten. An edited skill, case or command starts the next
iteration. A run that crashes or times out is kept and cannot pass, and the exit status is 3.`,
		Example: `  rescore record --dry-run -- claude --permission-mode acceptEdits
  rescore record --repeats 5 --case vague-idea -- codex --sandbox workspace-write
  rescore record --old-skill ../my-skill-v1 -- python3 agent.py`,
		RunE: func(command *cobra.Command, args []string) error {
			if command.ArgsLenAtDash() != 0 || len(args) == 0 {
				return errors.New("name your agent after --, as in: rescore record -- claude")
			}
			if options.Repeats < 1 || options.Workers < 1 || options.Timeout <= 0 {
				return errors.New("--repeats, --jobs and --timeout must be more than zero")
			}
			options.Command, options.RevealSecrets = args, a.revealSecrets
			return a.record(command.Context(), options, dryRun)
		},
	}
	a.suiteFlags(command)
	flags := command.Flags()
	flags.IntVar(&options.Repeats, "repeats", 3, "run each case `N` times in each arm")
	flags.StringArrayVar(&options.Arms, "arm", nil, "record only the arm of this `NAME`, such as with_skill; repeatable")
	flags.StringArrayVar(&options.Cases, "case", nil, "record only the case with this `ID` or name; repeatable")
	flags.StringVar(&options.OldSkill, "old-skill", "", "give the baseline the earlier version of the skill in `DIR`")
	flags.IntVarP(&options.Workers, "jobs", "j", 4, "make `N` runs at once")
	flags.DurationVar(&options.Timeout, "timeout", 20*time.Minute, "stop a run after this `DURATION`")
	flags.BoolVar(&dryRun, "dry-run", false, "list the runs and the command, and start nothing")
	return command
}

func (a *app) record(ctx context.Context, options record.Options, dryRun bool) error {
	suite, err := a.loadSuite(true)
	if err != nil {
		return err
	}
	plan, err := record.NewPlan(suite, options)
	if err != nil {
		return err
	}
	a.sayPlan(ctx, suite, plan)
	if dryRun {
		for _, run := range plan.Missing {
			a.print("  %s", filepath.ToSlash(run.Path))
		}
		return nil
	}
	kept, stopped := a.recordMissing(ctx, plan)
	if stopped != nil && kept == 0 {
		return stopped
	}
	made, err := engine.Score(ctx, suite, engine.Options{Paths: []string{plan.Folder}, Sparse: true, RevealSecrets: a.revealSecrets})
	if err == nil {
		a.concludeReading(max(len(made.Runs), kept), made.Problems)
	}
	switch err = cmp.Or(stopped, err); {
	case err != nil && ctx.Err() == nil: // Runs were paid for, and an error's status would say that nothing was done.
		a.exit = analysis.Incomplete
		a.say("rescore: %v", err)
	case err == nil && a.exit == analysis.Held:
		a.sayWhatComesAfterRecord(options.OldSkill != "" && suite.Arms.Baseline == "")
	}
	return nil
}

// sayPlan says what is about to be paid for.
func (a *app) sayPlan(ctx context.Context, suite *rules.Suite, plan *record.Plan) {
	if len(plan.Missing) == 0 {
		a.print("Nothing to record: %s already has the %s.", plan.Folder, wording.Count(plan.Present, "run"))
		return
	}
	line := fmt.Sprintf("%s to record in %s", wording.Count(len(plan.Missing), "run"), plan.Folder)
	if plan.Present > 0 {
		line += fmt.Sprintf(", beside the %d that it has", plan.Present)
	}
	a.print("%s.", line)
	if plan.Why != "" {
		a.print("They cannot join %s, because %s.", filepath.Base(plan.Last), plan.Why)
	}
	if cost, priced := costOf(ctx, suite, plan.Last); priced > 0 {
		a.print("In %s, %s cost $%.2f, so expect about $%.2f.", filepath.Base(plan.Last), wording.Count(priced, "run"),
			cost, cost/float64(priced)*float64(len(plan.Missing)))
	}
	a.print("Each starts in a fresh folder, with your rights: %s", plan.Launch)
	if plan.Launch.Note != "" {
		a.print("%s", plan.Launch.Note)
	}
}

// costOf adds up the runs of an iteration that have a cost. What cannot be read gives no estimate.
func costOf(ctx context.Context, suite *rules.Suite, folder string) (total float64, priced int) {
	if folder == "" {
		return 0, 0
	}
	_, _ = engine.Walk(ctx, suite, engine.Options{Paths: []string{folder}}, func(run *transcripts.Run) *float64 { return run.Cost.Pointer() }, func(cost *float64) error {
		if cost != nil {
			total, priced = total+*cost, priced+1
		}
		return nil
	})
	return total, priced
}

// recordMissing returns how many runs it kept, and why it stopped before the last.
func (a *app) recordMissing(ctx context.Context, plan *record.Plan) (kept int, err error) {
	refused := 0
	err = plan.Record(ctx, func(run *record.Run, outcome string) {
		kept, refused = kept+1, refused+run.Record.Refused
		a.say("[%d/%d] %s, %.0f s: %s", kept, len(plan.Missing), filepath.ToSlash(run.Path), run.Record.Seconds, outcome)
	})
	if kept > 0 {
		a.print("Recorded %s in %s.", wording.Count(kept, "run"), plan.Folder)
	}
	if refused > 0 {
		a.print("The agent was refused %s. rescore grants no permissions: add your agent's own flags to the command.", wording.Count(refused, "call"))
	}
	if kept == len(plan.Missing) {
		return kept, nil // Failures in a row stopped nothing.
	}
	return kept, err
}

// An iteration that was recorded against an old skill may also have runs without the skill.
func (a *app) sayWhatComesAfterRecord(againstOld bool) {
	var suites, baseline string
	for _, path := range a.suites {
		suites += " -r " + agents.Quote(path)
	}
	if againstOld {
		baseline = " --baseline-arm old_skill"
	}
	a.print("Next: rescore check%s, and rescore compare%[1]s%s", suites, baseline)
}
