package reviews

import (
	"cmp"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/cespare/xxhash/v2"

	"github.com/rescore/rescore/internal/iterations"
	"github.com/rescore/rescore/internal/lazy"
	"github.com/rescore/rescore/internal/subpath"
	"github.com/rescore/rescore/transcripts"
)

// Source is where one run lies, or a file of runs. Its paths are absolute, and empty for a pipe.
type Source struct {
	ID, Path string
	// Copies are the other paths under which a viewer may have shown the run.
	Copies []string
	// Base is the folder of the source's iteration, else the one that holds its cases, else empty.
	Base            string
	BaseIsIteration bool
	// Iteration is the runs' label. Division tells apart the iterations of one Base, such as one for each model.
	Iteration, Division string

	book *Book
	// names are the run_id of the source, and then those of its copies.
	names []string
	// project stands for the workspace's whole path, where no skill is named. Nothing else tells apart two skills' runs
	// that have no prompt either.
	scope, project string
	// workspace is the folder that holds the source's iteration, else its Base, else the source.
	workspace string
	// round is the Iteration, or else the name of the Base, which is the label wherever several are read together.
	round string
}

func (s *Source) join(b *Book, skill string) {
	s.book, s.round = b, s.Iteration
	folder, name := filepath.Dir(s.Path), s.ID
	if s.Base != "" {
		folder, name, s.round = s.Base, s.nameOf(s.Path), cmp.Or(s.Iteration, filepath.Base(s.Base))
		b.bases[s.Base] = s.Iteration
	}
	s.names = []string{strings.ReplaceAll(name, "/", "-")}
	for _, path := range s.Copies {
		s.names = append(s.names, s.nameOf(path))
	}
	// A scope has the names of few folders, so that an archive can be moved.
	scope := skill + "/" + filepath.Base(folder) + "/" + s.Division
	if s.BaseIsIteration {
		folder = filepath.Dir(folder)
		scope += "/" + filepath.Base(folder)
	}
	s.workspace = folder
	if s.scope = hash(scope); skill == "" {
		s.project = "-" + hash(folder)
	}
	if b.scopes[s.scope] = true; s.round != "" {
		b.iterations[s.round] = true
	}
}

func hash(text string) string { return strconv.FormatUint(xxhash.Sum64String(text), 16) }

// nameOf returns skill-creator's name for a run: its path in its iteration, with hyphens for slashes.
func (s *Source) nameOf(path string) string {
	inside, isInside := strings.CutPrefix(path, s.Base+string(filepath.Separator))
	if !isInside {
		inside = filepath.Base(path)
	}
	return strings.ReplaceAll(filepath.ToSlash(inside), "/", "-")
}

// isRuledOut reports an entry about another iteration. Two models can give one answer to one case, and then the entry
// belongs to the run that the reviewer had open.
func (s *Source) isRuledOut(e *entry) bool {
	hasOtherScope := e.scope() != s.scope && s.book.scopes[e.scope()]
	hasOtherLabel := e.Iteration != "" && s.round != "" && !isSameIteration(e.Iteration, s.round)
	return hasOtherScope || hasOtherLabel
}

// isCopiedFrom reports an entry about the very same run in a numbered iteration, where the source lies in no iteration.
func (s *Source) isCopiedFrom(e *entry, run *transcripts.Review) bool {
	return s.Iteration == "" && iterations.IsNumbered(e.Iteration) && e.Content == run.Content && s.hasRunID(e, run)
}

// isNamedBy reports an entry whose name can mean no other run than this one.
func (s *Source) isNamedBy(e *entry, run *transcripts.Review) bool {
	// An id starts at the folder that was read. Where that is a case's own, every case has the same ids.
	idSuffices := len(run.ID) >= len(run.RunID) || e.RunID == ""
	byID := e.ID == run.ID && idSuffices
	byRunID := s.hasRunID(e, run) && !e.ambiguous
	isNamed := e.RunID == run.ID || byID || byRunID
	return isNamed && s.isInReach(e)
}

// mayBeNamedBy asks less than isNamedBy, for an entry that has the run's content.
func (s *Source) mayBeNamedBy(e *entry, run *transcripts.Review) bool {
	byPartOfID := s.Base == "" && overlaps(e.ID, run.ID)
	return s.hasRunID(e, run) || byPartOfID
}

func (s *Source) hasRunID(e *entry, run *transcripts.Review) bool {
	return e.RunID == run.RunID || slices.Contains(s.names[1:], e.RunID)
}

// isInReach reports whether the source is among those that an entry's names are counted from. A file speaks of the runs
// under its folder, and a given one of all, unless it lies in an iteration.
func (s *Source) isInReach(e *entry) bool {
	dir := e.file.Dir
	_, isInBase := s.book.bases[dir]
	switch {
	case e.Iteration == "" && e.file.Origin == Above:
		return false
	case e.file.Origin == Given:
		return e.Iteration != "" || !isInBase || s.Base == "" || s.Base == dir
	case e.file.Origin == Beside, e.Iteration != "" && isInBase: // A download for several iterations may be saved in one of them.
		dir = filepath.Dir(dir)
	}
	return subpath.Within(s.Path, dir)
}

// markAmbiguous finds the entries whose run_id, up to any "#", runs of several iterations share.
func (b *Book) markAmbiguous(sources []*Source) {
	byName, rounds := map[string][]*entry{}, map[*entry]string{}
	for _, e := range b.entries {
		name, _, _ := strings.Cut(e.RunID, "#")
		byName[name] = append(byName[name], e)
	}
	for _, s := range sources {
		for _, name := range s.names {
			for _, e := range byName[name] {
				if !s.isRuledOut(e) && s.isInReach(e) {
					if round, seen := rounds[e]; seen && round != s.round {
						e.ambiguous = true
					}
					rounds[e] = s.round
				}
			}
		}
	}
}

// isOfOtherIteration reports an entry that names an iteration, where only others are being read.
func (b *Book) isOfOtherIteration(e *entry) bool {
	for round := range b.iterations {
		if isSameIteration(e.Iteration, round) {
			return false
		}
	}
	return e.Iteration != "" && len(b.iterations) > 0
}

var beforeNumber = lazy.Regexp(`(?i)(^|/)(?:iter(?:ation)?[-_ ]?)?0*(\d)`)

// isSameIteration takes "2", "iteration-2" and "workspace/iteration-02" for one.
func isSameIteration(a, b string) bool {
	return overlaps(beforeNumber().ReplaceAllString(a, "$1$2"), beforeNumber().ReplaceAllString(b, "$1$2"))
}

// overlaps reports two paths of which one is a part of the other.
func overlaps(a, b string) bool {
	a, b = "/"+a+"/", "/"+b+"/"
	return strings.Contains(a, b) || strings.Contains(b, a)
}
