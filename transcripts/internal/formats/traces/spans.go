package traces

import (
	"cmp"
	"encoding/base64"
	"encoding/hex"
	"strconv"
	"strings"
	"time"

	"github.com/rescore/rescore/transcripts/internal/formats/pick"
	"github.com/rescore/rescore/transcripts/internal/formats/reader"
	"github.com/rescore/rescore/transcripts/internal/jsonindex"
)

// This file turns the ways in which OpenTelemetry spans are saved into one span type. attributes.go knows what
// they mean, trace.go finds the work in them, and otel.go makes a run of that.

// span is one span of a trace.
type span struct {
	source              jsonindex.Value
	trace, id, parentID string
	// scope names the instrumentation, where the exporter keeps that.
	name, scope string
	// start and end are in nanoseconds, and 0 where unknown.
	start, end int64
	// attributes has flat, dotted keys, however the file nests them. Those of an event have its name and a slash in front.
	attributes map[string]jsonindex.Value
	// told has the messages of the events that hold one each: under the user's role the input, and under the assistant's the output.
	told   map[string][]message
	failed bool

	kind     spanKind
	parent   *span
	children []*span
}

// spansIn lists the spans of a record, which is an OTLP export, an object with a list of spans, or one span.
// They have yet to be loaded.
func spansIn(v jsonindex.Value, scope string) (spans []*span) {
	scope = cmp.Or(v.Any("scope", "instrumentationLibrary", "instrumentationScope", "instrumentation_scope").Get("name").Text(), scope)
	if traceID(v).Exists() && spanID(v).Exists() {
		return []*span{{source: v, scope: scope}}
	}
	inner := v.Any("resourceSpans", "resource_spans", "batches", "scopeSpans", "scope_spans", "instrumentationLibrarySpans", "spans")
	for item := range inner.Or(v.Get("trace").Get("resourceSpans")).Items() {
		spans = append(spans, spansIn(item, scope)...)
	}
	return spans
}

// logsIn lists the log records of an OTLP export.
func logsIn(v jsonindex.Value) []jsonindex.Value {
	logs := v.Any("logRecords", "log_records").List()
	for item := range v.Any("resourceLogs", "resource_logs", "scopeLogs", "scope_logs").Items() {
		logs = append(logs, logsIn(item)...)
	}
	return logs
}

func traceID(v jsonindex.Value) jsonindex.Value {
	return v.Any("traceId", "trace_id", "context.trace_id").Or(v.At("context", "trace_id"))
}

func spanID(v jsonindex.Value) jsonindex.Value {
	return v.Any("spanId", "span_id", "context.span_id").Or(v.At("context", "span_id"))
}

// load reads a span from its source, and returns it.
func (s *span) load() *span {
	v := s.source
	s.trace, s.id, s.name = hexID(traceID(v)), hexID(spanID(v)), v.Get("name").Text()
	s.parentID = hexID(v.Any("parentSpanId", "parent_span_id", "parent_id", "parentId").Or(v.At("parentSpanContext", "spanId")))
	s.start = nanoseconds(v.Any("startTimeUnixNano", "start_time_unix_nano", "start_time", "startTime"))
	s.end = nanoseconds(v.Any("endTimeUnixNano", "end_time_unix_nano", "end_time", "endTime"))
	s.attributes, s.told = attributesOf(v), map[string][]message{}
	status := v.Get("status").Any("code", "status_code").Or(v.Any("status_code", "status")).Label()
	isRejected := s.attribute("decision").Text() == "reject" && s.isClaudeCodes()
	isFlagged := s.attribute("error.type").IsSet() || s.attribute("success").IsFalse() || s.attribute("gen_ai.tool.status").Text() == "error"
	s.failed = status == "2" || strings.HasSuffix(strings.ToUpper(status), "ERROR") || isFlagged || isRejected
	for event := range v.Any("events", "span_events").Items() {
		s.addEvent(event)
	}
	s.kind = s.classify()
	return s
}

// addEvent takes in an event of the span, or a log record that names it.
func (s *span) addEvent(v jsonindex.Value) {
	a, body := attributesOf(v), v.Get("body")
	if body.Any("stringValue", "string_value", "kvlistValue", "kvlist_value").IsSet() {
		body = fromAnyValue(body)
	}
	name := v.Any("name", "event_name", "eventName").Or(a["event.name"]).Text()
	name = name[:min(len(name), maxKey)] // It is copied for each attribute.
	a[inputMessages], a[outputMessages] = a[inputMessages].Or(body.Get(inputMessages)), a[outputMessages].Or(body.Get(outputMessages))
	a["body"] = a["gen_ai.event.content"].Or(body).Or(a["content"]).Or(a["message"])
	for key, value := range a {
		// The conventions allow the messages, and the details of an operation, in either place.
		if key != inputMessages && key != outputMessages && name != "gen_ai.client.inference.operation.details" {
			key = name + "/" + key
		}
		s.attributes[key] = s.attributes[key].Or(value)
	}
	switch speaker, isInput := strings.CutSuffix(strings.TrimPrefix(name, "gen_ai."), ".message"); {
	case isInput:
		s.told[reader.UserRole] = append(s.told[reader.UserRole], eventMessages(a["body"], speaker)...)
	case name == "gen_ai.choice":
		s.told[reader.AssistantRole] = append(s.told[reader.AssistantRole], eventMessages(a["body"], reader.AssistantRole)...)
	case name == "assistant_response" && !isAside(a): // Claude Code's last reply is its answer.
		s.attributes[claudeAnswer] = a["response"]
	}
}

