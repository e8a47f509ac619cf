package analysis

import (
	"slices"

	"github.com/rescore/rescore/internal/analysis/design"
	"github.com/rescore/rescore/internal/analysis/stats"
	"github.com/rescore/rescore/internal/wording"
)

func (c *Comparison) gate(opts CompareOptions) {
	switch {
	case opts.MinDelta == nil && opts.MaxTokenRatio == nil:
		c.requireVerdicts(opts.AllowUnknown)
	case c.Delta == nil:
		c.unchecked.add("A threshold needs two arms to compare. Label the runs with --layout, and name the arms with --candidate-arm and --baseline-arm.")
	default:
		// The contenders are the first of the arms, and so of the deltas.
		for _, delta := range c.Deltas[:len(c.stage.Contenders)] {
			c.gatePassRate(delta, opts.MinDelta)
			c.gateTokens(delta, opts.MaxTokenRatio)
		}
		if !opts.AllowUnknown {
			c.requireWhole(opts)
		}
	}
	c.finish("No threshold was set. To set one, pass --min-delta or --max-token-ratio.")
}

// requireVerdicts keeps a comparison from passing where nothing was decided, in all of it or in one of its arms.
func (c *Comparison) requireVerdicts(allowUnknown bool) {
	decided := slices.ContainsFunc(c.Arms, func(arm ArmSummary) bool { return arm.PassRate != nil })
	for _, arm := range c.Arms {
		if isExcused := decided && allowUnknown; arm.PassRate == nil && arm.Verdicts.Unknown > 0 && !isExcused {
			c.incomplete.add("Every verdict of %s is unknown: its runs were not graded, or lack what the rules read.", arm.Name)
		}
	}
	if !decided && len(c.incomplete) == 0 {
		c.unchecked.add("No scored rule or recorded grade applied to any run. Give a suite with --rules.")
	}
}

// requireWhole keeps a candidate from passing on an earlier iteration, or on the cases and runs that it happened to finish.
func (c *Comparison) requireWhole(opts CompareOptions) {
	c.incomplete.name(c.ungraded, "The arm under test has no grades or verdicts in %s. To go by %s, pass --allow-unknown.", design.Title(c.Iteration))
	for _, arm := range c.stage.Contenders {
		if missing := arm.Lacks(c.stage.Baseline); len(missing) > 0 {
			c.incomplete.add("%s has no run of %s that %s has: %s. Record them, or pass --allow-unknown to go by the rest.",
				arm.Name, wording.Count(len(missing), "case"), c.stage.Baseline.Name, someOf(missing))
		}
	}
	for _, arm := range append(slices.Clone(c.stage.Contenders), c.stage.Baseline) {
		if undecided := c.countUndecided(arm); opts.MinDelta != nil && undecided > 0 {
			c.incomplete.add("%s has unknown verdicts in %s. To go by the rest, pass --allow-unknown.", arm.Name, wording.Count(undecided, "run"))
		}
		if recorded := len(design.Metric(tokensOf).Of(arm.Runs)); opts.MaxTokenRatio != nil && recorded > 0 && recorded < len(arm.Runs) {
			c.incomplete.add("%s recorded no tokens, or not all of them, in %s. To go by the rest, pass --allow-unknown.",
				arm.Name, wording.Count(len(arm.Runs)-recorded, "run"))
		}
	}
}

func (r *ruling) gatePassRate(d Delta, least *float64) {
	switch {
	case least == nil:
	case d.PassRate == nil:
		r.incomplete.add("--min-delta cannot be checked: no case was decided in both %s and %s.", d.Candidate, d.Baseline)
	case fallsShort(*d.PassRate, *least):
		r.failed.add("The delta of %s is %+.4g, below --min-delta %g.", d.Candidate, *d.PassRate, *least)
	default:
		r.passed.add("The delta of %s is %+.4g, which meets --min-delta %g.", d.Candidate, *d.PassRate, *least)
	}
}

func (r *ruling) gateTokens(d Delta, most *float64) {
	switch {
	case most == nil:
	case d.Tokens == nil:
		r.incomplete.add("--max-token-ratio cannot be checked: no case has a full count of tokens in both %s and %s.", d.Candidate, d.Baseline)
	case d.Tokens.Ratio == nil:
		r.incomplete.add("--max-token-ratio cannot be checked: %s recorded 0 tokens.", d.Baseline)
	case *d.Tokens.Ratio > *most+stats.Tolerance:
		r.failed.add("%s uses %.4g times the tokens of %s, above --max-token-ratio %g.", d.Candidate, *d.Tokens.Ratio, d.Baseline, *most)
	default:
		r.passed.add("%s uses %.4g times the tokens of %s, within --max-token-ratio %g.", d.Candidate, *d.Tokens.Ratio, d.Baseline, *most)
	}
}
