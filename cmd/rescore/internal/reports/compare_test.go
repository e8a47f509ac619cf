package reports

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/rescore/rescore/engine"
	"github.com/rescore/rescore/internal/analysis"
	"github.com/rescore/rescore/internal/wording"
	"github.com/rescore/rescore/transcripts"
)

// gradedWorkspace is a synthetic workspace of two iterations, scored with no suite.
// Each run has a character for each of two grades, and "--" was not graded.
func gradedWorkspace() *engine.Results {
	results := &engine.Results{Skill: "charts"}
	for _, row := range [][4]string{
		{"iteration-1", "eval-7-bars", "with_skill", "10 00 10"},
		{"iteration-1", "eval-7-bars", "old_skill", "10 10 10"},
		{"iteration-2", "eval-7-bars", "with_skill", "11 11 11"},
		{"iteration-2", "eval-7-bars", "old_skill", "10 10 10"},
		{"iteration-2", "饼图", "with_skill", "11 10 --"},
		{"iteration-2", "饼图", "old_skill", "10 10 1?"},
	} {
		for i, grades := range strings.Fields(row[3]) {
			id := fmt.Sprintf("%s/%s/%s/run-%d", row[0], row[1], row[2], i+1)
			run := engine.Run{
				ID: id, Position: transcripts.Position{Source: id}, Format: "skill-creator",
				Iteration: row[0], Case: row[1], Arm: row[2], Repeat: fmt.Sprint(i + 1), Tokens: new(100*len(row[2]) + 10*i),
			}
			for g, text := range []string{"draws a chart", "labels | axes\x1b[2J"} {
				if grades != "--" {
					passed := map[byte]*bool{'1': new(true), '0': new(false)}[grades[g]]
					run.Grades = append(run.Grades, transcripts.Grade{Text: text, Passed: passed, Evidence: "seen"})
				}
			}
			results.Runs = append(results.Runs, run)
		}
	}
	return results
}

// wantLines checks that a report has each of the lines, whatever their spacing, and no escape character.
func wantLines(t *testing.T, write func(*strings.Builder) error, lines ...string) {
	t.Helper()
	var out strings.Builder
	if err := write(&out); err != nil {
		t.Fatal(err)
	}
	for _, line := range lines {
		if !strings.Contains(wording.OneLine(out.String()), line) {
			t.Errorf("%q is not in:\n%s", line, &out)
		}
	}
	if strings.Contains(out.String(), "\x1b") {
		t.Errorf("an escape character is in %q", &out)
	}
}

func compareWorkspace(t *testing.T) *analysis.Comparison {
	t.Helper()
	comparison, err := analysis.Compare(gradedWorkspace(), analysis.CompareOptions{})
	if err != nil {
		t.Fatal(err)
	}
	return comparison
}

func TestCompareReport(t *testing.T) {
	comparison := compareWorkspace(t)
	wantLines(t, func(out *strings.Builder) error { return Compare(out, comparison, Options{}) },
		"with_skill 2 4/5 88% n=10 +2 unknown +29",
		"old_skill (baseline) 2 0/5 58% n=11 +1 unknown",
		"with_skill 75% / 75% 50% / 100%",
		"with_skill 1010 ±9",
		"change +11% (910 → 1010)",
		"eval-7-bars 100% n=6 50% n=6 +50",
		"iteration-1 with_skill 33% n=6 50% n=6 -17",
	)
	wantLines(t, func(out *strings.Builder) error { return Compare(out, comparison, Options{Format: Markdown}) }, `labels \| axes`)
}

func TestBenchmarkFile(t *testing.T) {
	var out strings.Builder
	if err := Compare(&out, compareWorkspace(t), Options{Format: Benchmark}); err != nil {
		t.Fatal(err)
	}
	var file struct {
		Metadata benchmarkMetadata
		Runs     []benchmarkRun
		Summary  json.RawMessage `json:"run_summary"`
		Notes    []string
	}
	if err := json.Unmarshal([]byte(out.String()), &file); err != nil {
		t.Fatal(err)
	}
	const summary = `{"with_skill":{"pass_rate":{"mean":0.875,"stddev":0.2236,"min":0.5,"max":1},"time_seconds":null,` +
		`"tokens":{"mean":1010,"stddev":8.9443,"min":1000,"max":1020}},` +
		`"old_skill":{"pass_rate":{"mean":0.5833,"stddev":0.2041,"min":0.5,"max":1},"time_seconds":null,` +
		`"tokens":{"mean":910,"stddev":8.9443,"min":900,"max":920}},` +
		`"delta":{"pass_rate":"+0.29","time_seconds":null,"tokens":"+100"}}`
	if got := strings.Join(strings.Fields(string(file.Summary)), ""); got != summary {
		t.Errorf("the summary is\n%s, want\n%s", got, summary)
	}
	if got := fmt.Sprint(file.Metadata.EvalsRun, file.Metadata.RunsPerConfiguration, len(file.Runs)); got != "[1 7] 3 11" {
		t.Errorf("the evals, repeats and runs are %s", got)
	}
	undecided := file.Runs[4]
	if undecided.Result.Total != 1 || len(undecided.Notes) != 1 || undecided.Expectations[0].Evidence != "seen" || undecided.Result.Errors != nil {
		t.Errorf("the run with an undecided grade is %+v", undecided)
	}
	if last := file.Notes[len(file.Notes)-1]; !strings.Contains(last, "饼图/with_skill/run-3") {
		t.Errorf("the last note, %q, does not name the ungraded run", last)
	}
}

func TestAChangeInCostSaysWhenItCoversFewerCases(t *testing.T) {
	results := gradedWorkspace()
	for _, run := range results.All() {
		if run.Case == "饼图" && run.Arm == "old_skill" {
			run.Tokens = nil
		} else if run.Case == "饼图" {
			run.Tokens = new(10)
		}
	}
	comparison, err := analysis.Compare(results, analysis.CompareOptions{})
	if err != nil {
		t.Fatal(err)
	}
	wantLines(t, func(out *strings.Builder) error { return Compare(out, comparison, Options{}) },
		"with_skill 510 ±548", "old_skill 910 ±10 (3 of 6 runs)", "change +11% (910 → 1010 on 1 case)")
}

func TestBenchmarkFileTakesAHugeDuration(t *testing.T) {
	results := gradedWorkspace()
	results.Runs[6].Seconds = new(1e305)
	comparison, err := analysis.Compare(results, analysis.CompareOptions{})
	if err != nil {
		t.Fatal(err)
	}
	wantLines(t, func(out *strings.Builder) error { return Compare(out, comparison, Options{Format: Benchmark}) }, `"mean": 1e+305`)
}
