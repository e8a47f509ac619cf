package formats

import (
	"strings"

	"github.com/rescore/rescore/transcripts"
	"github.com/rescore/rescore/transcripts/internal/jsonindex"
)

// The names of the chat APIs. A request is known to be Anthropic's only once its blocks have been read.
const (
	chatFormat      = "openai-chat"
	responsesFormat = "openai-responses"
	anthropicFormat = "anthropic"
)

// exchange is a request to a model's API and its response, either of which may be absent.
type exchange struct{ request, response jsonindex.Value }

func exchangeOf(v jsonindex.Value) exchange {
	e := exchange{request: v.Get("responses_create_params").Or(v), response: v}
	if inner := v.Get("response"); isResponse(inner) {
		e.response = inner
	}
	return e
}

// history returns the request's messages or items.
func (e exchange) history() jsonindex.Value {
	if e.request.IsArray() {
		return e.request
	}
	if e.request.Get("object").Text() == "list" {
		return e.request.Get("data")
	}
	return e.request.Any("messages", "conversation", "conversations", "input")
}

func isResponse(v jsonindex.Value) bool {
	return v.Get("choices").First().Has("message") || isAnthropicResponse(v) || isResponsesResponse(v)
}

func isAnthropicResponse(v jsonindex.Value) bool {
	return v.Has("stop_reason") && v.Get("content").IsArray()
}

func isResponsesResponse(v jsonindex.Value) bool {
	return v.Get("object").Text() == "response" || isItem(v.Get("output").First())
}

func isItem(v jsonindex.Value) bool {
	switch kind := v.Get("type").Text(); kind {
	case "message":
		return v.Has("role") && !v.Has("stop_reason")
	case "reasoning":
		return v.Any("summary", "encrypted_content").Exists()
	default:
		return (strings.HasSuffix(kind, "_call") || strings.HasSuffix(kind, "_call_output")) && v.Any("call_id", "status").Exists()
	}
}

func isMessage(v jsonindex.Value) bool {
	return v.Get("role").IsString() && (v.Has("content") || v.Has("tool_calls") || v.Has("function_call")) || v.Has("from", "value")
}

func isBareMessage(v jsonindex.Value) bool {
	return (isMessage(v) || isItem(v)) && !isAnthropicResponse(v)
}

func isResponses(v jsonindex.Value) bool {
	e := exchangeOf(v)
	if isResponsesResponse(e.response) || v.Has("responses_create_params") {
		return true
	}
	if v.Has("messages") {
		return false
	}
	for item := range e.history().Items() {
		if isItem(item) {
			return true
		}
	}
	// The cases of other evaluation tools have an input too, with the answer that they expect.
	return (isMessage(v.Get("input").First()) || v.Get("input").IsString() && v.Has("model")) && !v.Any("ideal", "target", "output").Exists()
}

func isChat(v jsonindex.Value) bool {
	e := exchangeOf(v)
	return isResponse(e.response) || isMessage(e.history().First()) && (v.Has("messages") || !v.Has("input"))
}

// readExchange reads Chat Completions, Responses and Anthropic Messages, whose messages are told apart one by one.
func readExchange(d *draft, v jsonindex.Value) *transcripts.Run {
	e := exchangeOf(v)
	d.label(v)
	if id := v.Get("id").Text(); isResponse(v) && hasAnyPrefix(id, "chatcmpl", "msg_", "resp_", "gen-") && d.Run.Case == id {
		d.Run.Case = "" // The API's name for one response is no case.
	}
	d.exchange(e)
	d.checkRow(v)
	var spent meter
	switch spent.add(d.Run.Model, e.response); {
	case spent.requests == 0:
		for message := range e.history().Items() {
			spent.addMessage(d, message)
		}
		spent.setSpendOfMessages(d)
	case isResponse(e.response) && d.replies > 1:
		d.Note("The recorded usage covers only the last call to the model, so tokens are unknown.")
	default:
		spent.setSpend(&d.Run)
	}
	return d.finishExchange()
}

