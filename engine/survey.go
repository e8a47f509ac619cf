package engine

import (
	"cmp"
	"context"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/rescore/rescore/rules"
	"github.com/rescore/rescore/transcripts"
)

// Survey is what an archive holds, for someone about to write a suite for it.
type Survey struct {
	// Results has the runs, with no rules or verdicts, and the problems.
	Results *Results `json:"-"`
	// Each list counts runs, the commonest first. Files are base names.
	Formats    []Count `json:"formats"`
	Cases      []Count `json:"cases"`
	Arms       []Count `json:"arms"`
	Iterations []Count `json:"iterations"`
	Skills     []Count `json:"skills"`
	Tools      []Count `json:"tools"`
	Files      []Count `json:"files"`
	// Recorded counts the runs that carry each of turns, answer, calls, files, tokens, seconds, cost, steps, failed,
	// score and grades.
	Recorded map[string]int `json:"recorded"`
}

// Count is how many runs have something.
type Count struct {
	Name string `json:"name"`
	Runs int    `json:"runs"`
}

// TakeSurvey reads an archive as the suite says, and counts what is in it.
func TakeSurvey(ctx context.Context, suite *rules.Suite, options Options) (*Survey, error) {
	s := &Survey{Recorded: map[string]int{}}
	var mutex sync.Mutex
	counts := map[item]int{}
	options.Inspect = func(recording *transcripts.Run, run *Run) {
		items := s.itemsOf(recording, run)
		mutex.Lock()
		defer mutex.Unlock()
		for had := range items {
			counts[item{had.list, strings.Clone(had.name)}]++
		}
		s.countFacts(recording)
	}
	var err error
	s.Results, err = Score(ctx, suite, options)
	for _, it := range slices.SortedFunc(maps.Keys(counts), func(a, b item) int {
		return cmp.Or(counts[b]-counts[a], transcripts.CompareNames(a.name, b.name))
	}) {
		*it.list = append(*it.list, Count{it.name, counts[it]})
	}
	return s, err
}

// item is a name in one of a survey's lists.
type item struct {
	list *[]Count
	name string
}

func (s *Survey) itemsOf(recording *transcripts.Run, run *Run) map[item]bool {
	items := map[item]bool{{&s.Formats, run.Format}: true, {&s.Cases, run.Case}: true, {&s.Arms, run.Arm}: true, {&s.Iterations, run.Iteration}: true}
	delete(items, item{&s.Iterations, ""})
	for _, skill := range run.Skills {
		items[item{&s.Skills, skill}] = true
	}
	for i := range recording.Calls.Value {
		items[item{&s.Tools, recording.Calls.Value[i].Name}] = true
	}
	for _, file := range recording.Files.Value {
		items[item{&s.Files, path.Base(strings.ReplaceAll(file.Path, `\`, "/"))}] = true
	}
	return items
}

func (s *Survey) countFacts(r *transcripts.Run) {
	for fact, known := range map[string]bool{
		"turns": r.Turns.Known, "answer": r.Answer.Known, "calls": r.Calls.Known, "files": r.Files.Known, "tokens": r.Tokens.Total.Known,
		"seconds": r.Seconds.Known, "cost": r.Cost.Known, "steps": r.Steps.Known, "failed": r.Failed.Known, "score": r.Score.Known,
		"grades": r.Grades.Known,
	} {
		if known {
			s.Recorded[fact]++
		}
	}
}
