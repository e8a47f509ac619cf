package reviews

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rescore/rescore/transcripts"
	"github.com/rescore/rescore/transcripts/internal/jsonindex"
)

// readSecondIteration reads the one run of a workspace from the folder iteration-2, with a given file of these entries.
func readSecondIteration(workspace, answer, entries string) (*transcripts.Run, *Book) {
	base := filepath.FromSlash("/" + workspace + "/iteration-2")
	source := &Source{ID: "a/with_skill", Path: filepath.Join(base, "a", "with_skill"), Base: base, BaseIsIteration: true, Iteration: "iteration-2"}
	file := File{Source: "feedback.json", Origin: Given, JSON: jsonindex.Parse(`{"reviews":[` + entries + `]}`)}
	book := NewBook("", []File{file}, []*Source{source})
	run := &transcripts.Run{ID: source.ID, Hash: "of " + answer, Answer: transcripts.Known(answer)}
	run.Labels = transcripts.Labels{Case: "a", Arm: "with_skill", Repeat: "1", Iteration: source.Iteration}
	run.Prompt = transcripts.Known("Where to?")
	source.Give(run, "")
	return run, book
}

// pageEntry is what a review page writes, but for the names, which a test replaces to show that they do not matter.
func pageEntry(workspace, answer, runID string) string {
	run, _ := readSecondIteration(workspace, answer, "")
	review := run.BlankReview()
	review.Feedback, review.RunID, review.ID = "seen", runID, runID
	entry, _ := json.Marshal(review)
	return string(entry)
}

func TestWhichReviewARunGets(t *testing.T) {
	unreviewed, _ := readSecondIteration("trips", "Porto", "")
	for name, c := range map[string]struct {
		entries, want   string
		notes, problems int
	}{
		"a file of version 1, made from the folder above": {
			entries: `{"run_id":"a-with_skill","id":"iteration-1/a/with_skill","iteration":"iteration-1","feedback":"first"},
				{"run_id":"a-with_skill","id":"iteration-2/a/with_skill","iteration":"iteration-2","feedback":"second"}`,
			want: "second",
		},
		"the same id in another iteration": {entries: `{"run_id":"a-with_skill","id":"a/with_skill","iteration":"iteration-1","feedback":"first"}`},
		"an iteration as a number":         {entries: `{"run_id":"a-with_skill","iteration":2,"feedback":"second"}`, want: "second"},
		"a typo in this iteration":         {entries: `{"run_id":"b-with_skill","iteration":"2","feedback":"lost"}`, problems: 1},
		"the newer of two": {
			entries: `{"run_id":"a-with_skill","feedback":"new","timestamp":"2026-03-02T09:00:00Z"},
				{"id":"a/with_skill","feedback":"old","timestamp":"2026-03-02T10:00:00+08:00"}`,
			want: "new",
		},
		"the last of two with no time": {entries: `{"run_id":"a-with_skill","feedback":"old"},{"run_id":"a-with_skill","feedback":"new"}`, want: "new"},
		"graded again": {
			entries: fmt.Sprintf(`{"run_id":"a-with_skill","feedback":"kept","hash":"before","content":%q}`, unreviewed.ContentHash()),
			want:    "kept",
		},
		"a page's entry for a case that was not read": {
			entries: `{"run_id":"b-with_skill","feedback":"other","content":"b"},{"run_id":"a-with_skill","feedback":"own"}`, want: "own",
		},
		"a page's file of another archive":    {entries: `{"run_id":"b-with_skill","feedback":"other","content":"b"}`, problems: 1},
		"recorded again":                      {entries: `{"run_id":"a-with_skill","feedback":"stale","hash":"before","content":"other"}`, notes: 1},
		"the identity, in a renamed folder":   {entries: pageEntry("renamed", "Porto", "elsewhere"), want: "seen"},
		"the place, with other content":       {entries: pageEntry("trips", "Faro", "elsewhere"), notes: 1},
		"another skill's run of the one name": {entries: pageEntry("recipes", "Soup", "a-with_skill"), problems: 1},
	} {
		run, book := readSecondIteration("trips", "Porto", c.entries)
		if got := run.Feedback; got.Value != c.want || got.Known != (c.want != "") || len(run.Notes) != c.notes || len(book.Problems()) != c.problems {
			t.Errorf("%s: got %+v, notes %q, problems %v", name, got, run.Notes, book.Problems())
		}
	}
}

func TestAllKeepsTheEntriesThatNoRunGot(t *testing.T) {
	_, book := readSecondIteration("trips", "Porto", `{"run_id":"a-with_skill","iteration":"iteration-1","feedback":"first"},
		{"run_id":"a-with_skill","feedback":"replaced"},
		{"run_id":"a-with_skill","feedback":"second","timestamp":"2026-03-02T09:00:00Z"}`)
	var got []string
	for _, review := range book.All() {
		got = append(got, fmt.Sprintf("%s,%s,%s,%s", review.Run, review.Iteration, review.Feedback, review.Timestamp))
	}
	if got := strings.Join(got, " "); got != "a/with_skill,iteration-2,second,2026-03-02T09:00:00Z ,iteration-1,first," {
		t.Errorf("got %s", got)
	}
}
