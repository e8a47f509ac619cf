package doc

import (
	"bufio"
	"cmp"
	"io"
	"math"
	"strings"

	"github.com/rescore/rescore/internal/lists"
)

// minWidth is the narrowest page that is laid out. Below it no table could be read.
const minWidth = 30

type terminal struct {
	// out keeps the first write error until it is flushed.
	out   *bufio.Writer
	width int
	color bool
	err   error
}

// Terminal writes the document as text of at most width columns. A width of 0 means no limit.
func (d *Document) Terminal(w io.Writer, width int, color bool) error {
	t := &terminal{out: bufio.NewWriter(w), width: max(width, minWidth), color: color}
	if width <= 0 {
		t.width = math.MaxInt32
	}
	blocks := d.shown()
	for i, b := range blocks {
		if i > 0 && !adjoins(blocks[i-1], b) {
			t.line("")
		}
		b.terminal(t)
	}
	if len(blocks) > 0 && len(d.closing) > 0 {
		t.line("")
	}
	if len(d.closing) > 0 {
		paragraph(d.closing[0]).terminal(t)
		list(d.closing[1:]).terminal(t)
	}
	return cmp.Or(t.err, t.out.Flush())
}

// adjoins reports whether b follows a with no blank line.
func adjoins(a, b block) bool {
	return is[heading](a) && !is[heading](b) || is[labelled](a) && is[labelled](b)
}

func is[Kind block](b block) bool {
	_, ok := b.(Kind)
	return ok
}

func (h heading) terminal(t *terminal)   { t.hang(Span{}, Strong.Text(string(h))) }
func (p paragraph) terminal(t *terminal) { t.hang(Span{}, Text(p)) }

func (l list) terminal(t *terminal) {
	for _, item := range l {
		t.hang(Plain.Span("-"), item)
	}
}

// terminal sets a body off from a title with a bar, which needs no colour.
func (l labelled) terminal(t *terminal) {
	body := lists.Map(lines(l.body.Text), l.body.Tone.Text)
	if len(l.title) == 0 && len(body) > 0 {
		t.hang(l.label, body...)
		return
	}
	indent := t.hang(l.label, append([]Text{l.title}, l.lines...)...)
	for _, text := range body {
		for _, line := range t.wrap(text, max(t.width-len(indent)-width(bar), minWidth/2)) {
			t.line(indent + t.paint(Dim.Text(bar), 0, len(bar)) + line)
		}
	}
}

const bar = "│ "

// hang writes a label, and beside it texts that each start a line. It returns the spaces that they stand behind.
func (t *terminal) hang(label Span, texts ...Text) (indent string) {
	margin := ""
	if safe := flatten(Text{label}); label.Text != "" {
		margin, indent = t.paint(safe, 0, len(safe[0].Text))+" ", strings.Repeat(" ", width(safe[0].Text)+1)
	}
	for _, text := range texts {
		for _, line := range t.wrap(text, max(t.width-len(indent), minWidth/2)) {
			t.line(margin + line)
			margin = indent
		}
	}
	return indent
}

func (t *terminal) line(text string) {
	_, _ = t.out.WriteString(Defuse(strings.TrimRight(text, " ")))
	_ = t.out.WriteByte('\n')
}

var sgr = [...]string{Good: "32", Bad: "31", Warn: "33", Dim: "2", Strong: "1", Code: "36"}

// paint joins a range of the bytes of spans that are already safe.
func (t *terminal) paint(spans Text, from, to int) (painted string) {
	for _, span := range spans {
		size := len(span.Text)
		part := span.Text[min(max(from, 0), size):min(max(to, 0), size)]
		if t.color && span.Tone != Plain && part != "" {
			part = "\x1b[" + sgr[span.Tone] + "m" + part + "\x1b[0m"
		}
		painted, from, to = painted+part, from-size, to-size
	}
	return painted
}
