package archive

import (
	"context"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/rescore/rescore/internal/lists"
	"github.com/rescore/rescore/transcripts"
	"github.com/rescore/rescore/transcripts/internal/formats"
	"github.com/rescore/rescore/transcripts/internal/inorder"
)

// pipeline takes the runs of a scan's sources to the caller.
//
// A file is cut into parts, such as one log or a batch of rows. Each part is parsed, its runs are given ids, and the
// caller's work is done on them. Package inorder spreads that over the cores and keeps the order.
type pipeline[T any] struct {
	*scan
	work     func(*transcripts.Run) T
	kin      *formats.Kin
	progress *progress
}

// outcome is what the caller's work gave for some runs, and the problems that were met in reading them.
type outcome[T any] struct {
	results  []T
	problems []transcripts.Problem
}

// run emits every result in order, and returns the problems.
func (p *pipeline[T]) run(ctx context.Context, emit func(T) error) (problems []transcripts.Problem, err error) {
	for done := range inorder.Results(ctx, p.opts.Workers, tasksOf(p.sources), p.read) {
		for _, result := range done.results {
			if err := emit(result); err != nil {
				return nil, err
			}
		}
		problems = append(problems, done.problems...)
		p.progress.report()
	}
	p.progress.report()
	return problems, ctx.Err()
}

// tasksOf gives each recording a task. Runs that have none share one, since each takes less time than handing it over.
func tasksOf(sources []*source) (tasks [][]*source) {
	const mostInTask = 16
	for len(sources) > 0 {
		size := min(mostInTask, len(sources))
		if first := slices.IndexFunc(sources[:size], (*source).hasRecording); first >= 0 {
			size = max(first, 1)
		}
		tasks, sources = append(tasks, sources[:size]), sources[size:]
	}
	return tasks
}

func (s *source) hasRecording() bool { return s.Recording != "" || s.isPipe }

func (p *pipeline[T]) read(task []*source, jobs *inorder.Jobs[outcome[T]]) {
	if s := task[0]; !s.hasRecording() {
		p.progress.done.Add(nominalRunSize * int64(len(task)))
	} else if problems := s.guard(func() error { return p.readRecording(s, jobs) }); len(problems) > 0 {
		jobs.Start(p.steps(s, formats.Batch{Problems: problems}.AsPart()))
	}
	// A run folder is a run even if it has no recording, or if that gave nothing.
	bare := lists.Where(task, func(s *source) bool { return s.HasParts() && p.wants(s) && jobs.AwaitTurns() && s.runs == 0 })
	if len(bare) > 0 {
		jobs.Start(inorder.Steps[outcome[T]]{Prepare: func() {}, InTurn: func() {}, Finish: func() outcome[T] { return p.readBare(bare) }})
	}
}

// readBare takes the steps for runs without a recording. Each is alone in its source, and so has no turn to wait for.
func (p *pipeline[T]) readBare(sources []*source) (all outcome[T]) {
	for _, s := range sources {
		batch := p.parse(s, formats.Batch{Runs: []formats.Found{s.bareRun()}}.AsPart())
		p.register(s, &batch)
		done := p.workOn(s, batch)
		all.results, all.problems = append(all.results, done.results...), append(all.problems, done.problems...)
	}
	return all
}

func (p *pipeline[T]) readRecording(s *source, jobs *inorder.Jobs[outcome[T]]) error {
	in := p.input(s.Recording, s.name())
	in.Named, in.RowsOnly = s.Named, !p.wants(s)
	stream, size, err := p.open(s)
	if err != nil {
		return err
	}
	defer stream.Close()
	if in.Kin = p.kin; s.isPipe {
		in.Kin, in.Path = nil, ""
	}
	counted := &countedReader{Reader: stream, progress: p.progress}
	defer counted.skipTo(size)

	reader := formats.NewReader(in, counted, size, jobs.Drain)
	defer reader.Close()
	start := func(part formats.Part) bool { return jobs.Start(p.steps(s, part)) }
	if s.IsOneRun() {
		start(s.wholeRun(slices.Collect(reader.Parts)))
		jobs.AwaitTurns() // The parts may load from the file, so it must stay open.
	} else {
		reader.Parts(start)
	}
	s.passedOver = reader.PassedOver()
	return nil
}

// open returns a source's recording and its size, which is -1 for a pipe.
func (p *pipeline[T]) open(s *source) (stream io.ReadCloser, size int64, err error) {
	switch {
	case !s.isPipe:
		return p.disk.Open(s.Recording)
	case s.Recording != "":
		stream, err = os.Open(s.Recording)
		return stream, -1, err
	case p.opts.Stdin == nil:
		return nil, -1, io.ErrClosedPipe
	}
	return io.NopCloser(p.opts.Stdin), -1, nil
}

// steps is all that happens to one part of a source. A run's id depends on the runs before it in the file, so the short
// step that settles it is taken in turn.
func (p *pipeline[T]) steps(s *source, part formats.Part) inorder.Steps[outcome[T]] {
	var batch formats.Batch
	return inorder.Steps[outcome[T]]{
		Prepare: func() { batch = p.parse(s, part) },
		InTurn:  func() { p.register(s, &batch) },
		Finish:  func() outcome[T] { return p.workOn(s, batch) },
	}
}

// workOn does the work on what belongs to this shard of a batch. A row belongs to the shard of its own id.
func (p *pipeline[T]) workOn(s *source, batch formats.Batch) (done outcome[T]) {
	for _, found := range batch.Runs {
		s.identify(found.Run, found.Key)
		owner := s.name()
		if found.Row && found.Key != "" {
			owner = found.ID
		}
		if p.opts.Shard.holds(owner) {
			done.results = append(done.results, p.work(found.Run))
		}
	}
	if p.opts.Shard.holds(s.name()) {
		for _, problem := range batch.Problems {
			problem.Message = strings.Clone(problem.Message)
			done.problems = append(done.problems, problem)
		}
	}
	return done
}
