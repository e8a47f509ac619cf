package cursor

import (
	"slices"
	"strings"

	"github.com/rescore/rescore/transcripts"
	"github.com/rescore/rescore/transcripts/internal/assemble"
	"github.com/rescore/rescore/transcripts/internal/formats/chat"
	"github.com/rescore/rescore/transcripts/internal/formats/meter"
	"github.com/rescore/rescore/transcripts/internal/formats/pick"
	"github.com/rescore/rescore/transcripts/internal/formats/reader"
	"github.com/rescore/rescore/transcripts/internal/jsonindex"
)

// Stream is what `cursor-agent -p` prints as stream-json, and JSON its result alone.
var (
	Stream = reader.Format{Name: "cursor-stream", Matches: isStream, Log: newStream}
	JSON   = reader.Format{Name: "cursor-json", Matches: isResult, Row: readResult, Detail: reader.SummaryOnly}
)

type stream struct {
	reader.LogDraft
	// started holds the arguments of the calls that have not ended, which the event that ends one may lack.
	started map[string]string
	// speaking is set while a message is arriving, and inDeltas if that comes in pieces, under --stream-partial-output,
	// which then repeats them as a whole.
	speaking, inDeltas bool
	// unmetered is set by a result that has no usage.
	unmetered bool
}

// isStream tells Cursor's first event from Claude Code's, which lists the tools.
func isStream(v jsonindex.Value) bool {
	if v.Get("subtype").Text() == "init" {
		return slices.Contains([]string{"login", "env", "flag"}, v.Get("apiKeySource").Text()) && !v.Has("tools")
	}
	return v.Get("type").Text() == "tool_call" && v.Has("call_id", "tool_call")
}

func isResult(v jsonindex.Value) bool {
	isCursors := v.Get("usage").Has("cacheReadTokens") || v.Has("request_id", "duration_api_ms") && !v.Has("num_turns")
	return v.Get("type").Text() == "result" && isCursors
}

// readResult takes all that the model said for the answer, because the result joins its messages with nothing between.
func readResult(d *reader.Draft, v jsonindex.Value) *transcripts.Run {
	d.NoCalls, d.Run.Failed = true, transcripts.Known(v.Get("is_error").IsTrue())
	d.Run.Tokens, d.Run.Seconds = tokensOf(v.Get("usage")).Usage(), pick.SecondsOfMillis(v.Get("duration_ms"))
	if !d.Run.Failed.Value {
		d.Say(v.Get("result").Text())
	}
	return d.Finish()
}

// tokensOf reads counts whose input leaves out the cache.
func tokensOf(usage jsonindex.Value) meter.Tokens {
	spent := meter.FromCounts(usage.Get("inputTokens"), usage.Get("outputTokens"))
	return spent.WithCache(usage.Get("cacheReadTokens"), usage.Get("cacheWriteTokens")).PlusCache()
}

func newStream(in *reader.Input) reader.LogReader {
	s := &stream{LogDraft: reader.NewLogDraft(in, "cursor-stream"), started: map[string]string{}}
	s.Working, s.Uncounted = true, true
	return s
}

func (s *stream) OpensAnother(v jsonindex.Value) bool {
	return s.Session != "" && v.Get("subtype").Text() == "init" && v.Get("session_id").Text() != s.Session
}

func (s *stream) Add(event jsonindex.Value) {
	switch kind, message := event.Get("type").Text(), event.Get("message"); {
	case kind == "system" && event.Get("subtype").Text() == "init":
		s.StartProcess(event)
		s.speaking = false
	case kind == "user":
		s.StreamedPrompt(pick.Text(message.Get("content"), "\n"))
		s.speaking = false
	case kind == "assistant" && chat.IsToolPart(message):
		s.Run.AddGap(reader.CallFacts, chat.UnreadCalls)
	case kind == "assistant":
		s.say(pick.Text(message.Get("content"), ""), event.Has("timestamp_ms") && !event.Has("model_call_id"))
	case kind == "tool_call":
		before := s.Len()
		s.call(event)
		s.speaking = s.speaking && s.Len() == before
	case kind == "result":
		s.Run.Failed, s.Working, s.speaking = transcripts.Known(event.Get("is_error").IsTrue()), false, false
		s.Spent.Add(s.Run.Model, tokensOf(event.Get("usage")))
		s.unmetered = s.unmetered || !event.Get("usage").IsSet()
		s.Clock.Settle(event.Get("duration_ms"))
	}
}

// say adds a piece to the message that is arriving, or starts one.
func (s *stream) say(piece string, isDelta bool) {
	switch {
	case !s.speaking:
		s.Say(piece)
	case isDelta || !s.inDeltas:
		s.SayMore(piece)
	default:
		return
	}
	s.speaking, s.inDeltas = true, isDelta
}

// call reads an event that starts or ends a call.
func (s *stream) call(event jsonindex.Value) {
	id := event.Get("call_id").Or(event.At("tool_call", "toolCallId")).Text()
	name, call := toolIn(event.Get("tool_call"))
	args, result := call.Any("args", "arguments").Or(jsonindex.Parse(s.started[id])), call.Get("result")
	// Some models use an id again, once its call has ended.
	isNew := event.Get("subtype").Text() == "started" && s.started[id] == ""
	s.started[id] = args.Raw()
	switch name {
	case "function":
		name = call.Get("name").Text()
	case "mcp":
		name, args = "mcp__"+args.Get("providerIdentifier").Text()+"__"+args.Get("toolName").Text(), args.Get("args")
	case "shell": // Its other arguments are the program's own, and differ between two calls that are alike.
		args = assemble.Arguments(func(key string) bool { return key == "command" || key == "workingDirectory" || key == "isBackground" }, args)
	default:
		edited := assemble.Arguments(func(key string) bool { return key == "afterFullFileContent" }, result.Get("success"))
		args = assemble.Arguments(func(key string) bool { return key != "toolCallId" }, args, edited)
	}
	if isNew {
		s.Call(id, name, args)
	} else {
		s.Restate(id, name, args)
	}
	// A result has one key, which says how the call ended.
	for outcome, details := range result.Members() {
		if details.IsObject() {
			output := pick.Output(details.Any("content", "interleavedOutput", "reason", "message").Or(details))
			if !details.Has("interleavedOutput") && details.Any("stdout", "stderr").Exists() {
				output = transcripts.Plain(details.Get("stdout").Text() + details.Get("stderr").Text())
			}
			failed := outcome != "success" || pick.IsNonZero(details.Get("exitCode")) || details.Get("isError").IsTrue()
			s.Settle(assemble.Result{Output: output, Failed: failed, Skipped: true})
			delete(s.started, id)
			return
		}
	}
}

// toolIn reads a call whose tool's name is a key, as in {"readToolCall": {…}}.
func toolIn(v jsonindex.Value) (name string, call jsonindex.Value) {
	for key, member := range v.Members() {
		if name, found := strings.CutSuffix(key, "ToolCall"); found || key == "function" {
			return name, member
		}
	}
	return "", jsonindex.Value{}
}

func (s *stream) End() *transcripts.Run {
	if s.IsSilent() {
		return nil
	}
	if s.Session == "" {
		s.LacksStart(reader.MissingOpening)
	}
	if s.unmetered && s.Spent.Sum().Total() > 0 {
		s.Run.AddGap(reader.SpendingFacts, reader.UnmeteredRequests)
	}
	return reader.ExpectSubagents(s.Conclude(), 0, transcripts.SubagentFacts, reader.UnshownSubagent)
}
