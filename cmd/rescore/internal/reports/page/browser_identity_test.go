package page

import (
	"fmt"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"github.com/rescore/rescore/engine"
)

// writeRounds gives each round two cases with one run. Each answer is the skill and the run's folder.
func writeRounds(w *workspace, skill string, rounds ...string) {
	for _, round := range rounds {
		for _, name := range []string{"eval-0", "eval-1"} {
			w.write(round+"/"+name+"/with_skill/outputs/answer.md", skill+" "+round+" "+name)
		}
	}
}

// comments returns the feedback that the runs of a folder get, without the runs that have none.
func (w *workspace) comments(folder string, options engine.Options) string {
	w.t.Helper()
	results := w.score(folder, options)
	var got []string
	for _, run := range results.Runs {
		if run.Feedback != nil {
			got = append(got, run.Case+"="+*run.Feedback)
		}
		got = append(got, run.Notes...)
	}
	for _, problem := range results.Problems {
		got = append(got, problem.Message)
	}
	return strings.Join(got, " ")
}

// anyFeedback selects all that the page says of a run's feedback.
const anyFeedback = "#progress, #overruled, #alternative-text, #comment:not(:placeholder-shown)"

func TestBrowserKeepsTwoSkillsApart(t *testing.T) {
	for name, distinguish := range map[string]func(w *workspace, skill string) (folder string){
		"by the suite's skill": func(w *workspace, skill string) string {
			w.writeBeside("rescore.yaml", "skill: "+skill+"\nrules: [{name: has_files, check: 'len(files) > 0'}]")
			return "iteration-1"
		},
		"by the prompt": func(w *workspace, skill string) string {
			w.write("iteration-1/eval-0/eval_metadata.json", `{"prompt": "Help me with `+skill+`"}`)
			return "iteration-1"
		},
		"by the project's folder alone": func(*workspace, string) string { return "iteration-1" },
		"by a folder further up":        func(*workspace, string) string { return "evals/workspace/iteration-1" },
		"by the workspace's name":       func(_ *workspace, skill string) string { return skill + "-workspace/iteration-1" },
	} {
		t.Run(name, func(t *testing.T) {
			trips, recipes, b := newWorkspace(t), newWorkspace(t), newTab(t)
			tripsFolder, recipesFolder := distinguish(trips, "trips"), distinguish(recipes, "recipes")
			writeRounds(trips, "trips", tripsFolder)
			writeRounds(recipes, "recipes", recipesFolder)
			b.open(trips.page("", engine.Options{}))
			b.press("jcWhy Porto?" + kb.Escape)
			path, _ := b.download()

			b.open(recipes.page("", engine.Options{}))
			b.press("j")
			b.sees(anyFeedback, "0 of 2 reviewed")
			if _, content := b.download(); reviewsIn(t, content) != "in_progress" {
				t.Errorf("the other skill's download is %s", content)
			}
			if got := recipes.comments("", engine.Options{Feedback: path}); strings.Contains(got, "Porto") || strings.Contains(got, "changed") {
				t.Errorf("the other skill's file gave %q", got)
			}
			if problems := recipes.score("", engine.Options{Feedback: path}).Problems; len(problems) != 1 {
				t.Errorf("the other skill's file matches no run, and gave the problems %v", problems)
			}
			b.open(trips.page("", engine.Options{}))
			b.press("j")
			b.sees(anyFeedback, "1 of 2 reviewed|Why Porto?")
		})
	}
}

func TestBrowserFindsACommentFromEveryDepth(t *testing.T) {
	for _, rounds := range [][]string{{"iteration-1", "iteration-2"}, {"claude-sonnet", "gpt-5"}} {
		w, b := newWorkspace(t), newTab(t)
		writeRounds(w, "trips", rounds...)
		b.open(w.page(rounds[0]+"/eval-0", engine.Options{}))
		b.press("jcToo short." + kb.Escape)
		path, _ := b.download()
		for folder, want := range map[string]string{
			"": "1 of 4 reviewed", rounds[0]: "1 of 2 reviewed", rounds[0] + "/eval-1": "0 of 1 reviewed", rounds[1] + "/eval-0": "0 of 1 reviewed",
		} {
			b.open(w.page(folder, engine.Options{}))
			b.sees("#progress, #overruled", want)
		}
		for folder, want := range map[string]string{"": "eval-0=Too short.", rounds[0]: "eval-0=Too short.", rounds[0] + "/eval-1": ""} {
			if got := w.comments(folder, engine.Options{Feedback: path}); got != want {
				t.Errorf("%q has %q, want %q", folder, got, want)
			}
		}

		// Saved results have no content, and know the run by its hash.
		results := w.score("", engine.Options{})
		b.open((&sample{results: *results}).write(t, New(DefaultBudget(), false)))
		b.sees("#progress, #comments p", "1 of 4 reviewed|Too short.")
	}
}

