package formula

import (
	"cmp"
	"slices"
	"sort"
	"strings"
)

// tally is the totals of some cells, which are taken in one by one.
type tally struct {
	cells, filled, numbers       int
	sum, product, least, largest float64
	failure                      Value // the first error
}

func (t *tally) add(value Value) {
	if t.cells++; value != nil {
		t.filled++
	}
	number, isNumber := value.(float64)
	if !isNumber {
		t.failure = cmp.Or(t.failure, firstError([]Value{value}))
		return
	}
	if t.numbers++; t.numbers == 1 {
		t.product, t.least, t.largest = 1, number, number
	}
	t.product, t.least, t.largest = t.product*number, min(t.least, number), max(t.largest, number)
	t.sum = add(t.sum, number)
}

// result is SUM, AVERAGE, MIN, MAX or PRODUCT.
func (t tally) result(function string) Value {
	if function == "AVERAGE" {
		return cmp.Or(t.failure, divide(t.sum, float64(t.numbers)))
	}
	return cmp.Or[Value](t.failure, map[string]float64{"SUM": t.sum, "MIN": t.least, "MAX": t.largest, "PRODUCT": t.product}[function])
}

// tally takes in the cells that meet all conditions. For a running total, it goes on from where the same call on a
// shorter range ended.
func (a arguments) tally(totalled *Grid, conditions []condition) tally {
	key, keeper := a.signature(false)
	if totalled.Shared == nil { // as when several ranges were joined, so that the shorter is not the start of the longer
		keeper = nil
	}
	kept := recall[struct {
		tally
		end int
	}](keeper, key)
	t, start := kept.tally, kept.end
	if start > len(totalled.Values) {
		t, start = tally{}, 0
	}
	if start == 0 && len(conditions) == 1 {
		if t, done := a.tallyInOrder(totalled, conditions[0]); done {
			return t
		}
	}
	for i := range a.candidates(conditions, start, len(totalled.Values)) {
		if !a.afford(max(len(conditions), 1)) {
			break
		} else if !slices.ContainsFunc(conditions, func(c condition) bool { return !c.meets(c.tested.Values[i]) }) {
			t.add(totalled.Values[i])
		}
	}
	if a.err == nil {
		kept.tally, kept.end = t, len(totalled.Values)
	}
	return t
}

// candidates yields the indexes from start to end, without those that the rarest of the wanted values rules out.
func (e *evaluation) candidates(conditions []condition, start, end int) func(yield func(int) bool) {
	fewest, all := end-start, func(yield func(int) bool) {
		for i := start; i < end && yield(i); {
			i++
		}
	}
	for _, c := range conditions {
		if c.operator == "=" && !hasWildcard(c.wanted) {
			places := e.placesOf(c.wanted, c.tested)
			if first, _ := slices.BinarySearch(places, start); len(places)-first < fewest {
				fewest, all = len(places)-first, slices.Values(places[first:])
			}
		}
	}
	return all
}

// tallyInOrder answers a condition such as ">5" from totals that were made once, in the order of the tested numbers.
// Sorting pays only for a range that is tested against many numbers.
func (e *evaluation) tallyInOrder(totalled *Grid, c condition) (result tally, done bool) {
	const usesBeforeSorting = 8
	rising, falling := strings.TrimSuffix(c.operator, "=") == "<", strings.TrimSuffix(c.operator, "=") == ">"
	if !is[float64](c.wanted) || rising == falling || totalled.Shared == nil {
		return tally{}, false
	}
	order := recall[struct {
		uses    int
		places  []int
		tallies []tally // of none of the places, of the first, of the first two, and so on
	}](c.tested.Shared, [...]any{totalled.Shared, len(totalled.Values), rising})
	if order.uses++; order.uses <= usesBeforeSorting {
		return tally{}, false
	}
	tested := c.tested.Values
	if order.tallies == nil {
		if !e.afford(len(tested) * workPerSorted) {
			return tally{}, true
		}
		for i, value := range tested {
			if is[float64](value) {
				order.places = append(order.places, i)
			}
		}
		if slices.SortStableFunc(order.places, func(a, b int) int { return cmp.Compare(tested[a].(float64), tested[b].(float64)) }); falling {
			slices.Reverse(order.places)
		}
		order.tallies = []tally{result}
		for _, place := range order.places {
			result.add(totalled.Values[place])
			order.tallies = append(order.tallies, result)
		}
	}
	return order.tallies[sort.Search(len(order.places), func(i int) bool { return !c.meets(tested[order.places[i]]) })], true
}
