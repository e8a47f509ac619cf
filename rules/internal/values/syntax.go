package values

import (
	"fmt"
	"slices"
	"sort"
	"strings"

	"github.com/rescore/rescore/internal/wording"
)

// maxSearchBytes bounds the text that is parsed repeatedly to find the line of a mistake.
const maxSearchBytes = 64 << 10

// locateSyntaxError gives an error of yaml.v3 its true line. The library counts from 0 in errors of grammar, points
// at the start of the enclosing block rather than at the mistake, and for some errors gives no line at all.
func locateSyntaxError(text string, err error) error {
	line, message := 0, strings.TrimPrefix(err.Error(), "yaml: ")
	if _, err := fmt.Sscanf(message, "line %d: ", &line); err == nil {
		_, message, _ = strings.Cut(message, ": ")
	}
	switch {
	case strings.HasPrefix(message, "exceeded max depth"):
		return tooDeep("YAML")
	case strings.HasPrefix(message, "did not find expected ',' or"):
		line++ // the bracket that is left open
	case len(text) <= maxSearchBytes:
		line = firstFaultyLine(text)
	}
	return &NodeError{Line: line, Column: min(line, 1), Message: wording.Clip(message, 200)}
}

// firstFaultyLine finds how many lines it takes to cause the same error as the whole text.
func firstFaultyLine(text string) int {
	lines := slices.Collect(strings.Lines(text))
	failure := func(count int) string {
		_, err := decodeDocuments("\n" + strings.Join(lines[:count], "")) // the library words errors on the first line differently
		return fmt.Sprint(err)
	}
	want := failure(len(lines))
	return 1 + sort.Search(len(lines)-1, func(i int) bool { return failure(i+1) == want })
}
