package design

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"github.com/rescore/rescore/engine"
	"github.com/rescore/rescore/internal/analysis/stats"
	"github.com/rescore/rescore/internal/lists"
	"github.com/rescore/rescore/rules"
)

// Arm is the runs of one arm in one iteration.
type Arm struct {
	Name, Iteration string
	Runs            []*engine.Run
	// Cases are in name order, and Repeats has the same runs under the name of their case.
	Cases   []engine.Group
	Repeats map[string][]*engine.Run

	results *engine.Results
	// These are worked out when they are first needed.
	byRule  func() [][]*engine.Run
	tallies func() []engine.Tally
}

func newArm(results *engine.Results, iteration string, group engine.Group) *Arm {
	arm := &Arm{
		Name: group.Label, Iteration: iteration, Runs: group.Runs, results: results,
		Cases: engine.GroupBy(group.Runs, engine.ByCase), Repeats: map[string][]*engine.Run{},
		byRule:  sync.OnceValue(func() [][]*engine.Run { return results.RunsByRule(group.Runs) }),
		tallies: sync.OnceValue(func() []engine.Tally { return results.Tallies(group.Runs) }),
	}
	for _, repeats := range arm.Cases {
		arm.Repeats[repeats.Label] = repeats.Runs
	}
	return arm
}

// Lacks lists the cases that another arm has and this one does not.
func (a *Arm) Lacks(other *Arm) []string {
	return lists.Where(labels(other.Cases), func(name string) bool { return a.Repeats[name] == nil })
}

// ReachedBy returns the part of the arm that holds verdicts on a rule, so that a rule of one case costs only that case.
func (a *Arm) ReachedBy(rule int) *Arm {
	if runs := a.byRule()[rule]; len(runs) < len(a.Runs) {
		return newArm(a.results, a.Iteration, engine.Group{Label: a.Name, Runs: runs})
	}
	return a
}

// Tally counts the arm's verdicts on the rule at an index.
func (a *Arm) Tally(rule int) engine.Tally { return a.tallies()[rule] }

// RulePairs lists the verdicts on a rule, as 1 and 0, of each case that has some in both arms.
func RulePairs(rule int, candidate, baseline *Arm) []stats.Pair {
	return Verdict(rule).Pairs(candidate.ReachedBy(rule), baseline)
}

// Metric reads a number off a run, if the run has it.
type Metric func(*engine.Run) (float64, bool)

// Score is the metric of a run's score.
func Score(results *engine.Results) Metric {
	return func(run *engine.Run) (float64, bool) { return results.Scored(run).Rate() }
}

// Verdict is the metric that is 1 where the rule of this index passed and 0 where it failed.
func Verdict(rule int) Metric {
	return func(run *engine.Run) (float64, bool) { return asNumber(run.Verdict(rule).Status) }
}

// Status is the metric that is 1 where a run passed and 0 where it failed.
func Status(run *engine.Run) (float64, bool) { return asNumber(run.Status) }

func asNumber(status rules.Status) (float64, bool) {
	var tally engine.Tally
	tally.Add(status)
	return tally.Rate()
}

// Of lists the values that the runs have.
func (m Metric) Of(runs []*engine.Run) []float64 {
	values := make([]float64, 0, len(runs))
	for _, run := range runs {
		if value, ok := m(run); ok {
			values = append(values, value)
		}
	}
	return values
}

// ByCase lists the values of each of an arm's cases that has any.
func (m Metric) ByCase(arm *Arm) (cases [][]float64) {
	for _, repeats := range arm.Cases {
		if values := m.Of(repeats.Runs); len(values) > 0 {
			cases = append(cases, values)
		}
	}
	return cases
}

// Pairs lists the values of each case that has some in both arms.
func (m Metric) Pairs(candidate, baseline *Arm) (pairs []stats.Pair) {
	for _, repeats := range candidate.Cases {
		if ours, theirs := m.Of(repeats.Runs), m.Of(baseline.Repeats[repeats.Label]); len(ours) > 0 && len(theirs) > 0 {
			pairs = append(pairs, stats.Pair{Candidate: ours, Baseline: theirs})
		}
	}
	return pairs
}

// Skill is the skill that a run tests, named as the skills that loaded are. It is empty where nothing names it.
func Skill(results *engine.Results, run *engine.Run) string {
	return BareName(cmp.Or(results.Skill, run.Skill))
}

// BareName is a skill's name without the plugin in front of it: pdf for docs:pdf.
func BareName(skill string) string { return skill[strings.LastIndexByte(skill, ':')+1:] }

// Loaded reports whether a skill is among those that a run loaded.
func Loaded(run *engine.Run, skill string) bool {
	return slices.ContainsFunc(run.Skills, func(name string) bool { return BareName(name) == skill })
}

// SkillsLoaded lists the skills that any of the runs loaded, in name order.
func SkillsLoaded(runs []*engine.Run) []string {
	return lists.SortedSet(slices.Concat(lists.Map(runs, func(run *engine.Run) []string { return run.Skills })...))
}
