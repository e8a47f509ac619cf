package apis

import (
	"cmp"

	"github.com/rescore/rescore/transcripts"
	"github.com/rescore/rescore/transcripts/internal/formats/chat"
	"github.com/rescore/rescore/transcripts/internal/formats/reader"
	"github.com/rescore/rescore/transcripts/internal/jsonindex"
)

// MessageLines is a conversation that is saved as one message a line.
var MessageLines = reader.Format{Name: chatFormat, Matches: isBareMessage, Log: newMessageLines, ArrayIsRow: true}

type messageLines struct {
	reader.LogDraft
	chat  *chat.Draft
	spent messageUsage
}

func newMessageLines(in *reader.Input) reader.LogReader {
	m := &messageLines{LogDraft: reader.NewLogDraft(in, chatFormat)}
	m.chat = chat.On(m.Draft)
	m.chat.AnyWriter = true
	return m
}

// OpensAnother sees where conversations that share a system prompt were joined.
func (m *messageLines) OpensAnother(v jsonindex.Value) bool {
	return m.Replies > 0 && len(m.Lines) > 0 && m.Lines[0] == v.Raw() && v.Get("role").Text() == reader.SystemRole
}

func (m *messageLines) Add(v jsonindex.Value) {
	role := m.In.Role(v.Get("role").Text())
	switch hasOtherBody := role != "" && v.Any("parts", "text", "message").IsSet(); {
	case chat.IsMessage(v) || chat.IsItem(v) || hasOtherBody:
		m.chat.Message(v)
		m.SetModel(v.Get("model"))
		m.spent.add(m.Draft, v)
	case chat.IsToolType(v.Get("type").Text()) || role == reader.ToolRole:
		m.chat.Suspect(&m.chat.Unread.Sure, "a line holds tool use in an unknown form")
	case chat.IsToolPart(v):
		m.chat.Suspect(&m.chat.Unread.Likely, "a line holds tool use in an unknown form")
	}
}

func (m *messageLines) End() *transcripts.Run {
	m.spent.charge(m.Draft)
	run := finish(m.chat)
	if run != nil && chat.EndsInToolUse(run) {
		reader.StopsMidTurn(run)
	}
	return run
}

// messageUsage adds up the usage of a conversation in which each reply may have its own.
type messageUsage struct {
	bill reader.Bill
	// last is the id and the usage of the reply that is being read. A log may repeat both on each part of one.
	last    [2]string
	repeats int
}

func (m *messageUsage) add(d *reader.Draft, message jsonindex.Value) {
	if m.last[0] != "" && d.In.Role(message.Get("role").Text()) != reader.AssistantRole {
		m.last[0] = "" // The next reply is another, though a stand-in for a model may give it the same id.
	}
	usage := message.Get("usage")
	switch key := [2]string{message.Get("id").Label(), usage.Raw()}; {
	case !usage.IsObject():
	case key[0] != "" && key == m.last:
		m.repeats++
	default:
		m.last = key
		m.bill.AddUsage(cmp.Or(message.Get("model").Text(), d.Run.Model), usage)
	}
}

// charge is called once the messages have been read.
func (m *messageUsage) charge(d *reader.Draft) {
	d.Replies = max(d.Replies-m.repeats, min(d.Replies, 1))
	m.bill.Charge(&d.Run, d.Replies)
}
