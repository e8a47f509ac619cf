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
	Before *engine.Results `json:"-"`
	After  *engine.Results `json:"-"`
	// SameRecordings counts the runs that are on both sides, and so were compared verdict by verdict.
	SameRecordings int `json:"same_recordings"`
	// Arms are the pass rates of each arm of each iteration that was compared.
	Arms []ArmShift `json:"arms"`
	// Rules are those that were added, removed or edited, or that have Changes.
	Rules []RuleShift `json:"rules"`
	// Changes are in the order of their iterations, cases, arms and rules.
	Changes []Change `json:"changes"`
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
	d := findChanges(newScope(before), newScope(after))
	var r ruling
	r.requireRuns(d.after)
	d.gate(&r)
	d.nameNewFailures(&r.notes, " That is no regression.")
	r.requireNoProblems(d.after)
	d.Outcome = r.outcome("")
	return &d.Difference
}

// gate fails on regressions, and says what it could not compare.
func (d *differ) gate(r *ruling) {
	if len(d.before.Runs) == 0 && !d.before.isShard() {
		r.unchecked.add("The old side has no runs, so there is nothing to compare with.")
	}
	// Problems that both sides have are reported once, as the new side's.
	if problems := d.before.currentProblems(); len(problems) > 0 && !slices.Equal(d.before.Problems, d.after.Problems) {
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
			vanished = append(vanished, change.Place.String())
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
	r.failed.count(len(flipped), "verdict", "%s regressed: %s.", flipped.of("run"))
	r.failed.count(len(slipped), "pass rate", "%s regressed: %s.", slipped.of("case"))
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
func (d *differ) requireFreshRecordings(r *ruling) {
	switch was, now := d.before.SkillHash, d.after.SkillHash; {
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

func (d *differ) nameNewFailures(reasons *sentences, remark string) {
	if names := lists.Map(d.newFailures, func(cell Cell) string { return cell.Rule.Name + " in " + cell.Place.String() }); len(names) > 0 {
		reasons.add("A new rule or a new case failed: %s.%s", someOf(names), remark)
	}
}

// noteOneSided names what was on one side only, and so could not regress.
func (d *differ) noteOneSided(notes *sentences) {
	removed := lists.Where(d.Rules, func(rule RuleShift) bool { return rule.After == nil })
	notes.list(lists.Map(removed, func(rule RuleShift) string { return rule.Name }), "rule", "%s no longer checked: %s.")
	notes.list(d.lostRepeats, "case", "Repeats are gone from %s: %s.")
	notes.count(d.byPosition, "row", "The old results do not have the rows' prompts, so %s had to be paired by position. Save the baseline again.")
	if len(d.passedOver) > 0 {
		notes.add("These earlier iterations are on one side only, and were not compared: %s.", someOf(lists.Map(d.passedOver, design.Title)))
	}
	switch {
	case d.after.isShard():
		notes.add("One shard cannot tell whether a pass rate fell or a case is gone. %s", mergeAdvice)
	case d.narrowed:
		notes.add("The old runs that --where left out were not compared.")
	}
}
