package stats

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/stat/combin"

	"github.com/rescore/rescore/internal/lists"
)

const (
	// exactSteps bounds the work of an exact test. Past it, relabellings are sampled.
	exactSteps = 400_000
	// sampledSteps is the number of random draws that a sampled test aims at, within the bounds on its samples.
	sampledSteps           = 20_000_000
	minSamples, maxSamples = 999, 19_999
	// leastP keeps a p from underflowing to zero, which would claim certainty.
	leastP = 1e-300
)

// Pair is the values of one case in two arms. Neither is empty.
type Pair struct{ Candidate, Baseline []float64 }

// Difference is the candidate's mean less the baseline's.
func (p Pair) Difference() float64 { return Mean(p.Candidate) - Mean(p.Baseline) }

func totalDifference(pairs []Pair) float64 { return sum(lists.Map(pairs, Pair.Difference)) }

// MeanDifference is the mean of the pairs' differences, and exactly 0 where they cancel. No pairs have none.
func MeanDifference(pairs []Pair) (float64, bool) {
	total := totalDifference(pairs)
	if math.Abs(total) <= Tolerance {
		return 0, len(pairs) > 0
	}
	return total / float64(len(pairs)), true
}

// pool is a pair with its labels taken off. Whichever arm is smaller is drawn from it.
type pool struct {
	values []float64
	drawn  int
	// The pair's difference is scale times the sum of the drawn values, plus offset.
	scale, offset float64
}

func newPool(pair Pair) pool {
	values := slices.Concat(pair.Candidate, pair.Baseline)
	slices.Sort(values)
	a, b := float64(len(pair.Candidate)), float64(len(pair.Baseline))
	if a <= b {
		return pool{values, len(pair.Candidate), 1/a + 1/b, -sum(values) / b}
	}
	return pool{values, len(pair.Baseline), -1/a - 1/b, sum(values) / a}
}

// PermutationP is the two-sided chance of a mean difference as large as that of the pairs,
// had the arm labels been dealt at random within each pair. It reports whether the chance is exact or sampled.
func PermutationP(pairs []Pair) (p float64, exact bool) {
	threshold := math.Abs(totalDifference(pairs)) - Tolerance
	if threshold <= 0 {
		return 1, true
	}
	// A case whose values all tie adds nothing under any labelling.
	pools := lists.Without(lists.Map(pairs, newPool), func(p pool) bool { return p.values[0] == p.values[len(p.values)-1] })
	if p, exact = exactP(pools, threshold); !exact {
		p = sampledP(pools, threshold)
	}
	return tidy(p), exact
}

// tidy drops rounding noise, so that a p of exactly Alpha is not taken for one below it.
func tidy(p float64) float64 {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(p, 'g', 11, 64), 64)
	return min(max(rounded, leastP), 1)
}

// mass is one value of a discrete distribution.
type mass struct{ value, chance float64 }

// merged sorts a distribution and joins the values that differ only by rounding.
func merged(masses []mass) []mass {
	slices.SortFunc(masses, func(a, b mass) int { return cmp.Compare(a.value, b.value) })
	joined := masses[:0]
	for _, m := range masses {
		if last := len(joined) - 1; last >= 0 && m.value-joined[last].value < Tolerance/1000 {
			joined[last].chance += m.chance
		} else {
			joined = append(joined, m)
		}
	}
	return joined
}

// exactP convolves the distributions of the cases' differences. It gives up past exactSteps.
func exactP(pools []pool, threshold float64) (float64, bool) {
	steps, total := exactSteps, []mass{{0, 1}}
	for _, pool := range pools {
		sums := pool.drawnSums(&steps)
		if steps -= len(total) * len(sums); steps < 0 {
			return 0, false
		}
		next := make([]mass, 0, len(total)*len(sums))
		for _, s := range sums {
			for _, t := range total {
				next = append(next, mass{t.value + pool.scale*s.value + pool.offset, t.chance * s.chance})
			}
		}
		total = merged(next)
	}
	p := 0.0
	for _, m := range total {
		if math.Abs(m.value) >= threshold {
			p += m.chance
		}
	}
	return p, true
}

// drawnSums is the distribution of the sum of the drawn values. It stops once it has used up steps.
// Equal values are dealt together, so a case of passes and fails is cheap however many repeats it has.
func (p pool) drawnSums(steps *int) []mass {
	// byCount[k] is the distribution of the sum so far, where k values have been drawn.
	byCount := map[int][]mass{0: {{0, 1}}}
	for rest := p.values; len(rest) > 0; {
		equal := 1
		for equal < len(rest) && rest[equal] == rest[0] {
			equal++
		}
		next := map[int][]mass{}
		for count := range p.drawn + 1 {
			sums, wanted := byCount[count], p.drawn-count
			*steps--
			for take := max(0, wanted-(len(rest)-equal)); sums != nil && take <= min(equal, wanted); take++ {
				if *steps -= len(sums); *steps < 0 {
					return nil
				}
				chance := math.Exp(logChoose(equal, take) + logChoose(len(rest)-equal, wanted-take) - logChoose(len(rest), wanted))
				for _, s := range sums {
					next[count+take] = append(next[count+take], mass{s.value + float64(take)*rest[0], s.chance * chance})
				}
			}
		}
		for count, sums := range next {
			next[count] = merged(sums)
		}
		byCount, rest = next, rest[equal:]
	}
	return byCount[p.drawn]
}

func logChoose(n, k int) float64 { return combin.LogGeneralizedBinomial(float64(n), float64(k)) }

// sampledP counts the observed labelling among the samples, so it never understates the chance as zero.
func sampledP(pools []pool, threshold float64) float64 {
	draws := 0
	for _, pool := range pools {
		draws += pool.drawn
	}
	samples := min(max(sampledSteps/draws, minSamples), maxSamples)
	random := rand.NewPCG(1, 2)
	extreme := 0
	for range samples {
		total := 0.0
		for i := range pools {
			values, drawn := pools[i].values, 0.0
			for k := range pools[i].drawn {
				pick := k + int((random.Uint64()>>32)*uint64(len(values)-k)>>32)
				values[k], values[pick] = values[pick], values[k]
				drawn += values[k]
			}
			total += pools[i].scale*drawn + pools[i].offset
		}
		if math.Abs(total) >= threshold {
			extreme++
		}
	}
	return float64(extreme+1) / float64(samples+1)
}
