package workspace

import (
	"cmp"
	"maps"
	"path"

	"github.com/rescore/rescore/internal/iterations"
	"github.com/rescore/rescore/internal/lists"
	"github.com/rescore/rescore/transcripts/internal/workspace/names"
)

// A round is a folder of cases. Where two rounds hold a case of the same name, their runs must not be pooled as repeats.
// Either one round repeats the other's cases, and then each counts as an iteration, or the cases only share a name, and
// then the folders become part of it.

// roundKey also tells apart the folders inside the cases of one round, such as those for two models.
type roundKey struct {
	folder  *folder
	variant string
}

// overlap is what one round has in common with the others.
type overlap struct {
	// shared are those of its cases whose names another round has too, and repeated are those that are the same case there.
	cases, shared, repeated map[string]bool
	// rivals are the rounds that repeat its cases.
	rivals map[roundKey]bool
}

// separateRounds gives each source the label of its iteration, and lengthens the names of cases that only seem equal.
func separateRounds(root Root, sources []*Source) {
	var placed []*Source
	for _, s := range sources {
		if s.Iteration = s.Place.Iteration; s.Place.round != nil {
			placed = append(placed, s)
		}
	}
	isAside := roundsSetAside(placed)
	folders := separateWorkspaces(root, placed, isAside)
	overlaps := findOverlaps(placed)
	isIteration, isSplit, rootName := map[roundKey]bool{}, map[*folder]bool{}, ""
	for key, o := range overlaps {
		if o.repeatsCases(key) {
			isIteration[key] = true
			maps.Copy(isIteration, o.rivals)
		}
	}
	for key := range isIteration {
		if isSplit[key.folder.parent] = true; key.folder.depth <= 0 && key.variant == "" { // The archive's own cases need a label too.
			rootName = root.Source(string(root))
		}
	}
	for _, s := range placed {
		p, key := s.Place, roundKey{s.Place.round, s.Place.Variant}
		isBesideIterations := isSplit[p.round.parent] && namesRound(roundKey{folder: p.round})
		switch {
		case isIteration[key], isAside[p.round], isBesideIterations:
			s.Iteration = path.Join(cmp.Or(s.Iteration, rootName), pathToRound(p, folders[s.Iteration]), p.Variant)
		case isRoundName(p.Variant) || iterations.IsNumbered(p.Variant):
			s.Iteration = path.Join(s.Iteration, p.Variant)
		case overlaps[key].shared[p.Case] && !p.IsStated:
			s.Place = new(*p)
			s.Place.Case = path.Join(pathToRound(p, folders[s.Iteration]), p.Case, p.Variant)
		}
	}
}

// separateWorkspaces labels iterations by their whole paths, where their workspace repeats another or is set aside.
// It returns the folder of each label, which is nil where several workspaces share the label.
func separateWorkspaces(root Root, sources []*Source, isAside map[*folder]bool) map[string]*folder {
	isRepeated, folders := repeatedWorkspaces(sources), map[string]*folder{}
	for _, s := range sources {
		own := s.Place.iterationFolder
		if own != nil {
			isInArchive := isAside[s.Place.round] && iterations.IsSetAside(root.Source(own.parent.path))
			if isInArchive || isRepeated[own.parent] {
				s.Iteration = root.Source(own.path)
			}
		}
		if first, seen := folders[s.Iteration]; seen && first != own {
			own = nil
		}
		folders[s.Iteration] = own
	}
	return folders
}

// roundsSetAside returns the rounds in folders such as "archive" or "previous-runs", unless there are no others.
func roundsSetAside(sources []*Source) map[*folder]bool {
	rounds := lists.Group(sources, func(s *Source) *folder { return s.Place.round })
	aside := lists.Where(rounds, func(round []*Source) bool { return iterations.IsSetAside(pathToRound(round[0].Place, nil)) })
	if len(aside) == len(rounds) {
		return nil
	}
	return lists.Set(aside, func(round []*Source) *folder { return round[0].Place.round })
}

