package analysis

import (
	"slices"
	"strings"

	"github.com/rescore/rescore/engine"
	"github.com/rescore/rescore/internal/analysis/design"
	"github.com/rescore/rescore/internal/lists"
	"github.com/rescore/rescore/rules"
)

// Difference is what changed between two results, and why.
type Difference struct {
	Outcome Outcome `json:"outcome"`
	// Before and After are the results that were compared.
	Before, After Scope `json:"-"`
	// SameRecordings counts the runs that are on both sides, and so were compared verdict by verdict.
	SameRecordings int `json:"same_recordings"`
	// Arms are the pass rates of each arm of each iteration that was compared.
	Arms []ArmShift `json:"arms"`
	// Rules are those that were added, removed or edited, or that have Changes.
	Rules []RuleShift `json:"rules"`
	// Changes are in the order of their iterations, cases, arms and rules.
	Changes []Change `json:"changes"`

	// narrowed reports that the new side holds only a selection of runs, so that a missing one has not vanished.
	narrowed bool
	// passedOver names the iterations that are compared with nothing.
	passedOver []string
	// newIndex gives the new side's index of each of the old side's rules, or -1. oldIndex is the reverse.
	newIndex, oldIndex []int
	// Of the verdicts that gate: known counts the failures that are no regressions, unknown the unknown ones that leave
	// the answer open, and excused the other unknown ones.
	known, excused int
	unknown        ruleCounts
	// newFailures are those of cases and rules that the old side lacks. They fail a check, but are no regressions.
	newFailures []Cell
	// lostRepeats describes the cases that gate and have fewer repeats than before.
	lostRepeats sentences
	// byPosition counts the new recordings of rows that could be paired with an old row only by their place in the file.
	byPosition int
	// Of the cases that gate in the last iteration, stale lists those with no new recording, and anyFresh reports others.
	stale    []string
	anyFresh bool
}

// Change is a verdict that flipped on one recording, a rule's pass rate that moved on a case's new recordings,
// or, with no Rule, a case that came or went.
type Change struct {
	// Run is set where one recording is on both sides.
	Run string `json:"run,omitempty"`
	Place
	Rule string `json:"rule"`
	// From and To are statuses for a run, counts such as "2/3" for a case, and "absent" on the side that lacks a case.
	From   string `json:"from"`
	To     string `json:"to"`
	Cause  Cause  `json:"cause"`
	Effect Effect `json:"effect"`
	// Gates reports a regression that fails the gate. One in a baseline arm or a warn rule does not, nor does a pass
	// rate that still meets the rule's min_pass_rate.
	Gates bool `json:"gates"`
	// Before and After count the verdicts behind From and To. For a case that came or went they count runs.
	Before engine.Tally `json:"before"`
	After  engine.Tally `json:"after"`
	// Findings are the new side's evidence, or for a fix the old side's.
	Findings []rules.Finding `json:"findings,omitempty"`
}

// Cause is what differed between the sides of a change.
type Cause string

// The causes.
const (
	CauseRule        Cause = "rule"
	CauseRecording   Cause = "recording"
	CauseBoth        Cause = "both"
	CauseObservation Cause = "observation"
	// CauseEngine is what is left: the same rule read the same inputs, in another release of rescore.
	CauseEngine Cause = "engine"
)

// Effect is whether a change is for the worse.
type Effect string

// The effects.
const (
	// Regression is a pass that was lost, a failure that appeared or a case that vanished.
	Regression Effect = "regression"
	Fix        Effect = "fix"
	// Neutral is neither: a new case, say, or a failure that became unknown.
	Neutral Effect = "neutral"
)

// Diff compares two results. A recording on both sides is compared verdict by verdict, and new recordings by the
// pass rate of each case, arm and rule. An iteration is compared with the old one of its name, else with the latest.
func Diff(before, after *engine.Results) *Difference {
	d := findChanges(NewScope(before), NewScope(after))
	var r ruling
	r.requireRuns(d.After)
	d.gate(&r)
	r.notes.name(d.newFailureNames(), "A new rule or a new case failed: %s. That is no regression.")
	r.requireNoProblems(d.After)
	d.Outcome = r.outcome("")
	return d
}

