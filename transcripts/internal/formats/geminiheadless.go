package formats

import (
	"strings"

	"github.com/rescore/rescore/transcripts"
	"github.com/rescore/rescore/transcripts/internal/assemble"
	"github.com/rescore/rescore/transcripts/internal/jsonindex"
)

// geminiStream reads what `gemini -o stream-json` prints. Each process opens with an init event and ends with a result,
// whose totals are for that process alone and include its subagents.
type geminiStream struct {
	logDraft
	session string
	clock   clock
	spent   ledger
	// pieces are those of the message that is arriving, which started at piecesAt.
	pieces   []string
	piecesAt transcripts.Position
	// open is set from the start of a process until its result.
	open bool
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

func newGeminiStream(in *Input) logReader {
	return &geminiStream{logDraft: newLogDraft(in, "gemini-stream")}
}

func (g *geminiStream) opensAnother(v jsonindex.Value) bool {
	return g.session != "" && v.Get("type").Text() == "init" && v.Get("session_id").Text() != g.session
}

func (g *geminiStream) add(event jsonindex.Value) {
	g.Time = millis(event.Get("timestamp"))
	kind := event.Get("type").Text()
	spoken := kind == "message" && event.Get("role").Text() == "assistant"
	if !spoken || !event.Get("delta").IsTrue() {
		g.flush()
	}
	if spoken || kind == "tool_use" {
		if !g.replying {
			g.replies++
		}
		g.replying, g.open = true, true
	}
	switch {
	case spoken:
		if len(g.pieces) == 0 {
			g.piecesAt = g.At
		}
		g.pieces = append(g.pieces, event.Get("content").Text())
	case kind == "init":
		if g.open {
			g.Run.AddGap(transcripts.AllFacts, unendedProcess)
		}
		g.session, g.open = event.Get("session_id").Text(), true
		g.setModel(event.Get("model"))
		g.clock.prompt(g.Time)
	case kind == "message":
		g.Human(event.Get("content").Text())
		g.replying = false
	case kind == "tool_use":
		g.Call(event.Get("tool_id").Text(), event.Get("tool_name").Text(), event.Get("parameters"))
		g.calls++
	case kind == "tool_result":
		output := event.Get("output").Or(event.At("error", "message"))
		g.Result(event.Get("tool_id").Text(), assemble.Result{Output: outputOf(output), Failed: event.Get("status").Text() != "success"})
		g.replying = false
	case kind == "error" && strings.HasPrefix(event.Get("message").Text(), "Loop detected"):
		g.Run.AddGap(spendingFacts, "The program stopped the model in a loop, and the tokens of that response may not have been counted.")
	case kind == "result":
		g.result(event)
	}
	g.clock.work(g.Time)
}

// flush ends the message that is arriving.
func (g *geminiStream) flush() {
	if len(g.pieces) > 0 {
		at := g.At
		g.At = g.piecesAt
		g.Say(strings.Join(g.pieces, ""))
		g.At, g.pieces = at, g.pieces[:0]
	}
}

func (g *geminiStream) result(event jsonindex.Value) {
	g.Run.Failed, g.open, g.replying = known(event.Get("status").Text() != "success"), false, false
	stats := event.Get("stats")
	g.countedCalls += count(stats.Get("tool_calls"))
	if count(stats.Get("duration_ms")) > 0 { // It is zero after an error.
		g.clock.settle(stats.Get("duration_ms"))
	}
	byModel := false
	for model, usage := range stats.Get("models").Members() {
		g.spent.add(model, geminiStreamTokens(usage))
		byModel = true
	}
	if !byModel {
		g.spent.add("", geminiStreamTokens(stats))
	}
}

func geminiStreamTokens(stats jsonindex.Value) tokens {
	return tokensWithin(stats.Get("input_tokens"), stats.Get("cached"), stats.Get("output_tokens"), stats.Get("total_tokens"))
}

// tokensWithin reads counts whose output may leave out the model's thoughts, which the total always includes.
func tokensWithin(input, cached, output, total jsonindex.Value) tokens {
	var spent tokens
	spent.input, spent.recorded = input.Count()
	spent.cached, spent.hasCached = cached.Count()
	spent.output = max(count(output), count(total)-spent.input)
	return spent
}

func (g *geminiStream) finish() *transcripts.Run {
	if g.flush(); g.Len() == 0 {
		g.Say("")
	}
	if g.open {
		g.stopsMidTurn()
	}
	g.spent.setTokens(&g.Run)
	g.Run.Seconds, g.Run.Steps = g.clock.seconds(), known(g.replies)
	run := g.Finish()
	if delegations(run) > 0 || g.countedCalls > g.calls {
		run.AddGap(transcripts.SubagentFacts&^spendingFacts, unshownSubagent)
	}
	for i := range run.Calls.Value {
		doubtExitCode(&run.Calls.Value[i])
	}
	return run
}

// isGeminiJSON recognises what `gemini -o json` prints: the answer and totals, or an error alone.
func isGeminiJSON(v jsonindex.Value) bool {
	return v.Get("stats").Has("models", "tools") || v.Has("session_id") && !v.Has("type") && v.Get("error").Has("type", "message", "code")
}

func readGeminiJSON(d *draft, v jsonindex.Value) *transcripts.Run {
	d.Say(v.Get("response").Text())
	d.Run.Failed = known(v.Get("error").IsSet())
	var spent ledger
	most := 0
	for model, stats := range v.At("stats", "models").Members() {
		used := geminiTokens(stats.Get("tokens"), "prompt", "candidates")
		spent.add(model, used)
		// Small models route and summarise, so the run's model is the one with the main role, or else the busiest.
		roles := stats.Get("roles")
		if (roles.Has("main") || !roles.Exists()) && used.total() > most {
			most, d.Run.Model = used.total(), model
		}
		for role, requests := range roles.Members() {
			if role == "main" || role == "subagent" {
				d.Run.Steps = known(d.Run.Steps.Value + count(requests.Get("totalRequests")) - count(requests.Get("totalErrors")))
			}
		}
	}
	spent.setTokens(&d.Run)
	if calls, ok := v.At("stats", "tools", "totalCalls").Count(); ok && calls == 0 {
		return d.Finish()
	}
	return d.FinishWithoutCalls()
}