// attribute returns the first of these attributes that is set.
func (s *span) attribute(keys ...string) jsonindex.Value {
	for _, key := range keys {
		if v := s.attributes[key]; v.IsSet() {
			return v
		}
	}
	return jsonindex.Value{}
}

// hexID gives an id in hexadecimal, as tracing tools show it. Protobuf's own JSON has it in base64.
func hexID(v jsonindex.Value) string {
	id := strings.TrimPrefix(v.Label(), "0x")
	if strings.HasSuffix(id, "=") {
		if raw, err := base64.StdEncoding.DecodeString(id); err == nil {
			return hex.EncodeToString(raw)
		}
	}
	return id
}

// nanoseconds reads a time that is a date, a pair of seconds and nanoseconds, or a number since 1970 in any usual unit.
func nanoseconds(v jsonindex.Value) int64 {
	if pair := v.List(); len(pair) == 2 {
		return int64(pick.Count(pair[0]))*int64(time.Second) + int64(pick.Count(pair[1]))
	}
	if n := pick.Number(v.Label()).Value; n > 0 && n < 9e18 {
		// Any time after 1973 is more than 1e17 nanoseconds, which tells its unit. A small number is left as it is.
		for n >= 1e8 && n < 1e17 {
			n *= 1000
		}
		return int64(min(n, 9e18))
	}
	if t, err := time.Parse(time.RFC3339, v.Text()); err == nil {
		return t.UnixNano()
	}
	return pick.Millis(v) * int64(time.Millisecond)
}

func attributesOf(v jsonindex.Value) map[string]jsonindex.Value {
	flat, attributes := map[string]jsonindex.Value{}, v.Get("attributes")
	for pair := range attributes.Items() {
		flat[pair.Get("key").Text()] = fromAnyValue(pair.Get("value"))
	}
	for key, member := range attributes.Members() {
		flatten(flat, key, member)
	}
	flatten(flat, usageMetadata, pick.Decoded(flat[usageMetadata]))
	return flat
}

// maxKey bounds how deep attributes are nested.
const maxKey = 200

// flatten stores a value under its key, and what it holds under longer keys, as OpenInference would have written them.
func flatten(flat map[string]jsonindex.Value, key string, v jsonindex.Value) {
	if flat[key] = v; len(key) > maxKey || strings.HasSuffix(key, ".messages") || strings.HasSuffix(key, "arguments") {
		return
	}
	for name, member := range v.Members() {
		flatten(flat, key+"."+name, member)
	}
	if strings.HasPrefix(key, "llm.") {
		for i, item := range v.List() {
			flatten(flat, key+"."+strconv.Itoa(i), item)
		}
	}
}

// fromAnyValue takes a value out of the wrapper in which OTLP names its type.
func fromAnyValue(v jsonindex.Value) jsonindex.Value {
	if text := v.Any("stringValue", "string_value"); text.Exists() {
		return text
	}
	return jsonindex.Parse(plainJSON(v))
}

func plainJSON(v jsonindex.Value) string {
	if list := v.Any("arrayValue", "array_value"); list.Exists() {
		return "[" + strings.Join(pick.Each(list.Get("values"), plainJSON), ",") + "]"
	}
	if object := v.Any("kvlistValue", "kvlist_value"); object.Exists() {
		member := func(pair jsonindex.Value) string {
			return pick.JSONString(pair.Get("key").Text()) + ":" + plainJSON(pair.Get("value"))
		}
		return "{" + strings.Join(pick.Each(object.Get("values"), member), ",") + "}"
	}
	if text, err := base64.StdEncoding.DecodeString(v.Any("bytesValue", "bytes_value").Text()); err == nil && len(text) > 0 {
		return pick.JSONString(string(text)) // LangSmith's exporter for Python writes its JSON as bytes.
	}
	integer := v.Any("intValue", "int_value").Label() // OTLP writes a 64-bit integer as a string.
	return cmp.Or(integer, v.Any("stringValue", "string_value", "doubleValue", "double_value", "boolValue", "bool_value").Raw(), "null")
}
