package analysis

import (
	"fmt"
	"slices"

	"github.com/rescore/rescore/engine"
	"github.com/rescore/rescore/rules"
)

// GateOptions choose what gates. With neither Baseline nor FailUnder, each rule does, by its min_pass_rate.
type GateOptions struct {
	// Baseline excuses the failures that it holds. A regression gates, as [Diff] finds it, and so does a new case or a new
	// rule that misses its min_pass_rate.
	Baseline *engine.Results
	// FailUnder is the least pass rate, from 0 to 1, of each arm in each iteration. It may be set beside Baseline.
	FailUnder *float64
	// AllowUnknown excuses unknown verdicts, but neither a damaged recording nor a pass that became unknown.
	AllowUnknown bool
}

// Checking is results that were held to a gate, with what failed it.
type Checking struct {
	GateOptions
	Scope
	ruling
	// Difference is empty without a baseline.
	Difference Difference
	// Misses fail the gate by their rule's min_pass_rate, and Shortfalls by --fail-under.
	Misses     []Cell
	Shortfalls []Shortfall
	// CasesWithoutRuns are the ids of the suite's cases that no run matched. A shard cannot tell, and has none.
	CasesWithoutRuns []string
	Outcome          Outcome
}

// Shortfall is an arm whose pass rate is too low.
type Shortfall struct{ Iteration, Arm, Reason string }

// Cell is one rule's verdicts on the repeats of one case.
type Cell struct {
	Place
	Rule *rules.Rule
	engine.Tally
}

// Gate returns the outcome of [Check].
func Gate(results *engine.Results, opts GateOptions) Outcome { return Check(results, opts).Outcome }

// Check decides the exit status of a check. Baseline arms, retired runs and rules of severity warn never gate.
func Check(results *engine.Results, opts GateOptions) *Checking {
	c := &Checking{GateOptions: opts, Scope: NewScope(results)}
	c.requireRuns(c.Scope)
	if opts.Baseline != nil {
		d := findChanges(NewScope(opts.Baseline), c.Scope)
		c.Difference = *d
		if len(opts.Baseline.Runs) > 0 {
			c.Misses = d.newFailures
			c.failed.name(d.newFailureNames(), "A new rule or a new case failed: %s.")
		}
		d.gate(&c.ruling)
	}
	switch {
	case opts.FailUnder != nil:
		c.gateRates(*opts.FailUnder)
	case opts.Baseline == nil:
		c.gateRules()
	}
	if opts.AllowUnknown {
		var excuse sentences
		excuse.count(len(c.unknown), "unknown verdict", "--allow-unknown excused %s: %s.", someOf(c.unknown.each("run")))
		c.notes, c.unknown = append(excuse, c.notes...), nil
	}
	c.requireNoProblems(c.Scope)
	if !c.isShard() {
		c.CasesWithoutRuns = withoutRuns(c.Cases, c.All())
		c.requirePresentSkill()
	}
	if !c.isSelection() {
		c.requireCandidateRuns()
		c.requireMatchedCases()
	}
	c.noteUngated()
	c.noteTypos(results)
	c.Outcome = c.outcome(orAllowUnknown)
	return c
}

// eachCell visits each gating rule on each case of each arm that gates, in the order of the runs.
func (s Scope) eachCell(visit func(Cell)) {
	for _, repeats := range repeatsOf(s.gating) {
		for _, i := range engine.RulesOf(repeats) {
			if rule := &s.Rules[i]; rule.Gates() {
				visit(Cell{PlaceOf(repeats[0]), rule, countVerdicts(repeats, i)})
			}
		}
	}
}

// repeatsOf groups runs by their place. Every check does that, and there is often a place for each run, so it makes room for
// so many at once.
func repeatsOf(runs []*engine.Run) [][]*engine.Run {
	groups, index := make([][]*engine.Run, 0, len(runs)), make(map[Place]int, len(runs))
	for n, run := range runs {
		if i, seen := index[PlaceOf(run)]; seen {
			groups[i] = append(groups[i], run)
		} else {
			index[PlaceOf(run)], groups = len(groups), append(groups, runs[n:n+1:n+1])
		}
	}
	return groups
}

// defers reports a cell whose min_pass_rate depends on the repeats in other shards.
func (s Scope) defers(cell Cell) bool { return s.isShard() && cell.Rule.MinPassRate < 1 }

// missesWith reports whether the cell is under its min_pass_rate, where so many of the repeats that applied pass.
func (c Cell) missesWith(passes int) bool {
	return c.Fail+c.Unknown > 0 && fallsShort(float64(passes)/float64(c.Decided()+c.Unknown), c.Rule.MinPassRate)
}

// isMissed reports a cell that fails even if every unknown repeat passed.
func (c Cell) isMissed() bool { return c.missesWith(c.Pass + c.Unknown) }

