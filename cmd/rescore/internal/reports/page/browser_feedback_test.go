package page

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"

	cdppage "github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/rescore/rescore/engine"
)

// reviewsIn returns a download's status and reviews as lines of text.
func reviewsIn(t *testing.T, content []byte) string {
	t.Helper()
	var file struct {
		Status  string
		Reviews []struct {
			RunID                   string `json:"run_id"`
			ID, Iteration, Feedback string
		}
	}
	if err := json.Unmarshal(content, &file); err != nil {
		t.Fatal(err)
	}
	lines := []string{file.Status}
	for _, r := range file.Reviews {
		lines = append(lines, fmt.Sprintf("%s %s %s %q", r.RunID, r.ID, r.Iteration, r.Feedback))
	}
	return strings.Join(lines, "\n")
}

func TestBrowserFeedbackSurvivesAReload(t *testing.T) {
	s := twoArms()
	s.add("iteration-0", "vague", "with_skill", "An earlier try.")
	b := newTab(t)
	b.open(s.html(t, DefaultBudget()))
	// The first g is pressed with no run in view, and the second on a comment. The third run's comment is deleted.
	b.press("gjc问题太多 jk" + kb.Escape + "g" + "jg" + "jcx" + kb.Backspace + kb.Escape + "kk")
	b.do(chromedp.Reload())
	b.sees("#comment", "问题太多 jk")
	b.sees("#progress", "2 of 5 reviewed")
	_, content := b.download()
	want := `in_progress
vague-with_skill iteration-1/vague/with_skill iteration-1 "问题太多 jk"
clear-with_skill iteration-1/clear/with_skill iteration-1 ""`
	if got := reviewsIn(t, content); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestBrowserWithoutStorage(t *testing.T) {
	b := newTab(t)
	_, err := chromedp.Call(b.ctx, cdppage.AddScriptToEvaluateOnNewDocument, cdppage.AddScriptToEvaluateOnNewDocumentParams{
		Source: `Object.defineProperty(window, "localStorage", {get() { throw new DOMException("", "SecurityError") }})`,
	})
	if err != nil {
		t.Fatal(err)
	}
	b.open(twoArms().html(t, DefaultBudget()))
	b.want(`document.getElementById("no-storage").checkVisibility()`, "true")
	b.press("jckept" + kb.Escape + "jk")
	_, content := b.download()
	wantAll(t, reviewsIn(t, content), `"kept"`)
}

const (
	firstRun  = "iteration-1/report/with_skill"
	secondRun = "iteration-2/report/with_skill"
	lapsed    = "The run has changed, so this review of another version does not count: "
)

// twinIterations has two iterations of one case whose runs are the same, byte for byte.
func twinIterations(t *testing.T) *workspace {
	w := newWorkspace(t)
	for _, run := range []string{firstRun, secondRun} {
		w.write(run+"/outputs/answer.md", "Sales rose.")
		w.write(run+"/transcript.md", "I read the figures.")
		w.write(run+"/grading.json", grading(run))
	}
	return w
}

// grading differs by run, so that two runs are repeats that agree and not copies.
func grading(evidence string) string {
	return fmt.Sprintf(`{"expectations": [{"text": "Names a trend", "passed": true, "evidence": %q}]}`, evidence)
}

func TestBrowserCommentFollowsWhatTheRunProduced(t *testing.T) {
	w, b := twinIterations(t), newTab(t)
	b.open(w.page("", engine.Options{}))
	b.openRun(firstRun)
	b.press("c")
	b.compose("taiduan")
	// Esc belongs to the input method while it composes, and does not leave the box.
	b.press(kb.Escape)
	b.sees("#review-state, #comment:focus", "Not reviewed|taiduan")
	b.commit("太短")
	b.sees("#progress, #review-state", "1 of 2 reviewed|comment")
	b.press(kb.Escape + "o")
	b.sees("#comments :is(h2, a, p)", "Comments|"+firstRun+"|太短")

	w.write(firstRun+"/grading.json", grading("graded again"))
	b.open(w.page("iteration-1", engine.Options{}))
	b.press("j")
	b.sees("#progress, #comment", "1 of 1 reviewed|太短")

	// The twin has the same content and, from here, the same id, but it is of another iteration.
	b.open(w.page("iteration-2", engine.Options{}))
	b.press("j")
	b.sees("#progress, #alternative-text", "0 of 1 reviewed")
	b.press("g")
	b.open(w.page("", engine.Options{}))
	b.sees("#progress", "2 of 2 reviewed")
	path, _ := b.download()

	// Neither the browser nor the file still approves a run whose transcript was replaced.
	w.write(secondRun+"/transcript.md", "I made the figures up.")
	b.open(w.page("", engine.Options{Feedback: path}))
	b.openRun(secondRun)
	b.sees("#progress, #review-state, #alternative-text", "1 of 2 reviewed|Not reviewed|"+lapsed+"looks good")

	// A comment on a replaced recording is out of force, but not out of sight.
	w.write(firstRun+"/outputs/answer.md", "Sales rose by a tenth.")
	b.open(w.page("", engine.Options{}))
	b.sees("#progress, #comments :is(.badge, p)", "0 of 2 reviewed|on another version|looks good|on another version|太短")
	b.openRun(firstRun)
	b.click("#use-alternative")
	b.sees("#progress, #comment", "1 of 2 reviewed|太短")
}

func TestBrowserCarriesOverWhatEarlierPagesStored(t *testing.T) {
	s := twoArms()
	for i := range s.results.Runs {
		s.recordings[i].Hash = fmt.Sprint("hash-", i)
	}
	s.results.Runs[1].FormerHash = "former"
	b := newTab(t)
	b.open(s.html(t, DefaultBudget()))
	for key, feedback := range map[string]string{
		"hash-0:iteration-1/clear/with_skill":    `"As it was."`,
		"former:iteration-1/clear/without_skill": `""`,
		"hash-2:vague/with_skill":                `"From another folder."`,
		"hash-3:iteration-9/vague/without_skill": `"Of another iteration."`,
	} {
		b.run(fmt.Sprintf(`localStorage.setItem("rescore-review:%s", '{"feedback":%s,"timestamp":"2026-03-02T09:30:00.000Z"}')`, key, feedback))
	}
	b.open(s.html(t, DefaultBudget()))
	b.sees("#progress, #comments p", "3 of 4 reviewed|From another folder.|As it was.")
	_, content := b.download()
	wantAll(t, string(content), `"timestamp": "2026-03-02T09:30:00.000Z"`)

	// From then on they follow the content, as new comments do.
	s.recordings[0].Hash = "graded again"
	s.recordings[1].Hash, s.recordings[1].Turns.Value[0].Reply = "recorded again", "Try Faro."
	b.open(s.html(t, DefaultBudget()))
	b.sees("#progress, #comments p", "2 of 4 reviewed|From another folder.|As it was.")
}

func TestBrowserGivesAnEarlierPagesCommentToEachRunThatItFits(t *testing.T) {
	s := newSample()
	s.add("iteration-1", "clear", "with_skill", "Porto.")
	s.add("iteration-2", "clear", "with_skill", "Porto.")
	b := newTab(t)
	b.open(s.html(t, DefaultBudget()))
	// The page was made from one of the two iterations, and did not store which.
	b.run(fmt.Sprintf(`localStorage.setItem("rescore-review:%s:clear/with_skill", '{"feedback":"Why Porto?"}')`, s.results.Runs[0].Hash))
	b.open(s.html(t, DefaultBudget()))
	b.sees("#progress, #comments p", "2 of 2 reviewed|Why Porto?|Why Porto?")
}

func TestBrowserNewerEntryWins(t *testing.T) {
	w, b := twinIterations(t), newTab(t)
	b.open(w.page("", engine.Options{}))
	b.openRun(firstRun)
	b.press("gcx" + kb.Backspace + kb.Escape)
	b.sees("#review-state", "looks good")
	b.openRun(secondRun)
	b.press("cdraft" + strings.Repeat(kb.Backspace, 5) + kb.Escape)
	b.sees("#review-state", "Not reviewed")

	// This is a file of version 1. One entry is newer than the approval; the other is older than the deleted draft.
	loaded := engine.Options{Feedback: w.writeBeside("feedback.json", `{"reviews": [
		{"run_id": "report-with_skill", "id": "`+firstRun+`", "iteration": "iteration-1", "feedback": "Wrong total.", "timestamp": "2999-01-01T00:00:00Z"},
		{"run_id": "report-with_skill", "id": "`+secondRun+`", "iteration": "iteration-2", "feedback": "No chart.", "timestamp": "2001-01-01T00:00:00Z"}]}`)}
	b.open(w.page("", loaded))
	b.sees("#comments :is(.badge, p)", "replaced yours|Wrong total.|No chart.")
	b.inView("#overruled")
	_, content := b.download()
	wantAll(t, string(content), "Wrong total.", "No chart.", "2999-01-01T00:00:00Z", "2001-01-01T00:00:00Z")

	b.openRun(firstRun)
	b.sees("#alternative-text", "The feedback file has replaced what you wrote here: looks good")
	b.click("#use-alternative")
	b.openRun(secondRun)
	b.press("c" + kb.End + strings.Repeat(kb.Backspace, len("No chart.")) + kb.Escape)
	b.open(w.page("", loaded))
	_, content = b.download()
	if got, want := reviewsIn(t, content), "in_progress\nreport-with_skill "+firstRun+` iteration-1 ""`; got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestBrowserWithdrawalOutranksAnOlderFile(t *testing.T) {
	w, b := newWorkspace(t), newTab(t)
	writeRounds(w, "trips", "iteration-2")
	w.write("iteration-2/feedback.json", `{"reviews": [{"run_id": "eval-0-with_skill", "feedback": ""}]}`)
	save := func(b *tab, name, want string) {
		t.Helper()
		_, content := b.download()
		w.write(name, string(content))
		if got := w.comments("", engine.Options{}); got != want || want == "" && reviewsIn(t, content) != "in_progress" {
			t.Errorf("got %q, want %q, from\n%s", got, want, content)
		}
	}
	b.open(w.page("", engine.Options{}))
	b.press("jgjcWhy?" + kb.Escape)
	save(b, "feedback (1).json", "eval-1=Why?")
	// The page has not loaded this comment, but a file has it.
	b.press("c" + kb.End + strings.Repeat(kb.Backspace, len("Why?")) + kb.Escape)
	save(b, "feedback.json", "")

	// Another browser passes both withdrawals on, also from a page that lists one run, and after a new recording.
	w.write("iteration-2/eval-0/with_skill/outputs/answer.md", "Recorded again.")
	other := newTab(t)
	other.open(w.page("iteration-2/eval-1", engine.Options{}))
	other.press("j")
	other.sees(anyFeedback, "0 of 1 reviewed")
	save(other, "feedback.json", "")
	other.press("g")
	save(other, "feedback.json", "eval-1=")
}

func TestBrowserDownloadKeepsTheEntriesOfOtherRuns(t *testing.T) {
	w, b := twinIterations(t), newTab(t)
	w.write("iteration-1/feedback.json", `{"reviews": [{"run_id": "report-with_skill", "feedback": "Too short."}]}`)
	b.open(w.page("", engine.Options{Where: `run.iteration == "iteration-2"`}))
	b.press("jg")
	path, _ := b.download()

	// The file goes through a page of one iteration, whose results have no problem with the other's entry.
	b.open(w.page("iteration-2", engine.Options{Feedback: path}))
	b.sees("#problems, #progress", "1 of 1 reviewed")
	path, _ = b.download()

	var got []string
	for _, run := range w.score("", engine.Options{Feedback: path}).Runs {
		if run.Feedback != nil {
			got = append(got, run.ID+"="+*run.Feedback)
		}
	}
	if got := strings.Join(got, " "); got != firstRun+"=Too short. "+secondRun+"=" {
		content, _ := os.ReadFile(path)
		t.Errorf("got %s from\n%s", got, content)
	}
}
