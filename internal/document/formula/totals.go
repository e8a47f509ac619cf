package formula

import (
	"cmp"
	"slices"
)

var totalFunctions = map[string]function{
	"SUM": total, "AVERAGE": total, "MIN": total, "MAX": total, "PRODUCT": total,
	"COUNTA": {"r+r", func(a arguments) Value { return a.tally(a.asOne(a.values), nil).filled }},
	"COUNT": {"r+r", func(a arguments) Value {
		if slices.ContainsFunc(a.values, func(v Value) bool { return is[string](v) || is[bool](v) }) {
			return nil // text or TRUE that is given directly may count as a number
		}
		return a.tally(a.asOne(a.values), nil).numbers
	}},
	"COUNTBLANK": {"r", func(a arguments) Value { return totalIf(arguments{a.evaluation, "COUNTIF", []Value{a.values[0], ""}}) }},
	"ROWS":       extent((*Grid).rows),
	"COLUMNS":    extent(func(g *Grid) int { return g.Columns }),
	"SUMPRODUCT": {"r+r", sumProduct},
}

var total = function{"r+r", func(a arguments) Value { return a.tally(a.asNumbers(a.values), nil).result(a.name) }}

// flatten returns the values of all the arguments.
func (e *evaluation) flatten(args ...Value) (all []Value) {
	for _, arg := range args {
		if values := asGrid(arg).Values; e.afford(len(values)) {
			all = append(all, values...)
		}
	}
	return all
}

// asOne makes one range of several arguments.
func (e *evaluation) asOne(args []Value) *Grid {
	if len(args) == 1 {
		return asGrid(args[0])
	}
	return &Grid{Columns: 1, Values: e.flatten(args...)}
}

// asNumbers is asOne for a function of numbers. That passes over text in a range, but converts text that is given directly.
func (e *evaluation) asNumbers(args []Value) *Grid {
	for i, arg := range args {
		if !is[*Grid](arg) {
			args[i] = e.toNumber(arg)
		}
	}
	return e.asOne(args)
}

// extent makes a function that measures a range, unless that is whole columns or rows, whose blanks are left out.
func extent(measure func(*Grid) int) function {
	return function{"r", func(a arguments) Value {
		if a.grid(0).Clipped {
			return nil
		}
		return cmp.Or[Value](firstError(a.values), measure(a.grid(0)))
	}}
}

func sumProduct(a arguments) Value {
	products := slices.Repeat([]float64{1}, len(a.grid(0).Values))
	for i := range a.values {
		values := a.grid(i).Values
		if failure := firstError(values); !a.afford(len(values)) || failure != nil {
			return failure
		} else if !a.grid(i).hasShapeOf(a.grid(0)) {
			return a.refuse("multiplies ranges of different shapes")
		}
		for cell, value := range values {
			number, _ := value.(float64)
			products[cell] *= number
		}
	}
	sum := 0.0
	for _, product := range products {
		sum = add(sum, product)
	}
	return sum
}
