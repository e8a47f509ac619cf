package analysis

import (
	"slices"
	"strings"
	"sync"

	"github.com/rescore/rescore/engine"
	"github.com/rescore/rescore/internal/iterations"
	"github.com/rescore/rescore/internal/lists"
	"github.com/rescore/rescore/transcripts"
)

// Place is what the repeats of a case have in common.
type Place struct {
	Case      string `json:"case"`
	Arm       string `json:"arm"`
	Iteration string `json:"iteration,omitempty"`
}

// PlaceOf returns the labels that a run shares with its repeats.
func PlaceOf(run *engine.Run) Place { return Place{run.Case, run.Arm, run.Iteration} }

// Path is like "iteration-2/c1/with_skill". It leaves out the labels that are not set.
func (p Place) Path() string {
	if p.Arm == transcripts.DefaultArm {
		p.Arm = ""
	}
	return strings.Join(lists.Where([]string{p.Iteration, p.Case, p.Arm}, func(label string) bool { return label != "" }), "/")
}

// suffix is like " of c1/with_skill", or empty where no label is set.
func (p Place) suffix() string {
	if p.Path() == "" {
		return ""
	}
	return " of " + p.Path()
}

// Scope is results, and which of their runs gate. A run retires, and so stops gating, once a later numbered iteration
// has its case and arm.
type Scope struct {
	*engine.Results
	// followers lists, for each numbered iteration, those that come after it.
	followers map[string][]string
	ran       func() map[Place]bool
	gating    []*engine.Run
}

// NewScope finds the runs that gate.
func NewScope(results *engine.Results) Scope {
	runs, rounds := results.All(), map[string]iterations.Round{}
	for label := range lists.Set(runs, engine.ByIteration) {
		if round, isRound := iterations.AsRound(label); isRound {
			rounds[label] = round
		}
	}
	s := Scope{Results: results, followers: map[string][]string{}, ran: sync.OnceValue(func() map[Place]bool { return lists.Set(runs, PlaceOf) })}
	for earlier, first := range rounds {
		for later, second := range rounds {
			if second.Follows(first) {
				s.followers[earlier] = append(s.followers[earlier], later)
			}
		}
	}
	s.gating = slices.DeleteFunc(results.All(), func(run *engine.Run) bool { return !s.Gates(PlaceOf(run)) })
	return s
}

// IsRetired reports whether a run is retired.
func (s Scope) IsRetired(run *engine.Run) bool { return s.isRepeated(PlaceOf(run)) }

func (s Scope) isRepeated(p Place) bool {
	return slices.ContainsFunc(s.followers[p.Iteration], func(later string) bool { return s.ran()[Place{p.Case, p.Arm, later}] })
}

// IsEarlier reports whether a later numbered iteration follows this one, whatever cases that has.
func (s Scope) IsEarlier(iteration string) bool { return len(s.followers[iteration]) > 0 }

// Gates reports whether the runs at a place can fail a check: they are neither in a baseline arm nor retired.
func (s Scope) Gates(p Place) bool { return !s.Arms.IsBaseline(p.Arm) && !s.isRepeated(p) }

// InBaseline reports whether a run is in a baseline arm.
func (s Scope) InBaseline(run *engine.Run) bool { return s.Arms.IsBaseline(run.Arm) }

func (s Scope) isShard() bool { return s.Shard.Count > 1 }

// isSelection reports results that hold only some of an archive's runs.
func (s Scope) isSelection() bool { return s.isShard() || s.Where != "" }

// currentProblems leaves out the problems that lie within a retired run, such as its crash.
func (s Scope) currentProblems() []transcripts.Problem {
	if len(s.Problems) == 0 {
		return nil
	}
	retired := map[string]bool{}
	for _, run := range s.All() {
		retired[run.ID] = s.IsRetired(run)
	}
	return lists.Without(s.Problems, func(problem transcripts.Problem) bool {
		for path := problem.Source; path != ""; path = path[:max(0, strings.LastIndexByte(path, '/'))] {
			if isRetired, isRun := retired[path]; isRun {
				return isRetired
			}
		}
		return false
	})
}
