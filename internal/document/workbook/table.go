package workbook

import (
	"maps"
	"slices"
	"strings"

	"github.com/rescore/rescore/internal/document/markdown"
	"github.com/rescore/rescore/internal/document/unreadable"
)

// Table returns the header row and the rows below it, without the rows and the columns that are blank.
// All rows have the same length.
func (s *Sheet) Table() ([][]*Cell, error) {
	rows := s.rows()
	return s.grid(rows[s.header(rows):])
}

// Markdown returns a page for each sheet: its name as a heading, its title rows as paragraphs, and then its table.
func (w *Workbook) Markdown() (*markdown.Writer, error) {
	out := &markdown.Writer{}
	for _, sheet := range w.Sheets {
		out.NewPage()
		out.Heading(1, sheet.Name)
		rows := sheet.rows()
		header := sheet.header(rows)
		for _, row := range rows[:header] {
			var title strings.Builder
			for _, at := range row {
				if title.Len() <= markdown.MaxBytes && !out.Full() {
					title.WriteString(sheet.cells[at].Text() + " ")
				}
			}
			out.Paragraph(title.String())
		}
		grid, err := sheet.grid(rows[header:])
		if err != nil {
			return nil, err
		}
		texts := make([][]string, len(grid))
		for i, row := range grid {
			for _, cell := range row {
				texts[i] = append(texts[i], cell.Text())
			}
		}
		out.Table(texts)
	}
	return out, nil
}

// rows groups the addresses that have content by their row.
func (s *Sheet) rows() [][]Address {
	var rows [][]Address
	start := 0
	for i, at := range s.order {
		if i+1 == len(s.order) || s.order[i+1].Row != at.Row {
			rows, start = append(rows, s.order[start:i+1]), i+1
		}
	}
	return rows
}

// header returns the index of the row that names the columns. Unless a filter or a table marks it, it is the first
// that fills most of the width of the largest block of rows. Titles, and a few labels above the table, are narrower.
func (s *Sheet) header(rows [][]Address) int {
	if i := slices.IndexFunc(rows, func(row []Address) bool { return row[0].Row == s.headerRow }); i >= 0 {
		return i
	}
	type block struct{ start, end, width, cells int }
	var blocks []block
	var largest block
	for i, row := range rows {
		if i == 0 || row[0].Row != rows[i-1][0].Row+1 {
			blocks = append(blocks, block{start: i})
		}
		b := &blocks[len(blocks)-1]
		if b.end, b.width, b.cells = i+1, max(b.width, len(row)), b.cells+len(row); b.cells > largest.cells {
			largest = *b
		}
	}
	for _, b := range blocks {
		isNarrower := b.width < largest.width && (b.width <= labelAndValue || b.width < largest.width-1)
		if isNarrower || b.cells == 1 && largest.cells > 1 {
			continue
		}
		for i := b.start; i < b.end; i++ {
			hasBlankCorner := largest.width == 2 && rows[i][0].Column > rows[b.end-1][0].Column
			if 2*len(rows[i]) > largest.width && !s.beginsWithLabel(rows[i:b.end]) || hasBlankCorner {
				return i
			}
		}
	}
	return 0
}

// labelAndValue is the width of a row such as "Date: | 2025-01-31".
const labelAndValue = 2

// beginsWithLabel reports whether narrow rows stand above a wider one of text, which has other values below it.
func (s *Sheet) beginsWithLabel(rows [][]Address) bool {
	const mostLabels = 10
	hasValues := func(row []Address) bool {
		return slices.ContainsFunc(row, func(at Address) bool {
			_, isText := s.cells[at].stored.(string)
			return !isText
		})
	}
	wide := slices.IndexFunc(rows[:min(len(rows), mostLabels)], func(row []Address) bool { return len(row) > labelAndValue })
	return wide > 0 && wide+1 < len(rows) && !hasValues(rows[wide]) && hasValues(rows[wide+1])
}

func (s *Sheet) grid(rows [][]Address) ([][]*Cell, error) {
	const mostWithBlanks = 4 * MaxCells
	used := map[int]bool{}
	for _, row := range rows {
		for _, at := range row {
			used[at.Column] = true
		}
	}
	if len(rows)*len(used) > mostWithBlanks {
		return nil, unreadable.Because("sheet %.40q spreads over more than the limit of %d cells", s.Name, mostWithBlanks)
	}
	columns, grid, blank := slices.Sorted(maps.Keys(used)), make([][]*Cell, len(rows)), &Cell{Format: general}
	for i, row := range rows {
		grid[i] = slices.Repeat([]*Cell{blank}, len(columns))
		for _, at := range row {
			x, _ := slices.BinarySearch(columns, at.Column)
			grid[i][x] = s.cells[at]
		}
	}
	return grid, nil
}
