package workbook

import (
	"maps"
	"slices"

	"github.com/rescore/rescore/internal/document/markdown"
	"github.com/rescore/rescore/internal/document/unreadable"
	"github.com/rescore/rescore/internal/grid"
)

// Table returns the header row and the rows below it, without side notes and the rows and the columns that are blank.
// All rows have the same length.
func (s *Sheet) Table() ([][]*Cell, error) {
	rows := s.rows()
	if len(rows) == 0 {
		return nil, nil
	}
	found := s.findTable(rows)
	kept := make([][]*Cell, len(found.Rows))
	for i, index := range found.Rows {
		kept[i] = rows[index]
	}
	return s.inColumns(kept, found.Columns)
}

// Placed is a cell, and where its value stands in the Markdown of its workbook.
type Placed struct {
	markdown.Span
	Cell *Cell
}

// Write writes a page for each sheet: its name as a heading, its title rows as paragraphs, and then all other cells
// as a table. It places the cells that have a formula or a format.
func (w *Workbook) Write(out *markdown.Writer) (placed []Placed, err error) {
	place := func(cells []*Cell, spans []markdown.Span) {
		for i, span := range spans {
			if cells[i].Formula != "" || cells[i].Format != general.Format {
				placed = append(placed, Placed{span, cells[i]})
			}
		}
	}
	for _, sheet := range w.Sheets {
		out.NewPage()
		out.Heading(1, sheet.Name)
		if rows := sheet.rows(); len(rows) > 0 {
			header := sheet.findTable(rows).Rows[0]
			for _, title := range rows[:header] {
				place(title, out.Line(textsOf(title)[0]))
			}
			table, err := sheet.inColumns(rows[header:], columnsOf(rows[header:]))
			if err != nil {
				return nil, err
			}
			place(slices.Concat(table...), out.Table(textsOf(table...)))
		}
		for _, paragraph := range sheet.drawn {
			out.Paragraph(paragraph)
		}
		if i := slices.IndexFunc(sheet.filled, (*Cell).lacksWords); i >= 0 {
			out.Unread = append(out.Unread, markdown.Gap{Page: sheet.index + 1, Why: sheet.filled[i].Unknown})
		}
	}
	return placed, nil
}

// lacksWords reports a value that is unknown, other than a date stamp, which holds no words.
func (c *Cell) lacksWords() bool {
	return c.Unknown != "" && c.Formula != "=TODAY()" && c.Formula != "=NOW()"
}

func textsOf(rows ...[]*Cell) [][]string {
	texts := make([][]string, len(rows))
	for i, row := range rows {
		for _, cell := range row {
			texts[i] = append(texts[i], cell.Text())
		}
	}
	return texts
}

// rows groups the cells that have content by their row.
func (s *Sheet) rows() (rows [][]*Cell) {
	start := 0
	for i, cell := range s.filled {
		if i+1 == len(s.filled) || s.filled[i+1].at.Row != cell.at.Row {
			rows, start = append(rows, s.filled[start:i+1]), i+1
		}
	}
	return rows
}

func (s *Sheet) findTable(rows [][]*Cell) grid.Table {
	shapes := make([]grid.Row, len(rows))
	for i, row := range rows {
		shapes[i].Number = row[0].at.Row
		for _, cell := range row {
			_, isText := cell.stored.(string)
			shapes[i].Cells = append(shapes[i].Cells, grid.Cell{Column: cell.at.Column, IsValue: !isText})
		}
	}
	return grid.Find(shapes, s.headerRow)
}

// columnsOf returns the columns that have content in some rows, in order.
func columnsOf(rows [][]*Cell) []int {
	used := map[int]bool{}
	for _, cell := range slices.Concat(rows...) {
		used[cell.at.Column] = true
	}
	return slices.Sorted(maps.Keys(used))
}

// inColumns returns the cells of some rows that are in some columns, with blanks where they have none.
func (s *Sheet) inColumns(rows [][]*Cell, columns []int) ([][]*Cell, error) {
	const mostWithBlanks = 4 * MaxCells
	if len(rows)*len(columns) > mostWithBlanks {
		return nil, unreadable.Because("sheet %.40q spreads over more than the limit of %d cells", s.Name, mostWithBlanks)
	}
	table := make([][]*Cell, len(rows))
	for i, row := range rows {
		table[i] = slices.Repeat([]*Cell{blank}, len(columns))
		for _, cell := range row {
			if x, found := slices.BinarySearch(columns, cell.at.Column); found {
				table[i][x] = cell
			}
		}
	}
	return table, nil
}
