package workspace

import (
	"fmt"
	"strings"

	"github.com/rescore/rescore/transcripts/internal/formats"
	"github.com/rescore/rescore/transcripts/internal/workspace/names"
)

const ofNoRun = "these grades belong to no run; move the file into the folder of its run, as in CASE/ARM/run-1/grading.json"

// accountForLeftover sorts a file that no run took and that is not read as a recording.
func (j *joining) accountForLeftover(file *file) {
	name, run := strings.ToLower(file.name), nearestRun(file.folder)
	switch {
	case file.isSpecial:
		if _, err := j.Disk.Stat(file.path); err != nil && names.IsJSON(name) {
			j.reject(file, "the link leads nowhere; mend or remove it")
		}
	case file.kind == kindIgnored:
		file.use = useIgnored
	case isFeedbackName(name):
		file.use = useFeedback
	case name == names.Metadata, name == names.Evals, file.kind == kindMetadata:
		file.use = useMetadata
		if c := j.catalogs[file.path]; c != nil && c.fault != nil {
			file.fault = c.fault
			j.noteBroken(file, run)
		}
	case file.kind == kindGrading && len(file.sheets[0].Grades.Value) == 0:
		file.use = useSummary
		j.explainNoVerdicts(file)
	case file.kind == kindGrading && names.SaysGrades(name):
		isRepeated := run != nil && run.grading != nil && len(file.sheets) == 1 && run.grading.Repeats(file.sheets[0].Sheet)
		if file.use = useSpare; !isRepeated {
			j.reject(file, ofNoRun)
		}
	case run != nil && run.dir == file.folder && run.recording != nil && run.record == nil && mayBeOtherLog(file):
		j.reject(file, "this log is damaged, and lies beside "+run.recording.name+", which is read instead; mend or remove it")
	default:
		j.explainNoVerdicts(file)
	}
}

// mayBeOtherLog reports a damaged log whose name does not mark it as a second telling of the run that it lies in.
func mayBeOtherLog(f *file) bool {
	return !names.HasWord(f.name, "transcript", "trajectory", "raw", "stdout", "stderr") && isDamagedLog(f)
}

// explainNoVerdicts says why there are no grades, where a file's name suggests that it holds them. It reports whether
// that is a problem, which it is if there is nothing else to score.
func (j *joining) explainNoVerdicts(f *file) (isProblem bool) {
	isBenchmark := names.SaysBenchmark(f.name) && names.IsJSON(f.name)
	suggestsGrades := names.SaysGrades(f.name) || isBenchmark
	isAllThereIs := len(j.runs) == 0 && (suggestsGrades || names.SaysBenchmark(f.name) || holdsTotals(f))
	isData := names.IsJSON(f.name) || names.IsProse(f.name) || names.IsOneOf(names.Extension(f.name), ".yaml", ".yml", ".csv")
	switch run := f.folder.firstRun.final(); {
	case !isData:
	case isAllThereIs && !j.hasRecording():
		j.reject(f, "it has only totals or text, and no verdict on each expectation, so there is nothing to score; add the runs' gradings")
		return true
	case !suggestsGrades || run == nil || run.grading != nil:
	case run.dir == f.folder:
		run.note(fmt.Sprintf("Its %s is not a list of verdicts in JSON, so grades are unknown.", f.name))
	default:
		run.note(fmt.Sprintf("%s is not a list of verdicts in JSON, so it gives the runs no grades.", j.Root.Source(f.path)))
	}
	return false
}

// holdsTotals reports a file such as summary.json that counts passes, and that no reader knows.
func holdsTotals(f *file) bool {
	if !names.IsJSON(f.name) || !names.HasWord(f.name, "summary", "results", "scores", "report") || f.sniff() != "" {
		return false
	}
	text, _ := f.folder.tree.Disk.ReadText(f.path)
	return strings.Contains(text, `"pass_rate"`) || strings.Contains(text, `"passed"`)
}

// nearestRun returns a run in a folder, else in the nearest folder above it that has any.
func nearestRun(f *folder) *draft {
	for f.firstRun == nil && f.depth > 0 {
		f = f.parent
	}
	return f.firstRun.final()
}

// liesInWorkspace reports a folder near runs that have more than their recordings.
func liesInWorkspace(f *folder) bool {
	run := nearestRun(f)
	return run != nil && (run.grading != nil || run.timing != nil || run.outputs != nil || run.place.Iteration != "")
}

// isBrokenSideFile reports an unreadable file that lies beside the runs of a workspace, where no recording is expected.
func isBrokenSideFile(f *file) bool {
	if mayBeBroken := f.kind == kindBroken || names.IsProse(f.name); !mayBeBroken || f.named || nearestRun(f.folder) == nil {
		return false
	}
	isAside := f.folder.place().Arm == "" && liesInWorkspace(f.folder) && !names.IsLogs(f.folder.name)
	if !isAside && !names.SaysBenchmark(f.name) {
		return false
	}
	return f.kind == kindBroken || f.sniff() == formats.Damaged
}

// noteBroken makes a side file's fault a note on a run near it, if there is one.
func (j *joining) noteBroken(file *file, run *draft) {
	if file.use = useBroken; run == nil {
		return
	}
	place, cause := j.Root.Source(file.path), "it is too large, or not UTF-8"
	if file.fault != nil {
		cause, _, _ = strings.Cut(file.fault.Message, ";")
		place = file.fault.Position.String()
	}
	run.note(fmt.Sprintf("%s could not be read (%s), but no run needs it.", place, cause))
}

// isUnplaced reports a file that no run took and no arm labels, in an iteration or a workspace's folder of transcripts.
func isUnplaced(f *file) bool {
	dir, place := f.folder, f.folder.place()
	for dir.depth > 0 && !names.IsLogs(dir.name) {
		dir = dir.parent
	}
	switch {
	case dir.depth > 0:
		dir = dir.parent
	case place.iterationFolder != nil && place.Arm == "":
		dir = place.iterationFolder
	default:
		return false
	}
	run := dir.firstRun.final()
	return run != nil && run.grading != nil && !names.IsArm(place.Arm) && f.sniff() != formats.Damaged
}

// isPartOfSkill reports a file of a skill that lies in its workspace, or around it. Its example dialogues are no runs.
func isPartOfSkill(f *file) bool {
	for dir := f.folder; dir.depth > 0 && !f.named; dir = dir.parent {
		isItsFolder := names.IsOneOf(dir.name, "references", "examples", "assets", "templates") && isSkill(dir.parent)
		isInSnapshot := dir.firstRun == nil && isSkill(dir) && !names.IsJSON(f.name)
		if isItsFolder || isInSnapshot {
			return liesInWorkspace(dir)
		}
	}
	return false
}
