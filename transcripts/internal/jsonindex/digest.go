package jsonindex

import (
	"encoding/hex"
	"strings"
	"unicode/utf8"

	"github.com/cespare/xxhash/v2"
)

// Digest hashes content, whatever the spacing and the optional escapes with which it was saved.
// The zero value is ready for use.
type Digest struct {
	hash    xxhash.Digest
	started bool
	// pending gathers small tokens, since each write to the hash has a fixed cost.
	pending [2048]byte
	used    int
}

// Add hashes a JSON value as its compact text.
func (d *Digest) Add(v Value) {
	switch {
	case !v.Exists():
	case v.index.loose:
		d.addCompacted(v.index, v.at)
	default:
		d.write(v.Raw())
	}
}

// AddText hashes text, kept apart from whatever is added before and after it.
func (d *Digest) AddText(text string) {
	d.writeByte(0)
	d.write(text)
	d.writeByte(0)
}

// Sum returns the hash of all that was added.
func (d *Digest) Sum() string {
	d.flush()
	return hex.EncodeToString(d.hash.Sum(d.pending[:0]))
}

// addCompacted hashes the stretches of text between the blanks and the strings with optional escapes.
func (d *Digest) addCompacted(t *Index, root uint32) {
	text := t.text
	// The text before from is hashed, and that before at is known to need no change.
	from, at := t.nodes[root].start, t.nodes[root].start
	dropBlanks := func(end uint32) {
		for ; at < end; at++ {
			if text[at] <= ' ' {
				d.write(text[from:at])
				from = at + 1
			}
		}
	}
	for _, n := range t.nodes[root:t.after(root)] {
		dropBlanks(n.start)
		if text[n.start] != '"' {
			continue
		}
		if at = n.end; n.link&hasOptionalEscape != 0 {
			d.write(text[from:n.start])
			d.addUnescaped(text[n.start:n.end])
			from = at
		}
	}
	dropBlanks(t.nodes[root].end)
	d.write(text[from:at])
}

// addUnescaped hashes a literal with only the escapes that JSON requires.
func (d *Digest) addUnescaped(literal string) {
	const short, letters = "\"\\\b\f\n\r\t", `"\bfnrt`
	for i := strings.IndexByte(literal, '\\'); i >= 0; i = strings.IndexByte(literal, '\\') {
		d.write(literal[:i])
		r, size := unescape(literal[i:])
		switch letter := strings.IndexRune(short, r); {
		case letter >= 0:
			d.writeByte('\\')
			d.writeByte(letters[letter])
		case r < ' ':
			d.write(strings.ToLower(literal[i : i+size]))
		default:
			var encoded [utf8.UTFMax]byte
			for _, c := range utf8.AppendRune(encoded[:0], r) {
				d.writeByte(c)
			}
		}
		literal = literal[i+size:]
	}
	d.write(literal)
}

func (d *Digest) write(s string) {
	if len(s) > len(d.pending)-d.used {
		d.flush()
		_, _ = d.hash.WriteString(s)
		return
	}
	d.used += copy(d.pending[d.used:], s)
}

func (d *Digest) writeByte(c byte) {
	if d.used == len(d.pending) {
		d.flush()
	}
	d.pending[d.used] = c
	d.used++
}

func (d *Digest) flush() {
	if !d.started {
		d.hash.Reset()
		d.started = true
	}
	_, _ = d.hash.Write(d.pending[:d.used])
	d.used = 0
}
