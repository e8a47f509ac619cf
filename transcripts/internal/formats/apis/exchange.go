// Package apis reads what was sent to the chat APIs and what came back, and the data sets in their form.
package apis

import (
	"slices"

	"github.com/rescore/rescore/transcripts"
	"github.com/rescore/rescore/transcripts/internal/formats/chat"
	"github.com/rescore/rescore/transcripts/internal/formats/pick"
	"github.com/rescore/rescore/transcripts/internal/formats/reader"
	"github.com/rescore/rescore/transcripts/internal/jsonindex"
)

// Responses is a request to OpenAI's Responses API, its response, or both.
var Responses = reader.Format{Name: responsesFormat, Matches: isResponses, Row: chat.Rows(readExchange)}

// Chat is the same for Chat Completions and Anthropic's Messages.
var Chat = reader.Format{Name: chatFormat, Matches: isChat, Row: chat.Rows(readExchange)}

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
	return v.Get("object").Text() == "response" || chat.IsItem(v.Get("output").First())
}

func isBareMessage(v jsonindex.Value) bool {
	return (chat.IsMessage(v) || chat.IsItem(v)) && !isAnthropicResponse(v)
}

func isResponses(v jsonindex.Value) bool {
	e := exchangeOf(v)
	if isResponsesResponse(e.response) || v.Has("responses_create_params") {
		return true
	}
	// The cases of other evaluation tools have an input too, with the answer that they expect.
	hasInput := chat.IsMessage(v.Get("input").First()) || v.Get("input").IsString() && v.Has("model")
	isRequest := hasInput && !v.Any("ideal", "target", "output").Exists()
	return !v.Has("messages") && (isRequest || e.history().Find(chat.IsItem).Exists())
}

func isChat(v jsonindex.Value) bool {
	e := exchangeOf(v)
	isTestCase := v.Has("input") && !v.Has("messages")
	return isResponse(e.response) || chat.IsMessage(e.history().First()) && !isTestCase
}

// readExchange reads Chat Completions, Responses and Anthropic Messages, whose messages are told apart one by one.
func readExchange(d *chat.Draft, v jsonindex.Value) *transcripts.Run {
	e := exchangeOf(v)
	d.Label(v)
	d.AnyWriter = true
	if id := v.Get("id").Text(); isResponse(v) && pick.StartsWith(id, "chatcmpl", "msg_", "resp_", "gen-") && d.Run.Case == id {
		d.Run.Case = "" // The API's name for one response is no case.
	}
	e.read(d)
	d.CheckRow(v)
	var spent messageUsage
	switch {
	case !e.response.Get("usage").IsObject():
		for message := range e.history().Items() {
			spent.add(d.Draft, message)
		}
		spent.charge(d.Draft)
	case isResponse(e.response) && d.Replies > 1:
		d.Note("The recorded usage covers only the last call to the model, so tokens are unknown.")
	default:
		spent.add(d.Draft, e.response)
		spent.bill.Charge(&d.Run, 1)
	}
	return finish(d)
}

// read reads the dialogue of a request and its response.
func (e exchange) read(d *chat.Draft) {
	history := e.history()
	if history.IsString() {
		d.Human(history.Text())
	}
	d.Messages(history)
	if e.request.Get("previous_response_id").Or(e.response.Get("previous_response_id")).IsSet() {
		d.LacksHistory()
	}
	d.SetModel(e.response.Get("model"))
	d.SetModel(e.request.Get("model"))
	d.SawBlocks = d.SawBlocks || isAnthropicResponse(e.response) || e.request.Has("system", "max_tokens")
	answered := d.Replying
	d.Replying = false
	for _, message := range e.answer() {
		d.Message(message)
		// The API produces these results itself, in the middle of one response.
		d.Replying = d.Replying || slices.Contains([]string{"shell_call_output", "tool_search_output"}, message.Get("type").Text())
	}
	if answer := e.response.Get("response"); answer.IsString() && !answered && chat.IsMessage(history.First()) {
		d.CountReply(true)
		d.Say(answer.Text())
	} else if !answered && !d.Replying {
		preferred(d, e.request)
	}
	reason := e.response.Get("choices").First().Get("finish_reason")
	if isResponse(e.response) {
		d.Stop(reason.Or(e.response.Any("stop_reason", "status")))
	}
	if reason.Text() == "tool_calls" || reason.Text() == "function_call" {
		d.Suspect(&d.Unread.Likely, "the response stopped for a call that it does not hold")
	}
	if e.response.Get("error").IsObject() || e.response.Get("status").Text() == "failed" {
		d.Run.Failed = transcripts.Known(true)
	}
	if status := e.response.Get("status").Text(); isResponsesResponse(e.response) && (status == "in_progress" || status == "queued") {
		d.Run.AddGap(transcripts.AllFacts, "The response was saved before it had finished.")
	}
}

// answer returns the messages or items of the response.
func (e exchange) answer() []jsonindex.Value {
	switch message := e.response.Get("choices").First().Get("message"); {
	case message.Exists():
		return []jsonindex.Value{message}
	case isAnthropicResponse(e.response):
		return []jsonindex.Value{e.response}
	case isResponsesResponse(e.response):
		return e.response.Get("output").List()
	}
	return nil
}

// finish corrects the format of a chat whose blocks have shown it to be Anthropic's.
func finish(d *chat.Draft) *transcripts.Run {
	if d.SawBlocks && d.Run.Format == chatFormat {
		d.Run.Format = anthropicFormat
	}
	return d.Finish()
}
