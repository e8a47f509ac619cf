package analysis

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/rescore/rescore/engine"
	"github.com/rescore/rescore/internal/lists"
	"github.com/rescore/rescore/rules"
)

// ArmShift is an arm's pass rate on both sides.
type ArmShift struct {
	// Iteration is the new side's, and OldIteration the one that it was compared with.
	Iteration    string `json:"iteration,omitempty"`
	OldIteration string `json:"old_iteration,omitempty"`
	Arm          string `json:"arm"`
	Before       Rate   `json:"before"`
	After        Rate   `json:"after"`
	// These count the arm's verdicts on each rule of their side.
	oldTallies, newTallies []engine.Tally
}

// RuleShift is a rule on both sides.
type RuleShift struct {
	Name string `json:"name"`
	// Before is nil for a rule that was added, and After for one that was removed.
	Before *rules.Rule `json:"before"`
	After  *rules.Rule `json:"after"`
	// Edits are the keys of the rule, and the things that it uses, whose values differ.
	Edits []RuleEdit `json:"edits"`
	// Arms has an entry for each of the difference's, in their order.
	Arms []ArmShift `json:"arms"`
	// Findings are the first few failures of a rule that was added.
	Findings []rules.Finding `json:"findings,omitempty"`
}

// RuleEdit is one key of a rule, such as "check" or "vars.limit". From or To is empty where the key was not set.
type RuleEdit struct {
	Key  string `json:"key"`
	From string `json:"from"`
	To   string `json:"to"`
}

// addArmShifts adds the arms of a pair of iterations, in name order.
func (d *Difference) addArmShifts(iteration iterationPair) {
	olds, news := lists.Index(iteration.before.Runs, engine.ByArm), lists.Index(iteration.after.Runs, engine.ByArm)
	for _, arm := range engine.GroupBy(slices.Concat(iteration.before.Runs, iteration.after.Runs), engine.ByArm) {
		before, after := olds[arm.Label], news[arm.Label]
		d.Arms = append(d.Arms, ArmShift{
			Iteration: iteration.after.Label, OldIteration: iteration.before.Label, Arm: arm.Label,
			Before: RateOf(d.Before.Results, before), After: RateOf(d.After.Results, after), oldTallies: d.Before.Tallies(before), newTallies: d.After.Tallies(after),
		})
	}
}

// addRuleShifts adds the new side's rules in its order, and then those that were removed.
func (d *Difference) addRuleShifts() {
	changed := lists.Set(d.Changes, func(change Change) string { return change.Rule })
	gating := sync.OnceValue(func() [][]*engine.Run { return d.After.RunsByRule(d.After.gating) })
	for i, old := range d.oldIndex {
		rule := &d.After.Rules[i]
		if old < 0 {
			d.addRuleShift(RuleShift{Name: rule.Name, After: rule, Findings: firstFindings(gating()[i], i, rules.Fail, evidenceLimit)}, old, i)
		} else if edits := ruleEdits(&d.Before.Rules[old], rule); len(edits) > 0 || changed[rule.Name] {
			d.addRuleShift(RuleShift{Name: rule.Name, Before: &d.Before.Rules[old], After: rule, Edits: edits}, old, i)
		}
	}
	for old, i := range d.newIndex {
		if rule := &d.Before.Rules[old]; i < 0 {
			d.addRuleShift(RuleShift{Name: rule.Name, Before: rule}, old, i)
		}
	}
}

// addRuleShift takes the rule's index on each side, which is -1 on a side that lacks it.
func (d *Difference) addRuleShift(shift RuleShift, before, after int) {
	rate := func(tallies []engine.Tally, rule int) Rate {
		if rule < 0 {
			return Rate{}
		}
		return Rate{ifDefined(tallies[rule].Rate()), tallies[rule]}
	}
	shift.Edits = append([]RuleEdit{}, shift.Edits...)
	shift.Arms = lists.Map(d.Arms, func(arm ArmShift) ArmShift {
		arm.Before, arm.After = rate(arm.oldTallies, before), rate(arm.newTallies, after)
		return arm
	})
	d.Rules = append(d.Rules, shift)
}

// ruleEdits leaves out what changes neither a verdict nor the gate, such as a description.
func ruleEdits(before, after *rules.Rule) (edits []RuleEdit) {
	add := func(key string, from, to any) {
		if from != to {
			edits = append(edits, RuleEdit{key, fmt.Sprint(from), fmt.Sprint(to)})
		}
	}
	// With the same hash, expressions differ only in spacing or comments.
	if before.Hash != after.Hash {
		add("each", before.Each, after.Each)
		add("when", before.When, after.When)
		add("check", before.Check, after.Check)
		add("judge", before.Judge, after.Judge)
		add("replaces", before.Replaces.String(), after.Replaces.String())
		add("case", before.Case, after.Case)
		add("cases", strings.Join(before.Cases, ", "), strings.Join(after.Cases, ", "))
		for _, key := range lists.SortedSet(slices.AppendSeq(slices.Collect(maps.Keys(before.Uses)), maps.Keys(after.Uses))) {
			add(key, before.Uses[key], after.Uses[key])
		}
	}
	add("severity", before.Severity, after.Severity)
	add("scored", before.Scored, after.Scored)
	add("min_pass_rate", before.MinPassRate, after.MinPassRate)
	if len(edits) == 0 {
		add("hash", before.Hash, after.Hash)
	}
	return edits
}
