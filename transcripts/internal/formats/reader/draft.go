package reader

import (
	"cmp"
	"slices"
	"strings"

	"github.com/rescore/rescore/transcripts"
	"github.com/rescore/rescore/transcripts/internal/assemble"
	"github.com/rescore/rescore/transcripts/internal/formats/pick"
	"github.com/rescore/rescore/transcripts/internal/jsonindex"
)

// Draft is a run that is being read. Its builder takes the events, and holds the facts that are set directly.
type Draft struct {
	assemble.Builder
	In *Input
	// Key is the recording's own name for the run, if it has one.
	Key string
	// Digest makes the run's hash. The records that a reader is given are in it already.
	Digest   jsonindex.Digest
	Problems []transcripts.Problem
	// BelongsElsewhere is set for a part of a run that is read with the rest, such as a subagent's log.
	BelongsElsewhere bool
	// NoDialogue is set where the recording keeps only labels and numbers.
	NoDialogue bool
	// Replies counts the model's responses, and Replying is set until something comes between one and the next.
	Replies  int
	Replying bool
	// stopReason is why the model's latest response ended.
	stopReason string
}

// Start readies an empty draft for a run that begins on a line.
func (d *Draft) Start(in *Input, format string, line int) {
	d.In, d.At = in, in.At(line)
	d.Run.Position, d.Run.Format, d.Run.Failed = d.At, format, transcripts.Known(false)
}

// Finish returns the run, with all that follows from its events.
func (d *Draft) Finish() *transcripts.Run {
	if d.NoDialogue {
		return new(d.Run)
	}
	run := d.Builder.Finish()
	if slices.Contains(cutReasons, strings.ToLower(d.stopReason)) && !EndsInText(run) {
		run.AddGap(transcripts.FactTurns, "The last response was cut off before any text, so the run has no answer.")
		run.Answer = transcripts.Maybe[string]{}
	}
	return run
}

// cutReasons are the providers' names for a response that a limit or a filter stopped.
var cutReasons = []string{"length", "max_tokens", "maxtokens", "max_output_tokens", "model_length", "model_context_window_exceeded",
	"incomplete", "content_filter", "content-filter", "refusal", "safety"}

// Stop notes why a response ended, in the provider's word. An empty reason takes back that of the response before.
func (d *Draft) Stop(reason jsonindex.Value) {
	if !d.Subagent {
		d.stopReason = reason.Text()
	}
}

// EndsInText reports a run whose last act is a visible message.
func EndsInText(run *transcripts.Run) bool {
	if len(run.Turns.Value) == 0 {
		return false
	}
	turn := &run.Turns.Value[len(run.Turns.Value)-1]
	return len(turn.Messages) > 0 && turn.Messages[len(turn.Messages)-1].CallsBefore == len(turn.Calls)
}

// LacksStart marks a recording that begins after its run did. How the run ended is still known.
func (d *Draft) LacksStart(why string) {
	d.Run.AddGap(transcripts.FactStart|transcripts.SubagentFacts|transcripts.FactSeconds, why)
}

// maxProblems bounds what one run or file may report, so that garbage takes no memory.
const maxProblems = 1000

// Damage reports that part of the run cannot be read.
func (d *Draft) Damage(problem transcripts.Problem) {
	if d.Run.Damaged = true; len(d.Problems) < maxProblems {
		d.Problems = append(d.Problems, problem)
	}
}

// Reject reports a row that is no run, and returns the nil that its reader gives.
func (d *Draft) Reject(format string, args ...any) *transcripts.Run {
	d.Damage(d.In.Problem(d.Run.Position.Line, format, args...))
	return nil
}

// MoveTo makes the line of a value that of the events which follow, where the value has one.
func (d *Draft) MoveTo(v jsonindex.Value) { d.At.Line = cmp.Or(v.Line(), d.At.Line) }

// GiveUpDialogue reports a speaker or a call that cannot be read. Only the first cause is kept.
func (d *Draft) GiveUpDialogue(format string, args ...any) {
	if !d.NoDialogue {
		d.NoDialogue = true
		d.Damage(d.In.Problem(d.At.Line, format, args...))
	}
}

// CountReply counts a response of the model. One that is not whole continues any that came just before it.
func (d *Draft) CountReply(whole bool) {
	if whole || !d.Replying {
		d.Replies++
	}
	d.Replying = true
}

// AddDuration adds the milliseconds that one process took to the run's time.
func (d *Draft) AddDuration(millis jsonindex.Value) {
	if seconds := pick.SecondsOfMillis(millis); seconds.Known {
		d.Run.Seconds = transcripts.Known(d.Run.Seconds.Value + seconds.Value)
	}
}

// SetModel keeps the first model that is named.
func (d *Draft) SetModel(name jsonindex.Value) {
	if d.Run.Model == "" {
		d.Run.Model = name.Text()
	}
}

// JoinKey makes the key of a run from those of its labels that are not empty.
func JoinKey(labels ...string) string {
	return strings.Join(slices.DeleteFunc(labels, func(label string) bool { return label == "" }), "/")
}

// Label takes a row's case, repeat, model and score from the keys that data sets commonly use.
func (d *Draft) Label(v jsonindex.Value) {
	d.SetModel(v.Get("model"))
	if reward := v.Get("reward"); reward.IsSet() {
		d.Run.Score = pick.Score(reward)
	}
	d.Run.Case, d.Run.Repeat, d.Key = v.Any("task_id", "instance_id", "id").Label(), v.Any("trial", "epoch").Label(), v.Get("id").Label()
	if d.Run.Repeat != "" && d.Run.Case != "" {
		d.Key = d.Run.Case + "/" + d.Run.Repeat
	}
}
