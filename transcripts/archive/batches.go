package archive

import (
	"fmt"
	"io"
	"os"
	"strconv"
	"sync"
	"sync/atomic"

	"github.com/cespare/xxhash/v2"

	"github.com/rescore/rescore/transcripts"
	"github.com/rescore/rescore/transcripts/internal/formats"
	"github.com/rescore/rescore/transcripts/internal/jsonindex"
	"github.com/rescore/rescore/transcripts/internal/records"
)

// tally is what reading a source has given so far. The pieces of a source take turns to update it.
type tally struct {
	runs, problems int
	format         string
	passedOver     bool
	// keys counts the runs that were given each key, by its hash.
	keys map[uint64]int
}

var indexes = sync.Pool{New: func() any { return new(jsonindex.Index) }}

func (s *source) hasRecording() bool { return s.Recording != "" || s.isPipe }

// read cuts a task into pieces, and sets them going.
func (p *pipeline[T]) read(t *task[T]) {
	defer close(t.pieces)
	if first := t.sources[0]; first.hasRecording() {
		(&reading[T]{pipeline: p, source: first, pieces: t.pieces}).readFile()
		return
	}
	if !send(p.stopped, p.cores, struct{}{}) {
		return
	}
	// The pieces are queued together, so that the goroutine that waits for them is woken once.
	done := make([]piece[T], len(t.sources))
	for i, s := range t.sources {
		if done[i].source = s; p.wants(s) {
			runs := p.parse(&done[i], s.withoutRecording)
			done[i].problems = append(done[i].problems, s.register(runs, p.opts.Layout)...)
			p.deliver(&done[i], runs)
		}
	}
	<-p.cores
	p.bytesRead.Add(int64(len(done)) * nominalRunSize)
	for i := range done {
		t.pieces <- &done[i]
	}
}

// wants reports a source that this shard reads whole. Of the others it reads only the rows, which are shared out singly.
func (p *pipeline[T]) wants(s *source) bool { return p.readsAll() || p.opts.Shard.holds(s.name()) }

// withoutRecording returns the run of a source whose recording is absent, or gave nothing.
func (s *source) withoutRecording(*jsonindex.Index) formats.Batch {
	run := &transcripts.Run{Position: s.Position, Index: s.Index, Damaged: s.Recording != ""}
	return formats.Batch{Runs: []formats.Found{{Run: run}}}
}

// parse reads the runs of a piece, and adds the other files of a run that has any.
func (p *pipeline[T]) parse(into *piece[T], read func(*jsonindex.Index) formats.Batch) (runs []formats.Found) {
	scratch, s := indexes.Get().(*jsonindex.Index), into.source
	defer indexes.Put(scratch)
	failure := s.guard(func() error {
		batch := read(scratch)
		if len(batch.Runs) == 1 && batch.Runs[0].Key == "" && s.Parts != nil && p.wants(s) {
			batch.Problems = append(batch.Problems, s.Parts.Complete(batch.Runs[0].Run, scratch)...)
		}
		runs, into.problems = batch.Runs, batch.Problems
		return nil
	})
	into.problems = append(into.problems, failure...)
	return runs
}

// deliver calls work on those runs of a piece that belong to this shard.
func (p *pipeline[T]) deliver(into *piece[T], runs []formats.Found) {
	for _, found := range runs {
		into.source.identify(found.Run, found.Key)
		owner := into.source.name()
		if found.Row && found.Key != "" {
			owner = found.ID
		}
		if p.opts.Shard.holds(owner) && !isClosed(p.stopped) {
			into.results = append(into.results, p.work(found.Run))
		}
	}
}

// register counts a source's runs and makes their keys unique. It must be given the pieces in order.
func (s *source) register(runs []formats.Found, layout string) (problems []transcripts.Problem) {
	for i := range runs {
		found := &runs[i]
		report := func(format string, args ...any) {
			problems = append(problems, transcripts.Problem{Position: found.Position, Message: fmt.Sprintf(format, args...)})
		}
		if s.runs++; s.runs == 1 {
			switch s.format = found.Format; {
			case s.misfit:
				report("the path does not fit the layout %q; correct the layout, or move the file", layout)
			case s.Unplaced && layout == "":
				report("this recording belongs to none of the workspace's runs, so it is scored alone; name it CASE-ARM, or move it into its run's folder")
			case found.Key != "" && s.Parts != nil && s.Parts.IsGraded():
				report("the file holds several runs, so the grades beside it belong to none; keep one run in a run folder")
			}
		}
		if first := found.Key; first != "" {
			if found.Key = s.uniqueKey(first); found.Key != first {
				report("an earlier run of this file is also called %.80q; give each its own id, or a `trial`", first)
			}
		}
	}
	return problems
}

