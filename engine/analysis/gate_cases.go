package analysis

import (
	"maps"
	"slices"

	"golang.org/x/text/unicode/norm"

	"github.com/rescore/rescore/engine"
	"github.com/rescore/rescore/engine/analysis/internal/design"
	"github.com/rescore/rescore/internal/wording"
	"github.com/rescore/rescore/rules"
)

// CasesWithoutRuns returns the ids of the suite's cases that no run matched. A shard cannot tell, and has none.
func CasesWithoutRuns(results *engine.Results) []string {
	if isShard(results) || len(results.Cases) == 0 {
		return nil
	}
	matched := map[string]bool{}
	for _, run := range results.All() {
		if run.SuiteCase != "" {
			matched[run.SuiteCase] = true
		} else {
			matched[run.Case] = true
		}
	}
	var ids []string
	for _, c := range results.Cases {
		if !matched[c.ID] {
			ids = append(ids, c.ID)
		}
	}
	return ids
}

// noteMissingCases names the cases that were never checked, though something says that they exist.
func (r *ruling) noteMissingCases(results *engine.Results) {
	if isShard(results) || results.Where != "" {
		return
	}
	r.noteStrayCaseIDs(results)
	if !slices.ContainsFunc(results.All(), func(run *engine.Run) bool { return results.Arms.IsBaseline(run.Arm) }) {
		return
	}
	for _, iteration := range engine.GroupBy(results.All(), engine.ByIteration) {
		ran, armNames := map[repeatKey]bool{}, map[string]bool{}
		var expected []string
		for _, run := range iteration.Runs {
			if !results.Arms.IsBaseline(run.Arm) {
				ran[repeatKey{name: run.Case, arm: run.Arm}], armNames[run.Arm] = true, true
			} else if !run.Unlabelled() {
				expected = append(expected, run.Case)
			}
		}
		expected = sortedSet(expected)
		place := ""
		if iteration.Label != "" {
			place = " in " + design.Title(iteration.Label)
		}
		if len(armNames) == 0 && len(expected) > 0 && place != "" {
			addReason(&r.notes, "Only the baseline arm ran%s, so nothing there was checked.", place)
		}
		for _, arm := range slices.Sorted(maps.Keys(armNames)) {
			missing := slices.DeleteFunc(slices.Clone(expected), func(name string) bool { return ran[repeatKey{name: name, arm: arm}] })
			if len(missing) > 0 {
				addReason(&r.notes, "%s has no run of %s that the baseline arm has%s: %s.", arm, wording.Count(len(missing), "case"), place, someOf(missing))
			}
		}
	}
}

// noteStrayCaseIDs names the ids in the rules' `cases:` that are neither a run's case nor one of the suite's.
func (r *ruling) noteStrayCaseIDs(results *engine.Results) {
	if isShard(results) || results.Where != "" || !slices.ContainsFunc(results.Rules, func(rule rules.Rule) bool { return len(rule.Cases) > 0 }) {
		return
	}
	known := map[string]bool{}
	for _, c := range results.Cases {
		known[c.ID] = true
	}
	for _, run := range results.All() {
		known[norm.NFC.String(run.Case)] = true
	}
	var stray []string
	for _, rule := range results.Rules {
		for _, id := range rule.Cases {
			if !known[id] {
				stray, known[id] = append(stray, id+" (in "+rule.Name+")"), true
			}
		}
	}
	if len(stray) > 0 {
		addReason(&r.notes, "No run belongs to %s that rules list under `cases:`, so check the spelling: %s.", wording.Count(len(stray), "case"), someOf(stray))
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
