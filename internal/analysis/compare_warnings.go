package analysis

import (
	"fmt"
	"maps"
	"slices"

	"github.com/rescore/rescore/engine"
	"github.com/rescore/rescore/internal/analysis/design"
	"github.com/rescore/rescore/internal/analysis/stats"
	"github.com/rescore/rescore/internal/arms"
	"github.com/rescore/rescore/internal/lists"
	"github.com/rescore/rescore/internal/wording"
	"github.com/rescore/rescore/rules"
)

const layoutAdvice = `Label the runs from their paths with --layout, as in "{arm}/{case}_run{repeat}.jsonl".`

// warnOfFlaws looks for whatever makes the comparison unfair, or not of the skill at all.
func (c *Comparison) warnOfFlaws() {
	stage := c.stage
	c.Warnings.name(c.ungraded, "The arm under test has no grades or verdicts in %s, so this compares %s.", design.Title(c.Iteration))
	c.Warnings = append(c.Warnings, stage.Assumptions...)
	if named := c.Results.Arms.Candidate; named != "" && stage.Candidate == nil && len(stage.Arms) > 0 {
		c.Warnings.add("The candidate arm %s has no runs in %s.", named, design.Title(c.Iteration))
	}
	if len(stage.Arms) == 1 && len(stage.Arms[0].Runs) > 1 && allUnlabelled(stage.Arms[0]) {
		c.Warnings.add("Nothing says which case or arm a run is of, so each run counts as a case of one arm. %s", layoutAdvice)
	}
	for _, arm := range stage.Contenders {
		if stage.Baseline != nil || arms.RoleOf(arm.Name) == arms.Candidate || c.Skill != "" {
			c.warnIfSkillIdle(arm)
		}
		if stage.Baseline != nil {
			c.warnIfUneven(arm, stage.Baseline)
		}
	}
	if stage.Baseline != nil && arms.RoleOf(stage.Baseline.Name) != arms.OldVersion {
		c.warnIfSkillLeaked(stage.Baseline)
	}
	for _, arm := range stage.Arms {
		c.warnIfPooled(arm)
		c.warnIfSplit(arm)
		c.warnOfGaps(arm)
	}
}

// warnOfGaps says what an arm's runs lack.
func (c *Comparison) warnOfGaps(arm *design.Arm) {
	runs := wording.Count(len(arm.Runs), "run")
	if undecided := c.countUndecided(arm); undecided > 0 {
		c.Warnings.add("%s has unknown verdicts in %d of %s. They are left out of its rates.", arm.Name, undecided, runs)
	}
	if crashed := len(lists.Where(arm.Runs, endedInError)); crashed > 0 {
		c.Warnings.add("%s ended in an error in %d of %s, which are scored like the rest. To leave them out, use --where.", arm.Name, crashed, runs)
	}
	if recorded := len(lists.Where(arm.Runs, func(run *engine.Run) bool { return run.Tokens != nil })); recorded > 0 && recorded < len(arm.Runs) {
		c.Warnings.add("%s recorded tokens in only %d of %s.", arm.Name, recorded, runs)
	}
	if partial := lists.Where(arm.Runs, func(run *engine.Run) bool { return len(partialTotals(run)) > 0 }); len(partial) > 0 {
		totals := lists.SortedSet(slices.Concat(lists.Map(partial, partialTotals)...))
		c.Warnings.add("%s recorded only a part of what it spent (%s) in %d of %s. Those numbers are left out of its means.",
			arm.Name, someOf(totals), len(partial), runs)
	}
}

// partialTotals names the totals of which a run's recording holds only a part.
func partialTotals(run *engine.Run) []string {
	return lists.Where(run.Partial, func(fact string) bool {
		return map[string]bool{"tokens": run.Tokens != nil, "seconds": run.Seconds != nil, "steps": run.Steps != nil, "cost": run.Cost != nil}[fact]
	})
}

func endedInError(run *engine.Run) bool { return run.Failed != nil && *run.Failed }

func allUnlabelled(arm *design.Arm) bool {
	return !slices.ContainsFunc(arm.Runs, func(run *engine.Run) bool { return !run.Unlabelled() })
}

// countUndecided counts the runs whose score leaves something out: an unknown verdict, or all of them.
func (c *Comparison) countUndecided(arm *design.Arm) int {
	return len(lists.Where(arm.Runs, func(run *engine.Run) bool {
		tally := c.Results.Scored(run)
		return tally.Unknown > 0 || tally.Decided() == 0 && run.Status == rules.Unknown
	}))
}

