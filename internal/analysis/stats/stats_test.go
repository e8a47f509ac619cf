package stats

import (
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/rescore/rescore/internal/lists"
)

// The expected values were worked out in Python: p by listing every labelling in exact fractions,
// t by integrating its density, and Wilson's bounds as the roots of the score test.

func near(t *testing.T, name string, got, want, tolerance float64) {
	t.Helper()
	if math.Abs(got-want) > tolerance {
		t.Errorf("%s = %v, want %v", name, got, want)
	}
}

func binary(passes, total int) []float64 {
	return append(slices.Repeat([]float64{1}, passes), make([]float64, total-passes)...)
}

// duels are cases of one run in each arm, for which the permutation test is the sign test.
func duels(wins, total int) []Pair {
	pairs := make([]Pair, total)
	for i, won := range binary(wins, total) {
		pairs[i] = Pair{[]float64{won}, []float64{1 - won}}
	}
	return pairs
}

func TestExactP(t *testing.T) {
	for name, test := range map[string]struct {
		pairs []Pair
		want  float64
	}{
		"a clean sweep": {[]Pair{{binary(3, 3), binary(0, 3)}}, 0.1},
		"no difference": {[]Pair{{binary(1, 3), binary(1, 3)}}, 1},
		"three cases":   {[]Pair{{binary(2, 3), binary(1, 3)}, {binary(3, 3), binary(1, 3)}, {binary(2, 3), binary(1, 3)}}, 0.176},
		"Fisher's test": {[]Pair{{binary(70, 100), binary(55, 100)}}, 0.04053400651498261},
		"the sign test": {duels(60, 100), 0.05688793364098079},
		"ties that rounding hides, in uneven arms": {[]Pair{
			{[]float64{1, 2. / 3, 1}, []float64{1. / 3, 2. / 3, 0}},
			{[]float64{0.5, 1}, []float64{0.5, 0.25, 0.75}},
			{[]float64{0.1, 0.3, 0.2, 0.7}, []float64{0.3}},
		}, 0.091},
	} {
		p, exact := PermutationP(test.pairs)
		if near(t, name, p, test.want, 1e-10); !exact {
			t.Errorf("%s was sampled", name)
		}
	}
}

func TestPOfExactlyAlphaIsNotBelowIt(t *testing.T) {
	pairs := []Pair{{binary(1, 1), binary(0, 19)}}
	if p, _ := PermutationP(pairs); p != Alpha || MinP(pairs) != Alpha {
		t.Errorf("p = %v and min p = %v, want %v", p, MinP(pairs), Alpha)
	}
}

func TestSampledP(t *testing.T) {
	p, exact := PermutationP(duels(5100, 10_000))
	near(t, "p", p, 0.0465855, 0.015)
	if again, _ := PermutationP(duels(5100, 10_000)); exact || again != p {
		t.Errorf("exact = %v, and p was %v, then %v", exact, p, again)
	}
	if p, _ := PermutationP(duels(1000, 1000)); p != 1.0/(maxSamples+1) {
		t.Errorf("p of a sweep = %v, want one in the samples and the observation", p)
	}
}

// randomPairs draws scores out of so many rules, from cases that differ in difficulty and in repeats.
func randomPairs(random *rand.Rand, cases, ruleCount int, effect float64) []Pair {
	pairs := make([]Pair, cases)
	for i := range pairs {
		ease := 0.2 + 0.4*random.Float64()
		arm := func(chance float64) []float64 {
			scores := make([]float64, 1+random.IntN(5))
			for r := range scores {
				for range ruleCount {
					if random.Float64() < chance {
						scores[r] += 1 / float64(ruleCount)
					}
				}
			}
			return scores
		}
		pairs[i] = Pair{arm(ease + effect), arm(ease)}
	}
	return pairs
}

func TestFalseAlarmsStayWithinAlphaAndRealEffectsShow(t *testing.T) {
	const trials = 1000
	random := rand.New(rand.NewPCG(7, 7))
	significant := func(cases, ruleCount int, effect float64) float64 {
		hits := 0.0
		for range trials {
			if p, _ := PermutationP(randomPairs(random, cases, ruleCount, effect)); p < Alpha {
				hits++
			}
		}
		return hits / trials
	}
	for _, shape := range [][2]int{{1, 1}, {3, 1}, {10, 1}, {4, 5}} {
		if rate := significant(shape[0], shape[1], 0); rate > Alpha+0.015 {
			t.Errorf("%d cases of %d rules: %v of the trials had p < %v with no true difference", shape[0], shape[1], rate, Alpha)
		}
	}
	if rate := significant(4, 5, 0.4); rate < 0.8 {
		t.Errorf("a gain of 40 points was found in only %v of the trials", rate)
	}
}

