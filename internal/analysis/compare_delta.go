package analysis

import (
	"cmp"
	"fmt"

	"github.com/rescore/rescore/internal/analysis/design"
	"github.com/rescore/rescore/internal/analysis/stats"
	"github.com/rescore/rescore/internal/lists"
	"github.com/rescore/rescore/internal/wording"
)

// Reading is what a delta shows: "better", "worse", "unclear", "too_few_runs" or "incomparable".
type Reading string

// The readings of a delta.
const (
	// readingBetter and readingWorse are differences with a p below 0.05.
	readingBetter Reading = "better"
	readingWorse  Reading = "worse"
	// readingUnclear is a difference that chance could explain, or none at all.
	readingUnclear Reading = "unclear"
	// readingTooFewRuns means that no outcome of so few runs could have had a p below 0.05.
	readingTooFewRuns Reading = "too_few_runs"
	// readingIncomparable means that no case was decided in both arms.
	readingIncomparable Reading = "incomparable"
)

// Delta is an arm minus the baseline, over the cases that both have. A number that is not defined is nil.
type Delta struct {
	Candidate string  `json:"candidate"`
	Baseline  string  `json:"baseline"`
	Reading   Reading `json:"reading"`
	// Cases counts those decided in both arms.
	Cases    int      `json:"cases"`
	PassRate *float64 `json:"pass_rate"`
	// P is the chance of so large a difference on these cases, were the arms alike. Exact is false where it was sampled.
	P     *float64 `json:"p"`
	Exact bool     `json:"exact"`
	// MinP is the least P that this many runs could give.
	MinP *float64 `json:"min_p"`
	// Low and High are an approximate 95% interval for the difference on new cases.
	Low  *float64 `json:"low"`
	High *float64 `json:"high"`
	// RepeatsNeeded estimates the repeats of each case, in each arm, that would settle a reading that is open.
	RepeatsNeeded *int `json:"repeats_needed"`
	Expenses[*Growth]
}

// Growth is how much more of something an arm used than the baseline, over the cases where both recorded it.
type Growth struct {
	Cases int `json:"cases"`
	// Candidate and Baseline are the means of those cases.
	Candidate  float64 `json:"candidate"`
	Baseline   float64 `json:"baseline"`
	Difference float64 `json:"difference"`
	// Ratio is nil where the baseline used none.
	Ratio *float64 `json:"ratio"`
}

func (c *Comparison) newDelta(candidate, baseline *design.Arm) Delta {
	growth := func(metric design.Metric) *Growth { return newGrowth(metric.Pairs(candidate, baseline)) }
	pairs := design.Score(c.Results).Pairs(candidate, baseline)
	delta := Delta{Candidate: candidate.Name, Baseline: baseline.Name, Reading: readingIncomparable, Cases: len(pairs), Expenses: measureExpenses(growth)}
	difference, ok := stats.MeanDifference(pairs)
	if !ok {
		return delta
	}
	p, exact := stats.PermutationP(pairs)
	delta.PassRate, delta.P, delta.Exact, delta.MinP = &difference, &p, exact, new(stats.MinP(pairs))
	if low, high, ok := stats.TInterval(lists.Map(pairs, stats.Pair.Difference)); ok {
		delta.Low, delta.High = new(max(low, -1)), new(min(high, 1))
	}
	switch {
	case *delta.MinP >= stats.Alpha:
		delta.Reading, delta.RepeatsNeeded = readingTooFewRuns, new(stats.MinRepeats(len(pairs)))
	case p >= stats.Alpha:
		delta.Reading = readingUnclear
	case difference > 0:
		delta.Reading = readingBetter
	default:
		delta.Reading = readingWorse
	}
	if repeats, ok := stats.RepeatsToConfirm(pairs); ok && p >= stats.Alpha {
		delta.RepeatsNeeded = &repeats
	}
	return delta
}

