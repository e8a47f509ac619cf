package archive_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rescore/rescore/transcripts"
	"github.com/rescore/rescore/transcripts/archive"
)

// twoRounds writes two rounds of two cases. Each run's answer is its own folder, and each case has the same ids.
func twoRounds(t *testing.T, rounds [2]string) (root string) {
	root = filepath.Join(t.TempDir(), "workspace")
	for _, round := range rounds {
		for _, name := range []string{"eval-0", "eval-1"} {
			for _, arm := range []string{"with_skill", "without_skill"} {
				write(t, filepath.Join(root, round, name, arm, "outputs", "answer.md"), round+"/"+name+"/"+arm)
			}
		}
	}
	return root
}

// download is what a page of some release saves, where the comment on each run of eval-0 is that run's answer.
func download(t *testing.T, folder string, asRelease func(*transcripts.Review)) string {
	var reviews []transcripts.Review
	runs, _ := scan(t, archive.Options{Paths: []string{folder}})
	for _, run := range runs {
		if review := run.BlankReview(); run.Case == "eval-0" {
			review.Feedback = run.Answer.Value
			asRelease(&review)
			reviews = append(reviews, review)
		}
	}
	file, err := json.Marshal(map[string]any{"reviews": reviews})
	if err != nil {
		t.Fatal(err)
	}
	return string(file)
}

var releases = map[string]func(*transcripts.Review){
	"this release":       func(*transcripts.Review) {},
	"the second release": func(r *transcripts.Review) { r.Identity, r.Place = nil, "" },
	"the first release":  func(r *transcripts.Review) { r.Identity, r.Place, r.Content, r.Hash = nil, "", "", "" },
}

// wantOwnComments checks that each run of eval-0 under the reviewed folder has its own comment, and no other run any.
func wantOwnComments(t *testing.T, scene, reviewed string, options archive.Options) {
	t.Helper()
	runs, summary := scan(t, options)
	for _, run := range runs {
		answer := run.Answer.Value
		isReviewed := run.Case == "eval-0" && strings.HasPrefix(answer, reviewed)
		if run.Feedback.Known != isReviewed || isReviewed && run.Feedback.Value != answer || len(run.Notes) > 0 {
			t.Errorf("%s: %s has the feedback %+v and the notes %q", scene, answer, run.Feedback, run.Notes)
		}
	}
	if slices.ContainsFunc(runs, func(run *transcripts.Run) bool { return run.Feedback.Known }) && len(summary.Problems) > 0 {
		t.Errorf("%s: %v", scene, summary.Problems)
	}
}

func TestAGivenFileFindsItsRunsFromEveryDepth(t *testing.T) {
	for _, rounds := range [][2]string{{"iteration-1", "iteration-2"}, {"claude-sonnet", "gpt-5"}} {
		root := twoRounds(t, rounds)
		for release, asRelease := range releases {
			for _, reviewed := range []string{"", rounds[0], rounds[0] + "/eval-0"} {
				// Such a file has no iteration and no content, so nothing in it says which model it is about.
				if release == "the first release" && reviewed != "" && rounds[0] == "claude-sonnet" {
					continue
				}
				file := write(t, filepath.Join(t.TempDir(), "feedback.json"), download(t, filepath.Join(root, reviewed), asRelease))
				checked := []string{"", rounds[0], rounds[0] + "/eval-0", rounds[0] + "/eval-1"}
				if release == "this release" {
					checked = append(checked, rounds[1])
				}
				for _, folder := range checked {
					scene := release + " on " + reviewed + ", checked at " + folder
					wantOwnComments(t, scene, reviewed, archive.Options{Paths: []string{filepath.Join(root, folder)}, Feedback: file})
				}
			}
		}
	}
}

