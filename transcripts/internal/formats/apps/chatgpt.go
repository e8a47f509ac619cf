package apps

import (
	"cmp"
	"slices"
	"strings"

	"github.com/rescore/rescore/internal/lazy"
	"github.com/rescore/rescore/transcripts"
	"github.com/rescore/rescore/transcripts/internal/assemble"
	"github.com/rescore/rescore/transcripts/internal/formats/chat"
	"github.com/rescore/rescore/transcripts/internal/formats/pick"
	"github.com/rescore/rescore/transcripts/internal/formats/reader"
	"github.com/rescore/rescore/transcripts/internal/jsonindex"
)

// ChatGPT is a chat of ChatGPT.
var ChatGPT = reader.Format{Name: "chatgpt", Matches: isChatGPT, Row: readChatGPT}

func isChatGPT(v jsonindex.Value) bool {
	return v.Get("mapping").IsObject() && (v.Has("current_node") || v.Has("create_time"))
}

func readChatGPT(d *reader.Draft, v jsonindex.Value) *transcripts.Run {
	var last jsonindex.Value // It is the latest reply, and call is the id of a call that has no result yet.
	call := ""
	for _, node := range keptNodes(d, v) {
		message := node.Get("message")
		content, metadata := message.Get("content"), message.Get("metadata")
		role, recipient := message.At("author", "role").Text(), cmp.Or(message.Get("recipient").Text(), "all")
		switch d.At.Line = node.Line(); {
		case !message.IsSet(), role == reader.SystemRole:
		case role == reader.ToolRole:
			// A tool may answer in several messages, or with no call before it.
			if call != "" {
				outcome := metadata.At("aggregate_result", "status").Text()
				failed := content.Get("content_type").Text() == "system_error" || outcome != "" && outcome != "success"
				d.Result(call, assemble.Result{Output: transcripts.Plain(textIn(content)), Failed: failed})
			}
			call = ""
		case role == reader.AssistantRole && recipient != "all":
			call = cmp.Or(node.Get("id").Text(), recipient)
			d.Call(call, recipient, jsonindex.Parse(pick.JSONString(textIn(content))))
		case role != reader.AssistantRole && role != reader.UserRole:
			chat.On(d).ReportRole(role)
		case !isShown(message):
		case role == reader.UserRole:
			call = ""
			d.Human(textIn(content))
		default:
			addReply(d, message, last)
			last = message
		}
	}
	if last.Get("status").Text() == "in_progress" {
		d.Run.AddGap(transcripts.FactTurns, "The last reply was saved before it had finished.")
	}
	d.Run.AddGap(reader.CallFacts, "ChatGPT's export leaves out some calls, such as searches and those made while thinking.")
	return finish(d, v.Any("conversation_id", "id"), v.Get("title"))
}

// addReply reads a reply. "Continue generating" gives the rest of one that was cut off as a message of its own.
func addReply(d *reader.Draft, message, before jsonindex.Value) {
	d.SetModel(message.At("metadata", "model_slug"))
	d.Stop(message.At("metadata", "finish_details", "type"))
	if text := withoutMarks(textIn(message.Get("content"))); before.At("metadata", "finish_details", "type").Text() == "max_tokens" {
		d.SayMore(text)
	} else {
		d.Say(text)
	}
}

// isShown reports a message that the page shows as one, and neither hides nor folds away with the model's thinking.
func isShown(message jsonindex.Value) bool {
	metadata := message.Get("metadata")
	isThinking := message.Get("channel").Text() == "analysis" || metadata.Get("is_thinking_preamble_message").IsTrue()
	isText := slices.Contains([]string{"text", "multimodal_text", "code"}, message.At("content", "content_type").Text())
	return isText && !isThinking && !metadata.Get("is_visually_hidden_from_conversation").IsTrue()
}

// keptNodes returns the branch that the chat was showing.
func keptNodes(d *reader.Draft, v jsonindex.Value) []jsonindex.Value {
	nodes, newest, latest := map[string]jsonindex.Value{}, "", 0.0
	for id, node := range v.Get("mapping").Members() {
		if time, _ := node.At("message", "create_time").Float(); time >= latest {
			newest, latest = id, time
		}
		nodes[id] = node
	}
	leaf := v.Get("current_node").Text()
	if !nodes[leaf].Exists() {
		leaf = newest
		d.Note(lastBranch)
	}
	return branch(d, nodes, leaf, "parent", "client-created-root")
}

// textIn returns the text of content, whose parts may be pictures or the transcription of speech.
func textIn(content jsonindex.Value) string {
	return cmp.Or(pick.Text(content.Get("parts"), "\n"), content.Any("text", "result").Text())
}

// mark matches what the page shows as a citation or a widget. The first group is the JSON of a name that stands in the text.
var mark = lazy.Regexp(`\x{e200}(?:entity\x{e202}(\[[^\x{e201}]*)|[^\x{e201}]*)\x{e201}|[\x{e203}-\x{e206}]|【[\d:]+†[^】\n]*】`)

func withoutMarks(text string) string {
	if !strings.ContainsAny(text, "\ue200\ue203†") {
		return text
	}
	return mark().ReplaceAllStringFunc(text, func(found string) string {
		if entity := jsonindex.Parse(mark().FindStringSubmatch(found)[1]).List(); len(entity) > 1 {
			return entity[1].Text()
		}
		return ""
	})
}
