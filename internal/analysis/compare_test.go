package analysis

import (
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/rescore/rescore/engine"
	"github.com/rescore/rescore/rules"
	"github.com/rescore/rescore/transcripts"
)

// experiment makes results of arms, each like "iteration/arm: 10,11 00". Spaces part its cases, commas the repeats,
// and a repeat has a character for each rule: 1 is pass, 0 fail, ? unknown and - skip. A case of "x" has no runs.
func experiment(arms ...string) *engine.Results {
	results := &engine.Results{}
	statuses := map[rune]rules.Status{'1': rules.Pass, '0': rules.Fail, '?': rules.Unknown, '-': rules.Skip}
	for _, arm := range arms {
		label, cases, _ := strings.Cut(arm, ":")
		iteration, name, found := strings.Cut(label, "/")
		if !found {
			iteration, name = "", label
		}
		for c, repeats := range strings.Fields(cases) {
			for r, verdicts := range strings.FieldsFunc(repeats, func(r rune) bool { return r == ',' || r == 'x' }) {
				id := fmt.Sprintf("%s/c%d/%d", label, c, r+1)
				run := engine.Run{
					ID: id, Position: transcripts.Position{Source: id}, Status: rules.Skip,
					Case: fmt.Sprint("c", c), Arm: name, Repeat: strconv.Itoa(r + 1), Iteration: iteration,
				}
				for i, letter := range verdicts {
					if i == len(results.Rules) {
						results.Rules = append(results.Rules, rules.Rule{Name: fmt.Sprint("r", i), Severity: rules.SeverityFail, Each: rules.EachRun, Scored: true})
					}
					run.Verdicts = append(run.Verdicts, rules.Verdict{Rule: results.Rules[i].Name, Status: statuses[letter]})
					run.Status = rules.Worst(run.Status, statuses[letter])
				}
				results.Runs = append(results.Runs, run)
			}
		}
	}
	return results
}

func eachRun(results *engine.Results, change func(*engine.Run)) *engine.Results {
	for _, run := range results.All() {
		change(run)
	}
	return results
}

func mustCompare(t *testing.T, results *engine.Results, opts CompareOptions) *Comparison {
	t.Helper()
	comparison, err := Compare(results, opts)
	if err != nil {
		t.Fatal(err)
	}
	return comparison
}

func wantNumber(t *testing.T, name string, got *float64, want float64) {
	t.Helper()
	if got == nil {
		t.Errorf("%s is undefined, want %v", name, want)
	} else if math.Abs(*got-want) > 1e-4 {
		t.Errorf("%s = %v, want %v", name, *got, want)
	}
}

func wantSaid(t *testing.T, part string, sentences ...string) {
	t.Helper()
	if !strings.Contains(strings.Join(sentences, "\n"), part) {
		t.Errorf("%q is not in %q", part, sentences)
	}
}

func TestCompareWeighsCasesAlikeAndPairsThem(t *testing.T) {
	c := mustCompare(t, experiment("with_skill: 1 1 1 1 1 0 1,1,1,1", "old_skill: 0 0 0 0 1 0"), CompareOptions{})
	wantNumber(t, "the candidate's rate", c.Arms[0].PassRate, 6./7)
	wantNumber(t, "the baseline's rate", c.Arms[1].PassRate, 1./6)
	wantNumber(t, "delta", c.Delta.PassRate, 4./6)
	wantNumber(t, "p", c.Delta.P, 0.125)
	wantNumber(t, "min p", c.Delta.MinP, 2./64)
	wantNumber(t, "low", c.Delta.Low, 0.12474)
	wantNumber(t, "high", c.Delta.High, 1)
	wantNumber(t, "the first case's delta", c.Cases[0].Delta, 1)
	wantSaid(t, "1 case that with_skill has and old_skill lacks (c6)", c.Warnings...)
	if c.Cases[6].Delta != nil || c.Outcome.Exit != Held {
		t.Errorf("an unpaired case has the delta %v, and the outcome is %v", c.Cases[6].Delta, c.Outcome)
	}
}

func TestCompareConcludes(t *testing.T) {
	for _, test := range []struct {
		candidate, baseline string
		reading             Reading
		says                string
	}{
		{"1,1,1", "0,0,0", readingTooFewRuns, "at least 4 times"},
		{"1,1,1,1", "0,0,0,0", readingBetter, "100 points above"},
		{"0,0 0,0 0,0 0,0 0,0", "1,1 1,1 1,1 1,1 1,0", readingWorse, "expect -100 to -62 points"},
		{"1,1,1,0", "1,0,0,0", readingUnclear, "about 18 repeats"},
		{"1,1,0,0", "0,0,1,1", readingUnclear, "No difference"},
		{"1 x", "x 1", readingIncomparable, "cannot be compared"},
		{"?", "1", readingIncomparable, "cannot be compared"},
	} {
		c := mustCompare(t, experiment("with_skill:"+test.candidate, "without_skill:"+test.baseline), CompareOptions{})
		if wantSaid(t, test.says, c.Conclusion); c.Delta.Reading != test.reading {
			t.Errorf("%v: the reading is %s", test, c.Delta.Reading)
		}
	}
}

