// Package traces reads OpenTelemetry traces of models and agents.
package traces

import (
	"cmp"
	"slices"
	"strings"

	"github.com/rescore/rescore/transcripts"
	"github.com/rescore/rescore/transcripts/internal/formats/chat"
	"github.com/rescore/rescore/transcripts/internal/formats/pick"
	"github.com/rescore/rescore/transcripts/internal/formats/reader"
	"github.com/rescore/rescore/transcripts/internal/jsonindex"
)

// OTel is a file of spans, in which each trace is a run.
var OTel = reader.Format{Name: otelFormat, Matches: isOTel, Gather: otelTraces}

const otelFormat = "otel"

// isOTel takes spans only if some are about a model, so that the traces of other software are no recordings.
func isOTel(v jsonindex.Value) bool { return slices.ContainsFunc(spansIn(v, ""), (*span).isWork) }

// otelTraces makes a run of each trace in which a model, a tool or an agent worked.
func otelTraces(records []jsonindex.Value) []reader.Row {
	var order []string
	traces, logs := map[string][]*span{}, map[[2]string][]jsonindex.Value{}
	for _, record := range records {
		for _, s := range spansIn(record, "") {
			if traces[s.trace] == nil {
				order = append(order, s.trace)
			}
			traces[s.trace] = append(traces[s.trace], s)
		}
		for _, log := range logsIn(record) {
			owner := [2]string{hexID(traceID(log)), cmp.Or(attributesOf(log)["tool_use_id"].Text(), hexID(spanID(log)))}
			logs[owner] = append(logs[owner], log)
		}
	}
	var rows []reader.Row
	for _, id := range order {
		if spans := traces[id]; slices.ContainsFunc(spans, (*span).isWork) {
			rows = append(rows, reader.Row{Value: spans[0].source, Read: func(d *reader.Draft, _ jsonindex.Value) *transcripts.Run { return readTrace(d, spans, logs) }})
		}
	}
	return rows
}

// readTrace is given the file's log records by the ids of their trace and of their span, or of their call if they name one.
func readTrace(d *reader.Draft, spans []*span, logs map[[2]string][]jsonindex.Value) *transcripts.Run {
	d.Key, d.Digest = spans[0].trace, jsonindex.Digest{}
	spans, roots := spanTree(spans)
	sources := make([]string, len(spans))
	for i, s := range spans {
		sources[i] = s.source.Raw()
		d.Digest.Add(s.source)
	}
	withoutLogs := d.Digest.Sum()
	for _, s := range spans {
		own := logs[[2]string{s.trace, s.id}]
		if id := s.attribute("tool_use_id").Text(); id != "" && s.kind == toolSpan {
			own = slices.Concat(own, logs[[2]string{s.trace, id}])
		}
		for _, log := range own {
			s.addEvent(log)
			d.Digest.Add(log)
			d.Run.FormerHash = withoutLogs
		}
	}
	d.Run.Record = transcripts.Lazy("", func(string) string { return "[" + strings.Join(sources, ",") + "]" })

	t := newTrace(spans, roots)
	if slices.ContainsFunc(spans, func(s *span) bool { return !s.reached }) {
		d.Damage(d.In.Problem(d.At.Line, "the spans of trace %s are one another's parents, or more than %d deep; export it again", pick.Quoted(d.Key), maxSpanDepth))
		return nil
	}
	if d.BelongsElsewhere = len(t.roots) == 0; d.BelongsElsewhere { // The trace is all a grader's.
		return nil
	}
	t.setSpend(d)
	return t.dialogue(d)
}

