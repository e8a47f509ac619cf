package formula

import "math"

var numberFunctions = map[string]function{
	"ABS":   ofNumber(math.Abs),
	"EXP":   ofNumber(math.Exp),
	"LN":    ofNumber(math.Log),
	"LOG10": ofNumber(math.Log10),
	"SQRT":  ofNumber(math.Sqrt),
	"INT":   ofNumber(func(x float64) float64 { return math.Floor(Round(x)) }),
	"SIGN":  {"n", func(a arguments) Value { return compare(a.number(0), 0.0) }},
	"PI":    {"", func(arguments) Value { return math.Pi }},
	"LOG": {"nO", func(a arguments) Value {
		base := a.valueOr(1, 10.0).(float64)
		if a.number(0) <= 0 || base <= 0 {
			return errNumber
		}
		return divide(math.Log(a.number(0)), math.Log(base))
	}},

	"ISEVEN":   {"n", func(a arguments) Value { return math.Mod(math.Trunc(a.number(0)), 2) == 0 }},
	"ISODD":    {"n", func(a arguments) Value { return math.Mod(math.Trunc(a.number(0)), 2) != 0 }},
	"QUOTIENT": dividing(func(x, y float64) Value { return math.Trunc(Round(x / y)) }),
	"MOD":      dividing(func(x, y float64) Value { return add(x, -y*math.Floor(Round(x/y))) }),

	"ROUND":     toDigits("nn", math.Round),
	"ROUNDDOWN": toDigits("nn", math.Trunc),
	"ROUNDUP":   toDigits("nn", func(x float64) float64 { return math.Copysign(math.Ceil(math.Abs(x)), x) }),
	"TRUNC":     toDigits("nO", math.Trunc),
	"CEILING":   toMultiple(math.Ceil),
	"FLOOR":     toMultiple(math.Floor),
	"MROUND":    toMultiple(math.Round),
}

func ofNumber(f func(float64) float64) function {
	return function{"n", func(a arguments) Value { return f(a.number(0)) }}
}

func dividing(f func(x, y float64) Value) function {
	return function{"nn", func(a arguments) Value {
		if a.number(1) == 0 {
			return errDivision
		}
		return f(a.number(0), a.number(1))
	}}
}

func toDigits(parameters string, toWhole func(float64) float64) function {
	return function{parameters, func(a arguments) Value { return roundTo(a.number(0), a.whole(1, 0), toWhole) }}
}

// roundTo rounds the decimal that Excel shows, so 1.005 becomes 1.01 although its binary value is a little less.
func roundTo(number float64, digits int, toWhole func(float64) float64) float64 {
	scale := math.Pow10(max(-100, min(digits, 100)))
	return Round(toWhole(Round(number*scale)) / scale)
}

// toMultiple takes no negative numbers, on which spreadsheet programs differ.
func toMultiple(toWhole func(float64) float64) function {
	return function{"nn", func(a arguments) Value {
		number, step := a.number(0), a.number(1)
		if number < 0 || step <= 0 {
			return nil
		}
		return Round(toWhole(Round(number/step)) * step)
	}}
}
