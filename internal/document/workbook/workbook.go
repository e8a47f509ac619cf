// Package workbook reads the cells of an .xlsx file. Start at Read.
//
// read.go takes in what the file stores, within the limits. calculate.go gives a value to each formula that was saved
// without one, and table.go gives a sheet as a table and as Markdown.
package workbook

import (
	"cmp"
	"math"
	"strconv"
	"strings"

	"github.com/rescore/rescore/internal/document/formula"
)

// MaxCells bounds the cells of a workbook that are not empty.
const MaxCells = 500_000

// Workbook is the sheets of a file, in the order of their tabs.
type Workbook struct{ Sheets []*Sheet }

// Sheet is one tab of a workbook.
type Sheet struct {
	Name   string
	Hidden bool

	index  int
	cells  map[Address]*Cell
	filled []*Cell // those that have content, row by row
	extent Address // the last row and the last column with content
	// headerRow is where the file itself says that a table starts, or 0.
	headerRow int
	hidesRows bool
	drawn     []string // the words of its text boxes and the titles of its charts
}

// Cell is what one cell holds.
type Cell struct {
	// Formula begins with "=", and is empty for a plain value.
	Formula string
	*style
	// Error is a value such as "#DIV/0!".
	Error string
	// Unknown, if set, says why the formula has no value that can be relied on.
	Unknown string

	stored     any // nil, bool, float64 or string; a date is a number
	sheet      *Sheet
	at         Address
	isArray    bool
	isSubtotal bool
	state      state
}

// Sheet returns the sheet of that name, whatever its case, or nil.
func (w *Workbook) Sheet(name string) *Sheet {
	for _, sheet := range w.Sheets {
		if strings.EqualFold(sheet.Name, name) {
			return sheet
		}
	}
	return nil
}

// First returns the first sheet that is shown and has content, or else the first of all.
func (w *Workbook) First() *Sheet {
	for _, sheet := range w.Sheets {
		if !sheet.Hidden && len(sheet.filled) > 0 {
			return sheet
		}
	}
	return w.Sheets[0]
}

// blank stands for every cell that the file leaves out. It must not be changed.
var blank = &Cell{style: general}

// Cell returns the cell at an address. It is never nil.
func (s *Sheet) Cell(at Address) *Cell { return cmp.Or(s.cells[at], blank) }

func (c *Cell) name() string { return c.sheet.Name + "!" + c.at.String() }

// Value returns nil, a bool, an int, a float64 or a string. A date or a time is ISO 8601 text.
func (c *Cell) Value() any {
	number, isNumber := c.stored.(float64)
	if !isNumber {
		if c.stored == "" {
			return nil
		}
		return c.stored
	}
	if date, isDate := c.isoDate(number); isDate {
		return date
	}
	if number != math.Trunc(number) {
		number = formula.Round(number)
	}
	if number == math.Trunc(number) && math.Abs(number) < 1<<53 {
		return int(number)
	}
	return number
}

// Text returns the value as text. In place of a value that is unknown it gives the formula.
func (c *Cell) Text() string {
	switch value := c.Value().(type) {
	case string:
		return value
	case bool:
		return strings.ToUpper(strconv.FormatBool(value))
	case int:
		return strconv.Itoa(value)
	case float64:
		return strconv.FormatFloat(value, 'f', -1, 64)
	}
	if c.Unknown != "" {
		return c.Formula
	}
	return c.Error
}

// Shown returns the value as its format displays it, such as 25%. A date is as in Text. So is a number in a rare format,
// and unapplied is then the code of that format.
func (c *Cell) Shown() (text, unapplied string) {
	number, isNumber := c.stored.(float64)
	_, isDate := c.isoDate(number)
	if !isNumber || isDate || c.Format == "@" || strings.EqualFold(c.Format, general.Format) {
		return c.Text(), ""
	}
	if shown, ok := formula.FormatNumber(number, c.Format); ok {
		return strings.TrimSpace(shown), ""
	}
	return c.Text(), c.Format
}
