package formula

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/rescore/rescore/internal/lists"
)

var operators = map[string]function{
	"+": arithmetic(func(x, y float64) Value { return add(x, y) }),
	"-": arithmetic(func(x, y float64) Value { return add(x, -y) }),
	"*": arithmetic(func(x, y float64) Value { return x * y }), "/": arithmetic(divide),
	"^": arithmetic(power), "POWER": arithmetic(power),
	"&": {"vv", concatenate}, "CONCATENATE": {"v+v", concatenate},
	"=": equality, "<>": equality, "<": ordering, "<=": ordering, ">": ordering, ">=": ordering,
}

var (
	equality = function{"vv", func(a arguments) Value { return holds(a.name, compare(a.values[0], a.values[1])) }}
	ordering = function{"vv", func(a arguments) Value { return holds(a.name, a.order(a.values[0], a.values[1])) }}
)

var logicFunctions = map[string]function{
	"TRUE":  {"", func(arguments) Value { return true }},
	"FALSE": {"", func(arguments) Value { return false }},
	"NA":    {"", func(arguments) Value { return errMissing }},
	"NOT":   {"b", func(a arguments) Value { return a.values[0] == false }},
	"AND":   ofConditions(func(all []Value) bool { return !slices.Contains(all, false) }),
	"OR":    ofConditions(func(all []Value) bool { return slices.Contains(all, true) }),
	"IF": {"baA", func(a arguments) Value { // in an array formula
		result := a.valueOr(2, false)
		if a.values[0] == true {
			result = a.values[1]
		}
		return cmp.Or[Value](result, asGrid(nil))
	}},

	"ISBLANK":  test(isBlank),
	"ISNA":     test(func(v Value) bool { return v == errMissing }),
	"ISNUMBER": test(is[float64]),
	"ISTEXT":   test(is[string]),
	"ISERROR":  test(isError),
}

func arithmetic(of func(x, y float64) Value) function {
	return function{"vv", func(a arguments) Value {
		x, hasX := a.toNumber(a.values[0]).(float64)
		y, hasY := a.toNumber(a.values[1]).(float64)
		if !hasX || !hasY {
			return errValue
		}
		return of(x, y)
	}}
}

// add gives 0 where two numbers cancel out, and not what rounding left over.
func add(x, y float64) float64 {
	if compareNumbers(x, -y) == 0 {
		return 0
	}
	return x + y
}

func divide(x, y float64) Value {
	if y == 0 {
		return errDivision
	}
	return x / y
}

func power(x, y float64) Value {
	isOddRootOfNegative := x < 0 && y != math.Trunc(y) && math.Abs(math.Mod(Round(1/y), 2)) == 1
	if dividesByZero := x == 0 && y <= 0; dividesByZero || isOddRootOfNegative { // programs differ on these
		return fmt.Errorf("raises %g to the power of %g", x, y)
	}
	return math.Pow(x, y)
}

func concatenate(a arguments) Value { return a.join("", a.values) }

// holds reports whether an operator such as <= is true of two values that are in this order.
func holds(operator string, order int) bool {
	return strings.IndexByte(operator, "<=>"[1+cmp.Compare(order, 0)]) >= 0
}

func test(passes func(Value) bool) function {
	return function{"a", func(a arguments) Value { return passes(a.values[0]) }}
}

// ofConditions makes a function that passes over blanks.
func ofConditions(combine func([]Value) bool) function {
	return function{"r+r", func(a arguments) Value {
		all := lists.Map(lists.Without(a.flatten(a.values...), isBlank), a.truth)
		if len(all) == 0 {
			return errValue
		}
		return cmp.Or[Value](firstError(all), combine(all))
	}}
}
