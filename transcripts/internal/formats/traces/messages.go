package traces

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/rescore/rescore/internal/lazy"
	"github.com/rescore/rescore/transcripts"
	"github.com/rescore/rescore/transcripts/internal/formats/chat"
	"github.com/rescore/rescore/transcripts/internal/formats/pick"
	"github.com/rescore/rescore/transcripts/internal/formats/prompts"
	"github.com/rescore/rescore/transcripts/internal/formats/reader"
	"github.com/rescore/rescore/transcripts/internal/jsonindex"
)

// Instrumentations record messages in the form of the conventions, or pass on that of an API or a framework. This
// file reads them all in one way.

// message is a message of a request or of its response.
type message struct {
	role, text     string
	calls, results []*toolUse
	finish, usage  jsonindex.Value
	// unread is set where the message may have had calls that were not read.
	unread bool
	// withheld is set by a part that has its type and not its text, as with the capture of content off.
	withheld bool
}

func (m message) isEmpty() bool {
	return m.text == "" && len(m.calls)+len(m.results) == 0 && !m.unread
}

// toolUse is a tool's call, with its arguments as the value, or its result.
type toolUse struct {
	id, name string
	value    jsonindex.Value
	failed   bool
	// hasSpan is set on a model's request for a call that a tool's span records too.
	hasSpan bool
}

func hasContent(messages []message) bool {
	return slices.ContainsFunc(messages, func(m message) bool { return !m.isEmpty() })
}

// messages reads the first of some attributes that has any content, or else the events that each hold one message.
// The role is the user's for a span's input, and the assistant's for its output.
func (s *span) messages(names []string, role string) (messages []message) {
	for _, name := range names {
		// An instrumentation's own form of a response may drop the calls of hosted tools, which the raw one has.
		switch found := messagesIn(s.numbered(name).Or(s.attribute(name)), role); {
		case !hasContent(messages) && !hasContent(found):
			messages = append(messages, found...)
		case !hasContent(messages), len(callsIn(found)) > len(callsIn(messages)):
			messages = found
		}
		if hasContent(messages) && (role == reader.UserRole || s.kind != modelSpan) {
			break
		}
	}
	if hasContent(messages) {
		return messages
	}
	return append(messages, s.told[role]...)
}

// eventMessages reads the body of an event, which is a message or only its parts.
func eventMessages(body jsonindex.Value, role string) []message {
	if parts := pick.Decoded(body); parts.First().IsObject() {
		return []message{messageOfParts(role, parts)}
	}
	return messagesIn(body, role)
}

// numbered rebuilds a list that was recorded as attributes such as gen_ai.prompt.0.role.
func (s *span) numbered(name string) jsonindex.Value {
	items := map[string]jsonindex.Value{}
	for key, v := range s.attributes {
		if rest, found := strings.CutPrefix(key, name+"."); found && strings.IndexAny(rest, "0123456789") == 0 && len(key) <= maxKey {
			items[rest] = v
		}
	}
	return jsonindex.Parse(nested(items))
}

// nested returns the JSON of values with dotted keys. Under the empty key is the whole, which its parts overrule.
func nested(values map[string]jsonindex.Value) string {
	groups := map[string]map[string]jsonindex.Value{}
	for key, v := range values {
		if head, rest, _ := strings.Cut(key, "."); key != "" {
			if groups[head] == nil {
				groups[head] = map[string]jsonindex.Value{}
			}
			groups[head][rest] = v
		}
	}
	if len(groups) == 0 {
		return cmp.Or(values[""].Raw(), "null")
	}
	parts, isList := slices.SortedFunc(maps.Keys(groups), transcripts.CompareNames), groups["0"] != nil
	for i, head := range parts {
		if parts[i] = nested(groups[head]); !isList {
			parts[i] = pick.JSONString(head) + ":" + parts[i]
		}
	}
	if isList {
		return "[" + strings.Join(parts, ",") + "]"
	}
	return "{" + strings.Join(parts, ",") + "}"
}

