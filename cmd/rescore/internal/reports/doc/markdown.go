package doc

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/rescore/rescore/internal/lists"
	"github.com/rescore/rescore/internal/wording"
)

const (
	// markdownLimit keeps a report within what a pull-request comment may hold.
	markdownLimit = 60_000
	// closingLimit is the closing lines' part of that, and noticeRoom is enough to say what was left out.
	closingLimit = 10_000
	noticeRoom   = 300
)

// chunk is a block as Markdown. It can be cut between its items, each of which is a line.
type chunk struct {
	head  string
	items []string
	tail  string
}

// cut returns as many items as fit in room bytes, and how many did not. It returns nothing where none fits.
func (c chunk) cut(room int) (text string, left int) {
	room -= len(c.head) + len(c.tail) + len("\n")
	kept := 0
	for kept < len(c.items) && len(c.items[kept]) < room {
		room -= len(c.items[kept]) + len("\n")
		kept++
	}
	if kept == 0 {
		return "", len(c.items)
	}
	return c.head + strings.Join(c.items[:kept], "\n") + "\n" + c.tail + "\n", len(c.items) - kept
}

// Markdown writes the document as GitHub-flavoured Markdown of at most 60,000 bytes, saying what it left out.
func (d *Document) Markdown(w io.Writer) error {
	closing := d.closingMarkdown()
	room := markdownLimit - len(closing) - noticeRoom
	var out strings.Builder
	blocks := d.shown()
	for i, b := range blocks {
		c := b.markdown()
		text, left := c.cut(room - out.Len())
		if left > 0 {
			// One long table leaves half of the room to what follows it.
			text, left = c.cut((room - out.Len()) / 2)
		}
		if left > 0 && text == "" && room-out.Len() < closingLimit {
			fmt.Fprintf(&out, "*The last %d of this report's %d parts are left out, to fit a comment. `--format table` shows them all.*\n\n",
				len(blocks)-i, len(blocks))
			break
		}
		out.WriteString(text)
		if left > 0 {
			fmt.Fprintf(&out, "*%d of %d lines are left out here, to fit a comment. `--format table` shows them all.*\n\n", left, len(c.items))
		}
	}
	_, err := io.WriteString(w, Defuse(strings.TrimRight(out.String()+closing, "\n")+"\n"))
	return err
}

// closingMarkdown gives each closing line an equal share of their room.
func (d *Document) closingMarkdown() string {
	lines := lists.Map(d.closing, func(text Text) string {
		share := max(closingLimit/len(d.closing)-len("- …\n\n"), 0)
		if line := inline(text); len(line) <= share {
			return line + "\n"
		}
		return escape(wording.Clip(flatten(text).String(), share/maxGrowth)) + "\n"
	})
	if len(lines) > 1 {
		lines[0] += "\n"
	}
	return strings.Join(lines, "- ")
}

func (h heading) markdown() chunk {
	return chunk{items: []string{"### " + inline(Plain.Text(string(h)))}}
}
func (p paragraph) markdown() chunk { return chunk{items: []string{inline(Text(p))}} }

func (l list) markdown() chunk {
	return chunk{items: lists.Map(l, func(item Text) string { return "- " + inline(item) })}
}

func (l labelled) markdown() chunk {
	title, body := inline(append(Text{Strong.Span(l.label.Text), Plain.Span(" ")}, l.title...)), lines(l.body.Text)
	switch {
	case !l.isPre:
		return chunk{items: append([]string{"- " + title}, lists.Map(l.lines, func(line Text) string { return "  <br>" + inline(line) })...)}
	case len(body) == 0:
		return chunk{items: []string{title}}
	}
	ticks := lists.Map(strings.FieldsFunc(l.body.Text, func(r rune) bool { return r != '`' }), func(run string) int { return len(run) })
	fence := strings.Repeat("`", slices.Max(append(ticks, 2))+1) + "\n"
	return chunk{head: strings.TrimPrefix(title+"\n", "\n") + fence, items: body, tail: fence}
}

func (table *Table) markdown() chunk {
	columns := table.filled()
	rows, rule := slices.Repeat([]string{"|"}, len(columns[0].cells)), "|"
	for _, c := range columns {
		for n, cell := range c.cells {
			rows[n] += " " + inline(cell) + " |"
		}
		if c.right {
			rule += " --: |"
		} else {
			rule += " --- |"
		}
	}
	return chunk{head: rows[0] + "\n" + rule + "\n", items: rows[1:]}
}
