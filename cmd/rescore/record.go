package main

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"

	"github.com/rescore/rescore/cmd/rescore/internal/record"
	"github.com/rescore/rescore/internal/agents"
	"github.com/rescore/rescore/internal/analysis"
	"github.com/rescore/rescore/internal/process"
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
	if a.sayPlan(ctx, suite, plan); dryRun {
		for _, run := range plan.Missing {
			a.print("  %s", filepath.ToSlash(run.Path))
		}
		return nil
	}
	if err := a.recordMissing(ctx, plan); err != nil {
		return err
	}
	made, err := readIteration(ctx, suite, plan.Folder)
	if a.concludeReading(made.runs, made.problems); err == nil && a.exit == analysis.Held {
		a.sayWhatComesAfterRecord(options.OldSkill != "" && suite.Arms.Baseline == "")
	}
	return err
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
	if last, _ := readIteration(ctx, suite, plan.Last); last.priced > 0 { // What cannot be read gives no estimate.
		a.print("In %s, %s cost $%.2f, so expect about $%.2f.", filepath.Base(plan.Last), wording.Count(last.priced, "run"),
			last.cost, last.cost/float64(last.priced)*float64(len(plan.Missing)))
	}
	a.print("Each starts in a fresh folder, with your rights: %s", plan.Launch)
	if plan.Launch.Note != "" {
		a.print("%s", plan.Launch.Note)
	}
}

// iteration is the runs in one folder. The cost covers the priced ones.
type iteration struct {
	job
	priced int
	cost   float64
}

func readIteration(ctx context.Context, suite *rules.Suite, folder string) (it iteration, err error) {
	if it.suite, it.options.Paths = suite, []string{folder}; folder == "" {
		return it, nil
	}
	err = walk(ctx, &it.job, func(run *transcripts.Run) *transcripts.Maybe[float64] { return new(run.Cost) }, func(cost *transcripts.Maybe[float64]) error {
		if cost.Known {
			it.priced, it.cost = it.priced+1, it.cost+cost.Value
		}
		return nil
	})
	return it, err
}

func (a *app) recordMissing(ctx context.Context, plan *record.Plan) error {
	kept, refused := 0, 0
	err := plan.Record(ctx, func(run *record.Run, outcome string) {
		kept, refused = kept+1, refused+run.Record.Refused
		a.say("[%d/%d] %s, %.0f s: %s", kept, len(plan.Missing), filepath.ToSlash(run.Path), run.Record.Seconds, outcome)
	})
	if kept > 0 {
		a.print("Recorded %s in %s.", wording.Count(kept, "run"), plan.Folder)
	}
	if refused > 0 {
		a.print("The agent was refused %s. rescore grants no permissions: add your agent's own flags to the command.", wording.Count(refused, "call"))
	}
	if errors.Is(err, process.ErrKeepsFailing) {
		if kept < len(plan.Missing) {
			a.say("rescore: %v", err)
		}
		return nil
	}
	return err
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
