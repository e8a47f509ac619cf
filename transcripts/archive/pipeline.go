package archive

import (
	"context"
	"fmt"
	"sync/atomic"

	"github.com/rescore/rescore/transcripts"
	"github.com/rescore/rescore/transcripts/internal/formats"
)

// pipeline reads sources on several cores and hands their results over in order.
//
// The sources are divided into tasks. A reader cuts each task into pieces, and each piece is worked on as soon as a
// core is free (reading.go). Meanwhile [pipeline.run] walks through the tasks and their pieces in order, and waits for
// each piece in turn. Every queue is bounded, so memory stays flat.
type pipeline[T any] struct {
	*scan
	work func(*transcripts.Run) T
	emit func(T) error

	// stopped is closed when the scan is over, for whatever reason.
	stopped <-chan struct{}
	// cores holds a token for each piece that is being worked on.
	cores chan struct{}
	kin   *formats.Kin

	bytesRead  atomic.Int64
	bytesTotal int64
	problems   []transcripts.Problem
}

// task is one file to read, or several runs that have no recording and are too small to be worth a task each.
type task[T any] struct {
	sources []*source
	// pieces is closed after the last.
	pieces chan *piece[T]
}

// piece is a part of one source. Its results and problems may be read once ready is closed.
type piece[T any] struct {
	source   *source
	ready    chan struct{}
	results  []T
	problems []transcripts.Problem
	// reached is set for a piece that has no content. It is closed when all before it have been handed over.
	reached chan struct{}
}

const (
	// tasksAhead and piecesAhead are how far the readers may get ahead, for each core.
	tasksAhead  = 16
	piecesAhead = 4
	runsPerTask = 16
	// maxProblems is the most that are listed for one source.
	maxProblems = 100
)

func (p *pipeline[T]) run(ctx context.Context) error {
	ctx, stop := context.WithCancel(ctx)
	p.stopped, p.cores = ctx.Done(), make(chan struct{}, p.opts.Workers)
	defer p.waitForWork()
	defer stop()

	tasks := p.startReaders()
	for task, ok := receive(p.stopped, tasks); ok; task, ok = receive(p.stopped, tasks) {
		for piece, ok := receive(p.stopped, task.pieces); ok; piece, ok = receive(p.stopped, task.pieces) {
			if piece.reached != nil {
				close(piece.reached)
			} else if err := p.handOver(piece); err != nil {
				return err
			}
		}
		p.reportProgress()
	}
	return ctx.Err()
}

// startReaders starts reading the sources, and returns their tasks in order.
func (p *pipeline[T]) startReaders() <-chan *task[T] {
	var files []string
	for _, s := range p.sources {
		if s.Recording != "" {
			files = append(files, s.Recording)
		}
	}
	p.kin = formats.NewKin(string(p.plan.Root), files)
	p.kin.FS, p.bytesTotal = p.disk, p.measure()

	cores := p.opts.Workers
	ordered, unread := make(chan *task[T], tasksAhead*cores), make(chan *task[T], cores)
	go func() {
		defer close(ordered)
		defer close(unread)
		for rest := p.sources; len(rest) > 0; {
			size := 1
			for size < min(len(rest), runsPerTask) && !rest[0].hasRecording() && !rest[size].hasRecording() {
				size++
			}
			next := &task[T]{sources: rest[:size], pieces: make(chan *piece[T], max(size, piecesAhead*cores))}
			if rest = rest[size:]; !send(p.stopped, ordered, next) || !send(p.stopped, unread, next) {
				return
			}
		}
	}()
	for range cores {
		go func() {
			for task, ok := receive(p.stopped, unread); ok; task, ok = receive(p.stopped, unread) {
				p.read(task)
			}
		}()
	}
	return ordered
}

// waitForWork returns once no piece is being worked on, and lets no other start. The readers are not waited for,
// because one may be stuck on a pipe.
func (p *pipeline[T]) waitForWork() {
	for range cap(p.cores) {
		p.cores <- struct{}{}
	}
}

// handOver waits for a piece, emits its results and keeps its problems.
func (p *pipeline[T]) handOver(piece *piece[T]) error {
	if !await(p.stopped, piece.ready) {
		return nil
	}
	for _, result := range piece.results {
		if err := p.emit(result); err != nil {
			return err
		}
	}
	source := piece.source
	for _, problem := range piece.problems {
		if source.problems++; source.problems == maxProblems+1 {
			problem.Message = fmt.Sprintf("there are more than %d problems here, and the rest are not listed; mend those first", maxProblems)
		}
		if source.problems <= maxProblems+1 && p.opts.Shard.holds(source.name()) {
			p.problems = append(p.problems, problem)
		}
	}
	if source.hasRecording() {
		p.reportProgress()
	}
	return nil
}

// measure returns the bytes to be read, or 0 where that is not known or nobody asks.
func (p *pipeline[T]) measure() (total int64) {
	for _, s := range p.sources {
		if s.isPipe || p.opts.Progress == nil {
			return 0
		}
		if s.Recording == "" {
			total += nominalRunSize
		} else if info, err := p.disk.Stat(s.Recording); err == nil {
			total += info.Size()
		}
	}
	return total
}

// nominalRunSize is what a run without a recording counts for in the progress. Measuring it would cost as much as reading it.
const nominalRunSize = 4 << 10

func (p *pipeline[T]) reportProgress() {
	switch done := p.bytesRead.Load(); {
	case p.opts.Progress == nil:
	case p.bytesTotal > 0:
		p.opts.Progress(min(done, p.bytesTotal), p.bytesTotal) // A file may have grown.
	default:
		p.opts.Progress(done, 0)
	}
}

// send, receive and await are the operations on channels, except that they give up and report false once the scan stops.

func send[V any](stopped <-chan struct{}, to chan<- V, value V) bool {
	select {
	case to <- value:
		return true
	case <-stopped:
		return false
	}
}

func receive[V any](stopped <-chan struct{}, from <-chan V) (value V, ok bool) {
	select {
	case value, ok = <-from:
	case <-stopped:
	}
	return value, ok && !isClosed(stopped)
}

// await waits for a signal to be closed. One that is nil needs no waiting.
func await(stopped, signal <-chan struct{}) bool {
	if signal != nil {
		receive(stopped, signal)
	}
	return !isClosed(stopped)
}

func isClosed(signal <-chan struct{}) bool {
	select {
	case <-signal:
		return true
	default:
		return false
	}
}
