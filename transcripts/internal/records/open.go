// Package records turns a file, however it was compressed and encoded, into a stream of JSON records.
// Start at [Stream].
package records

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"
	"syscall"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"

	"github.com/rescore/rescore/internal/textfile"
)

const (
	// MaxRecord is the most bytes in one record.
	MaxRecord = 128 << 20
	// maxRatio is how far compressed data may expand, once it has given MaxRecord bytes.
	maxRatio = 200
	// maxWindow admits what zstd writes with --long.
	maxWindow = 128 << 20
)

// ErrExpansion is the refusal of a decompression bomb.
var ErrExpansion = fmt.Errorf("it expands to more than %d times its size; if that is right, decompress it first", maxRatio)

// Expands reports whether packed bytes that give so many plain ones pass the limit on decompression.
func Expands(packed, plain int64) bool { return plain > MaxRecord && plain/maxRatio > packed }

// OpenFile opens a regular file and returns its size. It never waits for the writer of a pipe that took the file's place.
func OpenFile(path string) (*os.File, int64, error) {
	file, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, 0, err
	}
	info, err := file.Stat()
	if err == nil && !info.Mode().IsRegular() {
		err = errors.New("not a regular file")
	}
	if err != nil {
		file.Close()
		return nil, 0, err
	}
	return file, info.Size(), nil
}

// Cause words an error without the absolute path that the system adds.
func Cause(err error) string {
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		return pathError.Err.Error()
	}
	if errors.Is(err, io.ErrUnexpectedEOF) {
		return "the compressed data is cut short"
	}
	return err.Error()
}

// Unzstd decompresses zstd frames within the limit on memory.
func Unzstd(packed io.Reader) io.ReadCloser {
	// Only a bad option fails.
	decoder, _ := zstd.NewReader(packed, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxWindow))
	return decoder.IOReadCloser()
}

// unwrap takes off the layers that the first bytes announce: compression, then a byte-order mark.
func (s *Stream) unwrap() {
	packed := &counter{}
	switch head := s.Head(); {
	case strings.HasPrefix(head, "\x1f\x8b"):
		packed.Reader = s.Unread()
		plain, err := gzip.NewReader(packed)
		if err != nil {
			s.err = err
			return
		}
		s.source = &expansion{plain: counter{Reader: plain}, packed: packed}
	case strings.HasPrefix(head, "\x28\xb5\x2f\xfd"), strings.HasPrefix(head, "\x50\x2a\x4d\x18"): // The second is the frame that pzstd starts with.
		packed.Reader = s.Unread()
		plain := Unzstd(packed)
		s.source, s.closer = &expansion{plain: counter{Reader: plain}, packed: packed}, plain
	}
	if head := s.Head(); textfile.MayHaveMark(head) {
		s.source = textfile.NewReader(s.Unread())
	}
}

// ReadFile returns the whole text of a file, without its compression and its byte-order mark.
func ReadFile(path string) (string, error) {
	file, size, err := OpenFile(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	s := NewStream(file, size)
	defer s.Close()
	var text strings.Builder
	_, err = io.Copy(&text, s.Unread())
	return text.String(), err
}

// Unread empties the window, and returns a reader of it and all that follows.
func (s *Stream) Unread() io.Reader {
	rest := s.source
	if s.err != nil {
		rest = failure{s.err}
	}
	all := io.MultiReader(strings.NewReader(s.window), rest)
	s.window, s.err, s.left = "", nil, -1
	return all
}

type failure struct{ err error }

func (f failure) Read([]byte) (int, error) { return 0, f.err }

type counter struct {
	io.Reader
	n int64
}

func (c *counter) Read(p []byte) (int, error) {
	n, err := c.Reader.Read(p)
	c.n += int64(n)
	return n, err
}

type expansion struct {
	plain  counter
	packed *counter
}

func (e *expansion) Read(p []byte) (int, error) {
	if Expands(e.packed.n, e.plain.n) {
		return 0, ErrExpansion
	}
	return e.plain.Read(p)
}
