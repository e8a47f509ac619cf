package archive

import (
	"io"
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
	for _, source := range s.sources {
		switch {
		case source.isPipe || p.tell == nil:
			p.total = 0
			return p
		case source.Recording == "":
			p.total += nominalRunSize
		default:
			if info, err := s.disk.Stat(source.Recording); err == nil {
				p.total += info.Size()
			}
		}
	}
	return p
}

func (p *progress) add(bytes int64) { p.done.Add(bytes) }

func (p *progress) report() {
	switch done := p.done.Load(); {
	case p.tell == nil:
	case p.total > 0:
		p.tell(min(done, p.total), p.total) // A file may have grown.
	default:
		p.tell(done, 0)
	}
}

// countedReader adds the bytes that are read of one file to the progress.
type countedReader struct {
	io.Reader
	progress *progress
	count    int64
}

func (p *progress) watch(r io.Reader) *countedReader { return &countedReader{Reader: r, progress: p} }

func (c *countedReader) Read(buffer []byte) (int, error) {
	n, err := c.Reader.Read(buffer)
	c.count += int64(n)
	c.progress.add(int64(n))
	return n, err
}

// ReadAt lets a zip be read in place. It is called only for input that has a size, which is a file.
func (c *countedReader) ReadAt(buffer []byte, offset int64) (int, error) {
	return c.Reader.(io.ReaderAt).ReadAt(buffer, offset)
}

// skipTo counts what was left unread of a file of this size.
func (c *countedReader) skipTo(size int64) { c.progress.add(max(0, size-c.count)) }
