package reader

import (
	"strings"

	"github.com/rescore/rescore/transcripts"
	"github.com/rescore/rescore/transcripts/internal/formats/meter"
	"github.com/rescore/rescore/transcripts/internal/formats/pick"
	"github.com/rescore/rescore/transcripts/internal/jsonindex"
)

// Limits on one run that is read from a log.
const (
	MaxRunBytes   = 384 << 20
	MaxRunRecords = 1 << 20
)

// LogDraft is the draft of a run that is read record by record.
type LogDraft struct {
	*Draft
	// Lines are the records so far, and Size is their length with that of the related files.
	Lines []string
	Size  int
	// Refused is set once the run is past a limit, or cannot be read. Nothing more of it is kept.
	Refused bool
	// Idle is set for a log that an agent wrote without making any attempt. It is no run, and no problem.
	Idle bool
	// Interactive is set by a sign that a person, and not a program, was using the agent.
	Interactive bool
	// IsSubagent is set for a log that says it is a subagent's, and Related lists the other files that were read with it.
	IsSubagent bool
	Related    []string
	// Nested is set for a log that is read as a part of another's run.
	Nested bool

	// Session is the recording's id for the session, once that is known.
	Session string
	Clock   meter.Clock
	Spent   meter.Ledger
	// Working is set while the agent owes a response or a result, so that a log which ends there is partial.
	Working bool
	// Uncounted is set for a format that does not show where one response ends and the next begins.
	Uncounted bool
}

// NewLogDraft starts the draft of a log.
func NewLogDraft(in *Input, format string) LogDraft {
	d := new(Draft)
	d.Start(in, format, 0)
	return LogDraft{Draft: d}
}

// Base returns the draft that a reader embeds.
func (l *LogDraft) Base() *LogDraft { return l }

// OpensAnother is for a file that holds one run.
func (l *LogDraft) OpensAnother(jsonindex.Value) bool { return false }

// End is for a file that is no run of its own.
func (l *LogDraft) End() *transcripts.Run { return nil }

// Conclude finishes the run with the tokens, the time and the responses that were counted.
func (l *LogDraft) Conclude() *transcripts.Run {
	if l.Working {
		StopsMidTurn(&l.Run)
	}
	l.Spent.SetTokens(&l.Run)
	l.Run.Seconds, l.Run.Steps = l.Clock.Seconds(), pick.Maybe(l.Replies, !l.Uncounted)
	return l.Finish()
}

// StartProcess notes the event with which each process opens its part of a stream.
func (l *LogDraft) StartProcess(init jsonindex.Value) {
	if l.Working && !l.IsEmpty() {
		l.Run.AddGap(transcripts.AllFacts, UnendedProcess)
	}
	l.Session, l.Run.Dir, l.Working = init.Get("session_id").Text(), init.Get("cwd").Text(), true
	l.SetModel(init.Get("model"))
}

// StreamedPrompt starts a turn in a stream that keeps the human's words, but not the skill that they may name.
func (l *LogDraft) StreamedPrompt(text string) {
	if l.Human(text); strings.HasPrefix(text, "/") {
		l.Run.AddGap(transcripts.FactSkills, "A prompt is a slash command, and the stream does not say whether that loaded a skill.")
	}
}

// Worked counts the time up to now, unless it went on waiting for the human to answer a call of this kind.
func (l *LogDraft) Worked(on transcripts.Kind) {
	if on == transcripts.KindAsk {
		l.Clock.Wait(l.Time)
	} else {
		l.Clock.Work(l.Time)
	}
}

// Refuse gives the whole run up.
func (l *LogDraft) Refuse(problem transcripts.Problem) {
	l.Damage(problem)
	l.Rewind(0)
	l.Refused, l.Lines = true, nil
}

// IsSilent reports a log in which nothing was said or done. That is a problem, unless a person had the agent open:
// they leave such a log whenever they quit without a prompt.
func (l *LogDraft) IsSilent() bool {
	if !l.IsEmpty() {
		return false
	}
	if l.Idle = l.Interactive && !l.In.Named && !l.Run.Damaged; !l.Idle {
		l.Damage(l.In.Problem(l.Run.Position.Line, "this %s log holds no conversation; remove it", l.Run.Format))
	}
	return true
}

// ReadRelated gives another file of the run, such as a subagent's log, to a reader. It shares the run's limits.
func (l *LogDraft) ReadRelated(path string, into LogReader) {
	related, in := into.Base(), l.In.Related(path)
	related.In, related.At, related.Size = in, in.At(0), l.Size
	related.Nested = related.Nested || related != l
	in.Feed(in, into)
	l.Size, l.Related = related.Size, append(l.Related, path)
}

// Adopt makes the work of a subagent that was logged apart, and all that its log lacks, a part of the run.
func (l *LogDraft) Adopt(subagent *LogDraft) {
	l.Builder.Adopt(&subagent.Builder)
	l.Digest.AddText(subagent.Digest.Sum())
	l.Spent.Merge(subagent.Spent)
	l.Replies, l.Size, l.Related = l.Replies+subagent.Replies, max(l.Size, subagent.Size), append(l.Related, subagent.Related...)
	for _, problem := range subagent.Problems {
		l.Damage(problem)
	}
	for _, note := range subagent.Run.Notes {
		l.Note(note)
	}
	for _, gap := range subagent.Run.Gaps {
		l.Run.AddGap(gap.Facts&transcripts.SubagentFacts, gap.Why)
	}
	if subagent.Working {
		l.Run.AddGap(transcripts.SubagentFacts, UnfinishedSubagent)
	}
}

// RecordOf returns the source of a run that is made of these records.
func RecordOf(lines []string) transcripts.Text {
	if len(lines) == 1 {
		return transcripts.Plain(lines[0])
	}
	return transcripts.Lazy("", func(string) string { return "[" + strings.Join(lines, ",") + "]" })
}

// KeepFormerHash is called before adopting a file of a kind that the first release did not read, and after all those
// that it did read. Stored results and reviews know a run by the hash that it had then.
func (l *LogDraft) KeepFormerHash() {
	if l.Run.FormerHash == "" {
		l.Run.FormerHash = l.Digest.Sum()
	}
}
