package analysis

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/rescore/rescore/engine"
	"github.com/rescore/rescore/internal/iterations"
	"github.com/rescore/rescore/internal/lists"
	"github.com/rescore/rescore/rules"
	"github.com/rescore/rescore/transcripts"
)

// iterationPair is an iteration of the new side, and the old one that it is compared with.
type iterationPair struct{ before, after engine.Group }

// pairIterations also notes the iterations that are compared with nothing. On the new side those are retired, and older than
// the old side's latest, so that comparing them would run time backwards. On the old side a later one has taken their place.
// The old side's latest is always compared, with no runs if need be, so that its cases are seen to have vanished.
func (d *Difference) pairIterations() (pairs []iterationPair) {
	olds, news := engine.Iterations(d.Before.All()), engine.Iterations(d.After.All())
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
		case !anchored || group.Label == "" || iterations.IsLater(group.Label, latest.Label):
			pairs = append(pairs, iterationPair{d.withCarriedRuns(latest, group), group})
		case len(lists.Without(group.Runs, d.After.IsRetired)) > 0:
			pairs = append(pairs, iterationPair{engine.Group{Label: group.Label}, group})
		default:
			d.passedOver = append(d.passedOver, group.Label)
		}
	}
	for _, old := range olds {
		switch {
		case d.narrowed, slices.ContainsFunc(pairs, func(pair iterationPair) bool { return pair.before.Label == old.Label }):
		case old.Label == latest.Label:
			pairs = append(pairs, iterationPair{old, engine.Group{Label: old.Label}})
		default:
			d.passedOver = append(d.passedOver, old.Label)
		}
	}
	return pairs
}

// withCarriedRuns adds to the old side's latest iteration the last runs of the cases that it left out and the new one has.
func (d *Difference) withCarriedRuns(latest, next engine.Group) engine.Group {
	carried := lists.Where(d.Before.All(), func(run *engine.Run) bool {
		isWanted := d.After.ran()[Place{run.Case, run.Arm, next.Label}]
		return isWanted && slices.Contains(d.Before.followers[run.Iteration], latest.Label) && !d.Before.IsRetired(run)
	})
	return engine.Group{Label: latest.Label, Runs: slices.Concat(latest.Runs, carried)}
}

// casePair is the repeats of one case and arm on both sides.
// The first runs of each side, as many as same, are the same recordings in the same order.
type casePair struct {
	Place
	before, after []*engine.Run
	same          int
}

// goneRepeats is like ", without a/run-2". It is empty where the labels do not tell which are gone.
func (p *casePair) goneRepeats() string {
	gone := onlyIn(p.before, p.after, func(run *engine.Run) string { return run.Repeat })
	if len(gone) == 0 {
		return ""
	}
	return ", without " + someOf(lists.Map(gone, runID))
}

func runID(run *engine.Run) string     { return run.ID }
func runSource(run *engine.Run) string { return run.Source }

// onlyIn returns the runs whose key none of the others has.
func onlyIn[K comparable](runs, others []*engine.Run, key func(*engine.Run) K) []*engine.Run {
	present := lists.Set(others, key)
	return lists.Without(runs, func(run *engine.Run) bool { return present[key(run)] })
}

// caseKey is what runs must share to be of one case and arm, on either side. Prompt is empty for a case with a name.
type caseKey struct{ name, prompt, arm string }

// isRow reports an unlabelled run that shares its file with others, so that its id gives only its place in the file.
func isRow(run *engine.Run) bool {
	return run.Unlabelled() && strings.HasPrefix(run.ID, run.Source+"#")
}

// caseKeys decides how runs are told apart. A labelled run goes by its case. An unlabelled one goes by its prompt,
// except for a whole file that both sides have, whose name is as good as a label. Results that an earlier release
// saved have no prompts, and then everything goes by name.
func caseKeys(before, after []*engine.Run) func(*engine.Run) caseKey {
	hasPrompt := func(run *engine.Run) bool { return run.PromptHash != "" }
	byName := func(run *engine.Run) caseKey { return caseKey{name: run.Case, arm: run.Arm} }
	if !slices.ContainsFunc(before, hasPrompt) || !slices.ContainsFunc(after, hasPrompt) {
		return byName
	}
	old, now := lists.Set(before, runSource), lists.Set(after, runSource)
	// A file with one row looks like a whole recording, so a file holds rows if it does on either side.
	holdsRows := lists.Set(lists.Where(slices.Concat(before, after), isRow), runSource)
	return func(run *engine.Run) caseKey {
		switch isShared := old[run.Source] && now[run.Source]; {
		case !hasPrompt(run), isShared && !holdsRows[run.Source]:
			return byName(run)
		case isShared:
			return caseKey{name: run.Source, prompt: run.PromptHash, arm: run.Arm}
		}
		return caseKey{prompt: run.PromptHash, arm: run.Arm}
	}
}

