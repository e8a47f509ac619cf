package formats

import (
	"strings"

	"github.com/rescore/rescore/transcripts"
	"github.com/rescore/rescore/transcripts/internal/jsonindex"
)

// qwenStream reads what `qwen -o stream-json` prints. It has the shape of Claude Code's stream and other meanings:
// the cache lies inside the input, each block is a message of its own, and a result's totals are for the whole session.
type qwenStream struct {
	logDraft
	session string
	// open is set from the start of a turn, at turnMark, until its result. turnSteps is the number of responses before it.
	open                bool
	turnMark, turnSteps int
	// shown adds up the usage on this turn's messages, which leaves out subagents and compactions.
	shown     tokens
	delegated bool
	// total is that of the last result, and spent what the turns in this stream used.
	total, spent tokens
}

func isQwenStream(v jsonindex.Value) bool { return v.Has("qwen_code_version", "session_id") }

func newQwenStream(in *Input) logReader { return &qwenStream{logDraft: newLogDraft(in, "qwen-stream")} }

func (q *qwenStream) opensAnother(v jsonindex.Value) bool {
	return q.session != "" && isQwenStream(v) && v.Get("session_id").Text() != q.session
}

func (q *qwenStream) add(event jsonindex.Value) {
	q.Subagent = event.Get("parent_tool_use_id").IsSet()
	q.delegated = q.delegated || q.Subagent
	switch kind := event.Get("type").Text(); {
	case isQwenStream(event):
		if q.open && q.Len() > q.turnMark+1 {
			q.Run.AddGap(transcripts.AllFacts, unendedProcess)
			q.open = false
		}
		q.session, q.Run.Dir = event.Get("session_id").Text(), event.Get("cwd").Text()
		q.setModel(event.Get("model"))
		q.begin()
	case kind == "assistant":
		q.assistant(event.Get("message"))
	case kind == "user":
		for block := range event.At("message", "content").Items() {
			if block.Get("type").Text() == "tool_result" {
				q.toolResult(block, "")
				q.replying = false
			}
		}
	case kind == "result" && !q.Subagent:
		q.result(event)
	}
}

func (q *qwenStream) begin() {
	if !q.open {
		q.open, q.turnMark, q.turnSteps, q.replying = true, q.Len(), q.replies, false
		q.UnrecordedHuman()
		q.Run.Failed = known(false)
	}
}

func qwenStreamTokens(usage jsonindex.Value) tokens {
	return tokensWithin(usage.Get("input_tokens"), usage.Get("cache_read_input_tokens"), usage.Get("output_tokens"), usage.Get("total_tokens"))
}

func (q *qwenStream) assistant(message jsonindex.Value) {
	content, spent := message.Get("content"), qwenStreamTokens(message.Get("usage"))
	if !q.Subagent {
		q.begin()
		// A request that fails is printed as a reply, and its result says that all went well.
		if spent.total() == 0 && strings.HasPrefix(opening(content), "[API Error: ") {
			q.Run.Failed = known(true)
			return
		}
	}
	if !q.replying {
		q.replies++
	}
	q.replying = true
	q.shown.add(spent)
	q.assistantContent(content)
}

func (q *qwenStream) result(event jsonindex.Value) {
	failed := event.Get("is_error").IsTrue()
	if turns, ok := event.Get("num_turns").Count(); ok && turns == 0 && !failed && q.open && q.turnMark > 0 {
		q.Rewind(q.turnMark) // This was a command of the program's own, such as /compress.
		q.replies = q.turnSteps
	}
	q.Run.Failed, q.open = known(failed || q.Run.Failed.Value), false
	if seconds := secondsOfMillis(event.Get("duration_ms")); seconds.Known {
		q.Run.Seconds = known(q.Run.Seconds.Value + seconds.Value)
	}

	total := qwenStreamTokens(event.Get("usage"))
	switch grown := total.minus(q.total); {
	case grown.total() <= q.shown.total():
		q.spent.add(q.shown)
	case q.total.recorded || q.delegated || q.shown.total() == 0:
		q.spent.add(grown)
	default:
		q.spent.add(q.shown)
		q.Run.AddGap(spendingFacts, "The stream's total is higher than its responses add up to, either because it "+
			"includes earlier turns of a resumed session or because some requests are not shown. Only those shown are counted.")
	}
	q.total, q.shown, q.delegated = total, tokens{}, false
}

func (q *qwenStream) finish() *transcripts.Run {
	if q.open {
		q.stopsMidTurn()
	}
	q.spent.add(q.shown)
	q.Run.Tokens, q.Run.Steps = q.spent.usage(), known(q.replies)
	run := q.Finish()
	if delegations(run) > 0 {
		run.AddGap(transcripts.FactSteps, "The stream does not show all the responses of its subagents.")
	}
	for i := range run.Calls.Value {
		doubtExitCode(&run.Calls.Value[i])
	}
	return run
}
