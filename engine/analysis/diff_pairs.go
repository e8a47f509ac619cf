package analysis

import (
	"maps"
	"slices"

	"github.com/rescore/rescore/engine"
	"github.com/rescore/rescore/rules"
	"github.com/rescore/rescore/transcripts"
)

// iterationPair is an iteration of the new side, and the old one that it is compared with.
type iterationPair struct{ before, after engine.Group }

// pairIterations also names the iterations that are compared with nothing. On the new side those are older than the
// old side's latest, and comparing them would run time backwards. On the old side a later one has taken their place.
// The old side's latest is always compared, with no runs if need be, so that its cases are seen to have vanished.
func pairIterations(before, after *engine.Results) (pairs []iterationPair, passedOver []string) {
	olds, news := engine.GroupBy(before.All(), engine.ByIteration), engine.GroupBy(after.All(), engine.ByIteration)
	var latest engine.Group
	named := map[string]engine.Group{}
	for _, old := range olds {
		named[old.Label], latest = old, old
	}
	anchored := len(olds) > 0 && slices.ContainsFunc(news, func(g engine.Group) bool { return g.Label == latest.Label })
	for _, group := range news {
		switch old, same := named[group.Label]; {
		case same:
			pairs = append(pairs, iterationPair{old, group})
		case anchored && group.Label != "" && transcripts.CompareNames(group.Label, latest.Label) < 0:
			passedOver = append(passedOver, group.Label)
		default:
			pairs = append(pairs, iterationPair{latest, group})
		}
	}
	for _, old := range olds {
		switch {
		case narrowed(before, after), slices.ContainsFunc(pairs, func(pair iterationPair) bool { return pair.before.Label == old.Label }):
		case old.Label == latest.Label:
			pairs = append(pairs, iterationPair{old, engine.Group{Label: old.Label}})
		default:
			passedOver = append(passedOver, old.Label)
		}
	}
	return pairs, passedOver
}

// rulePair holds a rule's index on each side, or -1.
type rulePair struct{ before, after int }

// pairRules matches rules by name. The new side's come first, in its order.
func pairRules(before, after []rules.Rule) []rulePair {
	unmatched := map[string]int{}
	for i := range before {
		unmatched[before[i].Name] = i
	}
	var pairs []rulePair
	for i := range after {
		old, found := unmatched[after[i].Name]
		if !found {
			old = -1
		}
		delete(unmatched, after[i].Name)
		pairs = append(pairs, rulePair{old, i})
	}
	for _, old := range slices.Sorted(maps.Values(unmatched)) {
		pairs = append(pairs, rulePair{old, -1})
	}
	return pairs
}

// casePair is the repeats of one case and arm on both sides.
// The first runs of each side, as many as same, are the same recordings in the same order.
type casePair struct {
	repeatKey
	before, after []*engine.Run
	same          int
}

// pairCases returns the cases of both sides in name order. An old run goes under its recording's new labels.
func pairCases(iteration iterationPair, arms rules.Arms) []*casePair {
	cases := map[repeatKey]*casePair{}
	caseOf := func(run *engine.Run) *casePair {
		key := repeatKey{iteration.after.Label, run.Case, run.Arm}
		if cases[key] == nil {
			cases[key] = &casePair{repeatKey: key}
		}
		return cases[key]
	}
	twins, taken := pairRecordings(iteration.before.Runs, iteration.after.Runs, arms)
	for _, run := range iteration.after.Runs {
		if twin := twins[run]; twin != nil {
			c := caseOf(run)
			c.before, c.after, c.same = append(c.before, twin), append(c.after, run), c.same+1
		}
	}
	for _, run := range iteration.after.Runs {
		if twins[run] == nil {
			c := caseOf(run)
			c.after = append(c.after, run)
		}
	}
	for _, run := range iteration.before.Runs {
		if !taken[run] {
			c := caseOf(run)
			c.before = append(c.before, run)
		}
	}
	return slices.SortedFunc(maps.Values(cases), func(a, b *casePair) int { return a.compare(b.repeatKey) })
}

// pairRecordings maps new runs to old ones of the same hash. Identical recordings are common, so it looks for the
// same id, then within the case and arm, and only then across cases, where one went and another came: a rename.
func pairRecordings(before, after []*engine.Run, arms rules.Arms) (twins map[*engine.Run]*engine.Run, taken map[*engine.Run]bool) {
	type identity struct {
		hash, name, arm string
		baseline        bool
	}
	twins, taken = map[*engine.Run]*engine.Run{}, map[*engine.Run]bool{}
	match := func(olds, news []*engine.Run, identify func(*engine.Run) identity) {
		waiting := map[identity][]*engine.Run{}
		for _, run := range olds {
			if id := identify(run); !taken[run] {
				waiting[id] = append(waiting[id], run)
			}
		}
		for _, run := range news {
			if id := identify(run); twins[run] == nil && len(waiting[id]) > 0 {
				twins[run], taken[waiting[id][0]], waiting[id] = waiting[id][0], true, waiting[id][1:]
			}
		}
	}
	match(before, after, func(run *engine.Run) identity { return identity{hash: run.Hash, name: run.ID} })
	match(before, after, func(run *engine.Run) identity { return identity{hash: run.Hash, name: run.Case, arm: run.Arm} })
	match(casesOnlyIn(before, after), casesOnlyIn(after, before), func(run *engine.Run) identity {
		return identity{hash: run.Hash, baseline: arms.IsBaseline(run.Arm)}
	})
	return twins, taken
}

// casesOnlyIn returns the runs whose case and arm the other side lacks.
func casesOnlyIn(runs, other []*engine.Run) []*engine.Run {
	present := map[repeatKey]bool{}
	for _, run := range other {
		present[repeatKey{name: run.Case, arm: run.Arm}] = true
	}
	return slices.DeleteFunc(slices.Clone(runs), func(run *engine.Run) bool { return present[repeatKey{name: run.Case, arm: run.Arm}] })
}
