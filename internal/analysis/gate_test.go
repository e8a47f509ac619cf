package analysis

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/rescore/rescore/engine"
	"github.com/rescore/rescore/rules"
	"github.com/rescore/rescore/transcripts"
	"github.com/rescore/rescore/transcripts/archive"
)

// oneRule builds the results of a rule named "good". A case is like "c1/with_skill/iteration-1=pfus", with a letter
// for each repeat's status; the arm and iteration may be left out. Results of one take have the same recordings.
func oneRule(take string, cases ...string) *engine.Results {
	results := &engine.Results{Rules: []rules.Rule{{Name: "good", Hash: "1", Severity: rules.SeverityFail, Check: "good", Scored: true, MinPassRate: 1}}}
	for _, spec := range cases {
		path, repeats, _ := strings.Cut(spec, "=")
		labels := append(strings.Split(path, "/"), "", "")
		if labels[1] == "" {
			labels[1] = transcripts.DefaultArm
		}
		for i, letter := range repeats {
			id := path + "/" + strconv.Itoa(i+1)
			verdict := rules.Verdict{Rule: "good", Status: map[rune]rules.Status{'p': rules.Pass, 'f': rules.Fail, 'u': rules.Unknown, 's': rules.Skip}[letter]}
			if letter == 'f' || letter == 'u' {
				verdict.Findings = []rules.Finding{{Position: transcripts.Position{Source: id}, Message: "not good"}}
			}
			results.Runs = append(results.Runs, engine.Run{ID: id, Case: labels[0], Arm: labels[1], Iteration: labels[2],
				Hash: take + id, Status: verdict.Status, Verdicts: []rules.Verdict{verdict}})
		}
	}
	return results
}

func altered(results *engine.Results, changes ...func(*engine.Results)) *engine.Results {
	for _, change := range changes {
		change(results)
	}
	return results
}

func tolerating(least float64) func(*engine.Results) {
	return func(r *engine.Results) { r.Rules[0].MinPassRate = least }
}

func asWarning(r *engine.Results) { r.Rules[0].Severity = rules.SeverityWarn }
func asShard(r *engine.Results)   { r.Shard = archive.Shard{Index: 1, Count: 2} }

func madeWith(skillHashes ...string) func(*engine.Results) {
	return func(r *engine.Results) {
		r.SkillHash = "present"
		for i, hash := range skillHashes {
			r.Runs[i].SkillHash = hash
		}
	}
}

func withProblem(r *engine.Results) {
	r.Problems = []transcripts.Problem{{Position: transcripts.Position{Source: "cut.json", Line: 3}, Message: "cut short"}}
}

