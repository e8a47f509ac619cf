package traces

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/rescore/rescore/transcripts"
	"github.com/rescore/rescore/transcripts/internal/formats/meter"
	"github.com/rescore/rescore/transcripts/internal/formats/pick"
	"github.com/rescore/rescore/transcripts/internal/formats/reader"
	"github.com/rescore/rescore/transcripts/internal/jsonindex"
)

// trace is the work that the spans of one trace record, with each request to a model in it once.
type trace struct {
	// steps are the requests and the uses of tools, in the order of their start.
	steps []*step
	// agents are the outermost agents' spans, whose totals serve only where no request has its own.
	agents []*span
	// roots are the outermost spans that hold any of this.
	roots []*span
	// duringTool has the spans that ran within the use of a tool. Some instruments show delegation only so.
	duringTool map[*span]bool
	hasTools   bool
}

// step is a request to a model, or a use of a tool.
type step struct {
	*span
	place
	// These are for a tool: what its span records, and the model's request for it.
	call, result, request toolUse
	// The rest is for a request, and may come from any of the spans that record it.
	model         string
	input, output []message
	// shells are the messages of a response as it was recorded, the empty ones included.
	shells   []message
	spent    meter.Tokens
	cost     transcripts.Maybe[float64]
	finish   jsonindex.Value
	thorough bool
}

// place is what the spans round a span say about it.
type place struct {
	root *span
	// question and answer are those of the outermost spans that record any: asked and answered.
	question, answer string
	asked, answered  *span
	// inFailure is set below a span that ended in an error.
	inFailure, subagent, inAgent bool
	// tool is the nearest tool's span, unless a model or an agent lies between.
	tool *span
}

const maxSpanDepth = 512

// linked links the spans of one trace, and returns them in the order of their start, less any that was exported twice.
// It reports false for spans that are too deep, as those in a ring are.
func linked(exported []*span) (spans []*span, ok bool) {
	byID := make(map[string]*span, len(exported))
	for _, s := range exported {
		if byID[s.id] == nil {
			byID[s.id], spans = s, append(spans, s)
		}
	}
	slices.SortStableFunc(spans, func(a, b *span) int { return cmp.Compare(a.start, b.start) })
	for _, s := range spans {
		if parent := byID[s.parentID]; parent != nil && parent != s {
			s.parent, parent.children = parent, append(parent.children, s)
		}
	}
	return spans, !slices.ContainsFunc(spans, func(s *span) bool {
		for depth := 0; s != nil && depth < maxSpanDepth; depth++ {
			s = s.parent
		}
		return s != nil
	})
}

func newTrace(spans []*span) *trace {
	t := &trace{duringTool: map[*span]bool{}}
	toolsEnd := int64(0)
	for _, s := range slices.SortedFunc(slices.Values(spans), func(a, b *span) int { return cmp.Or(cmp.Compare(a.start, b.start), cmp.Compare(b.end, a.end)) }) {
		if t.duringTool[s] = s.start > 0 && s.end < toolsEnd; s.kind == toolSpan {
			t.hasTools, toolsEnd = true, max(toolsEnd, s.end)
		}
	}
	for _, s := range spans {
		if s.parent == nil {
			t.walk(s, place{root: s})
		}
	}
	slices.SortStableFunc(t.steps, func(a, b *step) int { return cmp.Compare(a.start, b.start) })

	// Two instruments may each give one request a span, side by side.
	byResponse := map[string]*step{}
	t.steps = slices.DeleteFunc(t.steps, func(r *step) bool {
		id := r.attribute("gen_ai.response.id").Text()
		if first := byResponse[id]; first != nil && r.kind == modelSpan && r.start < first.end { // A stand-in for a model may give every response one id.
			first.fillFrom(r.span, true)
			return true
		}
		if id != "" && r.kind == modelSpan {
			byResponse[id] = r
		}
		return false
	})
	return t
}

