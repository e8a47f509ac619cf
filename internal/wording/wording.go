// Package wording writes counts, rates and excerpts in the same way for every message and report.
package wording

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// Count writes a number with its noun, as in "1 run" and "3 runs".
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}

// FirstFew joins up to limit names, and says how many more there are.
func FirstFew(names []string, limit int) string {
	if len(names) <= limit {
		return strings.Join(names, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(names[:limit], ", "), len(names)-limit)
}

// Percent writes a rate from 0 to 1. It never rounds up to 100% or down to 0%, since readers take those for all and none.
func Percent(rate float64) string {
	const tolerance = 1e-9
	switch rounded := math.Round(rate * 100); {
	case rounded == 100 && rate < 1-tolerance:
		return ">99%"
	case rounded == 0 && rate > tolerance:
		return "<1%"
	default:
		return strconv.Itoa(int(rounded)) + "%"
	}
}

// Clip cuts text after at most limit bytes, between characters, and marks the cut.
func Clip(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	for limit > 0 && !utf8.RuneStart(text[limit]) {
		limit--
	}
	return text[:limit] + "…"
}

// OneLine turns each run of white space into one space.
func OneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

// Key is the same for two texts that differ only in their spacing, or in the way that accents are stored.
func Key(text string) string { return norm.NFC.String(OneLine(text)) }