func TestGate(t *testing.T) {
	of := func(cases ...string) *engine.Results { return oneRule("", cases...) }
	allow := GateOptions{AllowUnknown: true}
	under := func(least float64) GateOptions { return GateOptions{FailUnder: &least} }
	since := func(cases ...string) GateOptions { return GateOptions{Baseline: oneRule("old", cases...)} }
	for _, test := range []struct {
		name    string
		results *engine.Results
		opts    GateOptions
		exit    Exit
		reason  string
	}{
		{"all pass", of("a=pps"), GateOptions{}, Held, "Every required rule was met: 2 verdicts passed."},
		{"fail beats unknown", of("a=pfu", "b=f"), GateOptions{}, Failed, "1 rule failed: good (2 runs)."},
		{"unknown", of("a=pu"), GateOptions{}, Incomplete, "1 verdict could not be decided: good (1 run)."},
		{"unknown allowed", of("a=pu"), allow, Held, "--allow-unknown excused 1 unknown verdict"},
		{"a problem is not excused", altered(of("a=p"), withProblem), allow, Incomplete, "cut.json:3"},
		{"a baseline arm", of("a/with_skill=p", "a/without_skill=fu"), GateOptions{}, Held, "1 failure in the baseline arm"},
		{"a warning", altered(of("a=fu"), asWarning), GateOptions{}, Held, "These do not fail the check: 1 warning."},
		{"a rule that never applied", altered(of("a=p"), func(r *engine.Results) {
			r.Rules = append(r.Rules, rules.Rule{Name: "idle"})
			r.Runs[0].Verdicts = append(r.Runs[0].Verdicts, rules.Verdict{Rule: "idle", Status: rules.Skip})
		}), GateOptions{}, Held, "1 rule that never applied"},
		{"no runs", of(), GateOptions{}, NotJudged, "No runs"},
		{"only a baseline arm", of("a/baseline=p"), GateOptions{}, NotJudged, "--candidate-arm baseline"},
		{"nothing applied", of("a=ss", "a/baseline=p"), GateOptions{}, NotJudged, "No rule applied"},
		{"a case with no run", altered(of("a=p", "b=p"), func(r *engine.Results) {
			r.Cases, r.Runs[1].SuiteCase = []rules.Case{{ID: "a"}, {ID: "b"}, {ID: "2"}}, "2"
		}), GateOptions{}, Held, "1 case with no run"},

		{"tolerated", altered(of("a=ppfs"), tolerating(0.66)), GateOptions{}, Held, "tolerates 1 failure"},
		{"just missed", altered(of("a=ppf"), tolerating(0.67)), GateOptions{}, Failed, "(66.7%), below its min_pass_rate of 67%"},
		{"cases are not pooled", altered(of("a=pppppp", "b=pff"), tolerating(0.6)), GateOptions{}, Failed, "repeats of b"},
		{"unknown cannot sink it, but is no pass", altered(of("a=ppu"), tolerating(0.6)), GateOptions{}, Incomplete, "could not be decided"},
		{"unknown cannot save it", altered(of("a=ffu"), tolerating(0.6)), GateOptions{}, Failed, ""},
		{"unknown decides it", altered(of("a=pfu"), tolerating(0.6)), GateOptions{}, Incomplete, ""},

		{"rate met", of("a=pf", "b=pppp"), under(0.75), Held, "is 75% (n=6), which meets --fail-under 75%"},
		{"iterations are not pooled", of("a/x/i1=pf", "a/x/i2=pppp"), under(0.7), Failed, "of i1/x is 50%"},
		{"rate with unknown", of("a=pu"), under(0.5), Incomplete, ""},
		{"no rate", of("a=u"), GateOptions{FailUnder: new(0.5), AllowUnknown: true}, Incomplete, "no pass rate"},

		{"an empty shard", altered(of(), asShard), GateOptions{}, Held, ""},
		{"a failing shard", altered(of("a=f"), asShard), GateOptions{}, Failed, ""},
		{"a shard and a tolerance", altered(of("a=f"), asShard, tolerating(0.5)), GateOptions{}, Held, "--results"},
		{"a shard and a rate", altered(of("a=f"), asShard), under(0.5), Held, "--results"},
		{"a shard misses no case", altered(of("a=p"), asShard), since("a=p", "b=p"), Held, "--results"},

		{"known failures", of("a=fpp", "b=u"), since("a=ppf", "b=u"), Held, "Nothing regressed; 1 failure as before; 1 unknown verdict, as before"},
		{"a slip is not averaged away", of("a=ppp", "b=ppf"), since("a=ppf", "b=ppp"), Failed, "1 pass rate regressed: good (1 case)."},
		{"a slip within tolerance", altered(of("a=ppf"), tolerating(0.6)), since("a=ppp"), Held, "1 regression did not count"},
		{"a vanished case", of("a=p"), since("a=p", "b=f"), Failed, "1 case vanished: b."},
		{"a vanished iteration", of("a/x/i1=p"), since("a/x/i1=p", "a/x/i2=p"), Failed, "1 case vanished: i2/a/x."},
		{"a superseded iteration", of("a/x/i2=p"), since("a/x/i1=p", "a/x/i2=p"), Held, "not compared: iteration i1."},
		{"a selected iteration", altered(of("a/x/i1=p"), func(r *engine.Results) { r.Where = "x" }), since("a/x/i1=p", "a/x/i2=p"), Held, "--where"},
		{"a damaged baseline", of("a=p", "b=p"), GateOptions{Baseline: altered(of("a=p"), withProblem)}, Incomplete, "could hide a regression"},
		{"a selection", altered(of("a=p"), func(r *engine.Results) { r.Where = "x" }), since("a=p", "b=p"), Held, "--where"},
		{"a new case", of("a=p", "b=f"), since("a=p"), Failed, "A new rule or a new case failed: good in b."},
		{"a new case within its rate", altered(of("a=p", "b=ppf"), tolerating(0.6)), since("a=p"), Held, ""},
		{"a new case of the baseline arm", of("a/with_skill=p", "a/baseline=f"), since("a/with_skill=p"), Held, ""},
		{"an earlier folder that the baseline lacks", of("a/x/haiku=f", "a/x/opus=p"), since("a/x/opus=p"), Failed, "good in haiku/a/x"},
		{"a failure held by an earlier iteration", of("a/x/v3=p", "b/x/v3=f"), since("a/x/v1=p", "b/x/v1=f", "a/x/v2=p"), Held, "1 failure as before"},
		{"a regression that is mended since", of("a/x/v2=f", "a/x/v3=p"), since("a/x/v1=p"), Held, ""},
		{"a retired failure", of("a/x/iteration-9=fu", "a/x/iteration-10=p"), GateOptions{}, Held, "1 failure in runs that a later iteration repeats"},
		{"a retired rate", of("a/x/第1轮=f", "a/x/第2轮=p"), under(1), Held, ""},
		{"a retired problem", altered(of("a/x/v1=u", "a/x/v2=p"), withProblem, func(r *engine.Results) { r.Problems[0].Source = "a/x/v1/1/log" }), GateOptions{}, Held, ""},
		{"a case that was not run again", of("a/x/v1=p", "b/x/v1=f", "a/x/v2=p"), GateOptions{}, Failed, ""},
		{"an arm that was not run again", of("a/x/v1=f", "a/y/v2=p"), GateOptions{}, Failed, ""},
		{"two models", of("a/x/gpt-4=f", "a/x/gpt-5=p"), GateOptions{}, Failed, ""},
		{"two versions of a model", of("a/x/deepseek-v2=f", "a/x/deepseek-v3=p"), GateOptions{}, Failed, ""},
		{"two models with numbers", of("a/x/iteration-1-haiku=f", "a/x/iteration-2-opus=p"), GateOptions{}, Failed, ""},
		{"an iteration that was set aside", of("a/x/iteration-1=f", "a/x/iteration-2.bak=p"), GateOptions{}, Failed, ""},
		{"two dates", of("a/x/iteration-20260101=f", "a/x/iteration-20260102=p"), GateOptions{}, Failed, ""},
		{"no run is of a case with rules", altered(of("eval-0=p"), func(r *engine.Results) {
			r.Cases, r.Rules[0].Case = []rules.Case{{ID: "1"}}, "1"
		}), allow, Incomplete, `such as "eval-0" in place of "1"`},
		{"only the baseline arm ran", of("a/with_skill=p", "b/baseline=p"), allow, Incomplete, "Only the baseline arm has a run of 1 case: b."},
		{"only the baseline arm ran last", of("a/with_skill/v1=p", "a/baseline/v2=p"), GateOptions{}, Incomplete, "Only the baseline arm"},
		{"the candidate ran later", of("a/baseline/v1=p", "a/with_skill/v2=p"), GateOptions{}, Held, ""},
		{"runs of an earlier skill", altered(of("a=p"), madeWith("old")), allow, Incomplete, "have changed since the runs of 1 case: a"},
		{"runs of the present skill", altered(of("a=p"), madeWith("present")), GateOptions{}, Held, ""},
		{"retired runs of an earlier skill", altered(of("a/x/v1=p", "a/x/v2=p"), madeWith("old", "present")), GateOptions{}, Held, ""},
		{"a new rule", altered(of("a=f"), func(r *engine.Results) { r.Rules[0].Name = "new" }), since("a=p"), Failed, "A new rule or a new case failed: new in a."},
		{"a failure hidden by unknown", of("a=u"), since("a=f"), Incomplete, ""},
		{"a pass lost to skip", of("a=s"), since("a=p"), Failed, ""},
		{"an empty baseline", of("a=f"), since(), NotJudged, "old side has no runs"},
		{"a baseline and a rate", of("a=pf"), GateOptions{Baseline: of("a=pf"), FailUnder: new(0.9)}, Failed, "--fail-under"},
	} {
		t.Run(test.name, func(t *testing.T) {
			checking := Check(test.results, test.opts)
			got := checking.Outcome
			if got.Exit != test.exit || !slices.ContainsFunc(got.Reasons, func(r string) bool { return strings.Contains(r, test.reason) }) {
				t.Errorf("got %v, want exit %d and %q", got, test.exit, test.reason)
			}
			if missed := len(checking.Misses)+len(checking.Shortfalls) > 0; test.opts.Baseline == nil && missed != (got.Exit == Failed) {
				t.Errorf("the misses disagree with %v", got)
			}
		})
	}
}

func TestARateNeverRoundsAcrossItsThreshold(t *testing.T) {
	got := fmt.Sprint([]string{shareBeside(0.8996, 0.9), shareBeside(0.9999, 0.5), shareBeside(0.0001, 0.5), shareBeside(0.5, 0.9)})
	if want := "[89.96% 99.99% 0.01% 50%]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
