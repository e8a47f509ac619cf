package page

import (
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/rescore/rescore/engine"
	"github.com/rescore/rescore/internal/analysis"
	"github.com/rescore/rescore/transcripts"
)

func wantAll(t *testing.T, got string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(got, part) {
			t.Errorf("missing %q", part)
		}
	}
}

func TestRecordedTextIsEscaped(t *testing.T) {
	html := hostileSample().html(t, DefaultBudget())
	wantAll(t, html, "marker-7")
	for _, markup := range []string{"<img", "<!--", `href="javascript`} {
		if strings.Contains(html, markup) {
			t.Errorf("the page holds %q", markup)
		}
	}
}

func TestOrderOfAddingChangesNothing(t *testing.T) {
	s := manyRuns(200)
	random := rand.New(rand.NewPCG(1, 2))
	for range 10 {
		budget := Budget{Listings: random.IntN(80_000), Full: random.IntN(400_000), Abridged: random.IntN(400_000)}
		p := New(budget, false)
		var workers sync.WaitGroup
		for _, i := range random.Perm(len(s.recordings)) {
			workers.Go(func() { p.Add(&s.recordings[i], &s.results.Runs[i]) })
		}
		workers.Wait()
		if s.write(t, p) != s.html(t, budget) {
			t.Fatalf("the page depends on the order within %+v", budget)
		}
	}
}

func TestBudgetPrefersFailuresAndSaysWhatItLeftOut(t *testing.T) {
	s := manyRuns(400)
	s.results.Runs[398].Feedback = new("")
	budget := Budget{Listings: 60_000, Full: 400_000, Abridged: 200_000}
	html := s.html(t, budget)
	if got := strings.Count(html, `"marks":[[`); got != 40 {
		t.Errorf("%d failing conversations, want all 40", got)
	}
	if limit := len(newSample().html(t, budget)) + budget.Listings + budget.Full + budget.Abridged + 400*1000; len(html) > limit {
		t.Errorf("%d bytes, want at most %d", len(html), limit)
	}
	wantAll(t, html, "Cut short: ", "Listed with no conversation: ", "Not listed: ", "400 runs · 200 cases",
		`"otherReviews":[{"run_id":"case-199-without_skill","feedback":""`)
	if strings.Contains(s.html(t, DefaultBudget()), `id="left-out"`) {
		t.Error("a page with room for everything says that it left something out")
	}
}

func TestAddKeepsNothingOfItsArguments(t *testing.T) {
	s, scratch := twoArms(), twoArms()
	p := New(DefaultBudget(), false)
	for i := range scratch.recordings {
		p.Add(&scratch.recordings[i], &scratch.results.Runs[i])
		clear(scratch.recordings[i].Turns.Value)
		clear(scratch.results.Runs[i].Verdicts)
		scratch.results.Runs[i] = engine.Run{}
	}
	if s.write(t, p) != s.html(t, DefaultBudget()) {
		t.Error("the page changed with its arguments")
	}
}

func TestTextIsCutOnlyWhenTheBudgetIsSpent(t *testing.T) {
	s := newSample()
	for _, name := range []string{"a", "b"} {
		recording, _ := s.add("iteration-1", name, "with_skill", "Done.")
		recording.Calls.Value[0].Output = transcripts.Plain(strings.Repeat("x", 1<<20) + "end of " + name)
	}
	wantAll(t, s.html(t, DefaultBudget()), "end of a", "end of b", `"cut":0`)

	// There is room for one whole output, and the other run still gets its trimmed conversation.
	html := s.html(t, Budget{Listings: 1 << 20, Full: 1600 << 10})
	wantAll(t, html, "end of a", "Cut short: 1 conversation.", `id="conversation-1"`)
	if strings.Contains(html, "end of b") {
		t.Error("the page is over its budget")
	}
}

func sketchCharts(c comparison) string {
	var lines []string
	for _, chart := range slices.Concat(c.Rows...) {
		line := chart.Title + " " + chart.Change
		for _, b := range chart.Bars {
			line += fmt.Sprintf(" | %s: %s %.0f", b.Arm, b.Value, b.Length)
		}
		lines = append(lines, line+" | "+chart.Basis)
	}
	return strings.Join(lines, "\n")
}

