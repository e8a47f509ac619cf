package apis

import (
	"cmp"

	"github.com/rescore/rescore/transcripts"
	"github.com/rescore/rescore/transcripts/internal/formats/meter"
	"github.com/rescore/rescore/transcripts/internal/formats/pick"
	"github.com/rescore/rescore/transcripts/internal/formats/reader"
	"github.com/rescore/rescore/transcripts/internal/jsonindex"
)

// spending adds up the usage objects of a chat's responses.
type spending struct {
	spent meter.Ledger
	// requests counts the usage objects, and priced those of them that have a cost.
	requests, priced int
	cost             float64
	// last is the id and the usage of the reply that is being read. A log may repeat both on each part of one.
	last    [2]string
	repeats int
}

// add counts a response or a message, if it has usage. The model is that of the run, for one that names none.
func (m *spending) add(model string, response jsonindex.Value) {
	if usage := response.Get("usage"); usage.IsObject() {
		m.spent.AddUsage(cmp.Or(response.Get("model").Text(), model), usage)
		m.requests++
		if cost, ok := usage.Get("cost").Float(); ok { // OpenRouter and other gateways add it.
			m.cost, m.priced = m.cost+cost, m.priced+1
		}
	}
}

func (m *spending) setSpend(run *transcripts.Run) {
	m.spent.SetTokens(run)
	run.Cost = pick.Maybe(m.cost, m.priced > 0 && m.priced == m.requests)
}

// addMessage counts one message of a conversation in which each reply may have its own usage.
func (m *spending) addMessage(d *reader.Draft, message jsonindex.Value) {
	if m.last[0] != "" && d.In.Role(message.Get("role").Text()) != reader.AssistantRole {
		m.last[0] = "" // The next reply is another, though a stand-in for a model may give it the same id.
	}
	switch key := [2]string{message.Get("id").Label(), message.Get("usage").Raw()}; {
	case !message.Get("usage").IsObject():
	case key[0] != "" && key == m.last:
		m.repeats++
	default:
		m.last = key
		m.add(d.Run.Model, message)
	}
}

// setSpendOfMessages is setSpend for such a conversation, once its messages have been read.
func (m *spending) setSpendOfMessages(d *reader.Draft) {
	m.setSpend(&d.Run)
	if d.Replies = max(d.Replies-m.repeats, min(d.Replies, 1)); m.spent.Sum().Total() > 0 && m.requests < d.Replies {
		d.Run.AddGap(reader.SpendingFacts, "Some replies have no recorded usage, so the tokens are too low.")
	}
}