// countLoads counts the runs that loaded the skill, or any skill where none is named, among those that show it.
func (c *Comparison) countLoads(runs []*engine.Run) (loaded, known int) {
	for _, run := range runs {
		skill := design.Skill(c.Results, run)
		if design.Loaded(run, skill) || skill == "" && len(run.Skills) > 0 {
			loaded, known = loaded+1, known+1
		} else if run.Skills != nil && run.Exact("skills") {
			known++
		}
	}
	return loaded, known
}

func (c *Comparison) warnIfSkillIdle(arm *design.Arm) {
	due := lists.Without(arm.Runs, isNearMiss)
	loaded, known := c.countLoads(due)
	where := fmt.Sprintf("never loaded in %s (0 of %s)", arm.Name, wording.Count(known, "run"))
	switch others := design.SkillsLoaded(due); {
	case loaded == known:
	case loaded == 0 && c.Skill == "":
		c.Warnings.add("A skill %s. If it was meant to load one, these numbers say nothing about that skill.", where)
	case loaded == 0 && len(others) > 0:
		c.Warnings.add("The skill %s %s, so these numbers say nothing about it. These did load: %s.", c.Skill, where, someOf(others))
	case loaded == 0:
		c.Warnings.add("The skill %s %s, so these numbers say nothing about it.", c.Skill, where)
	case c.Skill != "":
		c.Warnings.add("The skill %s loaded in only %d of %d runs of %s, which dilutes its effect. See `rescore trigger`.", c.Skill, loaded, known, arm.Name)
	}
}

func (c *Comparison) warnIfSkillLeaked(baseline *design.Arm) {
	switch loaded, known := c.countLoads(baseline.Runs); {
	case loaded == 0:
	case c.Skill != "":
		c.Warnings.add("The skill %s loaded in the baseline %s (%d of %s). Unless that arm runs an older version, the difference is understated.",
			c.Skill, baseline.Name, loaded, wording.Count(known, "run"))
	default:
		c.Warnings.add("The baseline %s loaded %s (%d of %s). If that is the skill under test, the difference is understated. Name it with --skill.",
			baseline.Name, someOf(design.SkillsLoaded(baseline.Runs)), loaded, wording.Count(known, "run"))
	}
}

// warnIfUneven warns where two arms were not given the same test.
func (c *Comparison) warnIfUneven(arm, baseline *design.Arm) {
	if len(baseline.Lacks(arm)) == len(arm.Cases) && allUnlabelled(arm) {
		c.Warnings.add("%s and %s have no case in common, because nothing says which case a run is of. %s", arm.Name, baseline.Name, layoutAdvice)
		return
	}
	decidedInEach := func(runs []*engine.Run) float64 {
		return stats.Mean(lists.Map(runs, func(run *engine.Run) float64 { return float64(c.Results.Scored(run).Decided()) }))
	}
	var own, uneven sentences
	for _, ours := range arm.Cases {
		decided, theirs := decidedInEach(ours.Runs), baseline.Repeats[ours.Label]
		needsBaseline := decided > 0 || !isTriggerTest(ours.Runs[0]) // A trigger query needs none.
		switch {
		case theirs != nil && decided != decidedInEach(theirs):
			uneven.add("%s (%.3g against %.3g)", ours.Label, decided, decidedInEach(theirs))
		case theirs == nil && needsBaseline:
			own = append(own, ours.Label)
		}
	}
	const differ = "The arms differ in cases: the delta leaves out %s that %s has and %s lacks (%s)."
	missing := arm.Lacks(baseline)
	c.Warnings.count(len(own), "case", differ, arm.Name, baseline.Name, someOf(own))
	c.Warnings.count(len(missing), "case", differ, baseline.Name, arm.Name, someOf(missing))
	if len(uneven) > 0 && c.countUndecided(arm) < len(arm.Runs) {
		c.Warnings.add("A run of %s does not have as many passes and fails as a run of %s, so their scores do not rest on quite the same rules: %s.",
			arm.Name, baseline.Name, someOf(uneven))
	}
}

// noteCaveats gathers the recordings' notes, and explains a baseline that fails runs on rules it could never pass.
func (c *Comparison) noteCaveats() {
	notes := slices.Concat(lists.Map(design.Runs(c.stage.Arms), func(run *engine.Run) []string { return run.Notes })...)
	runs := lists.Counts(notes, itself)
	for _, note := range slices.Sorted(maps.Keys(runs)) {
		c.Notes.count(runs[note], "run", "%s: %s", note)
	}
	for i, rule := range c.Results.Rules {
		if baseline := c.stage.Baseline; baseline != nil && rule.Gates() && !rule.Scored && baseline.Tally(i).Fail > 0 {
			c.Notes.add("%s is not scored, but runs of %s that fail it do not count as passed, nor towards pass^k.", rule.Name, baseline.Name)
		}
	}
}
