package formats

import (
	"github.com/rescore/rescore/transcripts"
	"github.com/rescore/rescore/transcripts/internal/jsonindex"
)

func isShareGPT(v jsonindex.Value) bool {
	return v.Any("conversations", "conversation").First().Has("from")
}

func readShareGPT(d *draft, v jsonindex.Value) *transcripts.Run {
	d.label(v)
	d.messages(v.Any("conversations", "conversation"))
	d.preferred(v)
	d.checkRow(v)
	// ShareGPT has one form for calls, and public sets have rows that lost theirs. Such a row is incomplete, not foreign.
	if d.unread.likely.what == orphanResult {
		d.unread.likely = unreadSign{}
		d.Run.AddGap(callFacts, "A tool's result answers no call, so a call is missing.")
	}
	return d.finishGeneralChat()
}

// preferred reads the last answer of a preference set, which keeps it outside the list.
func (d *draft) preferred(v jsonindex.Value) {
	if chosen := v.Get("chosen"); chosen.IsString() {
		d.reply(true)
		d.assistantMessage(chosen, jsonindex.Value{})
	} else if chosen.IsObject() {
		d.message(chosen)
	}
}
