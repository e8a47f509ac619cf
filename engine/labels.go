package engine

import (
	"slices"

	"github.com/rescore/rescore/internal/iterations"
	"github.com/rescore/rescore/internal/lists"
	"github.com/rescore/rescore/transcripts"
)

// ByCase returns a run's case.
func ByCase(run *Run) string { return run.Case }

// ByArm returns a run's arm.
func ByArm(run *Run) string { return run.Arm }

// ByIteration returns a run's iteration.
func ByIteration(run *Run) string { return run.Iteration }

// Unlabelled reports that nothing said which case the run belongs to, so that its id stands in for the case.
func (r *Run) Unlabelled() bool { return r.Case == r.ID }

// Group is the runs that share a label.
type Group struct {
	Label string
	Runs  []*Run
}

// GroupBy splits runs by a label. The groups are in name order, and each keeps the order of its runs.
func GroupBy(runs []*Run, label func(*Run) string) []Group {
	groups := lists.Map(lists.Group(runs, label), func(runs []*Run) Group { return Group{label(runs[0]), runs} })
	slices.SortFunc(groups, func(a, b Group) int { return transcripts.CompareNames(a.Label, b.Label) })
	return groups
}

// Iterations splits runs by their iteration, from the earliest to the latest.
func Iterations(runs []*Run) []Group {
	groups := GroupBy(runs, ByIteration)
	slices.SortFunc(groups, func(a, b Group) int { return iterations.Compare(a.Label, b.Label) })
	return groups
}
