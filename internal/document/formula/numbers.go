package formula

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
)

var numberFunctions = map[string]function{
	"ABS":   ofNumber(math.Abs),
	"EXP":   ofNumber(math.Exp),
	"LN":    ofNumber(math.Log),
	"LOG10": ofNumber(math.Log10),
	"SQRT":  ofNumber(math.Sqrt),
	"INT":   ofNumber(func(x float64) float64 { return math.Floor(Round(x)) }),
	"SIGN":  {"n", func(a arguments) Value { return compare(a.number(0), 0.0) }},
	"PI":    {"", func(arguments) Value { return math.Pi }},
	"POWER": {"nn", func(a arguments) Value { return math.Pow(a.number(0), a.number(1)) }},
	"LOG":   {"nN", func(a arguments) Value { return math.Log(a.number(0)) / math.Log(a.numberOr(1, 10)) }},

	"ISEVEN":   {"n", func(a arguments) Value { return math.Mod(math.Trunc(a.number(0)), 2) == 0 }},
	"ISODD":    {"n", func(a arguments) Value { return math.Mod(math.Trunc(a.number(0)), 2) != 0 }},
	"QUOTIENT": dividing(func(x, y float64) Value { return math.Trunc(Round(x / y)) }),
	"MOD":      dividing(func(x, y float64) Value { return add(x, -y*math.Floor(Round(x/y))) }),

	"ROUND":     toDigits("nn", math.Round),
	"ROUNDDOWN": toDigits("nn", math.Trunc),
	"ROUNDUP":   toDigits("nn", func(x float64) float64 { return math.Copysign(math.Ceil(math.Abs(x)), x) }),
	"TRUNC":     toDigits("nN", math.Trunc),
	"CEILING":   toMultiple(math.Ceil),
	"FLOOR":     toMultiple(math.Floor),
	"MROUND":    toMultiple(math.Round),

	"FV": {"nnnNN", func(a arguments) Value {
		return loan{a.number(0), a.number(1), a.number(4) != 0}.future(a.number(2), a.number(3))
	}},
	"PV": {"nnnNN", func(a arguments) Value {
		l := loan{a.number(0), a.number(1), a.number(4) != 0}
		return (l.future(a.number(2), 0) - a.number(3)) / l.growth()
	}},
	"PMT": {"nnnNN", func(a arguments) Value {
		return loan{a.number(0), a.number(1), a.number(4) != 0}.payment(a.number(2), a.number(3))
	}},
	"IPMT": partOfPayment(func(_, interest float64) float64 { return interest }),
	"PPMT": partOfPayment(func(payment, interest float64) float64 { return payment - interest }),
	"NPER": {"nnnN", func(a arguments) Value {
		rate, payment, present, future := a.number(0), a.number(1), a.number(2), a.number(3)
		if rate == 0 {
			return -(present + future) / payment
		}
		return math.Log((payment-future*rate)/(payment+present*rate)) / math.Log1p(rate)
	}},
	"RATE": {"nnnNN", func(a arguments) Value {
		return solve(func(rate float64) float64 {
			return loan{rate, a.number(0), a.number(4) != 0}.future(a.number(1), a.number(2)) - a.number(3)
		})
	}},
	"SLN": {"nnn", func(a arguments) Value { return divide(a.number(0)-a.number(1), a.number(2)) }},
}

// add gives 0 where two numbers cancel out, and not what rounding left over.
func add(x, y float64) Value {
	if compare(x, -y) == 0 {
		return 0.0
	}
	return finite(x + y)
}

