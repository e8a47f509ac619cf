// Package lazy compiles regular expressions when they are first used, so that a command starts no more slowly for
// the patterns that it does not need.
package lazy

import (
	"regexp"
	"sync"
)

// Pattern returns its regular expression, and compiles it only once.
type Pattern func() *regexp.Regexp

// Regexp is [regexp.MustCompile], put off until the pattern is called.
func Regexp(source string) Pattern {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(source) })
}