func newGrowth(pairs []stats.Pair) *Growth {
	ours, theirs := 0.0, 0.0
	for _, pair := range pairs {
		ours, theirs = ours+stats.Mean(pair.Candidate), theirs+stats.Mean(pair.Baseline)
	}
	n := float64(len(pairs))
	difference := ifDefined((ours-theirs)/n, n > 0)
	if difference == nil {
		return nil
	}
	return &Growth{Cases: len(pairs), Candidate: ours / n, Baseline: theirs / n, Difference: *difference, Ratio: ifDefined(ours/theirs, theirs > 0)}
}

func (c *Comparison) conclude() string {
	switch {
	case len(c.Arms) == 0:
		return "There are no runs to compare."
	case len(c.Results.Rules) == 0:
		return "There are no rules and no recorded grades, so nothing says how well the runs did. Give a suite with --rules."
	case c.Delta != nil && len(c.Deltas) > 1:
		return c.Delta.sentence() + " " + c.roundUp()
	case c.Delta != nil:
		return c.Delta.sentence()
	case len(c.Arms) > 1:
		return "The runs lack a candidate or a baseline, so the arms are only shown side by side."
	case c.Arms[0].PassRate == nil:
		return "No verdict was decided, and there is only one arm."
	}
	arm := c.Arms[0]
	return fmt.Sprintf("The pass rate is %s, over %s. With only one arm, %s, there is nothing to compare it with.",
		shareBeside(*arm.PassRate, 1), wording.Count(arm.Verdicts.Decided(), "verdict"), arm.Name)
}

// roundUp sums up the deltas of several arms.
func (c *Comparison) roundUp() string {
	arms := map[Reading][]string{}
	for _, delta := range c.Deltas {
		arms[delta.Reading] = append(arms[delta.Reading], delta.Candidate)
	}
	return fmt.Sprintf("Of all %d arms set against %s, clearly better: %s; clearly worse: %s.",
		len(c.Deltas), c.Delta.Baseline, cmp.Or(someOf(arms[readingBetter]), "none"), cmp.Or(someOf(arms[readingWorse]), "none"))
}

func (d *Delta) sentence() string {
	if d.Reading == readingIncomparable {
		return fmt.Sprintf("%s and %s cannot be compared: no case was decided in both.", d.Candidate, d.Baseline)
	}
	way, gap := "Better", gapText(*d.PassRate)+" above"
	if *d.PassRate < 0 {
		way, gap = "Worse", gapText(*d.PassRate)+" below"
	} else if *d.PassRate == 0 {
		gap = "the same as"
	}
	seen := fmt.Sprintf("%s scores %s %s on %s", d.Candidate, gap, d.Baseline, wording.Count(d.Cases, "case"))
	switch {
	case d.Reading == readingTooFewRuns:
		least := stats.MinRepeats(d.Cases)
		advice := fmt.Sprintf("Run each case at least %d times in each arm", least)
		if *d.RepeatsNeeded > least {
			advice += fmt.Sprintf(" (about %d to confirm a difference this size)", *d.RepeatsNeeded)
		}
		return fmt.Sprintf("Too few runs to tell: %s, but with so few even the largest possible difference could be chance (at best %s). %s, or add cases.",
			seen, pText(*d.MinP), advice)
	case d.Reading == readingUnclear && d.RepeatsNeeded == nil:
		return fmt.Sprintf("No difference: %s.", seen)
	case d.Reading == readingUnclear:
		return fmt.Sprintf("No clear difference: %s, which could be chance (%s). If it is real, about %d repeats of each case in each arm would show it.",
			seen, pText(*d.P), *d.RepeatsNeeded)
	}
	return fmt.Sprintf("%s: %s, which is unlikely to be chance (%s).%s", way, seen, pText(*d.P), d.outlook())
}

// outlook says how far a real difference carries over to cases that were not run.
func (d *Delta) outlook() string {
	switch {
	case d.Cases < stats.MinIntervalValues:
		return fmt.Sprintf(" It takes %d cases or more to say what to expect on new ones.", stats.MinIntervalValues)
	case d.Low == nil:
		return " Every case moved by the same amount."
	}
	return fmt.Sprintf(" Over new cases like these, expect %s to %s points.", wording.SignedPoints(*d.Low), wording.SignedPoints(*d.High))
}
