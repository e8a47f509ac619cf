// Package reviews reads feedback files, and decides which run each of their entries is about.
//
// Start at [Book]. An entry that the review page wrote has the run's identity, from [transcripts.Run.BlankReview].
// Those of skill-creator and of earlier releases have only a path, and names.go says which runs that can mean.
package reviews

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/rescore/rescore/internal/lists"
	"github.com/rescore/rescore/internal/subpath"
	"github.com/rescore/rescore/transcripts"
	"github.com/rescore/rescore/transcripts/internal/jsonindex"
)

// File is a feedback.json.
type File struct {
	// Source names the file in problems, and Dir is the absolute path of its folder.
	Source, Dir string
	Origin      Origin
	JSON        jsonindex.Value
}

// Origin says how a file was come by.
type Origin int

const (
	// Given is a file that the user named.
	Given Origin = iota + 1
	// Inside is a file under the paths, or in their iteration.
	Inside
	// Above is a file further up, which may well be about other runs that have the same names.
	Above
	// Beside is a file in an iteration that is not being read. It may be a download that covers several.
	Beside
)

// Book is all the feedback of one scan. It is safe for concurrent use.
type Book struct {
	entries []*entry
	// index lists each entry under every name and hash that it has for its run.
	index map[string][]*entry
	// bases has the iteration of each source's Base. With scopes and iterations, it says what is being read.
	bases              map[string]string
	scopes, iterations map[string]bool

	mu sync.Mutex
	// given holds the review of each run that has one, by the run's ID.
	given map[string]transcripts.Review
}

type entry struct {
	transcripts.Review
	file        *File
	written     time.Time
	line, order int
	// ambiguous is set where the entry's run_id fits runs of several iterations.
	ambiguous bool
	// used is set once the entry proves to be about a run, as that is or as it was.
	used bool
	// foreign is set once the entry proves to have the name of an unreviewed run and not its place. It may be about
	// another prompt, or another skill's run.
	foreign bool
}

func (e *entry) scope() string {
	scope, _, _ := strings.Cut(e.Place, "-")
	return scope
}

// NewBook reads the entries of the files, and prepares the sources for [Source.Give]. The skill may be empty.
func NewBook(skill string, files []File, sources []*Source) *Book {
	b := &Book{
		index: map[string][]*entry{}, given: map[string]transcripts.Review{},
		bases: map[string]string{}, scopes: map[string]bool{}, iterations: map[string]bool{},
	}
	for _, s := range sources {
		s.join(b, skill)
	}
	for i := range files {
		b.add(&files[i])
	}
	b.markAmbiguous(sources)
	return b
}

// add passes over a file that is only about its own iteration, where that is not read, so that no download repeats it.
func (b *Book) add(file *File) {
	entries := slices.Concat(file.read("reviews"), file.read("withdrawn"))
	if file.Origin == Beside && len(lists.Without(entries, b.isOfOtherIteration)) == 0 {
		return
	}
	for _, e := range entries {
		e.order, b.entries = len(b.entries), append(b.entries, e)
		for _, key := range keysOf(&e.Review) {
			b.index[key] = append(b.index[key], e)
		}
	}
}

func (f *File) read(list string) (entries []*entry) {
	for item := range f.JSON.Get(list).Items() {
		e := &entry{file: f, line: item.Line(), Review: transcripts.Review{
			RunID: item.Get("run_id").Label(), Feedback: strings.TrimSpace(item.Get("feedback").Text()),
			Timestamp: item.Get("timestamp").Text(), ID: item.Get("id").Text(), Iteration: item.Get("iteration").Label(),
			Content: item.Get("content").Text(), Hash: item.Get("hash").Text(), Place: item.Get("place").Text(),
			Withdrawn: list == "withdrawn",
		}}
		if f.Origin == Beside {
			e.Iteration = cmp.Or(e.Iteration, filepath.Base(f.Dir))
		}
		for key := range item.Get("identity").Items() {
			e.Identity = append(e.Identity, key.Text())
		}
		// An entry with no readable time counts as the oldest.
		e.written, _ = time.Parse(time.RFC3339, e.Timestamp)
		if e.Withdrawn || item.Get("feedback").IsString() {
			entries = append(entries, e)
		}
	}
	return entries
}

func keysOf(review *transcripts.Review) []string {
	keys := append([]string{review.RunID, review.ID, review.Content, review.Hash, review.Place}, review.Identity...)
	return slices.DeleteFunc(keys, isEmpty)
}

// Give sets a run's ReviewID, ReviewScope and Feedback. Row tells the run from the others of its source, and is empty
// where it is the only one. The run must have its labels and its files already.
//
// The newest entry counts. A viewer may have shown copies of the run under other names, and their comments are added.
func (s *Source) Give(run *transcripts.Run, row string) {
	run.ReviewID, run.ReviewScope = s.names[0], s.scope
	if run.Prompt.Value == "" {
		run.ReviewScope += s.project
	}
	if row != "" {
		run.ReviewID += "#" + strings.ReplaceAll(row, "/", "-")
	}
	b := s.book
	if len(b.entries) == 0 {
		return
	}
	review := run.BlankReview()
	var candidates []*entry
	for _, key := range append(keysOf(&review), s.names[1:]...) {
		candidates = append(candidates, b.index[key]...)
	}
	byFit := lists.Index(candidates, func(e *entry) fit { return s.fit(e, &review) })

	b.mu.Lock()
	defer b.mu.Unlock()
	own := slices.Concat(byFit[current], byFit[changed])
	switch {
	case len(own) == 0:
		for _, e := range byFit[namesake] {
			e.foreign = true
		}
		return
	case newest(own).Withdrawn: // It holds for a new recording too, which an older entry without content would fit.
		review.Withdrawn, review.Timestamp = true, newest(own).Timestamp
	case byFit[current] != nil && !newest(byFit[current]).Withdrawn:
		review.Feedback, review.Timestamp = s.comments(byFit[current]), newest(byFit[current]).Timestamp
		run.Feedback = transcripts.Known(review.Feedback)
	default:
		review = newest(own).Review
		review.Outdated = true
		run.Notes = append(run.Notes, "Its feedback is not used, because what the run said or produced has changed since it was reviewed.")
	}
	for _, e := range own {
		e.used = true
	}
	review.Run = run.ID
	b.given[run.ID] = review
}

