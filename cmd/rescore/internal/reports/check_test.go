package reports

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/rescore/rescore/engine"
	"github.com/rescore/rescore/internal/analysis"
	"github.com/rescore/rescore/internal/lists"
	"github.com/rescore/rescore/internal/wording"
	"github.com/rescore/rescore/rules"
)

// checkOf gates results as the command does, and returns their report.
func checkOf(results *engine.Results, gate analysis.GateOptions, opts Options) func(io.Writer) error {
	return func(w io.Writer) error { return Check(w, analysis.Check(results, gate), opts) }
}

func TestCheck(t *testing.T) {
	for name, opts := range map[string]Options{
		"check.txt":       {Width: 100, Findings: 2},
		"check-case.txt":  {Width: 80, By: "case"},
		"check-group.txt": {Width: 60, By: "group"},
		"check-run.txt":   {By: "run"},
		"check.md":        {Format: Markdown, Findings: 1},
	} {
		matchGolden(t, name, checkOf(eventfulResults(), analysis.GateOptions{}, opts))
	}
}

func TestCheckAgainstABaseline(t *testing.T) {
	before := syntheticResults("a/default/1=ppfp", "b/default/1=fppp", "gone/default/1=pppp")
	after := syntheticResults("a/default/1=fpfp", "b/default/1=pppp", "new/default/1=pppp")
	after.Rules[0].Hash = "edited"
	matchGolden(t, "check-baseline.txt", checkOf(after, analysis.GateOptions{Baseline: before}, Options{Width: 100, Findings: 3}))
}

func TestCheckKeepsIterationsApart(t *testing.T) {
	results := syntheticResults("a/default/1=fppp", "a/default/2=pppp")
	results.Runs[0].Iteration, results.Runs[1].Iteration = "iteration-2", "iteration-10"
	matchGolden(t, "check-iterations.txt", checkOf(results, analysis.GateOptions{}, Options{By: "case"}))
}

func TestCheckSumsUpEarlierIterations(t *testing.T) {
	results := syntheticResults("a/default/1=fppp", "b/default/1=pfpp", "a/default/2=pppp")
	results.Runs[0].Iteration, results.Runs[1].Iteration, results.Runs[2].Iteration = "iteration-1", "iteration-1", "iteration-2"
	matchGolden(t, "check-earlier.txt", checkOf(results, analysis.GateOptions{}, Options{Findings: 3}))
}

func TestCheckSaysWhenArmsRestOnDifferentCases(t *testing.T) {
	for others, want := range map[string]bool{
		"b/with_skill/1=pppp b/baseline/1=ffff b/baseline/2=uuuu": false,
		"b/with_skill/1=pppp":                   true,
		"b/baseline/1=pppp":                     true,
		"b/with_skill/1=pppp b/baseline/1=uusp": true,
		"b/with_skill/1=sssp":                   false, // only the unscored rule applied
		"b/third/1=uuuu":                        false, // that arm has no pass rate
	} {
		results := syntheticResults(strings.Fields("a/with_skill/1=pppp a/baseline/1=fppp " + others)...)
		for _, by := range []string{"rule", "case"} {
			out := written(t, checkOf(results, analysis.GateOptions{}, Options{By: by}))
			if got := strings.Contains(out, "over different cases"); got != want {
				t.Errorf("%s, by %s: got %v, want %v", others, by, got, want)
			}
		}
	}
}

func TestCheckStaysShortUnlessAskedForAll(t *testing.T) {
	results := manyResults(1000)
	for _, by := range []string{"rule", "case", "group", "run"} {
		out := written(t, checkOf(results, analysis.GateOptions{}, Options{By: by, Findings: 3}))
		if lines := strings.Count(out, "\n"); lines > rowLimit+30 || !strings.Contains(out, "97 more findings") {
			t.Errorf("by %s: %d lines:\n%s", by, lines, out)
		}
		if by != "rule" && (!strings.Contains(out, "\nc999") || !strings.Contains(out, "800 more")) {
			t.Errorf("by %s: a failing row is missing, or the rest is not counted:\n%s", by, out)
		}
	}
	out := written(t, checkOf(results, analysis.GateOptions{}, Options{By: "run", Findings: -1}))
	if findings, rows := strings.Count(out, "\nFAIL "), strings.Count(out, "\nc"); findings != 100 || rows != 1000 {
		t.Errorf("%d findings and %d rows", findings, rows)
	}
}

func TestPercentNeverRoundsToAllOrNone(t *testing.T) {
	for rate, want := range map[float64]string{0: "0%", 0.001: "<1%", 2.0 / 3: "67%", 0.999: ">99%", 1: "100%"} {
		if got := wording.Percent(rate); got != want {
			t.Errorf("wording.Percent(%v) = %s, want %s", rate, got, want)
		}
	}
}

type closedPipe struct{}

func (closedPipe) Write([]byte) (int, error) { return 0, io.ErrClosedPipe }

func TestCheckReturnsErrors(t *testing.T) {
	for _, format := range []Format{Table, Markdown, JUnit} {
		if err := checkOf(eventfulResults(), analysis.GateOptions{}, Options{Format: format})(closedPipe{}); !errors.Is(err, io.ErrClosedPipe) {
			t.Errorf("%s: got %v", format, err)
		}
	}
	if checkOf(eventfulResults(), analysis.GateOptions{}, Options{Format: Benchmark})(io.Discard) == nil {
		t.Error("a check was written as a benchmark")
	}
}

func BenchmarkCheck(b *testing.B) {
	results := manyResults(20_000)
	for b.Loop() {
		written(b, checkOf(results, analysis.GateOptions{}, Options{Findings: 3}))
	}
}

// manyCaseRules has one run and 40 rules of its case. The rules alternate between two groups, and those from an index on fail.
func manyCaseRules(firstFailing int) *engine.Results {
	results := &engine.Results{Runs: []engine.Run{{ID: "a/1", Hash: "a/1", Case: "a", Arm: "default", Status: rules.Fail}}}
	for i := range 40 {
		rule := rules.Rule{Name: fmt.Sprintf("r%02d", i), Group: []string{"even", "odd"}[i%2], Cases: []string{"a", "b"}, Severity: rules.SeverityFail, MinPassRate: 1}
		verdict := rules.Verdict{Rule: rule.Name, Status: rules.Pass}
		if i >= firstFailing {
			verdict.Status = rules.Fail
		}
		results.Rules, results.Runs[0].Verdicts = append(results.Rules, rule), append(results.Runs[0].Verdicts, verdict)
	}
	return results
}

// wantInOrder checks where each of some texts first comes up.
func wantInOrder(t *testing.T, out string, texts ...string) {
	t.Helper()
	places := lists.Map(texts, func(text string) int { return strings.Index(out, text) })
	if places[0] < 0 || !slices.IsSorted(places) {
		t.Errorf("want %q in that order:\n%s", texts, out)
	}
}

func TestCrowdedCheckKeepsTheOrderOfTheSuite(t *testing.T) {
	out := written(t, checkOf(manyCaseRules(37), analysis.GateOptions{}, Options{}))
	wantInOrder(t, out, "\neven", "r38", "\nodd", "r37", "r39", "37 other case rules")
}
