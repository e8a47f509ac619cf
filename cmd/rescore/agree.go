package main

import (
	"io"

	"github.com/spf13/cobra"

	"github.com/rescore/rescore/engine"
	"github.com/rescore/rescore/engine/analysis"
	"github.com/rescore/rescore/reports"
)

func (a *app) agreeCommand() *cobra.Command {
	var gate analysis.AgreeOptions
	var findings int
	command := &cobra.Command{
		Use:   "agree [PATH...]",
		Short: "Show how well rules match the grades that they replace",
		Long: `Show how well each rule matches the recorded grades of the assertion that it replaces.

It counts the rules that have "replaces" and also a check or a judge, on the runs of every arm and iteration.
Where a rule and the grader differ, it shows the reasons of both, since either may be the one that is wrong.`,
		Example: `  rescore agree my-skill-workspace
  rescore agree --only sets_stop_loss --findings all
  rescore agree --min-agreement 0.9`,
	}
	numberFlag(command, &gate.MinAgreement, "min-agreement", "fail if any rule matches less than this `SHARE` of its grades", 0, 1)
	allowUnknownFlag(command, &gate.AllowUnknown)
	findingsFlag(command, &findings)
	return a.analysisCommand(command, nil, func(results *engine.Results) (analysis.Outcome, renderer, error) {
		agreement, err := analysis.Agree(results, gate)
		if err != nil {
			return analysis.Outcome{}, nil, err
		}
		return agreement.Outcome, func(w io.Writer, options reports.Options) error {
			return reports.Agree(w, agreement, reports.AgreeOptions{Options: options, Findings: findings})
		}, nil
	})
}