// fit is how an entry stands to a run.
type fit int

const (
	unrelated fit = iota
	// namesake is for an entry about another run of the same name.
	namesake
	// changed is for an entry about another recording of the run.
	changed
	current
)

func (s *Source) fit(e *entry, run *transcripts.Review) fit {
	if s.isRuledOut(e) && !s.isCopiedFrom(e, run) {
		return unrelated
	}
	hasIdentity := slices.ContainsFunc(e.Identity, func(key string) bool { return slices.Contains(run.Identity, key) })
	hasContent := e.Content == run.Content || e.Hash == run.Hash
	isNamed := s.isNamedBy(e, run)
	switch {
	case hasIdentity, hasContent && s.mayBeNamedBy(e, run), isNamed && e.Content == "":
		return current
	case s.hasPlace(e, run, isNamed):
		return changed
	case isNamed:
		return namesake
	}
	return unrelated
}

// hasPlace reports an entry that is about another recording of the run, given that it is not about this one.
func (s *Source) hasPlace(e *entry, run *transcripts.Review, isNamed bool) bool {
	isInArchive := e.file.Origin != Given || subpath.Within(e.file.Dir, s.workspace)
	switch {
	case e.Place == "": // Its name is all that it has.
		return isNamed
	case !isInArchive: // Another skill's runs may have the same names.
		return e.Place == run.Place
	case run.RunID != s.names[0]: // A row's number passes to another prompt when a row is put above it.
		return e.Place == run.Place || isNamed && strings.HasSuffix(e.Place, run.Place[strings.LastIndexByte(run.Place, '-'):])
	}
	return e.Place == run.Place || isNamed
}

// newest returns the entry that was written last. Without times, that is one that names its iteration, else the last read.
func newest(entries []*entry) *entry {
	return slices.MaxFunc(entries, func(a, b *entry) int {
		return cmp.Or(a.written.Compare(b.written), cmp.Compare(min(len(a.Iteration), 1), min(len(b.Iteration), 1)), a.order-b.order)
	})
}

// comments joins the newest comment on the source and on each of its copies.
func (s *Source) comments(entries []*entry) string {
	nameOf := func(e *entry) int { return max(0, slices.Index(s.names, e.RunID)) }
	comments := lists.Distinct(lists.Group(lists.SortedBy(entries, nameOf), nameOf), func(named []*entry) string { return newest(named).Feedback })
	return strings.Join(slices.DeleteFunc(comments, isEmpty), "\n\n")
}

func isEmpty(text string) bool { return text == "" }

// All returns the review of each run that has one, then the entries that are about no run that was read and still stand.
// Call it after the last call of Give.
func (b *Book) All() []transcripts.Review {
	all := slices.SortedFunc(maps.Values(b.given), func(x, y transcripts.Review) int { return transcripts.CompareNames(x.Run, y.Run) })
	for _, e := range b.entries {
		review := e.Review
		review.Iteration = cmp.Or(review.Iteration, b.bases[e.file.Dir])
		withdraws := func(later *entry) bool {
			isSameRun := later.Iteration == review.Iteration && (e.Content == "" || e.Content == later.Content)
			return later.Withdrawn && isSameRun && later.written.After(e.written)
		}
		if !e.used && !slices.ContainsFunc(b.index[e.RunID], withdraws) {
			all = append(all, review)
		}
	}
	return all
}

// Problems reports the entries that fit several runs, and those of a given file that fit none and may be mistyped.
// Call it after the last call of Give.
func (b *Book) Problems() (problems []transcripts.Problem) {
	fitsArchive := slices.ContainsFunc(b.entries, func(e *entry) bool { return e.used || b.scopes[e.scope()] })
	for _, e := range b.entries {
		message := "the review of %.120q matches no run; check its run_id, or give the paths that were reviewed"
		isFromPage := e.Content != ""
		switch {
		case e.ambiguous && e.ID == "":
			message = "the review of %.120q fits runs of several iterations; add its \"iteration\", or score one iteration"
		case e.used, e.Withdrawn, e.file.Origin != Given, b.isOfOtherIteration(e):
			continue
		case e.foreign:
			message = "the review of %.120q matches no run: the run of that name has other content, and its prompt, skill or folder " +
				"is different or unknown; review it again, or remove the entry"
		case isFromPage && fitsArchive:
			continue
		}
		problems = append(problems, transcripts.Problem{
			Position: transcripts.Position{Source: e.file.Source, Line: e.line}, Message: fmt.Sprintf(message, cmp.Or(e.RunID, e.ID)),
		})
	}
	return problems
}
