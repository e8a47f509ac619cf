// Package traces reads OpenTelemetry traces of models and agents.
package traces

import (
	"cmp"
	"slices"
	"strings"

	"github.com/rescore/rescore/internal/lists"
	"github.com/rescore/rescore/transcripts"
	"github.com/rescore/rescore/transcripts/internal/formats/chat"
	"github.com/rescore/rescore/transcripts/internal/formats/pick"
	"github.com/rescore/rescore/transcripts/internal/formats/reader"
	"github.com/rescore/rescore/transcripts/internal/jsonindex"
)

// OTel is a file of spans, in which each trace is a run.
var OTel = reader.Format{Name: "otel", Matches: isOTel, Gather: otelTraces}

// isOTel takes spans only if some are about a model, so that the traces of other software are no recordings.
func isOTel(v jsonindex.Value) bool {
	return slices.ContainsFunc(spansIn(v, ""), func(s *span) bool { return s.load().isWork() })
}

// otelTraces makes a run of each trace in which a model, a tool or an agent worked.
func otelTraces(records []jsonindex.Value) (rows []reader.Row) {
	var spans []*span
	logs := map[[2]string][]jsonindex.Value{}
	for _, record := range records {
		spans = append(spans, lists.Map(spansIn(record, ""), (*span).load)...)
		for _, log := range logsIn(record) {
			owner := [2]string{hexID(traceID(log)), cmp.Or(attributesOf(log)["tool_use_id"].Text(), hexID(spanID(log)))}
			logs[owner] = append(logs[owner], log)
		}
	}
	for _, spans := range lists.Group(spans, func(s *span) string { return s.trace }) {
		if slices.ContainsFunc(spans, (*span).isWork) {
			rows = append(rows, reader.Row{Value: spans[0].source, Read: func(d *reader.Draft, _ jsonindex.Value) *transcripts.Run { return readTrace(d, spans, logs) }})
		}
	}
	return rows
}

// readTrace is given the file's log records by the ids of their trace and of their span, or of their call if they name one.
func readTrace(d *reader.Draft, spans []*span, logs map[[2]string][]jsonindex.Value) *transcripts.Run {
	d.Key, d.Digest = spans[0].trace, jsonindex.Digest{}
	spans, ok := linked(spans)
	if !ok {
		return d.Reject("the spans of trace %s are one another's parents, or more than %d deep; export it again", pick.Quoted(d.Key), maxSpanDepth)
	}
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

	t := newTrace(spans)
	if d.BelongsElsewhere = len(t.roots) == 0; d.BelongsElsewhere { // The trace is all a grader's.
		return nil
	}
	t.setSpend(d)
	return t.dialogue(d)
}

// dialogue tells the draft what was said and called. Tracing leaves out the text of messages unless it is asked for,
// so any part of that may be unknown.
func (t *trace) dialogue(d *reader.Draft) *transcripts.Run {
	results, ownAnswer := t.joinCalls(), t.findOwnAnswer()
	var main []*step // These are the main agent's requests.
	showsCalls := true
	for _, r := range t.steps {
		d.Subagent = r.subagent
		if d.MoveTo(r.source); r.kind == toolSpan {
			r.addExecuted(d, results)
			continue
		}
		if !r.subagent {
			r.openTurn(d, last(main))
			d.Stop(r.finish)
			d.Run.Model, main = cmp.Or(d.Run.Model, r.model), append(main, r)
		}
		showsCalls = showsCalls && r.showsAllCalls()
		ranOnServer := slices.ContainsFunc(r.output, func(m message) bool { return len(m.results) > 0 })
		for _, m := range r.output {
			d.Say(m.text)
			for _, request := range m.calls {
				if !request.hasSpan {
					addRequested(d, *request, results, !ranOnServer && (r.inAgent || t.hasTools))
				}
			}
		}
	}
	if d.Subagent = false; ownAnswer != "" {
		d.Say(ownAnswer)
	}
	if len(main) > 0 {
		t.setEnding(d, last(main))
	}

	if !showsCalls || len(main) == 0 {
		d.Run.AddGap(reader.CallFacts, "The trace may lack calls: it lacks a response, or its instrumentation is not known to record them all.")
		d.NoCalls = !slices.ContainsFunc(t.steps, (*step).hasCalls)
	}
	run := d.Finish()
	chat.DoubtNoCalls(run)
	if hasText := slices.ContainsFunc(main, func(r *step) bool { return len(r.output) > 0 }); !hasText || slices.ContainsFunc(main, (*step).lacksReply) {
		run.Turns = transcripts.Maybe[[]transcripts.Turn]{}
		run.Notes = append(run.Notes, "The trace lacks the text of its messages; turn on the capture of message content.")
	}
	if ownAnswer == "" && (len(main) == 0 || last(main).lacksOutput()) {
		run.Answer = transcripts.Maybe[string]{}
	}
	return run
}

// lacksReply reports a request whose text is missing. Where text is captured, a response with none is still recorded.
func (r *step) lacksReply() bool {
	isAbsent := r.lacksOutput() && len(r.shells) == 0 && !r.asksForTools()
	return isAbsent || slices.ContainsFunc(r.shells, func(m message) bool { return m.withheld })
}

func (r *step) lacksOutput() bool { return len(r.output) == 0 && !r.failed }

func (r *step) hasCalls() bool { return r.kind == toolSpan || len(callsIn(r.output)) > 0 }

// findOwnAnswer sets aside the requests that came after the one whose text the work gave as its answer, such as one
// for a title. It returns an agent's answer if no request has that.
func (t *trace) findOwnAnswer() string {
	var own place
	for _, r := range t.steps {
		// An agent's answer outlasts a later request outside it. That of a step in a chain may be only a draft.
		outlasts := own.answer != "" && own.answered.kind == agentSpan && !r.inAgent
		if r.kind == modelSpan && !r.subagent && !outlasts {
			own = r.place
		}
	}
	if own.answer == "" {
		return ""
	}
	for i, r := range slices.Backward(t.steps) {
		if !r.subagent && slices.ContainsFunc(r.output, func(m message) bool { return strings.TrimSpace(m.text) == own.answer }) {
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
func (t *trace) setEnding(d *reader.Draft, r *step) {
	agentFailed := len(t.agents) > 0 && last(t.agents).failed
	d.Run.Failed = transcripts.Known(r.failed || r.inFailure || agentFailed)
	// A span is exported when it ends, so a process that was killed leaves spans without their parent.
	awaitsTools := r.asksForTools() || r.hasCalls() || last(t.steps).kind == toolSpan
	if awaitsTools && r.root.parentID != "" && r.root.kind != agentSpan {
		d.Run.Failed = transcripts.Maybe[bool]{}
		d.Run.AddGap(transcripts.AllFacts, "The trace stops in the middle of a turn, and lacks its outer span.")
	}
}

// openTurn starts a turn if a request answers another human message than the request before it. A request repeats the
// earlier turns of its conversation, but those belong to traces of their own.
func (r *step) openTurn(d *reader.Draft, before *step) {
	texts, final := userTexts(r.input...), last(r.input)
	if before == nil && len(final.results) > 0 {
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
		d.Human(last(texts))
	case len(userTexts(final)) > 0:
		if earlier := userTexts(before.input...); len(texts) > len(earlier) || last(earlier) != last(texts) {
			d.Human(last(texts))
		}
	}
}
