// Package loan lends the memory that recordings are read into, so that a scan can use a few megabytes again and again.
// Memory that is new to the process costs more than reading a file into it does. Start at [Loan].
package loan

import (
	"strings"
	"sync"
	"unsafe"
)

const (
	blockSize = 1 << 20
	// mostBlocks bounds what one loan holds on to. The rest of a larger file goes into ordinary memory.
	mostBlocks = 32
)

type block [blockSize]byte

var idle = sync.Pool{New: func() any { return new(block) }}

// Loan is the memory that one reader has borrowed. It is not safe for concurrent use.
// A nil Loan gives ordinary memory, which stays valid for as long as anything points into it.
type Loan struct {
	// taken has the part of each block that was handed out. Its capacity is the whole block.
	taken [][]byte
}

// Take returns n bytes that the caller must overwrite.
func (l *Loan) Take(n int) []byte {
	if l == nil || n > blockSize {
		return uncleared(n)
	}
	if len(l.taken) == 0 || len(l.taken[len(l.taken)-1])+n > blockSize {
		if len(l.taken) == mostBlocks {
			return uncleared(n)
		}
		l.taken = append(l.taken, idle.Get().(*block)[:0])
	}
	last := &l.taken[len(l.taken)-1]
	start, end := len(*last), len(*last)+n
	*last = (*last)[:end]
	return (*last)[start:end:end]
}

// Earlier moves memory that was taken before the latest Take into a loan of its own. It returns nil if there is none to move.
func (l *Loan) Earlier() *Loan {
	if l == nil || len(l.taken) < 2 {
		return nil
	}
	last := len(l.taken) - 1
	earlier := &Loan{l.taken[:last:last]}
	l.taken = l.taken[last:]
	return earlier
}

// Return gives the memory back. Nothing that points into it may be used again. All that will be reused is wiped,
// so that a text which should have been cloned is spoilt even in a small test, and not now and then on a large archive.
func (l *Loan) Return() {
	if l == nil {
		return
	}
	for _, used := range l.taken {
		clear(used)
		idle.Put((*block)(used[:blockSize]))
	}
	l.taken = nil
}

// uncleared takes memory from a strings.Builder, which unlike make does not clear it.
func uncleared(n int) []byte {
	var b strings.Builder
	b.Grow(n + 1)
	b.WriteByte(0) // An empty string need not point to its memory.
	return unsafe.Slice(unsafe.StringData(b.String()), n)
}
