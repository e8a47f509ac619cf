package formula

import (
	"math"
	"slices"
	"sort"
	"strings"

	"github.com/rescore/rescore/internal/lists"
)

var statistics = map[string]function{
	"MEDIAN": statistic("r+r", func(_ arguments, x []float64) Value { return percentile(x, 0.5) }),
	"SMALL":  statistic("ro", func(a arguments, x []float64) Value { return nthSmallest(x, a.number(1)) }),
	"LARGE":  statistic("ro", func(a arguments, x []float64) Value { return nthSmallest(x, float64(len(x))+1-a.number(1)) }),

	"PERCENTILE": quantile, "PERCENTILE.INC": quantile,
	"QUARTILE": quartile, "QUARTILE.INC": quartile,
	"RANK": rank, "RANK.EQ": rank,
	"VAR": variance(1, 1), "VAR.S": variance(1, 1), "VARP": variance(0, 1), "VAR.P": variance(0, 1),
	"STDEV": variance(1, 0.5), "STDEV.S": variance(1, 0.5), "STDEVP": variance(0, 0.5), "STDEV.P": variance(0, 0.5),

	"SLOPE":     regression(func(slope float64, _, _ []float64) float64 { return slope }),
	"INTERCEPT": regression(func(slope float64, x, y []float64) float64 { return mean(y) - slope*mean(x) }),
	"CORREL":    regression(func(slope float64, x, y []float64) float64 { return slope * math.Sqrt(coMoment(x, x)/coMoment(y, y)) }),
}

var (
	quantile = statistic("ro", func(a arguments, x []float64) Value { return percentile(x, a.number(1)) })
	quartile = statistic("ro", func(a arguments, x []float64) Value { return percentile(x, math.Trunc(a.number(1))/4) })
	rank     = statistic("orO", func(a arguments, x []float64) Value {
		below := sort.Search(len(x), func(i int) bool { return compare(x[i], a.number(0)) >= 0 })
		notAbove := sort.Search(len(x), func(i int) bool { return compare(x[i], a.number(0)) > 0 })
		if below == notAbove {
			return errMissing
		} else if isAscending := a.number(2) != 0; isAscending {
			return below + 1
		}
		return len(x) - notAbove + 1
	})
)

// statistic makes a function of the numbers in its ranges, which it gets sorted. There is at least one.
func statistic(parameters string, of func(a arguments, sorted []float64) Value) function {
	return function{parameters, func(a arguments) Value {
		ranges := a.values
		if !strings.Contains(parameters, "+") {
			ranges = ranges[strings.Index(parameters, "r"):][:1]
		}
		type sortedUpTo int
		list := a.asNumbers(ranges)
		sorted := once(a.evaluation, list.Shared, sortedUpTo(len(list.Values)), func() Value {
			numbers, failure := a.numbersIn(list)
			if failure != nil || len(numbers) == 0 || !a.afford(len(numbers)*workPerSorted) {
				return failure
			}
			slices.Sort(numbers)
			return numbers
		})
		if numbers, hasNumbers := sorted.([]float64); hasNumbers {
			return of(a, numbers)
		}
		return sorted
	}}
}

// numbersIn returns the numbers of a range, and its first error.
func (e *evaluation) numbersIn(list *Grid) (numbers []float64, failure Value) {
	values := e.flatten(list)
	return lists.Map(lists.Where(values, is[float64]), func(v Value) float64 { return v.(float64) }), firstError(values)
}

// variance makes a function of a whole population if it leaves out 0, and of a sample if it leaves out 1.
func variance(leftOut int, power float64) function {
	return statistic("r+r", func(_ arguments, x []float64) Value {
		if len(x) == leftOut {
			return errDivision
		}
		return math.Pow(coMoment(x, x)/float64(len(x)-leftOut), power)
	})
}

// regression makes a function of two ranges. It leaves out the pairs that are not both numbers.
func regression(of func(slope float64, x, y []float64) float64) function {
	return function{"rr", func(a arguments) Value {
		if !a.grid(0).hasShapeOf(a.grid(1)) {
			return nil
		}
		var xs, ys []float64
		for i, value := range a.grid(0).Values {
			y, hasY := value.(float64)
			if x, hasX := a.grid(1).Values[i].(float64); hasX && hasY {
				xs, ys = append(xs, x), append(ys, y)
			}
		}
		if failure := firstError(a.flatten(a.values...)); failure != nil {
			return failure
		} else if result := of(coMoment(xs, ys)/coMoment(xs, xs), xs, ys); isFinite(result) {
			return result
		}
		return errDivision
	}}
}

func mean(numbers []float64) (sum float64) {
	for _, number := range numbers {
		sum += number
	}
	return sum / float64(len(numbers))
}

// coMoment adds up the products of how far x and y lie from their means.
func coMoment(x, y []float64) (sum float64) {
	meanX, meanY := mean(x), mean(y)
	for i := range x {
		sum += (x[i] - meanX) * (y[i] - meanY)
	}
	return sum
}

func nthSmallest(sorted []float64, n float64) Value {
	if n != math.Trunc(n) {
		return nil
	} else if n < 1 || n > float64(len(sorted)) {
		return errNumber
	}
	return sorted[int(n)-1]
}

func percentile(sorted []float64, share float64) Value {
	if share < 0 || share > 1 {
		return errNumber
	}
	below, fraction := math.Modf(share * float64(len(sorted)-1))
	low, high := sorted[int(below)], sorted[min(int(below)+1, len(sorted)-1)]
	return low + fraction*(high-low)
}
