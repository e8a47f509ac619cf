package formula

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/rescore/rescore/internal/lists"
)

const (
	// MaxWork bounds the calculation of one workbook. Reading a cell, or going through it again, is one unit of work.
	MaxWork = 20_000_000

	workPerNode       = 4
	workPerConversion = 10
	workPerSorted     = 8
	deepest           = 100_000
)

// ErrLimit is the error once a Calculator has done MaxWork.
var ErrLimit = errors.New("is past the limit on calculation")

// Calculator evaluates the formulas of one workbook. The zero value is ready to use.
type Calculator struct {
	// From1904 is set for a workbook whose dates count from 1904.
	From1904 bool

	work  int
	depth int // of the parts being evaluated, through all the formulas that wait for each other
}

// Spend counts work, and returns ErrLimit past the limit.
func (c *Calculator) Spend(work int) error {
	if c.work = min(c.work+min(work, MaxWork+1), MaxWork+1); c.work > MaxWork {
		return ErrLimit
	}
	return nil
}

// Place is where a formula stands.
type Place struct {
	Row, Column int
	// IsArray is set for a formula that was entered to work on ranges cell by cell.
	IsArray bool
	// Read returns the values that a reference stands for. SUBTOTAL takes the results of other SUBTOTALs for blanks.
	Read func(reference string, forSubtotal bool) (*Grid, error)
}

// Evaluate returns a formula's value. An error completes the sentence "it …", and says why there is none.
func (c *Calculator) Evaluate(f *Formula, at Place) (Value, error) {
	if f.problem != nil {
		return nil, f.problem
	}
	e := evaluation{Calculator: c, at: at, byCell: at.IsArray}
	value := cmp.Or[Value](e.single(e.value(f.root)), 0.0)
	return value, e.err
}

// evaluation is the state of one formula. Once err is set, values mean nothing and no more work is done.
type evaluation struct {
	*Calculator
	at     Place
	byCell bool // operators work on ranges cell by cell, as they do inside SUMPRODUCT
	err    error
}

func (e *evaluation) refuse(format string, args ...any) Value {
	if e.err == nil {
		e.err = fmt.Errorf(format, args...)
	}
	return errValue
}

func (e *evaluation) unsupported(function string) Value {
	return e.refuse("uses %.40s, which rescore does not calculate, or not with these arguments", function)
}

// afford counts work, and reports whether to go on.
func (e *evaluation) afford(work int) bool {
	if e.err == nil {
		e.err = e.Spend(work)
	}
	return e.err == nil
}

func (e *evaluation) value(n *node) Value {
	e.depth++
	defer func() { e.depth-- }()
	switch {
	case e.depth > deepest:
		return e.refuse("%w", ErrLimit)
	case !e.afford(workPerNode):
		return errValue
	case n.reference != "":
		return e.read(n.reference, false)
	case n.function != "":
		return e.call(n.function, n.args)
	}
	return n.constant
}

func (e *evaluation) read(reference string, forSubtotal bool) Value {
	grid, err := e.at.Read(reference, forSubtotal)
	if err != nil {
		return e.refuse("%w", err)
	}
	return grid
}

// single returns the one value that is wanted here. Of a larger range, editions of Excel take different cells.
func (e *evaluation) single(value Value) Value {
	grid, isGrid := value.(*Grid)
	if !isGrid {
		return value
	} else if len(grid.Values) > 1 || grid.Clipped {
		return e.refuse("has a range where one value is expected")
	}
	return grid.Values[0]
}

// call evaluates a function. Those here choose which of their arguments are evaluated, or how.
func (e *evaluation) call(name string, args []*node) Value {
	switch {
	case name == "IF" && !e.at.IsArray && 2 <= len(args) && len(args) <= 3:
		return e.choose(args, e.truth, false)
	case name == "IFS" && len(args)%2 == 0:
		return e.choose(args, e.truth, errMissing)
	case name == "SWITCH" && len(args) > 2:
		value := e.single(e.value(args[0]))
		return e.choose(args[1:], func(other Value) Value { return e.apply("=", []Value{value, other}) }, errMissing)
	case (name == "IFERROR" || name == "IFNA") && len(args) == 2:
		value := e.single(e.value(args[0]))
		if value == errMissing || isError(value) && name == "IFERROR" {
			return e.value(args[1])
		} else if value == nil {
			return asGrid(value) // like a reference to that cell, which a total leaves out
		}
		return value
	case name == "SUBTOTAL" && len(args) > 1:
		return e.subtotal(e.single(e.value(args[0])), args[1:])
	case name == "SUMPRODUCT":
		defer func(was bool) { e.byCell = was }(e.byCell)
		e.byCell = true
	case e.at.IsArray && name != "IF" && operators[name].call == nil && slices.ContainsFunc(args, isIF):
		return e.applyToPicked(name, args)
	}
	return e.apply(name, lists.Map(args, e.value))
}

func isIF(n *node) bool { return n.function == "IF" }

// applyToPicked calls a function on the cells that an IF picked from a range. A program may pass an empty one on as 0,
// so there is a value only where that makes no difference, as in a sum.
func (e *evaluation) applyToPicked(name string, args []*node) Value {
	values := lists.Map(args, e.value)
	withZeros, hasBlank := slices.Clone(values), false
	for i, value := range values {
		if grid, isGrid := value.(*Grid); isGrid && isIF(args[i]) && e.afford(len(grid.Values)) && slices.Contains(grid.Values, nil) {
			zeros := lists.Map(grid.Values, func(cell Value) Value { return cmp.Or[Value](cell, 0.0) })
			withZeros[i], hasBlank = &Grid{Columns: grid.Columns, Values: zeros}, true
		}
	}
	result := e.apply(name, values)
	if hasBlank && !slices.Equal(asGrid(result).Values, asGrid(e.apply(name, withZeros)).Values) {
		return e.refuse("gives %.40s an empty cell through IF, which may count as 0", name)
	}
	return result
}

// choose takes pairs of a case and a result, and evaluates the result of the first case that holds. A last one with
// no case is the result for all others.
func (e *evaluation) choose(cases []*node, holds func(Value) Value, otherwise Value) Value {
	for pair := range slices.Chunk(cases, 2) {
		if len(pair) == 1 {
			return e.value(pair[0])
		}
		if outcome := holds(e.single(e.value(pair[0]))); outcome == true {
			return e.value(pair[1])
		} else if isError(outcome) {
			return outcome
		}
	}
	return otherwise
}

// subtotal is the total that a code names. The codes above 100 differ only for hidden rows, which Read refuses.
func (e *evaluation) subtotal(code Value, ranges []*node) Value {
	names := map[float64]string{1: "AVERAGE", 2: "COUNT", 3: "COUNTA", 4: "MAX", 5: "MIN", 6: "PRODUCT", 9: "SUM"}
	var grids []Value
	for _, n := range ranges {
		if n.reference == "" || !e.afford(workPerNode) {
			return e.unsupported("SUBTOTAL")
		}
		grids = append(grids, e.read(n.reference, true))
	}
	number, _ := code.(float64)
	return e.apply(cmp.Or(names[number], names[number-100], "SUBTOTAL"), grids)
}
