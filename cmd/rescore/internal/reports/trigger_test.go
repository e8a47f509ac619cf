package reports

import (
	"strings"
	"testing"

	"github.com/rescore/rescore/engine"
	"github.com/rescore/rescore/internal/analysis"
)

func TestTriggerReport(t *testing.T) {
	results := &engine.Results{Skill: "charts"}
	for _, query := range []struct {
		prompt, loaded string
		should         bool
	}{
		{"plot sales", "charts", true}, {"画个图", "slides", true}, {"graph it", "charts", true},
		{"sum\x1b[2J sales", "", false}, {"chart a course", "charts", false},
	} {
		results.Runs = append(results.Runs,
			engine.Run{Arm: "v1", Case: query.prompt, Prompt: query.prompt, ShouldTrigger: &query.should, Skills: []string{}},
			engine.Run{Arm: "v2", Case: query.prompt, Prompt: query.prompt, ShouldTrigger: &query.should, Skills: strings.Fields(query.loaded)})
	}
	triggering, err := analysis.Trigger(results, analysis.TriggerOptions{Holdout: 0.3, MinRecall: new(0.0)})
	if err != nil {
		t.Fatal(err)
	}
	wantLines(t, func(out *strings.Builder) error { return Trigger(out, triggering, Options{}) },
		"In v2, charts loaded in 2 of 3 runs where it should, and in 1 of 2 where it should not.",
		"winner: v2 2 held out",
		"should trigger 2 right 1 missed should not 1 false 1 right",
		"recall 67% 2/3 21% to 94%",
		"MISS 画个图 yes 0% 0/1 slides FALSE chart a course no 100% 1/1",
		"Recall on the held-out queries",
	)
}

func TestTriggerShowsThatAnIntervalIsMissing(t *testing.T) {
	results := &engine.Results{Skill: "charts", Runs: []engine.Run{{Arm: "default", Case: "plot", ShouldTrigger: new(true)}}}
	triggering, err := analysis.Trigger(results, analysis.TriggerOptions{})
	if err != nil {
		t.Fatal(err)
	}
	wantLines(t, func(out *strings.Builder) error { return Trigger(out, triggering, Options{}) }, "95% interval", "recall - - it loads")
}
