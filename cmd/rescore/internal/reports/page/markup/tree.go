// Package markup finds the structure of Markdown and CSV, so that the review page can show them formatted.
//
// Start at [Markdown] and [Table]. Both return a [Tree], whose leaves are offsets into the text and not copies of it.
// The page therefore carries each text once, and one mark serves both the formatted view and the source.
package markup

import (
	"encoding/json"
	"fmt"
	"unicode/utf16"
	"unicode/utf8"
)

// mostFormatted is how many bytes of a text are formatted. A browser is slow to lay out more, so the rest stays source.
const mostFormatted = 512 << 10

// Tree is a JSON list of nodes, which assets/types.js describes. A node is one of these:
//
//	[start, end]               a stretch of the text, in the units of Offsets
//	"text"                     text that is not in the source as it is shown, such as a decoded entity
//	[tag, note, children...]   an element; the note is a link's address, an item's number or a cell's alignment
type Tree = json.RawMessage

// Offsets returns a function that turns byte offsets of a text into the UTF-16 offsets that JavaScript counts.
func Offsets(text string) func(int) int {
	if utf8.RuneCountInString(text) == len(text) {
		return func(offset int) int { return offset }
	}
	table, units := make([]int32, len(text)+1), int32(0)
	for offset := 0; offset < len(text); {
		r, size := utf8.DecodeRuneInString(text[offset:])
		for range size {
			table[offset] = units
			offset++
		}
		units += int32(utf16.RuneLen(r))
	}
	table[len(text)] = units
	return func(offset int) int { return int(table[offset]) }
}

// writer builds a Tree from the first node to the last.
type writer struct {
	text   string
	offset func(int) int
	json   []byte
	// The stretch from start to end is held back, in case the next one continues it.
	start, end int
}

func newWriter(text string) *writer {
	return &writer{text: text, offset: Offsets(text), json: []byte{'['}}
}

func (w *writer) stretch(start, end int) {
	if start != w.end {
		w.flush()
		w.start = start
	}
	w.end = end
}

func (w *writer) flush() {
	if w.start < w.end {
		w.separate()
		w.json = fmt.Appendf(w.json, "[%d,%d]", w.offset(w.start), w.offset(w.end))
	}
	w.start = w.end
}

func (w *writer) literal(text string) {
	w.flush()
	w.separate()
	quoted, _ := json.Marshal(text) // Encoding a string cannot fail.
	w.json = append(w.json, quoted...)
}

func (w *writer) open(tag, note string) {
	w.flush()
	w.separate()
	w.json = append(w.json, '[')
	w.literal(tag)
	w.literal(note)
}

func (w *writer) close() {
	w.flush()
	w.json = append(w.json, ']')
}

func (w *writer) separate() {
	if w.json[len(w.json)-1] != '[' {
		w.json = append(w.json, ',')
	}
}

// leaf adds an element that holds one stretch.
func (w *writer) leaf(tag, note string, start, end int) {
	w.open(tag, note)
	w.stretch(start, end)
	w.close()
}

// source adds a stretch that is shown as it is written.
func (w *writer) source(start, end int) {
	if start < end {
		w.leaf("pre", "", start, end)
	}
}

// finish adds the text from an offset on as source, and returns the tree.
func (w *writer) finish(formatted int) Tree {
	w.source(formatted, len(w.text))
	w.close()
	return w.json
}