// exchange reads the dialogue of a request and its response.
func (d *draft) exchange(e exchange) {
	history := e.history()
	if history.IsString() {
		d.Human(history.Text())
	}
	d.messages(history)
	if e.request.Get("previous_response_id").Or(e.response.Get("previous_response_id")).IsSet() {
		d.lacksHistory()
	}
	d.setModel(e.response.Get("model"))
	d.setModel(e.request.Get("model"))
	d.sawBlocks = d.sawBlocks || isAnthropicResponse(e.response) || e.request.Has("system", "max_tokens")
	answered := d.replying
	d.replying = false
	for message := range e.answer {
		d.message(message)
		d.replying = d.replying || isHostedResult(message)
	}
	if answer := e.response.Get("response"); answer.IsString() && !answered && isMessage(history.First()) {
		d.reply(true)
		d.Say(answer.Text())
	} else if !answered && !d.replying {
		d.preferred(e.request)
	}
	if reason := e.response.Get("choices").First().Get("finish_reason").Text(); reason == "tool_calls" || reason == "function_call" {
		d.suspect(&d.unread.likely, "the response stopped for a call that it does not hold")
	}
	if e.response.Get("error").IsObject() || e.response.Get("status").Text() == "failed" {
		d.Run.Failed = known(true)
	}
	if status := e.response.Get("status").Text(); isResponsesResponse(e.response) && (status == "in_progress" || status == "queued") {
		d.Run.AddGap(transcripts.AllFacts, "The response was saved before it had finished.")
	}
}

// answer yields the messages or items of the response.
func (e exchange) answer(yield func(jsonindex.Value) bool) {
	if message := e.response.Get("choices").First().Get("message"); message.Exists() {
		yield(message)
	} else if isAnthropicResponse(e.response) {
		yield(e.response)
	} else if isResponsesResponse(e.response) {
		e.response.Get("output").Items()(yield)
	}
}

// finishExchange is finishChat for the chat APIs.
func (d *draft) finishExchange() *transcripts.Run {
	if d.sawBlocks && d.Run.Format == chatFormat {
		d.Run.Format = anthropicFormat
	}
	return d.finishGeneralChat()
}

// finishChat finishes a run that was read as a list of messages. It returns nil if there were none.
func (d *draft) finishChat() *transcripts.Run {
	if d.Len() == 0 && !d.Run.Failed.Value && !d.unreadable {
		d.damage(d.in.problem(d.Run.Position.Line, "it holds no message from a user or an assistant; mend or remove it"))
		return nil
	}
	d.Run.Steps = maybe(d.replies, !d.unreadable)
	return d.finish()
}

// messageLines reads a conversation that is saved as one message a line.
type messageLines struct {
	logDraft
	spent meter
}

func newMessageLines(in *Input) logReader {
	return &messageLines{logDraft: newLogDraft(in, chatFormat)}
}

// opensAnother sees where conversations that share a system prompt were joined.
func (m *messageLines) opensAnother(v jsonindex.Value) bool {
	return m.replies > 0 && len(m.lines) > 0 && m.lines[0] == v.Raw() && v.Get("role").Text() == systemRole
}

func (m *messageLines) add(v jsonindex.Value) {
	switch {
	case isMessage(v) || isItem(v) || m.in.role(v.Get("role").Text()) != "" && v.Any("parts", "text", "message").IsSet():
		m.message(v)
		m.setModel(v.Get("model"))
		m.spent.addMessage(m.draft, v)
	case isToolType(v.Get("type").Text()) || m.in.role(v.Get("role").Text()) == toolRole:
		m.suspect(&m.unread.sure, "a line holds tool use in an unknown form")
	case isToolPart(v):
		m.suspect(&m.unread.likely, "a line holds tool use in an unknown form")
	}
}

func (m *messageLines) finish() *transcripts.Run {
	m.spent.setSpendOfMessages(m.draft)
	run := m.finishExchange()
	if run != nil && endsInToolUse(run) {
		run.AddGap(transcripts.AllFacts, "The log stops in the middle of a turn, so how the run ended is unknown.")
		run.Failed = transcripts.Maybe[bool]{}
	}
	return run
}

// endsInToolUse reports a run whose last act is a call, other than one with which an agent ends its turn.
func endsInToolUse(run *transcripts.Run) bool {
	if len(run.Turns.Value) == 0 {
		return false
	}
	turn := run.Turns.Value[len(run.Turns.Value)-1]
	if len(turn.Calls) == 0 || len(turn.Messages) > 0 && turn.Messages[len(turn.Messages)-1].CallsBefore == len(turn.Calls) {
		return false
	}
	last := turn.Calls[len(turn.Calls)-1]
	return last.Kind != transcripts.KindAsk && !endsTurn(last.Name)
}

// endsTurn reports a tool that an agent calls to hand in its work.
func endsTurn(tool string) bool {
	return containsAny(strings.ToLower(tool), "finish", "submit", "complet", "final", "done", "terminate", "structuredoutput")
}
