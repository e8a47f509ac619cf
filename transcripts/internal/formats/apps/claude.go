package apps

import (
	"cmp"
	"slices"
	"strings"

	"github.com/rescore/rescore/internal/lazy"
	"github.com/rescore/rescore/internal/lists"
	"github.com/rescore/rescore/transcripts"
	"github.com/rescore/rescore/transcripts/internal/formats/chat"
	"github.com/rescore/rescore/transcripts/internal/formats/pick"
	"github.com/rescore/rescore/transcripts/internal/formats/reader"
	"github.com/rescore/rescore/transcripts/internal/jsonindex"
)

// Claude is a chat of claude.ai.
var Claude = reader.Format{Name: "claude-ai", Matches: isClaude, Row: readClaude}

func isClaude(v jsonindex.Value) bool {
	messages := v.Get("chat_messages")
	return v.Has("uuid") && messages.IsArray() && (messages.Len() == 0 || messages.First().Has("sender"))
}

func readClaude(d *reader.Draft, v jsonindex.Value) *transcripts.Run {
	d.SetModel(v.Get("model"))
	blocks, hidesCalls := chat.On(d), false
	blocks.Join = func(parts []string) string { return spoken(strings.Join(parts, "")) }
	for _, message := range keptMessages(d, v) {
		d.At.Line = message.Line()
		content, text := message.Get("content"), message.Get("text").Text()
		switch sender := message.Get("sender").Text(); {
		case sender == "human":
			if typed := typedIn(message); typed != "" || message.Get("files").Len()+message.Get("attachments").Len() > 0 {
				d.Human(typed)
			}
		case sender != "assistant":
			blocks.ReportRole(sender)
		case content.First().Exists():
			d.Stop(message.Get("stop_reason"))
			blocks.AssistantContent(content)
			hidesCalls = hidesCalls || strings.Contains(content.Raw(), hiddenBlock)
		case text != "": // Older exports have only the text, which shows no call.
			d.NoCalls = true
			d.Say(spoken(text))
		}
	}
	if hidesCalls || blocks.Unread.Sure.What != "" {
		d.Run.AddGap(reader.CallFacts, chat.UnreadCalls)
	}
	run := finish(d, v.Get("uuid"), v.Get("name"))
	for i := 0; run != nil && i < len(run.Calls.Value); i++ {
		if call := &run.Calls.Value[i]; call.Kind == transcripts.KindShell && !call.Failed {
			call.Failed = pick.IsNonZero(jsonindex.Parse(call.Output.String()).Get("returncode"))
		}
	}
	return run
}

// hiddenBlock stands in the text for a call or a result that was left out.
const hiddenBlock = "This block is not supported on your current device yet."

var unsaid = lazy.Regexp("(?s)(<antThinking>.*?</antThinking>|```\n" + hiddenBlock + "\n```)\\s*")

// spoken returns the text of a reply without its thinking, and without what stands for its calls.
func spoken(text string) string { return strings.TrimSpace(unsaid().ReplaceAllString(text, "")) }

// typedIn returns what the human typed or said. A long text that they pasted is kept as an attachment with no name.
func typedIn(message jsonindex.Value) string {
	var texts []string
	for attachment := range message.Get("attachments").Items() {
		if name := attachment.Get("file_name").Text(); name == "" || name == "paste.txt" {
			texts = append(texts, attachment.Get("extracted_content").Text())
		}
	}
	for block := range message.Get("content").Items() {
		if kind := block.Get("type").Text(); kind == "text" || kind == "voice_note" {
			texts = append(texts, block.Get("text").Text())
		}
	}
	if !message.Get("content").First().Exists() {
		texts = append(texts, message.Get("text").Text())
	}
	return strings.TrimSpace(strings.Join(texts, "\n"))
}

// keptMessages leaves out the branches that editing a message, or asking for another reply, left behind.
func keptMessages(d *reader.Draft, v jsonindex.Value) []jsonindex.Value {
	const parentKey, root = "parent_message_uuid", "00000000-0000-4000-8000-000000000000"
	all := v.Get("chat_messages").List()
	sortByTime(all)
	if !slices.ContainsFunc(all, func(message jsonindex.Value) bool { return message.Get(parentKey).IsSet() }) {
		if len(all) > 2 {
			d.Note("The export does not link its messages, so one that was edited is read beside the one that replaced it.")
		}
		// Two replies in a row are two tries at one.
		slices.Reverse(all)
		all = slices.CompactFunc(all, func(a, b jsonindex.Value) bool {
			return a.Get("sender").Text() == "assistant" && b.Get("sender").Text() == "assistant"
		})
		slices.Reverse(all)
		return all
	}
	byID, isParent := map[string]jsonindex.Value{}, map[string]bool{}
	for _, message := range all {
		byID[message.Get("uuid").Text()], isParent[message.Get(parentKey).Text()] = message, true
	}
	leaf := v.Get("current_leaf_message_uuid").Text()
	if !byID[leaf].Exists() {
		leaves := lists.Without(all, func(message jsonindex.Value) bool { return isParent[message.Get("uuid").Text()] })
		if len(leaves) == 0 {
			d.Damage(d.In.Problem(v.Line(), "the messages of this chat are one another's parents; export it again"))
			return nil
		}
		if leaf = leaves[len(leaves)-1].Get("uuid").Text(); len(leaves) > 1 {
			d.Note(lastBranch)
		}
	}
	return branch(d, byID, leaf, parentKey, root)
}

// sortByTime mends the order of an export that lists some messages out of turn. A reply may have the very time of the
// message that it answers.
func sortByTime(messages []jsonindex.Value) {
	byTime := func(a, b jsonindex.Value) int {
		return cmp.Compare(pick.Millis(a.Get("created_at")), pick.Millis(b.Get("created_at")))
	}
	lacksTime := func(message jsonindex.Value) bool { return pick.Millis(message.Get("created_at")) == 0 }
	if !slices.IsSortedFunc(messages, byTime) && !slices.ContainsFunc(messages, lacksTime) {
		slices.SortStableFunc(messages, func(a, b jsonindex.Value) int {
			return cmp.Or(byTime(a, b), cmp.Compare(b.Get("sender").Text(), a.Get("sender").Text()))
		})
	}
}