func TestCompareSumsUpSeveralArms(t *testing.T) {
	c := mustCompare(t, experiment("a: 0,0,0,1", "b: 1,1,1,1", "baseline: 0,0,0,0"), CompareOptions{})
	wantSaid(t, "clearly better: b; clearly worse: none", c.Conclusion)
}

func TestCompareChoosesArms(t *testing.T) {
	for _, test := range []struct {
		arms                string
		roles               rules.Arms
		candidate, baseline string
		assumed             bool
	}{
		{"old_skill with_skill", rules.Arms{}, "with_skill", "old_skill", false},
		{"A B", rules.Arms{}, "B", "A", true},
		{"A B", rules.Arms{Baseline: "B"}, "A", "B", false},
		{"A B", rules.Arms{Candidate: "A"}, "A", "B", true},
		{"seo vanilla", rules.Arms{}, "seo", "vanilla", true},
		{"with_skill zzz", rules.Arms{}, "with_skill", "zzz", true},
		{"a old_skill with_skill without_skill", rules.Arms{}, "with_skill", "without_skill", true},
	} {
		var arms []string
		for name := range strings.FieldsSeq(test.arms) {
			arms = append(arms, name+": 1")
		}
		results := experiment(arms...)
		results.Arms = test.roles
		c := mustCompare(t, results, CompareOptions{})
		assumed := strings.Contains(strings.Join(c.Warnings, ""), "--baseline-arm")
		if c.Delta.Candidate != test.candidate || c.Delta.Baseline != test.baseline || assumed != test.assumed || len(c.Deltas) != len(arms)-1 {
			t.Errorf("%v: got %+v, with the warnings %q", test, c.Deltas, c.Warnings)
		}
	}
}

func TestCompareRefusesBadOptions(t *testing.T) {
	for says, test := range map[string]struct {
		roles rules.Arms
		opts  CompareOptions
	}{
		"--baseline-arm to one of: A, B": {roles: rules.Arms{Baseline: "C"}},
		"cannot be both":                 {roles: rules.Arms{Candidate: "A", Baseline: "A"}},
		"--max-token-ratio is NaN":       {opts: CompareOptions{MaxTokenRatio: new(math.NaN())}},
	} {
		results := experiment("A: 1", "B: 1")
		results.Arms = test.roles
		_, err := Compare(results, test.opts)
		wantSaid(t, says, fmt.Sprint(err))
	}
}

func TestCompareNeverPoolsIterations(t *testing.T) {
	c := mustCompare(t, experiment("2/with_skill: 0,0", "2/without_skill: 1,0", "10/with_skill: 1,1"), CompareOptions{})
	wantNumber(t, "the latest rate", c.Arms[0].PassRate, 1)
	wantNumber(t, "the latest delta", c.Delta.PassRate, 0.5)
	wantNumber(t, "the earlier delta", c.Trend[0].Delta.PassRate, -0.5)
	wantSaid(t, "without_skill of iteration 2", c.Warnings...)
	if c.Iteration != "10" || c.Arms[1].Iteration != "2" || len(c.Trend[1].Arms) != 1 {
		t.Errorf("got the arms %+v and the trend %+v", c.Arms, c.Trend)
	}
}

func TestCompareWarns(t *testing.T) {
	loading := func(skill string, candidate, baseline []string) *engine.Results {
		results := eachRun(experiment("with_skill: 1", "without_skill: 0"), func(run *engine.Run) { run.Skills = baseline })
		results.Skill, results.Runs[0].Skills = skill, candidate
		return results
	}
	for says, results := range map[string]*engine.Results{
		"kit:pdf never loaded in with_skill": loading("kit:pdf", []string{}, nil),
		"These did load: docx":               loading("pdf", []string{"docx"}, nil),
		"A skill never loaded in with_skill": loading("", []string{}, nil),
		"loaded in the baseline":             loading("pdf", nil, []string{"pdf"}),
		"c0 (1 against 2)":                   experiment("with_skill: 1-", "without_skill: 10"),
		"unknown verdicts in 1 of 2 runs":    experiment("with_skill: 1,?", "without_skill: 1"),
		"ended in an error in 1 of 1 run":    eachRun(experiment("with_skill: 1"), func(run *engine.Run) { run.Failed = new(true) }),
		"--layout":                           eachRun(experiment("with_skill: 1", "without_skill: 1"), func(run *engine.Run) { run.Case = run.ID }),
	} {
		wantSaid(t, says, mustCompare(t, results, CompareOptions{}).Warnings...)
	}
	for _, results := range []*engine.Results{loading("kit:pdf", []string{"pdf"}, []string{}), loading("pdf", nil, nil)} {
		if warnings := mustCompare(t, results, CompareOptions{}).Warnings; len(warnings) > 0 {
			t.Errorf("a sound experiment has the warnings %q", warnings)
		}
	}
}

