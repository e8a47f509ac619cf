package suitefile

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/clipperhouse/displaywidth"
)

// Mistake is something wrong in a suite or an expression.
type Mistake struct {
	File string
	// Line and Column count from 1. Column and Width count characters.
	Line, Column, Width int
	Message             string
	// Text is the line that holds the mistake.
	Text string
	// order is that in which the files were read.
	order int
}

// Mistakes is the error that lists all that is wrong in a suite.
type Mistakes []Mistake

// MostMistakesShown bounds the text of Mistakes.
const MostMistakesShown = 100

// Err returns nil, or the mistakes in reading order, each once.
func (m Mistakes) Err() error {
	if len(m) == 0 {
		return nil
	}
	slices.SortStableFunc(m, func(a, b Mistake) int { return cmp.Or(a.order-b.order, a.Line-b.Line, a.Column-b.Column) })
	return slices.Compact(m)
}

// Error gives each of the first hundred mistakes as "file:line:column: message", then its line, underlined.
func (m Mistakes) Error() string {
	shown := make([]string, min(len(m), MostMistakesShown))
	for i, mistake := range m[:len(shown)] {
		shown[i] = fmt.Sprintf("%s:%d:%d: %s%s", mistake.File, mistake.Line, mistake.Column, mistake.Message, mistake.underlined())
	}
	if more := len(m) - len(shown); more > 0 {
		shown = append(shown, fmt.Sprintf("and %d more", more))
	}
	return strings.Join(shown, "\n")
}

func (m Mistake) underlined() string {
	const context = 70 // a suite written as JSON may be one long line
	line := []rune(strings.ReplaceAll(m.Text, "\t", " "))
	if len(line) == 0 {
		return ""
	}
	from := min(max(m.Column-1, 0), len(line))
	to := min(from+min(m.Width, context), len(line))
	before, after := string(line[max(0, from-context):from]), string(line[to:min(len(line), to+context)])
	if from > context {
		before = "..." + before
	}
	if to+context < len(line) {
		after += "..."
	}
	marked := string(line[from:to])
	return fmt.Sprintf("\n%5d | %s%s%s\n      | %s%s", m.Line, before, marked, after,
		strings.Repeat(" ", displaywidth.Options{}.String(before)), strings.Repeat("^", max(1, displaywidth.Options{}.String(marked))))
}