// Reason says how a cell missed its min_pass_rate.
func (c Cell) Reason() string {
	rate, _ := c.Rate()
	return fmt.Sprintf("%s passed %d of %d repeats%s (%s), below its min_pass_rate of %s.",
		c.Rule.Name, c.Pass, c.Decided(), c.suffix(), shareBeside(rate, c.Rule.MinPassRate), exactShare(c.Rule.MinPassRate))
}

// gateRules holds each case to each rule's min_pass_rate.
func (c *Checking) gateRules() {
	var missed, tolerated, deferred ruleCounts
	passes := 0
	c.eachCell(func(cell Cell) {
		passes += cell.Pass
		switch {
		case c.defers(cell):
			deferred.add(cell.Rule.Name, cell.Fail+cell.Unknown)
		case cell.isMissed():
			missed.add(cell.Rule.Name, cell.Fail)
			c.Misses = append(c.Misses, cell)
		default:
			c.unknown.add(cell.Rule.Name, cell.Unknown)
			tolerated.add(cell.Rule.Name, cell.Fail)
		}
	})
	c.failed.list(missed.each("run"), "rule", "%s failed: %s.")
	if i := slices.IndexFunc(c.Misses, func(cell Cell) bool { return cell.Rule.MinPassRate < 1 }); i >= 0 {
		c.failed = append(c.failed, c.Misses[i].Reason())
	}
	c.notes.count(len(tolerated), "failure", "min_pass_rate tolerates %s: %s.", someOf(tolerated.each("run")))
	c.notes.name(deferred.each("run"), "A shard cannot decide min_pass_rate for %s. %s", mergeAdvice)
	if passes == 0 {
		c.passed.add("No required rule failed, and none passed either.")
	}
	c.passed.count(passes, "verdict", "Every required rule was met: %s passed.")
}

const mergeAdvice = "Save each shard with --save, and check them together with --results."

// gateRates holds each arm of each iteration to a pass rate. Where it is the only gate, unknown verdicts count too.
func (c *Checking) gateRates(least float64) {
	if c.isShard() {
		c.passed.add("A shard cannot decide --fail-under. %s", mergeAdvice)
		return
	}
	for _, iteration := range engine.Iterations(c.gating) {
		for _, arm := range engine.GroupBy(iteration.Runs, engine.ByArm) {
			rate, verdicts, decided := c.PassRate(arm.Runs)
			place := Place{Arm: arm.Label, Iteration: iteration.Label}.suffix()
			measured := fmt.Sprintf("The pass rate%s is %s (n=%d)", place, shareBeside(rate, least), verdicts.Decided())
			switch {
			case !decided && verdicts.Unknown > 0:
				c.incomplete.add("There is no pass rate%s for --fail-under: every verdict is unknown.", place)
			case !decided:
				c.unchecked.add("There is no pass rate%s for --fail-under: no scored rule applied.", place)
			case fallsShort(rate, least):
				reason := fmt.Sprintf("%s, below --fail-under %s.", measured, exactShare(least))
				c.failed, c.Shortfalls = append(c.failed, reason), append(c.Shortfalls, Shortfall{iteration.Label, arm.Label, reason})
			default:
				c.passed.add("%s, which meets --fail-under %s.", measured, exactShare(least))
			}
		}
	}
	if c.Baseline != nil {
		return
	}
	var unscored ruleCounts
	c.eachCell(func(cell Cell) {
		c.unknown.add(cell.Rule.Name, cell.Unknown)
		if !cell.Rule.Scored {
			unscored.add(cell.Rule.Name, cell.Fail)
		}
	})
	c.notes.name(unscored.each("run"), "--fail-under does not count the failures of rules with scored: false: %s.")
}

// noteUngated explains the failures that a reader sees in the report and not in the exit status.
func (c *Checking) noteUngated() {
	warnings, baseline, earlier, applied := 0, 0, 0, make([]bool, len(c.Rules))
	for _, run := range c.All() {
		for i, verdict := range run.EachVerdict() {
			applied[i] = applied[i] || verdict.Status != rules.Skip
			switch {
			case verdict.Status != rules.Fail:
			case c.IsRetired(run):
				earlier++
			case c.InBaseline(run):
				baseline++
			case !c.Rules[i].Gates():
				warnings++
			}
		}
	}
	var ungated sentences
	ungated.count(warnings, "warning", "%s")
	ungated.count(baseline, "failure", "%s in the baseline arm")
	ungated.count(earlier, "failure", "%s in runs that a later iteration repeats")
	if slices.Contains(applied, true) && !c.isShard() {
		ungated.count(len(slices.DeleteFunc(applied, func(did bool) bool { return did })), "rule", "%s that never applied")
	}
	ungated.count(len(c.CasesWithoutRuns), "case", "%s with no run")
	c.notes.name(ungated, "These do not fail the check: %s.")
}
