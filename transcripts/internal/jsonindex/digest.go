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
}

// Add hashes a JSON value as its compact text.
func (d *Digest) Add(v Value) {
	switch {
	case !v.Exists():
	case v.index.loose:
		d.addCompacted(v.index, v.at)
	default:
		_, _ = d.state().WriteString(v.Raw())
	}
}

// AddText hashes text, kept apart from whatever is added before and after it.
func (d *Digest) AddText(text string) {
	for _, part := range []string{"\x00", text, "\x00"} {
		_, _ = d.state().WriteString(part)
	}
}

// Sum returns the hash of all that was added.
func (d *Digest) Sum() string { return hex.EncodeToString(d.state().Sum(make([]byte, 0, 8))) }

func (d *Digest) state() *xxhash.Digest {
	if !d.started {
		d.hash.Reset()
		d.started = true
	}
	return &d.hash
}

// addCompacted hashes a value without its blanks and its optional escapes.
func (d *Digest) addCompacted(t *Index, root uint32) {
	// Small tokens are gathered, since each write to the hash has a fixed cost.
	const enough = 1024
	pending, at := make([]byte, 0, 4*enough), t.nodes[root].start
	for _, n := range t.nodes[root:t.after(root)] {
		if t.text[n.start] != '"' {
			continue
		}
		literal := t.text[n.start:n.end]
		if pending, at = appendUnspaced(pending, t.text[at:n.start]), n.end; n.link&hasOptionalEscape != 0 {
			pending, literal = appendUnescaped(pending, literal), ""
		}
		if len(pending)+len(literal) < enough {
			pending = append(pending, literal...)
			continue
		}
		_, _ = d.state().Write(pending)
		_, _ = d.state().WriteString(literal)
		pending = pending[:0]
	}
	_, _ = d.state().Write(appendUnspaced(pending, t.text[at:t.nodes[root].end]))
}

func appendUnspaced(out []byte, text string) []byte {
	for _, c := range []byte(text) {
		if c > ' ' {
			out = append(out, c)
		}
	}
	return out
}

// appendUnescaped appends a literal with only the escapes that JSON requires.
func appendUnescaped(out []byte, literal string) []byte {
	const short, letters = "\"\\\b\f\n\r\t", `"\bfnrt`
	for i := strings.IndexByte(literal, '\\'); i >= 0; i = strings.IndexByte(literal, '\\') {
		out = append(out, literal[:i]...)
		r, size := unescape(literal[i:])
		switch letter := strings.IndexRune(short, r); {
		case letter >= 0:
			out = append(out, '\\', letters[letter])
		case r < ' ':
			out = append(out, strings.ToLower(literal[i:i+size])...)
		default:
			out = utf8.AppendRune(out, r)
		}
		literal = literal[i+size:]
	}
	return append(out, literal...)
}
