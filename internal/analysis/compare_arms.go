package analysis

import (
	"slices"

	"github.com/rescore/rescore/engine"
	"github.com/rescore/rescore/internal/analysis/design"
	"github.com/rescore/rescore/internal/analysis/stats"
	"github.com/rescore/rescore/internal/lists"
)

// Expenses has a T for each thing that runs spend.
type Expenses[T any] struct {
	Tokens  T `json:"tokens"`
	Seconds T `json:"seconds"`
	Steps   T `json:"steps"`
	Cost    T `json:"cost"`
}

// All lists them in the order of their fields.
func (e Expenses[T]) All() [4]T { return [4]T{e.Tokens, e.Seconds, e.Steps, e.Cost} }

func measureExpenses[T any](measure func(design.Metric) T) Expenses[T] {
	return Expenses[T]{measure(tokensOf), measure(secondsOf), measure(stepsOf), measure(costOf)}
}

// These metrics leave out a run whose recording holds only a part of the number, since that would pull a mean down.
func tokensOf(run *engine.Run) (float64, bool)  { return exactNumber(run, "tokens", run.Tokens) }
func secondsOf(run *engine.Run) (float64, bool) { return exactNumber(run, "seconds", run.Seconds) }
func stepsOf(run *engine.Run) (float64, bool)   { return exactNumber(run, "steps", run.Steps) }
func costOf(run *engine.Run) (float64, bool)    { return exactNumber(run, "cost", run.Cost) }

func exactNumber[T int | float64](run *engine.Run, fact string, value *T) (float64, bool) {
	if value == nil || !run.Exact(fact) {
		return 0, false
	}
	return float64(*value), true
}

// ArmSummary is how one arm did.
type ArmSummary struct {
	Name string `json:"name"`
	// Iteration is earlier than the comparison's for a baseline that the latest iteration did not run again.
	Iteration string `json:"iteration,omitempty"`
	Runs      int    `json:"runs"`
	Cases     int    `json:"cases"`
	Rate
	// Statuses counts the runs by their status.
	Statuses engine.Tally `json:"statuses"`
	// PassHatK is the chance that all of k repeats of a case pass, and PassAtK that any does, from k = 1.
	PassHatK []float64 `json:"pass_hat_k"`
	PassAtK  []float64 `json:"pass_at_k"`
	Score    Spread    `json:"score"`
	Expenses[Spread]
	// Repeats are its runs, by case.
	Repeats []engine.Group `json:"-"`
}

// Spread describes a number over the N runs that recorded it. Whatever they are too few to define is nil.
type Spread struct {
	N      int      `json:"n"`
	Mean   *float64 `json:"mean"`
	StdDev *float64 `json:"stddev"`
	Min    *float64 `json:"min"`
	Max    *float64 `json:"max"`
	// BetweenRepeats is the standard deviation among the repeats of one case, and BetweenCases among the cases' means.
	BetweenRepeats *float64 `json:"between_repeats"`
	BetweenCases   *float64 `json:"between_cases"`
}

// Breakdown is how the arms did on one rule, or on one case.
type Breakdown struct {
	Name string `json:"name"`
	// Arms leaves out an arm that has no run of the case.
	Arms map[string]Rate `json:"arms"`
	// Delta is the candidate's rate minus the baseline's, over the cases that both decided.
	Delta *float64 `json:"delta"`
	// Unscored marks a rule that stays out of the arms' pass rates.
	Unscored bool `json:"unscored,omitempty"`
}

func (c *Comparison) summarise(arm *design.Arm) ArmSummary {
	spread := func(metric design.Metric) Spread { return newSpread(metric.ByCase(arm)) }
	summary := ArmSummary{
		Name: arm.Name, Iteration: arm.Iteration, Runs: len(arm.Runs), Cases: len(arm.Cases), Rate: RateOf(c.Results, arm.Runs),
		Statuses: countStatuses(arm.Runs), Score: spread(design.Score(c.Results)), Expenses: measureExpenses(spread), Repeats: arm.Cases,
	}
	summary.PassHatK, summary.PassAtK = stats.PassK(design.Metric(design.Status).ByCase(arm))
	return summary
}

func newSpread(cases [][]float64) Spread {
	values := slices.Concat(cases...)
	if len(values) == 0 {
		return Spread{}
	}
	return Spread{
		N: len(values), Mean: ifDefined(stats.Mean(values), true), StdDev: ifDefined(stats.StdDev(values)),
		Min: new(slices.Min(values)), Max: new(slices.Max(values)),
		BetweenRepeats: ifDefined(stats.PooledStdDev(cases)), BetweenCases: ifDefined(stats.StdDev(lists.Map(cases, stats.Mean))),
	}
}

// breakDownByRule leaves out the rules that applied to no run of the stage.
func (c *Comparison) breakDownByRule() []Breakdown {
	rows := []Breakdown{}
	for i, rule := range c.Results.Rules {
		row, applied := Breakdown{Name: rule.Name, Arms: map[string]Rate{}, Unscored: !rule.Scored}, false
		for _, arm := range c.stage.Arms {
			means := lists.Map(design.Verdict(i).ByCase(arm.ReachedBy(i)), stats.Mean)
			rate := Rate{ifDefined(stats.Mean(means), len(means) > 0), arm.Tally(i)}
			row.Arms[arm.Name], applied = rate, applied || rate.Verdicts.Skip < len(arm.Runs)
		}
		if c.stage.IsPaired() {
			row.Delta = ifDefined(stats.MeanDifference(design.RulePairs(i, c.stage.Candidate, c.stage.Baseline)))
		}
		if applied {
			rows = append(rows, row)
		}
	}
	return rows
}

func (c *Comparison) breakDownByCase() []Breakdown {
	return lists.Map(engine.GroupBy(design.Runs(c.stage.Arms), engine.ByCase), func(group engine.Group) Breakdown {
		row := Breakdown{Name: group.Label, Arms: map[string]Rate{}}
		for _, runs := range lists.Group(group.Runs, engine.ByArm) {
			row.Arms[runs[0].Arm] = RateOf(c.Results, runs)
		}
		if c.stage.IsPaired() {
			if ours, theirs := row.Arms[c.stage.Candidate.Name].PassRate, row.Arms[c.stage.Baseline.Name].PassRate; ours != nil && theirs != nil {
				row.Delta = new(*ours - *theirs)
			}
		}
		return row
	})
}
