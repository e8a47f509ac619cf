package gemini

import (
	"strings"

	"github.com/rescore/rescore/transcripts"
	"github.com/rescore/rescore/transcripts/internal/formats/chat"
	"github.com/rescore/rescore/transcripts/internal/formats/meter"
	"github.com/rescore/rescore/transcripts/internal/formats/pick"
	"github.com/rescore/rescore/transcripts/internal/formats/reader"
	"github.com/rescore/rescore/transcripts/internal/jsonindex"
)

// QwenStream is what `qwen -o stream-json` prints.
var QwenStream = reader.Format{Name: "qwen-stream", Matches: isQwenStream, Log: newQwenStream}

// qwenStream reads what `qwen -o stream-json` prints. It has the shape of Claude Code's stream and other meanings:
// the cache lies inside the input, each block is a message of its own, and a result's totals are for the whole session.
type qwenStream struct {
	reader.LogDraft
	chat *chat.Draft
	// turnMark is where the present turn started, and turnSteps the number of responses before it.
	turnMark, turnSteps int
	// shown adds up the usage on this turn's messages, which leaves out subagents and compactions.
	shown     meter.Tokens
	delegated bool
	// total is that of the last result.
	total meter.Tokens
}

func isQwenStream(v jsonindex.Value) bool { return v.Has("qwen_code_version", "session_id") }

func newQwenStream(in *reader.Input) reader.LogReader {
	q := &qwenStream{LogDraft: reader.NewLogDraft(in, "qwen-stream")}
	q.chat = chat.On(q.Draft)
	return q
}

func (q *qwenStream) OpensAnother(v jsonindex.Value) bool {
	return q.Session != "" && isQwenStream(v) && v.Get("session_id").Text() != q.Session
}

func (q *qwenStream) Add(event jsonindex.Value) {
	q.Subagent = event.Get("parent_tool_use_id").IsSet()
	q.delegated = q.delegated || q.Subagent
	switch kind := event.Get("type").Text(); {
	case isQwenStream(event):
		if q.Working && q.Len() > q.turnMark+1 {
			q.Run.AddGap(transcripts.AllFacts, reader.UnendedProcess)
			q.Working = false
		}
		q.Session, q.Run.Dir = event.Get("session_id").Text(), event.Get("cwd").Text()
		q.SetModel(event.Get("model"))
		q.begin()
	case kind == "assistant":
		q.assistant(event.Get("message"))
	case kind == "user":
		for block := range event.At("message", "content").Items() {
			if block.Get("type").Text() == "tool_result" {
				q.chat.ToolResult(block, "")
				q.Replying = false
			}
		}
	case kind == "result" && !q.Subagent:
		q.result(event)
	}
}

func (q *qwenStream) begin() {
	if !q.Working {
		q.Working, q.turnMark, q.turnSteps, q.Replying = true, q.Len(), q.Replies, false
		q.UnrecordedHuman()
		q.Run.Failed = transcripts.Known(false)
	}
}

func (q *qwenStream) assistant(message jsonindex.Value) {
	content, spent := message.Get("content"), streamTokens(message.Get("usage"), "cache_read_input_tokens")
	if !q.Subagent {
		q.begin()
		// A request that fails is printed as a reply, and its result says that all went well.
		if spent.Total() == 0 && strings.HasPrefix(pick.Opening(content), "[API Error: ") {
			q.Run.Failed = transcripts.Known(true)
			return
		}
	}
	q.CountReply(false)
	q.shown.Add(spent)
	q.chat.AssistantContent(content)
}

func (q *qwenStream) result(event jsonindex.Value) {
	failed := event.Get("is_error").IsTrue()
	isBuiltIn := event.Get("num_turns").Raw() == "0" && !failed // A command of the program's own, such as /compress, takes no turn.
	if isBuiltIn && q.Working && q.turnMark > 0 {
		q.Rewind(q.turnMark)
		q.Replies = q.turnSteps
	}
	q.Run.Failed, q.Working = transcripts.Known(failed || q.Run.Failed.Value), false
	q.Clock.Settle(event.Get("duration_ms"))

	total := streamTokens(event.Get("usage"), "cache_read_input_tokens")
	if grown := total.Minus(q.total); grown.Total() > q.shown.Total() {
		if q.total.Recorded || q.delegated || q.shown.Total() == 0 {
			q.shown = grown
		} else {
			q.Run.AddGap(reader.SpendingFacts, "The stream's total is higher than its responses add up to, either because it "+
				"includes earlier turns of a resumed session or because some requests are not shown. Only those shown are counted.")
		}
	}
	q.Spent.Add("", q.shown)
	q.total, q.shown, q.delegated = total, meter.Tokens{}, false
}

func (q *qwenStream) End() *transcripts.Run {
	q.Spent.Add("", q.shown)
	run := reader.ExpectSubagents(q.Conclude(), 0, transcripts.FactSteps, "The stream does not show all the responses of its subagents.")
	return doubtExitCodes(run, false)
}
