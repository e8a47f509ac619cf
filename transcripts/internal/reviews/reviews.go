// Package reviews reads a feedback.json and decides which run each of its entries is about.
//
// Start at [Parse] and [File.Of]. An entry names its run by a path, and may add the iteration and a hash of what the
// reviewer saw. An entry is never given to a run that differs in either.
package reviews

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/rescore/rescore/transcripts"
	"github.com/rescore/rescore/transcripts/internal/jsonindex"
)

// File is a feedback.json. It is safe for concurrent use, and nil has no reviews.
type File struct {
	// Source names the file in problems.
	Source string
	// Iteration is the folder that the file lies in, if that is an iteration.
	Iteration string

	entries []*entry
	// byName lists each entry under its id and under its run_id.
	byName map[string][]*entry

	mu sync.Mutex
	// given holds the review that each run got, by the run's ID.
	given map[string]transcripts.Review
	// iterations are those of the runs that were read, as iterationKey names them.
	iterations map[string]bool
}

type entry struct {
	transcripts.Review
	written time.Time
	line    int
	order   int
	// ambiguous is set where the entry names no iteration, and runs of several have its run_id.
	ambiguous bool
	// named is set once the entry names a run, and current once it also describes that run's content.
	named, current bool
}

// Parse reads the JSON of a feedback.json. It returns nil where there is no list of reviews.
func Parse(document jsonindex.Value, source string) *File {
	list := document.Get("reviews")
	if !list.IsArray() {
		return nil
	}
	f := &File{Source: source, byName: map[string][]*entry{}, given: map[string]transcripts.Review{}, iterations: map[string]bool{}}
	for item := range list.Items() {
		if !item.Get("feedback").IsString() {
			continue
		}
		e := &entry{line: item.Line(), order: len(f.entries), Review: transcripts.Review{
			RunID: item.Get("run_id").Label(), Feedback: strings.TrimSpace(item.Get("feedback").Text()),
			Timestamp: item.Get("timestamp").Text(), ID: item.Get("id").Text(), Iteration: item.Get("iteration").Label(),
			Content: item.Get("content").Text(), Hash: item.Get("hash").Text(),
		}}
		// An entry with no readable time counts as the oldest.
		e.written, _ = time.Parse(time.RFC3339, e.Timestamp)
		f.entries = append(f.entries, e)
		for _, name := range slices.Compact([]string{e.ID, e.RunID}) {
			if name != "" {
				f.byName[name] = append(f.byName[name], e)
			}
		}
	}
	return f
}

// Withhold marks the reviews that name no iteration and whose run_id, up to any "#", runs of several iterations share.
func (f *File) Withhold(isShared func(runID string) bool) {
	for _, e := range f.entries {
		runID, _, _ := strings.Cut(e.RunID, "#")
		e.ambiguous = e.Iteration == "" && f.Iteration == "" && isShared(runID)
	}
}

// Of returns the latest comment on a run. It is known and empty where the reviewer was satisfied. A viewer may have
// shown copies of the run under other review ids, and then the comments on those are added. If the only reviews are of
// another recording of the run, Of adds a note to the run. The run must have its labels and its files already.
func (f *File) Of(run *transcripts.Run, copies ...string) transcripts.Maybe[string] {
	if f == nil {
		return transcripts.Maybe[string]{}
	}
	content := sync.OnceValue(run.ContentHash)
	isOutdated := func(e *entry) bool { return e.Content != "" && e.Hash != run.Hash && e.Content != content() }
	var named, current, latest []*entry
	for _, n := range namesOf(run, copies) {
		entries := slices.DeleteFunc(slices.Concat(f.byName[n.id], f.byName[n.reviewID]), func(e *entry) bool { return f.closeness(e, n) == unrelated })
		named = append(named, entries...)
		if entries = slices.DeleteFunc(entries, isOutdated); len(entries) > 0 {
			current = append(current, entries...)
			latest = append(latest, slices.MaxFunc(entries, func(a, b *entry) int {
				return cmp.Or(a.written.Compare(b.written), cmp.Compare(f.closeness(a, n), f.closeness(b, n)), cmp.Compare(a.order, b.order))
			}))
		}
	}

	f.mu.Lock()
	defer f.mu.Unlock()
	if key := iterationKey(run.Iteration); key != "" && !f.iterations[key] {
		f.iterations[strings.Clone(key)] = true
	}
	for _, e := range named {
		e.named, e.current = true, e.current || slices.Contains(current, e)
	}
	if len(latest) == 0 {
		if len(named) > 0 {
			run.Notes = append(run.Notes, "Its feedback is not used, because what the run said or produced has changed since it was reviewed.")
		}
		return transcripts.Maybe[string]{}
	}
	review := joined(latest)
	review.Run, review.RunID, review.Iteration = strings.Clone(run.ID), strings.Clone(run.ReviewID), strings.Clone(run.Iteration)
	review.ID = review.Run
	f.given[review.Run] = review
	return transcripts.Known(review.Feedback)
}

