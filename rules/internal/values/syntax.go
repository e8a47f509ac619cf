package values

import (
	"fmt"
	"sort"
	"strconv"
	"strings"

	"github.com/rescore/rescore/internal/wording"
)

// maxSearchBytes bounds the text that is parsed repeatedly to find the line of a mistake.
const maxSearchBytes = 64 << 10

// locateSyntaxError gives an error of yaml.v3 its true line. The library counts from 0 in errors of grammar, points
// at the start of the enclosing block rather than at the mistake, and for some errors gives no line at all.
func locateSyntaxError(text string, err error) error {
	line, message := splitSyntaxError(err)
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

func splitSyntaxError(err error) (line int, message string) {
	message = strings.TrimPrefix(err.Error(), "yaml: ")
	if rest, ok := strings.CutPrefix(message, "line "); ok {
		number, rest, _ := strings.Cut(rest, ": ")
		if line, err := strconv.Atoi(number); err == nil {
			return line, rest
		}
	}
	return 0, message
}

// firstFaultyLine finds how many lines it takes to cause the same error as the whole text.
func firstFaultyLine(text string) int {
	failure := func(end int) string {
		_, err := decodeDocuments("\n" + text[:end]) // the library words errors on the first line differently
		return fmt.Sprint(err)
	}
	want := failure(len(text))
	var ends []int
	end := 0
	for line := range strings.Lines(text) {
		end += len(line)
		ends = append(ends, end)
	}
	return 1 + sort.Search(len(ends)-1, func(i int) bool { return failure(ends[i]) == want })
}
