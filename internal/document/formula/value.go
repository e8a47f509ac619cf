package formula

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"
)

// Value is nil for a blank, a bool, a finite float64, a string or an Error. Between the parts of a formula it may also
// be a *Grid.
type Value = any

// Error is a value such as #DIV/0!.
type Error string

const (
	errDivision  Error = "#DIV/0!"
	errMissing   Error = "#N/A"
	errNumber    Error = "#NUM!"
	errReference Error = "#REF!"
	errValue     Error = "#VALUE!"
)

func is[T any](value Value) bool {
	_, ok := value.(T)
	return ok
}

func isError(value Value) bool { return is[Error](value) }
func isBlank(value Value) bool { return value == nil }

// Grid is the values of a range, row by row. It has at least one.
type Grid struct {
	Columns int
	Values  []Value
	// Clipped is set for whole columns or rows, which go on with blanks after these values.
	Clipped bool
	// Shared is the Range whose first values these are, or nil if no other formula is likely to read them.
	Shared *Range
}

func (g *Grid) rows() int { return len(g.Values) / g.Columns }

func (g *Grid) hasShapeOf(other *Grid) bool {
	return g.Columns == other.Columns && len(g.Values) == len(other.Values)
}

func asGrid(value Value) *Grid {
	if grid, ok := value.(*Grid); ok {
		return grid
	}
	return &Grid{Columns: 1, Values: []Value{value}}
}

// Round keeps the 15 digits that Excel shows and compares, so that 0.1 + 0.2 is 0.3.
func Round(number float64) float64 {
	if rounded, err := strconv.ParseFloat(strconv.FormatFloat(number, 'g', 15, 64), 64); err == nil {
		return rounded
	}
	return number
}

func isFinite(number float64) bool { return !math.IsNaN(number) && !math.IsInf(number, 0) }

func firstError(values []Value) Value {
	if i := slices.IndexFunc(values, isError); i >= 0 {
		return values[i]
	}
	return nil
}

// parseNumber reads the texts that are a number in every country: decimals, and dates such as 2025-01-31.
func (e *evaluation) parseNumber(text string) (float64, bool) {
	if text = strings.TrimSpace(text); len(text) == len(time.DateOnly) && text[4] == '-' && text[7] == '-' && !e.From1904 {
		days, isDate := parseDate(text).(float64)
		return days, isDate
	}
	return ParseDecimal(text)
}

// toNumber converts a value for arithmetic, to a float64 or an Error.
func (e *evaluation) toNumber(value Value) Value {
	switch v := value.(type) {
	case float64, Error:
		return value
	case string:
		if number, ok := e.parseNumber(v); ok {
			return number
		} else if hasDigit(v) { // whether "1,200" or "3/4" is a number depends on the reader's country
			return e.refuse("calculates with the text %.20q", v)
		}
		return errValue
	}
	if value == true {
		return 1.0
	}
	return 0.0
}

func hasDigit(text string) bool { return strings.ContainsFunc(text, unicode.IsDigit) }

// truth converts a value for a condition, to a bool or an Error.
func (e *evaluation) truth(value Value) Value {
	if is[string](value) {
		return e.refuse("uses text as a condition")
	} else if isError(value) {
		return value
	}
	return e.toNumber(value) != 0.0
}

// toText converts a value for a function of text. Programs write very large and very small numbers in different ways.
func (e *evaluation) toText(value Value) string {
	if number, _ := value.(float64); number != 0 && (math.Abs(number) >= 1e15 || math.Abs(number) < 1e-9) {
		e.refuse("makes text of the number %g", number)
	}
	return textOf(value)
}

func textOf(value Value) string {
	switch v := value.(type) {
	case bool:
		return strings.ToUpper(strconv.FormatBool(v))
	case float64:
		return strconv.FormatFloat(Round(v)+0, 'f', -1, 64) // adding 0 turns -0 into 0
	}
	text, _ := value.(string)
	return text
}

// kindOf orders the kinds of value as Excel does. A blank or an error is 0.
func kindOf(value Value) int {
	switch value.(type) {
	case float64:
		return 1
	case string:
		return 2
	case bool:
		return 3
	}
	return 0
}

// compare orders two values that are not errors. A blank is 0, "" or FALSE, whichever the other value is like.
func compare(a, b Value) int {
	switch kindA, kindB := kindOf(a), kindOf(b); {
	case a != nil && b != nil && kindA != kindB:
		return kindA - kindB
	case max(kindA, kindB) == kindOf(0.0):
		x, _ := a.(float64)
		y, _ := b.(float64)
		return compareNumbers(x, y)
	case max(kindA, kindB) == kindOf(true):
		return strings.Compare(textOf(a == true), textOf(b == true))
	}
	return strings.Compare(strings.ToLower(textOf(a)), strings.ToLower(textOf(b)))
}

// compareNumbers takes two numbers for equal if Excel shows the same digits for them.
func compareNumbers(x, y float64) int {
	if x != y && math.Abs(x-y) < 1e-13*math.Abs(x) {
		x, y = Round(x), Round(y)
	}
	return cmp.Compare(x, y)
}

// order is compare for where it matters which value comes first. Only plain English words sort alike in every country.
func (e *evaluation) order(a, b Value) int {
	x, _ := a.(string)
	y, _ := b.(string)
	if x != "" && y != "" && x != y && strings.ContainsFunc(x+y, func(r rune) bool { return r > unicode.MaxASCII }) {
		e.refuse("puts the texts %.20q and %.20q in order", x, y)
	}
	return compare(a, b)
}
