package apis

import (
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
	spent spending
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
		m.spent.addMessage(m.Draft, v)
	case chat.IsToolType(v.Get("type").Text()) || role == reader.ToolRole:
		m.chat.Suspect(&m.chat.Unread.Sure, "a line holds tool use in an unknown form")
	case chat.IsToolPart(v):
		m.chat.Suspect(&m.chat.Unread.Likely, "a line holds tool use in an unknown form")
	}
}

func (m *messageLines) End() *transcripts.Run {
	m.spent.setSpendOfMessages(m.Draft)
	run := finish(m.chat)
	if run != nil && chat.EndsInToolUse(run) {
		reader.StopsMidTurn(run)
	}
	return run
}
