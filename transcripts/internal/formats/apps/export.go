// Package apps reads the conversations.json in which claude.ai and ChatGPT export the chats of an account.
package apps

import (
	"slices"

	"github.com/rescore/rescore/internal/lazy"
	"github.com/rescore/rescore/transcripts"
	"github.com/rescore/rescore/transcripts/internal/formats/kin"
	"github.com/rescore/rescore/transcripts/internal/formats/reader"
	"github.com/rescore/rescore/transcripts/internal/jsonindex"
)

// Wrapped is an export that keeps its chats under a key.
var Wrapped = reader.Format{
	Name:    ChatGPT.Name,
	Matches: func(v jsonindex.Value) bool { return isChatGPT(v.Get("conversations").First()) },
	Container: func(_ *reader.Input, v jsonindex.Value) []reader.Row {
		return reader.RowsOf(v.Get("conversations"), readChatGPT)
	},
}

var conversationsName = lazy.Regexp(`(?i)^conversations(-\d+)?\.json$`)

// ConversationsAmong returns the files of chats, if these are the names of an export's entries.
func ConversationsAmong(names []string) []string {
	isAccount := func(name string) bool {
		return slices.Contains([]string{"user.json", "users.json", "chat.html", "projects.json"}, name)
	}
	if !slices.ContainsFunc(names, isAccount) {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !conversationsName().MatchString(kin.Unpacked(name)) })
}

// branch returns the way from the first message of a tree to a leaf. Root is what the export has as the parent of that.
func branch(d *reader.Draft, nodes map[string]jsonindex.Value, id, parentKey, root string) (way []jsonindex.Value) {
	for nodes[id].Exists() {
		node := nodes[id]
		delete(nodes, id) // A ring of parents ends here too.
		way, id = append(way, node), node.Get(parentKey).Text()
	}
	if id != "" && id != root {
		d.LacksStart("The export lacks the first messages of the chat.")
	}
	slices.Reverse(way)
	return way
}

const lastBranch = "The export does not say which branch of the chat was kept, so the one that was written last is read."

// finish ends the run of one chat. Its title may name its case; otherwise its prompt finds that.
func finish(d *reader.Draft, id, title jsonindex.Value) *transcripts.Run {
	if d.Len() == 0 && !d.Run.Damaged {
		// A chat that was opened and left, or deleted, is no attempt.
		d.BelongsElsewhere = d.In.Kin != nil
		return d.Reject("this chat holds no message; remove it")
	}
	d.Key, d.Run.Failed = id.Text(), transcripts.Maybe[bool]{}
	if title.Text() != "" {
		d.Run.CaseAliases = []string{title.Text()}
	}
	run := d.Finish()
	if turns := run.Turns.Value; len(turns) > 0 && turns[len(turns)-1].Reply == "" && len(turns[len(turns)-1].Calls) == 0 {
		run.AddGap(transcripts.FactTurns, "The last message of the chat has no reply.")
		run.Answer = transcripts.Maybe[string]{}
	}
	return run
}
