package analysis

import (
	"fmt"
	"slices"

	"github.com/rescore/rescore/engine"
	"github.com/rescore/rescore/internal/wording"
	"github.com/rescore/rescore/rules"
)

// GateOptions choose what gates. With neither Baseline nor FailUnder, each rule does, by its min_pass_rate.
type GateOptions struct {
	// Baseline makes only regressions gate, as [Diff] finds them. What the baseline has no verdict on, a new case or
	// a new rule, cannot regress: its failures are reported and do not gate.
	Baseline *engine.Results
	// FailUnder is the least pass rate, from 0 to 1, of each arm in each iteration. It may be set beside Baseline.
	FailUnder *float64
	// AllowUnknown excuses unknown verdicts, but neither a damaged recording nor a pass that became unknown.
	AllowUnknown bool
}

// Gate decides the exit status of a check. Baseline arms and rules of severity warn never gate.
func Gate(results *engine.Results, opts GateOptions) Outcome {
	r := ruling{excuse: ", or pass --allow-unknown"}
	r.requireRuns(results)
	if opts.Baseline != nil {
		r.gateChanges(findChanges(opts.Baseline, results))
	}
	switch {
	case opts.FailUnder != nil:
		r.gateRates(results, *opts.FailUnder, opts.Baseline == nil)
	case opts.Baseline == nil:
		r.gateRules(results)
	}
	r.requireIntact(results)
	r.noteUngated(results)
	r.noteMissingCases(results)
	r.noteTypos(results)
	return r.outcome(opts.AllowUnknown)
}

// ruling gathers reasons by the status that they call for.
type ruling struct {
	// empty says that there was nothing to gate, which overrules everything else.
	empty                              string
	failed, unjudged, incomplete, held []string
	// unknown counts, by rule, the verdicts that leave the answer open.
	unknown ruleCounts
	// excuse ends the advice on them, where the command has a way to accept them.
	excuse string
	notes  []string
}

func (r *ruling) outcome(allowUnknown bool) Outcome {
	if r.empty != "" {
		return Outcome{Exit: NotJudged, Reasons: append([]string{r.empty}, r.incomplete...)}
	}
	if n := r.unknown.total(); n > 0 && allowUnknown {
		r.notes = slices.Insert(r.notes, 0, fmt.Sprintf("--allow-unknown excused %s: %s.", wording.Count(n, "unknown verdict"), r.unknown))
	} else if n > 0 {
		r.incomplete = append(r.incomplete, fmt.Sprintf("%s could not be decided: %s. Record what is missing%s.",
			wording.Count(n, "verdict"), r.unknown, r.excuse))
	}
	reasons := slices.Concat(r.failed, r.unjudged, r.incomplete)
	exit := Incomplete
	switch {
	case len(r.failed) > 0:
		exit = Failed
	case len(r.unjudged) > 0:
		exit = NotJudged
	case len(r.incomplete) == 0:
		exit, reasons = Held, r.held
	}
	return Outcome{Exit: exit, Reasons: append(reasons, r.notes...)}
}

// requireRuns refuses to call it a success when nothing was judged. A shard may well hold nothing.
func (r *ruling) requireRuns(results *engine.Results) {
	runs := gatedRuns(results)
	applied := slices.ContainsFunc(runs, func(run *engine.Run) bool {
		return slices.ContainsFunc(run.Verdicts, func(v rules.Verdict) bool { return v.Status != rules.Skip })
	})
	switch {
	case applied, isShard(results):
	case len(results.Runs) == 0 && results.Where != "":
		r.empty = "No run matches --where " + results.Where + "."
	case len(results.Runs) == 0:
		r.empty = "No runs were found. Name a recording, or a folder that holds some."
	case len(runs) == 0:
		r.unjudged = append(r.unjudged, fmt.Sprintf(
			"Every run is in a baseline arm, which never gates. To gate one, pass --candidate-arm %s.", results.Runs[0].Arm))
	case len(results.Rules) == 0:
		r.unjudged = append(r.unjudged, "The suite has no rules. Add one, or include a built-in pack.")
	default:
		r.unjudged = append(r.unjudged, "No rule applied to any run. Try each rule's `when` with `rescore query`.")
	}
}

// requireIntact holds for baseline arms too, since what could not be read has no arm.
func (r *ruling) requireIntact(results *engine.Results) {
	if n := len(results.Problems); n > 0 {
		r.incomplete = append(r.incomplete, fmt.Sprintf("%s of the archive could not be read, starting at %s. Mend or remove what is damaged.",
			wording.Count(n, "part"), results.Problems[0].Position))
	}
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
		r.held = append(r.held, "No gating rule failed, and none passed either.")
	} else {
		r.held = append(r.held, fmt.Sprintf("Every gating rule held: %s passed.", wording.Count(decided.Pass, "verdict")))
	}
}

const mergeAdvice = "Save each shard with --save, and gate on them all with --results."

// gateRates holds each arm of each iteration to a pass rate. Where it is the only gate, unknown verdicts count too.
func (r *ruling) gateRates(results *engine.Results, least float64, alone bool) {
	if isShard(results) {
		r.held = append(r.held, "A shard cannot decide --fail-under. "+mergeAdvice)
		return
	}
	for arm := range gatedArms(results) {
		switch {
		case arm.Verdicts.Decided() == 0 && arm.Verdicts.Unknown > 0:
			r.incomplete = append(r.incomplete, fmt.Sprintf("There is no pass rate%s to hold to --fail-under: every verdict is unknown.", arm.place()))
		case arm.Verdicts.Decided() == 0:
			r.unjudged = append(r.unjudged, fmt.Sprintf("There is no pass rate%s to hold to --fail-under: no scored rule applied.", arm.place()))
		case fallsShort(arm.Rate, least):
			arm.Least = least
			r.failed = append(r.failed, arm.String())
		default:
			r.held = append(r.held, fmt.Sprintf("The pass rate%s is %s (n=%d), which meets --fail-under %s.",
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

// noteUngated explains the failures that a reader sees in the report and not in the exit status.
func (r *ruling) noteUngated(results *engine.Results) {
	var warnings ruleCounts
	baseline, applied := 0, make([]bool, len(results.Rules))
	for _, run := range results.All() {
		for i, verdict := range run.EachVerdict() {
			applied[i] = applied[i] || verdict.Status != rules.Skip
			switch {
			case verdict.Status != rules.Fail:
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
	if n := len(slices.DeleteFunc(applied, func(did bool) bool { return did })); n > 0 && n < len(results.Rules) && !isShard(results) {
		ungated = append(ungated, wording.Count(n, "rule")+" that never applied")
	}
	if n := len(CasesWithoutRuns(results)); n > 0 {
		ungated = append(ungated, wording.Count(n, "case")+" with no run")
	}
	if len(ungated) > 0 {
		r.notes = append(r.notes, "Not gated: "+someOf(ungated)+".")
	}
}

func isShard(results *engine.Results) bool { return results.Shard.Count > 1 }
