// Package textfile reads text as editors and shells save it, with or without a byte-order mark.
package textfile

import (
	"io"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// NewReader drops a byte-order mark, and converts UTF-16 that has one to UTF-8. Other bytes pass unchanged.
func NewReader(r io.Reader) io.Reader {
	return transform.NewReader(r, unicode.BOMOverride(transform.Nop))
}

// TrimMark drops the byte-order mark from the start of text that is already UTF-8.
func TrimMark(text string) string { return strings.TrimPrefix(text, "\ufeff") }
