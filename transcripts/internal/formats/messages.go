package formats

import (
	"slices"
	"strings"

	"github.com/rescore/rescore/transcripts"
	"github.com/rescore/rescore/transcripts/internal/assemble"
	"github.com/rescore/rescore/transcripts/internal/jsonindex"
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
func (d *draft) messages(list jsonindex.Value) {
	d.Reserve(list.Len() + 1)
	for message := range list.Items() {
		d.message(message)
	}
}

// message reads one message of any of the chat APIs, and of the harnesses and data sets that borrow their form.
func (d *draft) message(m jsonindex.Value) {
	if m.Line() > 0 {
		d.At.Line = m.Line()
	}
	var speaker, content, calls, kind jsonindex.Value
	unreadKey := ""
	for key, member := range m.Members() {
		switch key {
		case "role", "from", "speaker":
			speaker = speaker.Or(member)
		case "content", "value", "parts", "text", "refusal":
			if content.IsSet() && slices.ContainsFunc(slices.Collect(member.Items()), isToolPart) {
				unreadKey = key
			}
			content = content.Or(member)
		case "tool_calls", "function_call":
			calls = calls.Or(member)
		case "type":
			kind = member
		default:
			if holdsTools(key, member) || key == "additional_kwargs" && isToolPart(member) {
				unreadKey = key
			}
		}
	}
	name := speaker.Or(kind).Label() // some libraries call the role a type
	role := d.in.role(name)
	if !speaker.IsSet() && kind.IsString() && (role == callRole || role == "" && (!content.IsString() || name == "reasoning")) {
		d.item(m, name)
		return
	}
	if unreadKey != "" && role != systemRole {
		d.suspect(&d.unread.likely, "a message holds tool use under "+quoted(unreadKey))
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
func (d *draft) userContent(content jsonindex.Value) {
	d.replying = false
	results := false
	for block := range content.Items() {
		switch kind := block.Get("type").Text(); {
		case kind == "tool_result":
			d.toolResult(block, "")
			results = true
		case kind != "text" && isToolPart(block):
			d.suspect(&d.unread.sure, "a user's message holds a tool's result in an unknown form")
		}
	}
	text := textOf(content, "\n")
	d.checkUserText(text)
	// What Claude Code adds to a message is not the human's, whether it stands beside their words or alone.
	if typed := withoutReminders(text); results || typed != text {
		if text = typed; text == "" || hasAnyPrefix(text, skillNotice, skillBody) {
			return
		}
	}
	if !isInjected(text) {
		d.Human(text)
	}
}

func (d *draft) assistantMessage(content, calls jsonindex.Value) {
	if !calls.First().Exists() {
		d.checkReplyText(content.Raw())
		if content.IsString() && strings.Contains(content.Raw(), callTag) {
			d.taggedCalls(content.Text())
			return
		}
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
		if call := jsonindex.Parse(inside); call.Has("name") {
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

func (d *draft) toolMessage(m, content jsonindex.Value) {
	d.replying = false
	head := opening(content)
	if strings.HasPrefix(head, responseTag) {
		for response := range strings.SplitSeq(content.Text(), "</tool_response>") {
			if _, output, ok := strings.Cut(response, responseTag); ok {
				d.result("", assemble.Result{Output: transcripts.Plain(strings.TrimSpace(output))})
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
		d.result(id.Label(), result)
	}
}

// result answers a call. A result that follows a reply and answers nothing is a sign of a call that was not read.
func (d *draft) result(id string, result assemble.Result) transcripts.Kind {
	kind := d.Result(id, result)
	if kind == "" && d.replies > 0 {
		d.suspect(&d.unread.likely, orphanResult)
	}
	return kind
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
