package analysis

import (
	"cmp"
	"slices"

	"github.com/rescore/rescore/engine"
	"github.com/rescore/rescore/internal/analysis/design"
	"github.com/rescore/rescore/internal/lists"
	"github.com/rescore/rescore/rules"
)

// gate holds the arm to the gates on all its queries. Where it was picked for winning, the training queries flatter
// it, so the held-out ones must meet the gates on their own too.
func (t *Triggering) gate(opts TriggerOptions, picked bool) {
	t.gateConfusion(t.Confusion, opts, "")
	if picked && t.Ranking != nil && t.Ranking.HeldOut != nil && t.Ranking.Winner == t.Arm {
		t.gateConfusion(*t.Ranking.HeldOut, opts, " on the held-out queries")
	}
	switch gated := opts.MinRecall != nil || opts.MinPrecision != nil; {
	case t.Accuracy == nil:
		t.incomplete.add("No run shows whether the skill loaded. Record the tool calls, as with --output-format stream-json.")
	case gated && !opts.AllowUnknown:
		t.incomplete.count(t.Unknown, "run", "%s could not be decided. To go by the rest, pass --allow-unknown.")
	}
	t.finish("No threshold was set. To set one, pass --min-recall or --min-precision.")
}

func (r *ruling) gateConfusion(c Confusion, opts TriggerOptions, part string) {
	gate := func(name, flag string, rate, least *float64, whyUndefined string) {
		switch {
		case least == nil:
		case rate == nil:
			r.incomplete.add("%s cannot be checked%s: %s.", flag, part, whyUndefined)
		case fallsShort(*rate, *least):
			r.failed.add("%s%s is %s, below the %s of %s.", name, part, shareBeside(*rate, *least), flag, exactShare(*least))
		default:
			r.passed.add("%s%s is %s, which meets the %s of %s.", name, part, shareBeside(*rate, *least), flag, exactShare(*least))
		}
	}
	gate("Recall", "--min-recall", c.Recall, opts.MinRecall, "no run that should trigger was decided")
	if c.FP+c.TN == 0 {
		// No load could have been false, so precision would be 100% whatever the skill did.
		gate("Precision", "--min-precision", nil, opts.MinPrecision, "no run that should not trigger was decided")
	} else {
		gate("Precision", "--min-precision", c.Precision, opts.MinPrecision, "the skill never triggered")
	}
}

// warnOfGaps says what the counts of these runs leave out, or cannot show.
func (t *Triggering) warnOfGaps(runs []*engine.Run) {
	loaded := design.SkillsLoaded(t.Results.All())
	showSkills := slices.ContainsFunc(runs, func(run *engine.Run) bool { return run.Skills != nil })
	if t.Skill != "" && t.TP+t.FP == 0 && showSkills && !lists.Set(loaded, design.BareName)[design.BareName(t.Skill)] {
		t.Warnings.add("The skill %s appears in no run. Check its name, and that it was installed. The skills that did load: %s.", t.Skill, cmp.Or(someOf(loaded), "none"))
	}
	t.Warnings.count(t.Unknown, "run", "Left out of the rates: %s that crashed, or did not record whether the skill loaded.")
	kinds := lists.Set(runs, isNearMiss)
	if !kinds[true] {
		t.Warnings.add("No query should leave the skill alone, so precision says nothing. Add near misses with should_trigger: false.")
	}
	if !kinds[false] {
		t.Warnings.add("No query should trigger the skill, so there is no recall. Add some with should_trigger: true.")
	}
	ofArm := lists.Where(t.Results.All(), func(run *engine.Run) bool { return run.Arm == t.Arm && run.Iteration == t.Iteration })
	t.Warnings.count(len(lists.Without(ofArm, isTriggerTest)), "run", "Left out: %s with no case that sets should_trigger.")
	triggerCases := lists.Where(t.Results.Cases, func(c rules.Case) bool { return c.ShouldTrigger != nil })
	t.Warnings.list(withoutRuns(triggerCases, ofArm), "trigger case", "The suite has %s with no run: %s.")
}

// warnIfPooled catches several trigger records of one skill in one arm, which are likely of different descriptions.
func (t *Triggering) warnIfPooled(runs []*engine.Run) {
	sources := map[string]string{}
	for _, run := range lists.Where(runs, func(run *engine.Run) bool { return run.Triggered != nil }) {
		if first, seen := sources[run.Skill]; seen && first != run.Source {
			t.Warnings.add(`%s and %s are counted together. If they test different descriptions, rank them with --layout "{arm}.json".`, first, run.Source)
			return
		}
		sources[run.Skill] = run.Source
	}
}
