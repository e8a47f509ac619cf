package rules_test

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/rescore/rescore/rules"
	"github.com/rescore/rescore/transcripts"
)

func TestAValueOfTheWrongTypeIsNoPassInAPredicate(t *testing.T) {
	suite := load(t, `
vars: {tickers: [NVDA, 600519]}
rules:
  - {name: listed, check: 'none(vars.tickers, # in ["600519"])'}
  - {name: range, check: 'none([0.5], # in 0..1)'}`)
	for i, want := range []string{`the text "600519" cannot be compared with the number 600519`, "a range holds only whole numbers"} {
		verdict := suite.Score(recordedRun(t), nil).Verdicts[i]
		if verdict.Status != rules.Fail || !strings.Contains(verdict.Findings[0].Message, want) {
			t.Errorf("got %+v, want a fail with %q", verdict, want)
		}
	}
}

func TestVerdicts(t *testing.T) {
	// Each rule's name starts with the status that it should have.
	judgement := load(t, `
let: {c: 'yaml(file("*.yaml"))'}
rules:
  - {name: pass, check: len(turns) == 2}
  - {name: fail on one turn, each: turn, check: len(questions(turn)) < 2}
  - {name: fail beats unknown, each: turn, check: turn.number == 1 and cost > 1}
  - {name: unknown beats pass, each: turn, check: turn.number == 1 or cost > 1}
  - {name: pass beats skip, each: call, when: call.kind == "write", check: turn.number == 2}
  - {name: pass for each file, each: artifact, check: artifact.size > 0}
  - {name: fail where absent, check: c.signal != "bad"}
  - {name: fail where no boolean, check: c.risk}
  - {name: fail where when has the wrong type, when: c.size > 0.2, check: true}
  - {name: skip where when is absent, when: c.signal > 0, check: false}
  - {name: unknown where when is, when: cost > 1, check: false}
  - {name: unknown without a skill, check: not triggered}
  - {name: off, enabled: false, check: false}
`).Score(recordedRun(t), nil)
	for name, got := range statuses(judgement) {
		if want, _, _ := strings.Cut(name, " "); string(got) != want {
			t.Errorf("%s: got %s", name, got)
		}
	}
	if judgement.Status != rules.Fail || len(judgement.Verdicts) != 12 {
		t.Errorf("got %s with %d verdicts", judgement.Status, len(judgement.Verdicts))
	}
}

func TestOnlyGatingRulesDecideARun(t *testing.T) {
	suite := load(t, "rules: [{name: a, check: true}, {name: b, check: false, severity: warn}, {name: c, when: false, check: true}]")
	run := recordedRun(t)
	if got := suite.Score(run, nil).Status; got != rules.Pass {
		t.Errorf("got %s", got)
	}
	run.Damaged = true
	judgement := suite.Score(run, nil)
	if want := map[string]rules.Status{"a": rules.Unknown, "b": rules.Fail, "c": rules.Unknown}; judgement.Status != rules.Unknown || !maps.Equal(statuses(judgement), want) {
		t.Errorf("damaged: got %s, %v", judgement.Status, statuses(judgement))
	}
}

