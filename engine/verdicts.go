package engine

import (
	"iter"
	"slices"

	"github.com/rescore/rescore/rules"
)

// This file holds the ways to read verdicts that work whether or not the results are sparse. In each of them, a rule
// is given by its index in Results.Rules.

var leftOut = rules.Verdict{Status: rules.Skip}

// Verdict returns the run's verdict on a rule, for reading only. One that was left out is a skip with no rule name.
func (r *Run) Verdict(rule int) *rules.Verdict {
	i, held := rule, rule < len(r.Verdicts)
	if r.ruleIndexes != nil {
		i, held = slices.BinarySearch(r.ruleIndexes, rule)
	}
	if !held {
		return &leftOut
	}
	return &r.Verdicts[i]
}

// EachVerdict yields the verdicts that the run holds, each with its rule, in the order of the rules.
func (r *Run) EachVerdict() iter.Seq2[int, *rules.Verdict] {
	return func(yield func(int, *rules.Verdict) bool) {
		for i := range r.Verdicts {
			rule := i
			if r.ruleIndexes != nil {
				rule = r.ruleIndexes[i]
			}
			if !yield(rule, &r.Verdicts[i]) {
				return
			}
		}
	}
}

// pad gives the run a skip for each rule that was left out.
func (r *Run) pad(all []rules.Rule) {
	if len(r.Verdicts) == len(all) {
		return
	}
	padded := make([]rules.Verdict, len(all))
	for i := range all {
		padded[i] = *r.Verdict(i)
		padded[i].Rule = all[i].Name
	}
	r.Verdicts, r.ruleIndexes = padded, nil
}

// settle finishes results whose rules or runs have just been set.
func (r *Results) settle() *Results {
	r.scoredRules = 0
	for i := range r.Rules {
		if r.Rules[i].Scored {
			r.scoredRules++
		}
	}
	if !r.Sparse {
		for i := range r.Runs {
			r.Runs[i].pad(r.Rules)
		}
	}
	return r
}

// WithRules returns a copy of the results that has other rules. For each run, verdictsOf returns the indexes of
// the rules that apply, in ascending order, and their verdicts. It may also change the run's status.
func (r *Results) WithRules(list []rules.Rule, verdictsOf func(index int, run *Run) ([]int, []rules.Verdict)) *Results {
	changed := *r
	changed.Rules, changed.Runs = list, slices.Clone(r.Runs)
	for i := range changed.Runs {
		run := &changed.Runs[i]
		run.ruleIndexes, run.Verdicts = verdictsOf(i, run)
	}
	return changed.settle()
}

// RulesOf returns, in ascending order, the rules on which any of the runs holds a verdict.
func RulesOf(runs []*Run) (held []int) {
	for _, run := range runs {
		held = slices.Grow(held, len(run.Verdicts))
		for rule := range run.EachVerdict() {
			if at, found := slices.BinarySearch(held, rule); !found {
				held = slices.Insert(held, at, rule)
			}
		}
	}
	return held
}

// RunsByRule returns, for each rule, those of the runs that hold a verdict on it.
func (r *Results) RunsByRule(runs []*Run) [][]*Run {
	byRule := make([][]*Run, len(r.Rules))
	for _, run := range runs {
		for rule := range run.EachVerdict() {
			byRule[rule] = append(byRule[rule], run)
		}
	}
	return byRule
}

// Tallies counts the runs' verdicts on each rule. A verdict that was left out counts as a skip.
func (r *Results) Tallies(runs []*Run) []Tally {
	tallies := make([]Tally, len(r.Rules))
	for _, run := range runs {
		for rule, verdict := range run.EachVerdict() {
			tallies[rule].Add(verdict.Status)
		}
	}
	for i := range tallies {
		tallies[i].Skip = len(runs) - tallies[i].Decided() - tallies[i].Unknown
	}
	return tallies
}
