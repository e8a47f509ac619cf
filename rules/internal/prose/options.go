package prose

import (
	"slices"
	"strings"
)

// Options returns the outer items of the text's lists without their markers, leaving out code and block quotes.
// An item that asks a question is no option, but the items under it are: they are its answers.
func Options(text string) []string {
	var r optionReader
	for l := range speech(text) {
		switch l.kind {
		case textLine:
			r.readLine(l.body, l.indent)
		case tableRule:
			r.rows = 0
		case tableRow:
			r.readRow(trimBars(l.body), l.indent)
		case ruleLine:
			r.closeItems(0)
		}
		r.afterBlank = l.kind < textLine
	}
	for i, option := range r.found {
		r.found[i] = strings.TrimSpace(option)
	}
	return slices.DeleteFunc(r.found, func(option string) bool { return option == "" })
}

// item is a list item under which others may still come.
type item struct {
	style
	ordinal int
	indent  int  // below zero for a heading, so that all else is deeper
	title   bool // paragraphs at its own indentation belong to it
	tight   bool // it came straight after its sibling
	indents bool // its sublist is indented, so an unindented one is not its own
	hides   bool // it is an option or lies within one, so the items under it are details
}

type optionReader struct {
	found      []string
	open       []item
	afterBlank bool
	rows       int // those of a table that are numbered 1, 2, 3 and so on, which a column of years or amounts is not
	letter     int // the ordinal of the last item such as "B."
	// loneLetter is the option of an "A.". It is held back from its place in found, loneAt, until a "B." follows.
	loneLetter string
	loneAt     int
}

func (r *optionReader) readRow(cells string, indent int) {
	m, ok := parseMarker(cells)
	if !ok {
		m, ok = parseOrdinal(strings.TrimLeft(cells, "*#"))
		m.rest = strings.TrimLeft(m.rest, "* ")
		ok = ok && strings.HasPrefix(m.rest, "|")
	}
	if ok && m.ordinal == r.rows+1 {
		r.rows++
		m.style, m.rest = style{numbering: m.numbering, delimiter: '|'}, strings.TrimLeft(m.rest, "| ")
		r.addItem(m, item{indent: indent}, cells)
	}
}

func (r *optionReader) readLine(line string, indent int) {
	level, line := cutHeading(line)
	if level > 0 {
		indent = 2 * (level - boldLevel)
		r.closeItems(indent)
	}
	if m, ok := parseItem(line); ok && r.isInSequence(&m) {
		r.addItem(m, item{indent: indent, title: level > 0 || m.labelled || m.bold}, line)
		return
	}
	r.closeBeforeParagraph(line, indent)
	if !r.top().hides {
		r.found = append(r.found, InlineOptions(line)...)
	}
}

// isInSequence refuses a capital out of sequence, which is more likely an initial.
func (r *optionReader) isInSequence(m *marker) bool {
	top := r.top()
	isAfterH := (top.numbering == upperLetters || top.numbering == lowerLetters) && top.ordinal == 'i'-'a'
	if isAfterH && m.numbering == romanNumerals && m.ordinal == 1 {
		m.style, m.ordinal = top.style, top.ordinal+1
	}
	if !m.mayBeInitial() {
		return true
	}
	if m.ordinal > r.letter+1 {
		return false
	}
	if m.ordinal > 1 && r.loneLetter != "" {
		r.found[r.loneAt] = r.loneLetter
	}
	r.letter, r.loneLetter = m.ordinal, ""
	return true
}

// top returns the innermost open item, or a blank one.
func (r *optionReader) top() item {
	if len(r.open) == 0 {
		return item{}
	}
	return r.open[len(r.open)-1]
}

func (r *optionReader) addItem(m marker, it item, line string) {
	it.style, it.ordinal = m.style, m.ordinal
	r.findParent(&it)
	it.hides = r.top().hides || r.offer(m, line)
	r.open = append(r.open, it)
}

// offer records the options on the line of an outer item, and reports whether the item is one.
func (r *optionReader) offer(m marker, line string) bool {
	mayBeInitial := m.mayBeInitial()
	if inner, ok := parseMarker(m.rest); ok && m.numbering == bullets && inner.numbering != bullets && inner.rest != "" {
		m = inner // "- A) red"
	}
	if row := rowOptions(m); row != nil {
		if r.found = append(r.found, row...); m.mayBeInitial() {
			r.letter = m.ordinal + len(row) - 1
		}
		return true
	}
	if AsksQuestion(m.rest) {
		r.found = append(r.found, InlineOptions(m.rest)...)
		return false
	}
	option := itemText(m, line)
	if mayBeInitial && m.ordinal == 1 {
		r.loneLetter, r.loneAt, option = option, len(r.found), ""
	}
	r.found = append(r.found, option)
	return true
}

// findParent closes the items that a new one does not lie under. Writers often leave a sublist unindented, so a
// change of style under a numbered item also nests.
func (r *optionReader) findParent(it *item) {
	r.closeItems(it.indent + 2)
	for i := len(r.open) - 1; i >= 0 && r.open[i].indent >= it.indent-1; i-- {
		if r.open[i].style == it.style {
			it.tight, r.open = i == len(r.open)-1 && !r.afterBlank, r.open[:i]
			return
		}
	}
	r.closeUntil(func(top *item) bool {
		isIndented, isSetApart := top.indent < it.indent-1, r.afterBlank && top.tight
		top.indents = top.indents || isIndented
		return isIndented || top.numbering != bullets && !it.labelled && !top.indents && !isSetApart
	})
}

// closeUntil closes items, from the innermost, until one stays open.
func (r *optionReader) closeUntil(stays func(*item) bool) {
	for len(r.open) > 0 && !stays(&r.open[len(r.open)-1]) {
		r.open = r.open[:len(r.open)-1]
	}
}

func (r *optionReader) closeItems(indent int) {
	r.closeUntil(func(top *item) bool { return top.indent < indent })
}

// closeBeforeParagraph ends the items that a line of prose is no part of.
func (r *optionReader) closeBeforeParagraph(line string, indent int) {
	switch {
	case len(r.open) == 0:
	case indent == 0 && AsksQuestion(line):
		r.open = r.open[:0]
	case r.afterBlank || EndsInColon(line) || isBold(line): // Any other line is a wrapped one.
		r.closeUntil(func(top *item) bool { return top.title && !top.tight || top.indent < indent })
	}
}

// EndsInColon reports whether a line introduces something.
func EndsInColon(text string) bool {
	last := lastRune(strings.TrimRight(text, "* "))
	return last == ':' || last == '：'
}