func TestBrowserKeepsEqualAnswersOfTwoModelsApart(t *testing.T) {
	w, b := newWorkspace(t), newTab(t)
	for _, model := range []string{"claude-sonnet", "gpt-5"} {
		w.write(model+"/eval-0/with_skill/outputs/answer.md", "42")
		w.write(model+"/eval-0/with_skill/grading.json", grading(model))
	}
	b.open(w.page("", engine.Options{}))
	b.openRun("gpt-5/eval-0/with_skill")
	b.press("g")
	path, _ := b.download()
	for folder, want := range map[string]string{"": "1 of 2 reviewed", "gpt-5": "1 of 1 reviewed", "claude-sonnet": "0 of 1 reviewed"} {
		b.open(w.page(folder, engine.Options{}))
		b.sees("#progress, #overruled", want)
	}
	if got := w.comments("claude-sonnet", engine.Options{Feedback: path}); got != "" {
		t.Errorf("the other model has %q", got)
	}
}

func TestBrowserDownloadOfASubFolderLosesNothing(t *testing.T) {
	w, b := newWorkspace(t), newTab(t)
	writeRounds(w, "trips", "iteration-1", "iteration-2")
	b.open(w.page("", engine.Options{}))
	b.press("jca" + kb.Escape + "jcb" + kb.Escape + "jcc" + kb.Escape + "jcd" + kb.Escape)
	_, content := b.download()
	wantAll(t, reviewsIn(t, content), "complete")

	// This browser has the rest in its store. Another has it from the file at the top of the archive.
	for i, b := range []*tab{b, newTab(t)} {
		b.open(w.page("iteration-2/eval-0", engine.Options{}))
		b.press("jc" + kb.End + "!" + kb.Escape)
		_, content = b.download()
		w.write("feedback.json", string(content))
		want := "eval-0=c eval-1=d eval-0=a" + strings.Repeat("!", i+1) + " eval-1=b"
		if got := w.comments("", engine.Options{}); got != want || !strings.HasPrefix(reviewsIn(t, content), "in_progress") {
			t.Errorf("got %q, want %q, from\n%s", got, want, content)
		}
	}
}

func TestBrowserDownloadOfOneIterationIsItsOwn(t *testing.T) {
	w, b := newWorkspace(t), newTab(t)
	writeRounds(w, "trips", "iteration-1", "iteration-2")
	for _, iteration := range []string{"iteration-1", "iteration-2"} {
		b.open(w.page(iteration, engine.Options{}))
		b.press("jgjg")
		_, content := b.download()
		want := fmt.Sprintf("complete\neval-0-with_skill eval-0/with_skill %[1]s \"\"\neval-1-with_skill eval-1/with_skill %[1]s \"\"", iteration)
		if got := reviewsIn(t, content); got != want {
			t.Errorf("got\n%s\nwant\n%s", got, want)
		}
	}
}

func TestBrowserSaysWhenFeedbackLapses(t *testing.T) {
	const large = 16<<20 + 1
	w, b := newWorkspace(t), newTab(t)
	writeRounds(w, "trips", "iteration-1")
	w.write("iteration-1/eval-0/with_skill/outputs/film.bin", strings.Repeat("\x00", large))
	b.open(w.page("", engine.Options{}))
	b.press("jgjcToo short." + kb.Escape)
	path, _ := b.download()

	w.write("iteration-1/eval-0/with_skill/outputs/film.bin", strings.Repeat("\x00", large-1)+"\x01")
	w.write("iteration-1/eval-1/with_skill/outputs/answer.md", "A longer answer.")
	// One browser has the feedback in its store, and the other from the file.
	for b, options := range map[*tab]engine.Options{b: {}, newTab(t): {Feedback: path}} {
		b.open(w.page("", options))
		b.sees("#comments :is(.badge, p)", "on another version|looks good|on another version|Too short.")
		b.press("j")
		b.sees(anyFeedback, "0 of 2 reviewed|The review of 2 runs does not count, because what was reviewed has changed. "+
			"The overview lists which, under Comments.|"+lapsed+"looks good")
		b.press("gj")
		b.click("#use-alternative")
		b.sees(anyFeedback, "2 of 2 reviewed|Too short.")
	}
}

