package workspace

import (
	"slices"

	"github.com/rescore/rescore/internal/lists"
	"github.com/rescore/rescore/internal/runrecord"
	"github.com/rescore/rescore/transcripts"
	"github.com/rescore/rescore/transcripts/internal/workspace/names"
)

// isRun reports whether a folder is one run, so that all the files in it are that run's, whatever they are called.
func (f *folder) isRun() bool {
	if !f.isOneRun.Known {
		f.isOneRun = transcripts.Known(f.depth >= 0 && f.list().err == nil && decideRun(f))
	}
	return f.isOneRun.Value
}

func (f *folder) hasSeveralRecordings() bool { return !f.isRun() && len(f.recordings) > 1 }

// decideRun takes a folder for one run if it has the signs of one or lies where one is expected, and holds at most one
// recording and no other runs.
func decideRun(f *folder) bool {
	if f.file(runrecord.FileName) != nil {
		return true
	}
	p := f.place()
	const maxOpened = 32 // A folder with more files than this is a batch, and they are not opened to make sure.
	hasSigns := hasSignsOfRun(f, p)
	mayBeRun := hasSigns || expectsRun(f, p) && f.possibleRecordings <= maxOpened
	if !mayBeRun || holdsRuns(f, p) {
		return false
	}
	found := findRecordings(f)
	switch f.recordings = found; {
	case hasSigns || len(found) > 1:
		return len(found) <= 1
	case len(found) == 1: // At the top of an archive, run-N/<case>.jsonl is one case of a batch.
		isOfOneCase := p.certainty > caseByDefault || p.Arm != "" || names.IsOneOf(names.Stem(found[0].name), names.RecordingStems...)
		return p.repeatFolder == f && isOfOneCase
	}
	// With no recording or grading below it, it has only the agent's files, or the run crashed.
	return !slices.ContainsFunc(f.allFiles(), func(file *file) bool {
		return file.classify() == kindGrading || file.kind == kindOther && file.sniff() != ""
	})
}

// expectsRun reports a repeat, or a usual arm of a case.
func expectsRun(f *folder, p *Place) bool {
	namesRun := func(file *file) bool {
		n := names.OfFile(file.name)
		return n.Repeat != "" || names.IsEval(n.Rest)
	}
	isInCase := p.certainty == caseByEvidence || p.certainty == caseByPosition && len(f.folders) == 0
	isArmOfCase := p.armFolder == f && names.IsArm(f.name) && isInCase && !slices.ContainsFunc(f.files, namesRun)
	return isArmOfCase || p.repeatFolder == f
}

// hasSignsOfRun looks at the names in and around the folder, and opens as few files as it can.
func hasSignsOfRun(f *folder, p *Place) bool {
	outputs, isTimed := f.folder(names.Outputs), f.file(names.Timing) != nil
	isLabelled := p.armFolder == f || p.repeatFolder == f
	switch {
	case hasOwnGrading(f, p) || holdsLayoutAnswer(f):
		return true
	case outputs != nil && keepsManyRunsInOutputs(f):
		return false
	case outputs != nil:
		return isLabelled || isTimed || outputs.file(names.Grading) != nil || liesLikeRun(f, p)
	case !isLabelled: // A timing.json may be that of a whole batch, whose folders must still be read.
		return isTimed && len(f.folders) == 0 && !slices.ContainsFunc(f.files, func(file *file) bool { return file.classify() == kindGrading })
	case isTimed || hasTranscript(f) || holdsTurns(f) || hasLoneGrading(f, p):
		return true
	case p.armFolder == nil || p.armFolder.parent != p.caseFolder:
		return false
	}
	isListed := hasCaseMetadata(p.caseFolder) && (p.repeatFolder == f || names.IsArm(f.name))
	return isListed || p.caseFolder.file("grading_"+p.Arm+".json") != nil
}

// hasOwnGrading reports a grading.json of one run. One with only totals, at the top of a workspace, sums up many.
func hasOwnGrading(f *folder, p *Place) bool {
	grading := f.file(names.Grading)
	if grading == nil || grading.classify() != kindGrading || len(grading.sheets) > 1 {
		return false
	}
	isPlaced := p.certainty > caseByDefault || p.isLabelled() || f.folder(names.Outputs) != nil || hasTranscript(f)
	return isPlaced || len(grading.sheets[0].Grades.Value) > 0 || grading.fault != nil
}

// holdsTurns reports the outputs of one run that are kept turn by turn. Turns that each have a log are read apart.
func holdsTurns(f *folder) bool {
	turn := firstOf(f.folders, func(child *folder) bool { return names.IsTurn(child.name) })
	return turn != nil && len(findRecordings(turn.list())) == 0
}

// hasLoneGrading reports the only grading in the arm of a case, whatever it is called. A name that labels it, or that
// it shares with another file, is that of one case among several.
func hasLoneGrading(f *folder, p *Place) bool {
	gradings := lists.Where(f.files, func(file *file) bool { return file.classify() == kindGrading })
	if len(gradings) != 1 || len(gradings[0].sheets) > 1 || p.certainty == caseByDefault || isRoundName(p.Case) {
		return false
	}
	n := names.OfFile(gradings[0].name)
	namesakes := lists.Where(f.files, func(file *file) bool { return names.OfFile(file.name).Rest == n.Rest })
	return p.certainty == caseByName && n.Rest != "" && len(namesakes) == 1
}

