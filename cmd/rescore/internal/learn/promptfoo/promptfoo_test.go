package promptfoo_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/rescore/rescore/cmd/rescore/internal/learn/promptfoo"
	"github.com/rescore/rescore/rules"
	"github.com/rescore/rescore/transcripts"
)

func translate(t *testing.T, assertion string) promptfoo.Translation {
	t.Helper()
	tests, _, err := promptfoo.OfConfig("c.yaml", "prompts: [go]\ndefaultTest: {vars: {city: Paris}}\ntests: [{vars: {n: 12, l: [a]}, assert: ["+assertion+"]}]")
	if err != nil {
		t.Fatal(err)
	}
	return tests[0].Assertions[0]
}

func TestATranslationAndItsInverseDecideAsPromptfooDoes(t *testing.T) {
	for _, c := range []struct{ assertion, passes, fails string }{
		{`contains, value: "{{ city }} {{n}}"`, "Paris 12", "paris 12"},
		{`contains, value: 12`, "3120", ""},
		{`icontains, value: ÉTÉ`, "l'été", ""},
		{`contains-any, value: "a, {{city}}"`, "P, Paris", "b"},
		{`icontains-all, value: [A, '"b"']`, `a "B"`, "a b"},
		{`equals, value: ""`, "", " "},
		{`equals, value: yes`, "yes", "yes\n"},
		{`starts-with, value: It`, "It is", " It is"},
		{`regex, value: '^a\s[\s,]\S$'`, "a\u00a0\u3000b", "a  \u00a0"},
		{"regex, value: '^[\\s\\S]*`$'", "\n`", ""},
		{`is-json`, "42", "1, 2"},
		{`is-json`, ` {"a": null}`, ""},
		{`word-count, value: {max: 2}`, "一二三 b", "a b c"},
		{`word-count, value: 2`, "a b", ""},
	} {
		for _, prefix := range []string{"", "not-"} {
			translation := translate(t, "{type: "+prefix+c.assertion+"}")
			suite, err := rules.Parse("s.yaml", fmt.Sprintf("rules: [{name: r, check: %q}]", translation.Check), rules.Options{})
			if err != nil {
				t.Fatalf("%s: %+v: %v", c.assertion, translation, err)
			}
			for answer, want := range map[string]bool{c.passes: prefix == "", c.fails: prefix != ""} {
				if got := suite.Score(&transcripts.Run{Answer: transcripts.Known(answer)}, nil).Status; (got == rules.Pass) != want {
					t.Errorf("%s gives %s for %q", translation.Check, got, answer)
				}
			}
		}
	}
}

func TestWhatIsNotExactIsNamed(t *testing.T) {
	for _, assertion := range []string{
		`javascript, value: "output.length > 1"`, `similar, value: x`, `not-llm-rubric, value: x`, `is-json, value: {type: object}`,
		`regex, value: "a(?=b)"`, `regex, value: "(?i)a"`, `regex, value: '\p{L}'`, `contains, value: "{{ city | upper }}"`, `contains, value: "{{l}}"`,
		`contains, value: "file://a.txt"`, `contains, value: a, transform: output.trim()`, `contains, value: a, weight: 0`, `contains-any`,
	} {
		if got := translate(t, "{type: "+assertion+"}"); got.Check != "" || got.Judge != "" || got.WhyNot == "" {
			t.Errorf("%s: got %+v", assertion, got)
		}
	}
	schema := translate(t, `{type: is-json, value: {type: object, required: [a]}}`)
	if schema.Text != `is-json: { "type": "object", "required": [ "a" ] }` || schema.Also[0] != `is-json: {"type":"object","required":["a"]}` {
		t.Errorf("its grades would not be found: %+v", schema)
	}
	if got := translate(t, `{type: llm-rubric, value: "Is about {{city}}"}`); got.Judge != "Is about Paris" || got.Text != "llm-rubric: Is about {{city}}" {
		t.Errorf("got %+v", got)
	}
}

func TestTestsGetTheirPromptsAndTheDefaults(t *testing.T) {
	tests, notes, err := promptfoo.OfConfig("c.yaml", `
prompts: ["Say {{w}}", "Spell {{w}}"]
assertionTemplates: {fast: {type: latency, threshold: 1500}}
defaultTest: {assert: [{$ref: "#/assertionTemplates/fast"}]}
tests:
  - {description: named, vars: {w: a}}
  - {vars: {w: b}}
  - file://more.csv`)
	var got []string
	for _, test := range tests {
		got = append(got, fmt.Sprint(test.ID[:5], " ", test.Prompt, " ", test.Assertions[0].Check, " ", test.Assertions[0].EveryTest))
	}
	want := "named Say a seconds <= 1.5 true|test- Say b seconds <= 1.5 true|test- Spell b seconds <= 1.5 true"
	if strings.Join(got, "|") != want || err != nil || len(notes) != 1 || !strings.Contains(notes[0], "more.csv") {
		t.Errorf("got %q, %q, %v", got, notes, err)
	}
}
