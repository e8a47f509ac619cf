package archive

import (
	"cmp"
	"io"
	"slices"
	"sync/atomic"
)

// progress counts the bytes that have been read, for Options.Progress.
type progress struct {
	tell func(done, total int64)
	done atomic.Int64
	// total is 0 where it is not known.
	total int64
}

// nominalRunSize is what a run without a recording counts for. Measuring it would cost as much as reading it.
const nominalRunSize = 4 << 10

func (s *scan) newProgress() *progress {
	p := &progress{tell: s.opts.Progress}
	if p.tell == nil || slices.ContainsFunc(s.sources, func(source *source) bool { return source.isPipe }) {
		return p
	}
	for _, source := range s.sources {
		if source.Recording == "" {
			p.total += nominalRunSize
		} else if info, err := s.disk.Stat(source.Recording); err == nil {
			p.total += info.Size()
		}
	}
	return p
}

func (p *progress) report() {
	if done := p.done.Load(); p.tell != nil {
		p.tell(min(done, cmp.Or(p.total, done)), p.total) // A file may have grown.
	}
}

// countedReader adds the bytes that are read of one file to the progress.
type countedReader struct {
	io.Reader
	progress *progress
	count    int64
}

func (c *countedReader) Read(buffer []byte) (int, error) {
	n, err := c.Reader.Read(buffer)
	c.count += int64(n)
	c.progress.done.Add(int64(n))
	return n, err
}

// ReadAt lets a zip be read in place. It is called only for input that has a size, which is a file.
func (c *countedReader) ReadAt(buffer []byte, offset int64) (int, error) {
	return c.Reader.(io.ReaderAt).ReadAt(buffer, offset)
}

// skipTo counts what was left unread of a file of this size.
func (c *countedReader) skipTo(size int64) { c.progress.done.Add(max(0, size-c.count)) }
