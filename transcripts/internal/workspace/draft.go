package workspace

import (
	"cmp"
	"slices"
	"strings"

	"github.com/rescore/rescore/transcripts/internal/workspace/names"
	"github.com/rescore/rescore/transcripts/internal/workspace/sheets"
)

// draft is the files that have been found of one run.
type draft struct {
	place *Place
	// path is what the run's id is made from. For files that have no folder of their own, it is the folder they would have.
	path string
	// dir is where its files were found, and isFolder is set where that folder is the run.
	dir      *folder
	isFolder bool
	// isNamed is set for loose files whose names or keys, and not only their folder, gave their labels.
	isNamed bool

	record               *record
	recording, narrative *file
	grading, timing      *sheet
	outputs              *folder
	// extras are outputs that lie outside an outputs folder, and answer is the file that the user's layout names.
	extras []*file
	answer *file
	// outputsAreGuessed is set where no name marks any of the extras as an output.
	outputsAreGuessed bool

	// rivals are gradings of the run beside the one that counts.
	rivals []*sheet
	notes  []string

	// others are loose files at the draft's address that are neither gradings nor timings, and have yet to be sorted.
	others []*file
	// isOutside is set for files beside the user's paths, which may only join a run.
	isOutside bool
	// mergedInto is the draft that took this one's files.
	mergedInto *draft
	// otherPaths are those of the drafts that were merged into this one.
	otherPaths []string
	// These are worked out when they are first needed.
	knownRole    string
	outputHashes []string
}

// final returns the draft that holds this one's files now.
func (d *draft) final() *draft {
	for d != nil && d.mergedInto != nil {
		d = d.mergedInto
	}
	return d
}

func (d *draft) id() string { return d.dir.tree.Root.Source(d.path) }

func (d *draft) repeat() string { return cmp.Or(d.place.Repeat, "1") }

func (d *draft) isGraded() bool { return d.grading != nil && len(d.grading.Grades.Value) > 0 }

func (d *draft) hasOutputs() bool { return d.outputs != nil || len(d.extras) > 0 }

// sheets yields the run's grading and its timing, as far as it has them.
func (d *draft) sheets(yield func(*sheet) bool) {
	if goesOn := d.grading == nil || yield(d.grading); goesOn && d.timing != nil {
		yield(d.timing)
	}
}

func (d *draft) spend() (s sheets.Spend) {
	if d.timing != nil {
		s = d.timing.Spend
	}
	if d.grading != nil {
		s = s.Or(d.grading.Spend)
	}
	return s
}

// identity is that of the run's case. Its grading may know an id or a name that its folders do not.
func (d *draft) identity() identity {
	own := d.place.Eval.identity
	if d.grading != nil {
		own = identity{cmp.Or(own.id, d.grading.Keys.ID), cmp.Or(own.name, names.Folded(d.grading.Keys.Name))}
	}
	return own
}

func (d *draft) note(sentence string) {
	if !slices.Contains(d.notes, sentence) {
		d.notes = append(d.notes, sentence)
	}
}

// take gives the run a grading or a timing. The first counts, unless it is a grading with no verdicts to give.
func (d *draft) take(s *sheet) {
	switch {
	case s.file.kind == kindTiming && d.timing == nil:
		d.timing = s
	case s.file.kind == kindTiming:
		d.mark(useSpare, s.file)
	case d.grading == nil:
		d.grading = s
	case !d.isGraded() && d.grading.file.fault == nil && len(s.Grades.Value) > 0:
		d.grading, d.rivals = s, append(d.rivals, d.grading)
	default:
		d.rivals = append(d.rivals, s)
	}
}

// mark says what the run takes some files for, unless they have a better use already. A nil file is skipped.
func (d *draft) mark(use string, files ...*file) {
	for _, file := range files {
		if file != nil && (file.use == "" || file.use == useSpare) {
			file.use, file.run = use, d
		}
	}
}

// absorb takes from another draft of the same run whatever this one lacks.
func (d *draft) absorb(other *draft) {
	other.mergedInto = d
	d.otherPaths = append(append(d.otherPaths, other.path), other.otherPaths...)
	for s := range other.sheets {
		d.take(s)
	}
	d.rivals = append(d.rivals, other.rivals...)
	for _, sentence := range other.notes {
		d.note(sentence)
	}
	if !d.hasOutputs() {
		d.outputs, d.extras = other.outputs, other.extras
	}
	d.recording, d.narrative = cmp.Or(d.recording, other.recording), cmp.Or(d.narrative, other.narrative)
	// Those that the run goes on to use are marked again.
	d.mark(useSpare, slices.Concat(other.outputs.allFiles(), other.extras, []*file{other.recording, other.narrative})...)
}

// isEmpty reports a run of which nothing can be read.
func (d *draft) isEmpty() bool {
	isOutput := func(file *file) bool { return !names.IsPlaceholder(file.name) }
	hasParts := d.recording != nil || d.narrative != nil || d.grading != nil || d.timing != nil || len(d.extras) > 0
	return !hasParts && !slices.ContainsFunc(d.outputs.allFiles(), isOutput)
}

func (d *draft) hasCrashed() bool { return d.isFolder && d.record == nil && d.isEmpty() }

func isNarrative(file *file) bool {
	return strings.EqualFold(file.name, names.Narrative) && !file.isSpecial
}
