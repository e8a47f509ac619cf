package workspace

import (
	"cmp"
	"slices"

	"github.com/rescore/rescore/transcripts/internal/formats"
)

// looseOthers is the files at one address that are neither gradings nor timings.
type looseOthers struct {
	*draft
	files []*file
	// named is set where the files' names, and not only their folder, gave the address.
	named bool
}

// addOthersToLooseRuns gives the drafts the recordings and outputs that share their addresses, and returns the rest.
func (j *joining) addOthersToLooseRuns() (waiting []*looseOthers) {
	isWorkspace := len(j.folderRuns)+len(j.looseRuns)+len(j.summaries) > 0
	groups := map[address]*looseOthers{}
	var all []*looseOthers
	for _, file := range j.others {
		isAnswer := file.isLayoutAnswer()
		if file.classify() != kindOther || file.named && file.folder.isRun() || !isWorkspace && !isAnswer && !file.saysAnswer() {
			continue
		}
		name := parseName(stem(file.name), roleWords)
		fresh := file.folder.newDraft(name, keyLabels{}, nil)
		if isAnswer {
			j.addLayoutAnswer(file, fresh)
			continue
		}
		group := groups[fresh.address()]
		if group == nil {
			group = &looseOthers{draft: fresh, named: fresh.path != fresh.dir.path}
			groups[fresh.address()], all = group, append(all, group)
		}
		group.files = append(group.files, file)
	}
	for _, group := range all {
		run := j.byAddress[group.address()]
		if run == nil && group.place.Arm != "" && slices.ContainsFunc(group.files, func(file *file) bool { return file.saysAnswer() && file.sniff() == "" }) {
			run, j.looseRuns = group.draft, append(j.looseRuns, group.draft)
		}
		if run == nil {
			waiting = append(waiting, group)
		} else {
			group.giveTo(run, true)
		}
	}
	return waiting
}

// saysAnswer reports a text file with a name such as "response.md" or "eval-3-output.md".
func (f *file) saysAnswer() bool {
	return isProseName(f.name) && hasWord(f.name, answerWords...) && parseName(stem(f.name), answerWords) != parseName(stem(f.name), nil)
}

// addLayoutAnswer makes a run of a text file that the layout names. The files at its address join it.
func (j *joining) addLayoutAnswer(answer *file, fresh *draft) {
	run := j.byAddress[fresh.address()]
	if run == nil || run.answer != nil {
		run, j.looseRuns = fresh, append(j.looseRuns, fresh)
		j.byAddress[run.address()] = cmp.Or(j.byAddress[run.address()], run)
	}
	run.answer, run.path, run.extras, answer.joined = answer, answer.path, append(run.extras, answer), true
}

// giveTo adds the group's fullest recording to a run, and its other files as outputs if those are wanted.
func (group *looseOthers) giveTo(run *draft, wantsOutputs bool) {
	isAnswer := func(file *file) bool {
		return file.saysAnswer() && extension(file.name) != ".txt" && run.grading != nil
	}
	best := fullest(group.files, func(file *file) bool { return !isAnswer(file) && !isSubagentLog(file) })
	if len(best) == 1 && run.answer == nil && (best[0].rank() > 0 || group.named || isTranscriptName(best[0].name)) {
		run.recording, best[0].joined = best[0], true
	}
	for _, file := range group.files {
		switch {
		case isNarrative(file) || hasWord(file.name, "transcript") && isProseName(file.name) && file.sniff() == "":
			if run.narrative == nil && (file.joined || file.sniff() == "") {
				run.narrative, file.joined = file, true
			}
		case file.joined || extension(file.name) == ".log":
		case run.recording != nil && !isSubagentLog(file) && file.rank() > 0 && file.rank() < run.recording.rank() && !isAnswer(file):
			run.spare, file.joined = append(run.spare, file), true
		case wantsOutputs && (isAnswer(file) || (group.named || file.saysAnswer()) && file.sniff() == ""):
			run.extras, file.joined = append(run.extras, file), true
		}
	}
}

// placeOthers joins recordings that lie apart from their runs, as in a folder of transcripts.
func (j *joining) placeOthers(group *looseOthers) {
	target := group.among(j.index.repeatsOf(group.draft))
	if target == nil {
		return
	}
	group.giveTo(group.draft, target.recording == nil && !target.hasOutputs())
	j.letGoOfRecording(group.draft, target)
	target.absorb(group.draft)
}

// isUnplaced reports a file that no run took and no arm labels, in an iteration or a workspace's folder of transcripts.
func (f *file) isUnplaced() bool {
	dir := f.folder
	for dir.depth > 0 && !isOneOf(dir.name, logFolders) {
		dir = dir.parent
	}
	place := f.place()
	switch {
	case dir.depth > 0:
		dir = dir.parent
	case place.iterationFolder != nil && place.Arm == "":
		dir = place.iterationFolder
	default:
		return false
	}
	run := dir.firstRun.final()
	return run != nil && run.grading != nil && !isArmName(place.Arm) && f.sniff() != formats.Damaged
}

// isPartOfSkill reports a file of a skill that lies in its workspace, or around it. Its example dialogues are no runs.
func (f *file) isPartOfSkill() bool {
	for dir := f.folder; dir.depth >= 0 && !f.named; dir = dir.parent {
		isItsFolder := isOneOf(dir.name, []string{"references", "examples", "assets", "templates"}) && dir.depth > 0 && dir.parent.isSkill()
		if isItsFolder || dir.depth > 0 && dir.firstRun == nil && dir.isSkill() && !isJSONName(f.name) {
			run := dir.nearestRun()
			return run != nil && run.isOfWorkspace()
		}
		if dir.depth == 0 {
			break
		}
	}
	return false
}
