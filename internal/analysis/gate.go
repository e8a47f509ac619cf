package analysis

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/rescore/rescore/engine"
	"github.com/rescore/rescore/internal/wording"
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

// Gate decides the exit status of a check. Baseline arms, retired runs and rules of severity warn never gate.
func Gate(results *engine.Results, opts GateOptions) Outcome {
	r := ruling{offerAllowUnknown: true}
	r.requireRuns(results)
	if opts.Baseline != nil {
		changes := findChanges(opts.Baseline, results)
		if len(changes.newFailures) > 0 && len(opts.Baseline.Runs) > 0 {
			r.failed = append(r.failed, changes.newFailuresReason())
		}
		r.gateChanges(changes)
	}
	switch {
	case opts.FailUnder != nil:
		r.gateRates(results, *opts.FailUnder, opts.Baseline == nil)
	case opts.Baseline == nil:
		r.gateRules(results)
	}
	r.requireNoProblems(results)
	r.requirePresentSkill(results)
	r.requireCandidateRuns(results)
	r.requireMatchedCases(results)
	r.noteUngated(results)
	r.noteStrayCaseIDs(results)
	r.noteTypos(results)
	return r.outcome(opts.AllowUnknown)
}

// Checking is results that were held to a gate.
type Checking struct {
	GateOptions
	Results *engine.Results
	// Difference is nil without a baseline.
	Difference *Difference
	Outcome    Outcome
}

// Check gates results, and keeps what a report needs.
func Check(results *engine.Results, opts GateOptions) *Checking {
	c := &Checking{GateOptions: opts, Results: results, Outcome: Gate(results, opts)}
	if opts.Baseline != nil {
		c.Difference = Diff(opts.Baseline, results)
	}
	return c
}

// gateRules holds each case to each rule's min_pass_rate.
func (r *ruling) gateRules(results *engine.Results) {
	var missed, tolerated, deferred ruleCounts
	var decided engine.Tally
	var first Miss
	misses := 0
	for cell := range gatedCells(results) {
		decided.Pass += cell.tally.Pass
		switch cell.standing(isShard(results)) {
		case standingMissed:
			missed.add(cell.rule.Name, cell.tally.Fail)
			if misses++; first.Rule == "" && cell.rule.MinPassRate < 1 {
				first = cell.miss()
			}
		case standingDeferred:
			deferred.add(cell.rule.Name, cell.tally.Fail+cell.tally.Unknown)
		case standingOpen, standingMet:
			r.unknown.add(cell.rule.Name, cell.tally.Unknown)
			tolerated.add(cell.rule.Name, cell.tally.Fail)
		}
	}
	if misses > 0 {
		r.failed = append(r.failed, fmt.Sprintf("%s failed: %s.", wording.Count(len(missed.names), "rule"), missed))
	}
	if first.Rule != "" {
		r.failed = append(r.failed, first.String())
	}
	if n := tolerated.total(); n > 0 {
		r.notes = append(r.notes, fmt.Sprintf("min_pass_rate tolerates %s: %s.", wording.Count(n, "failure"), tolerated))
	}
	if deferred.total() > 0 {
		r.notes = append(r.notes, fmt.Sprintf("A shard cannot decide min_pass_rate for %s. %s", deferred, mergeAdvice))
	}
	if decided.Pass == 0 {
		r.passed = append(r.passed, "No required rule failed, and none passed either.")
	} else {
		r.passed = append(r.passed, fmt.Sprintf("Every required rule was met: %s passed.", wording.Count(decided.Pass, "verdict")))
	}
}

const mergeAdvice = "Save each shard with --save, and check them together with --results."