func (s *source) uniqueKey(key string) string {
	if s.keys == nil {
		s.keys = map[uint64]int{}
	}
	for {
		hash := xxhash.Sum64String(key)
		if s.keys[hash]++; s.keys[hash] == 1 {
			return key
		}
		key += "~" + strconv.Itoa(s.keys[hash])
	}
}

// guard turns a failure to read, or a reader's panic, into a problem.
func (s *source) guard(read func() error) (problems []transcripts.Problem) {
	report := func(message string) {
		problems = []transcripts.Problem{{Position: transcripts.Position{Source: s.name()}, Message: message}}
	}
	defer func() {
		if fault := recover(); fault != nil {
			report(fmt.Sprintf("rescore failed while reading this (%v); please report it as a bug", fault))
		}
	}()
	if err := read(); err != nil {
		report("cannot be read: " + records.Cause(err))
	}
	return problems
}

// reading is one file on its way through the readers of package formats, which submit its pieces.
type reading[T any] struct {
	*pipeline[T]
	source *source
	pieces chan<- *piece[T]
	// registered is closed once the runs of all pieces so far are registered.
	registered chan struct{}
}

func (r *reading[T]) readFile() {
	s := r.source
	if problems := s.guard(r.openAndRead); len(problems) > 0 {
		r.Submit(func(*jsonindex.Index) formats.Batch { return formats.Batch{Problems: problems} })
	}
	// A run folder is a run even if its recording gave nothing.
	if s.Parts != nil && r.wants(s) && await(r.stopped, r.registered) && s.runs == 0 {
		r.Submit(s.withoutRecording)
	}
}

func (r *reading[T]) openAndRead() error {
	s := r.source
	in := r.input(s.Recording, s.name())
	in.Named, in.RowsOnly = s.Named, !r.wants(s)
	stream, size := r.opts.Stdin, int64(-1)
	switch {
	case !s.isPipe:
		file, fileSize, err := r.disk.Open(s.Recording)
		if err != nil {
			return err
		}
		defer file.Close()
		stream, size, in.Kin = file, fileSize, r.kin
	case s.Recording != "":
		pipe, err := os.Open(s.Recording)
		if err != nil {
			return err
		}
		defer pipe.Close()
		stream, in.Path = pipe, ""
	case stream == nil:
		return io.ErrClosedPipe
	}
	counted := &meter{Reader: stream, total: &r.bytesRead}
	s.passedOver = !formats.Read(in, counted, size, r)
	r.bytesRead.Add(max(0, size-counted.n))
	return nil
}

// Submit implements formats.Sink. It queues a piece, and starts work on it as soon as a core is free.
func (r *reading[T]) Submit(read func(*jsonindex.Index) formats.Batch) bool {
	next := &piece[T]{source: r.source, ready: make(chan struct{})}
	if !send(r.stopped, r.pieces, next) || !send(r.stopped, r.cores, struct{}{}) {
		return false
	}
	earlier, own := r.registered, make(chan struct{})
	r.registered = own
	go func() {
		defer func() { <-r.cores }()
		runs := r.parse(next, read)
		// A run's id depends on the runs before it, so only this short step is taken in order.
		if await(r.stopped, earlier) {
			next.problems = append(next.problems, r.source.register(runs, r.opts.Layout)...)
			close(own)
			r.deliver(next, runs)
			close(next.ready)
		}
	}()
	return true
}

// MakeRoom implements formats.Sink.
func (r *reading[T]) MakeRoom() {
	if mark := (&piece[T]{reached: make(chan struct{})}); send(r.stopped, r.pieces, mark) {
		await(r.stopped, mark.reached)
	}
}

// meter counts the bytes that are read.
type meter struct {
	io.Reader
	n     int64
	total *atomic.Int64
}

func (m *meter) Read(buffer []byte) (int, error) {
	n, err := m.Reader.Read(buffer)
	m.n += int64(n)
	m.total.Add(int64(n))
	return n, err
}

// ReadAt lets a zip be read in place. It is called only for input that has a size, which is a file.
func (m *meter) ReadAt(buffer []byte, offset int64) (int, error) {
	return m.Reader.(io.ReaderAt).ReadAt(buffer, offset)
}
