// Package textfile reads text as editors and shells save it, with or without a byte-order mark.
package textfile

import (
	"io"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Mark is the byte-order mark in UTF-8. Joining files leaves it in the middle of a text.
const Mark = "\ufeff"

// MayHaveMark reports whether NewReader could change a text that starts so. Callers use it to spare most texts a copy.
func MayHaveMark(start string) bool { return start != "" && start[0] >= Mark[0] }

// NewReader drops a byte-order mark, and converts UTF-16 that has one to UTF-8. Other bytes pass unchanged.
func NewReader(r io.Reader) io.Reader {
	return transform.NewReader(r, unicode.BOMOverride(transform.Nop))
}

// TrimMark drops the byte-order mark from the start of text that is already UTF-8.
func TrimMark(text string) string { return strings.TrimPrefix(text, Mark) }
