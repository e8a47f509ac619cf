package opencode

import (
	"strings"

	"github.com/rescore/rescore/transcripts"
	"github.com/rescore/rescore/transcripts/internal/assemble"
	"github.com/rescore/rescore/transcripts/internal/formats/meter"
	"github.com/rescore/rescore/transcripts/internal/formats/pick"
	"github.com/rescore/rescore/transcripts/internal/formats/reader"
	"github.com/rescore/rescore/transcripts/internal/jsonindex"
)

// partLog reads the parts of messages, which OpenCode's stream and its export have in common.
type partLog struct {
	reader.LogDraft
	cost float64
	// unpriced is set by a response that has tokens and no cost.
	unpriced bool
}

// part reads a part that the assistant wrote, if it is text or a call.
func (o *partLog) part(part jsonindex.Value) {
	o.At.Line = part.Line()
	switch kind := part.Get("type").Text(); {
	case kind == "text" && isSpeech(part):
		o.Say(part.Get("text").Text())
	case kind == "tool":
		o.tool(part.Get("tool").Text(), part.Get("state"))
	}
}

// isSpeech tells the text that someone wrote from that which OpenCode added, such as an attached file.
func isSpeech(part jsonindex.Value) bool {
	return !part.Get("synthetic").IsTrue() && !part.Get("ignored").IsTrue()
}

func (o *partLog) tool(name string, state jsonindex.Value) {
	input, status := state.Get("input"), state.Get("status").Text()
	exit := state.At("metadata", "exit")
	wasKilled := exit.Raw() == "null"
	result := assemble.Result{
		Output: pick.Output(state.Any("output", "error")),
		Failed: status == "error" || pick.IsNonZero(exit) || wasKilled,
	}
	if name == "invalid" && input.Has("tool") { // OpenCode puts this tool in the place of a call that it cannot make.
		name, input, result.Failed = input.Get("tool").Text(), jsonindex.Value{}, true
	}
	answers := pick.Each(state.At("metadata", "answers"), func(answer jsonindex.Value) string { return pick.Text(answer, ", ") })
	result.Answer = strings.Join(answers, "\n")
	if start := epochMillis(state.At("time", "start")); start != 0 {
		o.Time = start
	}
	o.Call("", name, input)
	if status == "completed" || status == "error" {
		o.Settle(result)
	}
	if name == "question" {
		o.Clock.Work(o.Time)
		o.Clock.Wait(epochMillis(state.At("time", "end")))
	}
}

// step counts one response, from its closing part or from the message that holds it.
func (o *partLog) step(model string, record jsonindex.Value) {
	o.Replies++
	cost, _ := record.Get("cost").Float()
	o.cost += cost

	usage := record.Get("tokens")
	spent := meter.Tokens{Input: pick.Count(usage.Get("input")), Recorded: usage.IsObject()}
	spent = spent.WithCache(usage.At("cache", "read"), usage.At("cache", "write")).PlusCache()
	// Reasoning lies inside the output for some versions and providers, and beside it for others.
	output, reasoning := pick.Count(usage.Get("output")), pick.Count(usage.Get("reasoning"))
	if spent.Output = output; reasoning > output || pick.Count(usage.Get("total")) >= spent.Input+output+reasoning {
		spent.Output += reasoning
	}
	o.Spent.Add(model, spent)
	o.unpriced = o.unpriced || cost == 0 && spent.Total() > 0
	o.Stop(record.Any("reason", "finish"))
}

// conclude is given the number of subagents that were read.
func (o *partLog) conclude(subagents int) *transcripts.Run {
	// OpenCode writes a cost of zero for a model whose price it does not know.
	o.Run.Cost = pick.Maybe(o.cost, o.cost > 0)
	if o.unpriced && o.cost > 0 {
		o.Run.AddGap(transcripts.FactCost, reader.UnpricedResponses)
	}
	return reader.ExpectSubagents(o.Conclude(), subagents, transcripts.SubagentFacts, reader.UnshownSubagent)
}

func epochMillis(v jsonindex.Value) int64 {
	ms, _ := v.Float()
	return int64(max(0, min(ms, 1<<53)))
}
