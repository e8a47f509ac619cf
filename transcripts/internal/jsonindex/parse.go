// Package jsonindex validates JSON in one pass and indexes it, so that readers pick out the few values they need and leave
// the rest undecoded. Beyond RFC 8259 it accepts the bare NaN, Infinity and -Infinity that Python writes.
//
// Start at [Index.Parse], and then [Value].
package jsonindex

import (
	"fmt"
	"math"
	"math/bits"
	"strings"
	"unicode/utf8"
)

// Limits on one parsed text.
const (
	MaxDepth  = 512
	MaxValues = 8 << 20
)

// Index locates every value of one JSON text. The zero value is ready for Parse.
type Index struct {
	text  string
	nodes []node
	open  []uint32
	// loose reports spacing or optional escapes, without which the text is its own canonical form.
	loose bool
}

// node is a key or a value. Children follow their parent.
type node struct {
	start, end uint32
	// next is the node after an object's or array's children. For a string it holds flags, and for the first key of an
	// object also the keyBit of each of that object's keys.
	next uint32
	line uint32
}

// The flags of a string.
const (
	hasEscape = 1 << iota
	hasOptionalEscape
	hasHighByte
)

// allFlags covers the flags of a string, and allKeyBits the other bits.
const (
	allFlags   = hasEscape | hasOptionalEscape | hasHighByte
	allKeyBits = math.MaxUint32 &^ allFlags
)

// keyBit is a hash of a key, as one bit. Readers ask for many keys that are absent, and it spares most of them a search.
func keyBit(key string) uint32 {
	if key == "" {
		return allKeyBits
	}
	return keyBits[byte(len(key))*37+key[0]+key[len(key)-1]*5]
}

var keyBits = func() (table [256]uint32) {
	for i := range table {
		table[i] = (allFlags + 1) << (i % bits.OnesCount32(allKeyBits))
	}
	return table
}()

// Error says where and why a text is not JSON.
type Error struct {
	Line  int
	Cause string
	// Cut reports that the text was valid until it ended.
	Cut bool
	// Limit reports valid JSON, as far as it was read, that is too deep or too long.
	Limit bool
	// Encoding reports bytes that are not UTF-8.
	Encoding bool
}

func (e *Error) Error() string { return e.Cause }

// Parse indexes a text of under 4 GiB that starts on the given line, or on 0 to leave lines uncounted.
// It invalidates the index's earlier values, but not the strings taken from them.
func (t *Index) Parse(text string, line int) (Value, error) {
	t.text, t.loose = text, false
	if err := t.parse(text, uint32(line)); err != nil {
		return Value{}, err
	}
	return Value{index: t}, nil
}