// wrappers are the keys under which a request or a response holds its messages.
var wrappers = map[string][]string{
	reader.UserRole:      {"messages", "message", "contents", "input", "question", "query"},
	reader.AssistantRole: {"choices", "generations", "messages", "message", "output", "outputs", "answer"},
}

// roles are the names of the speakers, which LangChain gives as a type or a class.
var roles = map[string]string{"user": reader.UserRole, "human": reader.UserRole, "system": reader.SystemRole, "tool": reader.ToolRole,
	"function": reader.ToolRole, "assistant": reader.AssistantRole, "ai": reader.AssistantRole, "model": reader.AssistantRole}

// dump opens a text that is no message: JSON that an exporter cut short, or a Python object as it prints.
var dump = lazy.Regexp(`^(?:\{["']|\[\{|\[?\w+\(\w+=)`)

// printedItem opens an item of a response that openai_agents gives as text, in the way that Python prints it.
var printedItem = lazy.Regexp(`^(?:Response\w+\(\w+=|\{'content': )`)

// messagesIn finds the messages in a value. Those that name no speaker get this role.
func messagesIn(v jsonindex.Value, role string) (messages []message) {
	v = pick.Decoded(v)
	kind := v.Get("type").Text()
	named := cmp.Or(v.Get("role").Text(), roles[kind])
	switch inner := v.Any(wrappers[role]...); {
	case v.IsArray():
		for item := range v.Items() {
			messages = append(messages, messagesIn(item, role)...)
		}
	case v.IsString():
		if text := visibleText(v); text != "" && !dump().MatchString(text) {
			messages = []message{{role: role, text: text, unread: true}}
		}
	case v.Has("lc", "kwargs") && v.Get("id").Len() > 0:
		class := last(v.Get("id").List()).Text()
		speaker, _, _ := strings.Cut(strings.ToLower(class), "message")
		return messagesIn(v.Get("kwargs"), cmp.Or(roles[speaker], role))
	case named == "" && chat.IsToolType(kind), kind == "reasoning", strings.HasSuffix(kind, "_call"): // An item of the Responses API.
		messages = []message{{role: reader.AssistantRole}}
		messages[0].addPart(v)
	case named == "" && inner.IsSet():
		messages = messagesIn(inner, role)
	case v.Get("content").Has("parts"):
		messages = messagesIn(v.Get("content"), role)
	case named != "" || v.Any("content", "parts", "tool_calls").IsSet():
		messages = []message{messageOf(v, cmp.Or(roles[strings.ToLower(named)], named, role))}
	}
	if finish := v.Any("finish_reason", "stop_reason").Or(v.At("response_metadata", "finish_reason")); finish.IsSet() && len(messages) > 0 {
		messages[len(messages)-1].finish = finish
	}
	return messages
}

func messageOf(v jsonindex.Value, role string) message {
	content := v.Any("parts", "content", "contents")
	if kind := pick.Decoded(content).First().Get("type").Text(); kind == "text" || chat.IsToolType(kind) {
		content = pick.Decoded(content)
	}
	m := messageOfParts(role, content)
	m.usage = v.Get("usage_metadata")
	m.addCalls(v.Get("tool_calls"))
	if name := v.Get("function_call_name").Or(v.At("function_call", "name")); name.IsSet() {
		m.calls = append(m.calls, &toolUse{name: name.Text(), value: v.Get("function_call_arguments_json").Or(v.At("function_call", "arguments"))})
	}
	if len(m.results) == 0 && (role == reader.ToolRole || v.Get("tool_call_id").IsSet()) {
		m.text, m.results = "", []*toolUse{{id: callID(v), name: v.Get("name").Text(), value: content, failed: chat.IsFlaggedFailed(v)}}
	}
	return m
}

