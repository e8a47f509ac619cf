package archive

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"

	"github.com/rescore/rescore/internal/lists"
	"github.com/rescore/rescore/transcripts"
	"github.com/rescore/rescore/transcripts/internal/formats"
	"github.com/rescore/rescore/transcripts/internal/reviews"
	"github.com/rescore/rescore/transcripts/internal/storage"
	"github.com/rescore/rescore/transcripts/internal/workspace"
)

// Scan reads every run under opts.Paths. It calls work on each, several at once, and emit on the results one at a
// time, in the order of the runs' positions and indexes, whatever the number of workers or the order of the paths.
//
// What cannot be read is in the summary's problems. The error is for options that cannot be followed, the end of the
// context, or emit's own.
func Scan[T any](ctx context.Context, opts Options, work func(*transcripts.Run) T, emit func(T) error) (Summary, error) {
	s, err := prepare(opts)
	if err != nil {
		return Summary{}, err
	}
	p := &pipeline[T]{scan: s, work: work, kin: s.newKin(), progress: s.newProgress()}
	problems, err := p.run(ctx, emit)
	if err != nil {
		return Summary{}, err
	}
	summary := s.summarize(problems)
	if opts.Account != nil {
		s.account()
	}
	return summary, nil
}

// scan is an archive that has been surveyed and is ready to be read.
type scan struct {
	opts    Options
	layout  *layout
	disk    *storage.FS
	survey  *workspace.Tree
	sources []*source
	reviews *reviews.Book
}

func prepare(opts Options) (s *scan, err error) {
	if opts.Workers <= 0 {
		opts.Workers = runtime.GOMAXPROCS(0)
	}
	s = &scan{opts: opts, disk: new(storage.FS)}
	if s.layout, err = parseLayout(opts.Layout); err != nil {
		return nil, err
	}
	if shard := opts.Shard; shard != (Shard{}) && (shard.Index < 1 || shard.Index > shard.Count) {
		return nil, fmt.Errorf("there is no shard %d of %d", shard.Index, shard.Count)
	}
	found, err := resolve(s.disk, opts.Paths)
	if err != nil {
		return nil, err
	}
	s.survey = workspace.Survey(s.request(found))
	if s.survey.Doubt != nil && !strings.Contains(opts.Layout, "{case}") && !strings.Contains(opts.Layout, "{arm}") {
		return s, askForLayout(s.survey.Root, s.survey.Doubt)
	}
	s.label()
	for _, path := range found.pipes {
		s.sources = append(s.sources, newPipe(path))
	}
	slices.SortStableFunc(s.sources, func(a, b *source) int { return a.Compare(b.Position) })
	return s, s.readReviews()
}

func (s *scan) request(found paths) workspace.Request {
	request := workspace.Request{
		Root: workspace.Root(found.root), Starts: found.starts, Disk: s.disk, Ignored: map[string]bool{}, Workers: s.opts.Workers,
		Sniff: func(path string) string { return formats.Sniff(s.input(path, filepath.Base(path))) },
	}
	realRoot := workspace.RealPath(found.root)
	for _, path := range append([]string{s.opts.Feedback}, s.opts.Ignore...) {
		if absolute, err := filepath.Abs(path); err == nil && path != "" {
			request.Ignored[absolute] = true
			// The file and the archive may have been named through different links.
			if inside, err := filepath.Rel(realRoot, workspace.RealPath(absolute)); err == nil {
				request.Ignored[filepath.Join(found.root, inside)] = true
			}
		}
	}
	if l := s.layout; l != nil && l.namesText() {
		request.AnswerPerFolder = l.namesOneFile()
		request.IsAnswer = func(path string) bool {
			_, fits := l.match(filepath.ToSlash(found.root), filepath.ToSlash(path), "")
			return fits
		}
	}
	return request
}

func (s *scan) input(path, name string) *formats.Input {
	return &formats.Input{Path: path, Source: name, FS: s.disk, Fields: formats.Fields(s.opts.Fields), Roles: s.opts.Roles}
}

func (s *scan) newKin() *formats.Kin {
	recorded := lists.Where(s.sources, func(source *source) bool { return source.Recording != "" })
	return formats.NewKin(s.disk, string(s.survey.Root), lists.Map(recorded, func(source *source) string { return source.Recording }))
}

// summarize adds what the survey met to the problems of reading. Each problem and each file belongs to one shard.
func (s *scan) summarize(problems []transcripts.Problem) Summary {
	summary, shard := Summary{Problems: problems, Reviews: s.reviews.All()}, s.opts.Shard
	for _, problem := range slices.Concat(s.survey.Problems, s.unreadAmongLogs(), s.reviews.Problems()) {
		if shard.holds(problem.Source) {
			summary.Problems = append(summary.Problems, problem)
		}
	}
	for entry := range s.survey.Entries {
		if entry.Use == "" && shard.holds(s.survey.Root.Source(entry.Path)) {
			summary.PassedOver++
		}
	}
	for _, source := range s.sources {
		if source.passedOver && shard.holds(source.name()) {
			summary.PassedOver++
		}
	}
	slices.SortFunc(summary.Problems, func(a, b transcripts.Problem) int {
		return cmp.Or(a.Compare(b.Position), strings.Compare(a.Message, b.Message))
	})
	summary.Problems = slices.Compact(summary.Problems)
	return summary
}

func (s Shard) holds(name string) bool {
	return s.Count <= 1 || xxhash.Sum64String(name)%uint64(s.Count) == uint64(s.Index-1)
}

// Parse reads one recording from memory. Any problem with it is an error.
func Parse(data []byte) (*transcripts.Run, error) {
	var runs []*transcripts.Run
	summary, err := Scan(context.Background(), Options{Paths: []string{"-"}, Stdin: bytes.NewReader(data), Workers: 1},
		func(run *transcripts.Run) *transcripts.Run { return run },
		func(run *transcripts.Run) error {
			runs = append(runs, run)
			return nil
		})
	switch {
	case err != nil:
		return nil, err
	case len(summary.Problems) > 0:
		return nil, errors.New(summary.Problems[0].Message)
	case len(runs) != 1:
		return nil, fmt.Errorf("the recording holds %d runs, not one", len(runs))
	}
	return runs[0], nil
}