func TestADownloadIsReadWhereverItIsSaved(t *testing.T) {
	for _, rounds := range [][2]string{{"iteration-1", "iteration-2"}, {"claude-sonnet", "gpt-5"}} {
		for release, asRelease := range releases {
			for _, saved := range []string{"feedback.json", "feedback (1).json", rounds[0] + "/feedback.json"} {
				root := twoRounds(t, rounds)
				write(t, filepath.Join(root, saved), download(t, root, asRelease))
				checked := []string{"", rounds[0], rounds[0] + "/eval-0"}
				if rounds[1] == "iteration-2" {
					checked = append(checked, rounds[1], rounds[1]+"/eval-0")
				}
				for _, folder := range checked {
					wantOwnComments(t, release+" in "+saved+", checked at "+folder, "", archive.Options{Paths: []string{filepath.Join(root, folder)}})
				}
			}
		}
	}
}

// feedbackAt has what each run under a path got: its feedback, "-" for none, or "changed". The problems follow.
func feedbackAt(t *testing.T, path, given string) string {
	runs, summary := scan(t, archive.Options{Paths: []string{path}, Feedback: given})
	got := each(runs, func(run *transcripts.Run) string {
		switch {
		case run.Feedback.Known:
			return run.Feedback.Value
		case len(run.Notes) > 0:
			return "changed"
		}
		return "-"
	})
	for _, problem := range summary.Problems {
		got = append(got, problem.Message)
	}
	return strings.Join(got, "|")
}

