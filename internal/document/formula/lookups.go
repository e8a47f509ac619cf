package formula

import (
	"cmp"
	"path"
	"slices"
	"sort"
	"strings"
)

// lookups return a value as a range of one cell, so that it is like a reference to that cell.
var lookups = map[string]function{
	"ROW":    {"", func(a arguments) Value { return a.at.Row }},
	"COLUMN": {"", func(a arguments) Value { return a.at.Column }},
	"INDEX":  {"roOO", index},
	"CHOOSE": {"or+r", func(a arguments) Value {
		if choice := a.whole(0, 0); 0 < choice && choice < len(a.values) {
			return a.grid(choice)
		}
		return errValue
	}},
	"MATCH": {"vrO", func(a arguments) Value {
		if kind := a.whole(2, 1); kind < 0 || !a.grid(1).isLine() {
			return nil
		} else if found := a.find(a.values[0], a.grid(1), kind > 0); found >= 0 {
			return found + 1
		}
		return errMissing
	}},
	"VLOOKUP": {"vroO", func(a arguments) Value { return a.lookUpInTable(a.firstColumn(a.grid(1)), a.grid(1).Columns, 1) }},
	"HLOOKUP": {"vroO", func(a arguments) Value {
		firstRow := *a.grid(1)
		firstRow.Values = firstRow.Values[:firstRow.Columns]
		return a.lookUpInTable(&firstRow, 1, firstRow.Columns)
	}},
	"LOOKUP": {"vrr", func(a arguments) Value { return a.resultAt(a.findNearest(a.values[0], a.grid(1)), errMissing) }},
	"XLOOKUP": {"vrrRO", func(a arguments) Value {
		if matchesLoosely := a.whole(4, 0) != 0; matchesLoosely {
			return nil
		}
		wanted, otherwise := a.values[0], cmp.Or[Value](a.valueOr(3, nil), errMissing)
		isSame := func(v Value) bool { return a.equal(v, wanted) } // it has no wildcards
		return a.resultAt(a.findEqual(wanted, a.grid(1), isSame), otherwise)
	}},
}

// asPattern turns Excel's wildcards into those of path.Match, for which a slash must not be special.
var asPattern = strings.NewReplacer("~~", "~", "~*", `\*`, "~?", `\?`, `\`, `\\`, "[", `\[`, "/", "\x00")

func hasWildcard(value Value) bool {
	text, _ := value.(string)
	return strings.ContainsAny(text, "*?~")
}

// equal reports whether two values are of one kind and the same, whatever their case.
func (e *evaluation) equal(a, b Value) bool {
	if x, isText := a.(string); isText {
		y, isText := b.(string)
		return isText && e.afford(min(len(x), len(y))/64) && strings.EqualFold(x, y)
	}
	return a == b || is[float64](a) && is[float64](b) && compare(a, b) == 0
}

// matcher returns a test for being equal to a value. In text, * and ? are wildcards. A blank matches nothing.
func (e *evaluation) matcher(wanted Value) func(Value) bool {
	if !hasWildcard(wanted) {
		return func(v Value) bool { return v != nil && e.equal(v, wanted) }
	}
	pattern := asPattern.Replace(strings.ToLower(textOf(wanted)))
	return func(v Value) bool {
		text, isText := v.(string)
		if !isText || !e.afford(len(text)*len(pattern)/64) {
			return false
		}
		matched, _ := path.Match(pattern, strings.ReplaceAll(strings.ToLower(text), "/", "\x00"))
		return matched
	}
}

// find returns the index of a value, or -1. In keys that are sorted it takes the last that is not greater.
func (e *evaluation) find(wanted Value, keys *Grid, sorted bool) int {
	switch {
	case sorted:
		return e.findNearest(wanted, keys)
	case hasWildcard(wanted):
		matches := e.matcher(wanted)
		return slices.IndexFunc(keys.Values, func(v Value) bool { return !e.afford(1) || matches(v) })
	}
	return e.findEqual(wanted, keys, e.matcher(wanted))
}

func (e *evaluation) findEqual(wanted Value, keys *Grid, equals func(Value) bool) int {
	for _, i := range e.placesOf(wanted, keys) {
		if !e.afford(1) || equals(keys.Values[i]) {
			return i
		}
	}
	return -1
}

func (e *evaluation) findNearest(wanted Value, keys *Grid) int {
	if wanted == nil {
		e.refuse("looks for the value that is nearest to a blank")
	}
	type ofKind struct{ kind, length int }
	places := once(e, keys.Shared, ofKind{kindOf(wanted), len(keys.Values)}, func() (places []int) {
		for i, key := range e.flatten(keys) {
			if key == nil || kindOf(key) != kindOf(wanted) {
				continue
			} else if len(places) > 0 && e.order(keys.Values[places[len(places)-1]], key) > 0 {
				e.refuse("looks for the nearest value in a range that is not sorted")
			}
			places = append(places, i)
		}
		return places
	})
	if after := sort.Search(len(places), func(i int) bool { return e.order(keys.Values[places[i]], wanted) > 0 }); after > 0 {
		return places[after-1]
	}
	return -1
}

func (g *Grid) isLine() bool { return g.Columns == 1 || g.rows() == 1 }

// resultAt returns what stands in the third argument at the place of a key in the second, which is -1 if none was found.
func (a arguments) resultAt(found int, otherwise Value) Value {
	if !a.grid(1).isLine() || !a.grid(2).hasShapeOf(a.grid(1)) {
		return nil
	} else if found < 0 {
		return otherwise
	}
	return asGrid(a.grid(2).Values[found])
}

// firstColumn is shared if the grid is.
func (e *evaluation) firstColumn(g *Grid) *Grid {
	column := recall[Range](g.Shared, "its first column")
	_ = e.afford(max(g.rows()-len(column.Values), 0)) // past the limit, the result is not used
	for row := len(column.Values); row < g.rows(); row++ {
		column.Values = append(column.Values, g.Values[row*g.Columns])
	}
	return &Grid{Columns: 1, Values: column.Values[:g.rows()], Shared: column}
}

// lookUpInTable is VLOOKUP and HLOOKUP. Along and across are the steps to the next key, and to the next value of a key.
func (a arguments) lookUpInTable(keys *Grid, along, across int) Value {
	table, line := a.grid(1), a.whole(2, 0)-1
	if line < 0 {
		return nil
	} else if line >= len(table.Values)/len(keys.Values) {
		return errReference
	}
	found := a.find(a.values[0], keys, a.whole(3, 1) != 0)
	if found < 0 {
		return errMissing
	}
	return asGrid(table.Values[found*along+line*across])
}

func index(a arguments) Value {
	table, row, column := a.grid(0), a.whole(1, 0), a.whole(2, 1)
	if len(a.values) == 2 && table.rows() == 1 {
		row, column = 1, row
	}
	switch isWholeLine := row < 1 || column < 1 || len(a.values) == 2 && !table.isLine(); {
	case isWholeLine, a.whole(3, 1) != 1: // the fourth argument chooses among several ranges
		return nil
	case row <= table.rows() && column <= table.Columns:
		return asGrid(table.Values[(row-1)*table.Columns+column-1])
	case table.Clipped:
		return nil
	}
	return errReference
}