func messageOfParts(role string, parts jsonindex.Value) message {
	m, texts := message{role: role}, []string{}
	if !parts.IsArray() {
		m.text = visibleText(parts)
		return m
	}
	for part := range parts.Items() {
		written := pick.PartText(part.Get("message_content").Or(part))
		if text := visibleText(written); printedItem().MatchString(text) {
			m.unread = true
		} else if text != "" {
			texts = append(texts, text)
		} else if part.Get("type").Text() == "text" && (!written.IsSet() || written.Text() != "") {
			m.withheld = true
		}
		m.addPart(part)
	}
	m.text = strings.Join(texts, "\n")
	return m
}

// addPart reads a part of a message that is a call or a result. Bedrock and Gemini name its type by its only key.
func (m *message) addPart(part jsonindex.Value) {
	kind := strings.ReplaceAll(part.Get("type").Text(), "-", "_")
	call, result := part.Any("toolUse", "function_call", "functionCall"), part.Any("toolResult", "function_response", "functionResponse")
	switch {
	case call.IsObject() || pick.EndsWith(kind, "_call", "tool_use"):
		m.calls = append(m.calls, callOf(call.Or(part)))
		// An item of the Responses API for a hosted tool holds its outcome too.
		if failed := chat.IsFlaggedFailed(part); failed || part.Any("output", "outputs").IsSet() {
			m.results = append(m.results, &toolUse{id: callID(part), value: part.Any("output", "outputs", "error"), failed: failed})
		}
	case result.IsObject() || pick.EndsWith(kind, "_call_response", "_call_output", "tool_result"):
		part = result.Or(part)
		value := part.Any("response", "result", "output", "content", "server_tool_call_response")
		failed := chat.IsFlaggedFailed(part) || pick.StartsWith(value.Get("type").Text(), "error-", "execution-denied") || value.Get("denied").IsTrue()
		if value.Has("type", "value") { // The AI SDK says what sort of output it is.
			value = value.Get("value")
		}
		m.results = append(m.results, &toolUse{id: callID(part), value: value, failed: failed})
	default:
		m.unread = m.unread || chat.IsToolPart(part)
	}
}

// addCalls adds the calls of a list, but for those that the message has as parts too.
func (m *message) addCalls(list jsonindex.Value) {
	inParts := map[[2]string]bool{}
	for _, call := range m.calls {
		inParts[[2]string{call.id, call.name}] = true
	}
	for item := range list.Items() {
		if call := callOf(item.Get("tool_call").Or(item)); !inParts[[2]string{call.id, call.name}] {
			m.calls = append(m.calls, call)
		}
	}
}

func callOf(v jsonindex.Value) *toolUse {
	name, arguments := chat.CallOf(v)
	arguments = arguments.Or(v.Any("server_tool_call", "action", "operation"))
	if v.Any("code", "queries").IsSet() { // These hosted tools have their arguments in the item itself.
		arguments = arguments.Or(v)
	}
	return &toolUse{id: callID(v), name: cmp.Or(name, strings.TrimSuffix(v.Get("type").Text(), "_call")), value: arguments}
}

func callID(v jsonindex.Value) string {
	return v.Any("call_id", "tool_call_id", "toolCallId", "toolUseId", "tool_use_id", "id").Text()
}

// visibleText is empty for what an instrumentation writes in place of content that it was told to hide.
func visibleText(v jsonindex.Value) string {
	if text := pick.Text(v, "\n"); text != "<REDACTED>" && text != "__REDACTED__" && text != "<elided>" {
		return text
	}
	return ""
}

// userTexts returns what the human typed in some messages.
func userTexts(messages ...message) (texts []string) {
	for _, m := range messages {
		if m.role == reader.UserRole && len(m.results) == 0 {
			// Pydantic AI asks for another try in the user's name.
			if typed, _ := prompts.Typed(m.text); typed != "" && !strings.HasSuffix(typed, "\n\nFix the errors and try again.") {
				texts = append(texts, typed)
			}
		}
	}
	return texts
}

// last returns the last item of a list, or the zero value.
func last[T any](list []T) (item T) {
	if len(list) > 0 {
		item = list[len(list)-1]
	}
	return item
}
