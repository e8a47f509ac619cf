// Package stats holds the arithmetic behind the analyses. It knows numbers, and nothing of runs or rules.
// Start with [Pair], and then [PermutationP].
package stats

import (
	"math"
	"slices"

	// Not stat/distuv, which would link gonum's linear algebra for the sake of one quantile.
	"gonum.org/v1/gonum/mathext"

	"github.com/rescore/rescore/internal/lists"
)

const (
	// Alpha is the p below which a difference is called real. Intervals cover 1 - Alpha.
	Alpha = 0.05
	// Tolerance is how far apart two means may be and still tie: the same sum, in another order, rounds differently.
	Tolerance = 1e-9
	// MinIntervalValues is the fewest values from which a t interval is worth giving.
	MinIntervalValues = 5
)

// Mean is the average of values, which must not be empty.
func Mean(values []float64) float64 {
	return sum(values) / float64(len(values))
}

func sum(values []float64) float64 {
	total := 0.0
	for _, value := range values {
		total += value
	}
	return total
}

// StdDev is the sample standard deviation. One value has none.
func StdDev(values []float64) (float64, bool) {
	return PooledStdDev([][]float64{values})
}

// PooledStdDev is the standard deviation of values about the mean of their own group.
// There is none unless a group has two values.
func PooledStdDev(groups [][]float64) (float64, bool) {
	squares, freedom := 0.0, 0
	for _, values := range groups {
		if len(values) < 2 {
			continue
		}
		freedom += len(values) - 1
		if slices.Min(values) == slices.Max(values) {
			continue // exactly zero, whatever the mean rounds to
		}
		mean := Mean(values)
		for _, value := range values {
			squares += (value - mean) * (value - mean)
		}
	}
	if freedom == 0 {
		return 0, false
	}
	return math.Sqrt(squares / float64(freedom)), true
}

// TInterval is Student's interval for the mean. There is none for few values, or for values that all tie.
func TInterval(values []float64) (low, high float64, ok bool) {
	deviation, _ := StdDev(values)
	if len(values) < MinIntervalValues || deviation < Tolerance {
		return 0, 0, false
	}
	n := float64(len(values))
	x := mathext.InvRegIncBeta((n-1)/2, 0.5, Alpha)
	t := math.Sqrt((n - 1) * (1 - x) / x)
	mean, margin := Mean(values), t*deviation/math.Sqrt(n)
	return mean - margin, mean + margin, true
}

// Wilson is the score interval for hits out of a positive number of trials.
func Wilson(hits, trials int) (low, high float64) {
	z, n := mathext.NormalQuantile(1-Alpha/2), float64(trials)
	lower := func(hits int) float64 {
		if hits == 0 {
			return 0
		}
		k := float64(hits)
		return (k + z*z/2 - z*math.Sqrt(k*(n-k)/n+z*z/4)) / (n + z*z)
	}
	return lower(hits), 1 - lower(trials-hits)
}

// PassK gives the chances that all of k repeats pass and that any does, averaged over cases,
// for k from 1 to the fewest repeats that a case has. A case has 1 for each repeat that passed, and 0 for each that failed.
func PassK(cases [][]float64) (all, atLeastOne []float64) {
	most := 0
	if len(cases) > 0 {
		most = len(slices.MinFunc(cases, func(a, b []float64) int { return len(a) - len(b) }))
	}
	all, atLeastOne = make([]float64, most), make([]float64, most)
	for _, repeats := range cases {
		every, none, total, passed := 1.0, 1.0, float64(len(repeats)), sum(repeats)
		for k := range most {
			drawn := float64(k)
			every *= max(passed-drawn, 0) / (total - drawn)
			none *= max(total-passed-drawn, 0) / (total - drawn)
			all[k] += every
			atLeastOne[k] += 1 - none
		}
	}
	mean := func(total float64) float64 { return total / float64(len(cases)) }
	return lists.Map(all, mean), lists.Map(atLeastOne, mean)
}
