package collect

import (
	"cmp"
	"maps"
	"slices"

	"github.com/rescore/rescore/internal/arms"
	"github.com/rescore/rescore/internal/lists"
	"github.com/rescore/rescore/transcripts/archive"
)

// choose gives each run its finding. Runs that have a log take part too, so that their logs go to no other run.
func choose(runs []*run) []Finding {
	findings := make([]Finding, len(runs))
	for i, r := range runs {
		findings[i] = Finding{Run: r.id, folder: r.folder, Logs: r.weigh()}
	}
	for i, r := range runs {
		r.conclude(&findings[i])
	}
	return findings
}

// weigh finds the fitting logs: those that have the run's folder, or else those that have its prompt. It says why others
// are not the run.
func (r *run) weigh() (doubts []string) {
	slices.SortFunc(r.links, func(a, b *link) int { return cmp.Compare(a.path(), b.path()) })
	copies := lists.Group(r.links, func(l *link) string { return l.hash }) // A backup has the same logs again.
	r.links = lists.Map(copies, func(same []*link) *link { return same[0] })
	keep := func(isEligible func(*link) bool, against func(*link) string) {
		for _, l := range lists.Where(r.links, isEligible) {
			if why := cmp.Or(r.againstAny(l), against(l)); why != "" {
				doubts = append(doubts, "not "+l.path()+": "+why)
			} else {
				r.fitting = append(r.fitting, l)
			}
		}
	}
	keep(hasFolder, r.againstFolder)
	if len(r.fitting) == 0 {
		keep(r.fitsByPrompt, r.againstPrompt)
	}
	r.fitting = lists.Without(r.fitting, func(l *link) bool { return slices.ContainsFunc(r.fitting, l.isSupersededBy) })
	return doubts
}

// againstAny returns why a log is not the run, however it is known, or "".
func (r *run) againstAny(l *link) string {
	usedSkillCreator := slices.Contains(l.skills.Value, "skill-creator") && r.skill != "skill-creator"
	beganByWriting := l.wroteIn > 0 && !l.readFirst
	leftNothing := l.wroteIn == 0 && l.sameBytes == 0
	switch {
	case l.organised || usedSkillCreator:
		return "it ran the whole evaluation"
	case l.count(wroteOutputs) > 1, wroteOutputs(l) && l.wroteOtherRun:
		return "it wrote the outputs of several runs"
	case l.graded:
		return "it wrote a grading"
	case l.speaksOfGrading && !beganByWriting:
		return "its prompt is about grading"
	case l.unfinished && leftNothing && len(r.outputs) > 0:
		return "it stops before it wrote anything"
	}
	return ""
}

// againstFolder returns why a log that has the run's folder is not the run, or "".
func (r *run) againstFolder(l *link) string {
	knowsOtherRuns := l.count(hasFolder) > 1 || l.wroteOtherRun
	didTheCase := l.hasCasePrompt && !l.readFirst
	hasOtherPrompt := r.prompt != "" && l.hasPrompt && !l.hasCasePrompt
	switch {
	case l.wroteIn == 0 && knowsOtherRuns:
		return "it names other runs too"
	case l.readFirst && !l.hasCasePrompt:
		return "it read outputs that were there before it"
	case l.claim() == 0 && l.wroteIn > 1:
		return "the run was only a part of it"
	case l.wroteIn == 0 && !l.toldToSave && !didTheCase:
		return "it only names the folder"
	case !l.inWorkspace && !isConfirmed(l):
		return "it belongs to another workspace of the same name"
	case hasOtherPrompt && l.differing != "" && l.sameBytes == 0:
		return "it has another prompt, and wrote another " + l.differing
	case slices.ContainsFunc(r.links, l.leftTheWorkTo):
		return "the outputs were written by the session that started it"
	case slices.ContainsFunc(r.links, func(other *link) bool { return l.yieldsTo(other) && r.againstAny(other) == "" }):
		return "the run was given to its subagent, or to the log that started it"
	}
	return ""
}

// againstPrompt returns why a log that has the case's prompt and no run's folder is not the run, or "".
func (r *run) againstPrompt(l *link) string {
	const unmistakable = 200 // bytes of text that two runs would hardly both write
	hasOtherFolder := l.namedOtherRun || l.wroteOtherRun
	switch {
	case l.readFirst:
		return "it read outputs that were there before it"
	case l.differing != "":
		return "it has the case's prompt, but wrote another " + l.differing
	case hasOtherFolder && l.sameBytes < unmistakable:
		return "it has the case's prompt, but the folder of a run that is not in this workspace"
	}
	return ""
}

