package formats

import (
	"cmp"

	"github.com/rescore/rescore/transcripts"
	"github.com/rescore/rescore/transcripts/internal/jsonindex"
)

// meter adds up the usage objects of a chat's responses.
type meter struct {
	spent ledger
	// requests counts the usage objects, and priced those of them that have a cost.
	requests, priced int
	cost             float64
	// lastID and lastUsage are those of the last response. A log may repeat both on each part of one response.
	lastID, lastUsage string
	repeats           int
}

// add counts a response or a message, if it has usage. The model is that of the run, for one that names none.
func (m *meter) add(model string, response jsonindex.Value) {
	usage := response.Get("usage")
	if !usage.IsObject() {
		return
	}
	id := response.Get("id").Label()
	if id != "" && id == m.lastID && usage.Raw() == m.lastUsage {
		m.repeats++
		return
	}
	m.lastID, m.lastUsage = id, usage.Raw()
	m.spent.addUsage(cmp.Or(response.Get("model").Text(), model), usage)
	m.requests++
	if cost, ok := usage.Get("cost").Float(); ok { // OpenRouter and other gateways add it.
		m.cost, m.priced = m.cost+cost, m.priced+1
	}
}

// endResponse says that whatever comes next is another request, though a stand-in for a model may give it the same id.
func (m *meter) endResponse() { m.lastID = "" }

func (m *meter) setSpend(run *transcripts.Run) {
	m.spent.setTokens(run)
	run.Cost = maybe(m.cost, m.priced > 0 && m.priced == m.requests)
}

// addMessage counts one message of a conversation in which each reply may have its own usage.
func (m *meter) addMessage(d *draft, message jsonindex.Value) {
	if d.in.role(message.Get("role").Text()) != assistantRole {
		m.endResponse()
	}
	m.add(d.Run.Model, message)
}

// setSpendOfMessages is setSpend for such a conversation, once its messages have been read.
func (m *meter) setSpendOfMessages(d *draft) {
	m.setSpend(&d.Run)
	if d.replies = max(d.replies-m.repeats, min(d.replies, 1)); m.spent.sum().total() > 0 && m.requests < d.replies {
		d.Run.AddGap(transcripts.FactTokens|transcripts.FactCost, "Some replies have no recorded usage, so the tokens are too low.")
	}
}
