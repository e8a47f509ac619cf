package reports

import (
	"encoding/xml"
	"strings"
	"testing"

	"github.com/rescore/rescore/engine"
	"github.com/rescore/rescore/internal/analysis"
)

var asJUnit = Options{Format: JUnit}

func TestJUnit(t *testing.T) {
	results := eventfulResults()
	results.Runs = results.Runs[1:5]
	matchGolden(t, "check.xml", checkOf(results, analysis.GateOptions{}, asJUnit))
}

func TestJUnitAgreesWithTheGate(t *testing.T) {
	one := syntheticResults("a/x/1=fppp")
	for name, test := range map[string]struct {
		results          *engine.Results
		gate             analysis.GateOptions
		failures, errors int
	}{
		"one failure":      {results: one, failures: 1},
		"excused failures": {results: syntheticResults("a/x/1=pffp", "a/x/2=pppp", "a/baseline/1=ffff")},
		"unknown":          {results: syntheticResults("a/x/1=pppu"), errors: 1},
		"unknown allowed":  {results: syntheticResults("a/x/1=pppu"), gate: analysis.GateOptions{AllowUnknown: true}},
		"nothing checked":  {results: syntheticResults(), errors: 1},
		"a rate met":       {results: one, gate: analysis.GateOptions{FailUnder: new(0.5)}},
		"a rate missed":    {results: syntheticResults("a/x/1=fffp"), gate: analysis.GateOptions{FailUnder: new(0.5)}, failures: 1},
		"a known failure":  {results: one, gate: analysis.GateOptions{Baseline: one}},
		"a regression":     {results: one, gate: analysis.GateOptions{Baseline: syntheticResults("a/x/1=pppp")}, failures: 1},
		"a vanished case":  {results: one, gate: analysis.GateOptions{Baseline: syntheticResults("a/x/1=fppp", "b/x/1=pppp")}, failures: 1},
	} {
		out := written(t, checkOf(test.results, test.gate, asJUnit))
		if strings.Count(out, "<failure") != test.failures || strings.Count(out, "<error") != test.errors {
			t.Errorf("%s: want %d failures and %d errors in:\n%s", name, test.failures, test.errors, out)
		}
	}
}

func FuzzJUnitIsXML(f *testing.F) {
	f.Add("]]> <a b=\"c\"> & \x1b[31m \x00 \xff \uffff\n")
	f.Fuzz(func(t *testing.T, text string) {
		results := syntheticResults("a/x/1=fppp")
		run := &results.Runs[0]
		run.ID, run.Arm, run.Verdicts[0].Findings[0].Message, run.Verdicts[0].Findings[0].Excerpt = text, "x"+text, text, text
		var report junitReport
		if err := xml.Unmarshal([]byte(written(t, checkOf(results, analysis.GateOptions{}, asJUnit))), &report); err != nil || report.Failures != 1 {
			t.Fatalf("%d failures, %v", report.Failures, err)
		}
	})
}

func TestJUnitBlamesNoVerdictWhereOnlyThePassRateFailed(t *testing.T) {
	gate := analysis.GateOptions{Baseline: syntheticResults(), FailUnder: new(0.9)}
	out := written(t, checkOf(syntheticResults("a/default/1=fppp"), gate, asJUnit))
	if strings.Count(out, "<failure") != 1 || !strings.Contains(out, "below --fail-under") {
		t.Errorf("want one failure, that of the pass rate:\n%s", out)
	}
}
