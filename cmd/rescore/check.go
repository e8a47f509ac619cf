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
)

type checkFlags struct {
	input
	output
	gate           analysis.GateOptions
	by             string
	findings       int
	save, baseline string
	// baselineRules counts the rules in the baseline's file, before --only drops any.
	baselineRules int
}

func (a *app) checkCommand() *cobra.Command {
	var f checkFlags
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
		RunE: func(command *cobra.Command, paths []string) error { return a.check(command.Context(), &f, paths) },
	}
	choiceFlag(command, &f.by, "by", "give the table a row for each `ITEM`", []string{"rule", "case", "group", "run"})
	findingsFlag(command, &f.findings)
	command.Flags().StringVar(&f.save, "save", "", "also write the results to `FILE`; the --baseline file is replaced only on a pass")
	command.Flags().StringVar(&f.baseline, "baseline", "", "excuse the failures that the results saved in `FILE` hold")
	numberFlag(command, &f.gate.FailUnder, "fail-under", "fail only if the pass rate is under `RATE`, such as 0.9", 0, 1)
	allowUnknownFlag(command, &f.gate.AllowUnknown)
	command.Flags().BoolVar(&f.allVerdicts, "all-verdicts", false, "in JSON, list every rule for every run, even the rules of other cases")
	shardFlag(command, &f.scoring.Shard)
	f.flags(command, "junit", "html")
	f.resultFlags(command)
	return command
}

func (a *app) check(ctx context.Context, f *checkFlags, paths []string) error {
	if len(f.results) > 0 && f.overrides.Skill != "" {
		return errors.New("--skill changes verdicts, so it needs the recordings and cannot be used with --results")
	}
	if err := a.loadBaseline(f); err != nil {
		return err
	}
	var review *page.Page
	if reports.Format(f.format) == reports.HTML {
		review = page.New(page.DefaultBudget(), a.revealSecrets)
		f.scoring.Inspect = review.Add
	}
	results, err := a.results(ctx, &f.input, paths, true, f.path, f.save)
	if err != nil {
		return err
	}
	// Saved results and JSON do not hold the outcome, so it is worked out while they are written.
	checking := sync.OnceValue(func() *analysis.Checking { return analysis.Check(results, f.gate) })
	go checking()
	if err := f.saveResults(results, checking); err != nil {
		return err
	}
	err = a.write(&f.output, func(w io.Writer, options reports.Options) error {
		switch options.Format {
		case reports.JSON:
			return results.WriteJSON(w)
		case reports.HTML:
			return review.Write(w, results, checking().Outcome)
		}
		options.By, options.Findings = f.by, f.findings
		return reports.Check(w, checking(), options)
	})
	if err == nil {
		a.announce(&f.output, checking().Outcome)
	}
	return err
}

// saveResults does what --save asks, unless the results would replace a baseline and hide a regression from the next check.
func (f *checkFlags) saveResults(results *engine.Results, gate func() *analysis.Checking) error {
	if foundNothing := len(results.Runs) == 0 && results.Shard.Count == 0; f.save == "" || foundNothing {
		return nil
	}
	if f.baseline == "" || !samePath(f.save, f.baseline) {
		return results.Save(f.save)
	}
	switch old, outcome := f.gate.Baseline, &gate().Outcome; {
	case outcome.Exit != analysis.Held:
		outcome.Reasons = append(outcome.Reasons, f.save+" was left as it was: a baseline is replaced only when the check passes.")
	case len(old.Rules) < f.baselineRules, results.Where != "" && results.Where != old.Where:
		outcome.Reasons = append(outcome.Reasons, f.save+" was left as it was: it would lose what --only or --where left out.")
	default:
		return results.Save(f.save)
	}
	return nil
}

func (a *app) loadBaseline(f *checkFlags) error {
	if f.baseline == "" {
		return nil
	}
	if f.scoring.Shard.Count > 0 {
		return errors.New("one shard cannot tell what regressed; --save each shard, then use --baseline with --results")
	}
	if err := (&job{inputs: []string{f.baseline}}).protect(f.path); err != nil {
		return err
	}
	if !exists(f.baseline) {
		return fmt.Errorf("there is no baseline %s; make it with `rescore check --save %[1]s`", f.baseline)
	}
	baseline, err := a.masked(engine.LoadSparse(f.baseline))
	if err == nil {
		f.baselineRules, f.gate.Baseline = len(baseline.Rules), f.override(baseline)
	}
	return err
}