func TestFindings(t *testing.T) {
	for _, test := range []struct{ rule, want string }{
		{`each: turn, check: len(questions(turn)) <= vars.most`,
			`line 3 turn 1 | len(questions(turn)) <= vars.most | len(questions(turn)) = 2; vars.most = 1 | 哪些股票？ 多久调仓？`},
		{`check: true and c.risk.postions > 1, message: "only {{ len(c.tickers) }}"`,
			`line 5 turn 2 | only 2: c.risk.postions is absent: c.risk has no postions, only positions, stop |  | /p/out/s.yaml: size`},
		{`check: c.risk.limit != nil`, `c.risk.limit != nil: c.risk.limit is absent: c.risk has no limit`},
		{`check: 'count(calls, .failed) == 0'`, `line 5 turn 2 | count(calls, .failed) == 0 | count(calls, .failed) = 1 | Bash ls x`},
		{`check: 'yaml(code("~~~yaml\n" + repeat("# a\n", 99) + "k: 1\n~~~" + answer[:0], "yaml")).k == 2'`, `| k: 1`},
		{`check: 'none(calls, .failed)'`, `line 5 turn 2 | none(calls, .failed) | the item that decided it = call name="Bash" | Bash ls x`},
		{`each: turn, when: 'mentions(turn.user, "期权")', check: turn.number > 1`, `turn.number = 1; mentions(turn.user, "期权") = true (found "期权")`},
		{`check: 'yaml("a: [") != nil or false', message: bad`, `| bad: the YAML does not parse`},
		{`check: 'yaml("a: [" + prompt).a == 1'`, `the YAML does not parse: line`},
		{`check: 'schema(c.risk, "s.json")'`, `= false (`},
		{`check: len(answer) < 5`, `line 13 turn 2 | len(answer) < 5 | len(answer) = 29 | ## Result Done`},
		{`check: 'strict ? len(answer) < 5 : true', message: long`, `| long | len(answer) = 29 |`},
	} {
		suite := load(t, "vars: {most: 1}\nlet: {strict: vars.most < 2, c: 'yaml(file(\"*.yaml\"))'}\nrules: [{name: r, "+test.rule+"}]", "s.json", `{"required": ["limit"]}`)
		finding := suite.Score(recordedRun(t), nil).Verdicts[0].Findings[0]
		var values []string
		for _, value := range finding.Values {
			values = append(values, value.Expr+" = "+value.Value)
		}
		got := strings.Join([]string{"line " + asJSON(finding.Line) + " turn " + asJSON(finding.Turn), finding.Message, strings.Join(values, "; "), finding.Excerpt}, " | ")
		if !strings.Contains(got, test.want) {
			t.Errorf("%s\n got %s\nwant %s", test.rule, got, test.want)
		}
	}
}

func TestPathsAreNotedForEveryRuleThatUsesALet(t *testing.T) {
	judgement := load(t, `
let: {stop: 'yaml(file("*.yaml")).risk.stpo ?? 0.1'}
rules: [{name: a, check: stop > 0}, {name: b, check: stop < 1}]`).Score(recordedRun(t), nil)
	for _, verdict := range judgement.Verdicts {
		if want := []string{`yaml(file("*.yaml")).risk.stpo`}; !slices.Equal(verdict.Absent, want) {
			t.Errorf("%s: got %q", verdict.Rule, verdict.Absent)
		}
	}
	if want := []string{`yaml(file("*.yaml")).risk`}; !slices.Equal(judgement.Resolved, want) {
		t.Errorf("resolved %q", judgement.Resolved)
	}
}

func TestARunFindsItsCase(t *testing.T) {
	suite := load(t, `cases:
  - {id: a, name: first, prompt: shared}
  - {id: b, prompt: shared}
  - {query: "only  this"}
  - {query: and that}`)
	for _, test := range []struct{ id, label, alias, prompt, want string }{
		{"x", "b", "", "only this", "b as b"},
		{"x", "eval-0", "a", "", "a as eval-0"},
		{"x", "first", "", "", "a as first"},
		{"x", "x", "", " only this\n", "3 as 3"},
		{"x", "3", "", "and that", "4 as 3"},
		{"x", "x", "", "shared", " as x"},
		{"runs/b.jsonl", "runs/b.jsonl", "", "shared", "b as b"},
		{"3.json", "3.json", "", "", " as 3.json"},
	} {
		run := &transcripts.Run{ID: test.id, Labels: transcripts.Labels{Case: test.label, CaseAliases: []string{test.alias}}, Prompt: transcripts.Known(test.prompt)}
		judgement, got := suite.Score(run, nil), ""
		if judgement.Case != nil {
			got = judgement.Case.ID
		}
		if got += " as " + judgement.CaseLabel; got != test.want {
			t.Errorf("%+v: got %q", test, got)
		}
	}
}

func TestCasesHaveRulesOfTheirOwn(t *testing.T) {
	suite := load(t, `
rules: [{name: general, check: false}]
cases:
  - {id: a, rules: [{name: general, enabled: false}, {name: own, check: true}]}
  - {id: b, vars: {n: 2}, rules: [{name: general, check: len(turns) == case.vars.n}, {name: own, check: false}]}
  - {id: c}`)
	for id, want := range map[string]string{"a": `{"general":"skip","own":"pass"}`, "b": `{"general":"pass","own":"fail"}`, "c": `{"general":"fail"}`} {
		run := recordedRun(t)
		run.Case = id
		if got := asJSON(statuses(suite.Score(run, nil))); got != want {
			t.Errorf("case %s: got %s, want %s", id, got, want)
		}
	}
}

func BenchmarkJudge(b *testing.B) {
	suite, run := load(b, "include: [builtin:conversation, builtin:efficiency]"), recordedRun(b)
	b.ReportAllocs()
	for b.Loop() {
		suite.Score(run, nil)
	}
}
