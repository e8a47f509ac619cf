package workspace

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/rescore/rescore/internal/runrecord"
	"github.com/rescore/rescore/internal/wording"
	"github.com/rescore/rescore/transcripts"
	"github.com/rescore/rescore/transcripts/internal/records"
	"github.com/rescore/rescore/transcripts/internal/workspace/names"
)

// record is what `rescore record` stated about a run. Nothing of such a run is guessed from the names of its files.
type record struct {
	// Record is nil where the file cannot be understood, and fault then says why.
	*runrecord.Record
	file        *file
	text, fault string
	// answer is the file that holds the whole answer of a run that has no log.
	answer *file
}

// readRecordedRun makes a draft of a folder that holds a record.
func (g *gathering) readRecordedRun(f *folder) *draft {
	r := &record{file: f.file(runrecord.FileName)}
	run := &draft{place: describedPlace(f), path: f.path, dir: f, isFolder: true, record: r}
	run.outputs = g.usableOutputs(f.folder(names.Outputs))
	if grading := f.file(names.Grading); grading != nil {
		g.takeHarnessFiles(run, []*file{grading})
	}
	var err error
	if r.text, err = g.Disk.ReadText(r.file.path); err == nil {
		r.Record, err = runrecord.Parse(r.text)
	}
	if err != nil {
		r.fault = records.Cause(err)
		return run
	}
	round := f.parent.parent.parent
	run.place = &Place{
		Iteration: r.Iteration, Case: r.Case, Arm: r.Arm, Repeat: strconv.Itoa(r.Repeat), IsStated: true,
		Eval: &Eval{Skill: r.Skill, identity: identity{name: r.Case}}, round: round, iterationFolder: round, caseFolder: f.parent.parent, certainty: caseByEvidence,
	}
	named := firstOf(f.allFiles(), func(file *file) bool { return f.pathTo(file) == r.Log+r.Answer && file.staysIn(f) })
	switch {
	case named == nil:
		r.fault = fmt.Sprintf("the run's folder has no %.80q; restore it, or delete the folder and record the run again", r.Log+r.Answer)
	case r.Log != "":
		run.recording = named
	default:
		r.answer = named
	}
	return run
}

// addTo puts what the record states in place of what the log suggests, and returns the reasons why the run cannot pass.
func (r *record) addTo(run *transcripts.Run) (problems []transcripts.Problem) {
	report := func(message string) {
		problems = append(problems, r.file.folder.tree.Root.Problem(r.file.path, message))
	}
	if r.fault != "" {
		report(r.fault)
	}
	if r.Record == nil {
		return problems
	}
	if r.answer != nil {
		if err := r.addAnswer(run); err != nil {
			report(r.Answer + " cannot be read: " + records.Cause(err))
		}
	}
	r.addMessages(run)
	run.Skill, run.SkillHash, run.Seconds = r.Skill, r.SkillHash, transcripts.Known(r.Seconds)
	run.CloseGaps(transcripts.FactSeconds)
	run.Failed = transcripts.Known(run.Failed.Value || r.Failure() != "")
	if r.Failure() != "" {
		report(r.Failure() + ", so the run cannot pass; delete its folder to record it again")
	}
	if r.SkillHash == "" && slices.Contains(run.Skills.Value, r.Skill) {
		report("the run was given no skill, but loaded " + r.Skill + " anyway; remove that copy from the agent's reach, and record the run again")
	}
	if r.Refused > 0 {
		run.Notes = append(run.Notes, "The agent was refused "+wording.Count(r.Refused, "call")+".")
	}
	return problems
}

// addAnswer makes the one turn of a run that has no log.
func (r *record) addAnswer(run *transcripts.Run) error {
	answer := output{File: transcripts.File{Path: r.Answer}, from: r.answer}
	_, err := answer.read(maxOutputFile)
	run.Format, run.Answer, run.Hash = "rescore-record", answer.Text, answer.hashed
	if answer.Text.Known {
		at := transcripts.Position{Source: answer.Position.Source, Line: 1}
		run.Turns = transcripts.Known([]transcripts.Turn{{Number: 1, Reply: answer.Text.Value, Messages: []transcripts.Message{{Position: at}}, Position: at}})
	} else if answer.whyUnread != "" {
		run.Notes = append(run.Notes, fmt.Sprintf("Its %s %s, so the answer is unknown.", r.Answer, answer.whyUnread))
	}
	return err
}

// addMessages gives each turn its message. Where the log has more or fewer turns, only the first is sure to match.
func (r *record) addMessages(run *transcripts.Run) {
	run.Prompt = transcripts.Known(r.Messages[0])
	turns := run.Turns.Value
	if len(turns) < len(r.Messages) && run.Turns.Known {
		run.AddGap(transcripts.FactTurns, "The user sent more messages than its log has turns.")
	}
	for i := range turns {
		if len(turns) == len(r.Messages) || i == 0 && turns[0].User == "" {
			turns[i].User, turns[i].UserUnknown = r.Messages[i], false
		}
	}
}
