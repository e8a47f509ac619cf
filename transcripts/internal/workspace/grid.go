package workspace

import (
	"slices"
	"strings"

	"github.com/rescore/rescore/internal/iterations"
	"github.com/rescore/rescore/transcripts/internal/workspace/names"
)

// grid is two levels of folders with runs at the bottom, such as {login,signup}/{alpha,beta}/. Where no name in it
// suggests an arm, either level may be the arms, or neither.
type grid struct {
	outer []*folder
	// inner has the run folders in each outer folder, and named has them by their names.
	inner   map[*folder][]*folder
	named   map[string][]*folder
	reading reading
	// recurs is set for an outer folder in which at least half the runs have names that another outer folder has too.
	recurs map[*folder]bool
}

// reading says whether the inner level of a grid holds the arms.
type reading uint8

const (
	noArms reading = iota
	armsInside
	// undecided is where the arms may be at either level.
	undecided
)

// gridAround returns the grid that has this folder in its outer level. Outside the archive, only an iteration is looked at.
func gridAround(f *folder) *grid {
	if f.parent.grid != nil {
		return f.parent.grid
	}
	g := &grid{inner: map[*folder][]*folder{}, named: map[string][]*folder{}, recurs: map[*folder]bool{}}
	f.parent.grid = g
	candidates := []*folder{f}
	if f.depth > 0 || iterations.IsNumbered(f.parent.name) {
		candidates = f.parent.list().folders
	}
	for _, outer := range candidates {
		for _, inner := range outer.list().folders {
			if !names.IsMaterial(inner.name) && !isRepeatFolder(inner) && originalOf(inner) == "" && hasRunMarks(inner) {
				g.inner[outer], g.named[inner.name] = append(g.inner[outer], inner), append(g.named[inner.name], inner)
			}
		}
		if len(g.inner[outer]) > 0 && originalOf(outer) == "" {
			g.outer = append(g.outer, outer)
		}
	}
	for outer, inner := range g.inner {
		recurring := those(inner, func(f *folder) bool { return len(g.named[f.name]) > 1 })
		g.recurs[outer] = 2*len(recurring) >= len(inner)
	}
	g.reading = g.read()
	return g
}

// read weighs the evidence, the strongest first.
func (g *grid) read() reading {
	first := firstOf(g.outer, func(f *folder) bool { return g.recurs[f] })
	if first == nil {
		return noArms
	}
	inner := g.inner[first]
	isCase := func(f *folder) bool { return certaintyOf(f) == caseByEvidence }
	isRound := func(f *folder) bool {
		return isRoundName(f.name) || iterations.IsNumbered(f.name) || iterations.IsCounted(f.name) || names.IsSorting(f.name)
	}
	switch {
	case isCase(first) || companyIn(first).hasArm:
		return armsInside
	case slices.ContainsFunc(inner, isCase) || 2*len(those(g.outer, isRound)) >= len(g.outer):
		return noArms
	case isRound(inner[0]) && !iterations.IsDated(inner[0].name):
		return armsInside
	}
	// The runs of one case are graded on the same expectations, and those of one arm are not.
	switch across, along := sharedTexts(inner), sharedTexts(g.named[inner[0].name]); {
	case across > along && along >= 0:
		return armsInside
	case along > across && across >= 0, along > 0 && across < 0 && len(g.outer) == 2:
		return noArms
	case len(g.outer) > len(g.named): // Experiments have more cases than arms.
		return armsInside
	case len(g.outer) == len(g.named) && certaintyOf(first) == caseByPosition: // This is how skill-creator lays them out.
		return armsInside
	}
	return undecided
}

// holdsArms reports whether the runs in an outer folder are arms. Where that cannot be told, the survey gets a doubt.
func (g *grid) holdsArms(outer *folder) bool {
	switch {
	case g.recurs[outer] && g.reading == undecided:
		doubt(g.inner[outer][0], "{case}/{arm}", "{arm}/{case}")
		return true
	case g.recurs[outer] && g.reading != noArms:
		return g.reading == armsInside
	}
	return len(g.outer) == 1 && certaintyOf(outer) == caseByEvidence
}

// Doubt is a part of an archive that can be read in two ways, which would give different numbers.
type Doubt struct {
	// Example is the folder of one of its runs, and Layouts has one for each reading.
	Example string
	Layouts []string
}

// doubt notes that a folder fits several layouts, unless there is a doubt already.
func doubt(f *folder, layouts ...string) {
	if f.tree.Doubt != nil {
		return
	}
	if repeat := firstOf(f.list().folders, isRepeatFolder); repeat != nil {
		f = repeat
		for i := range layouts {
			layouts[i] += "/" + strings.TrimRight(repeat.name, "0123456789") + "{repeat}"
		}
	}
	f.tree.Doubt = &Doubt{Example: f.path, Layouts: layouts}
}
