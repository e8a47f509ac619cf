package page

import (
	"bytes"
	"encoding/json"
	"slices"
	"sort"

	"github.com/rescore/rescore/internal/lists"
	"github.com/rescore/rescore/internal/wording"
)

// allowance bounds one conversation.
type allowance struct{ entries, files, bytes int }

var (
	// trimmed is what a long conversation gets where there is no room for the whole of it.
	trimmed  = allowance{entries: 1500, files: 200, bytes: 400 << 10}
	abridged = allowance{entries: 6, files: 2, bytes: 3 << 10}
)

// uncut is the most that one conversation may take. A browser is slow to show more entries than these.
func uncut(budget Budget) allowance {
	return allowance{entries: 20_000, files: 2000, bytes: budget.Full * 3 / 4}
}

// smallestShare is the fewest bytes in one share of text.
const smallestShare = 16

// fit encodes as much of the conversation as is allowed. The longest texts are cut first, and tool output before files.
// The result shares no memory with the recording.
func (c conversation) fit(allowed allowance) json.RawMessage {
	c.Cut = len(c.Entries) > allowed.entries || len(c.Files) > allowed.files
	c.Entries = thin(c.Entries, allowed.entries, "step")
	c.Files = thin(c.Files, allowed.files, "file")
	var passages []*passage
	for _, e := range slices.Concat(c.Entries, c.Files) {
		passages = append(passages, e.passages()...)
	}
	overflows := func(share int) bool {
		total := 0
		for _, p := range passages {
			total += min(p.shares*share, len(p.text()))
		}
		return total > allowed.bytes
	}
	share := max(smallestShare, sort.Search(allowed.bytes+1, overflows)-1)
	for _, p := range passages {
		p.show(p.shares * share)
		c.Cut = c.Cut || !p.isWhole()
	}
	return encode(c)
}

// isCut reports whether fit left anything out. Cut is the first field of a conversation, so nothing need be parsed.
func isCut(conversation json.RawMessage) bool {
	return bytes.HasPrefix(conversation, []byte(`{"cut":true`))
}

// thin keeps at most limit entries: the two ends, those with findings, and then the nearest to the ends.
func thin(entries []*entry, limit int, noun string) []*entry {
	if len(entries) <= limit {
		return append([]*entry{}, entries...)
	}
	indexes, last := make([]int, len(entries)), len(entries)-1
	for i := range indexes {
		indexes[i] = i
	}
	chosen := lists.First(lists.SortedBy(indexes, func(i int) int {
		if len(entries[i].Findings) > 0 {
			return min(i, last-i, 1)
		}
		return 2 * min(i, last-i)
	}), limit)
	slices.Sort(chosen)
	kept, next := []*entry{}, 0
	for _, i := range chosen {
		if i > next {
			kept = append(kept, &entry{Kind: kindGap, Title: wording.Count(i-next, noun) + " left out"})
		}
		kept, next = append(kept, entries[i]), i+1
	}
	return kept
}

// encode is for this package's own types, which hold only text, whole numbers and booleans and so cannot fail.
func encode[T conversation | listing | attachments | []change](value T) json.RawMessage {
	encoded, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return encoded
}
