package reviews

import (
	"fmt"
	"strings"
	"testing"

	"github.com/rescore/rescore/transcripts"
	"github.com/rescore/rescore/transcripts/internal/jsonindex"
)

// secondIteration is a run as it is read from the folder iteration-2.
func secondIteration() *transcripts.Run {
	run := &transcripts.Run{ID: "a/with_skill", Hash: "now", Answer: transcripts.Known("Porto")}
	run.ReviewID, run.Iteration = "a-with_skill", "iteration-2"
	return run
}

func parseEntries(entries string) *File {
	return Parse(jsonindex.Parse(`{"reviews":[`+entries+`]}`), "feedback.json")
}

func TestWhichReviewARunGets(t *testing.T) {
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
			entries: fmt.Sprintf(`{"run_id":"a-with_skill","feedback":"kept","hash":"before","content":%q}`, secondIteration().ContentHash()),
			want:    "kept",
		},
		"a page's entry for a case that was not read": {
			entries: `{"run_id":"b-with_skill","feedback":"other","content":"b"},{"run_id":"a-with_skill","feedback":"own"}`, want: "own",
		},
		"a page's file of another archive": {entries: `{"run_id":"b-with_skill","feedback":"other","content":"b"}`, problems: 1},
		"recorded again":                   {entries: `{"run_id":"a-with_skill","feedback":"stale","hash":"before","content":"other"}`, notes: 1},
	} {
		file, run := parseEntries(c.entries), secondIteration()
		got := file.Of(run)
		if got.Value != c.want || got.Known != (c.want != "") || len(run.Notes) != c.notes || len(file.Unused()) != c.problems {
			t.Errorf("%s: got %+v, notes %q, problems %v", name, got, run.Notes, file.Unused())
		}
	}
}

func TestAllKeepsTheEntriesThatNoRunGot(t *testing.T) {
	file := parseEntries(`{"run_id":"a-with_skill","iteration":"iteration-1","feedback":"first"},
		{"run_id":"a-with_skill","feedback":"replaced"},
		{"run_id":"a-with_skill","feedback":"second","timestamp":"2026-03-02T09:00:00Z"}`)
	file.Of(secondIteration())
	var got []string
	for _, review := range file.All() {
		got = append(got, fmt.Sprintf("%s,%s,%s,%s", review.Run, review.Iteration, review.Feedback, review.Timestamp))
	}
	if got := strings.Join(got, " "); got != "a/with_skill,iteration-2,second,2026-03-02T09:00:00Z ,iteration-1,first," {
		t.Errorf("got %s", got)
	}
}
