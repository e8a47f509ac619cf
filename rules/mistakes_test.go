package rules_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/rescore/rescore/rules"
)

func checking(expression string) string {
	return "rules:\n  - name: a\n    check: " + expression + "\n"
}

func TestMistakesNameTheirCause(t *testing.T) {
	const conversation = "include: builtin:conversation\n"
	var chain, bomb strings.Builder
	for i := range 150 {
		fmt.Fprintf(&chain, "  k%d: k%d\n", i, i+1)
	}
	for i := range 9 {
		fmt.Fprintf(&bomb, "  a%d: &a%[1]d [%s]\n", i+1, strings.Repeat(fmt.Sprintf("*a%d, ", i), 9))
	}
	for _, c := range []struct{ suite, want string }{
		{checking(`not (answer matches "\bsorry\b")`), `:3:32: in quotes \b is a backspace`},
		{checking("\"len(extract(answer, `\\bsorry`)) == 0\""), `in quotes \b is a backspace`},
		{checking("file(vars.outpt) == nil") + "vars: {output: x}", "vars has no outpt; did you mean output?"},
		{checking(`not mentions(answer, "**")`), `the phrase "**" is empty`},
		{checking(`any(calls, name == "Bash")`), "for the item's field, write .name"},
		{checking("triggered AND true"), "unexpected AND; write and"},
		{checking(`contains(answer, "x")`), "it goes between two texts"},
		{checking("prompt" + strings.Repeat(" + prompt", 400) + ` != ""`), "the expression is too large"},
		{conversation + "vars: {max_question: 1}", ":2:8: no rule reads vars.max_question; did you mean max_questions?"},
		{conversation + "vars: {max_questions: two}", `vars.max_questions is the text "two"`},
		{conversation + "vars: {unsupported: [期权，做空]}", ":2:22: only an ASCII comma separates"},
		{"arms: {candidate: a, baseline: a}", "must be different arms"},
		{"rules:\n- name: a\n   check: true", ":3:1: mapping values are not allowed in this context; check the indentation"},
		{"cases: empty.json", ":1:8: empty.json is empty"},
		{"```yaml\nrules: []\n```", "take out the Markdown fence"},
		{"rules:\n\u3000- name: a", "no-break or full-width space"},
		{"let:\n" + chain.String() + "  k150: 1", "more than 100 deep"},
		{"vars:\n  a0: &a0 x\n" + bomb.String(), ":9:12: the YAML holds more than the limit"},
		{"rules: [" + strings.Repeat("{check: 'true'}, ", 130) + "]", "\nand 30 more"},
	} {
		_, err := rules.Load(write(t, c.suite, "empty.json", ""), rules.Options{})
		if _, located := errors.AsType[rules.Mistakes](err); !located || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%.80q: got %.400v, want %q", c.suite, err, c.want)
		}
	}
}

func TestWhatOnlyLooksLikeAMistakeLoads(t *testing.T) {
	const efficiency = "include: builtin:efficiency\n"
	for _, suite := range []string{
		efficiency + "vars: {min_tokens: 1}\n" + checking("tokens.total > vars.min_tokens") + "    enabled: false",
		efficiency + "vars: {min_tokens: 1, max_tokens: 2, note: x}",
		"vars:\n  quoted: [\"你好，世界\"]\n  block:\n    - 你好，世界",
		checking("answer matches `\\bDone\\b`"),
	} {
		if _, err := rules.Load(write(t, suite), rules.Options{}); err != nil {
			t.Errorf("%q: %v", suite, err)
		}
	}
}

func TestAnExampleThatCannotBeRunIsAMistakeAtItsLine(t *testing.T) {
	const asks = `{name: AskUserQuestion, args: {questions: [{question: "Which?"}]}, output: 'User has answered your questions: "Which?"="A".'}`
	_, err := parse(t, "rules:\n- name: a\n  check: 'true'\n  examples:\n  - {want: pass, calls: ["+asks+"]}").Test()
	if want := ":5:5: the answer to a structured question starts a turn"; err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v", err)
	}
}