func TestPermutationProperties(t *testing.T) {
	random := rand.New(rand.NewPCG(8, 8))
	for range 40 {
		pairs := randomPairs(random, 1+random.IntN(4), 3, 0.2)
		var swapped, sweep []Pair
		var pools []pool
		for _, pair := range pairs {
			swapped, pools = append(swapped, Pair{pair.Baseline, pair.Candidate}), append(pools, newPool(pair))
			sweep = append(sweep, Pair{binary(len(pair.Candidate), len(pair.Candidate)), binary(0, len(pair.Baseline))})
		}
		p, _ := PermutationP(pairs)
		mirrored, _ := PermutationP(swapped)
		least, _ := PermutationP(sweep)
		near(t, "p with the arms swapped", mirrored, p, 1e-9)
		near(t, "p of a clean sweep", least, MinP(pairs), 1e-9)
		near(t, "sampled p", sampledP(pools, math.Abs(sum(lists.Map(pairs, Pair.Difference)))-Tolerance), p, 0.015)
		if p < MinP(pairs) {
			t.Errorf("p = %v is below min p = %v", p, MinP(pairs))
		}
	}
}

func TestRepeatsNeeded(t *testing.T) {
	for cases, want := range map[int]int{1: 4, 2: 3, 3: 2, 5: 2, 6: 1} {
		if got := MinRepeats(cases); got != want {
			t.Errorf("MinRepeats(%d) = %d, want %d", cases, got, want)
		}
	}
	// Textbook tables give 39 a group for 80% against 50%.
	if got, _ := RepeatsToConfirm([]Pair{{binary(8, 10), binary(5, 10)}}); got < 39 || got > 43 {
		t.Errorf("RepeatsToConfirm = %d, want about 39", got)
	}
	if _, ok := RepeatsToConfirm(duels(2, 4)); ok {
		t.Error("no difference can be confirmed")
	}
}

func TestTInterval(t *testing.T) {
	low, high, _ := TInterval([]float64{.1, -.2, .35, .4, 0, .25, .3, .05, .5, .2, -.1, .15})
	near(t, "low", low, 0.0344039, 1e-6)
	near(t, "high", high, 0.2989294, 1e-6)
	for _, values := range [][]float64{nil, {1, 0, 1, 0}, {0.3, 0.3, 0.3, 0.3, math.Nextafter(0.3, 1)}} {
		if _, _, ok := TInterval(values); ok {
			t.Errorf("%v has an interval", values)
		}
	}
}

func TestWilson(t *testing.T) {
	for counts, want := range map[[2]int][2]float64{
		{0, 10}: {0, 0.2775328}, {2, 3}: {0.2076596, 0.9385081}, {81, 263}: {0.2552885, 0.3662096}, {15, 15}: {0.7961167, 1},
	} {
		low, high := Wilson(counts[0], counts[1])
		near(t, fmt.Sprint("low of ", counts), low, want[0], 1e-6)
		near(t, fmt.Sprint("high of ", counts), high, want[1], 1e-6)
	}
}

func TestPassK(t *testing.T) {
	all, atLeastOne := PassK([][]float64{{1, 0, 0, 1}, {1, 1, 1}})
	if len(all) != 3 {
		t.Fatalf("k goes up to %d, want 3", len(all))
	}
	for k, want := range [][2]float64{{0.75, 0.75}, {7. / 12, 11. / 12}, {0.5, 1}} {
		near(t, "pass^k", all[k], want[0], 1e-12)
		near(t, "pass@k", atLeastOne[k], want[1], 1e-12)
	}
}

func TestPooledStdDevIgnoresDifferencesBetweenGroups(t *testing.T) {
	got, _ := PooledStdDev([][]float64{{1, 3}, {100, 102, 104}, {7}})
	near(t, "deviation", got, math.Sqrt(10./3), 1e-12)
}

func TestHoldOut(t *testing.T) {
	letters, pair, single := []string{"a", "b", "c", "d", "e"}, []string{"x", "y"}, []string{"z"}
	held := HoldOut(0.4, letters, pair, single)
	if len(held) != 3 || held["x"] == held["y"] || held["z"] {
		t.Errorf("held out %v, want two of five, one of two and none of one", held)
	}
	if slices.Reverse(letters); !maps.Equal(held, HoldOut(0.4, letters, pair, single)) {
		t.Error("the split depends on the order of the keys")
	}
	if held := HoldOut(0, letters); len(held) > 0 {
		t.Errorf("a share of 0 held out %v", held)
	}
}

func BenchmarkPermutationP(b *testing.B) {
	for name, pairs := range map[string][]Pair{
		"10000 cases": duels(5100, 10_000),
		"1 case":      {{binary(5100, 10_000), binary(5000, 10_000)}},
		"3300 cases":  randomPairs(rand.New(rand.NewPCG(1, 1)), 3300, 7, 0),
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				PermutationP(pairs)
			}
		})
	}
}
