package workbook

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

const (
	// maxReads bounds the cells that all the formulas of a workbook read, counting each time that one is read.
	maxReads = 10_000_000
	// maxChain bounds how many formulas may wait for each other at once.
	maxChain = 50_000
)

// calculator settles the value of every formula, each after those that it reads.
//
// A spreadsheet program saves the result beside each formula, and that is kept. Libraries leave it empty or 0, and
// then excelize calculates it. What excelize would get silently wrong is refused first, in formula.go.
type calculator struct {
	book  *Workbook
	names map[scopedName]string
	// saved is set if the workbook has results, so that a 0 among them may be a real one.
	saved       bool
	hasVolatile bool
	states      map[*Cell]state
	reads       int
	chain       int
	engine      *engine // made when it is first needed
}

// scopedName is a defined name in upper case. Its sheet is nil if it holds everywhere.
type scopedName struct {
	sheet *Sheet
	name  string
}

type state uint8

const (
	waiting state = iota + 1 // for the cells that it reads
	settled
	changing // it is volatile, or reads a cell that is
)

func calculate(book *Workbook) {
	c := &calculator{book: book, names: map[scopedName]string{}, states: map[*Cell]state{}}
	for _, name := range book.names {
		key := scopedName{name: strings.ToUpper(name.name)}
		if 0 <= name.scope && name.scope < len(book.Sheets) {
			key.sheet = book.Sheets[name.scope]
		}
		c.names[key] = name.refersTo
	}
	volatile := strings.Fields(volatileFunctions)
	c.eachFormula(func(_ *Sheet, _ Address, cell *Cell) {
		c.saved = c.saved || c.hasResult(cell)
		text := strings.ToUpper(cell.Formula)
		c.hasVolatile = c.hasVolatile || slices.ContainsFunc(volatile, func(name string) bool { return strings.Contains(text, name+"(") })
	})
	c.eachFormula(c.settle)
}

func (c *calculator) eachFormula(visit func(*Sheet, Address, *Cell)) {
	for _, sheet := range c.book.Sheets {
		for _, at := range sheet.order {
			if cell := sheet.cells[at]; cell.Formula != "" {
				visit(sheet, at, cell)
			}
		}
	}
}

// hasResult reports whether the file gives a formula a value that is no mere placeholder.
func (c *calculator) hasResult(cell *Cell) bool {
	return !c.book.stale && (cell.Error != "" || cell.stored != nil && cell.stored != 0.0 && cell.stored != "")
}

// inputs sums up the cells that a formula reads.
type inputs struct {
	changing, unknown string // the name of one such cell
	failure           string // the first error among them
	hasWords          bool   // one is text that cannot be taken for a number
	obstacle          string
}

func (c *calculator) settle(sheet *Sheet, at Address, cell *Cell) {
	keep := c.hasResult(cell) || c.saved && cell.stored != nil
	if c.states[cell] != 0 || keep && !c.hasVolatile && cell.stored != 0.0 {
		return
	}
	c.states[cell] = waiting
	f := c.parse(sheet, cell.Formula)
	in := c.settleInputs(f)
	c.states[cell] = settled

	why := ""
	switch {
	case f.volatile != "":
		c.states[cell], why = changing, "uses "+f.volatile+", whose value changes"
	case in.changing != "":
		c.states[cell], why = changing, "depends on "+in.changing+", whose value changes"
	case keep && cell.stored != 0.0:
	default:
		if why = c.evaluate(sheet, at, cell, f, in); why == "" || keep {
			return
		}
		why = "was saved without a value, and cannot be calculated: it " + why
	}
	if why != "" {
		cell.stored, cell.Error, cell.Unknown = nil, "", fmt.Sprintf("the formula in %s!%s %s", sheet.Name, at, why)
	}
}

func (c *calculator) settleInputs(f *formula) (in inputs) {
	c.chain++
	defer func() { c.chain-- }()
	for _, cells := range f.reads {
		if c.reads += cells.size(); c.reads > maxReads || c.chain > maxChain {
			in.obstacle = "is past the limit on the cells that formulas read"
			return in
		}
		for row := cells.first.Row; row <= min(cells.last.Row, cells.sheet.extent.Row); row++ {
			for column := cells.first.Column; column <= min(cells.last.Column, cells.sheet.extent.Column); column++ {
				c.settleInput(cells.sheet, Address{row, column}, &in)
			}
		}
	}
	return in
}

func (c *calculator) settleInput(sheet *Sheet, at Address, in *inputs) {
	cell := sheet.cells[at]
	if cell == nil {
		return
	}
	if cell.Formula != "" {
		c.settle(sheet, at, cell)
		switch state := c.states[cell]; {
		case state == waiting:
			in.obstacle = "is part of a circular reference"
		case state == changing && in.changing == "":
			in.changing = sheet.Name + "!" + at.String()
		case cell.Unknown != "" && in.unknown == "":
			in.unknown = sheet.Name + "!" + at.String()
		}
	}
	in.failure = cmp.Or(in.failure, cell.Error)
	if text, isText := cell.stored.(string); isText && !in.hasWords {
		in.hasWords = !strings.ContainsAny(text, "0123456789")
	}
}

// evaluate gives a cell its value or its error, or else says why it cannot.
func (c *calculator) evaluate(sheet *Sheet, at Address, cell *Cell, f *formula, in inputs) (obstacle string) {
	if f.brokenReference {
		in.failure = "#REF!"
	}
	switch {
	case f.obstacle != "" || in.obstacle != "":
		return cmp.Or(f.obstacle, in.obstacle)
	case cell.isArray:
		return "is an array formula"
	case in.unknown != "":
		return "depends on " + in.unknown
	case in.failure != "" && f.isStrict():
		cell.stored, cell.Error = nil, in.failure
		return ""
	case in.failure != "":
		return "reads a cell that has the error " + in.failure
	}
	if c.engine == nil {
		c.engine = newEngine(c)
	}
	for _, name := range f.functions {
		if !c.engine.knows(name) {
			return "uses " + name
		}
	}
	value, failure, err := c.engine.evaluate(sheet, at)
	switch {
	case err == nil:
		cell.stored, cell.Error = value, failure
	case in.hasWords && len(f.functions) == 0 && !strings.ContainsAny(cell.Formula[1:], "&<=>"):
		cell.stored, cell.Error = nil, "#VALUE!" // arithmetic on words
	default:
		return "is beyond the calculator"
	}
	return ""
}
