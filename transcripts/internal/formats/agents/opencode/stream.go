package opencode

import (
	"slices"
	"strings"

	"github.com/rescore/rescore/transcripts"
	"github.com/rescore/rescore/transcripts/internal/formats/pick"
	"github.com/rescore/rescore/transcripts/internal/formats/reader"
	"github.com/rescore/rescore/transcripts/internal/jsonindex"
)

// Stream is what `opencode run --format json` prints.
var Stream = reader.Format{Name: "opencode-stream", Matches: isStream, Log: newStreamLog}

// streamLog reads what `opencode run --format json` prints. That leaves out the prompt, the model's name, and all
// that subagents do.
type streamLog struct {
	partLog
	// parts are those of the response that is arriving. They come as each ends, and their ids give their true order.
	parts []jsonindex.Value
	// stepMark is the mark at which the latest response started.
	stepMark int
}

func isStream(v jsonindex.Value) bool {
	switch v.Get("type").Text() {
	case "step_start", "step_finish", "text", "tool_use":
		return v.Has("sessionID", "part")
	case "error":
		return v.Has("sessionID", "timestamp", "error")
	}
	return false
}

func newStreamLog(in *reader.Input) reader.LogReader {
	return &streamLog{partLog: partLog{LogDraft: reader.NewLogDraft(in, "opencode-stream")}}
}

func (o *streamLog) OpensAnother(v jsonindex.Value) bool {
	return o.Session != "" && isStream(v) && v.Get("sessionID").Text() != o.Session
}

func (o *streamLog) Add(event jsonindex.Value) {
	if !isStream(event) {
		return
	}
	o.Session = event.Get("sessionID").Text()
	now, part := epochMillis(event.Get("timestamp")), event.Get("part")
	switch event.Get("type").Text() {
	case "step_start":
		o.flush()
		o.begin(now)
	case "text", "tool_use":
		urgesOn := part.At("metadata", "compaction_continue").IsTrue() || pick.StartsWith(pick.Opening(part.Get("text")), "Continue if you have next steps")
		if urgesOn && !isSpeech(part) {
			o.Rewind(o.stepMark) // The last response was the summary of a compaction, and no reply.
		}
		held, _ := new(jsonindex.Index).Parse(part.Raw(), o.At.Line) // The event's own index serves for the next.
		o.parts, o.Working = append(o.parts, held), true
	case "step_finish":
		o.flush()
		o.step("", part)
		o.Run.Failed, o.Working = transcripts.Known(false), part.Get("reason").Text() == "tool-calls"
	case "error":
		o.flush()
		if !o.Working {
			o.begin(now)
		}
		o.Run.Failed, o.Working = transcripts.Known(true), false
	}
	o.Clock.Work(now)
}

// begin starts a response. One that the model did not owe is the answer to a new prompt.
func (o *streamLog) begin(now int64) {
	if o.stepMark = o.Len(); !o.Working {
		o.UnrecordedHuman()
		o.Clock.Prompt(now)
	}
	o.Working = true
}

func (o *streamLog) flush() {
	slices.SortStableFunc(o.parts, func(a, b jsonindex.Value) int { return strings.Compare(a.Get("id").Text(), b.Get("id").Text()) })
	at := o.At
	for _, part := range o.parts {
		o.part(part)
	}
	o.At, o.parts = at, o.parts[:0]
}

func (o *streamLog) End() *transcripts.Run {
	o.flush()
	return o.conclude(0)
}
