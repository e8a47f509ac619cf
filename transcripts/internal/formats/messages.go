package formats

import (
	"strings"

	"github.com/rescore/rescore/transcripts"
	"github.com/rescore/rescore/transcripts/internal/assemble"
	"github.com/rescore/rescore/transcripts/internal/tape"
)

// The roles that a speaker can have.
const (
	userRole      = "user"
	assistantRole = "assistant"
	systemRole    = "system"
	toolRole      = "tool"
	// callRole is ShareGPT's speaker of tool calls.
	callRole = "function_call"
)

// role maps a speaker's name to a role, or to "" where neither the user nor custom gives it one.
func (in *Input) role(name string) string {
	if role, ok := in.Roles[name]; ok {
		return role
	}
	switch strings.ToLower(name) {
	case "user", "human":
		return userRole
	case "assistant", "gpt", "ai", "model", "bot", "agent", "chatgpt":
		return assistantRole
	case "system", "developer":
		return systemRole
	case "tool", "function", "observation", "tool_response", "function_response", "ipython":
		return toolRole
	case "function_call", "tool_call":
		return callRole
	}
	return ""
}

// messages reads a list of messages, or of Responses items.
func (d *draft) messages(list tape.Value) {
	d.Reserve(list.Len() + 1)
	for message := range list.Items() {
		d.message(message)
	}
}

// message reads one message of any of the chat APIs, and of the harnesses and data sets that borrow their form.
func (d *draft) message(m tape.Value) {
	if m.Line() > 0 {
		d.At.Line = m.Line()
	}
	var speaker, content, calls, kind tape.Value
	for key, member := range m.Members() {
		switch key {
		case "role", "from", "speaker":
			speaker = speaker.Or(member)
		case "content", "value", "parts", "text", "refusal":
			content = content.Or(member)
		case "tool_calls", "function_call":
			calls = calls.Or(member)
		case "type":
			kind = member
		}
	}
	name := speaker.Or(kind).Label() // some libraries call the role a type
	role := d.in.role(name)
	if !speaker.IsSet() && kind.IsString() && (role == callRole || role == "" && (!content.IsString() || name == "reasoning")) {
		d.item(m, name)
		return
	}
	// Some templates, and Inspect for images, hand a tool's output to the model as the user.
	if role == userRole && (strings.HasPrefix(opening(content), responseTag) || m.Get("tool_call_id").IsSet()) {
		role = toolRole
	}
	switch role {
	case userRole:
		d.userContent(content)
	case assistantRole:
		d.reply(!kind.IsSet() || m.Has("stop_reason"))
		d.assistantMessage(content, calls)
	case callRole:
		d.reply(false)
		d.embeddedCalls(content)
	case toolRole:
		d.toolMessage(m, content)
	case systemRole:
	default:
		d.reportRole(name)
	}
}

// reply counts a response of the model. One that is not whole continues any that came just before it.
func (d *draft) reply(whole bool) {
	if whole || !d.replying {
		d.replies++
	}
	d.replying = true
}

func (d *draft) reportRole(name string) {
	if name == "" {
		d.reportUnreadable("a message has no role; give it one, or remove it")
		return
	}
	d.reportUnreadable("the role %.40q is not known; map it to user, assistant, system or tool under `roles:` in the suite", name)
}

// reportUnreadable gives the dialogue up, for the first cause that is found.
func (d *draft) reportUnreadable(format string, args ...any) {
	if !d.unreadable {
		d.unreadable = true
		d.damage(d.in.problem(d.At.Line, format, args...))
	}
}

// userContent reads a user's message, which in Anthropic's form also carries the results of tools.
func (d *draft) userContent(content tape.Value) {
	d.replying = false
	results := false
	for block := range content.Items() {
		if block.Get("type").Text() == "tool_result" {
			d.toolResult(block, "")
			results = true
		}
	}
	if text := textOf(content, "\n"); !results {
		d.Human(text)
	} else if text = withoutReminders(text); text != "" && !hasAnyPrefix(text, skillNotice, skillBody) {
		d.Human(text)
	}
}

