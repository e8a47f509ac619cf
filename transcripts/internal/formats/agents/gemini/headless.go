package gemini

import (
	"strings"

	"github.com/rescore/rescore/transcripts"
	"github.com/rescore/rescore/transcripts/internal/assemble"
	"github.com/rescore/rescore/transcripts/internal/formats/meter"
	"github.com/rescore/rescore/transcripts/internal/formats/pick"
	"github.com/rescore/rescore/transcripts/internal/formats/reader"
	"github.com/rescore/rescore/transcripts/internal/jsonindex"
)

// Stream is what `gemini -o stream-json` prints.
var Stream = reader.Format{Name: "gemini-stream", Matches: isGeminiStream, Log: newGeminiStream}

// JSON is what `gemini -o json` prints.
var JSON = reader.Format{Name: "gemini-json", Matches: isGeminiJSON, Row: readGeminiJSON, Detail: reader.SummaryOnly}

// doubtExitCodes marks the commands whose result is what Gemini CLI or Qwen Code showed the human. That is only what the
// command printed, and gives the exit code only where it printed nothing.
func doubtExitCodes(run *transcripts.Run, onlySubagents bool) *transcripts.Run {
	for i := range run.Calls.Value {
		call := &run.Calls.Value[i]
		if seemsFine := call.Kind == transcripts.KindShell && call.Answered && !call.Failed; seemsFine && (call.Subagent || !onlySubagents) {
			call.Failed = strings.HasPrefix(call.Output.Raw(), `"Command exited with code: `)
			call.OutcomeUnknown = !call.Failed
		}
	}
	return run
}

// geminiStream reads what `gemini -o stream-json` prints. Each process opens with an init event and ends with a result,
// whose totals are for that process alone and include its subagents.
type geminiStream struct {
	reader.LogDraft
	// speaking is set while the latest event was a message of the model's, which the next may carry on.
	speaking bool
	// calls counts the calls in the stream, and countedCalls those that the results report.
	calls, countedCalls int
}

func isGeminiStream(v jsonindex.Value) bool {
	switch v.Get("type").Text() {
	case "init":
		return v.Has("session_id", "model")
	case "tool_use":
		return v.Has("tool_name", "tool_id")
	}
	return false
}

func newGeminiStream(in *reader.Input) reader.LogReader {
	return &geminiStream{LogDraft: reader.NewLogDraft(in, "gemini-stream")}
}

func (g *geminiStream) OpensAnother(v jsonindex.Value) bool {
	return g.Session != "" && v.Get("type").Text() == "init" && v.Get("session_id").Text() != g.Session
}

func (g *geminiStream) Add(event jsonindex.Value) {
	g.Time = pick.Millis(event.Get("timestamp"))
	kind := event.Get("type").Text()
	spoken := kind == "message" && event.Get("role").Text() == "assistant"
	if spoken || kind == "tool_use" {
		g.CountReply(false)
		g.Working = true
	}
	switch {
	case spoken && g.speaking && event.Get("delta").IsTrue():
		g.SayMore(event.Get("content").Text())
	case spoken:
		g.Say(event.Get("content").Text())
	case kind == "init":
		g.StartProcess(event)
		g.Clock.Prompt(g.Time)
	case kind == "message":
		g.StreamedPrompt(event.Get("content").Text())
		g.Replying = false
	case kind == "tool_use":
		g.Call(event.Get("tool_id").Text(), event.Get("tool_name").Text(), event.Get("parameters"))
		g.calls++
	case kind == "tool_result":
		output := event.Get("output").Or(event.At("error", "message"))
		g.Result(event.Get("tool_id").Text(), assemble.Result{Output: pick.Output(output), Failed: event.Get("status").Text() != "success"})
		g.Replying = false
	case kind == "error" && strings.HasPrefix(event.Get("message").Text(), "Loop detected"):
		g.Run.AddGap(reader.SpendingFacts, "The program stopped the model in a loop, and the tokens of that response may not have been counted.")
	case kind == "result":
		g.result(event)
	}
	g.speaking = spoken
	g.Clock.Work(g.Time)
}

func (g *geminiStream) result(event jsonindex.Value) {
	g.Run.Failed, g.Working, g.Replying = transcripts.Known(event.Get("status").Text() != "success"), false, false
	stats := event.Get("stats")
	g.countedCalls += pick.Count(stats.Get("tool_calls"))
	if pick.Count(stats.Get("duration_ms")) > 0 { // It is zero after an error.
		g.Clock.Settle(stats.Get("duration_ms"))
	}
	var spent meter.Ledger
	for model, usage := range stats.Get("models").Members() {
		spent.Add(model, streamTokens(usage, "cached"))
	}
	if spent == nil {
		spent.Add("", streamTokens(stats, "cached"))
	}
	g.Spent.Merge(spent)
}

func streamTokens(usage jsonindex.Value, cachedKey string) meter.Tokens {
	return tokensWithin(usage, "input_tokens", cachedKey, "output_tokens", "total_tokens")
}

// tokensWithin reads the counts under these keys. The output may leave out the model's thoughts, which the total includes.
func tokensWithin(usage jsonindex.Value, input, cached, output, total string) (spent meter.Tokens) {
	spent.Input, spent.Recorded = usage.Get(input).Count()
	spent.Cached, spent.HasCached = usage.Get(cached).Count()
	spent.Output = max(pick.Count(usage.Get(output)), pick.Count(usage.Get(total))-spent.Input)
	return spent
}

func (g *geminiStream) End() *transcripts.Run {
	if g.Len() == 0 {
		g.Say("")
	}
	if g.Session == "" {
		g.LacksStart(reader.MissingOpening)
	}
	const unshown = transcripts.SubagentFacts &^ reader.SpendingFacts
	run := reader.ExpectSubagents(g.Conclude(), 0, unshown, reader.UnshownSubagent)
	if g.countedCalls > g.calls {
		run.AddGap(unshown, reader.UnshownSubagent)
	}
	return doubtExitCodes(run, false)
}

// isGeminiJSON recognises what `gemini -o json` prints: the answer and totals, or an error alone.
func isGeminiJSON(v jsonindex.Value) bool {
	isErrorAlone := v.Has("session_id") && !v.Has("type") && v.Get("error").Has("type", "message", "code")
	return v.Get("stats").Has("models", "tools") || isErrorAlone
}

func readGeminiJSON(d *reader.Draft, v jsonindex.Value) *transcripts.Run {
	d.Say(v.Get("response").Text())
	d.Run.Failed = transcripts.Known(v.Get("error").IsSet())
	var spent meter.Ledger
	most := 0
	for model, stats := range v.At("stats", "models").Members() {
		used := geminiTokens(stats.Get("tokens"), "prompt", "candidates")
		spent.Add(model, used)
		// Small models route and summarise, so the run's model is the one with the main role, or else the busiest.
		roles := stats.Get("roles")
		if (roles.Has("main") || !roles.Exists()) && used.Total() > most {
			most, d.Run.Model = used.Total(), model
		}
		for role, requests := range roles.Members() {
			if role == "main" || role == "subagent" {
				d.Run.Steps = transcripts.Known(d.Run.Steps.Value + pick.Count(requests.Get("totalRequests")) - pick.Count(requests.Get("totalErrors")))
			}
		}
	}
	spent.SetTokens(&d.Run)
	calls, counted := v.At("stats", "tools", "totalCalls").Count()
	d.NoCalls = !counted || calls > 0
	return d.Finish()
}