func TestCompareGates(t *testing.T) {
	spending := func(tokens ...int) *engine.Results {
		results := experiment("without_skill: 0", "with_skill: 1,1")
		for i := range tokens {
			results.Runs[i].Tokens = &tokens[i]
		}
		return results
	}
	third := experiment("with_skill: 1,1,0", "without_skill: 1,0,0")
	damaged := experiment("with_skill: 1")
	damaged.Problems = []transcripts.Problem{{Message: "cut short"}}
	for name, test := range map[string]struct {
		results *engine.Results
		opts    CompareOptions
		want    Exit
	}{
		"failures without a gate":  {experiment("with_skill: 0", "without_skill: 1"), CompareOptions{}, Held},
		"a problem":                {damaged, CompareOptions{}, Incomplete},
		"an ungraded arm":          {experiment("with_skill: ?", "without_skill: 1"), CompareOptions{}, Incomplete},
		"no runs":                  {experiment(), CompareOptions{}, NotJudged},
		"nothing applied":          {experiment("with_skill: -"), CompareOptions{}, NotJudged},
		"a delta just met":         {third, CompareOptions{MinDelta: new(1. / 3)}, Held},
		"a delta missed":           {third, CompareOptions{MinDelta: new(0.34)}, Failed},
		"one of two arms missing":  {experiment("a: 1", "b: 0", "baseline: 0"), CompareOptions{MinDelta: new(0.5)}, Failed},
		"no baseline":              {experiment("with_skill: 1"), CompareOptions{MinDelta: new(0.0), AllowUnknown: true}, NotJudged},
		"no case in common":        {experiment("with_skill: 1", "baseline: x 0"), CompareOptions{MinDelta: new(0.0), AllowUnknown: true}, Incomplete},
		"an unknown verdict":       {experiment("with_skill: 1,?", "baseline: 0"), CompareOptions{MinDelta: new(0.0)}, Incomplete},
		"an unknown one, allowed":  {experiment("with_skill: 1,?", "baseline: 0"), CompareOptions{MinDelta: new(0.0), AllowUnknown: true}, Held},
		"tokens within the ratio":  {spending(100, 140, 160), CompareOptions{MaxTokenRatio: new(1.5)}, Held},
		"tokens over the ratio":    {spending(100, 140, 162), CompareOptions{MaxTokenRatio: new(1.5)}, Failed},
		"tokens of only some runs": {spending(100, 140), CompareOptions{MaxTokenRatio: new(1.5)}, Incomplete},
		"no tokens":                {spending(), CompareOptions{MaxTokenRatio: new(1.5), AllowUnknown: true}, Incomplete},
		"a baseline of no tokens":  {spending(0, 0, 0), CompareOptions{MaxTokenRatio: new(1.5)}, Incomplete},
	} {
		if got := mustCompare(t, test.results, test.opts).Outcome; got.Exit != test.want || len(got.Reasons) == 0 {
			t.Errorf("%s: got %v, want exit %d", name, got, test.want)
		}
	}
}

func TestAnalysesHaveNoNullLists(t *testing.T) {
	lists := []string{"arms", "deltas", "rules", "cases", "trend", "notes", "warnings", "problems", "pass_hat_k", "pass_at_k", "findings", "evidence", "instead"}
	idle := eachRun(experiment("with_skill: -"), func(run *engine.Run) { run.ShouldTrigger, run.Skill = new(true), "pdf" })
	for _, results := range []*engine.Results{experiment(), idle} {
		data, err := json.Marshal([]any{mustCompare(t, results, CompareOptions{}), mustTrigger(t, results, TriggerOptions{}), Audit(results)})
		if err != nil || slices.ContainsFunc(lists, func(key string) bool { return strings.Contains(string(data), `"`+key+`":null`) }) {
			t.Errorf("got %s, %v", data, err)
		}
	}
}

func BenchmarkAnalyses(b *testing.B) {
	results := experiment("with_skill:"+strings.Repeat(" 111,101,110,011", 2500), "without_skill:"+strings.Repeat(" 111,001,110,111", 2500))
	b.Run("compare", func(b *testing.B) {
		for b.Loop() {
			if _, err := Compare(results, CompareOptions{}); err != nil {
				b.Fatal(err)
			}
		}
	})
	b.Run("audit", func(b *testing.B) {
		for b.Loop() {
			Audit(results)
		}
	})
}
