package workbook

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/rescore/rescore/internal/document/formula"
)

// maxChain bounds how many formulas may wait for each other at once.
const maxChain = 10_000

// calculator settles the value of every formula, each after those that it reads.
//
// A spreadsheet program saves the result beside each formula, and that is kept. Libraries leave it empty or 0, and
// then it is calculated.
type calculator struct {
	formula.Calculator
	book   *Workbook
	names  map[scopedName]string
	tables []namedTable
	// stale is set by a writer that asks for every formula to be calculated when the file is opened.
	stale bool
	// saved is set if a spreadsheet program saved the results, so that a 0 among them is a real one.
	saved       bool
	hasVolatile bool
	chain       int
	// ranges holds what was read of the larger ranges, and kept counts its cells.
	ranges map[rangeKey]*sharedRange
	kept   int
}

// scopedName is a defined name in upper case, and the index of the sheet where it holds, or -1 for all.
type scopedName struct {
	sheet int
	name  string
}

// rangeKey is the same for the ranges that have one first cell and one width.
type rangeKey struct {
	firstRow    area
	forSubtotal bool
}

type sharedRange struct {
	formula.Range
	steady int // how many of its first cells are known not to change
}

// state is how far a formula has been dealt with.
type state uint8

const (
	waiting state = iota + 1 // for the cells that it reads
	settled
	changing // it is volatile, or reads a cell that is
)

func (c *calculator) settleAll() {
	var formulas []*Cell
	for _, sheet := range c.book.Sheets {
		for _, cell := range sheet.filled {
			if cell.Formula != "" {
				c.saved = c.saved || c.hasResult(cell)
				c.hasVolatile = c.hasVolatile || formula.MayBeVolatile(cell.Formula)
				formulas = append(formulas, cell)
			}
		}
	}
	for _, cell := range formulas {
		c.settle(cell)
	}
}

// hasResult reports whether the file gives a formula a value that is no mere placeholder.
func (c *calculator) hasResult(cell *Cell) bool {
	mayBePlaceholder := cell.stored == 0.0 || cell.stored == ""
	hasValue := cell.stored != nil && (c.saved || !mayBePlaceholder)
	return !c.stale && (hasValue || cell.Error != "")
}

// settle deals with a cell's formula, if it has one that is not yet dealt with, and returns the cell.
func (c *calculator) settle(cell *Cell) *Cell {
	if cell.Formula == "" || cell.state != 0 || c.hasResult(cell) && !c.hasVolatile {
		return cell
	}
	cell.state, c.chain = waiting, c.chain+1
	end, why, f := settled, "", formula.Parse(cell.Formula)
	if cause := c.whyChanging(cell, f); cause != "" {
		end, why = changing, cause+", whose value changes"
	} else if !c.hasResult(cell) {
		read := func(reference string, forSubtotal bool) (*formula.Grid, error) {
			return c.read(cell, reference, forSubtotal)
		}
		value, err := c.Evaluate(f, formula.Place{Row: cell.at.Row, Column: cell.at.Column, IsArray: cell.isArray, Read: read})
		cell.stored, cell.Error = value, ""
		if err != nil {
			why = "was saved without a value, and cannot be calculated: it " + err.Error()
		} else if failure, failed := value.(formula.Error); failed {
			cell.stored, cell.Error = nil, string(failure)
		}
	}
	if cell.state, c.chain = end, c.chain-1; why != "" {
		cell.stored, cell.Error, cell.Unknown = nil, "", fmt.Sprintf("the formula in %s %s", cell.name(), why)
	}
	return cell
}

// whyChanging names the volatile function that a formula uses, or the changing cell that it reads, or returns "".
func (c *calculator) whyChanging(from *Cell, f *formula.Formula) string {
	if f.Volatile != "" {
		return "uses " + f.Volatile
	} else if !c.hasVolatile {
		return ""
	}
	for _, reference := range f.References {
		cells, err := c.resolve(from, reference)
		for r := c.rangeOf(cells, false); err == nil && r.steady < cells.size(); err = c.Spend(1) {
			index := r.steady // settling the cell may get further with the same range
			if cell := c.settle(cells.cell(index)); cell.state == changing {
				return "depends on " + cell.name()
			}
			r.steady = max(r.steady, index+1)
		}
		if errors.Is(err, formula.ErrLimit) {
			return "may depend on a function such as TODAY"
		}
	}
	return ""
}

func (c *calculator) read(from *Cell, reference string, forSubtotal bool) (*formula.Grid, error) {
	cells, err := c.resolve(from, reference)
	if err != nil {
		return nil, err
	} else if forSubtotal && cells.sheet.hidesRows {
		return nil, errors.New("uses SUBTOTAL on a sheet with hidden rows")
	}
	r := c.rangeOf(cells, forSubtotal)
	for len(r.Values) < cells.size() {
		if err := c.Spend(1); err != nil {
			return nil, err
		}
		cell := c.settle(cells.cell(len(r.Values)))
		value := cell.stored
		switch {
		case cell.state == waiting:
			return nil, errors.New("is part of a circular reference")
		case cell.Unknown != "":
			return nil, errors.New("depends on " + cell.name())
		case cell.Error != "":
			value = formula.Error(cell.Error)
		case forSubtotal && cell.isSubtotal:
			value = nil
		}
		r.Values, c.kept = append(r.Values, value), c.kept+1
	}
	grid := &formula.Grid{Columns: cells.width(), Values: r.Values[:cells.size()], Clipped: cells.clipped}
	if cells.isWorthSharing() {
		grid.Shared = &r.Range
	}
	return grid, nil
}

// rangeOf returns what is known of an area so far.
func (c *calculator) rangeOf(cells area, forSubtotal bool) *sharedRange {
	const mostKept = 8 * MaxCells
	if !cells.isWorthSharing() {
		return &sharedRange{}
	} else if c.ranges == nil || c.kept > mostKept {
		c.ranges, c.kept = map[rangeKey]*sharedRange{}, 0
	}
	key := rangeKey{area{sheet: cells.sheet, first: cells.first, last: Address{cells.first.Row, cells.last.Column}}, forSubtotal}
	if c.ranges[key] == nil {
		c.ranges[key] = &sharedRange{}
	}
	return c.ranges[key]
}

// isWorthSharing is false of one cell, and of a short row, which is seldom read by the formulas of other rows.
func (a area) isWorthSharing() bool { return a.size() > a.width() || a.size() > 32 }

// resolve finds the cells that a range, a defined name or the column of a table stands for.
func (c *calculator) resolve(from *Cell, reference string) (area, error) {
	name, sheet := strings.ToUpper(reference), from.sheet
	sheetName, rest := cutSheet(cmp.Or(c.names[scopedName{sheet.index, name}], c.names[scopedName{-1, name}], reference))
	if sheetName != "" {
		sheet = c.book.Sheet(sheetName)
	}
	cells, found := c.inTable(from, reference)
	if !found && sheet != nil {
		cells, found = parseArea(sheet, rest)
	}
	if !found {
		return area{}, fmt.Errorf("refers to %.60s, which is not a plain range of this workbook", reference)
	} else if cells.size() > formula.MaxWork || c.chain > maxChain {
		return area{}, formula.ErrLimit
	}
	return cells, nil
}
