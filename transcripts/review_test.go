package transcripts

import "testing"

type fixedContent string

func (c fixedContent) Bytes() ([]byte, error) { return []byte(c), nil }

func reviewedRun() *Run {
	calls := []Call{{Name: "Bash", Args: Plain(`{"command":"ls"}`), Output: Plain("plan.md")}}
	return &Run{
		ID: "iteration-1/a", Hash: "whole",
		Turns:     Known([]Turn{{User: "Plan it", Reply: "Done", Asks: []Ask{{Question: "Where?", Choices: []string{"Porto"}}}}}),
		Calls:     Known(calls),
		Files:     Known([]File{{Path: "plan.md", Text: Known("# Plan")}, {Path: "map.png", Size: Known(3), Content: fixedContent("abc")}}),
		Narrative: &File{Path: "transcript.md", Text: Known("I planned it.")},
	}
}

// Browsers and feedback files store this hash, so a change to it would cut comments off from their runs.
func TestContentHashIsPinned(t *testing.T) {
	if got := reviewedRun().ContentHash(); got != "ce49ceb405ea0fe0" {
		t.Errorf("got %s", got)
	}
}

func TestContentHashFollowsWhatWasSaidAndProduced(t *testing.T) {
	for name, c := range map[string]struct {
		change  func(*Run)
		differs bool
	}{
		"reply":        {func(r *Run) { r.Turns.Value[0].Reply = "Done." }, true},
		"a word moved": {func(r *Run) { r.Turns.Value[0].User, r.Turns.Value[0].Reply = "Plan ", "itDone" }, true},
		"choice":       {func(r *Run) { r.Turns.Value[0].Asks[0].Choices[0] = "Faro" }, true},
		"tool output":  {func(r *Run) { r.Calls.Value[0].Output = Plain("") }, true},
		"text file":    {func(r *Run) { r.Files.Value[0].Text = Known("# Trip") }, true},
		"image":        {func(r *Run) { r.Files.Value[1].Content = fixedContent("abd") }, true},
		"narrative":    {func(r *Run) { r.Narrative.Text = Known("I gave up.") }, true},
		"grades":       {func(r *Run) { r.Hash, r.Grades = "regraded", Known([]Grade{{Evidence: "new"}}) }, false},
		"timing":       {func(r *Run) { r.Seconds = Known(3.0) }, false},
		"place":        {func(r *Run) { r.ID, r.Arm, r.Files.Value[0].Position.Source = "a", "baseline", "a/outputs" }, false},
	} {
		run := reviewedRun()
		c.change(run)
		if differs := run.ContentHash() != reviewedRun().ContentHash(); differs != c.differs {
			t.Errorf("%s: the hash differs: %v, want %v", name, differs, c.differs)
		}
	}
}

func TestARunThatKeptOnlyItsGradesIsKnownByThem(t *testing.T) {
	hash := func(passed bool, evidence string, seconds float64) string {
		run := Run{Hash: evidence}
		run.Grades, run.Seconds = Known([]Grade{{Text: "Has a plan", Passed: &passed, Evidence: evidence}}), Known(seconds)
		return run.ContentHash()
	}
	reviewed := hash(true, "It has.", 3)
	if hash(true, "See line 2.", 3) != reviewed {
		t.Error("other evidence changed the hash")
	}
	if hash(false, "It has.", 3) == reviewed || hash(true, "It has.", 4) == reviewed {
		t.Error("another grade or another time left the hash as it was")
	}
	if got := (&Run{Hash: "nothing"}).ContentHash(); got != "nothing" {
		t.Errorf("a run with nothing in it has the hash %s", got)
	}
}