func divide(x, y float64) Value {
	if y == 0 {
		return errDivision
	}
	return finite(x / y)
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

// loan is a series of equal payments. Money that is paid out is negative.
type loan struct {
	rate, periods float64
	inAdvance     bool
}

func (l loan) growth() float64 { return math.Pow(1+l.rate, l.periods) }

func (l loan) future(payment, present float64) float64 {
	if l.rate == 0 {
		return -(present + payment*l.periods)
	} else if l.inAdvance {
		payment *= 1 + l.rate
	}
	return -(present*l.growth() + payment*(l.growth()-1)/l.rate)
}

func (l loan) payment(present, future float64) float64 {
	return (future - l.future(0, present)) / l.future(1, 0)
}

func partOfPayment(part func(payment, interest float64) float64) function {
	return function{"nnnnN", func(a arguments) Value {
		rate, period, periods, present := a.number(0), a.number(1), a.number(2), a.number(3)
		if period < 1 || period > periods {
			return errNumber
		}
		payment := loan{rate: rate, periods: periods}.payment(present, a.number(4))
		return part(payment, rate*loan{rate: rate, periods: period - 1}.future(payment, present))
	}}
}

const halvings = 64

// solve returns the rate from -50% to 400% at which a balance changes its sign, or nil if there is none.
func solve(balance func(rate float64) float64) Value {
	low, high := -0.5, 4.0
	atLow := balance(low)
	if bracketed := atLow*balance(high) < 0; !bracketed {
		return nil
	}
	for range halvings {
		if middle := (low + high) / 2; (balance(middle) < 0) == (atLow < 0) {
			low = middle
		} else {
			high = middle
		}
	}
	return low
}

// presentValue discounts payments that come at the end of each period.
func presentValue(rate float64, flows []float64) (present float64) {
	for _, flow := range slices.Backward(flows) {
		present = (present + flow) / (1 + rate)
	}
	return present
}

// internalRate is nil unless the flows change their sign exactly once, since they may otherwise have several rates.
func internalRate(flows []float64) Value {
	signs := slices.CompactFunc(slices.DeleteFunc(slices.Clone(flows), func(x float64) bool { return x == 0 }),
		func(x, y float64) bool { return (x < 0) == (y < 0) })
	if len(signs) != 2 {
		return nil
	}
	return solve(func(rate float64) float64 { return presentValue(rate, flows) })
}

// statistic has the functions of a list of numbers, other than totals.
func (e *evaluation) statistic(name string, args []Value) (Value, bool) {
	var of func(numbers []float64) Value // nil where it does not support them
	list, n, failedN := args, 0.0, Value(nil)
	withNumber := func(listAt, numberAt int) {
		if list = nil; len(args) > 1 {
			list = args[listAt : listAt+1]
			n, failedN = e.number(e.single(args[numberAt]))
		}
	}
	switch name {
	case "MEDIAN":
		of = func(x []float64) Value { return percentile(x, 0.5) }
	case "STDEV", "STDEV.S":
		of = func(x []float64) Value { return ofSample(x, stat.StdDev) }
	case "VAR", "VAR.S":
		of = func(x []float64) Value { return ofSample(x, stat.Variance) }
	case "STDEVP", "STDEV.P":
		of = func(x []float64) Value { return finite(stat.PopStdDev(x, nil)) }
	case "VARP", "VAR.P":
		of = func(x []float64) Value { return finite(stat.PopVariance(x, nil)) }
	case "IRR":
		list, of = args[:min(len(args), 1)], internalRate
	case "PERCENTILE", "PERCENTILE.INC":
		withNumber(0, 1)
		of = func(x []float64) Value { return percentile(x, n) }
	case "QUARTILE", "QUARTILE.INC":
		withNumber(0, 1)
		of = func(x []float64) Value { return percentile(x, math.Trunc(n)/4) }
	case "SMALL":
		withNumber(0, 1)
		of = func(x []float64) Value { return nthSmallest(x, n) }
	case "LARGE":
		withNumber(0, 1)
		of = func(x []float64) Value { return nthSmallest(x, float64(len(x))+1-n) }
	case "RANK", "RANK.EQ":
		withNumber(1, 0)
		of = func(x []float64) Value { return rank(x, n, len(args) > 2 && compare(e.single(args[2]), 0.0) != 0) }
	default:
		return nil, false
	}
	numbers, failure := e.numbers(list)
	if failure = orFailure(failedN, failure); failure != nil {
		return failure, true
	} else if len(numbers) == 0 || !e.afford(len(numbers)*halvings/8) {
		return nil, false
	}
	result := of(numbers)
	return result, result != nil
}

func ofSample(numbers []float64, statistic func(x, weights []float64) float64) Value {
	if len(numbers) < 2 {
		return errDivision
	}
	return finite(statistic(numbers, nil))
}

func nthSmallest(numbers []float64, n float64) Value {
	if n != math.Trunc(n) {
		return nil
	} else if n < 1 || n > float64(len(numbers)) {
		return errNumber
	}
	slices.Sort(numbers)
	return numbers[int(n)-1]
}

func percentile(numbers []float64, share float64) Value {
	if share < 0 || share > 1 {
		return errNumber
	}
	slices.Sort(numbers)
	below, fraction := math.Modf(share * float64(len(numbers)-1))
	low, high := numbers[int(below)], numbers[min(int(below)+1, len(numbers)-1)]
	return finite(low + fraction*(high-low))
}

func rank(numbers []float64, of float64, ascending bool) Value {
	place, found := 1.0, false
	for _, number := range numbers {
		if order := compare(number, of); order == 0 {
			found = true
		} else if (order < 0) == ascending {
			place++
		}
	}
	if !found {
		return errMissing
	}
	return place
}
