package inspect

import (
	"cmp"
	"math"
	"strings"

	"github.com/rescore/rescore/internal/lazy"
	"github.com/rescore/rescore/internal/lists"
	"github.com/rescore/rescore/transcripts"
	"github.com/rescore/rescore/transcripts/internal/assemble"
	"github.com/rescore/rescore/transcripts/internal/formats/meter"
	"github.com/rescore/rescore/transcripts/internal/formats/pick"
	"github.com/rescore/rescore/transcripts/internal/formats/reader"
	"github.com/rescore/rescore/transcripts/internal/jsonindex"
	"github.com/rescore/rescore/transcripts/internal/records"
)

// inspectEvents is what the events of a sample say about the work of its solver. The scorers' work is left out.
type inspectEvents struct {
	model string
	spans map[string]inspectSpan
	// inScorerStep follows old logs, which mark a scorer with a pair of step events in place of a span.
	inScorerStep bool

	// calls are those that Inspect ran, and requested all that a model asked for.
	calls, requested []inspectCall
	// fewestAgents is the depth, in agents, of the outermost one that did any work.
	fewestAgents int
	// delegated holds the ids of the replies of agents that a tool started.
	delegated map[string]bool
	// attachments are under the JSON of a reference to them.
	attachments map[string]jsonindex.Value
	// expanded counts the bytes of attachments that have been put into arguments.
	expanded int

	bill      reader.Bill
	responses int
	// replayed is set by a response from Inspect's cache, and pending by an event that never ended.
	sawModel, replayed, pending bool

	// These are times in milliseconds, and 0 where unknown.
	solvingFrom, solvingTo, scoringFrom, last int64
}

// inspectSpan says where in a sample an event lies.
type inspectSpan struct {
	solvers, grading, inTool bool
	// agents counts the agents around the event, and delegated is set if a tool started one of them.
	agents    int
	delegated bool
}

// inspectCall is one use of a tool: its event, or the call in a model's response, which has the same keys but no result.
type inspectCall struct {
	event jsonindex.Value
	span  inspectSpan
	// message is the index of the message that also holds the call, or -1.
	message int
}

func readInspectEvents(sample jsonindex.Value, model string) *inspectEvents {
	e := &inspectEvents{model: model, spans: map[string]inspectSpan{}, attachments: map[string]jsonindex.Value{}, delegated: map[string]bool{}, fewestAgents: math.MaxInt}
	for hash, content := range sample.Get("attachments").Or(sample.At("transcript", "content")).Members() {
		e.attachments[`"attachment://`+hash+`"`] = content
	}
	e.read(sample.Get("events").Or(sample.At("transcript", "events")), inspectSpan{})
	if len(e.calls) == 0 { // An agent behind Inspect's bridge runs its own tools, so only the model's requests show them.
		e.calls = e.requested
	}
	return e
}

// read takes in a list of events. Outer is where those lie that name no span.
func (e *inspectEvents) read(events jsonindex.Value, outer inspectSpan) {
	for event := range events.Items() {
		span, found := e.spans[event.Get("span_id").Text()]
		if !found {
			span = outer
		}
		kind, time := event.Get("type").Text(), pick.Millis(event.Get("timestamp"))
		e.last = max(e.last, time)
		switch name := event.Get("event").Text(); {
		case name == "span_begin":
			e.beginSpan(event, kind, time)
		case name == "span_end" && e.spans[event.Get("id").Text()].solvers:
			e.solvingTo = time
		case name == "step" && kind == "scorer":
			e.inScorerStep, e.scoringFrom = event.Get("action").Text() == "begin", cmp.Or(e.scoringFrom, time)
		case span.grading || e.inScorerStep:
			e.sawModel = e.sawModel || name == "model"
		case name == "model":
			e.noteWork(event, span)
			e.addResponse(event, span)
		case name == "tool":
			e.noteWork(event, span)
			e.calls = append(e.calls, inspectCall{event, span, -1})
			e.read(event.Get("events"), inspectSpan{agents: span.agents + 1, delegated: true}) // Old logs nest events.
		case name == "subtask":
			e.read(event.Get("events"), span)
		}
	}
}

func (e *inspectEvents) beginSpan(event jsonindex.Value, kind string, time int64) {
	span, nested := e.spans[event.Get("parent_id").Text()]
	switch span.solvers = false; kind {
	case "solvers":
		span.solvers, e.solvingFrom = true, cmp.Or(e.solvingFrom, time)
	case "scorer", "scorers":
		if span.grading = true; !nested {
			e.scoringFrom = cmp.Or(e.scoringFrom, time)
		}
	case "tool", "handoff":
		span.inTool = true
	case "agent":
		span.agents, span.delegated = span.agents+1, span.inTool
	}
	e.spans[event.Get("id").Text()] = span
}

func (e *inspectEvents) noteWork(event jsonindex.Value, span inspectSpan) {
	e.pending, e.fewestAgents = e.pending || event.Get("pending").IsTrue(), min(e.fewestAgents, span.agents)
}

func (e *inspectEvents) addResponse(event jsonindex.Value, span inspectSpan) {
	e.sawModel = true
	if role := event.Get("role").Text(); role == "grader" || role == reader.UserRole {
		return
	}
	if !event.Get("error").IsSet() && !event.Get("pending").IsTrue() {
		e.responses++
	}
	reply := event.At("output", "choices").First().Get("message")
	if id := reply.Get("id").Text(); id != "" {
		e.delegated[id] = span.delegated
	}
	for call := range reply.Get("tool_calls").Items() {
		e.requested = append(e.requested, inspectCall{call, span, -1})
	}
	e.replayed = e.replayed || event.Get("cache").Text() == "read"
	e.addUsage(cmp.Or(event.Get("model").Text(), e.model), event.At("output", "usage"))
}

