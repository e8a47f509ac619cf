// Package suggest finds the name that a misspelt one was meant to be, and words the help that follows it.
package suggest

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rescore/rescore/internal/wording"
)

// Listing more than this hides the message.
const mostChoices = 32

// Comparing more names than this, or longer ones, would make a long suite that is full of mistakes quadratic.
const mostCompared, longestCompared = 256, 64

// Choices names the likeliest of the valid names, then lists them.
func Choices(wrong string, valid []string) string {
	if len(valid) == 0 {
		return "there are none"
	}
	list := wording.FirstFew(valid, mostChoices)
	if near := Nearest(wrong, valid); near != "" {
		return fmt.Sprintf("did you mean %s? The choices are %s", near, list)
	}
	return "the choices are " + list
}

// Nearest returns the valid name that wrong is probably a slip for, or "".
func Nearest(wrong string, valid []string) string {
	typed := []rune(strings.ToLower(wrong))
	best, least := "", min(len(typed)/3+1, 3)+1
	for _, name := range valid[:min(len(valid), mostCompared)] {
		meant := []rune(strings.ToLower(name))
		if max(len(typed), len(meant)) > longestCompared {
			continue
		}
		if d := distance(typed, meant); d < least && d < len(meant) {
			best, least = name, d
		}
	}
	return best
}

// distance counts the letters that were added, dropped, changed or swapped between two words.
func distance(a, b []rune) int {
	var above, twoAbove []int
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range a {
		twoAbove, above = above, slices.Clone(row)
		row[0] = i + 1
		for j := range b {
			change := above[j]
			if a[i] != b[j] {
				change++
			}
			if i > 0 && j > 0 && a[i] == b[j-1] && a[i-1] == b[j] {
				change = min(change, twoAbove[j-1]+1)
			}
			row[j+1] = min(change, above[j+1]+1, row[j]+1)
		}
	}
	return row[len(b)]
}
