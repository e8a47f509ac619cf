package analysis

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/rescore/rescore/engine"
	"github.com/rescore/rescore/internal/lists"
	"github.com/rescore/rescore/rules"
)

// evidenceLimit is how many findings are shown for a change that is about several runs.
const evidenceLimit = 3

func findChanges(before, after Scope) *Difference {
	d := &Difference{
		Before: before, After: after, Arms: []ArmShift{}, Rules: []RuleShift{}, Changes: []Change{},
		narrowed: after.isShard() || after.Where != "" && after.Where != before.Where,
		newIndex: indexesIn(after.Rules, before.Rules), oldIndex: indexesIn(before.Rules, after.Rules),
	}
	for _, iteration := range d.pairIterations() {
		pairs := pairCases(iteration, after.Arms)
		for _, pair := range pairs {
			d.compareCase(pair)
		}
		d.accountForRecordings(lists.Where(pairs, func(pair *casePair) bool { return len(pair.after) > 0 && after.Gates(pair.Place) }))
		d.addArmShifts(iteration)
	}
	d.addRuleShifts()
	return d
}

// indexesIn gives, for each of some rules, the index of the rule of that name in a list, or -1.
func indexesIn(list, some []rules.Rule) []int {
	number := map[string]int{}
	for i := range list {
		number[list[i].Name] = i + 1
	}
	return lists.Map(some, func(rule rules.Rule) int { return number[rule.Name] - 1 })
}

// accountForRecordings notes what became of the recordings of the cases that gate, in one iteration.
func (d *Difference) accountForRecordings(pairs []*casePair) {
	if len(pairs) == 0 {
		return
	}
	stale := lists.Where(pairs, func(pair *casePair) bool {
		isOfPresentSkill := pair.after[0].SkillHash != "" && pair.after[0].SkillHash == d.After.SkillHash
		return pair.same == len(pair.after) && !isOfPresentSkill
	})
	d.stale, d.anyFresh = lists.Distinct(stale, func(pair *casePair) string { return pair.Case }), len(stale) < len(pairs)
	for _, pair := range pairs {
		if len(pair.after) < len(pair.before) && !d.narrowed {
			d.lostRepeats.add("%s (%d of %d left%s)", pair.Path(), len(pair.after), len(pair.before), pair.goneRepeats())
		}
		if old, now := pair.before[pair.same:], pair.after[pair.same:]; len(old) > 0 && len(now) > 0 && isRow(now[0]) && now[0].PromptHash != "" && old[0].PromptHash == "" {
			d.byPosition++
		}
	}
}

func (d *Difference) compareCase(pair *casePair) {
	d.SameRecordings += pair.same
	gated, indexes := d.After.Gates(pair.Place), engine.RulesOf(pair.after)
	change := Change{Place: pair.Place, Cause: CauseRecording, Before: countStatuses(pair.before), After: countStatuses(pair.after)}
	switch {
	case len(pair.after) == 0 && d.narrowed:
		return
	case len(pair.after) == 0:
		change.From, change.To, change.Effect, change.Gates = tallyText(change.Before), "absent", Regression, gated
		d.Changes = append(d.Changes, change)
		return
	case len(pair.before) == 0:
		change.From, change.To, change.Effect = "absent", tallyText(change.After), Neutral
		for _, i := range indexes {
			change.Findings = append(change.Findings, firstFindings(pair.after, i, rules.Fail, 1)...)
		}
		d.Changes = append(d.Changes, change)
	}
	// A run of either side may hold a verdict that the other side's runs leave out.
	indexes = append(indexes, lists.Map(engine.RulesOf(pair.before), func(old int) int { return d.newIndex[old] })...)
	slices.Sort(indexes)
	for _, i := range slices.Compact(indexes) {
		if i >= 0 {
			d.compareRule(pair, i, gated && d.After.Rules[i].Gates())
		}
	}
}

func (d *Difference) compareRule(pair *casePair, rule int, gated bool) {
	var was engine.Tally
	now := Cell{pair.Place, &d.After.Rules[rule], countVerdicts(pair.after, rule)}
	if old := d.oldIndex[rule]; old >= 0 && len(pair.before) > 0 {
		was = countVerdicts(pair.before, old)
		for i := range pair.same {
			d.compareRun(pair.before[i], pair.after[i], rule, gated)
		}
		d.compareRate(pair, rule, was, now, gated)
	} else if gated && now.isMissed() && !d.After.defers(now) {
		d.newFailures = append(d.newFailures, now)
	}
	if !gated {
		return
	}
	d.known += min(was.Fail, now.Fail)
	if !d.After.defers(now) && moreUnknown(was, now.Tally) {
		d.unknown.add(now.Rule.Name, now.Unknown)
	} else {
		d.excused += now.Unknown
	}
}

