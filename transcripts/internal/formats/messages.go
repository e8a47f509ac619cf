package formats

import (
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
	if name == userRole || name == assistantRole || name == toolRole {
		return name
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
	for key, member := range m.Members() {
		switch key {
		case "role", "from", "speaker":
			speaker = speaker.Or(member)
		case "content", "value", "parts", "text", "refusal", "blocks":
			if content.IsSet() {
				d.checkMember("a message", key, member)
			}
			content = content.Or(member)
		case "tool_calls", "function_call":
			calls = calls.Or(member)
		case "type":
			kind = member
		}
	}
	name := speaker.Or(kind).Label() // Some libraries call the role a type.
	role := d.in.role(name)
	if !speaker.IsSet() && kind.IsString() && (role == callRole || role == "" && (!content.IsString() || name == "reasoning")) {
		d.item(m, name)
		return
	}
	if !content.IsSet() {
		content = m.Get("message")
	}
	// Some templates, and Inspect for images, hand a tool's output to the model as the user.
	if role == userRole && (strings.HasPrefix(opening(content), responseTag) || m.Get("tool_call_id").IsSet()) {
		role = toolRole
	}
	switch role {
	case userRole:
		d.checkMessage(m)
		d.userContent(content)
	case assistantRole:
		d.checkMessage(m)
		channel := m.Get("channel").Text() // Harmony gives one response as a message for each channel.
		d.reply((!kind.IsSet() || m.Has("stop_reason")) && channel == "")
		if channel != "analysis" {
			d.assistantMessage(content, calls)
		}
	case callRole:
		d.reply(false)
		d.embeddedCalls(content)
	case toolRole:
		d.toolMessage(m, content)
	case systemRole:
		d.checkResultText(opening(content))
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
		case kind == "tool_result" && !block.Any("tool_use_id", "content").Exists(), kind != "tool_result" && kind != "text" && isToolPart(block):
			d.suspect(&d.unread.sure, "a user's message holds a tool's result in an unknown form")
		case kind == "tool_result":
			d.toolResult(block, "")
			results = true
			if feedback, _ := refusal(block, jsonindex.Value{}); feedback != "" {
				d.Human(feedback)
			}
		}
	}
	text := textOf(content, "\n")
	d.checkResultText(text)
	if typed, ok := typedWords(text); ok && (typed != "" || !results) {
		d.Human(typed)
	} else if d.Len() == 0 && strings.Contains(text, compactionNotice) {
		d.Run.AddGap(transcripts.AllFacts, "The conversation starts from a summary, and its earlier part is not in the recording.")
	}
}

func (d *draft) assistantMessage(content, calls jsonindex.Value) {
	if !calls.First().Exists() && content.IsString() && mentionsToolCall(content.Raw()) {
		d.taggedCalls(content.Text())
		return
	}
	if content.IsObject() && isToolPart(content) {
		d.suspect(&d.unread.sure, "a reply holds tool use in an unknown form")
	}
	d.assistantContent(content)
	if calls.IsSet() && (!calls.IsString() || calls.Text() != "") && !repeatsBlocks(calls, content) {
		d.embeddedCalls(calls)
	}
}

// mentionsToolCall looks for an underscore first, which is quick because prose has few.
func mentionsToolCall(text string) bool {
	return strings.Contains(text, "_call") && strings.Contains(text, "tool_call")
}

// repeatsBlocks reports calls that the content has too, as LangChain saves those of Anthropic's models.
func repeatsBlocks(calls, content jsonindex.Value) bool {
	id := calls.First().Get("id").Text()
	for block := range content.Items() {
		if id != "" && block.Get("id").Text() == id && isToolType(block.Get("type").Text()) {
			return true
		}
	}
	return false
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
	fault := m.Any("error", "is_error", "isError")
	result := assemble.Result{Output: outputOf(content), Failed: isFlaggedFailed(m)}
	if !fault.Exists() && d.failurePrefix != "" {
		result.Failed = result.Failed || hasAnyPrefix(head, d.failurePrefix, "<tool_error>", "<tool_use_error>", "<system>ERROR") ||
			strings.HasPrefix(head, "<returncode>") && !strings.HasPrefix(head, "<returncode>0") || reportsFailure(content)
	}
	if message := fault.Get("message"); message.IsString() && len(content.Raw()) <= len(`""`) {
		result.Output = outputOf(message)
	}
	if id := m.Any("tool_call_id", "call_id", "id"); !id.IsArray() {
		d.result(id.Label(), result)
	}
}

// isFlaggedFailed reports a result that has an error flag, under any of its usual names.
func isFlaggedFailed(result jsonindex.Value) bool {
	for key, v := range result.Members() {
		switch key {
		case "error", "is_error", "isError", "tool_call_error":
			if v.IsSet() && !v.IsFalse() && v.Raw() != `""` {
				return true
			}
		case "status":
			if v.Text() == "error" || v.Text() == "failed" {
				return true
			}
		case "success":
			if v.IsFalse() {
				return true
			}
		}
	}
	return false
}

// result answers a call. A result that answers nothing is a sign of a call that was not read.
func (d *draft) result(id string, result assemble.Result) transcripts.Kind {
	kind := d.Result(id, result)
	if kind == "" && d.Len() > 0 {
		d.suspect(&d.unread.likely, orphanResult)
	}
	return kind
}