func wantFeedback(t *testing.T, path, given, want string) {
	t.Helper()
	if got := feedbackAt(t, path, given); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

// commentOn returns a download with a comment on one of the runs under a path.
func commentOn(t *testing.T, path string, index int) string {
	runs, _ := scan(t, archive.Options{Paths: []string{path}})
	review := runs[index].BlankReview()
	review.Feedback = "seen"
	entry, _ := json.Marshal(review)
	return `{"reviews": [` + string(entry) + `]}`
}

func TestAnEntryWithOnlyARunIDStaysWithItsIteration(t *testing.T) {
	root := twoRounds(t, [2]string{"iteration-1", "iteration-2"})
	second := filepath.Join(root, "iteration-2")
	write(t, filepath.Join(root, "iteration-1", "feedback.json"), `{"reviews": [
		{"run_id": "eval-0-with_skill", "feedback": "first"},
		{"run_id": "eval-1-with_skill", "iteration": "iteration-2", "feedback": "second"}]}`)
	wantFeedback(t, second, "", "-|-|second|-")
	_, summary := scan(t, archive.Options{Paths: []string{second}})
	if kept := summary.Reviews; len(kept) != 2 || kept[1].Iteration != "iteration-1" {
		t.Errorf("the next download would have %+v", kept)
	}

	write(t, filepath.Join(root, "iteration-1", "feedback.json"), `{"reviews": [{"run_id": "eval-0-with_skill", "feedback": "first"}]}`)
	if _, summary = scan(t, archive.Options{Paths: []string{second}}); len(summary.Reviews) > 0 {
		t.Errorf("a file about another iteration alone gave %+v", summary.Reviews)
	}
}

func TestACommentFollowsARowThatNothingLabels(t *testing.T) {
	dir := t.TempDir()
	writeRows := func(answer string, prompts ...string) {
		var rows strings.Builder
		for _, prompt := range prompts {
			fmt.Fprintf(&rows, `{"messages":[{"role":"user","content":%q},{"role":"assistant","content":%q}]}`+"\n", prompt, answer)
		}
		write(t, filepath.Join(dir, "r.jsonl"), rows.String())
	}
	writeRows("yes", "q1", "q2", "q3")
	file := write(t, filepath.Join(dir, "feedback.json"), commentOn(t, dir, 1))
	for _, given := range []string{"", file} {
		writeRows("yes", "q0", "q1", "q2", "q3")
		wantFeedback(t, dir, given, "-|-|seen|-")
		writeRows("no", "q1", "q2", "q3")
		wantFeedback(t, dir, given, "-|changed|-")
	}
}

func TestTheNamesOfFoldersDoNotShowThatARunHasChanged(t *testing.T) {
	dir := t.TempDir()
	a, b := filepath.Join(dir, "a/evals/workspace"), filepath.Join(dir, "b/evals/workspace")
	write(t, filepath.Join(a, "iteration-1/eval-0/with_skill/outputs/out.md"), "Porto")
	write(t, filepath.Join(b, "iteration-1/eval-0/with_skill/outputs/out.md"), "Soup")
	comment := commentOn(t, a, 0)
	if got := feedbackAt(t, b, write(t, filepath.Join(dir, "a.json"), comment)); !strings.HasPrefix(got, "-|the review of") {
		t.Errorf("got %s", got)
	}

	write(t, filepath.Join(a, "iteration-1/eval-0/with_skill/outputs/out.md"), "Faro")
	wantFeedback(t, a, write(t, filepath.Join(a, "feedback.json"), comment), "changed")
	wantFeedback(t, a, "", "changed")
}

func TestACommentFollowsARunOutOfItsIteration(t *testing.T) {
	root, flat := twoRounds(t, [2]string{"iteration-1", "iteration-2"}), filepath.Join(t.TempDir(), "flat")
	file := write(t, filepath.Join(t.TempDir(), "feedback.json"), download(t, root, releases["this release"]))
	if err := os.CopyFS(flat, os.DirFS(filepath.Join(root, "iteration-2"))); err != nil {
		t.Fatal(err)
	}
	wantFeedback(t, flat, file, "iteration-2/eval-0/with_skill|iteration-2/eval-0/without_skill|-|-")
}

func TestTheNewerEntryOfTwoFilesWins(t *testing.T) {
	root := twoRounds(t, [2]string{"iteration-1", "iteration-2"})
	write(t, filepath.Join(root, "feedback.json"), `{"reviews": [
		{"run_id": "eval-0-with_skill", "iteration": "iteration-1", "feedback": "newer at the top", "timestamp": "2026-03-03T00:00:00Z"},
		{"run_id": "eval-1-with_skill", "iteration": "iteration-1", "feedback": "older at the top", "timestamp": "2026-03-01T00:00:00Z"},
		{"run_id": "eval-0-without_skill", "feedback": "of either iteration"}]}`)
	write(t, filepath.Join(root, "iteration-1", "feedback.json"), `{"reviews": [
		{"run_id": "eval-0-with_skill", "feedback": "older inside", "timestamp": "2026-03-02T00:00:00Z"},
		{"run_id": "eval-1-with_skill", "feedback": "newer inside", "timestamp": "2026-03-02T00:00:00Z"}]}`)
	runs, summary := scan(t, archive.Options{Paths: []string{root}})
	if got := strings.Join(each(runs, func(run *transcripts.Run) string { return run.Feedback.Value }), "|"); got != "newer at the top||newer inside|||||" {
		t.Errorf("got %s", got)
	}
	if len(summary.Problems) != 1 || !strings.Contains(summary.Problems[0].Message, "fits runs of several iterations") {
		t.Errorf("problems: %v", summary.Problems)
	}
}

func TestEqualAnswersKeepTheirOwnComments(t *testing.T) {
	root := twoRounds(t, [2]string{"claude-sonnet", "gpt-5"})
	write(t, filepath.Join(root, "gpt-5/eval-0/with_skill/outputs/answer.md"), "claude-sonnet/eval-0/with_skill")
	file := write(t, filepath.Join(t.TempDir(), "feedback.json"), download(t, filepath.Join(root, "claude-sonnet"), releases["this release"]))
	runs, _ := scan(t, archive.Options{Paths: []string{root}, Feedback: file})
	for _, run := range runs {
		if want := run.Case == "eval-0" && run.Iteration == "claude-sonnet"; run.Feedback.Known != want {
			t.Errorf("%s has the feedback %+v", run.ID, run.Feedback)
		}
	}
}