// On its own cases the skill looks cheaper, because only it ran the cheap one.
func TestComparisonIsOverSharedCases(t *testing.T) {
	s := newSample()
	for _, r := range []struct {
		name, arm, reply string
		tokens           int
		graded           bool
	}{{"a", "with_skill", "Fine.", 1140, true}, {"a", "without_skill", "Where? When?", 1000, false}, {"cheap", "with_skill", "Where? When?", 60, false}} {
		_, run := s.add("iteration-1", r.name, r.arm, r.reply)
		run.Tokens, run.Grades = new(r.tokens), []transcripts.Grade{{Text: "good", Passed: new(r.graded)}}
	}
	c := comparisonOf(&s.results)
	want := `Pass rate +50 points | with_skill: 100% 100 | without_skill: 50% 50 | on 1 shared case
Recorded grades  | with_skill: 1/1 100 | without_skill: 0/1 0 | on 1 shared case
Tokens +14% | with_skill: 1,140 100 | without_skill: 1,000 88 | on 1 shared case`
	if got := sketchCharts(c); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
	if compared, err := analysis.Compare(&s.results, analysis.CompareOptions{}); err != nil || c.Conclusion != compared.Conclusion {
		t.Errorf("the conclusion is %q (error: %v)", c.Conclusion, err)
	}
}

func TestOneArmShowsWhatItSpent(t *testing.T) {
	s := newSample()
	_, run := s.add("iteration-1", "a", "with_skill", "Fine.")
	run.Tokens = new(3000)
	s.add("iteration-1", "b", "with_skill", "Fine.")
	if got := sketchCharts(comparisonOf(&s.results)); got != "Tokens  | with_skill, 1 of 2 runs: 3,000 100 | mean of a run" {
		t.Errorf("got %s", got)
	}
}

func TestPartialRecordingSaysWhatItLacks(t *testing.T) {
	s := newSample()
	_, run := s.add("iteration-1", "a", "with_skill", "Fine.")
	run.Partial = []string{"calls", "tokens"}
	run.Tokens, run.Seconds = new(3000), new(2.0)
	wantAll(t, s.html(t, DefaultBudget()), "It may lack some of the run's calls, tokens.", `"at least 3,000 tokens","2 s"`)
}

func TestMatrixKeepsFailingCasesAndCountsAll(t *testing.T) {
	s := manyRuns(100)
	m := matrixOf(&s.results, engine.Group{Runs: s.results.All()}, 10*2*2)
	if len(m.Cases.Items) != 10 || m.Cases.More != 40 {
		t.Fatalf("%d cases and %d more, want 10 and 40", len(m.Cases.Items), m.Cases.More)
	}
	for _, c := range m.Cases.Items {
		if !c.Failing() {
			t.Errorf("%s took a failing case's place", c.Name)
		}
	}
	if total := m.Totals[0].Cells[0]; total.Tally != (engine.Tally{Pass: 40, Fail: 10}) || total.Run != "iteration-1/case-4/with_skill" {
		t.Errorf("total: %+v", total)
	}
}

func TestCommentsComeFirst(t *testing.T) {
	s := twoArms()
	s.results.Runs[1].Feedback = new("Too short.")
	var got []string
	for _, run := range inReadingOrder(&s.results) {
		got = append(got, run.Case+"/"+run.Arm)
	}
	if got := strings.Join(got, " "); got != "clear/without_skill vague/with_skill clear/with_skill vague/without_skill" {
		t.Errorf("order: %s", got)
	}
	before, _, _ := strings.Cut(s.html(t, DefaultBudget()), `<section id="comparison">`)
	wantAll(t, before, "Too short.")
}

func TestReviewIDs(t *testing.T) {
	for _, c := range []struct{ id, iteration, want string }{
		{"iteration-2/eval-0/with_skill", "iteration-2", "eval-0-with_skill"},
		{"work/iteration-2/2/with_skill/run-1", "2", "2-with_skill-run-1"},
		{"2/with_skill", "2", "2-with_skill"},
		{"eval-0/with_skill", "iteration-2", "eval-0-with_skill"},
		{"logs/a.jsonl#3", "", "logs-a.jsonl#3"},
	} {
		if got := defaultReviewID(&engine.Run{ID: c.id, Iteration: c.iteration}); got != c.want {
			t.Errorf("%s: got %s, want %s", c.id, got, c.want)
		}
	}
	s := twoArms()
	s.recordings[0].ReviewID = "as-recorded"
	wantAll(t, s.html(t, DefaultBudget()), `"run_id":"as-recorded"`)
	wantAll(t, s.write(t, New(DefaultBudget(), false)), `"run_id":"vague-with_skill"`)
}

func TestWriteErrorsAreReturned(t *testing.T) {
	reader, writer := io.Pipe()
	reader.Close()
	s := twoArms()
	if err := New(DefaultBudget(), false).Write(writer, &s.results, s.outcome); !errors.Is(err, io.ErrClosedPipe) {
		t.Errorf("got %v", err)
	}
}

func BenchmarkPageOf2000Runs(b *testing.B) {
	s := manyRuns(2000)
	for b.Loop() {
		b.SetBytes(int64(len(s.html(b, DefaultBudget()))))
	}
}
