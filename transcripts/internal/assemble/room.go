package assemble

import (
	"sync"

	"github.com/rescore/rescore/transcripts"
	"github.com/rescore/rescore/transcripts/internal/loan"
)

// Room is the memory of some finished runs, which later runs can use once these are done with.
type Room struct {
	// Texts is for the texts that had to be decoded.
	Texts    *loan.Loan
	runs     loan.Slab[transcripts.Run]
	turns    loan.Slab[transcripts.Turn]
	calls    loan.Slab[transcripts.Call]
	messages loan.Slab[transcripts.Message]
}

var rooms = sync.Pool{New: func() any { return &Room{Texts: new(loan.Loan)} }}

// BorrowRoom returns an empty room. It is not safe for concurrent use.
func BorrowRoom() *Room { return rooms.Get().(*Room) }

// Put returns a copy of a run, which is in ordinary memory if the room is nil.
func (r *Room) Put(run transcripts.Run) *transcripts.Run {
	if r == nil {
		r = &Room{}
	}
	return &append(r.runs.Make(1), run)[0]
}

// Return wipes the room and gives it back. Nothing of its runs may be used again. A nil room does nothing.
func (r *Room) Return() {
	if r == nil {
		return
	}
	r.Texts.Return()
	r.runs.Reset()
	r.turns.Reset()
	r.calls.Reset()
	r.messages.Reset()
	rooms.Put(r)
}
