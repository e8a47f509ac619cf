package markup

import (
	"strconv"
	"strings"

	"github.com/rescore/rescore/internal/lazy"
)

// Cell is a stretch of a document's text that holds a cell's value, with how its workbook shows that and its formula.
type Cell struct {
	Start, End     int
	Shown, Formula string
}

var (
	headingMark = lazy.Regexp(`^#{1,6} `)
	// guardedLine ends at the backslash that keeps a line of a paragraph, a quotation or a list from being read as structure.
	guardedLine = lazy.Regexp("^(?:> | *(?:-|\\d+\\.) | *)\\\\(?:#|```|~~~|[-= ]{3})")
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
			end = d.paragraph(at)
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

// lines calls write on each line of the block that starts at an offset, for as long as it returns true. It returns the
// end of the last.
func (d *document) lines(at int, write func(start int, line string) bool) (end int) {
	for line := range strings.Lines(d.text[at:]) {
		if line = strings.TrimSuffix(line, "\n"); line == "" || !write(at, line) {
			break
		}
		at += len(line) + 1
	}
	return at - 1
}

func (d *document) paragraph(at int) int {
	d.open("p", "plain")
	defer d.close()
	return d.lines(at, func(start int, line string) bool {
		end := min(start+len(line)+1, len(d.text))
		if guard := strings.IndexByte(guardedLine().FindString(line), '\\'); guard >= 0 {
			d.stretch(start, start+guard)
			start += guard + 1
		}
		d.words(start, end)
		return true
	})
}

func (d *document) table(at int) int {
	d.open("table", "")
	defer d.close()
	tag := "th"
	return d.lines(at, func(start int, line string) bool {
		if d.written >= mostCells || line[0] != '|' {
			return false
		}
		if strings.HasPrefix(line, "|---") {
			tag = "td"
			return true
		}
		d.open("tr", "")
		for cell := range strings.SplitSeq(strings.TrimSuffix(line[1:], " |"), " |") {
			d.open(tag, "")
			content := strings.TrimPrefix(cell, " ")
			from := start + len("|") + len(cell) - len(content)
			for piece := range strings.SplitAfterSeq(content, `\|`) {
				words, hasBar := strings.CutSuffix(piece, `\|`)
				if d.words(from, from+len(words)); hasBar {
					d.stretch(from+len(words)+1, from+len(piece))
				}
				from += len(piece)
			}
			d.close()
			start, d.written = start+len(cell)+2, d.written+1
		}
		d.close()
		return true
	})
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
		if start = cell.End; cell.Formula != "" {
			d.open("small", "formula")
			d.literal(cell.Formula)
			d.close()
		}
	}
	d.stretch(start, end)
}
