package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"sync"

	"github.com/spf13/cobra"

	"github.com/rescore/rescore/cmd/rescore/internal/reports"
	"github.com/rescore/rescore/cmd/rescore/internal/reports/page"
	"github.com/rescore/rescore/engine"
	"github.com/rescore/rescore/internal/analysis"
	"github.com/rescore/rescore/internal/subpath"
)

// gating is the flags that say what fails a check.
type gating struct {
	analysis.GateOptions
	baselinePath string
	// baselineRules counts the rules in the baseline's file, before --only drops any.
	baselineRules int
}

func (a *app) checkCommand() *cobra.Command {
	var gate gating
	command := &cobra.Command{
		Use:   "check [PATH...]",
		Short: "Check runs against the suite, and fail if a rule fails",
		Long: `Check runs against the suite, and exit with 1 if a rule fails.

A PATH is a file, a folder, a .zip or .tar.gz, a glob, or - for standard input. Without one, it
checks the "runs" that the suite names.

Failures in a baseline arm, such as without_skill, are shown but do not fail the check.
Neither do failures of rules with "severity: warn", or of runs that a later numbered iteration repeats.`,
		Example: `  rescore check -r builtin:conversation session.jsonl
  rescore check --by group
  rescore check --save baseline.json            # accept today's failures
  rescore check --baseline baseline.json        # fail on any other failure
  rescore check --format html -o review.html`,
		RunE: func(command *cobra.Command, paths []string) error { return a.check(command.Context(), &gate, paths) },
	}
	choiceFlag(command, &a.report.By, "by", "give the table a row for each `ITEM`", "rule", "case", "group", "run")
	findingsFlag(command, &a.report.Findings)
	command.Flags().StringVar(&a.save, "save", "", "also write the results to `FILE`; the --baseline file is replaced only on a pass")
	command.Flags().StringVar(&gate.baselinePath, "baseline", "", "excuse the failures that the results saved in `FILE` hold")
	numberFlag(command, &gate.FailUnder, "fail-under", "fail only if the pass rate is under `RATE`, such as 0.9", 0, 1)
	allowUnknownFlag(command, &gate.AllowUnknown)
	command.Flags().BoolVar(&a.allVerdicts, "all-verdicts", false, "in JSON, list every rule for every run, even the rules of other cases")
	shardFlag(command, &a.scoring.Shard)
	a.reportFlags(command, "junit", "html")
	a.resultFlags(command)
	return command
}

func (a *app) check(ctx context.Context, gate *gating, paths []string) error {
	if len(a.results) > 0 && a.overrides.Skill != "" {
		return errors.New("--skill changes verdicts, so it needs the recordings and cannot be used with --results")
	}
	if err := a.loadBaseline(gate); err != nil {
		return err
	}
	var review *page.Page
	if a.report.Format == reports.HTML {
		review = page.New(page.DefaultBudget(), a.revealSecrets)
		a.scoring.Inspect = review.Add
	}
	results, err := a.score(ctx, paths, true)
	if err != nil {
		return err
	}
	// Saved results and JSON do not hold the outcome, so it is worked out while they are written.
	checking := sync.OnceValue(func() *analysis.Checking { return analysis.Check(results, gate.GateOptions) })
	go checking()
	if err := a.saveResults(results, gate, checking); err != nil {
		return err
	}
	err = a.write(func(w io.Writer, options reports.Options) error {
		switch options.Format {
		case reports.JSON:
			return results.WriteJSON(w)
		case reports.HTML:
			return review.Write(w, results, checking().Outcome)
		}
		return reports.Check(w, checking(), options)
	})
	if err == nil {
		a.announce(checking().Outcome)
	}
	return err
}

// saveResults does what --save asks, unless the results would replace a baseline and hide a regression from the next check.
func (a *app) saveResults(results *engine.Results, gate *gating, checking func() *analysis.Checking) error {
	if foundNothing := len(results.Runs) == 0 && results.Shard.Count == 0; a.save == "" || foundNothing {
		return nil
	}
	if gate.baselinePath == "" || !subpath.Same(a.save, gate.baselinePath) {
		return results.Save(a.save)
	}
	switch old, outcome := gate.Baseline, &checking().Outcome; {
	case outcome.Exit != analysis.Held:
		outcome.Reasons = append(outcome.Reasons, a.save+" was left as it was: a baseline is replaced only when the check passes.")
	case len(old.Rules) < gate.baselineRules, results.Where != "" && results.Where != old.Where:
		outcome.Reasons = append(outcome.Reasons, a.save+" was left as it was: it would lose what --only or --where left out.")
	default:
		return results.Save(a.save)
	}
	return nil
}

func (a *app) loadBaseline(gate *gating) error {
	if gate.baselinePath == "" {
		return nil
	}
	if a.scoring.Shard.Count > 0 {
		return errors.New("one shard cannot tell what regressed; --save each shard, then use --baseline with --results")
	}
	if err := (output{path: a.path}).protect(nil, gate.baselinePath); err != nil { // --save may replace it.
		return err
	}
	if !exists(gate.baselinePath) {
		return fmt.Errorf("there is no baseline %s; make it with `rescore check --save %[1]s`", gate.baselinePath)
	}
	baseline, err := a.loadSaved(gate.baselinePath)
	if err == nil {
		gate.baselineRules, gate.Baseline = len(baseline.Rules), a.override(baseline)
	}
	return err
}
