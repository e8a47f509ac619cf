package workspace

import (
	"fmt"
	"slices"
)

// joining merges the drafts that share iteration, case, arm and repeat.
type joining struct {
	*gathering
	index *index
	runs  []*draft
	// unplaced are the drafts that joined no run and cannot be one.
	unplaced []*draft
}

// join turns the drafts into runs.
func (g *gathering) join() *joining {
	j := &joining{gathering: g, index: newIndex(len(g.folderRuns))}
	waiting := j.addOthersToLooseRuns()
	for _, run := range g.folderRuns {
		j.admit(run)
	}
	// A file that names no repeat can be placed only once all the repeats are known.
	for _, numbered := range []bool{true, false} {
		for _, loose := range g.looseRuns {
			if (loose.place.Repeat != "") == numbered {
				j.place(loose)
			}
		}
	}
	j.addSummaries()
	for _, loose := range waiting {
		j.placeOthers(loose)
	}
	j.runs = slices.DeleteFunc(j.runs, func(run *draft) bool { return run.mergedInto != nil })
	return j
}

// admit adds a run, unless it is a copy or the other half of one that is there.
func (j *joining) admit(run *draft) {
	for _, other := range j.index.possibleCopies(run) {
		if j.merge(other, run) && run.mergedInto != nil {
			return
		}
	}
	j.index.add(run)
	j.runs = append(j.runs, run)
	for f := run.dir; f.firstRun == nil && f.depth >= 0; f = f.parent {
		f.firstRun = run
	}
}

// place joins loose files to the run that they describe, or makes a run of them.
func (j *joining) place(loose *draft) {
	repeats := j.index.repeatsOf(loose)
	target := loose.among(repeats)
	gradedAlike := firstOf(repeats, func(run *draft) bool { return loose.isGraded() && run.isGraded() && run.grading.repeats(loose.grading) })
	hasFirst := slices.ContainsFunc(repeats, func(run *draft) bool { return run.repeat() == "1" })
	switch {
	case loose.answer != nil:
		j.admit(loose)
	// The first run of an arm may lie in the arm itself, where only later ones were given folders.
	case loose.place.Repeat == "" && !hasFirst && loose.isGraded() && !loose.isOutside && len(repeats) > 0 &&
		(target == nil || target.isGraded() || loose.spend().compare(target.spend()) == different) && !slices.ContainsFunc(repeats, loose.mayBeCopyOf):
		j.admit(loose)
	case target != nil:
		if loose.isStray && !target.isEmpty() && (!loose.isGraded() || gradedAlike != nil) {
			target.note(copyNote(loose, target))
		}
		j.letGoOfRecording(loose, target)
		target.absorb(loose)
	case loose.isOutside:
	case loose.place.Repeat == "" && gradedAlike != nil:
		j.letGoOfRecording(loose, nil)
		gradedAlike.rivals, loose.grading = append(gradedAlike.rivals, loose.grading), nil
	case (loose.place.Repeat != "" || !hasFirst) && loose.canBeRun(len(repeats) > 0):
		j.admit(loose)
	default:
		j.letGoOfRecording(loose, nil)
		j.unplaced = append(j.unplaced, loose)
	}
}

// among returns the repeat that loose files belong to, or nil. Files that name no repeat belong to the only one.
func (d *draft) among(repeats []*draft) *draft {
	if d.place.Repeat == "" && len(repeats) == 1 && !(d.isOutside && repeats[0].hasSiblingRepeats()) { //nolint:staticcheck // It reads better so.
		return repeats[0]
	}
	return firstOf(repeats, func(run *draft) bool {
		return run.place.Repeat == d.place.Repeat || run.place.Repeat == "" && d.place.Repeat == "1"
	})
}

func (d *draft) hasSiblingRepeats() bool {
	return d.dir.isRepeat() && slices.ContainsFunc(d.dir.parent.list().folders, func(f *folder) bool { return f != d.dir && repeatOf(f.name) != "" })
}

// canBeRun reports loose files that say enough to be a run on their own.
func (d *draft) canBeRun(hasOtherRepeats bool) bool {
	p := d.place
	switch {
	case d.dir.role != nil && len(d.dir.role.recordings) > 1 && d.recording == nil:
		return false // The files are about one of the folder's recordings, and nothing says which.
	case p.Arm == "" && p.caseFolder != nil && p.caseFolder.firstRun != nil && p.Repeat == "":
		return false // They lie above other runs, and sum those up.
	case d.recording != nil:
		return true
	case d.grading == nil:
		return p.Arm != "" && d.hasOutputs() && (p.Repeat != "" || !hasOtherRepeats)
	case !d.grading.file.announcesGrades() && len(d.grading.file.sheets) > 1 && !isArmName(p.Arm) && d.dir.firstRun != nil && d.dir.firstRun.isFolder:
		return false // The file analyses the runs around it, and its keys are no arms.
	case !d.grading.grades.Known:
		return p.Arm != "" && p.firm || d.hasOutputs()
	}
	return p.Arm != "" || d.hasOutputs() || isEvalName(p.Case) || d.grading.keys.caseLabel() != "" || p.firm && p.Iteration != "" ||
		len(d.grading.file.sheets) > 1 || d.grading.file.named
}

// letGoOfRecording leaves a loose recording to be read on its own, unless the run can use it or has it already.
func (j *joining) letGoOfRecording(loose, run *draft) {
	switch recording := loose.recording; {
	case recording == nil || loose.isStray, run != nil && run.recording == nil:
	case run != nil && recording.rank() > run.recording.rank():
		run.recording, loose.recording = recording, run.recording
	case run != nil && (recording.rank() < run.recording.rank() || sameBytes(recording, run.recording) == same):
	default:
		recording.joined, loose.recording = false, nil
	}
}

func copyNote(duplicate, original *draft) string {
	return fmt.Sprintf("%s is a copy of %s, so they count as one run.", duplicate.id(), original.id())
}
