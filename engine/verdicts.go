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
	if r.ruleIndexes == nil {
		return &r.Verdicts[rule]
	}
	if i, held := slices.BinarySearch(r.ruleIndexes, rule); held {
		return &r.Verdicts[i]
	}
	return &leftOut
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

// setVerdicts gives the run its verdicts, which are those of the listed rules out of a total.
func (r *Run) setVerdicts(verdicts []rules.Verdict, indexes []int, total int) {
	r.Verdicts, r.ruleIndexes = verdicts, indexes
	switch len(verdicts) {
	case total:
		r.ruleIndexes = nil
	case 0:
		r.ruleIndexes = []int{}
	}
	if verdicts == nil {
		r.Verdicts = []rules.Verdict{}
	}
}

// pad gives the run a skip for each rule that was left out.
func (r *Run) pad(all []rules.Rule) {
	if r.ruleIndexes == nil {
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
		indexes, verdicts := verdictsOf(i, &changed.Runs[i])
		changed.Runs[i].setVerdicts(verdicts, indexes, len(list))
	}
	return changed.settle()
}

// RulesOf returns, in ascending order, the rules on which any of the runs holds a verdict.
func RulesOf(runs []*Run) []int {
	var indexes, previous []int
	for _, run := range runs {
		if run.ruleIndexes == nil {
			all := make([]int, len(run.Verdicts))
			for i := range all {
				all[i] = i
			}
			return all
		}
		if !slices.Equal(run.ruleIndexes, previous) {
			indexes, previous = append(indexes, run.ruleIndexes...), run.ruleIndexes
		}
	}
	slices.Sort(indexes)
	return slices.Compact(indexes)
}

// RunsByRule returns, for each rule, those of the runs that hold a verdict on it. The lists are for reading only.
func (r *Results) RunsByRule(runs []*Run) [][]*Run {
	if !slices.ContainsFunc(runs, func(run *Run) bool { return run.ruleIndexes != nil }) {
		return slices.Repeat([][]*Run{runs}, len(r.Rules))
	}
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