// pairCases returns the cases of both sides in name order. A case takes the name of its first run on the new side, and
// an old run goes with its recording, wherever that now is.
func pairCases(iteration iterationPair, arms rules.Arms) (cases []*casePair) {
	before, after := iteration.before.Runs, iteration.after.Runs
	keyOf, byKey := caseKeys(before, after), map[caseKey]*casePair{}
	caseOf := func(run *engine.Run) *casePair {
		key := keyOf(run)
		if byKey[key] == nil {
			byKey[key] = &casePair{Place: Place{run.Case, run.Arm, iteration.after.Label}}
			cases = append(cases, byKey[key])
		}
		return byKey[key]
	}
	twins, taken := pairRecordings(before, after, keyOf, arms)
	hasTwin := func(run *engine.Run) bool { return twins[run] != nil }
	for _, run := range slices.Concat(lists.Where(after, hasTwin), lists.Without(after, hasTwin)) {
		c := caseOf(run)
		c.after = append(c.after, run)
		if hasTwin(run) {
			c.before, c.same = append(c.before, twins[run]), c.same+1
		}
	}
	for _, run := range before {
		if !taken[run] {
			c := caseOf(run)
			c.before = append(c.before, run)
		}
	}
	slices.SortStableFunc(cases, func(a, b *casePair) int {
		return cmp.Or(transcripts.CompareNames(a.Case, b.Case), transcripts.CompareNames(a.Arm, b.Arm))
	})
	return cases
}

// pairRecordings maps new runs to old ones of the same hash. Identical recordings are common, so it looks for the same
// id first, then within the case and arm, then among the rows of a file, and last across cases, where one case went and
// another came, as after a rename.
func pairRecordings(before, after []*engine.Run, keyOf func(*engine.Run) caseKey, arms rules.Arms) (twins map[*engine.Run]*engine.Run, taken map[*engine.Run]bool) {
	type identity struct {
		hash  string
		scope caseKey
	}
	twins, taken = map[*engine.Run]*engine.Run{}, map[*engine.Run]bool{}
	// Where everything was recorded again, no old run need be looked for.
	wanted := lists.Set(after, func(run *engine.Run) string { return run.Hash })
	maps.Copy(wanted, lists.Set(after, func(run *engine.Run) string { return run.FormerHash }))
	match := func(olds, news []*engine.Run, scope func(*engine.Run) caseKey) {
		waiting := map[identity][]*engine.Run{}
		for _, run := range olds {
			if id := (identity{run.Hash, scope(run)}); wanted[run.Hash] && !taken[run] {
				waiting[id] = append(waiting[id], run)
			}
		}
		for _, run := range news {
			// An earlier release may have stored the recording under its former hash.
			for _, hash := range [...]string{run.Hash, cmp.Or(run.FormerHash, run.Hash)} {
				if id := (identity{hash, scope(run)}); twins[run] == nil && len(waiting[id]) > 0 {
					twins[run], taken[waiting[id][0]], waiting[id] = waiting[id][0], true, waiting[id][1:]
				}
			}
		}
	}
	match(before, after, func(run *engine.Run) caseKey { return caseKey{name: run.ID} })
	match(before, after, keyOf)
	match(lists.Where(before, isRow), lists.Where(after, isRow), func(run *engine.Run) caseKey { return caseKey{name: run.Source, arm: run.Arm} })
	match(onlyIn(before, after, keyOf), onlyIn(after, before, keyOf), func(run *engine.Run) caseKey {
		if arms.IsBaseline(run.Arm) {
			return caseKey{arm: "baseline"}
		}
		return caseKey{}
	})
	return twins, taken
}
