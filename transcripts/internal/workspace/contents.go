package workspace

import (
	"cmp"
	"slices"
	"strings"

	"github.com/rescore/rescore/internal/lists"
	"github.com/rescore/rescore/internal/subpath"
	"github.com/rescore/rescore/transcripts"
	"github.com/rescore/rescore/transcripts/internal/workspace/names"
	"github.com/rescore/rescore/transcripts/internal/workspace/sheets"
)

// readRunFolder makes a draft of the files that lie in a run folder.
func (g *gathering) readRunFolder(f *folder) *draft {
	run := &draft{place: describedPlace(f), path: f.path, dir: f, isFolder: true}
	if len(f.recordings) == 1 {
		run.recording = f.recordings[0]
	}
	g.takeHarnessFiles(run, f.files)
	g.takeOutputs(run, f.folder(names.Outputs))
	if g.AnswerPerFolder && run.recording == nil {
		run.answer = layoutAnswerIn(f)
	}
	isAnswer := func(file *file) bool {
		return run.recording == nil && names.AnswerRank(file.name) > 0 && (names.IsProse(file.name) || run.outputs == nil)
	}
	for _, file := range f.files {
		if file.classify() == kindOther && !file.isSpecial && !isNarrative(file) && (run.answer != nil || isAnswer(file)) {
			run.extras = append(run.extras, file)
		}
	}
	return run
}

// takeHarnessFiles gives a run the gradings, timings and narrative among some files. Those with the usual names go first.
func (g *gathering) takeHarnessFiles(run *draft, files []*file) {
	isUsual := func(file *file) bool { return names.IsOneOf(file.name, names.Grading, names.Timing, names.Narrative) }
	for _, file := range append(lists.Where(files, isUsual), lists.Without(files, isUsual)...) {
		switch kind := file.classify(); {
		case isNarrative(file):
			run.narrative = cmp.Or(run.narrative, file)
		case kind == kindTiming && run.recording != nil && !names.HasWord(file.name, "timing"): // The recording knows better.
		case kind != kindGrading && kind != kindTiming:
		case len(file.sheets) == 1 && (isUsual(file) || !namesAnotherRun(file, run)):
			run.take(file.sheets[0])
		case isSummary(file):
			g.summaries = append(g.summaries, file)
		default:
			g.addSheets(file, run.dir)
		}
	}
}

func namesAnotherRun(f *file, run *draft) bool {
	n := names.OfFile(f.name)
	isOtherArm := !strings.Contains(names.Folded(run.place.Arm), names.Folded(n.Arm))
	isOtherRepeat := n.Repeat != "" && n.Repeat != run.repeat()
	return isOtherArm || isOtherRepeat
}

// takeOutputs gives a run its outputs folder, if it has one. Only its name can make a file in there a harness's, since an
// agent may have been asked to write a list of verdicts.
func (g *gathering) takeOutputs(run *draft, outputs *folder) {
	if run.outputs = g.usableOutputs(outputs); run.outputs != nil {
		g.takeHarnessFiles(run, lists.Where(outputs.list().files, func(file *file) bool {
			hasUsualName := names.IsHarness(file.name) || isNarrative(file)
			return hasUsualName && file.staysIn(outputs)
		}))
	}
}

// usableOutputs returns an outputs folder, or nil where it is a link that must not be followed.
func (g *gathering) usableOutputs(outputs *folder) *folder {
	if outputs != nil && outputs.link != nil {
		target := RealPath(outputs.path)
		if !subpath.Within(target, RealPath(string(g.Root))) && !subpath.Within(target, RealPath(outputs.parent.parent.path)) {
			g.report(outputs.path, "the link leads out of the archive, so it is not followed; copy the outputs here")
			return nil
		}
		g.see("", outputs.allFiles()...)
	}
	return outputs
}

// takeUnclaimed gives a run folder what nothing else has given it, from the files in it that have no other use.
func takeUnclaimed(d *draft) {
	if !d.isFolder || d.record != nil {
		return
	}
	if d.grading == nil && d.outputs != nil {
		if found := firstOf(d.outputs.files, func(file *file) bool { return isGradingAmongOutputs(file, d.outputs) }); found != nil {
			d.take(found.sheets[0])
		}
	}
	if d.outputs != nil || d.recording != nil {
		return
	}
	found := slices.DeleteFunc(possibleOutputs(d.dir, nil), func(file *file) bool { return slices.Contains(d.extras, file) })
	// JSON alone is more often a harness's own than what the agent was asked for.
	if len(d.extras) > 0 || slices.ContainsFunc(found, func(file *file) bool { return !names.IsJSON(file.name) }) {
		d.outputsAreGuessed, d.extras = len(d.extras) == 0, append(d.extras, found...)
	}
}

func isGradingAmongOutputs(f *file, outputs *folder) bool {
	return names.SaysGrades(f.name) && f.staysIn(outputs) && f.classify() == kindGrading && len(f.sheets) == 1 && f.sheets[0].Grades.Known
}

// possibleOutputs adds the files in and below a run folder that neither their names nor their content mark as the harness's.
func possibleOutputs(f *folder, found []*file) []*file {
	for _, file := range f.list().files {
		if file.use == "" && file.classify() == kindOther && file.staysIn(f) && !names.IsBookkeeping(file.name) {
			found = append(found, file)
		}
	}
	for _, child := range f.folders {
		isOthers := names.IsMaterial(child.name) || names.IsArm(child.name) || names.IsLogs(child.name) || isSkill(child)
		if child.link == nil && (!isOthers || isOutputsOfTurn(child)) {
			found = possibleOutputs(child, found)
		}
	}
	return found
}

func isOutputsOfTurn(f *folder) bool { return f.name == names.Outputs && names.IsTurn(f.parent.name) }

func isSkill(f *folder) bool { return f.file("SKILL.md") != nil }

// takeFilledInMetadata gives ungraded runs the verdicts that a grader wrote into the metadata of their case.
func takeFilledInMetadata(d *draft) {
	metadata := cmp.Or(d.dir.file(names.Metadata), d.place.Eval.metadata)
	if metadata == nil || d.grading != nil || d.record != nil {
		return
	}
	// Assertions that all fail with no evidence are a form that nobody has filled in.
	isFilledIn := func(grade transcripts.Grade) bool {
		return grade.Passed != nil && (*grade.Passed || grade.Evidence != "")
	}
	all := sheets.Gradings(metadata.noted(), sheets.Unexpected)
	if !slices.ContainsFunc(all, func(s *sheets.Sheet) bool { return slices.ContainsFunc(s.Grades.Value, isFilledIn) }) {
		return
	}
	for _, s := range all {
		isOwnFile := len(all) == 1 && metadata.folder == d.dir
		isOwnKey := s.Keys.Arm != "" && names.Folded(s.Keys.Arm) == names.Folded(d.place.Arm) && cmp.Or(s.Keys.Repeat, "1") == d.repeat()
		if isOwnFile || isOwnKey {
			s.Line = 0
			d.take(&sheet{s, metadata})
		}
	}
}
