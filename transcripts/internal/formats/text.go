package formats

import (
	"errors"
	"path"
	"strings"
	"unicode/utf8"

	"github.com/rescore/rescore/transcripts/internal/records"
)

// wholeText returns the text of a file that is read in one piece. If the file is too large or is not UTF-8, it reports
// false, and makes that the file's fault.
func (f *file) wholeText(limit int) (string, bool) {
	text, err := f.stream.Rest(limit)
	switch {
	case errors.Is(err, records.ErrTooLong):
		f.fault = new(f.in.problem(0, "the text is longer than %d MiB; split it, or move it out of the archive", limit>>20))
	case err != nil:
		f.fault = new(f.in.problem(0, "cannot be read: %s", records.Cause(err)))
	case !isText(text):
		f.refuseEncoding(text)
	default:
		return text, true
	}
	return "", false
}

// isText is false for UTF-16 with no byte-order mark too, whose zero bytes are valid UTF-8.
func isText(text string) bool { return utf8.ValidString(text) && !strings.Contains(text, "\x00") }

// refuseEncoding makes the first line that is not UTF-8 the file's fault.
func (f *file) refuseEncoding(text string) {
	number := 0
	for line := range strings.Lines(text) {
		if number++; !isText(line) {
			break
		}
	}
	f.fault = new(f.in.problem(number, "the text is not UTF-8; save the file as UTF-8, or move it out of the archive"))
}

// isResourceFork reports the binary twin that macOS gives a file on other file systems, under almost the same name.
func (f *file) isResourceFork() bool { return strings.HasPrefix(path.Base(f.in.Source), "._") }
