package chat

import (
	"strings"

	"github.com/rescore/rescore/transcripts"
	"github.com/rescore/rescore/transcripts/internal/assemble"
	"github.com/rescore/rescore/transcripts/internal/formats/pick"
	"github.com/rescore/rescore/transcripts/internal/formats/prompts"
	"github.com/rescore/rescore/transcripts/internal/formats/reader"
	"github.com/rescore/rescore/transcripts/internal/jsonindex"
)

// Messages reads a list of messages, or of Responses items.
func (d *Draft) Messages(list jsonindex.Value) {
	for message := range list.Items() {
		d.Message(message)
	}
}

// Message reads one message of any of the chat APIs, and of the harnesses and data sets that borrow their form.
func (d *Draft) Message(m jsonindex.Value) {
	d.MoveTo(m)
	var speaker, content, calls, kind jsonindex.Value
	isPlain := true // Most messages have no other member, so that one pass is enough.
	for key, member := range m.Members() {
		switch key {
		case "role", "from", "speaker":
			speaker = speaker.Or(member)
		case "content", "value", "parts", "text", "refusal", "blocks":
			content, isPlain = content.Or(member), isPlain && !content.IsSet()
		case "tool_calls", "function_call":
			calls = calls.Or(member)
		case "type":
			kind, isPlain = member, false
		default:
			isPlain = false
		}
	}
	name := speaker.Or(kind).Label() // Some libraries call the role a type.
	role := d.In.Role(name)
	isOtherItem := role == "" && (!content.IsString() || name == "reasoning")
	if !speaker.IsSet() && kind.IsString() && (role == reader.CallRole || isOtherItem) {
		d.Item(m, name)
		return
	}
	if !content.IsSet() {
		content = m.Get("message")
	}
	// Some templates, and Inspect for images, hand a tool's output to the model as the user.
	if role == reader.UserRole && (strings.HasPrefix(pick.Opening(content), responseTag) || m.Get("tool_call_id").IsSet()) {
		role = reader.ToolRole
	}
	if !isPlain && (role == reader.UserRole || role == reader.AssistantRole) {
		d.checkMessage(m, content)
	}
	switch role {
	case reader.UserRole:
		d.userContent(content)
	case reader.AssistantRole:
		channel := m.Get("channel").Text() // Harmony gives one response as a message for each channel.
		d.CountReply((!kind.IsSet() || m.Has("stop_reason")) && channel == "")
		d.Stop(m.Any("stop_reason", "finish_reason").Or(m.Get("response_metadata").Any("stop_reason", "finish_reason")))
		if channel != "analysis" {
			d.AssistantMessage(content, calls)
		}
	case reader.CallRole:
		d.CountReply(false)
		d.toolCalls(content)
	case reader.ToolRole:
		d.toolMessage(m, content)
	case reader.SystemRole:
		d.Unread.instructed = true
		d.checkResultText(pick.Opening(content))
	default:
		d.ReportRole(name)
	}
}

// ReportRole gives the dialogue up for a speaker that is not known.
func (d *Draft) ReportRole(name string) {
	if name == "" {
		d.GiveUpDialogue("a message has no role; give it one, or remove it")
		return
	}
	d.GiveUpDialogue("the role %.40q is not known; map it to user, assistant, system or tool under `roles:` in the suite", name)
}

// userContent reads a user's message, which in Anthropic's form also carries the results of tools.
func (d *Draft) userContent(content jsonindex.Value) {
	d.Replying = false
	results := false
	for block := range content.Items() {
		switch kind := block.Get("type").Text(); {
		case kind == "tool_result" && !block.Any("tool_use_id", "content").Exists(), kind != "tool_result" && kind != "text" && IsToolPart(block):
			d.Suspect(&d.Unread.Sure, "a user's message holds a tool's result in an unknown form")
		case kind == "tool_result":
			d.ToolResult(block, "")
			results = true
			if feedback, _ := prompts.Refusal(block, jsonindex.Value{}); feedback != "" {
				d.Human(feedback)
			}
		}
	}
	text := pick.Text(content, "\n")
	d.checkResultText(text)
	if typed, ok := prompts.Typed(text); ok && (typed != "" || !results) {
		d.Human(typed)
	} else if d.Len() == 0 && strings.Contains(text, prompts.CompactionNotice) {
		d.LacksStart("The conversation starts from a summary, and its earlier part is not in the recording.")
	}
}

