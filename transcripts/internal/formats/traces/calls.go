package traces

import (
	"cmp"
	"slices"
	"strings"

	"github.com/rescore/rescore/transcripts/internal/assemble"
	"github.com/rescore/rescore/transcripts/internal/formats/chat"
	"github.com/rescore/rescore/transcripts/internal/formats/pick"
	"github.com/rescore/rescore/transcripts/internal/formats/reader"
	"github.com/rescore/rescore/transcripts/internal/jsonindex"
)

// This file joins the two records that a trace may have of one call: the model's request for it, and the tool's span.

// joinCalls gives each tool's step the request for it. It returns the results that came with a response, or that later
// requests sent back, by the id of their call.
func (t *trace) joinCalls() map[string]toolUse {
	t.recoverCalls()
	var requests []*toolUse
	results, isRequested := map[string]toolUse{}, map[string]bool{}
	for _, r := range t.steps {
		for _, request := range callsIn(r.output) {
			requests, isRequested[request.id] = append(requests, request), request.id != ""
		}
		for _, m := range slices.Concat(r.input, r.output) {
			for _, result := range m.results {
				results[result.id] = *result
			}
		}
	}
	delete(results, "")
	// A tool's step waits under its id if a request has that, and else under the name of its tool.
	waiting := map[toolUse][]*step{}
	for _, tool := range t.steps {
		key := toolUse{name: tool.call.name}
		if isRequested[tool.call.id] {
			key = toolUse{id: tool.call.id}
		}
		if tool.kind == toolSpan {
			waiting[key] = append(waiting[key], tool)
		}
	}
	for _, request := range requests {
		key := toolUse{id: request.id}
		if len(waiting[key]) == 0 {
			key = toolUse{name: request.name}
		}
		if request.hasSpan = len(waiting[key]) > 0; request.hasSpan {
			waiting[key][0].request, waiting[key] = *request, waiting[key][1:]
		}
	}
	return results
}

// recoverCalls gives a response that was recorded without its calls those that the next request repeats from it.
func (t *trace) recoverCalls() {
	before := &step{}
	for _, r := range t.steps {
		if r.kind != modelSpan || r.subagent {
			continue
		}
		sent := len(before.input)
		continues := sent > 0 && sent < len(r.input) && r.input[sent-1].text == before.input[sent-1].text
		if continues && !before.thorough && len(callsIn(before.output)) == 0 {
			if calls := callsIn(r.input[sent:]); len(calls) > 0 {
				before.output = append(before.output, message{calls: calls})
			}
		}
		before = r
	}
}

func callsIn(messages []message) (calls []*toolUse) {
	for _, m := range messages {
		calls = append(calls, m.calls...)
	}
	return calls
}

// addRequested adds a call that has no span of its own. Where the framework gives a span to each call that it runs, such
// a call may be one that it refused.
func addRequested(d *reader.Draft, request toolUse, results map[string]toolUse, expectsSpan bool) {
	addCall(d, request)
	if result, answered := results[request.id]; answered {
		label, _, _ := strings.Cut(pick.Opening(result.value), ": ")
		settle(d, result.value, result.failed || strings.HasSuffix(label, "Error") && !strings.Contains(label, " "), expectsSpan)
	}
}

// addExecuted adds the call of a tool's step.
func (r *step) addExecuted(d *reader.Draft, results map[string]toolUse) {
	call := r.call
	if r.request.id != "" && r.request.id == call.id {
		call.name = r.request.name
	}
	// A span's input may be a bare value, the text of a Python literal, or LangChain's wrapper round the arguments.
	if arguments := pick.Decoded(call.value); !arguments.IsObject() || arguments.Has("input") {
		call.value = r.request.value.Or(call.value)
	}
	sentBack := results[cmp.Or(r.request.id, call.id)]
	failed, doubtful := r.failed || r.result.failed || sentBack.failed, false
	for _, child := range r.children {
		// The failure of a stage of the call is the call's. From that of other work, the tool may have recovered.
		isStage := strings.HasPrefix(child.name, r.name+".") || child.kind == toolSpan && child.toolName() == r.toolName()
		if child.failed {
			failed, doubtful = failed || isStage, doubtful || child.kind == otherSpan
		}
	}
	addCall(d, call)
	settle(d, r.result.value.Or(sentBack.value), failed, doubtful)
}

func addCall(d *reader.Draft, call toolUse) {
	if d.Call("", call.name, call.value); !call.value.IsSet() {
		d.Run.AddGap(reader.CallFacts, "The trace lacks the arguments of its calls.")
	}
}

// settle answers the latest call. One that is doubtful may have failed though nothing says so.
func settle(d *reader.Draft, output jsonindex.Value, failed, doubtful bool) {
	d.Settle(assemble.Result{Output: pick.Output(output), Failed: failed, OutcomeUnknown: doubtful && !failed, OutputUnknown: !output.IsSet()})
}

// showsAllCalls reports a request of which enough is recorded to be sure that every call that it made was read.
// Claude Code gives each call a span, whether or not the text of messages is captured.
func (r *step) showsAllCalls() bool {
	if r.thorough && r.isClaudeCodes() || len(r.output) == 0 && r.failed {
		return true
	}
	hides := slices.ContainsFunc(r.output, func(m message) bool { return m.unread || chat.WritesCall(m.text) })
	lostCalls := r.asksForTools() && len(callsIn(r.output)) == 0
	return r.thorough && len(r.output) > 0 && !hides && !lostCalls
}

func (r *step) asksForTools() bool {
	return pick.Contains(strings.ToLower(r.finish.Text()), "tool", "function")
}