// compareRun compares the verdicts on one recording.
func (d *Difference) compareRun(before, after *engine.Run, rule int, gated bool) {
	was, now := before.Verdict(d.oldIndex[rule]), after.Verdict(rule)
	if was.Status == now.Status {
		return
	}
	change := Change{Run: after.ID, Place: PlaceOf(after), Rule: d.After.Rules[rule].Name,
		From: string(was.Status), To: string(now.Status), Cause: CauseEngine, Findings: now.Findings}
	switch {
	case d.edited(rule):
		change.Cause = CauseRule
	case was.Observed != now.Observed:
		change.Cause = CauseObservation
	case before.ID != after.ID || PlaceOf(before) != PlaceOf(after) || before.Damaged != after.Damaged:
		// A rule can read a run's labels, which its hash does not cover.
		change.Cause = CauseRecording
	}
	change.Before.Add(was.Status)
	change.After.Add(now.Status)
	if change.Effect = effectOf(change.Before, change.After); change.Effect == Fix {
		change.Findings = was.Findings
	}
	change.Gates = gated && change.Effect == Regression
	d.Changes = append(d.Changes, change)
}

// compareRate compares a case as a whole, where recordings came or went and brought other verdicts with them.
func (d *Difference) compareRate(pair *casePair, rule int, was engine.Tally, now Cell, gated bool) {
	gone, come := pair.before[pair.same:], pair.after[pair.same:]
	onlyLeftOut := d.narrowed && len(come) == 0
	isLevel := sameShares(was, now.Tally) || countVerdicts(gone, d.oldIndex[rule]) == countVerdicts(come, rule)
	if d.After.isShard() || onlyLeftOut || isLevel {
		return
	}
	change := Change{Place: pair.Place, Rule: now.Rule.Name, From: tallyText(was), To: tallyText(now.Tally),
		Before: was, After: now.Tally, Cause: CauseRecording, Effect: effectOf(was, now.Tally)}
	if d.edited(rule) {
		change.Cause = CauseBoth
	}
	if change.Effect == Fix {
		change.Findings = firstFindings(pair.before, d.oldIndex[rule], rules.Fail, evidenceLimit)
	} else {
		change.Findings = append(firstFindings(pair.after, rule, rules.Fail, evidenceLimit), firstFindings(pair.after, rule, rules.Unknown, 1)...)
	}
	// The rate must be met even if every unknown repeat failed.
	tolerated := now.Rule.MinPassRate < 1 && now.Decided() > 0 && !now.missesWith(now.Pass)
	change.Gates = gated && change.Effect == Regression && !tolerated
	d.Changes = append(d.Changes, change)
}

func (d *Difference) edited(rule int) bool {
	return d.Before.Rules[d.oldIndex[rule]].Hash != d.After.Rules[rule].Hash
}

// effectOf goes by the pass rate, and where that is level by the share of all repeats that pass, so that a pass
// cannot slip away as unknown or skip. A failure that turns unknown is not fixed.
func effectOf(was, now engine.Tally) Effect {
	order := cmp.Or(compareShares(now.Pass, now.Decided(), was.Pass, was.Decided()),
		compareShares(now.Pass, repeatsIn(now), was.Pass, repeatsIn(was)))
	switch {
	case order < 0, was.Decided() == 0 && now.Fail > 0:
		return Regression
	case moreUnknown(was, now):
		return Neutral
	case order > 0, was.Fail > 0 && now.Fail == 0:
		return Fix
	}
	return Neutral
}

// compareShares orders a/b and c/d. They tie where either has no denominator.
func compareShares(a, b, c, d int) int { return cmp.Compare(a*d, c*b) }

func repeatsIn(t engine.Tally) int { return t.Decided() + t.Unknown + t.Skip }

func moreUnknown(was, now engine.Tally) bool {
	return compareShares(now.Unknown, repeatsIn(now), was.Unknown, max(repeatsIn(was), 1)) > 0
}

func sameShares(a, b engine.Tally) bool {
	m, n := repeatsIn(a), repeatsIn(b)
	return a.Pass*n == b.Pass*m && a.Fail*n == b.Fail*m && a.Unknown*n == b.Unknown*m
}

// tallyText is like "2/3" or "2/2 +1 unknown", or a status alone where nothing was decided.
func tallyText(t engine.Tally) string {
	switch repeatsIn(t) {
	case t.Skip:
		return string(rules.Skip)
	case t.Unknown:
		return string(rules.Unknown)
	}
	text := fmt.Sprintf("%d/%d", t.Pass, t.Decided())
	if t.Unknown > 0 {
		text += fmt.Sprintf(" +%d unknown", t.Unknown)
	}
	if t.Skip > 0 {
		text += fmt.Sprintf(" +%d skipped", t.Skip)
	}
	return text
}

// firstFindings returns the first finding of up to limit runs that have a status on the rule at an index.
func firstFindings(runs []*engine.Run, rule int, status rules.Status, limit int) []rules.Finding {
	var findings []rules.Finding
	for _, run := range runs {
		if verdict := run.Verdict(rule); verdict.Status == status && len(verdict.Findings) > 0 && len(findings) < limit {
			findings = append(findings, verdict.Findings[0])
		}
	}
	return findings
}
