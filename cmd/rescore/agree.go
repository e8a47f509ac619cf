package main

import (
	"io"

	"github.com/spf13/cobra"

	"github.com/rescore/rescore/cmd/rescore/internal/reports"
	"github.com/rescore/rescore/engine"
	"github.com/rescore/rescore/internal/analysis"
)

func (a *app) agreeCommand() *cobra.Command {
	var gate analysis.AgreeOptions
	var findings int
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
	findingsFlag(command, &findings)
	return a.analysisCommand(command, nil, func(results *engine.Results) (analysis.Outcome, renderer, error) {
		agreement := analysis.Agree(results, gate)
		return agreement.Outcome, func(w io.Writer, options reports.Options) error {
			options.Findings = findings
			return reports.Agree(w, agreement, options)
		}, nil
	})
}
