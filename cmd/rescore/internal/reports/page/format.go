package page

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/rescore/rescore/internal/lists"
	"github.com/rescore/rescore/internal/wording"
)

// The most bytes shown of a name and of a sentence.
const (
	maxName     = 240
	maxSentence = 2000
)

func clip(name string) string { return wording.Clip(name, maxName) }

// grouped writes a number with commas between its thousands.
func grouped(n int) string {
	digits := strconv.Itoa(n)
	for i := len(digits) - 3; i > 0 && digits[i-1] != '-'; i -= 3 {
		digits = digits[:i] + "," + digits[i:]
	}
	return digits
}

func tenths(value float64) string { return strings.TrimSuffix(fmt.Sprintf("%.1f", value), ".0") }

func whole(value float64) string { return grouped(int(math.Round(value))) }

func seconds(value float64) string { return tenths(value) + " s" }

func dollars(value float64) string {
	if value > 0 && value < 1 {
		return fmt.Sprintf("$%.4f", value)
	}
	return fmt.Sprintf("$%.2f", value)
}

// iterationName says what a label numbers, where it is only a number.
func iterationName(label string) string {
	if isNumber(label) {
		label = "iteration " + label
	}
	return clip(label)
}

func isNumber(label string) bool { return label != "" && strings.Trim(label, "0123456789") == "" }

// capped is the first items of a list, and how many more it had.
type capped[T any] struct {
	Items []T
	More  int
}

func first[T any](items []T, limit int) capped[T] {
	n := min(limit, len(items))
	return capped[T]{items[:n], len(items) - n}
}

func convert[T, U any](c capped[T], to func(T) U) capped[U] {
	return capped[U]{lists.Map(c.Items, to), c.More}
}

// toEnd moves the items of which something is true to the end.
func toEnd[T any](items []T, holds func(T) bool) []T {
	return append(lists.Without(items, holds), lists.Where(items, holds)...)
}
