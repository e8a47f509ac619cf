package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"

	"github.com/rescore/rescore/rules"
	"github.com/rescore/rescore/transcripts"
	"github.com/rescore/rescore/transcripts/archive"
)

// Options say which runs to score. The zero value scores all the suite's own runs, with no observations.
type Options struct {
	// Paths are files, folders, globs, or "-" for Stdin. They replace the suite's runs.
	Paths []string
	Stdin io.Reader
	// Where is an expression that selects runs. A run that it cannot decide is a problem.
	Where string
	// Feedback is a feedback.json whose reviews replace those in the archive.
	Feedback string
	Shard    archive.Shard
	// Workers is how many runs are scored at once. Zero means one for each core.
	Workers      int
	Observations rules.Observations
	// Progress, if set, is told how many bytes of the archive are read. Total is 0 where it is not known.
	Progress func(done, total int64)
	// Inspect, if set, sees each recording beside its score. It is called concurrently, and must keep neither.
	Inspect func(*transcripts.Run, *Run)
	// RevealSecrets leaves credentials in the results. Rules and Inspect see the real recording in any case.
	RevealSecrets bool
	// Sparse leaves out a run's verdicts on the rules of other cases, so that time and memory grow only with the
	// verdicts that apply. The caller must then read verdicts with [Run.Verdict] or [Run.EachVerdict].
	Sparse bool
}

func (o *Options) forArchive(suite *rules.Suite) archive.Options {
	options := suite.Archive
	if len(o.Paths) > 0 {
		options.Paths = o.Paths
	}
	options.Stdin, options.Feedback, options.Shard, options.Workers, options.Progress = o.Stdin, o.Feedback, o.Shard, o.Workers, o.Progress
	options.Skill = suite.Skill
	return options
}

// Walk calls work, in parallel, on each run that the options select, and emit on what it returns, in the runs' order.
func Walk[T any](ctx context.Context, suite *rules.Suite, options Options, work func(*transcripts.Run) T, emit func(T) error) (archive.Summary, error) {
	return walkUnpriced(ctx, suite, options, func(run *transcripts.Run) T { return work(suite.Priced(run)) }, emit)
}

const undecidedWhere = `--where cannot tell whether to select this run, so it was left out: %v; test for that first, as in recorded("tokens") and …`

// walkUnpriced gives work each run as it was recorded, without the cost that the suite's prices would add.
func walkUnpriced[T any](ctx context.Context, suite *rules.Suite, options Options, work func(*transcripts.Run) T, emit func(T) error) (archive.Summary, error) {
	reading := options.forArchive(suite)
	if len(reading.Paths) == 0 {
		return archive.Summary{}, errors.New("no recordings were named; give a PATH, or add `runs:` to the suite")
	}
	if options.Where == "" {
		return archive.Scan(ctx, reading, work, emit)
	}
	where, err := suite.Compile("--where", options.Where)
	if err != nil {
		return archive.Summary{}, err
	}
	var mutex sync.Mutex
	var undecided []transcripts.Problem
	summary, err := archive.Scan(ctx, reading, func(run *transcripts.Run) *T {
		selected, unknown := where.Holds(run, options.Observations)
		if selected {
			return new(work(run))
		}
		mutex.Lock()
		defer mutex.Unlock()
		if unknown != nil {
			undecided = append(undecided, transcripts.Problem{Position: run.Position, Message: fmt.Sprintf(undecidedWhere, unknown)})
		}
		return nil
	}, func(value *T) error {
		if value == nil {
			return nil
		}
		return emit(*value)
	})
	summary.Problems = append(summary.Problems, undecided...)
	sortProblems(summary.Problems)
	return summary, err
}

func sortProblems(problems []transcripts.Problem) {
	slices.SortFunc(problems, func(a, b transcripts.Problem) int {
		return cmp.Or(a.Compare(b.Position), strings.Compare(a.Message, b.Message))
	})
}
