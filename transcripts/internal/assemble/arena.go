package assemble

import (
	"sync"

	"github.com/rescore/rescore/transcripts"
	"github.com/rescore/rescore/transcripts/internal/loan"
)

// Arena is the memory of some finished runs, which later runs can use once these are done with.
// It is not safe for concurrent use.
type Arena struct {
	// Texts is for the texts that had to be decoded.
	Texts    *loan.Loan
	runs     loan.Slab[transcripts.Run]
	turns    loan.Slab[transcripts.Turn]
	calls    loan.Slab[transcripts.Call]
	messages loan.Slab[transcripts.Message]
}

var arenas = sync.Pool{New: func() any { return &Arena{Texts: new(loan.Loan)} }}

// BorrowArena returns an empty arena.
func BorrowArena() *Arena { return arenas.Get().(*Arena) }

// Put returns a copy of a run, which is in ordinary memory if the arena is nil.
func (a *Arena) Put(run transcripts.Run) *transcripts.Run {
	if a == nil {
		a = &Arena{}
	}
	return &append(a.runs.Make(1), run)[0]
}

// Return wipes what will be reused, and gives the arena back. Nothing of its runs may be used again. It may be nil.
func (a *Arena) Return() {
	if a == nil {
		return
	}
	a.Texts.Return()
	a.runs.Reset()
	a.turns.Reset()
	a.calls.Reset()
	a.messages.Reset()
	arenas.Put(a)
}