func (d *draft) assistantMessage(content, calls tape.Value) {
	if content.IsString() && !calls.First().Exists() && strings.Contains(content.Raw(), callTag) {
		d.taggedCalls(content.Text())
		return
	}
	d.assistantContent(content)
	if calls.IsSet() && (!calls.IsString() || calls.Text() != "") {
		d.embeddedCalls(calls)
	}
}

const callTag, responseTag = "<tool_call>", "<tool_response>"

// taggedCalls reads text in which the model wrote its calls between tags, as Hermes and Qwen do.
func (d *draft) taggedCalls(text string) {
	said := 0
	for at := 0; ; {
		before, rest, opened := strings.Cut(text[at:], callTag)
		inside, after, closed := strings.Cut(rest, "</tool_call>")
		if !opened || !closed {
			break
		}
		if call := tape.Parse(inside); call.Has("name") {
			d.Say(strings.TrimSpace(text[said : at+len(before)]))
			d.toolCall(call)
			said = len(text) - len(after)
		} else if strings.HasPrefix(strings.TrimSpace(inside), "{'") {
			d.reportUnreadable("a %s holds a Python literal; save it as JSON", callTag)
		}
		at = len(text) - len(after)
	}
	d.Say(text[said:])
}

func (d *draft) toolMessage(m, content tape.Value) {
	d.replying = false
	head := opening(content)
	if strings.HasPrefix(head, responseTag) {
		for response := range strings.SplitSeq(content.Text(), "</tool_response>") {
			if _, output, ok := strings.Cut(response, responseTag); ok {
				d.Result("", assemble.Result{Output: transcripts.Plain(strings.TrimSpace(output))})
			}
		}
		return
	}
	fault := m.Any("error", "is_error")
	result := assemble.Result{Output: outputOf(content), Failed: fault.IsSet() && !fault.IsFalse() && fault.Raw() != `""`}
	if !fault.Exists() && d.failurePrefix != "" {
		result.Failed = strings.HasPrefix(head, d.failurePrefix)
	}
	if message := fault.Get("message"); message.IsString() && len(content.Raw()) <= len(`""`) {
		result.Output = outputOf(message)
	}
	if id := m.Any("tool_call_id", "call_id", "id"); !id.IsArray() {
		d.Result(id.Label(), result)
	}
}

// item reads a Responses item that is not a message. For a result, it returns the kind of the call that it answers.
func (d *draft) item(item tape.Value, kind string) transcripts.Kind {
	id := item.Any("call_id", "id").Text()
	switch {
	case kind == "reasoning":
		d.reply(false)
	case strings.HasSuffix(kind, "_output"):
		d.replying = false
		output := item.Any("output", "tools")
		failed := reportsFailure(output) || item.Get("status").Text() == "failed" || isNonZero(output.First().At("outcome", "exit_code"))
		return d.Result(id, assemble.Result{Output: outputOf(output), Failed: failed})
	case kind == "function_call", kind == "custom_tool_call":
		d.reply(false)
		d.Call(id, item.Get("name").Text(), item.Any("arguments", "input"))
	case strings.HasSuffix(kind, "_call"):
		d.reply(false)
		name := item.Get("name").Text()
		if name == "" {
			name = strings.TrimSuffix(kind, "_call")
		}
		d.Call(id, name, item.Any("arguments", "action", "operation").Or(item))
		if !item.Get("call_id").IsSet() { // a hosted tool has no result item
			failed := item.Get("status").Text() == "failed" || item.Get("error").IsSet()
			d.Settle(assemble.Result{Output: outputOf(item.Any("output", "outputs", "results", "error")), Failed: failed})
		}
	}
	return ""
}

// withoutReminders removes the notes that Claude Code puts around what the human typed.
func withoutReminders(text string) string {
	const opening, closing = "<system-reminder>", "</system-reminder>"
	if !strings.Contains(text, opening) {
		return text
	}
	var typed strings.Builder
	for text != "" {
		before, rest, _ := strings.Cut(text, opening)
		typed.WriteString(before)
		_, text, _ = strings.Cut(rest, closing)
	}
	return strings.TrimSpace(typed.String())
}
