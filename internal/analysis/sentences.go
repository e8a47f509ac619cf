package analysis

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/rescore/rescore/internal/lists"
	"github.com/rescore/rescore/internal/wording"
)

// sentences are reasons, warnings or notes, as a report prints them.
type sentences []string

func (s *sentences) add(format string, args ...any) { *s = append(*s, fmt.Sprintf(format, args...)) }

// count adds a sentence about n things, unless there are none. The format's first argument is like "3 runs".
func (s *sentences) count(n int, noun, format string, args ...any) {
	if n > 0 {
		s.add(format, append([]any{wording.Count(n, noun)}, args...)...)
	}
}

// list is like count, and the format's second argument is the first few of the names.
func (s *sentences) list(names []string, noun, format string) {
	s.count(len(names), noun, format, someOf(names))
}

// name adds a sentence about some names, unless there are none. The format's first argument is the first few of them.
func (s *sentences) name(names []string, format string, args ...any) {
	if len(names) > 0 {
		s.add(format, append([]any{someOf(names)}, args...)...)
	}
}

// someOf joins the first few names, so that a reason stays a sentence.
func someOf(names []string) string {
	const few = 5
	if len(names) == few+1 {
		return wording.FirstFew(names, few+1) // "and 1 more" is no shorter than the name
	}
	return wording.FirstFew(names, few)
}

func itself(text string) string { return text }

// ruleCounts holds a rule's name once for each time that something came up in it.
type ruleCounts []string

func (c *ruleCounts) add(rule string, times int) {
	for range times {
		*c = append(*c, rule)
	}
}

// each describes each rule, as in "has_signal (2 runs)", the most frequent first.
func (c ruleCounts) each(noun string) []string {
	times := lists.Counts(c, itself)
	names := lists.SortedBy(lists.Distinct(c, itself), func(name string) int { return -times[name] })
	return lists.Map(names, func(name string) string { return name + " (" + wording.Count(times[name], noun) + ")" })
}

// quoted puts the start of a recorded text on one line, in quotes.
func quoted(text string) string {
	const limit = 160
	return `"` + wording.Clip(wording.OneLine(text), limit) + `"`
}

// exactShare writes a threshold as a percentage, with all the digits that its author is likely to have written.
func exactShare(rate float64) string { return fmt.Sprintf("%.10g%%", rate*100) }

// shareBeside writes a rate with enough decimals to show on which side of a threshold it is, and that it is
// neither all nor none.
func shareBeside(rate, threshold float64) string {
	for decimals := 0; ; decimals++ {
		text := strconv.FormatFloat(rate*100, 'f', decimals, 64)
		shown, _ := strconv.ParseFloat(text, 64)
		shown /= 100
		isFaithful := fallsShort(shown, threshold) == fallsShort(rate, threshold) && fallsShort(shown, 1) == fallsShort(rate, 1) && (shown == 0) == (rate == 0)
		if isFaithful || decimals == 8 {
			return text + "%"
		}
	}
}

// gapText writes the size of a difference between two rates, as in "12 points". It rounds as the tables do.
func gapText(difference float64) string {
	size := strings.TrimPrefix(wording.SignedPoints(math.Abs(difference)), "+")
	if size == "1" {
		return "1 point"
	}
	return size + " points"
}

func pText(p float64) string {
	if p < 0.001 {
		return "p < 0.001"
	}
	return fmt.Sprintf("p = %.3g", p)
}
