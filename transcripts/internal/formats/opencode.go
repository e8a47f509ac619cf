package formats

import (
	"strings"

	"github.com/rescore/rescore/transcripts"
	"github.com/rescore/rescore/transcripts/internal/assemble"
	"github.com/rescore/rescore/transcripts/internal/jsonindex"
)

// openCodeLog reads the parts of messages, which OpenCode's stream and its export have in common.
type openCodeLog struct {
	logDraft
	session string
	clock   clock
	spent   ledger
	cost    float64
	// working is set while the model owes a response.
	working bool
}

// part reads a part that the assistant wrote, if it is text or a call.
func (o *openCodeLog) part(part jsonindex.Value) {
	switch part.Get("type").Text() {
	case "text":
		if isOpenCodeSpeech(part) {
			o.Say(part.Get("text").Text())
		}
	case "tool":
		o.tool(part.Get("tool").Text(), part.Get("state"))
	}
}

// isOpenCodeSpeech tells the text that someone wrote from that which OpenCode added, such as an attached file.
func isOpenCodeSpeech(part jsonindex.Value) bool {
	return !part.Get("synthetic").IsTrue() && !part.Get("ignored").IsTrue()
}

func (o *openCodeLog) tool(name string, state jsonindex.Value) {
	input, status := state.Get("input"), state.Get("status").Text()
	exit := state.At("metadata", "exit") // It is null for a command that was killed.
	result := assemble.Result{
		Output: outputOf(state.Any("output", "error")),
		Failed: status == "error" || isNonZero(exit) || exit.Exists() && !exit.IsSet(),
	}
	if name == "invalid" && input.Has("tool") { // OpenCode puts this tool in the place of a call that it cannot make.
		name, input, result.Failed = input.Get("tool").Text(), jsonindex.Value{}, true
	}
	var answers []string
	for answer := range state.At("metadata", "answers").Items() {
		answers = append(answers, textOf(answer, ", "))
	}
	result.Answer = strings.Join(answers, "\n")
	if start := epochMillis(state.At("time", "start")); start != 0 {
		o.Time = start
	}
	o.Call("", name, input)
	if status == "completed" || status == "error" {
		o.Settle(result)
	}
	if name == "question" {
		o.clock.work(o.Time)
		o.clock.wait(epochMillis(state.At("time", "end")))
	}
}

// step counts one response, from its closing part or from the message that holds it.
func (o *openCodeLog) step(model string, record jsonindex.Value) {
	o.replies++
	cost, _ := record.Get("cost").Float()
	o.cost += cost

	usage := record.Get("tokens")
	var spent tokens
	spent.cached, spent.hasCached = usage.At("cache", "read").Count()
	spent.written, spent.hasWritten = usage.At("cache", "write").Count()
	spent.input, spent.recorded = count(usage.Get("input"))+spent.cached+spent.written, usage.IsObject()
	// Reasoning lies inside the output for some versions and providers, and beside it for others.
	output, reasoning := count(usage.Get("output")), count(usage.Get("reasoning"))
	if spent.output = output; reasoning > output || count(usage.Get("total")) >= spent.input+output+reasoning {
		spent.output += reasoning
	}
	o.spent.add(model, spent)
}

func (o *openCodeLog) conclude() *transcripts.Run {
	if o.working {
		o.stopsMidTurn()
	}
	o.spent.setTokens(&o.Run)
	// OpenCode writes a cost of zero for a model whose price it does not know.
	o.Run.Cost = maybe(o.cost, o.cost > 0)
	o.Run.Seconds, o.Run.Steps = o.clock.seconds(), known(o.replies)
	return o.Finish()
}

func epochMillis(v jsonindex.Value) int64 {
	ms, _ := v.Float()
	return int64(max(0, min(ms, 1<<53)))
}