func (e *inspectEvents) addUsage(model string, usage jsonindex.Value) {
	spent := meter.Tokens{Input: pick.Count(usage.Get("input_tokens")), Output: pick.Count(usage.Get("output_tokens")), Recorded: usage.IsSet()}
	spent = spent.WithCache(usage.Get("input_tokens_cache_read"), usage.Get("input_tokens_cache_write"))
	spent, agrees := spent.Reconciled(pick.Count(usage.Get("total_tokens")), pick.Count(usage.Get("reasoning_tokens")))
	if !agrees {
		spent = spent.PlusCache()
	}
	e.bill.Add(meter.Ledger{model: spent}, pick.Maybe(usage.Get("total_cost").Float()))
}

// setSpend gives a run its tokens, cost, time and steps. The sample's own totals include the scorers, so they are
// only the last resort.
func (e *inspectEvents) setSpend(d *reader.Draft, sample jsonindex.Value) {
	if !e.sawModel {
		for model, usage := range sample.Get("model_usage").Members() {
			e.addUsage(model, usage)
			d.Note("The log has no model events, so its tokens include those of any grader.")
		}
	}
	e.bill.ChargeAtLeast(&d.Run, e.responses)
	d.Replies = max(d.Replies, e.responses)
	if e.pending && !sample.Any("error", "limit").IsSet() {
		d.Run.Failed = transcripts.Maybe[bool]{}
		d.Run.AddGap(transcripts.AllFacts, "The log was saved while the sample was still running.")
	}

	switch total, recorded := sample.Any("total_time", "working_time").Float(); {
	case e.replayed:
		d.Note("A response came from Inspect's cache, so the time is unknown.")
	case e.solvingFrom != 0 && e.solvingTo >= e.solvingFrom:
		d.Run.Seconds = transcripts.Known(float64(e.solvingTo-e.solvingFrom) / 1000)
	case e.scoringFrom != 0:
		d.Run.Seconds = pick.Maybe(max(0, total-float64(e.last-e.scoringFrom)/1000), recorded)
	default:
		d.Run.Seconds = pick.Maybe(total, recorded)
	}
}

// match finds the message that holds each call: by its id, or else by the name of its tool.
func (e *inspectEvents) match(messages []jsonindex.Value) {
	eventIDs := lists.Set(e.calls, func(call inspectCall) string { return call.event.Get("id").Text() })
	// Ids may repeat in a sample, so each key has a queue of messages.
	byID, byName := map[string][]int{}, map[string][]int{}
	for i, message := range messages {
		for call := range message.Get("tool_calls").Items() {
			if id, name := call.Get("id").Text(), call.Get("function").Text(); eventIDs[id] {
				byID[id+"\x00"+name] = append(byID[id+"\x00"+name], i)
			} else {
				byName[name] = append(byName[name], i)
			}
		}
	}
	for i := range e.calls {
		call := &e.calls[i]
		name := call.event.Get("function").Text()
		if key := call.event.Get("id").Text() + "\x00" + name; len(byID[key]) > 0 {
			call.message, byID[key] = byID[key][0], byID[key][1:]
		} else if len(byName[name]) > 0 && !e.isSubagents(*call) {
			call.message, byName[name] = byName[name][0], byName[name][1:]
		}
	}
}

func (e *inspectEvents) isSubagents(call inspectCall) bool {
	return call.span.delegated || call.span.agents > e.fewestAgents
}

// addCallsBefore adds the calls that no message holds, and that came before the message with this index. Those that
// no later call places wait for the last reply, unless a subagent made them.
func (e *inspectEvents) addCallsBefore(d *reader.Draft, message int, isLast bool) {
	next := 0
	for next < len(e.calls) && e.calls[next].message < message {
		next++
	}
	placed := isLast || next < len(e.calls) && e.calls[next].message == message
	outer := d.Subagent
	for ; next > 0; next, e.calls = next-1, e.calls[1:] {
		call := e.calls[0]
		if call.message >= 0 {
			continue
		}
		if d.Subagent = e.isSubagents(call); !d.Subagent && !placed {
			break
		}
		e.addCall(d, call.event)
	}
	d.Subagent = outer
}

func (e *inspectEvents) addCall(d *reader.Draft, event jsonindex.Value) {
	d.MoveTo(event)
	d.Call("", event.Get("function").Text(), e.resolved(d, event.Get("arguments")))
	if event.Get("pending").IsTrue() || !event.Has("event") {
		return
	}
	output := event.At("error", "message").Or(event.Get("result"))
	d.Settle(assemble.Result{Output: pick.Output(e.resolved(d, output)), Failed: event.Get("error").IsSet() || event.Get("failed").IsTrue()})
}

var attachmentReference = lazy.Regexp(`"attachment://[^"]*"`)

// resolved puts back the long strings that Inspect moved from an event to the sample's attachments.
func (e *inspectEvents) resolved(d *reader.Draft, v jsonindex.Value) jsonindex.Value {
	if !strings.Contains(v.Raw(), `"attachment://`) {
		return v
	}
	return jsonindex.Parse(attachmentReference().ReplaceAllStringFunc(v.Raw(), func(reference string) string {
		content := e.attachments[reference].Raw()
		if e.expanded += len(content); content == "" || e.expanded > records.MaxRecord {
			d.Run.AddGap(reader.CallFacts, "The text of a call is in an attachment that is missing or too large.")
			return reference
		}
		return content
	})).Or(v)
}