// fitsByPrompt reports a log with no run's folder, which loaded the skill if the run's arm has it, and not otherwise.
func (r *run) fitsByPrompt(l *link) bool {
	loaded := slices.Contains(l.skills.Value, r.skill) || r.skill == "" && len(l.skills.Value) > 0
	switch {
	case l.count(hasFolder) > 0, l.handedOnRun:
		return false
	case r.role == arms.NoSkill:
		return !loaded
	case r.role == arms.Candidate:
		return loaded || !l.skills.Known || isConfirmed(l) // A skill may fail to trigger.
	}
	return true
}

func (g *log) count(is func(*link) bool) int {
	return len(lists.Where(slices.Collect(maps.Values(g.links)), is))
}

func hasFolder(l *link) bool    { return l.hasFolder }
func wroteOutputs(l *link) bool { return l.wroteIn > 0 }

// isConfirmed reports that the run's outputs are what the log wrote.
func isConfirmed(l *link) bool { return l.sameBytes > 0 && l.differing == "" }

// claim ranks logs by how surely they were started for this run, as far as their prompts can tell. The folder counts for
// more than the case's prompt, which the session that sets up the runs may have been given too.
func (l *link) claim() (rank int) {
	if l.named || l.isSubagent && !l.hasPrompt {
		rank += 2
	}
	if l.hasCasePrompt {
		rank++
	}
	return rank
}

// started reports whether another log is that of one of this one's subagents.
func (g *log) started(other *log) bool {
	return slices.ContainsFunc(g.files[1:], func(file archive.ThreadFile) bool { return file.Path == other.path() })
}

// leftTheWorkTo reports whether another log started this one, and made the run's outputs in its place.
func (l *link) leftTheWorkTo(other *link) bool {
	didNothing := !l.worked && wroteOutputs(other)
	wroteAnotherText := l.differing != "" && !l.quotes && other.sameBytes > 0
	return other.started(l.log) && (didNothing || wroteAnotherText)
}

// yieldsTo decides between a log and its subagent, where both have this run's folder and no other. The better claim wins.
// A subagent that hands its task on is still the run, but a session that does so may only be trying the skill out.
func (l *link) yieldsTo(other *link) bool {
	if !other.hasFolder || other.count(hasFolder) > 1 {
		return false
	}
	if other.started(l.log) && other.isSubagent {
		return other.claim() >= l.claim()
	}
	areKin := other.started(l.log) || l.started(other.log)
	return areKin && other.claim() > l.claim()
}

// isSupersededBy decides between two attempts at a run, by whose text the outputs have. A session that later replaced
// the outputs without being given the task supersedes nothing.
func (l *link) isSupersededBy(other *link) bool {
	return isConfirmed(other) && other.claim() >= l.claim() && (l.differing != "" || !l.worked)
}

// conclude completes the run's finding, once every run has been weighed.
func (r *run) conclude(f *Finding) {
	switch {
	case r.hasLog:
		f.Status = Present
	case r.folder == "":
		f.Why, f.Logs = "the run has no folder of its own to hold a log", nil
	case len(r.fitting) == 0: // It keeps its doubts.
	case r.ambiguity() == "":
		f.Status, f.Why, f.Files, f.Logs = Found, r.fitting[0].describe(), r.fitting[0].files, []string{r.fitting[0].name()}
	default:
		f.Status, f.Why, f.Logs = Ambiguous, r.ambiguity(), lists.Map(r.fitting, func(l *link) string { return l.path() + ": " + l.describe() })
	}
}

// ambiguity returns why none of the fitting logs is surely the run's, or "".
func (r *run) ambiguity() string {
	l := r.fitting[0]
	if len(r.fitting) > 1 {
		return "several logs fit"
	}
	why := ""
	for other, theirs := range l.links {
		// A run that has its log by its folder may have had other attempts, but those would have had the folder too.
		if l.hasFolder || other == r || slices.ContainsFunc(other.fitting, hasFolder) {
			continue
		}
		fits := other.fitsByPrompt(theirs) && other.againstAny(theirs)+other.againstPrompt(theirs) == ""
		if outputsDecide := isConfirmed(l) && !isConfirmed(theirs); fits && !outputsDecide {
			return "the log fits other runs as well"
		}
		// That the skill did not load, or that some skill did, tells the arm only if the other arms have their logs.
		couldUseIt := len(other.fitting) == 0 && theirs.differing == ""
		if couldUseIt && !isConfirmed(l) && !slices.Contains(l.skills.Value, r.skill) {
			why = "the log may be that of another arm"
		}
	}
	return why
}

// describe says what ties a log to its run, and what the user should know of it.
func (l *link) describe() string {
	text := "it has the case's prompt"
	switch {
	case l.wroteIn > 0:
		text = "it wrote to the run's folder"
	case l.hasFolder:
		text = "it was given the run's folder"
	case isConfirmed(l):
		text += " and the run's outputs"
	}
	if l.differing != "" {
		text += ", but " + l.differing + " now differs from what it wrote"
	}
	if l.unfinished {
		text += "; it stops before its end"
	}
	return text
}
