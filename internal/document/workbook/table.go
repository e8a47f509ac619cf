package workbook

import (
	"maps"
	"slices"

	"github.com/rescore/rescore/internal/document/markdown"
	"github.com/rescore/rescore/internal/document/unreadable"
	"github.com/rescore/rescore/internal/grid"
	"github.com/rescore/rescore/internal/lists"
)

// Table returns the header row and the rows below it, without side notes and the rows and the columns that are blank.
// All rows have the same length.
func (s *Sheet) Table() ([][]*Cell, error) {
	rows := s.rows()
	if len(rows) == 0 {
		return nil, nil
	}
	found := s.findTable(rows)
	return s.inColumns(lists.Map(found.Rows, func(index int) []*Cell { return rows[index] }), found.Columns)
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
				place(title, out.Line(textsOf(title)))
			}
			table, err := sheet.inColumns(rows[header:], columnsOf(rows[header:]))
			if err != nil {
				return nil, err
			}
			place(slices.Concat(table...), out.Table(lists.Map(table, textsOf)))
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

func textsOf(row []*Cell) []string { return lists.Map(row, (*Cell).Text) }

// rows groups the cells that have content by their row.
func (s *Sheet) rows() [][]*Cell {
	return lists.Group(s.filled, func(cell *Cell) int { return cell.at.Row })
}

func (s *Sheet) findTable(rows [][]*Cell) grid.Table {
	shapeOf := func(row []*Cell) grid.Row {
		return grid.Row{Number: row[0].at.Row, Cells: lists.Map(row, (*Cell).shape)}
	}
	return grid.Find(lists.Map(rows, shapeOf), s.headerRow)
}

func (c *Cell) shape() grid.Cell {
	_, isText := c.stored.(string)
	return grid.Cell{Column: c.at.Column, IsValue: !isText}
}

// columnsOf returns the columns that have content in some rows, in order.
func columnsOf(rows [][]*Cell) []int {
	return slices.Sorted(maps.Keys(lists.Set(slices.Concat(rows...), func(cell *Cell) int { return cell.at.Column })))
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
