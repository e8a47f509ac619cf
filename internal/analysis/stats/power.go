package stats

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/mathext"
)

// power is the chance of detecting a difference that RepeatsToConfirm plans for.
const power = 0.8

// MinP is the least p that pairs of these sizes could give, whatever their values.
func MinP(pairs []Pair) float64 {
	// Where every case has arms of one size, the most extreme labelling ties with its mirror image.
	logLabellings, extremes := 0.0, 2.0
	for _, pair := range pairs {
		logLabellings += logChoose(len(pair.Candidate)+len(pair.Baseline), len(pair.Candidate))
		if len(pair.Candidate) != len(pair.Baseline) {
			extremes = 1
		}
	}
	return tidy(extremes * math.Exp(-logLabellings))
}

// MinRepeats is the fewest repeats in each arm with which a positive number of cases could give a p below Alpha.
func MinRepeats(cases int) int {
	repeats := 1
	for 2*math.Exp(-float64(cases)*logChoose(2*repeats, repeats)) >= Alpha {
		repeats++
	}
	return repeats
}

// RepeatsToConfirm estimates the repeats of each case, in each arm, that would probably show the pairs' mean
// difference to be real, if it is. It is a normal approximation, and always more than the pairs have.
// There is none where they show no difference.
func RepeatsToConfirm(pairs []Pair) (int, bool) {
	total := totalDifference(pairs)
	if math.Abs(total) < Tolerance {
		return 0, false
	}
	variance, fewest := 0.0, math.MaxInt
	for _, pair := range pairs {
		deviation, _ := StdDev(slices.Concat(pair.Candidate, pair.Baseline))
		variance += 2 * deviation * deviation
		fewest = min(fewest, len(pair.Candidate), len(pair.Baseline))
	}
	z := mathext.NormalQuantile(1-Alpha/2) + mathext.NormalQuantile(power)
	estimate := int(min(math.Ceil(z*z*variance/(total*total)), math.MaxInt32))
	return max(estimate, fewest+1, MinRepeats(len(pairs))), true
}