func TestBrowserCarriesOverWhatTheSecondReleaseStored(t *testing.T) {
	w, b := newWorkspace(t), newTab(t)
	writeRounds(w, "trips", "iteration-1", "iteration-2")
	b.open(w.page("iteration-2/eval-0", engine.Options{}))
	// That page was made from the same folder, and the run has been graded since.
	b.run(`const { content, id, iteration } = JSON.parse(document.getElementById("data").textContent).runs[0].blank;
		const note = { feedback: "Too short.", timestamp: "2026-03-02T09:30:00.000Z", approved: false, replaces: [], id, hash: "old", content, iteration };
		localStorage.setItem("rescore-note:" + JSON.stringify(["old", iteration, id]), JSON.stringify(note))`)
	b.open(w.page("iteration-2/eval-1", engine.Options{}))
	b.press("j")
	b.sees(anyFeedback, "0 of 1 reviewed")
	b.open(w.page("", engine.Options{}))
	b.sees("#comments :is(a, p)", "iteration-2/eval-0/with_skill|Too short.")

	// A deletion holds, although the old note is still there for the old page.
	b.openRun("iteration-2/eval-0/with_skill")
	b.press("c" + kb.End + strings.Repeat(kb.Backspace, len("Too short.")))
	b.open(w.page("", engine.Options{}))
	b.sees("#progress", "0 of 4 reviewed")
}

func TestBrowserListsALapsedReviewFirst(t *testing.T) {
	w, b := newWorkspace(t), newTab(t)
	w.write("iteration-1/a/with_skill/outputs/plan.md", "Porto")
	w.write("iteration-1/b/with_skill/outputs/plan.md", "Faro")
	b.open(w.page("", engine.Options{}))
	b.press("jcWhy?" + kb.Escape + "jg")
	w.write("iteration-1/b/with_skill/outputs/plan.md", "Braga")
	b.open(w.page("", engine.Options{}))
	b.sees("#comment-list :is(.badge, p)", "on another version|looks good|Why?")
}

func TestBrowserCommentFollowsARow(t *testing.T) {
	w, b := newWorkspace(t), newTab(t)
	row := func(prompt string) string {
		return fmt.Sprintf(`{"messages":[{"role":"user","content":%q},{"role":"assistant","content":"Yes."}]}`+"\n", prompt)
	}
	w.write("r.jsonl", row("q1")+row("q2"))
	b.open(w.page("", engine.Options{}))
	b.openRun("r.jsonl#2")
	b.press("cWhy?" + kb.Escape)
	w.write("r.jsonl", row("q0")+row("q1")+row("q2"))
	b.open(w.page("", engine.Options{}))
	b.sees("#comments :is(a, .badge, p)", "r.jsonl#3|Why?")
}

func TestBrowserCommentOnAnEditedPromptIsNotDroppedSilently(t *testing.T) {
	w, b := newWorkspace(t), newTab(t)
	writeRounds(w, "trips", "iteration-1")
	w.write("iteration-1/eval-0/eval_metadata.json", `{"prompt": "Plan a trip"}`)
	b.open(w.page("", engine.Options{}))
	b.press("jcToo short." + kb.Escape + "jcToo long." + kb.Escape)
	path, _ := b.download()

	w.write("iteration-1/eval-0/eval_metadata.json", `{"prompt": "Plan a cheap trip"}`)
	w.write("iteration-1/eval-0/with_skill/outputs/answer.md", "Walk.")
	got := w.comments("", engine.Options{Feedback: path})
	if !strings.HasPrefix(got, `eval-1=Too long. the review of "eval-0-with_skill" matches no run: the run of that name has other content`) {
		t.Errorf("got %q", got)
	}

	b.open(w.page("", engine.Options{Feedback: path}))
	b.openRun("iteration-1/eval-0/with_skill")
	b.press("cBetter." + kb.Escape)
	path, _ = b.download()
	if got := w.comments("", engine.Options{Feedback: path}); got != "eval-0=Better. eval-1=Too long." {
		t.Errorf("after a new review, got %q", got)
	}
}
