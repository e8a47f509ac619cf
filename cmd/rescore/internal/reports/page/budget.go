package page

import (
	"cmp"
	"encoding/json"
	"slices"
	"sync"

	"github.com/rescore/rescore/engine"
	"github.com/rescore/rescore/rules"
	"github.com/rescore/rescore/transcripts"
)

// Budget is how many bytes of JSON the page may spend on each of its parts.
type Budget struct {
	// Listings are runs' verdicts and findings.
	Listings int
	// Full conversations come first. A run with no room among them may get an Abridged one: its start, its end and its
	// first findings.
	Full, Abridged int
	// Attachments are the bytes of images, documents and other files that are not text. One run may take half.
	Attachments int
	// Changes are the diffs between iterations.
	Changes int
}

// DefaultBudget keeps a page quick to open and small enough to send.
func DefaultBudget() Budget {
	return Budget{Listings: 10 << 20, Full: 24 << 20, Abridged: 8 << 20, Attachments: 24 << 20, Changes: 8 << 20}
}

// urgency is how much a run needs a reviewer's eyes. The lowest comes first.
type urgency int

const (
	commented urgency = iota
	failing
	undecided
	warned
	untroubled
)

func urgencyOf(run *engine.Run) urgency {
	switch {
	case hasComment(run):
		return commented
	case run.Status == rules.Fail:
		return failing
	case run.Status == rules.Unknown:
		return undecided
	case slices.ContainsFunc(run.Verdicts, func(v rules.Verdict) bool { return v.Status == rules.Fail }):
		return warned
	}
	return untroubled
}

// claim is a run's place in the queue for room in the page.
type claim struct {
	urgency          urgency
	repeat, name, id string
}

func claimOf(run *engine.Run) claim {
	return claim{urgencyOf(run), run.Repeat, run.Case, run.ID}
}

// compare puts every case's first repeat before any second one, and keeps the arms of a case together.
func (c claim) compare(other claim) int {
	return cmp.Or(
		cmp.Compare(c.urgency, other.urgency),
		transcripts.CompareNames(c.repeat, other.repeat),
		transcripts.CompareNames(c.name, other.name),
		transcripts.CompareNames(c.id, other.id),
	)
}

// queue holds the strongest claims that fit its room. It stops at the first that does not, so the order in which claims
// arrive changes nothing.
type queue struct {
	mu   sync.Mutex
	room int
	// claims has the strongest first. The room bounds their number, and so the cost of an insertion.
	claims []claim
	// held is their JSON, by the ID of the run.
	held map[string]json.RawMessage
	// refused is the best claim that did not fit. No later one may take its place, however small.
	refused *claim
}

func newQueue(room int) *queue { return &queue{room: room, held: map[string]json.RawMessage{}} }

// offer calls encode, outside the lock, unless the claim is already hopeless. Encode returns nil if it needs no room.
func (q *queue) offer(c claim, encode func() json.RawMessage) {
	q.mu.Lock()
	isHopeless := q.refuses(c)
	q.mu.Unlock()
	if isHopeless {
		return
	}
	encoded := encode()

	q.mu.Lock()
	defer q.mu.Unlock()
	if encoded == nil || q.refuses(c) {
		return
	}
	at, _ := slices.BinarySearchFunc(q.claims, c, claim.compare)
	q.claims, q.held[c.id] = slices.Insert(q.claims, at, c), encoded
	for q.room -= len(encoded); q.room < 0; {
		weakest := q.claims[len(q.claims)-1]
		q.room, q.refused, q.claims = q.room+len(q.held[weakest.id]), &weakest, q.claims[:len(q.claims)-1]
		delete(q.held, weakest.id)
	}
}

func (q *queue) refuses(c claim) bool { return q.refused != nil && c.compare(*q.refused) >= 0 }
