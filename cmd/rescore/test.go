package main

import (
	"io"

	"github.com/spf13/cobra"

	"github.com/rescore/rescore/cmd/rescore/internal/reports"
	"github.com/rescore/rescore/internal/analysis"
	"github.com/rescore/rescore/rules"
)

func (a *app) testCommand() *cobra.Command {
	var allowEmpty bool
	command := &cobra.Command{
		Use:   "test",
		Short: "Try each rule on the examples written beside it",
		Long:  "Try each rule on its \"examples\", and list the rules that lack a passing or a failing one.\nIt needs no recordings.",
		Example: `  rescore test
  rescore test -r builtin:conversation --only offers_options`,
		Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			suite, err := a.loadSuite(true)
			if err != nil {
				return err
			}
			report, err := suite.Test()
			if err != nil {
				return err
			}
			outcome := analysis.TestOutcome(report)
			if allowEmpty && outcome.Exit == analysis.NotJudged {
				outcome = analysis.Outcome{Reasons: []string{"No rule has examples, so there was nothing to test."}}
			}
			return conclude(a, func(w io.Writer, report *rules.TestReport, options reports.Options) error {
				return reports.Tests(w, report, outcome, options)
			}, report, outcome)
		},
	}
	command.Flags().BoolVar(&allowEmpty, "allow-empty", false, "pass even if no rule has examples (otherwise exit 2)")
	a.suiteFlags(command)
	a.onlyFlag(command)
	a.reportFlags(command)
	return command
}
