package prose

import (
	"slices"
	"strings"
)

// Passage is a paragraph, a heading, a list item or a table row.
type Passage struct {
	// Text is a substring of the whole text, without the marker of its heading or item.
	Text string
	// List is the index of the first item of the list that this passage is an item of, or -1.
	List int
	// Labelled is set for an item such as "Option 2" or "方案二".
	Labelled bool
	// Lettered is set for an item that a capital letter marks.
	Lettered bool
	Heading  bool
	// BeforeCode is set where a fenced block comes next.
	BeforeCode bool
}

// IsBold reports whether the whole passage is in bold, as a heading written without # is.
func (p Passage) IsBold() bool { return isBold(p.Text) }

// Passages returns the passages of a text, leaving out code and block quotes.
func Passages(text string) []Passage {
	passages := make([]Passage, 0, strings.Count(text, "\n")+1)
	var lists openLists
	rowsAreOptions := false // the table's first column is headed "Option"
	for l := range speech(text) {
		switch index := len(passages); {
		case l.kind == textLine && l.body[0] != '|': // A row outside a table is passed over.
			l.joinWrapped()
			passages = append(passages, lists.read(&l.line, index))
		case l.kind == tableHeader:
			rest, isLabel := cutLabel(trimBars(l.body))
			rowsAreOptions = isLabel && strings.HasPrefix(rest, "|")
		case l.kind == tableRow:
			row := marker{style: style{delimiter: '|'}}
			passages = append(passages, Passage{Text: trimBars(l.body), Labelled: rowsAreOptions, List: lists.add(row, 0, index)})
		case l.kind == fenceOpen && index > 0:
			passages[index-1].BeforeCode = true
		}
	}
	return passages
}

func trimBars(row string) string { return strings.Trim(row, "| \t") }

// openLists are the lists that the next item may belong to, the outermost first.
type openLists struct {
	lists [8]openList
	depth int
}

type openList struct {
	style
	first, indent, ordinal int
}

// read makes the passage with an index from its line.
func (o *openLists) read(l *line, index int) Passage {
	level, body := cutHeading(l.body)
	p := Passage{Text: body, List: -1, Heading: level > 0}
	if m, ok := parseItem(body); ok {
		inner, _ := parseMarker(m.rest) // as in "- A) red" and "1. Option 1"
		p.Labelled, p.Lettered = m.labelled || inner.labelled, m.numbering == upperLetters || inner.numbering == upperLetters
		p.Text, p.List = itemText(m, body), o.add(m, l.indent, index)
	} else if i := slices.IndexFunc(o.lists[:o.depth], func(list openList) bool { return list.numbering == bullets }); i >= 0 && l.indent == 0 {
		o.depth = i // Only a numbered list goes on after a paragraph.
	}
	return p
}

// add places the item with this index, and returns the index of the first item of its list.
func (o *openLists) add(m marker, indent, index int) int {
	for o.depth > 0 && o.lists[o.depth-1].indent > indent+1 {
		o.depth--
	}
	for i := o.depth - 1; i >= 0 && o.lists[i].indent >= indent-1; i-- {
		list := &o.lists[i]
		if list.style != m.style {
			continue
		}
		// A number that starts again after other text starts another list. Straight after its sibling, it is lazy numbering.
		goesOn, isLazy := m.ordinal > 1 || m.ordinal == list.ordinal+1, list.ordinal == 1 && list.first == index-1
		if o.depth = i; m.numbering == bullets || goesOn || isLazy {
			o.depth, list.ordinal = i+1, m.ordinal
			return list.first
		}
	}
	o.depth = min(o.depth+1, len(o.lists))
	o.lists[o.depth-1] = openList{m.style, index, indent, m.ordinal}
	return index
}