// dialogue tells the draft what was said and called. Tracing leaves out the text of messages unless it is asked for,
// so any part of that may be unknown.
func (t *trace) dialogue(d *reader.Draft) *transcripts.Run {
	calls, ownAnswer := t.matchCalls(), t.findOwnAnswer()
	var last *traceStep
	hasText, lacksReply, showsCalls := false, false, true
	for _, step := range t.steps {
		if d.Subagent = step.subagent; step.source.Line() > 0 {
			d.At.Line = step.source.Line()
		}
		if step.kind == toolSpan {
			calls.addExecuted(d, step.span)
			continue
		}
		if !step.subagent {
			step.openTurn(d, last)
			d.Run.Model = cmp.Or(d.Run.Model, step.model)
			d.Stop(step.finish)
			last, hasText, lacksReply = step, hasText || len(step.output) > 0, lacksReply || step.lacksReply()
		}
		showsCalls = showsCalls && step.showsAllCalls()
		ranOnServer := slices.ContainsFunc(step.output, func(m spanMessage) bool { return len(m.results) > 0 })
		for _, message := range step.output {
			d.Say(message.text)
			calls.addRequested(d, message.calls, !ranOnServer && (step.inAgent || len(t.toolStarts) > 0))
		}
	}
	if d.Subagent = false; ownAnswer != "" {
		d.Say(ownAnswer)
	}
	if last != nil {
		t.setEnding(d, last)
	}

	if !showsCalls || last == nil {
		d.Run.AddGap(reader.CallFacts, "The trace may lack calls: it lacks a response, or its instrumentation is not known to record them all.")
		d.NoCalls = len(calls.doubts) == 0
	}
	run := d.Finish()
	chat.DoubtNoCalls(run)
	for i := range run.Calls.Value {
		run.Calls.Value[i].OutcomeUnknown, run.Calls.Value[i].OutputUnknown = calls.doubts[i].outcome, calls.doubts[i].output
	}
	if !hasText || lacksReply {
		run.Turns = transcripts.Maybe[[]transcripts.Turn]{}
		run.Notes = append(run.Notes, "The trace lacks the text of its messages; turn on the capture of message content.")
	}
	if ownAnswer == "" && (last == nil || last.lacksOutput()) {
		run.Answer = transcripts.Maybe[string]{}
	}
	return run
}

// lacksReply reports a request whose text is missing. Where text is captured, a response with none is still recorded.
func (r *traceStep) lacksReply() bool {
	recorded := r.messages(outputNames, reader.AssistantRole)
	isAbsent := r.lacksOutput() && len(recorded) == 0 && !r.asksForTools()
	return isAbsent || slices.ContainsFunc(recorded, func(m spanMessage) bool { return m.withheld })
}

func (r *traceStep) lacksOutput() bool { return len(r.output) == 0 && !r.failed }

// findOwnAnswer sets aside the requests that came after the one whose text the work gave as its answer, such as one
// for a title. It returns an agent's answer if no request has that.
func (t *trace) findOwnAnswer() string {
	var own spanPlace
	for _, step := range t.steps {
		// An agent's answer outlasts a later request outside it. That of a step in a chain may be only a draft.
		outlasts := own.answer != "" && own.answered.kind == agentSpan && !step.inAgent
		if step.kind == modelSpan && !step.subagent && !outlasts {
			own = step.spanPlace
		}
	}
	if own.answer == "" {
		return ""
	}
	for i, step := range slices.Backward(t.steps) {
		if !step.subagent && slices.ContainsFunc(step.output, func(m spanMessage) bool { return strings.TrimSpace(m.text) == own.answer }) {
			for _, later := range t.steps[i+1:] {
				later.subagent = later.subagent || later.kind == modelSpan
			}
			return ""
		}
	}
	if own.answered.kind != agentSpan {
		return ""
	}
	return own.answer
}

// setEnding judges from the main agent's last request whether the run failed, and whether the trace is whole.
func (t *trace) setEnding(d *reader.Draft, last *traceStep) {
	agentFailed := len(t.agents) > 0 && t.agents[len(t.agents)-1].failed
	d.Run.Failed = transcripts.Known(last.failed || last.inFailure || agentFailed)
	// A span is exported when it ends, so a process that was killed leaves spans without their parent.
	awaitsTools := last.asksForTools() || len(callsIn(last.output)) > 0 || t.steps[len(t.steps)-1].kind == toolSpan
	if awaitsTools && last.root.parentID != "" && last.root.kind != agentSpan {
		d.Run.Failed = transcripts.Maybe[bool]{}
		d.Run.AddGap(transcripts.AllFacts, "The trace stops in the middle of a turn, and lacks its outer span.")
	}
}

// openTurn starts a turn if a request answers another human message than the request before it. A request repeats the
// earlier turns of its conversation, but those belong to traces of their own.
func (r *traceStep) openTurn(d *reader.Draft, before *traceStep) {
	texts, final := userTexts(r.input), r.input[max(0, len(r.input)-1):]
	if before == nil && len(final) > 0 && len(final[0].results) > 0 {
		d.LacksStart("The trace starts in the middle of a turn, with the result of an earlier call.")
	}
	switch {
	case r.question != "":
		isNewInvocation := before != nil && before.asked != r.asked && r.asked.kind == agentSpan
		if before == nil || before.question != r.question || isNewInvocation {
			d.Human(r.question)
		}
	case before == nil && len(texts) == 0:
		d.UnrecordedHuman()
	case before == nil:
		d.Human(texts[len(texts)-1])
	case len(userTexts(final)) > 0:
		if earlier := userTexts(before.input); len(texts) > len(earlier) || earlier[len(earlier)-1] != texts[len(texts)-1] {
			d.Human(texts[len(texts)-1])
		}
	}
}