// gate fails on regressions, and says what it could not compare.
func (d *Difference) gate(r *ruling) {
	if len(d.Before.Runs) == 0 && !d.Before.isShard() {
		r.unchecked.add("The old side has no runs, so there is nothing to compare with.")
	}
	// Problems that both sides have are reported once, as the new side's.
	if problems := d.Before.currentProblems(); len(problems) > 0 && !slices.Equal(d.Before.Problems, d.After.Problems) {
		r.incomplete.count(len(problems), "problem",
			"The old side had %s, starting at %s, which could hide a regression. Fix that, or save the baseline again.", problems[0].Position)
	}
	var vanished []string
	var flipped, slipped ruleCounts
	fixes, ungated, byRelease := 0, 0, 0
	for _, change := range d.Changes {
		if change.Gates && change.Cause == CauseEngine {
			byRelease++
		}
		switch {
		case change.Gates && change.Rule == "":
			vanished = append(vanished, change.Path())
		case change.Gates && change.Run == "":
			slipped.add(change.Rule, 1)
		case change.Gates:
			flipped.add(change.Rule, 1)
		case change.Effect == Regression:
			ungated++
		case change.Effect == Fix:
			fixes++
		}
	}
	r.failed.count(len(flipped), "verdict", "%s regressed: %s.", someOf(flipped.each("run")))
	r.failed.count(len(slipped), "pass rate", "%s regressed: %s.", someOf(slipped.each("case")))
	r.failed.list(vanished, "case", "%s vanished: %s.")
	r.notes.count(byRelease, "verdict", "For %s, neither the rule nor the recording changed: this release of rescore reads them differently.")
	if len(r.failed) > 0 {
		r.notes.add("If that is intended, make the new results the baseline: rescore check --save FILE.")
	}
	d.requireFreshRecordings(r)
	r.unknown = d.unknown

	held := sentences{"Nothing regressed"}
	if ungated > 0 {
		held[0] = "No required rule regressed"
	}
	held.count(fixes, "improvement", "%s")
	held.count(d.known, "failure", "%s as before")
	held.count(d.excused, "unknown verdict", "%s, as before or within min_pass_rate")
	r.passed.add("%s.", strings.Join(held, "; "))
	r.notes.count(ungated, "regression", "%s did not count: baseline arms, retired runs, rules that only warn and drops within min_pass_rate are excused.")
	d.noteOneSided(&r.notes)
}

// requireFreshRecordings keeps recordings of an earlier version of the skill from vouching for the present one.
func (d *Difference) requireFreshRecordings(r *ruling) {
	switch was, now := d.Before.SkillHash, d.After.SkillHash; {
	case was == now, len(d.stale) == 0:
	case was == "":
		r.notes.add("The old results have no hash of the skill, so an edit to the skill would go unnoticed. Save the baseline again.")
	case now == "":
		r.notes.add("The suite no longer has skill_path, so an edit to the skill would go unnoticed.")
	case !d.anyFresh:
		r.incomplete.add("The skill's files changed, but its recordings did not, so they say nothing about the edit. " +
			"Record the runs again, or accept the old ones with rescore check --save FILE.")
	default:
		r.notes.list(d.stale, "case", "The skill's files changed, and %s kept the recordings from before: %s.")
	}
}

func (d *Difference) newFailureNames() []string {
	return lists.Map(d.newFailures, func(cell Cell) string { return cell.Rule.Name + " in " + cell.Path() })
}

// noteOneSided names what was on one side only, and so could not regress.
func (d *Difference) noteOneSided(notes *sentences) {
	removed := lists.Where(d.Rules, func(rule RuleShift) bool { return rule.After == nil })
	notes.list(lists.Map(removed, func(rule RuleShift) string { return rule.Name }), "rule", "%s no longer checked: %s.")
	notes.list(d.lostRepeats, "case", "Repeats are gone from %s: %s.")
	notes.count(d.byPosition, "row", "The old results do not have the rows' prompts, so %s had to be paired by position. Save the baseline again.")
	notes.name(lists.Map(d.passedOver, design.Title), "These earlier iterations are on one side only, and were not compared: %s.")
	switch {
	case d.After.isShard():
		notes.add("One shard cannot tell whether a pass rate fell or a case is gone. %s", mergeAdvice)
	case d.narrowed:
		notes.add("The old runs that --where left out were not compared.")
	}
	if d.Before.isShard() && !d.After.isShard() {
		notes.add("The old side is only one shard of its archive.")
	}
}
