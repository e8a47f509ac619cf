package reader

import (
	"errors"
	"io"
	"path"
	"strings"
	"unicode/utf8"

	"github.com/rescore/rescore/transcripts"
	"github.com/rescore/rescore/transcripts/internal/formats/kin"
	"github.com/rescore/rescore/transcripts/internal/records"
)

// File is what a format that is not made of JSON records is shown.
type File struct {
	In     *Input
	Stream *records.Stream
	// Raw and Size are the input as it was given, for a format that reads it in place.
	Raw             io.Reader
	Size            int64
	IsEmpty, IsJSON bool
	// InPlace is set by a format whose rows load from Raw, which must then stay open until they have.
	InPlace bool
	// Fault is set by a format that the file seems to have, but that cannot read it. It is always a problem.
	Fault *transcripts.Problem
	// Hint is set by a format that nearly took the file, and says what is lacking. It is shown if the file is a problem.
	Hint string
}

// Refuse sets the file's fault.
func (f *File) Refuse(line int, format string, args ...any) {
	f.Fault = new(f.In.Problem(line, format, args...))
}

// Extension is in lower case, and looks past that of a compressor.
func (f *File) Extension() string { return path.Ext(kin.Unpacked(strings.ToLower(f.In.Source))) }

// WholeText returns the text of a file that is read in one piece. If the file is too large or is not UTF-8, it reports
// false, and makes that the file's fault.
func (f *File) WholeText(limit int) (string, bool) {
	text, err := f.Stream.Rest(limit)
	switch {
	case errors.Is(err, records.ErrTooLong):
		f.Refuse(0, "the text is longer than %d MiB; split it, or move it out of the archive", limit>>20)
	case err != nil:
		f.Refuse(0, "cannot be read: %s", records.Cause(err))
	case !IsText(text):
		f.RefuseEncoding(text)
	default:
		return text, true
	}
	return "", false
}

// IsText is false for UTF-16 with no byte-order mark too, whose zero bytes are valid UTF-8.
func IsText(text string) bool { return utf8.ValidString(text) && !strings.Contains(text, "\x00") }

// RefuseEncoding makes the first line that is not UTF-8 the file's fault.
func (f *File) RefuseEncoding(text string) {
	number := 0
	for line := range strings.Lines(text) {
		if number++; !IsText(line) {
			break
		}
	}
	f.Refuse(number, "the text is not UTF-8; save the file as UTF-8, or move it out of the archive")
}

// IsResourceFork reports the binary twin that macOS gives a file on other file systems, under almost the same name.
func (f *File) IsResourceFork() bool { return strings.HasPrefix(path.Base(f.In.Source), "._") }
