package formula

import (
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/rescore/rescore/internal/lists"
)

// function is one row of the tables of functions.
type function struct {
	// parameters has a letter for each. A capital may be left out, and the letters after a + may be repeated.
	//
	//	n  a number                  t  a text        v  any value               r  a range, or a single value in its place
	//	o  a number or a condition   b  a condition   a  any value or an error   c  a criterion for a range
	//	d  a day
	//
	// An error in any argument but an a or an r is the function's result.
	parameters string
	// call may return an int or any float64, and returns nil for arguments that it does not support, or an error to say why.
	call func(arguments) Value
}

var families = []map[string]function{
	operators, logicFunctions, numberFunctions, totalFunctions, conditionalTotals, lookups, statistics, textFunctions, dateFunctions, financeFunctions,
}

// kindsOf returns the small letter of each argument, and reports whether the function takes that many.
func (f function) kindsOf(count int) (kinds string, fits bool) {
	kinds, repeated, repeats := strings.Cut(f.parameters, "+")
	if repeats && count > len(kinds) {
		kinds += strings.Repeat(repeated, (count-len(kinds))/len(repeated))
	}
	return strings.ToLower(kinds), len(strings.TrimRightFunc(kinds, unicode.IsUpper)) <= count && count <= len(kinds)
}

// arguments are those of one call, each converted to the kind of its parameter.
type arguments struct {
	*evaluation
	name   string
	values []Value
}

func (a arguments) text(i int) string    { return a.values[i].(string) }
func (a arguments) grid(i int) *Grid     { return asGrid(a.values[i]) }
func (a arguments) number(i int) float64 { return a.valueOr(i, 0.0).(float64) }

func (a arguments) valueOr(i int, otherwise Value) Value {
	if i < len(a.values) {
		return a.values[i]
	}
	return otherwise
}

// whole cuts off the fraction, as Excel does for a count or a position.
func (a arguments) whole(i int, otherwise float64) int {
	return int(max(math.MinInt32, min(a.valueOr(i, otherwise).(float64), math.MaxInt32)))
}

// apply calls a function of the tables. Where that is allowed, a range in place of a single value gives a result for
// each of its cells, as in SUMPRODUCT(LEN(A2:A9)). A call on shared ranges is made only once.
func (e *evaluation) apply(name string, args []Value) Value {
	family := slices.IndexFunc(families, func(family map[string]function) bool { return family[name].call != nil })
	if family < 0 || e.From1904 && dateFunctions[name].call != nil {
		return e.unsupported(name)
	}
	f := families[family][name]
	kinds, fits := f.kindsOf(len(args))
	if !fits {
		return e.unsupported(name)
	}
	var spread []int // the arguments that are taken cell by cell
	for i, arg := range args {
		// Programs differ on whether a function of ranges, such as INDEX, spreads over its other arguments.
		maySpread := e.byCell && (kinds[i] == 'c' || !strings.Contains(f.parameters, "r"))
		if grid, isGrid := arg.(*Grid); isGrid && maySpread && len(grid.Values) > 1 {
			spread = append(spread, i)
		} else if kinds[i] != 'r' {
			args[i] = e.single(arg)
		}
	}
	a := arguments{e, name, args}
	if operators[name].call != nil { // what it gives for a range is large, and seldom wanted again
		return f.runOver(spread, a, kinds)
	}
	key, keeper := a.signature(true)
	return once(e, keeper, key, func() Value { return f.runOver(spread, a, kinds) })
}

// runOver runs the function for each cell of the arguments that are spread, or once if none is.
func (f function) runOver(spread []int, a arguments, kinds string) Value {
	if spread == nil {
		return f.run(a, kinds)
	}
	grids := lists.Map(spread, a.grid)
	if slices.ContainsFunc(grids, func(g *Grid) bool { return g.Clipped || !g.hasShapeOf(grids[0]) }) {
		return a.refuse("works cell by cell on whole columns, or on ranges of different shapes")
	}
	results := &Grid{Columns: grids[0].Columns, Values: make([]Value, len(grids[0].Values))}
	for cell := 0; cell < len(results.Values) && a.afford(len(a.values)); cell++ {
		for i, grid := range grids {
			a.values[spread[i]] = grid.Values[cell]
		}
		results.Values[cell] = a.single(f.run(a, kinds))
	}
	return results
}

// run converts the arguments in place, and calls the function.
func (f function) run(a arguments, kinds string) Value {
	for i, value := range a.values {
		if kinds[i] == 'a' || kinds[i] == 'r' {
			continue
		} else if kinds[i] != 'v' {
			a.values[i] = a.convert(value, kinds[i])
		}
		if isError(a.values[i]) {
			return a.values[i]
		}
	}
	return a.asValue(f.call(a))
}

// asValue takes what a function returned.
func (a arguments) asValue(result Value) Value {
	switch v := result.(type) {
	case nil:
		return a.unsupported(a.name)
	case error:
		return a.refuse("%w", v)
	case int:
		return float64(v)
	case float64:
		if isFinite(v) {
			return result
		} else if financeFunctions[a.name].call != nil { // programs give different errors
			return a.unsupported(a.name)
		}
		return errNumber
	case string:
		return a.join("", []Value{v})
	}
	return result
}

// convert returns a value as the kind that a letter names, or an Error.
func (a arguments) convert(value Value, kind byte) Value {
	text, _ := value.(string)
	switch {
	case kind == 'c' && isError(value): // programs differ on this
		return a.unsupported(a.name)
	case kind == 'c', isError(value):
		return value
	case strings.Count(text, "-") == 2 && numberFunctions[a.name].call != nil: // and on a date's text in CEILING and its like
		return a.unsupported(a.name)
	case kind == 'b':
		return a.truth(value)
	case !a.afford(workPerConversion + len(text)/4):
		return errValue
	case kind == 't':
		return a.toText(value)
	case kind != 'o' && is[bool](value): // only some functions take it for 1
		return a.refuse("takes %s for a number", textOf(value))
	}
	converted := a.toNumber(value)
	if number, isNumber := converted.(float64); isNumber && kind == 'd' && !isDay(number) {
		return a.refuse("takes %v for a date", number)
	}
	return converted
}