// pathToRound names the folders from top, or else from the root, down to a place's round, apart from its iteration.
func pathToRound(p *Place, top *folder) (below string) {
	highest := 0
	if top != nil {
		highest = top.depth
	}
	for f := p.round; f.depth > highest; f = f.parent {
		if f != p.iterationFolder {
			below = path.Join(f.name, below)
		}
	}
	return below
}

// findOverlaps compares each run with the first of its iteration that has the same case and arm.
func findOverlaps(sources []*Source) map[roundKey]*overlap {
	overlaps, firsts := map[roundKey]*overlap{}, map[[3]string]*Source{}
	for _, s := range sources {
		p := s.Place
		slot := [3]string{s.Iteration, p.Case, p.Arm}
		first := cmp.Or(firsts[slot], s)
		own, other := roundKey{p.round, p.Variant}, roundKey{first.Place.round, first.Place.Variant}
		if overlaps[own] == nil {
			overlaps[own] = &overlap{map[string]bool{}, map[string]bool{}, map[string]bool{}, map[roundKey]bool{}}
		}
		if firsts[slot], overlaps[own].cases[p.Case] = first, true; own == other {
			continue
		}
		isRepeated := namesRound(own) || namesRound(other) || !areOtherCases(s, first)
		for key, rival := range map[roundKey]roundKey{own: other, other: own} {
			if overlaps[key].shared[p.Case] = true; isRepeated {
				overlaps[key].repeated[p.Case], overlaps[key].rivals[rival] = true, true
			}
		}
	}
	return overlaps
}

// namesRound is false for the archive itself, whose name says nothing.
func namesRound(key roundKey) bool {
	isArchive := key.variant == "" && key.folder.depth <= 0
	return !isArchive && namesPass(cmp.Or(key.variant, key.folder.name))
}

// repeatsCases reports a round in which at least half the cases are those of another. Folders inside a single case are
// its parts, unless their names or the case's own runs beside them say otherwise.
func (o *overlap) repeatsCases(key roundKey) bool {
	switch {
	case len(o.repeated) == 0, names.IsTurn(key.variant):
		return false
	case namesRound(key):
		return true
	case key.variant != "" && len(o.cases) == 1:
		return o.rivals[roundKey{folder: key.folder}]
	}
	return 2*len(o.repeated) >= len(o.cases)
}

// areOtherCases reports two runs that had different prompts, or else that were graded on wholly different expectations.
func areOtherCases(a, b *Source) bool {
	if x, y := a.Place.Eval, b.Place.Eval; x != nil && y != nil && x.Prompt != "" && y.Prompt != "" {
		return x.Prompt != y.Prompt
	}
	if a.run == nil || b.run == nil || !a.run.isGraded() || !b.run.isGraded() {
		return false
	}
	return a.run.grading.SharedTexts(b.run.grading.Sheet) == 0
}

// repeatedWorkspaces returns the folders of iterations in which at least half the cases are named as in another such
// folder, and that other. They may be a backup, or two skills whose cases are numbered.
func repeatedWorkspaces(sources []*Source) map[*folder]bool {
	type slot struct {
		home *folder
		name string
	}
	numbered := lists.Where(sources, func(s *Source) bool { return s.Place.iterationFolder != nil })
	slots := lists.Distinct(numbered, func(s *Source) slot { return slot{s.Place.iterationFolder.parent, s.Place.Case + "/" + s.Place.Arm} })
	cases, firsts, shared := map[*folder]int{}, map[string]*folder{}, map[[2]*folder]int{}
	for _, own := range slots {
		firsts[own.name] = cmp.Or(firsts[own.name], own.home)
		cases[own.home]++
		shared[[2]*folder{firsts[own.name], own.home}]++
	}
	isRepeated := map[*folder]bool{}
	for pair, count := range shared {
		if pair[0] != pair[1] && 2*count >= min(cases[pair[0]], cases[pair[1]]) {
			isRepeated[pair[0]], isRepeated[pair[1]] = true, true
		}
	}
	return isRepeated
}
