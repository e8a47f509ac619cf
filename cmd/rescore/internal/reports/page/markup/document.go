package markup

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/rescore/rescore/internal/lazy"
)

// Cell is a stretch of a document's text that holds a cell's value, with how its workbook shows that and its formula.
type Cell struct {
	Start, End     int
	Shown, Formula string
	// Format is the code of a format that could not be applied.
	Format string
}

var (
	headingMark = lazy.Regexp(`^#{1,6} `)
	// A guard is a backslash that keeps a line of a paragraph, a quotation or a list, or a bar in a cell, from being
	// read as structure.
	lineGuard = lazy.Regexp("(?m)^(?:> | *(?:-|\\d+\\.) | *)(\\\\)(?:#|```|~~~|[-= ]{3})")
	barGuard  = lazy.Regexp(`(\\)\|`)
)

// Document reads what package document wrote. There only headings, tables and code have marks. All the words are the
// author's own, so that 120*60*75 has no emphasis in it. The cells are in order.
func Document(text string, cells []Cell) Tree {
	d := document{writer: newWriter(text), cells: cells}
	at := 0
	for at < min(len(text), mostFormatted) && d.written < mostCells {
		line, rest, _ := strings.Cut(text[at:], "\n")
		end := at + len(line)
		switch mark := len(headingMark().FindString(line)); {
		case line == "":
		case mark > 0:
			d.leaf("h"+strconv.Itoa(mark-1), "", at+mark, end)
		case strings.HasPrefix(line, "```"):
			code, _, _ := strings.Cut(rest, "\n"+line+"\n")
			d.source(min(end+1, len(text)), min(end+1+len(code), len(text)))
			end += len(code) + len(line) + 2
		case strings.HasPrefix(line, "| ") && strings.HasPrefix(rest, "|---"):
			end = d.table(at)
		default:
			paragraph, _, _ := strings.Cut(text[at:], "\n\n")
			end = at + len(paragraph)
			d.block("p", "plain", at, min(end+1, len(text)), lineGuard)
		}
		at = end + 1
	}
	return d.finish(min(at, len(text)))
}

type document struct {
	*writer
	// cells are those still to come, and written counts the cells of tables.
	cells   []Cell
	written int
}

// table writes the table that starts at an offset, and returns the end of the last row that had room.
func (d *document) table(at int) (end int) {
	d.open("table", "")
	tag := "th"
	for line := range strings.Lines(d.text[at:]) {
		if line[0] != '|' || d.written >= mostCells {
			break
		}
		if strings.HasPrefix(line, "|---") {
			tag = "td"
		} else {
			d.row(tag, at, strings.TrimSuffix(line, "\n"))
		}
		at += len(line)
	}
	d.close()
	return at - 1
}

func (d *document) row(tag string, start int, line string) {
	d.open("tr", "")
	for cell := range strings.SplitSeq(strings.TrimSuffix(line[1:], " |"), " |") {
		end := start + len("|") + len(cell)
		d.block(tag, "", end-len(strings.TrimPrefix(cell, " ")), end, barGuard)
		start, d.written = end+1, d.written+1
	}
	d.close()
}

// block writes an element that holds a stretch, less its guards.
func (d *document) block(tag, note string, start, end int, guard func() *regexp.Regexp) {
	d.open(tag, note)
	if text, from := d.text[start:end], start; strings.Contains(text, `\`) {
		for _, match := range guard().FindAllStringSubmatchIndex(text, -1) {
			d.words(start, from+match[2])
			start = from + match[3]
		}
	}
	d.words(start, end)
	d.close()
}

// words writes a stretch, with the cells that start in it as their workbook shows them.
func (d *document) words(start, end int) {
	for ; len(d.cells) > 0 && d.cells[0].Start <= end; d.cells = d.cells[1:] {
		cell := d.cells[0]
		if cell.Start < start || cell.End > end {
			continue
		}
		d.stretch(start, cell.Start)
		d.leaf("value", cell.Shown, cell.Start, cell.End)
		if cell.Format != "" {
			d.remark("format " + cell.Format)
		}
		if cell.Formula != "" {
			d.remark(cell.Formula)
		}
		start = cell.End
	}
	d.stretch(start, end)
}

func (d *document) remark(text string) {
	d.open("small", "formula")
	d.literal(text)
	d.close()
}
