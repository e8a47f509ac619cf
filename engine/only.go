package engine

import (
	"slices"

	"github.com/rescore/rescore/rules"
)

// Only returns the results of just the rules with these names, or in these groups, as if no other had been checked.
func (r *Results) Only(names []string) *Results {
	kept, newIndex := []rules.Rule{}, map[int]int{}
	for i, rule := range r.Rules {
		if slices.Contains(names, rule.Name) || slices.Contains(names, rule.Group) {
			newIndex[i], kept = len(kept), append(kept, rule)
		}
	}
	return r.WithRules(kept, func(_ int, run *Run) (indexes []int, verdicts []rules.Verdict) {
		if run.Status = rules.Skip; run.Damaged {
			run.Status = rules.Unknown
		}
		for rule, verdict := range run.EachVerdict() {
			if index, keep := newIndex[rule]; keep {
				indexes, verdicts = append(indexes, index), append(verdicts, *verdict)
				if kept[index].Gates() {
					run.Status = rules.Worst(run.Status, verdict.Status)
				}
			}
		}
		return indexes, verdicts
	})
}
