package formula

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
)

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

// regression has the functions of two ranges. It leaves out the pairs that are not both numbers.
func (e *evaluation) regression(name string, args []Value) (Value, bool) {
	if name != "CORREL" && name != "SLOPE" && name != "INTERCEPT" || len(args) != 2 || !asGrid(args[0]).hasShapeOf(asGrid(args[1])) {
		return nil, false
	}
	var xs, ys []float64
	for i, value := range asGrid(args[0]).Values {
		y, hasY := value.(float64)
		if x, hasX := asGrid(args[1]).Values[i].(float64); hasX && hasY {
			xs, ys = append(xs, x), append(ys, y)
		}
	}
	intercept, slope := stat.LinearRegression(xs, ys, nil, false)
	result := finite(map[string]float64{"CORREL": stat.Correlation(xs, ys, nil), "SLOPE": slope, "INTERCEPT": intercept}[name])
	if result == errNumber {
		result = errDivision
	}
	return orFailure(result, flatten(args)...), true
}
