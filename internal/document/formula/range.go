package formula

import (
	"cmp"
	"math"
	"slices"
	"strings"
)

// Range holds the values of all the ranges that have one first cell and one width, such as A$2:A2 and A$2:A900, as far
// as they have been read. It keeps what is worked out from them, so that a formula which is copied down a column does
// not go through its range again in each row.
type Range struct {
	// Values may only be added to.
	Values []Value

	known   map[any]any
	places  map[Value][]int // of the values that are indexed, by their indexKey
	indexed int
}

// recall returns what is kept with a range under a key, which is a zero T at first. A nil range keeps nothing.
func recall[T any](r *Range, key any) *T {
	if r == nil {
		return new(T)
	} else if r.known == nil {
		r.known = map[any]any{}
	}
	kept, found := r.known[key].(*T)
	if !found {
		kept = new(T)
		r.known[key] = kept
	}
	return kept
}

// once computes something on the first use of a key, and after that repeats the result, or the refusal.
func once[T any](e *evaluation, r *Range, key any, compute func() T) T {
	kept := recall[struct {
		result T
		err    error
		done   bool
	}](r, key)
	if !kept.done && e.err == nil {
		kept.result = compute()
		kept.err, kept.done = e.err, true
	}
	e.err = cmp.Or(e.err, kept.err)
	return kept.result
}

// signature returns a key for the call, and the range to keep things with. That is nil unless the arguments are shared
// ranges and single values. Without lengths, the calls on a range that grows have the same key.
func (a arguments) signature(withLengths bool) (key any, keeper *Range) {
	key = a.name
	for _, value := range a.values {
		switch grid, isGrid := value.(*Grid); {
		case !isGrid:
		case grid.Shared != nil && withLengths:
			value, keeper = [...]any{grid.Shared, len(grid.Values), grid.Clipped}, grid.Shared
		case grid.Shared != nil:
			value, keeper = grid.Shared, grid.Shared
		case len(grid.Values) == 1:
			value = [...]any{grid.Values[0], grid.Clipped}
		default:
			return nil, nil
		}
		key = [...]any{key, value}
	}
	return key, keeper
}

// anyNumber is the key under which the first number of a range is indexed.
type anyNumber struct{}

// placesOf returns the indexes of the values that may equal one that is wanted, in order. Of blanks it has the first.
func (e *evaluation) placesOf(wanted Value, g *Grid) []int {
	r := cmp.Or(g.Shared, &Range{})
	if r.places == nil {
		r.places = map[Value][]int{}
	}
	for ; r.indexed < len(g.Values) && e.afford(1); r.indexed++ {
		value := g.Values[r.indexed]
		if key := e.indexKey(value); value != nil || r.places[nil] == nil {
			r.places[key] = append(r.places[key], r.indexed)
		}
		if is[float64](value) && r.places[anyNumber{}] == nil {
			r.places[anyNumber{}] = []int{r.indexed}
		}
	}
	places := r.places[e.indexKey(wanted)]
	end, _ := slices.BinarySearch(places, len(g.Values))
	return places[:end]
}

// indexKey is the same for any two values that a function may take for equal.
func (e *evaluation) indexKey(value Value) Value {
	if text, isText := value.(string); isText {
		_ = e.afford(len(text) / 64)
		number, isNumber := e.parseNumber(text)
		if !isNumber {
			return strings.ToLower(strings.ToUpper(text))
		}
		value = number
	}
	if number, isNumber := value.(float64); isNumber && (number != math.Trunc(number) || math.Abs(number) >= 1e15) {
		return Round(number)
	}
	return value
}
