package analysis

import (
	"cmp"
	"maps"
	"slices"

	"golang.org/x/text/unicode/norm"

	"github.com/rescore/rescore/engine"
	"github.com/rescore/rescore/internal/analysis/design"
	"github.com/rescore/rescore/internal/lists"
	"github.com/rescore/rescore/internal/wording"
	"github.com/rescore/rescore/rules"
)

func caseID(c rules.Case) string { return c.ID }

// suiteCase is the id that the suite has for a run's case.
func suiteCase(run *engine.Run) string { return cmp.Or(run.SuiteCase, run.Case) }

// withoutRuns returns the ids of the cases that none of the runs matched.
func withoutRuns(cases []rules.Case, runs []*engine.Run) []string {
	if len(cases) == 0 {
		return nil
	}
	matched := lists.Set(runs, suiteCase)
	return lists.Without(lists.Map(cases, caseID), func(id string) bool { return matched[id] })
}

// requirePresentSkill keeps runs whose records name another version of the skill from vouching for this one. A run of a
// case that the suite has dropped can never be recorded again, so it is let be.
func (c *Checking) requirePresentSkill() {
	inSuite := lists.Set(c.Cases, caseID)
	stale := lists.Where(c.gating, func(run *engine.Run) bool {
		isWanted := len(inSuite) == 0 || inSuite[suiteCase(run)]
		return c.SkillHash != "" && run.SkillHash != "" && run.SkillHash != c.SkillHash && isWanted
	})
	c.incomplete.list(lists.SortedSet(lists.Map(stale, engine.ByCase)), "case",
		"The skill's files have changed since the runs of %s: %s. Record them again with rescore record.")
}

// requireMatchedCases is for runs whose labels match none of the suite's cases, so that the cases' own rules were never tried.
func (c *Checking) requireMatchedCases() {
	hasOwnRules := slices.ContainsFunc(c.Rules, func(rule rules.Rule) bool { return rule.Gates() && (rule.Case != "" || len(rule.Cases) > 0) })
	if !hasOwnRules || len(c.Cases) == 0 || len(c.CasesWithoutRuns) < len(c.Cases) {
		return
	}
	isOfSomeRule := func(run *engine.Run) bool {
		return slices.ContainsFunc(c.Rules, func(rule rules.Rule) bool { return len(rule.Cases) > 0 && reaches(&rule, run) })
	}
	if labelled := lists.Without(c.All(), (*engine.Run).Unlabelled); len(labelled) > 0 && !slices.ContainsFunc(labelled, isOfSomeRule) {
		c.incomplete.add("No run belongs to a case of the suite, so the cases' own rules were not tried. Give the cases the runs' ids, such as %q in place of %q.",
			labelled[0].Case, c.Cases[0].ID)
	}
}

// requireCandidateRuns looks for the cases that only the baseline arm has. A run that crashed may have left nothing but an
// empty folder, which git and zip drop.
func (c *Checking) requireCandidateRuns() {
	labelledBaselines := lists.Where(c.All(), func(run *engine.Run) bool { return !run.Unlabelled() && c.InBaseline(run) })
	if len(labelledBaselines) == 0 || len(c.gating) == 0 {
		return
	}
	others := lists.Without(c.All(), c.InBaseline)
	armNames := slices.Sorted(maps.Keys(lists.Set(others, engine.ByArm)))
	ranIn := lists.Set(others, func(run *engine.Run) Place { return Place{Arm: run.Arm, Iteration: run.Iteration} })
	for _, iteration := range engine.Iterations(labelledBaselines) {
		var unchecked []string
		lacking := map[string][]string{}
		for _, group := range engine.GroupBy(iteration.Runs, engine.ByCase) {
			missing := lists.Without(armNames, func(arm string) bool {
				place := Place{group.Label, arm, iteration.Label}
				return c.ran()[place] || c.isRepeated(place)
			})
			if len(missing) == len(armNames) || slices.Contains(missing, c.Arms.Candidate) {
				unchecked = append(unchecked, group.Label)
				continue
			}
			for _, arm := range missing {
				lacking[arm] = append(lacking[arm], group.Label)
			}
		}
		within := ""
		if iteration.Label != "" {
			within = " in " + design.Title(iteration.Label)
		}
		c.incomplete.count(len(unchecked), "case",
			"Only the baseline arm has a run of %s%s: %s. Record the missing runs, or leave those cases out with --where.", within, someOf(unchecked))
		for _, arm := range armNames {
			if cases := lacking[arm]; cases != nil && ranIn[Place{Arm: arm, Iteration: iteration.Label}] {
				c.notes.add("%s has no run of %s that the baseline arm has%s: %s.", arm, wording.Count(len(cases), "case"), within, someOf(cases))
			}
		}
	}
}

// reaches reports whether a run belongs to one of the cases to which a rule is limited, if it is limited at all.
func reaches(rule *rules.Rule, run *engine.Run) bool {
	isOf := func(id string) bool { return id == run.SuiteCase || id == run.Case || id == norm.NFC.String(run.Case) }
	if rule.Case != "" {
		return isOf(rule.Case)
	}
	return len(rule.Cases) == 0 || slices.ContainsFunc(rule.Cases, isOf)
}