func hasTranscript(f *folder) bool {
	return slices.ContainsFunc(f.files, func(file *file) bool { return names.IsTranscript(file.name) })
}

// holdsLayoutAnswer reports that the user's layout names a file of this folder, or of its outputs, as the folder's answer.
func holdsLayoutAnswer(f *folder) bool { return f.tree.AnswerPerFolder && layoutAnswerIn(f) != nil }

func layoutAnswerIn(f *folder) *file {
	if outputs := f.folder(names.Outputs); outputs != nil {
		return firstOf(slices.Concat(f.files, outputs.list().files), isLayoutAnswer)
	}
	return firstOf(f.files, isLayoutAnswer)
}

// liesLikeRun reports a folder that is where a run would be, though nothing says that it is an arm.
// The inputs of a case are none, nor are the copies that were made for a blind comparison.
func liesLikeRun(f *folder, p *Place) bool {
	for at := f; at.depth > 0; at = at.parent {
		if names.IsComparison(at.name) {
			return false
		}
	}
	isDeepEnough := f.depth >= 2 || p.certainty >= caseByPosition || names.IsEval(f.name)
	return isDeepEnough && !names.IsInputs(f.name)
}

// keepsManyRunsInOutputs tells a folder that is merely called "outputs" from the outputs of one run.
func keepsManyRunsInOutputs(f *folder) bool {
	outputs, p := f.folder(names.Outputs).list(), f.place()
	isUsualArm := names.IsArm(f.name)
	switch {
	case p.repeatFolder == f:
		return false
	case isUsualArm && p.certainty > caseByDefault:
		return f.file(names.Grading) == nil && hasGradedRepeat(outputs)
	}
	namesRun := func(n names.Labels) bool {
		namesArm := isSureArm(n.Rest, n) && p.armFolder != f
		return namesArm || namesOtherCase(n, p)
	}
	isRecording := func(file *file) bool {
		return !isUsualArm && names.IsJSON(file.name) && !names.IsTranscript(file.name) && !names.IsHarness(file.name) && file.rank() > 0
	}
	return slices.ContainsFunc(outputs.folders, func(child *folder) bool { return namesRun(names.Parse(child.name)) }) ||
		slices.ContainsFunc(outputs.files, func(file *file) bool { return namesRun(names.OfFile(file.name)) || isRecording(file) })
}

// holdsRuns reports a folder with other runs inside it, so that its own files only repeat theirs or sum them up.
func holdsRuns(f *folder, p *Place) bool {
	isLabelled := p.armFolder == f || p.repeatFolder == f
	for _, child := range f.folders {
		switch isOrHoldsArm := names.IsArm(child.name) || child.list().holdsArm; {
		case names.IsMaterial(child.name):
		case isLabelled && p.Arm != "" && isOrHoldsArm: // It is a stray.
		case names.HasRole(child.name), hasHarnessFiles(child), hasGradedRepeat(child), child.file(names.Metadata) != nil, !isLabelled && leadsToRun(child):
			return true
		}
	}
	return slices.ContainsFunc(f.files, func(file *file) bool {
		if file.classify() != kindGrading {
			return !f.tree.AnswerPerFolder && isLayoutAnswer(file)
		}
		n := names.OfFile(file.name)
		namesRepeat := n.Repeat != "" && p.repeatFolder != f
		return namesRepeat || namesOtherCase(n, p)
	})
}

func namesOtherCase(n names.Labels, p *Place) bool {
	return names.EvalID(n.Rest) != "" && p.certainty < caseByEvidence
}

// leadsToRun reports a folder with the marks of a run, a grading or a folder that is named like one, anywhere below it.
func leadsToRun(f *folder) bool {
	if !f.leads.Known {
		isGrading := func(file *file) bool { return names.SaysGrades(file.name) && file.classify() == kindGrading }
		leads := func(child *folder) bool {
			return child.link == nil && !names.IsMaterial(child.name) && (names.HasRole(child.name) || leadsToRun(child))
		}
		f.leads = transcripts.Known(hasRunMarks(f) || slices.ContainsFunc(f.files, isGrading) || slices.ContainsFunc(f.folders, leads))
	}
	return f.leads.Value
}

func isRepeatFolder(f *folder) bool { return names.Repeat(f.name) != "" }

func hasGradedRepeat(f *folder) bool {
	return slices.ContainsFunc(f.list().folders, func(child *folder) bool { return isRepeatFolder(child) && child.file(names.Grading) != nil })
}

func hasHarnessFiles(f *folder) bool {
	return f.file(names.Grading) != nil || f.file(names.Timing) != nil || f.file(runrecord.FileName) != nil
}

// hasRunMarks reports a folder that looks like a run or its repeats, without a look into its subfolders.
func hasRunMarks(f *folder) bool {
	isOwnGrading := func(file *file) bool { // Its name, such as grade.json or result.json, is not that of a case.
		return file.classify() == kindGrading && len(file.sheets) == 1 && file.sheets[0].Grades.Known && names.OfFile(file.name) == names.Labels{}
	}
	hasUsualMarks := hasHarnessFiles(f) || f.folder(names.Outputs) != nil || slices.ContainsFunc(f.folders, isRepeatFolder)
	return hasUsualMarks || f.depth > 0 && slices.ContainsFunc(f.files, isOwnGrading)
}