// parse is one function, with its states as labels, because a call for each token would halve its speed.
func (t *Index) parse(s string, line uint32) *Error {
	nodes, open := t.nodes[:0], t.open[:0]
	var (
		i, start int
		flags    uint32
		closer   byte // This byte closes the innermost container.
		isKey    bool
	)

value:
	if i < len(s) && s[i] <= ' ' {
		i, line = t.skipSpace(i, line)
	}
	if i >= len(s) {
		return unexpected(s, i, line)
	}
	if len(nodes) == cap(nodes) {
		if len(nodes) >= MaxValues {
			return &Error{Line: int(line), Limit: true, Cause: fmt.Sprintf("it holds more than %d values", MaxValues)}
		}
		nodes = append(make([]node, 0, min(max(16, 4*len(nodes)), MaxValues)), nodes...)
	}
	start = i
	switch c := s[i]; {
	case c == '"':
		// Most strings are short and plain, and end before a call of scanString would pay.
		for i++; i+8 < len(s) && i < start+shortString; i += 8 {
			if stops := unusualBytes(word(s[i : i+8])); stops != 0 {
				i += bits.TrailingZeros64(stops) >> 3
				break
			}
		}
		if i < len(s) && s[i] == '"' {
			i, flags = i+1, 0
		} else if i, flags = scanString(s, i); flags >= hasOptionalEscape {
			if flags == badString {
				return unexpected(s, i, line)
			}
			if flags&hasHighByte != 0 && !utf8.ValidString(s[start:i]) {
				return &Error{Line: int(line), Encoding: true, Cause: "a string is not UTF-8"}
			}
			t.loose = t.loose || flags&hasOptionalEscape != 0
		}
		nodes = append(nodes, node{uint32(start), uint32(i), flags, line})
		if isKey {
			bit := uint32(allKeyBits)
			if flags&hasEscape == 0 {
				bit = keyBit(s[start+1 : i-1])
			}
			nodes[open[len(open)-1]+1].next |= bit
			if i < len(s) && s[i] <= ' ' {
				i, line = t.skipSpace(i, line)
			}
			if i >= len(s) || s[i] != ':' {
				return unexpected(s, i, line)
			}
			i++
			isKey = false
			goto value
		}
	case isKey:
		return unexpected(s, i, line)
	case c == '{' || c == '[':
		if len(open) == MaxDepth {
			return &Error{Line: int(line), Limit: true, Cause: fmt.Sprintf("it is nested more than %d levels deep", MaxDepth)}
		}
		open = append(open, uint32(len(nodes)))
		nodes = append(nodes, node{start: uint32(start), line: line})
		closer = closerOf(c)
		if i++; i < len(s) && s[i] <= ' ' {
			i, line = t.skipSpace(i, line)
		}
		if i >= len(s) || s[i] != closer {
			isKey = c == '{'
			goto value
		}
	default:
		var ok bool
		if i, ok = scanScalar(s, i); !ok {
			return unexpected(s, i, line)
		}
		nodes = append(nodes, node{start: uint32(start), end: uint32(i), line: line})
	}

	for len(open) > 0 {
		if i < len(s) && s[i] <= ' ' {
			i, line = t.skipSpace(i, line)
		}
		if i < len(s) && s[i] == ',' {
			i++
			isKey = closer == '}'
			goto value
		}
		if i >= len(s) || s[i] != closer {
			return unexpected(s, i, line)
		}
		i++
		closed := &nodes[open[len(open)-1]]
		closed.end, closed.next = uint32(i), uint32(len(nodes))
		if open = open[:len(open)-1]; len(open) > 0 {
			closer = closerOf(s[nodes[open[len(open)-1]].start])
		}
	}
	t.nodes, t.open = nodes, open
	if i, line = t.skipSpace(i, line); i < len(s) {
		return unexpected(s, i, line)
	}
	return nil
}

func closerOf(opener byte) byte { return opener + '}' - '{' }

func (t *Index) skipSpace(i int, line uint32) (int, uint32) {
	for s := t.text; i < len(s); i++ {
		if c := s[i]; c == '\n' {
			line += min(line, 1)
		} else if c != ' ' && c != '\t' && c != '\r' {
			break
		}
		t.loose = true
	}
	return i, line
}

func unexpected(s string, i int, line uint32) *Error {
	if i >= len(s) {
		return &Error{Line: int(line), Cut: true, Cause: "it is cut short"}
	}
	r, _ := utf8.DecodeRuneInString(s[i:])
	return &Error{Line: int(line), Cause: fmt.Sprintf("unexpected %q", r)}
}

func scanScalar(s string, i int) (end int, ok bool) {
	switch s[i] {
	case 't':
		return scanWord(s, i, "true")
	case 'f':
		return scanWord(s, i, "false")
	case 'n':
		return scanWord(s, i, "null")
	case 'N':
		return scanWord(s, i, "NaN")
	case '-':
		i++
	}
	switch {
	case i < len(s) && s[i] == 'I':
		return scanWord(s, i, "Infinity")
	case i < len(s) && s[i] == '0':
		i, ok = i+1, true
	default:
		i, ok = scanDigits(s, i)
	}
	if ok && i < len(s) && s[i] == '.' {
		i, ok = scanDigits(s, i+1)
	}
	if ok && i < len(s) && s[i]|0x20 == 'e' {
		if i++; i < len(s) && (s[i] == '+' || s[i] == '-') {
			i++
		}
		i, ok = scanDigits(s, i)
	}
	return i, ok
}

func scanWord(s string, i int, word string) (end int, ok bool) {
	switch {
	case strings.HasPrefix(s[i:], word):
		return i + len(word), true
	case strings.HasPrefix(word, s[i:]):
		return len(s), false
	}
	return i, false
}

func scanDigits(s string, i int) (end int, ok bool) {
	for end = i; end < len(s) && s[end]-'0' <= 9; {
		end++
	}
	return end, end > i
}
