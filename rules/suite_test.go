package rules_test

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/rescore/rescore/rules"
)

func TestAFileOverridesWhatItIncludes(t *testing.T) {
	suite := load(t, `
when: false
vars: {most: 5}
rules: [{name: a, severity: warn}, {name: b, enabled: false}, {name: c, check: false}, {name: d, check: false}]
include: [base.yaml, base.yaml]
`, "base.yaml", `
vars: {most: 1, least: 1}
rules: [{name: a, group: g, check: vars.least < len(turns) < vars.most}, {name: b, check: false}, {name: c, check: true}]`)
	if got := asJSON(statuses(suite.Score(recordedRun(t), nil))); got != `{"a":"pass","c":"skip","d":"skip"}` {
		t.Errorf("got %s", got)
	}
	if rule := suite.Rules[0]; rule.Severity != rules.SeverityWarn || rule.Group != "g" {
		t.Errorf("got %+v", rule)
	}
}

func TestAnIncludeThatIsMergedInCounts(t *testing.T) {
	if suite := load(t, "<<: {include: builtin:trigger}"); len(suite.Rules) != 2 {
		t.Errorf("got %d rules", len(suite.Rules))
	}
}

func TestAnEmptyMergeAddsNothing(t *testing.T) {
	if suite := load(t, "<<:\nrules:\n- <<: [~, {check: 'true'}]\n  <<:\n  name: a"); len(suite.Rules) != 1 {
		t.Errorf("got %d rules", len(suite.Rules))
	}
}

func TestAFaultyMergeHidesNoOtherMistake(t *testing.T) {
	_, err := rules.Parse("s.yaml", "<<: 3\nskil: a\nrules: [{<<: {name: a, name: b}, check: 'true'}]\nvars: {v: {<<: }}", rules.Options{})
	for _, want := range []string{"1:5: a suite must be a mapping", "has no key skil", "name is set twice", "<< takes a mapping"} {
		if !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%q is not in %v", want, err)
		}
	}
}

func TestTheFolderOfASuiteIsThatOfItsLastFile(t *testing.T) {
	dir := write(t, "include: sub/b.yaml", "sub/b.yaml", "{}")
	sub := filepath.Join(dir, "sub")
	for path, want := range map[string]string{"builtin:trigger": dir, filepath.Join(sub, "b.yaml"): sub} {
		if suite, err := rules.Load(path, rules.Options{Include: []string{dir}}); err != nil || suite.Dir != want {
			t.Errorf("%s: got %+v, %v", path, suite, err)
		}
	}
}

func TestALetCannotBreakAPack(t *testing.T) {
	suite := load(t, "include: builtin:efficiency\nlet: {calls: 7, answer: upper(answer)}\nrules: [{name: mine, check: calls == 7 and answer contains \"DONE\"}]")
	if got := statuses(suite.Score(recordedRun(t), nil)); got["mine"] != rules.Pass || got["few_failed_calls"] != rules.Pass {
		t.Errorf("got %v", got)
	}
}

