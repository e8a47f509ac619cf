package analysis

import (
	"fmt"
	"slices"
	"testing"

	"github.com/rescore/rescore/engine"
	"github.com/rescore/rescore/transcripts"
)

func TestFromGrades(t *testing.T) {
	yes, no := new(true), new(false)
	results := &engine.Results{Runs: []engine.Run{
		{Case: "a", Grades: []transcripts.Grade{{Text: "has a title", Passed: yes}, {Text: "is short", Passed: no}}},
		{Case: "a"},
		{Case: "b", Grades: []transcripts.Grade{{Text: " has a\ntitle", Passed: yes}, {Text: "has a title"}}, Score: new(0.0)},
		{Case: "c", Score: new(0.9999999)},
		{Case: "c", Score: new(0.5)},
		{Case: "c", Score: new(1.0), Damaged: true},
		{Case: "d"},
	}}
	graded := fromGrades(results)
	var names []string
	for _, rule := range graded.Rules {
		names = append(names, rule.Name)
	}
	if want := []string{"has a title", "is short", "has a title (#2)", "the score is 1"}; !slices.Equal(names, want) {
		t.Fatalf("the rules are %q, want %q", names, want)
	}
	for i, want := range []string{
		"fail: pass fail skip skip", "unknown: unknown unknown skip skip", "unknown: pass skip unknown skip",
		"pass: skip skip skip pass", "fail: skip skip skip fail", "unknown: skip skip skip pass", "unknown: skip skip skip skip",
	} {
		got := string(graded.Runs[i].Status) + ":"
		for rule := range graded.Rules {
			got += " " + string(graded.Runs[i].Verdict(rule).Status)
		}
		if got != want {
			t.Errorf("run %d is %q, want %q", i, got, want)
		}
	}
	if results.Runs[0].Verdicts != nil || fromGrades(graded) != graded {
		t.Error("the input changed, or results with rules were graded again")
	}
}

func TestFromGradesStaysLinearWhenEveryTextDiffers(t *testing.T) {
	results := &engine.Results{Runs: make([]engine.Run, 2000)}
	for i := range results.Runs {
		results.Runs[i] = engine.Run{Case: fmt.Sprint(i), Grades: []transcripts.Grade{{Text: fmt.Sprint("equals ", i), Passed: new(i%4 == 0)}}}
	}
	graded := fromGrades(results)
	if rate, _, _ := graded.PassRate(graded.All()); len(graded.Runs[0].Verdicts) != 1 || rate != 0.25 {
		t.Errorf("a run has %d verdicts and the rate is %v, want 1 and 0.25", len(graded.Runs[0].Verdicts), rate)
	}
}
