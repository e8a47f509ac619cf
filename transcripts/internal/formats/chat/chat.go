// Package chat reads the messages, blocks and items of the chat APIs, whose shapes most formats borrow.
package chat

import (
	"strings"

	"github.com/rescore/rescore/transcripts"
	"github.com/rescore/rescore/transcripts/internal/formats/pick"
	"github.com/rescore/rescore/transcripts/internal/formats/reader"
	"github.com/rescore/rescore/transcripts/internal/jsonindex"
)

// Draft is the draft of a run that is told in such messages.
type Draft struct {
	*reader.Draft
	// FailurePrefix opens the result of a call that failed and has no error flag. It is empty where every failure has one.
	FailurePrefix string
	// Join makes one message of the adjacent text parts of a reply.
	Join func(parts []string) string
	// AnyWriter is set where any program may have written the messages, with calls in a shape of its own.
	AnyWriter bool
	// SawBlocks is set by content that only Anthropic's API has.
	SawBlocks, SawSkillCall bool
	Unread                  UnreadTools
}

// On returns a draft that reads messages into another.
func On(d *reader.Draft) *Draft {
	return &Draft{Draft: d, FailurePrefix: "Error:", Join: func(parts []string) string { return strings.Join(parts, "") }}
}

// Rows gives such a draft to a reader of rows.
func Rows(read func(d *Draft, v jsonindex.Value) *transcripts.Run) reader.RowReader {
	return func(d *reader.Draft, v jsonindex.Value) *transcripts.Run { return read(On(d), v) }
}

// Finish also counts the steps, and refuses calls that were not read. It returns nil if there were no messages.
func (d *Draft) Finish() *transcripts.Run {
	if isRefused := d.AnyWriter && d.refuse(d.Unread.Sure); isRefused || d.NoDialogue {
		return d.Draft.Finish()
	}
	if d.Len() == 0 && !d.Run.Failed.Value {
		return d.Reject("it holds no message from a user or an assistant; mend or remove it")
	}
	run := d.Draft.Finish()
	if d.AnyWriter && len(run.Calls.Value) == 0 {
		if d.refuse(d.Unread.Likely) || d.refuse(toolUseInText(run.Turns.Value)) {
			return d.Draft.Finish()
		}
		switch spelled, loops := actionsInText(run.Turns.Value); {
		case d.Unread.namesAction, loops && (spelled || d.Unread.instructed):
			d.Note(mayBeActions)
			d.NoCalls = true
			run = d.Draft.Finish()
		case spelled, loops: // A person may have been answering code, or the action may never have been carried out.
			run.AddGap(reader.CallFacts, mayBeActions)
		}
	}
	run.Steps = transcripts.Known(d.Replies)
	return run
}

const mayBeActions = "Its replies may be actions that a program carried out, so it does not show that there were no calls."

// DoubtNoCalls marks the calls as partial in a run that has none, and whose replies may be actions.
func DoubtNoCalls(run *transcripts.Run) {
	if run == nil || !run.Calls.Known || len(run.Calls.Value) > 0 {
		return
	}
	if spelled, loops := actionsInText(run.Turns.Value); spelled || loops || toolUseInText(run.Turns.Value).What != "" {
		run.AddGap(reader.CallFacts, mayBeActions)
	}
}

// refuse gives the dialogue up, if there is a sign of tool use that was not read.
func (d *Draft) refuse(sign UnreadSign) bool {
	if sign.What != "" {
		d.At.Line = sign.line
		d.GiveUpDialogue("%s, so the calls cannot be read; save them as `tool_calls` or `tool_use` blocks, "+
			"or set `fields.answer` in the suite to score the answer alone", sign.What)
	}
	return sign.What != ""
}

// IsMessage reports a speaker with their words or calls.
func IsMessage(v jsonindex.Value) bool {
	hasBody := v.Has("content") || v.Has("tool_calls") || v.Has("function_call")
	return hasBody && v.Get("role").IsString() || v.Has("from", "value")
}

// EndsInToolUse reports a run whose last act is a call, other than one with which an agent asks or hands in its work.
func EndsInToolUse(run *transcripts.Run) bool {
	calls := run.Calls.Value
	if len(calls) == 0 || calls[len(calls)-1].Turn < len(run.Turns.Value) || reader.EndsInText(run) {
		return false
	}
	last := calls[len(calls)-1]
	handsIn := pick.Contains(strings.ToLower(last.Name), "finish", "submit", "complet", "final", "done", "terminate", "structuredoutput")
	return last.Kind != transcripts.KindAsk && !handsIn
}
