package markup

import (
	"strings"

	"github.com/rescore/rescore/internal/delimited"
)

// mostCells is how many cells a table shows. The rows after those stay source.
const mostCells = 20_000

// Table reads CSV and the like as rules do, but with every column. Titles above the header, and a row that rules cannot
// read, are shown as they are written. It returns nil for a text that has no header.
func Table(text string) Tree {
	found, _ := delimited.Find(text) // Each row carries its own error.
	lineStarts := []int{0}
	for line := range strings.Lines(text) {
		lineStarts = append(lineStarts, lineStarts[len(lineStarts)-1]+len(line))
	}
	lineStarts = lineStarts[min(max(found.Header.Line, 1), len(lineStarts))-1:]
	table, _ := delimited.Parse(text[lineStarts[0]:])
	if table.Header.Cells == nil {
		return nil
	}
	rows := append([]delimited.Row{table.Header}, table.Rows...)
	startOf := func(row int) int {
		if row == len(rows) {
			return len(text)
		}
		return lineStarts[min(rows[row].Line, len(lineStarts))-1]
	}

	w, shown := newWriter(text), min(len(rows), mostCells/len(table.Header.Cells))
	w.source(0, lineStarts[0])
	w.open("table", "")
	for i, row := range rows[:shown] {
		w.open("tr", "")
		switch start, end := startOf(i), startOf(i+1); {
		case i == 0:
			w.cells("th", row.Cells, start, end)
		case row.Err == nil:
			w.cells("td", row.Cells, start, end)
		default:
			w.leaf("td", "broken", start, end)
		}
		w.close()
	}
	w.close()
	return w.finish(startOf(shown))
}

// cells points each cell into its row's stretch of the text, unless it was written with doubled quotes.
func (w *writer) cells(tag string, cells []string, start, end int) {
	for _, cell := range cells {
		w.open(tag, "")
		if at := strings.Index(w.text[start:end], cell); at >= 0 {
			w.stretch(start+at, start+at+len(cell))
			start += at + len(cell)
		} else {
			w.literal(cell)
		}
		w.close()
	}
}