// walk adds the steps in and below a span. It returns the requests that a model's span round it would be wrapping.
func (t *trace) walk(s *span, at place) (requests []*step) {
	at.inFailure = at.inFailure || s.failed
	if isFrame := s.kind == otherSpan || s.kind == agentSpan; isFrame && !at.subagent && len(s.children) > 0 {
		if at.question == "" {
			at.asked, at.question = s, last(userTexts(s.input()...))
		}
		if at.answer == "" {
			at.answered, at.answer = s, s.lastReply()
		}
	}
	if s.isWork() && last(t.roots) != at.root {
		t.roots = append(t.roots, at.root)
	}
	switch s.kind {
	case graderSpan:
		return nil
	case toolSpan:
		// A framework and the library below it may each give one call a span.
		if at.tool == nil || at.tool.toolName() != s.toolName() {
			call, result := s.toolCall()
			t.steps = append(t.steps, &step{span: s, place: at, call: call, result: result})
		}
		at.subagent, at.tool = true, s
	case agentSpan:
		if at.subagent = at.subagent || t.duringTool[s]; !at.inAgent && !at.subagent {
			t.agents = append(t.agents, s)
		}
		at.inAgent, at.tool = true, nil
	case modelSpan:
		at.tool, at.subagent = nil, at.subagent || isAside(s.attributes)
	case guardSpan: // Its requests are paid for, and are no part of the dialogue.
		at.subagent = true
	case otherSpan:
	}
	for _, child := range s.children {
		requests = append(requests, t.walk(child, at)...)
	}
	if s.kind == toolSpan || s.kind == guardSpan {
		return nil
	}
	if s.kind == modelSpan {
		if len(requests) == 0 { // One that wraps others only supplies what they lack.
			requests = []*step{{span: s, place: at}}
			t.steps = append(t.steps, requests[0])
		}
		// The counts of a span round several requests are their sum, and must not be added to those of its parts.
		isSum := slices.ContainsFunc(requests[:len(requests)-1], func(r *step) bool { return !r.failed && (r.spent.Recorded || r.cost.Known) })
		last(requests).fillFrom(s, !isSum)
	}
	return requests
}

// fillFrom takes from a span of the request whatever is not known yet.
func (r *step) fillFrom(s *span, withCounts bool) {
	r.model, r.thorough = cmp.Or(r.model, s.attribute(modelNames...).Text()), r.thorough || s.isThorough()
	if len(r.input) == 0 {
		r.input = s.input()
	}
	if len(r.output) == 0 {
		r.shells = append(r.shells, s.output()...)
		r.output = slices.DeleteFunc(slices.Clone(r.shells), message.isEmpty)
	}
	finish := pick.Decoded(s.attribute(finishNames...))
	r.finish = r.finish.Or(finish.First()).Or(finish)
	for _, m := range r.output {
		if r.finish = r.finish.Or(m.finish); m.usage.IsSet() && !s.attribute(usageMetadata).IsSet() {
			flatten(s.attributes, usageMetadata, m.usage)
		}
	}
	r.failed = r.failed || strings.EqualFold(r.finish.Text(), "error")
	if withCounts && !r.spent.Recorded {
		r.spent = s.tokens()
	}
	if withCounts && !r.cost.Known {
		r.cost = pick.Maybe(s.number(costNames...).Float())
	}
}

// setSpend gives a run its tokens, cost, steps and time.
func (t *trace) setSpend(d *reader.Draft) {
	var bill reader.Bill
	responses := 0
	for _, r := range t.steps {
		if r.kind == modelSpan && (!r.failed || r.spent.Recorded) {
			bill.Add(meter.Ledger{r.model: r.spent}, r.cost)
			responses++
		}
	}
	if bill.Metered == 0 {
		for _, agent := range t.agents {
			bill.Tokens.Add(agent.attribute(modelNames...).Text(), agent.tokens())
		}
	}
	bill.Charge(&d.Run, responses)
	d.Run.Steps = pick.Maybe(responses, responses > 0)
	from, to := t.roots[0].start, slices.MaxFunc(t.roots, func(a, b *span) int { return cmp.Compare(a.end, b.end) }).end
	if from > 0 && to >= from {
		d.Run.Seconds = transcripts.Known(float64(time.Duration(to-from).Round(time.Millisecond).Milliseconds()) / 1000)
	}
	d.Run.Failed = transcripts.Known(slices.ContainsFunc(t.roots, func(root *span) bool { return root.failed }))
}
