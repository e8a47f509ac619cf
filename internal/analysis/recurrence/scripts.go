// Package recurrence finds the scripts and the sequences of commands that come up again in different cases.
// Start with [Scripts] and [Sequences].
package recurrence

import (
	"slices"

	"github.com/rescore/rescore/engine"
	"github.com/rescore/rescore/internal/digest"
	"github.com/rescore/rescore/internal/lists"
)

const (
	// minSimilarity is the share of word pairs from which two scripts count as versions of one.
	minSimilarity = 0.4
	// maxPerSlot bounds the groups that one byte of a sketch leads to, and so the comparisons for each script.
	maxPerSlot = 4
)

// Recurring is work that was done in several cases.
type Recurring struct {
	// Parts are the names that a script went by in each run, or the commands of a sequence.
	Parts []string
	// Runs did it, and Cases are theirs, each once.
	Runs  []*engine.Run
	Cases []string
}

// acrossCases keeps the work that spans cases, the most widespread first. A run may be in its Runs several times in a row.
func acrossCases(list []*Recurring) []*Recurring {
	for _, work := range list {
		work.Runs = slices.Compact(work.Runs)
		work.Cases = lists.Distinct(work.Runs, engine.ByCase)
	}
	list = lists.Where(list, func(work *Recurring) bool { return len(work.Cases) > 1 })
	slices.SortStableFunc(list, func(a, b *Recurring) int { return len(b.Cases) - len(a.Cases) })
	return list
}

// Scripts groups the similar scripts of runs that have Work, and returns the groups that span cases, the most widespread first.
func Scripts(runs []*engine.Run) []*Recurring {
	var groups []*Recurring
	index := sketchIndex{bySlot: map[[2]byte][]int{}}
	for _, run := range runs {
		for _, script := range run.Work.Scripts {
			i := index.place(digest.Slots(script.Sketch))
			if i == len(groups) {
				groups = append(groups, &Recurring{})
			}
			groups[i].Parts, groups[i].Runs = append(groups[i].Parts, script.Name), append(groups[i].Runs, run)
		}
	}
	return acrossCases(groups)
}

// sketchIndex holds the first sketch of each group, under each of its filled slots.
type sketchIndex struct {
	firsts [][]byte
	bySlot map[[2]byte][]int
}

// place returns the number of the group whose first sketch is most like this one, or of a new group.
func (x *sketchIndex) place(sketch []byte) int {
	best, most := len(x.firsts), 0.0
	for slot, value := range sketch {
		for _, i := range x.bySlot[[2]byte{byte(slot), value}] {
			if similarity := digest.Similarity(sketch, x.firsts[i]); similarity >= minSimilarity && similarity > most {
				best, most = i, similarity
			}
		}
	}
	if best < len(x.firsts) {
		return best
	}
	x.firsts = append(x.firsts, sketch)
	for slot, value := range sketch {
		if key := [2]byte{byte(slot), value}; value != 0 && len(x.bySlot[key]) < maxPerSlot {
			x.bySlot[key] = append(x.bySlot[key], best)
		}
	}
	return best
}
