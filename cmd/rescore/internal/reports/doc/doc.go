// Package doc is a small document model, so that each report is written once for the terminal and for Markdown.
// Start with the blocks in this file.
//
// Every string in a document is untrusted text: the renderers do all the escaping.
package doc

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rescore/rescore/internal/lists"
)

// Tone is what a piece of text means to the reader. It is never the only sign of that meaning.
type Tone uint8

// The tones.
const (
	Plain Tone = iota
	Good
	Bad
	Warn
	Dim
	Strong
	// Code is an expression, a flag or a path.
	Code
)

// Span is text in one tone. A line break in it is shown as \n.
type Span struct {
	Text string
	Tone Tone
}

// Text is a line of spans, which a renderer may wrap.
type Text []Span

// String joins the spans, with no escaping.
func (t Text) String() string {
	return strings.Join(lists.Map(t, func(span Span) string { return span.Text }), "")
}

// Span returns text in this tone.
func (t Tone) Span(text string) Span { return Span{Text: text, Tone: t} }

// Spanf is like Span, with the text made by [fmt.Sprintf].
func (t Tone) Spanf(format string, args ...any) Span { return t.Span(fmt.Sprintf(format, args...)) }

// Text returns a line, or a cell, all in this tone.
func (t Tone) Text(text string) Text { return Text{t.Span(text)} }

// Textf is like Text, with the text made by [fmt.Sprintf].
func (t Tone) Textf(format string, args ...any) Text { return Text{t.Spanf(format, args...)} }

// Table is rows of cells. A row may be shorter than the columns. A column in which no row has any text is left out.
type Table struct {
	// Keys is how many leading columns name a row, at least one. A table split for its width repeats them.
	Keys    int
	columns []column
}

// column holds its cells, of which the first is its title.
type column struct {
	cells []Text
	right bool
}

// Words adds columns that are aligned to the left. All columns come before the first row.
func (t *Table) Words(titles ...string) *Table { return t.addColumns(titles, false) }

// Numbers adds columns that are aligned to the right.
func (t *Table) Numbers(titles ...string) *Table { return t.addColumns(titles, true) }

func (t *Table) addColumns(titles []string, right bool) *Table {
	for _, title := range titles {
		t.columns = append(t.columns, column{[]Text{Plain.Text(title)}, right})
	}
	return t
}

// Row adds a row.
func (t *Table) Row(cells ...Text) {
	cells = append(cells, make([]Text, max(len(t.columns)-len(cells), 0))...)
	for i := range t.columns {
		t.columns[i].cells = append(t.columns[i].cells, cells[i])
	}
}

// filled returns the columns that have any text.
func (t *Table) filled() []column {
	return lists.Where(t.columns, func(c column) bool {
		return slices.ContainsFunc(c.cells[1:], func(cell Text) bool { return cell.String() != "" })
	})
}

// labelled is a line such as "FAIL rule  file:14". Under it hang either lines, or a body whose spacing is kept.
type labelled struct {
	label Span
	title Text
	lines []Text
	body  Span
	isPre bool
}

type (
	heading   string
	paragraph Text
	list      []Text
)

// block is a part of a document. Each kind knows both renderings.
type block interface {
	terminal(*terminal)
	markdown() chunk
}

// Document is a report. The zero value is empty and ready to use.
type Document struct {
	blocks  []block
	closing []Text
}

// Heading starts a section.
func (d *Document) Heading(text string) { d.blocks = append(d.blocks, heading(text)) }

// Paragraph adds running text.
func (d *Document) Paragraph(spans ...Span) { d.blocks = append(d.blocks, paragraph(spans)) }

// Aside adds a dim paragraph, such as a legend, with the text made by [fmt.Sprintf].
func (d *Document) Aside(format string, args ...any) { d.Paragraph(Dim.Spanf(format, args...)) }

// List adds a bulleted list.
func (d *Document) List(items ...Text) { d.blocks = append(d.blocks, list(items)) }

// Table adds a table that starts with some columns of words, and returns it to be filled.
func (d *Document) Table(titles ...string) *Table {
	table := new(Table).Words(titles...)
	d.blocks = append(d.blocks, table)
	return table
}

// shown leaves out the tables that stayed empty.
func (d *Document) shown() []block {
	return lists.Without(d.blocks, func(b block) bool {
		table, isTable := b.(*Table)
		return isTable && len(table.filled()) == 0
	})
}

// Finding adds a labelled line, with its evidence hanging under it.
func (d *Document) Finding(label Span, title Text, lines ...Text) {
	d.blocks = append(d.blocks, labelled{label: label, title: title, lines: lines})
}

// Pre adds text whose lines and spacing are kept. The label and the title may be empty.
func (d *Document) Pre(label Span, title Text, body Span) {
	d.blocks = append(d.blocks, labelled{label: label, title: title, body: body, isPre: true})
}

// Closing sets a line and a list under it that come last, and that stay when a document is cut to size.
func (d *Document) Closing(line Text, items ...Text) { d.closing = append([]Text{line}, items...) }
