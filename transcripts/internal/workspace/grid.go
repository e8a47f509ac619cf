package workspace

import (
	"cmp"
	"slices"
	"strings"

	"github.com/rescore/rescore/internal/iterations"
	"github.com/rescore/rescore/internal/lists"
	"github.com/rescore/rescore/transcripts/internal/workspace/names"
)

// grid is two levels of folders with runs at the bottom, such as {login,signup}/{alpha,beta}/.
// Their names do not say which level holds the cases.
type grid struct {
	outer []*folder
	rows  map[*folder]row
	// named has the run folders by their names.
	named map[string][]*folder
	// sharedTexts is how many expectations the outer folders have in common, or -1.
	sharedTexts int
	reading     reading
}

// row is the run folders in one outer folder.
type row struct {
	runs []*folder
	// recurring counts those whose names another row has too, and sharedTexts the expectations that they have in common.
	recurring, sharedTexts int
}

func (r row) recurs() bool { return r.recurring > 0 && 2*r.recurring >= len(r.runs) }

// reading says which level of a grid holds the cases.
type reading uint8

const (
	casesInside reading = iota
	casesOutside
	undecided
)

// gridAround returns the grid that has this folder in its outer level. Outside the archive, only an iteration is looked at.
func gridAround(f *folder) *grid {
	c := companyIn(f.parent)
	if c.grid != nil {
		return c.grid
	}
	g := &grid{rows: map[*folder]row{}, named: map[string][]*folder{}}
	candidates := []*folder{f}
	if f.depth > 0 || iterations.IsNumbered(f.parent.name) {
		candidates = f.parent.folders
	}
	for _, outer := range candidates {
		if runs := lists.Where(outer.list().folders, mayBeInGrid); len(runs) > 0 && originalOf(outer) == "" {
			g.outer, g.rows[outer] = append(g.outer, outer), row{runs: runs}
			for _, run := range runs {
				g.named[run.name] = append(g.named[run.name], run)
			}
		}
	}
	for outer, r := range g.rows {
		recurring := lists.Where(r.runs, func(run *folder) bool { return len(g.named[run.name]) > 1 })
		g.rows[outer] = row{r.runs, len(recurring), sharedTexts(r.runs)}
	}
	g.sharedTexts, g.reading, c.grid = sharedTexts(g.outer), g.read(), g
	return g
}

func mayBeInGrid(run *folder) bool {
	return !names.IsMaterial(run.name) && !isRepeatFolder(run) && originalOf(run) == "" && hasRunMarks(run)
}

// read weighs the evidence, the strongest first.
func (g *grid) read() reading {
	recurring := lists.Where(g.outer, func(f *folder) bool { return g.rows[f].recurs() })
	if len(recurring) == 0 {
		return casesInside
	}
	first := cmp.Or(firstOf(recurring, func(f *folder) bool { return g.rows[f].sharedTexts >= 0 }), recurring[0])
	inner := g.rows[first].runs
	isCase := func(f *folder) bool { return certaintyOf(f) == caseByEvidence }
	isRound := func(f *folder) bool {
		return namesPass(f.name) || iterations.IsNumbered(f.name) || names.IsSorting(f.name)
	}
	// The runs of one case are graded on the same expectations, and those of one arm are not.
	switch across, along := g.rows[first].sharedTexts, sharedTexts(g.named[inner[0].name]); {
	case isCase(first):
		return casesOutside
	case slices.ContainsFunc(inner, isCase) || 2*len(lists.Where(g.outer, isRound)) >= len(g.outer):
		return casesInside
	case isRound(inner[0]) && !iterations.IsDated(inner[0].name), across > along && along >= 0:
		return casesOutside
	case along > across && across >= 0, along > 0 && across < 0 && len(g.outer) == 2:
		return casesInside
	case len(g.outer) > len(g.named): // Experiments have more cases than arms.
		return casesOutside
	case len(g.outer) == len(g.named) && certaintyOf(first) == caseByPosition: // This is how skill-creator lays them out.
		return casesOutside
	}
	return undecided
}

// holdsArms reports an outer folder that is a case, so that its runs are arms. Where that cannot be told, the survey gets a doubt.
func holdsArms(outer *folder) bool {
	g := gridAround(outer)
	r := g.rows[outer]
	if !r.recurs() {
		return len(g.outer) == 1 && certaintyOf(outer) == caseByEvidence
	}
	if g.reading == undecided {
		doubt(r.runs[0], "{case}/{arm}", "{arm}/{case}")
	}
	return g.reading != casesInside
}

// sharedTexts returns how many expectations the first two of these folders that are graded have in common, or -1.
func sharedTexts(folders []*folder) int {
	var first *sheet
	for _, f := range folders {
		grading := f.firstGrading()
		if grading != nil && first != nil {
			return first.SharedTexts(grading.sheets[0].Sheet)
		} else if grading != nil {
			first = grading.sheets[0]
		}
	}
	return -1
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
			layouts[i] = strings.Replace(layouts[i], "{repeat}", "{iteration}", 1) + "/" + strings.TrimRight(repeat.name, "0123456789") + "{repeat}"
		}
	}
	f.tree.Doubt = &Doubt{Example: f.path, Layouts: layouts}
}

// firstGrading returns the first file with grades in the folder or below it, and lists no folder after that one.
func (f *folder) firstGrading() *file {
	if f == nil {
		return nil
	}
	found := firstOf(f.list().files, func(file *file) bool {
		return strings.EqualFold(file.name, names.Grading) && file.classify() == kindGrading && len(file.sheets[0].Grades.Value) > 0
	})
	for _, child := range f.folders {
		if found == nil && child.link == nil {
			found = child.firstGrading()
		}
	}
	return found
}
