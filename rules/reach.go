package rules

import (
	"slices"

	"golang.org/x/text/unicode/norm"
)

// reach finds the rules that apply to a case without looking at those that do not. Its lists hold indexes of the
// suite's rules, in order.
type reach struct {
	everyCase []int
	// own holds the rules that are written inside a case, by the case's id.
	own map[string][]int
	// listed holds the rules that name a case under `cases`.
	listed map[string][]int
}

func indexReach(rules []*compiledRule) reach {
	r := reach{everyCase: []int{}, own: map[string][]int{}, listed: map[string][]int{}}
	for i, rule := range rules {
		if rule.general != nil && len(rule.Cases) == 0 {
			r.everyCase = append(r.everyCase, i)
			continue
		}
		for _, id := range rule.Cases {
			r.listed[id] = append(r.listed[id], i)
		}
		for id := range rule.byCase {
			r.own[id] = append(r.own[id], i)
		}
	}
	r.everyCase = slices.Clip(r.everyCase)
	return r
}

// rulesFor takes the id of the suite's case that a run matched, which may be empty, and the run's own label.
func (r reach) rulesFor(caseID, label string) []int {
	if len(r.own) == 0 && len(r.listed) == 0 {
		return r.everyCase
	}
	indexes := slices.Concat(r.everyCase, r.own[caseID], r.listed[caseID], r.listed[norm.NFC.String(label)])
	slices.Sort(indexes)
	return slices.Compact(indexes)
}