// name is one of the ways in which a reviewer may have known a run.
type name struct{ id, reviewID, iteration string }

func namesOf(run *transcripts.Run, copies []string) []name {
	names := []name{{run.ID, run.ReviewID, run.Iteration}}
	for _, reviewID := range copies {
		if reviewID != run.ReviewID {
			names = append(names, name{reviewID, reviewID, run.Iteration})
		}
	}
	return names
}

// joined returns the newest of the entries, with the comments of them all.
func joined(entries []*entry) transcripts.Review {
	var comments []string
	for _, e := range entries {
		if e.Feedback != "" && !slices.Contains(comments, e.Feedback) {
			comments = append(comments, e.Feedback)
		}
	}
	review := slices.MaxFunc(entries, func(a, b *entry) int { return a.written.Compare(b.written) }).Review
	review.Feedback = strings.Join(comments, "\n\n")
	return review
}

// closeness is how exactly an entry names a run.
type closeness int

const (
	unrelated closeness = iota
	byRunID
	byRunIDAndIteration
	byID
)

func (f *File) closeness(e *entry, run name) closeness {
	// An id starts at the folder that the page was made from, so the runs of two iterations can have the same one.
	if e.Iteration != "" && run.iteration != "" && iterationKey(e.Iteration) != iterationKey(run.iteration) {
		return unrelated
	}
	switch {
	case e.ID == run.id:
		return byID
	case e.RunID != run.id && e.RunID != run.reviewID:
		return unrelated
	case e.Iteration != "":
		if e.Iteration == run.iteration || e.Iteration == iterationKey(run.iteration) {
			return byRunIDAndIteration
		}
		return unrelated
	case e.RunID != run.id && (e.ambiguous || f.Iteration != "" && run.iteration != "" && f.Iteration != run.iteration):
		return unrelated
	}
	return byRunID
}

// iterationKey is the same for the ways to write one iteration: "2", "iteration-2" and "workspace/iteration-02".
func iterationKey(label string) string {
	if label == "" {
		return ""
	}
	name := path.Base(label)
	word := strings.TrimRight(name, "0123456789")
	if word == name || !slices.Contains([]string{"", "iteration", "iter"}, strings.ToLower(strings.TrimRight(word, "-_ "))) {
		return name
	}
	return cmp.Or(strings.TrimLeft(name[len(word):], "0"), "0")
}

// All returns the review that each run got, then the entries that no run got, as they were written.
// Call it after the last call of Of.
func (f *File) All() []transcripts.Review {
	if f == nil {
		return nil
	}
	all := slices.SortedFunc(maps.Values(f.given), func(a, b transcripts.Review) int { return transcripts.CompareNames(a.Run, b.Run) })
	for _, e := range f.entries {
		if !e.current {
			review := e.Review
			review.Iteration = cmp.Or(review.Iteration, f.Iteration)
			all = append(all, review)
		}
	}
	return all
}

// Unused reports the entries that name no run. It passes over those of iterations that were not read. It also passes
// over those that a review page made of a run's content, which cannot be mistyped, once the file has proved to be about
// this archive.
// Call it after the last call of Of.
func (f *File) Unused() []transcripts.Problem {
	var problems []transcripts.Problem
	fitsArchive := slices.ContainsFunc(f.entries, func(e *entry) bool { return e.named })
	for _, e := range f.entries {
		ofOtherIteration := e.Iteration != "" && len(f.iterations) > 0 && !f.iterations[iterationKey(e.Iteration)]
		if e.named || ofOtherIteration || fitsArchive && e.Content != "" && !e.ambiguous {
			continue
		}
		message := "the review of %.120q matches no run; check its run_id, or give the paths that were reviewed"
		if e.ambiguous {
			message = "the review of %.120q fits runs of several iterations; add its \"iteration\", or score one iteration"
		}
		problems = append(problems, transcripts.Problem{
			Position: transcripts.Position{Source: f.Source, Line: e.line}, Message: fmt.Sprintf(message, cmp.Or(e.RunID, e.ID)),
		})
	}
	return problems
}