// AssistantMessage reads the content and the calls of one reply.
func (d *Draft) AssistantMessage(content, calls jsonindex.Value) {
	calls = pick.Decoded(calls)
	hasCalls := calls.First().Exists() || calls.IsObject() || calls.Text() != ""
	if !hasCalls && content.IsString() && strings.Contains(content.Raw(), "_call") { // Prose has few underscores, so this is quick.
		d.taggedCalls(content.Text())
		return
	}
	if content.IsObject() && IsToolPart(content) {
		d.Suspect(&d.Unread.Sure, "a reply holds tool use in an unknown form")
	}
	if d.AssistantContent(content); hasCalls && !repeatsBlocks(calls, content) {
		d.toolCalls(calls)
	}
}

// repeatsBlocks reports calls that the content has too, as LangChain saves those of Anthropic's models.
func repeatsBlocks(calls, content jsonindex.Value) bool {
	id := calls.First().Get("id").Text()
	block := content.Find(func(block jsonindex.Value) bool { return block.Get("id").Text() == id })
	return id != "" && IsToolType(block.Get("type").Text())
}

const callTag, responseTag = "<tool_call>", "<tool_response>"

// taggedCalls reads text in which the model wrote its calls between tags, as Hermes and Qwen do.
func (d *Draft) taggedCalls(text string) {
	said := 0
	for at := 0; ; {
		before, rest, opened := strings.Cut(text[at:], callTag)
		inside, after, closed := strings.Cut(rest, "</tool_call>")
		if !opened || !closed {
			break
		}
		if call := jsonindex.Parse(inside); call.Has("name") {
			d.Say(strings.TrimSpace(text[said : at+len(before)]))
			d.ToolCall(call)
			said = len(text) - len(after)
		} else if strings.HasPrefix(strings.TrimSpace(inside), "{'") {
			d.GiveUpDialogue("a %s holds a Python literal; save it as JSON", callTag)
		}
		at = len(text) - len(after)
	}
	d.Say(text[said:])
}

func (d *Draft) toolMessage(m, content jsonindex.Value) {
	d.Replying = false
	head := pick.Opening(content)
	if strings.HasPrefix(head, responseTag) {
		for response := range strings.SplitSeq(content.Text(), "</tool_response>") {
			if _, output, ok := strings.Cut(response, responseTag); ok {
				d.AnswerCall("", assemble.Result{Output: transcripts.Plain(strings.TrimSpace(output))})
			}
		}
		return
	}
	fault := m.Any("error", "is_error", "isError")
	result := assemble.Result{Output: pick.Output(content), Failed: IsFlaggedFailed(m)}
	if !fault.Exists() && d.FailurePrefix != "" {
		result.Failed = result.Failed || pick.StartsWith(head, d.FailurePrefix, "<tool_error>", "<tool_use_error>", "<system>ERROR") ||
			strings.HasPrefix(head, "<returncode>") && !strings.HasPrefix(head, "<returncode>0") || pick.ReportsFailure(content)
	}
	if message := fault.Get("message"); message.IsString() && len(content.Raw()) <= len(`""`) {
		result.Output = pick.Output(message)
	}
	if id := m.Any("tool_call_id", "call_id", "id"); !id.IsArray() {
		d.AnswerCall(id.Label(), result)
	}
}

// AnswerCall answers a call. A result that answers nothing is a sign of a call that was not read.
func (d *Draft) AnswerCall(id string, result assemble.Result) transcripts.Kind {
	kind := d.Result(id, result)
	if kind == "" && d.Len() > 0 {
		d.Suspect(&d.Unread.Likely, OrphanResult)
	} else if kind == "" {
		d.LacksStart("The recording opens with a tool's result, so its start is missing.")
	}
	return kind
}
