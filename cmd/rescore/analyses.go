package main

import (
	"math"

	"github.com/spf13/cobra"

	"github.com/rescore/rescore/cmd/rescore/internal/reports"
	"github.com/rescore/rescore/engine"
	"github.com/rescore/rescore/internal/analysis"
)

// analysisCommand completes a command that scores runs, or loads saved results, and reports on them. It needs no suite.
func (a *app) analysisCommand(command *cobra.Command, analyse func(*engine.Results) error, moreFormats ...string) *cobra.Command {
	a.reportFlags(command, moreFormats...)
	a.resultFlags(command)
	command.RunE = func(command *cobra.Command, paths []string) error {
		results, err := a.score(command.Context(), paths, false)
		if err != nil {
			return err
		}
		return analyse(results)
	}
	return command
}

func (a *app) agreeCommand() *cobra.Command {
	var gate analysis.AgreeOptions
	command := &cobra.Command{
		Use:   "agree [PATH...]",
		Short: "Show how often rules agree with the model's grades that they replace",
		Long: `Show how often each rule agrees with the grades that a model gave the same assertion.

A rule names its assertion under "replaces"; rescore learn writes such rules. Where a rule and the
grader differ, you see the reasons of both, since either may be the wrong one.`,
		Example: `  rescore agree my-skill-workspace
  rescore agree --only sets_stop_loss --findings all
  rescore agree --min-agreement 0.9`,
	}
	numberFlag(command, &gate.MinAgreement, "min-agreement", "fail if a rule agrees with under `SHARE` of its grades, such as 0.9", 0, 1)
	allowUnknownFlag(command, &gate.AllowUnknown)
	findingsFlag(command, &a.report.Findings)
	return a.analysisCommand(command, func(results *engine.Results) error {
		agreement := analysis.Agree(results, gate)
		return conclude(a, reports.Agree, agreement, agreement.Outcome)
	})
}

func (a *app) compareCommand() *cobra.Command {
	var gates analysis.CompareOptions
	command := &cobra.Command{
		Use:   "compare [PATH...]",
		Short: "Tell whether the skill helps, and whether that could be chance",
		Long: `Compare the runs with the skill against those without it, or against its old version. It shows
pass rates and costs, and says whether the difference could be chance.

With no suite, it uses the grades that are already recorded, such as skill-creator's grading.json.`,
		Example: `  rescore compare my-skill-workspace/iteration-2
  rescore compare --min-delta 0.1 --max-token-ratio 1.5
  rescore compare --format benchmark -o benchmark.json`,
	}
	numberFlag(command, &gates.MinDelta, "min-delta", "fail unless the pass rate beats the baseline's by `SHARE`; 0.1 is 10 points", -1, 1)
	numberFlag(command, &gates.MaxTokenRatio, "max-token-ratio", "fail if the skill uses more than `N` times the baseline's tokens", 0, math.Inf(1))
	allowUnknownFlag(command, &gates.AllowUnknown)
	return a.analysisCommand(command, func(results *engine.Results) error {
		comparison, err := analysis.Compare(results, gates)
		if err != nil {
			return err
		}
		return conclude(a, reports.Compare, comparison, comparison.Outcome)
	}, "benchmark")
}

func (a *app) triggerCommand() *cobra.Command {
	var gates analysis.TriggerOptions
	holdout := new(0.4)
	command := &cobra.Command{
		Use:   "trigger [PATH...]",
		Short: "Tell whether the skill loads when it should, and only then",
		Long: `Tell whether the skill loads when it should, and only then.

Give it runs whose cases set "should_trigger", or the results of skill-creator's run_eval.
If there is an arm for each version of the skill's description, it ranks them.`,
		Example: `  rescore trigger
  rescore trigger runs/ --skill pdf --min-recall 0.9 --min-precision 0.9`,
	}
	numberFlag(command, &gates.MinRecall, "min-recall", "fail if the skill loads in under `SHARE` of the runs that need it", 0, 1)
	numberFlag(command, &gates.MinPrecision, "min-precision", "fail if under `SHARE` of the runs that load the skill need it", 0, 1)
	numberFlag(command, &holdout, "holdout", "when ranking, keep `SHARE` of the cases back to test the winner (default 0.4)", 0, 1)
	allowUnknownFlag(command, &gates.AllowUnknown)
	return a.analysisCommand(command, func(results *engine.Results) error {
		gates.Holdout = *holdout
		triggering, err := analysis.Trigger(results, gates)
		if err != nil {
			return err
		}
		return conclude(a, reports.Trigger, triggering, triggering.Outcome)
	})
}

func (a *app) auditCommand() *cobra.Command {
	return a.analysisCommand(&cobra.Command{
		Use:   "audit [PATH...]",
		Short: "Find weak rules, weak cases and wasted work",
		Long: `Find weak rules, weak cases and wasted work, each with its evidence and a next step.
It only advises: findings never make it fail.

With no suite, it uses the grades that are already recorded.`,
		Example: `  rescore audit
  rescore audit my-skill-workspace --format markdown`,
	}, func(results *engine.Results) error {
		auditing := analysis.Audit(results)
		return conclude(a, reports.Audit, auditing, auditing.Outcome)
	})
}
