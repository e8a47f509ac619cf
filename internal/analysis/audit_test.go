package analysis

import (
	"cmp"
	"slices"
	"strings"
	"testing"

	"github.com/rescore/rescore/engine"
	"github.com/rescore/rescore/internal/digest"
	"github.com/rescore/rescore/rules"
	"github.com/rescore/rescore/transcripts"
)

// wantFindings checks the rules or cases of an audit's findings of one kind, and returns what they say.
func wantFindings(t *testing.T, results *engine.Results, kind Weakness, want ...string) (said []string) {
	t.Helper()
	audit := Audit(results)
	var got []string
	for _, finding := range audit.Findings {
		if finding.Kind == kind {
			got, said = append(got, cmp.Or(finding.Rule, finding.Case)), slices.Concat(said, []string{finding.Message}, finding.Evidence)
		}
		if finding.Message == "" || finding.Next == "" {
			t.Errorf("%+v lacks a message or a next step", finding)
		}
	}
	if !slices.Equal(got, want) || audit.Outcome.Exit != Held {
		t.Errorf("%s: got %q and %v, want %q", kind, got, audit.Outcome, want)
	}
	return said
}

func TestAuditFindsWeakRules(t *testing.T) {
	results := experiment(
		"with_skill:    1100-1?1,1100-1?1,1100-0?1",
		"without_skill: 0101-1?-,0101-1?-,0101-1?-",
	)
	wantFindings(t, results, NonDiscriminating, "r1")
	wantFindings(t, results, AlwaysFails, "r2")
	wantSaid(t, "with_skill passed 0 of 3; without_skill passed 3 of 3", wantFindings(t, results, Hurts, "r3")...)
	wantFindings(t, results, NeverApplies, "r4")
	results.Rules[1].Scored = false
	wantFindings(t, results, NonDiscriminating)
	wantFindings(t, experiment("with_skill: 1,1,1"), NonDiscriminating)
	wantFindings(t, experiment("1/with_skill: 0,0", "2/with_skill: -,-"), NeverApplies)
}

func TestAuditFindsWeakCases(t *testing.T) {
	results := experiment(
		"with_skill:    11,11,11 00,00,00 11,10,11 01,00,01 11,1?,11 11,11 11,11,11",
		"without_skill: 11,11,11 00,00,00 00,00,00 00,00,00 11,11,11 00,00,00",
	)
	wantFindings(t, results, TooEasy, "c0")
	wantSaid(t, "with_skill: r1 passed 2 of 3", wantFindings(t, results, Flaky, "c2", "c3")...)
	wantFindings(t, results, TooFewRepeats, "c5")
	wantFindings(t, experiment("1/with_skill: 0,0", "2/with_skill: 1,1"), Flaky)
}

func TestAuditFindsPathsThatNeverResolved(t *testing.T) {
	results := eachRun(experiment("with_skill: 001,001"), func(run *engine.Run) {
		run.Verdicts[0].Absent, run.Verdicts[2].Absent = []string{"config.sginal"}, []string{"case.should_trigger"}
	})
	results.Runs[0].Verdicts[1].Absent, results.Runs[1].Resolved = []string{"config.risk"}, []string{"config.risk"}
	wantSaid(t, "config.sginal", wantFindings(t, results, AbsentPath, "r0")...)
}

func TestAuditFindsEasyNegatives(t *testing.T) {
	results := experiment("default: 1")
	for _, query := range []string{
		"+Can you help me build a trading strategy for tech stocks?", "+帮我做一个美股的动量策略",
		"-near:What is the price of this stock?", "-近:帮我查一下美股今天的行情",
		"-far:Can you help me write a poem for my aunt?", "-远:帮我写一首关于春天的诗",
	} {
		id, prompt, named := strings.Cut(query[1:], ":")
		if !named {
			prompt = id
		}
		results.Cases = append(results.Cases, rules.Case{ID: id, Prompt: prompt, ShouldTrigger: new(query[0] == '+')})
	}
	wantFindings(t, results, EasyNegative, "far", "远")
	results.Skill, results.Runs[0].Case, results.Runs[0].ShouldTrigger, results.Runs[0].Skills = "pdf", "far", new(false), []string{"pdf"}
	wantFindings(t, results, EasyNegative, "远")
	later := results.Runs[0]
	results.Runs[0].Iteration, later.Iteration, later.Skills = "iteration-1", "iteration-2", []string{}
	results.Runs = append(results.Runs, later)
	wantFindings(t, results, EasyNegative, "远")
}

func TestAuditFindsDisagreements(t *testing.T) {
	results := experiment("with_skill: 1 1 0 0 0 1 0 ?")
	passed, failed := []transcripts.Grade{{Text: "tidy", Passed: new(true)}}, []transcripts.Grade{{Text: "tidy", Passed: new(false)}}
	runs := results.Runs
	runs[0].Grades, runs[1].Feedback, runs[2].Grades, runs[3].Feedback = failed, new("no axis labels"), passed, new("")
	runs[4].Grades, runs[4].Feedback, runs[5].Grades, runs[7].Grades = passed, new("wrong"), passed, failed
	wantSaid(t, "no axis labels", wantFindings(t, results, Disagrees, "c0", "c1", "c2", "c3")...)
}

func TestAuditFindsRepeatedAndWastedWork(t *testing.T) {
	script := func(name, text string) []digest.Script {
		sketch, _ := digest.NewSketch(text)
		return []digest.Script{{Name: name, Sketch: sketch}}
	}
	const chart = "import csv, sys\nfrom matplotlib import pyplot\nrows = list(csv.DictReader(open(sys.argv[1])))\n" +
		"pyplot.bar([r['month'] for r in rows], [float(r['sales']) for r in rows])\npyplot.savefig('chart.png')"
	const server = "import sys\nfrom http.server import HTTPServer, SimpleHTTPRequestHandler\nHTTPServer(('', 8000), SimpleHTTPRequestHandler).serve_forever()"
	results := experiment("with_skill: 1,1 1 1", "without_skill: 1 1 1")
	for i, work := range []digest.Work{
		{Scripts: script("serve.py", server), Commands: []string{"go build", "go test"}},
		{Scripts: script("serve.py", server), Commands: []string{"pip install", "pdftotext", "pandoc"}},
		{Scripts: script("plot.py", chart), Commands: []string{"curl", "pip install", "pdftotext", "pandoc"}},
		{Scripts: script("bars.py", strings.ReplaceAll(chart, "sales", "costs")), Commands: []string{"go build", "go test"},
			Retry: &digest.Repetition{Call: "Bash make", Times: 4}},
		{Loop: &digest.Repetition{Call: "Read a.txt", Times: 3}},
		{Scripts: script("serve.py", server)},
	} {
		results.Runs[i].Work = &work
	}
	said := wantFindings(t, results, RepeatedWork, "c1", "c0")
	wantSaid(t, "(bars.py, plot.py) was written in 2 of 4 runs", said...)
	wantSaid(t, "(pip install, then pdftotext, then pandoc)", said...)
	wantSaid(t, "tried 4 times", wantFindings(t, results, WastedSteps, "c2")...)
}

func TestAuditOfNothingIsNoSuccess(t *testing.T) {
	misnamed := experiment("with_skill: 1")
	misnamed.Arms.Baseline = "none"
	for _, results := range []*engine.Results{experiment(), misnamed} {
		if got := Audit(results).Outcome; got.Exit != NotJudged {
			t.Errorf("got %v", got)
		}
	}
}