// gateRates holds each arm of each iteration to a pass rate. Where it is the only gate, unknown verdicts count too.
func (r *ruling) gateRates(results *engine.Results, least float64, alone bool) {
	if isShard(results) {
		r.passed = append(r.passed, "A shard cannot decide --fail-under. "+mergeAdvice)
		return
	}
	for arm := range gatedArms(results) {
		switch {
		case arm.Verdicts.Decided() == 0 && arm.Verdicts.Unknown > 0:
			r.incomplete = append(r.incomplete, fmt.Sprintf("There is no pass rate%s for --fail-under: every verdict is unknown.", arm.place()))
		case arm.Verdicts.Decided() == 0:
			r.unchecked = append(r.unchecked, fmt.Sprintf("There is no pass rate%s for --fail-under: no scored rule applied.", arm.place()))
		case fallsShort(arm.Rate, least):
			arm.Least = least
			r.failed = append(r.failed, arm.String())
		default:
			r.passed = append(r.passed, fmt.Sprintf("The pass rate%s is %s (n=%d), which meets --fail-under %s.",
				arm.place(), shareBeside(arm.Rate, least), arm.Verdicts.Decided(), exactShare(least)))
		}
	}
	if !alone {
		return
	}
	var unscored ruleCounts
	for cell := range gatedCells(results) {
		r.unknown.add(cell.rule.Name, cell.tally.Unknown)
		if !cell.rule.Scored {
			unscored.add(cell.rule.Name, cell.tally.Fail)
		}
	}
	if unscored.total() > 0 {
		r.notes = append(r.notes, fmt.Sprintf("--fail-under does not count the failures of rules with scored: false: %s.", unscored))
	}
}

// requirePresentSkill keeps runs whose records name another version of the skill from vouching for this one. A run of a
// case that the suite has dropped can never be recorded again, so it is let be.
func (r *ruling) requirePresentSkill(results *engine.Results) {
	if results.SkillHash == "" || isShard(results) {
		return
	}
	inSuite := map[string]bool{}
	for _, c := range results.Cases {
		inSuite[c.ID] = true
	}
	var stale []string
	for _, run := range gatedRuns(results) {
		isWanted := len(inSuite) == 0 || inSuite[cmp.Or(run.SuiteCase, run.Case)]
		if run.SkillHash != "" && run.SkillHash != results.SkillHash && isWanted {
			stale = append(stale, run.Case)
		}
	}
	if stale = sortedSet(stale); len(stale) > 0 {
		addReason(&r.incomplete, "The skill's files have changed since the runs of %s: %s. Record them again with rescore record.",
			wording.Count(len(stale), "case"), someOf(stale))
	}
}

// noteUngated explains the failures that a reader sees in the report and not in the exit status.
func (r *ruling) noteUngated(results *engine.Results) {
	var warnings ruleCounts
	baseline, earlier, applied, retired := 0, 0, make([]bool, len(results.Rules)), Retire(results)
	for _, run := range results.All() {
		for i, verdict := range run.EachVerdict() {
			applied[i] = applied[i] || verdict.Status != rules.Skip
			switch {
			case verdict.Status != rules.Fail:
			case retired.Covers(run):
				earlier++
			case results.Arms.IsBaseline(run.Arm):
				baseline++
			case !results.Rules[i].Gates():
				warnings.add(verdict.Rule, 1)
			}
		}
	}
	var ungated []string
	if n := warnings.total(); n > 0 {
		ungated = append(ungated, wording.Count(n, "warning"))
	}
	if baseline > 0 {
		ungated = append(ungated, wording.Count(baseline, "failure")+" in the baseline arm")
	}
	if earlier > 0 {
		ungated = append(ungated, wording.Count(earlier, "failure")+" in runs that a later iteration repeats")
	}
	if n := len(slices.DeleteFunc(applied, func(did bool) bool { return did })); n > 0 && n < len(results.Rules) && !isShard(results) {
		ungated = append(ungated, wording.Count(n, "rule")+" that never applied")
	}
	if n := len(CasesWithoutRuns(results)); n > 0 {
		ungated = append(ungated, wording.Count(n, "case")+" with no run")
	}
	if len(ungated) > 0 {
		r.notes = append(r.notes, "These do not fail the check: "+someOf(ungated)+".")
	}
}

func isShard(results *engine.Results) bool { return results.Shard.Count > 1 }