func TestHashesFollowMeaning(t *testing.T) {
	const base = "skill: s\nvars: {n: 1, other: 1}\nlet: {a: b, b: vars.n, unused: 1}\ncases: [{id: x, tags: [t]}]\n" +
		"rules: [{name: r, severity: fail, check: 'a > 0 and triggered and case.id != nil and schema(a, \"s.json\")'}]"
	hash := func(suite, schema string) string { return load(t, suite, "s.json", schema).Rules[0].Hash }
	for change, matters := range map[[2]string]bool{
		{"a > 0", "(a>0) /* why */"}: false, {"other: 1", "other: 2"}: false, {"unused: 1", "unused: 2"}: false, {"fail", "warn"}: false,
		{"a > 0", "a > 1"}: true, {"n: 1", "n: 2"}: true, {"b: vars.n", "b: vars.n + 1"}: true, {"skill: s", "skill: t"}: true,
		{"[t]", "[u]"}: true, {"skill: s", "skill: s\nwhen: true"}: true, {"skill: s", "skill: s\nroles: {p: user}"}: true,
	} {
		if changed := hash(strings.Replace(base, change[0], change[1], 1), "{}") != hash(base, "{}"); changed != matters {
			t.Errorf("%q to %q: the hash changed is %v", change[0], change[1], changed)
		}
	}
	if hash(base, "{ }") != hash(base, "{}") || hash(base, `{"minimum": 2}`) == hash(base, "{}") {
		t.Error("the hash must follow a schema's content, and not its spacing")
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	const suite = "cases: cases.json\nrules:\n  - name: 中文\n    check: |\n      case.should_trigger and\n      prompt contains \"期权\"\n"
	const cases = "{\"skill_name\": \"s\",\n\t\"evals\": [{\"id\": 0, \"prompt\": \"帮我做一个期权策略\", \"should_trigger\": true, \"files\": [\"a\\/b\"]}]}"
	want := load(t, suite, "cases.json", cases)
	for name, save := range map[string]func(string) string{
		"as it is":        func(s string) string { return s },
		"byte-order mark": func(s string) string { return "\ufeff" + s },
		"CRLF":            func(s string) string { return strings.ReplaceAll(s, "\n", "\r\n") },
		"UTF-16": func(s string) string {
			wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(s)
			return wide
		},
	} {
		got := load(t, save(suite), "cases.json", save(cases))
		if got.Rules[0].Hash != want.Rules[0].Hash || got.Skill != "s" || got.Score(recordedRun(t), nil).Status != rules.Pass {
			t.Errorf("%s: got %+v", name, got.Rules)
		}
	}
}

func TestIncludesAreBounded(t *testing.T) {
	var files []string
	for i := range 30 {
		files = append(files, fmt.Sprintf("%d.yaml", i), fmt.Sprintf("include: %d.yaml", i+1))
	}
	for suite, want := range map[string]string{"include: 0.yaml": "nested more than 16 deep", "include: rescore.yaml": "includes itself"} {
		if _, err := rules.Load(write(t, suite, files...), rules.Options{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v", suite, err)
		}
	}
}

func TestShippedRulesHaveRightExamplesOfBothKinds(t *testing.T) {
	for _, name := range append(rules.Packs(), "../examples/strategy-builder") {
		suite, err := rules.Load(name, rules.Options{})
		if err != nil {
			t.Fatal(err)
		}
		report, err := suite.Test()
		if err != nil || len(report.Rules) == 0 {
			t.Fatal(name, err)
		}
		for _, rule := range report.Rules {
			if !rule.HasPassing || !rule.HasFailing {
				t.Errorf("%s: %s lacks a passing or a failing example", name, rule.Rule)
			}
			for _, example := range rule.Examples {
				if example.Got != example.Want {
					t.Errorf("%s: got %s, want %s", example.Position, example.Got, example.Want)
				}
			}
		}
	}
}

func FuzzLoad(f *testing.F) {
	f.Add(expressionSuite)
	f.Add(strings.ReplaceAll(observedSuite, "copy: [prices.csv], ", ""))
	f.Add("when: &w true\nrules:\n- &r {name: a, each: turn, when: *w, check: \"x\\u4e2d\", message: '{{ turn }}'}\n- <<: *r\n  name: b\n  check: >\n    ! a #b\n")
	f.Add("cases: [{id: a, rules: [{name: r, check: 'called(\"x\")', examples: [{want: pass, case: a, vars: {a: 1}, files: {a: b}, calls: [{name: x}]}]}]}]")
	run := recordedRun(f)
	f.Fuzz(func(t *testing.T, text string) {
		if strings.Contains(text, "copy") || strings.Contains(text, "/") {
			t.Skip("it could name files outside the test's folder")
		}
		suite, err := rules.Load(write(t, text), rules.Options{})
		if err != nil {
			if mistakes, ok := errors.AsType[rules.Mistakes](err); !ok || mistakes[0].Line < 1 || mistakes.Error() == "" {
				t.Fatalf("the error has no place: %v", err)
			}
			return
		}
		if got := suite.Score(run, nil); len(got.Verdicts) != len(got.Rules) {
			t.Fatalf("%d verdicts for %d rules", len(got.Verdicts), len(got.Rules))
		}
		_, _ = suite.Test()
	})
}
