package workspace

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rescore/rescore/internal/lists"
	"github.com/rescore/rescore/transcripts"
	"github.com/rescore/rescore/transcripts/internal/workspace/names"
)

// What a file was taken for. A file that is none of these is passed over.
const (
	useRecording       = "recording"
	usePartOfRecording = "part of a recording"
	useRecord          = "record of the run"
	useAnswer          = "answer"
	useGrading         = "grading"
	useSummary         = "summary of gradings"
	useTiming          = "timing"
	useMetadata        = "metadata"
	useFeedback        = "feedback"
	useNarrative       = "narrative"
	useOutput          = "output"
	useInput           = "input"
	useSpare           = "copy, or not needed"
	useBundle          = "archive"
	useUnpacked        = "archive that is unpacked beside it"
	useIgnored         = "part of the suite"
	useBroken          = "broken, and not needed"
	useProblem         = "problem"
)

// account decides what becomes of each file, and lists the sources to read.
func (j *joining) account() {
	for _, run := range j.runs {
		takeUnclaimed(run)
		takeFilledInMetadata(run)
	}
	j.mergeSharers()
	for _, run := range j.runs {
		j.accountFor(run)
	}
	for _, file := range j.others {
		switch {
		case file.run != nil || isPartOfSkill(file):
		case isBrokenSideFile(file):
			j.noteBroken(file, nearestRun(file.folder))
		case !j.explainNoVerdicts(file):
			file.use = useRecording
			j.Sources = append(j.Sources, &Source{
				Position: transcripts.Position{Source: j.Root.Source(file.path)}, Recording: file.path, Named: file.named,
				Path: file.path, Place: placeOfRecording(file), Unplaced: isUnplaced(file),
			})
		}
	}
	for _, file := range j.files {
		if file.use == "" {
			j.accountForLeftover(file)
		}
	}
	for _, run := range j.runs {
		j.Sources = append(j.Sources, sourceOf(run))
	}
	slices.SortStableFunc(j.Sources, func(a, b *Source) int { return a.Compare(b.Position) })
	for i, source := range j.Sources {
		if i > 0 && source.Position == j.Sources[i-1].Position {
			source.Index = j.Sources[i-1].Index + 1
		}
	}
	checkNumbers(j.Sources)
	separateRounds(j.Root, j.Sources)
}

// reject makes a file a problem.
func (t *Tree) reject(f *file, why string) {
	f.use = useProblem
	t.report(f.path, why)
}

// accountFor marks the files of a run, and reports a grading that contradicts the one that counts.
func (j *joining) accountFor(run *draft) {
	if run.record != nil {
		run.mark(useRecord, run.record.file)
		run.mark(useAnswer, run.record.answer)
		run.mark(useSpare, run.dir.file("stderr.txt"))
	}
	run.mark(useRecording, run.recording)
	run.mark(useNarrative, run.narrative)
	for s := range run.sheets {
		if s == run.grading {
			run.mark(useGrading, s.file)
		} else {
			run.mark(useTiming, s.file)
		}
	}
	for _, rival := range run.rivals {
		switch other := rival.file; {
		case other.fault != nil:
			j.noteBroken(other, run)
		case run.grading.Repeats(rival.Sheet) || !other.seen:
			if run.mark(useSpare, other); other.seen && mayBeOtherRun(run, rival) {
				run.note(fmt.Sprintf("Its %s has the verdicts of %s with other evidence, and is taken for a second grading of the same run.",
					other.name, run.grading.file.name))
			}
		case !names.SaysGrades(other.name):
			run.note(fmt.Sprintf("Its %s holds other verdicts, which are left out in favour of %s.", other.name, run.grading.file.name))
		default:
			j.reject(other, fmt.Sprintf("these grades differ from those in %s, which count for the run; remove one of the two",
				j.Root.Source(run.grading.file.path)))
		}
	}
	run.mark(useOutput, run.extras...)
	for _, file := range run.outputs.allFiles() {
		if !names.IsDesktop(file.name) {
			run.mark(useOutput, file)
		}
		if run.grading == nil && run.record == nil && strings.EqualFold(file.name, names.Grading) {
			run.note("A grading.json deep in its outputs is taken for the agent's work. If it grades the run, move it into the run's folder.")
		}
	}
	if run.outputs != nil {
		j.reportAllUnreadable(run.outputs)
	}
	if run.recording != nil && run.isFolder {
		run.mark(usePartOfRecording, lists.Where(run.dir.allFiles(), func(file *file) bool {
			isKeptLog := run.record != nil && names.IsJSON(file.name) && file.folder != run.dir
			return isKeptLog || names.IsSubagentLog(file.name)
		})...)
	}
	if run.recording == nil && run.isGraded() && run.path == run.dir.path && run.dir.hasSeveralRecordings() {
		j.reject(run.grading.file, "the folder holds several recordings, so these grades are scored apart from them; name the run's own transcript.jsonl")
	}
	if run.hasCrashed() {
		j.report(run.path, "the run left nothing that can be read, so it counts as crashed; record it again or remove the folder")
	}
}

// mayBeOtherRun reports a second grading that has a name of its own, and evidence of its own.
func mayBeOtherRun(d *draft, rival *sheet) bool {
	return d.place.Arm == "" && names.OfFile(rival.file.name).Rest != names.OfFile(d.grading.file.name).Rest && !d.grading.Equals(rival.Sheet)
}

func (t *Tree) reportAllUnreadable(f *folder) {
	t.reportUnreadable(f)
	for _, child := range f.folders {
		if child.link == nil {
			t.reportAllUnreadable(child)
		}
	}
}

func sourceOf(d *draft) *Source {
	source, named := &Source{Place: d.place, OtherPaths: d.otherPaths, run: d}, d.path
	if d.answer != nil {
		source.Answer = d.answer.path
	}
	switch {
	case d.recording != nil:
		named, source.Recording, source.Named = d.recording.path, d.recording.path, true
		if !d.isFolder && d.recording.folder == d.dir {
			d.path = d.recording.path
		}
	case d.path == d.dir.path, d.answer != nil:
	case d.grading != nil:
		named, source.Line = d.grading.file.path, d.grading.Line
	case len(d.extras) > 0:
		named = d.extras[0].path
	}
	source.Source, source.Path = d.dir.tree.Root.Source(named), d.path
	if d.path == d.dir.path {
		source.Folder = d.path
	}
	return source
}

// Entry is one file under the user's paths, and what it was taken for.
type Entry struct {
	Path   string
	IsLink bool
	// Use is "" for a file that is passed over. A file that is left to the readers is a "recording", whatever they find.
	Use string
	// Run is the path from which the id of its run is made, or "".
	Run string
}

// Entries yields every file that was met.
func (t *Tree) Entries(yield func(Entry) bool) {
	for _, file := range t.files {
		entry := Entry{Path: file.path, IsLink: file.isLink, Use: file.use}
		if file.run != nil && file.use != "" && len(file.sheets) < 2 {
			entry.Run = file.run.final().path
		}
		if !yield(entry) {
			return
		}
	}
}

// IsPartOfRun reports a file that a run is made from, other than through its recording.
func (e Entry) IsPartOfRun() bool {
	return slices.Contains([]string{useRecord, useAnswer, useGrading, useTiming, useNarrative, useOutput, useBundle}, e.Use)
}
