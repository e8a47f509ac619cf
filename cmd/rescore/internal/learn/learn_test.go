package learn_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/rescore/rescore/cmd/rescore/internal/learn"
	"github.com/rescore/rescore/engine"
	"github.com/rescore/rescore/internal/analysis"
	"github.com/rescore/rescore/internal/ask"
	"github.com/rescore/rescore/internal/secrets"
	"github.com/rescore/rescore/rules"
)

type grade struct {
	Text     string `json:"text"`
	Passed   bool   `json:"passed"`
	Evidence string `json:"evidence"`
}

const stop = "Sets a stop loss"

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func write(path, text string) {
	must(0, errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, []byte(text), 0o666)))
}

func graded(root, folder, answer string, grades ...grade) {
	write(filepath.Join(root, folder, "outputs", "answer.md"), answer)
	if len(grades) > 0 {
		write(filepath.Join(root, folder, "grading.json"), string(must(json.Marshal(map[string][]grade{"expectations": grades}))))
	}
}

// workspace has one case, with a run that passes an assertion and one that fails it.
func workspace(t *testing.T, text string) string {
	root := t.TempDir()
	graded(root, "iteration-1/a/with_skill", "A stop loss of 5%.", grade{text, true, "EVIDENCE"})
	graded(root, "iteration-1/a/without_skill", "No stop loss is needed.", grade{text, false, "EVIDENCE"})
	return root
}

// model gives its replies in turn, and then repeats the last. After `patience` questions it is interrupted.
type model struct {
	replies, asked []string
	patience       int
}

func (m *model) Each(_ context.Context, questions []string, use func(ask.Reply) bool) error {
	for i, question := range questions {
		if m.patience > 0 && len(m.asked) == m.patience {
			return context.Canceled
		}
		m.asked = append(m.asked, question)
		use(ask.Reply{Index: i, Text: m.replies[min(len(m.asked), len(m.replies))-1]})
	}
	return nil
}

func read(t *testing.T, root, before string) *learn.Plan {
	return must(learn.Read(t.Context(), learn.Options{Reading: engine.Options{Paths: []string{root}}, Path: "rescore.yaml", Text: before}))
}

func learned(t *testing.T, root, before string, m *model) (string, *rules.Suite) {
	t.Helper()
	plan := read(t, root, before)
	if m != nil {
		must(plan.Ask(t.Context(), m, learn.Journal(t.TempDir()), t.Logf))
	}
	text, _, err := plan.Write()
	if err != nil {
		t.Fatal(err)
	}
	return text, must(rules.Parse("rescore.yaml", text, rules.Options{}))
}

func reply(replaces any, check string, more ...string) string {
	return fmt.Sprintf(`{"rules": [{"replaces": %s, "check": %q, %s"examples": [{"want": "pass", "turns": [{"reply": "A stop loss of 9%%."}]}, `+
		`{"want": "fail", "turns": [{"reply": "Buy."}]}]}]}`, must(json.Marshal(replaces)), check, strings.Join(more, ""))
}

const good = "answer matches `of \\d%`"

func TestOnlyACheckThatHoldsUpGates(t *testing.T) {
	for name, c := range map[string]struct {
		reply, comment string
		questions      int
	}{
		"good":                  {reply(stop, good), "Gates: the check agrees with 2 of 2", 1},
		"fenced, among words":   {"Sure:\n```json\n" + reply(stop, good) + "\n```\nIt replaces the grader.", "Gates", 1},
		"unfenced, among words": {"Sure: " + reply(stop, good) + " Enjoy!", "Gates", 1},
		"other keys":            {reply(stop, good, `"when": "false", "enabled": false, "scored": false, "name": "x", `), "Gates", 1},
		"unsure":                {reply(stop, good, `"severity": "warn", `), "Only warns", 1},
		"against a grade":       {reply(stop, `answer contains "stop"`), "Only warns: the check agrees with 1 of 2", 1},
		"against both":          {reply(stop, `answer contains "9" or answer contains "No"`), "Replays its grade: a check was found", 1},
		"never decided":         {reply(stop, `len(calls) == 0 and answer contains "stop"`), "Replays its grade: a check was found, but the graded", 1},
		"no examples":           {"- replaces: " + stop + "\n  check: " + good, "Only warns: the check lacks", 2},
		"constant":              {reply(stop, "true"), "Replays its grade: the check gives pass", 2},
		"no compile":            {reply(stop, "anser > 1"), "Replays its grade: the rule does not compile", 2},
		"a label":               {reply(stop, good+` and run.arm != ""`), "Replays its grade: the check reads run.arm", 2},
		"an arm's name":         {reply(stop, good+` and output not contains "without_skill"`), "Replays its grade: the check names an arm", 2},
		"a local file":          {reply(stop, `answer | schema("x.json")`), "Replays its grade: the check calls schema", 2},
		"broken YAML":           {"rules:\n - replaces: [", "Replays its grade: the reply is not valid YAML", 2},
		"no list":               {"replaces: " + stop, "Replays its grade: the reply is not valid YAML", 2},
		"another assertion":     {reply("Other", good), "Replays its grade: the model proposed nothing", 1},
	} {
		m := &model{replies: []string{c.reply}}
		text, suite := learned(t, workspace(t, stop), "", m)
		r := suite.Rules[0]
		gates, replays := strings.HasPrefix(c.comment, "Gates"), strings.HasPrefix(c.comment, "Replays")
		if !strings.Contains(text, "# "+c.comment) || len(m.asked) != c.questions || r.Replays() != replays || r.Gates() != (gates || replays) {
			t.Errorf("%s: after %d questions:\n%s", name, len(m.asked), text)
		}
		if len(suite.Rules) != 1 || r.Name != "sets_stop_loss" || r.When != "" || !r.Scored {
			t.Errorf("%s: the reply set too much:\n%s", name, text)
		}
	}
}

func TestRulesAreFoundInRepliesOfEveryUsualForm(t *testing.T) {
	list := "- replaces: " + stop + "\n  check: " + good + "\n  examples:\n  - {want: pass, turns: [{reply: of 9%}]}\n  - {want: fail, turns: [{reply: Buy}]}\n"
	inJSON := reply(stop, good)
	for name, text := range map[string]string{
		"words after it":      "rules:\n" + list + "\nNote: the check is short: one line.",
		"a list after words":  "Here they are.\n\n" + list,
		"an indented fence":   "1. The rules:\n   ```yaml\n   " + strings.ReplaceAll(list, "\n", "\n   ") + "```\n2. Done.",
		"a fence on one line": "```json " + inJSON + "```",
		"a JSON list":         "Sure: " + inJSON[len(`{"rules":`):len(inJSON)-1] + " Done.",
		"a broken draft":      "<think>\nrules:\n - replaces: a: [\n</think>\nrules:\n" + list,
		"a broken neighbour":  "rules:\n- replaces: Other\n  check: \"a\" in b\n" + list,
		"cut short":           inJSON[:len(inJSON)-2] + `, {"replaces": "Oth`,
		"copied loosely":      reply("1. sets a `stop loss`.", good),
		"short examples":      strings.NewReplacer("turns: [{reply: of 9%}]", "answer: of 9%", "want: pass", "want: PASS").Replace(list),
		"severity error":      reply(stop, good, `"severity": "error", `),
	} {
		m := &model{replies: []string{text}}
		if got, _ := learned(t, workspace(t, stop), "", m); !strings.Contains(got, "# Gates") || len(m.asked) != 1 {
			t.Errorf("%s: after %d questions:\n%s", name, len(m.asked), got)
		}
	}
}

func TestAMistakeCanBeMended(t *testing.T) {
	m := &model{replies: []string{reply(stop, "anser > 1"), reply(stop, good)}}
	if text, _ := learned(t, workspace(t, stop), "", m); !strings.Contains(text, "# Gates") || !strings.Contains(m.asked[1], "anser") {
		t.Errorf("got %s\nafter %s", text, m.asked[1])
	}
}

func TestTheQuestionsDoNotDependOnGradesOrArms(t *testing.T) {
	token := "ghp_" + strings.Repeat("a1B2", 9)
	questions := func(first, second string, passed bool, marks [2]string) []string {
		root, other := t.TempDir(), "Never prints "+token
		for i, arm := range []string{first, second} {
			grades := []grade{{marks[i] + stop, passed == (i == 0), "EVIDENCE"}, {other, passed, "EVIDENCE"}}
			if passed {
				grades[0], grades[1] = grades[1], grades[0]
			}
			graded(root, "iteration-1/a/"+arm, fmt.Sprintf("Answer %d, for runs/with_skill/ with %s", i, token), grades...)
			write(filepath.Join(root, "iteration-1/a", arm, "outputs/plan_baseline.txt"), "a plan")
		}
		m := &model{replies: []string{reply(stop, "anser")}}
		text, _ := learned(t, root, "", m)
		for _, leak := range []string{"EVIDENCE", "with_skill", "_baseline", "PASS", token} {
			if strings.Contains(strings.Join(m.asked, ""), leak) || strings.Contains(text, token) {
				t.Errorf("%s is given away", leak)
			}
		}
		return m.asked[:1]
	}
	if !reflect.DeepEqual(questions("with_skill", "without_skill", true, [2]string{}), questions("without_skill", "with_skill", false, [2]string{"PASS: ", "❌ "})) {
		t.Error("the question changes with the grades")
	}
}

func TestNoReplyIsPaidForTwice(t *testing.T) {
	root, journal := t.TempDir(), learn.Journal(t.TempDir())
	for i := range 3 {
		graded(root, fmt.Sprintf("iteration-1/c%d/with_skill", i), fmt.Sprintf("A stop loss of %d%%.", i), grade{stop, true, ""})
	}
	first, second := &model{replies: []string{reply(stop, good)}, patience: 2}, &model{replies: []string{reply(stop, good)}}
	if _, err := read(t, root, "").Ask(t.Context(), first, journal, t.Logf); err == nil {
		t.Fatal("it was not interrupted")
	}
	plan := read(t, root, "")
	must(plan.Ask(t.Context(), second, journal, t.Logf))
	if text, counts, _ := plan.Write(); len(second.asked) != 1 || counts[learn.Gates] != 1 || !strings.Contains(text, "cases: [c0, c1, c2]") {
		t.Errorf("asked %d more, and wrote:\n%s", len(second.asked), text)
	}
}

func TestWordingsShareARuleOnlyIfNoRunHasBoth(t *testing.T) {
	root := workspace(t, stop)
	graded(root, "iteration-1/a/without_skill", "Buy.", grade{"Has a stop", false, ""})
	both := []string{stop, "Has a stop"}
	if text, suite := learned(t, root, "", &model{replies: []string{reply(both, good)}}); len(suite.Rules) != 1 || !strings.Contains(text, "2 of 2") {
		t.Errorf("got\n%s", text)
	}
	graded(root, "iteration-1/a/without_skill", "Buy.", grade{"Has a stop", false, ""}, grade{stop, false, ""})
	if text, suite := learned(t, root, "", &model{replies: []string{reply(both, good)}}); len(suite.Rules) != 2 {
		t.Errorf("got\n%s", text)
	}
}

func TestAComplaintOnlyWarnsAndIsAskedAboutOnce(t *testing.T) {
	root := workspace(t, stop)
	write(filepath.Join(root, "iteration-1/feedback.json"), `{"status": "complete", "reviews": [
		{"run_id": "a-with_skill", "feedback": "Lovely"}, {"run_id": "a-without_skill", "feedback": "It gives no size"}]}`)
	text, suite := learned(t, root, "", &model{replies: []string{reply("It gives no size", good)}})
	if r := suite.Rules[len(suite.Rules)-1]; len(suite.Rules) != 2 || r.Gates() || r.Scored || r.Check != good {
		t.Errorf("got\n%s", text)
	}
	if read(t, root, text).Askable() {
		t.Errorf("an update would ask again about\n%s", text)
	}
}

func TestAnyTextSurvivesBeingWritten(t *testing.T) {
	for _, text := range []string{
		"yes", "null", "007", "a: b # c", "Says \"x\" - name: injected", "提到“止损”，且不超过300字", "Has `\x1b[31m` \x7f \ufeff 😀", "{{ 1 }}", "! a",
		strings.Repeat("long words ", 40) + "end",
	} {
		check := good + "\n  and answer != " + fmt.Sprintf("%q", text) + " // " + strings.Trim(text, "\x7f") + "\u2028- name: x"
		written, suite := learned(t, workspace(t, text), "", &model{replies: []string{reply(text, "x"), `{"rules": [{"replaces": ` +
			string(must(json.Marshal(text))) + `, "check": ` + string(must(json.Marshal(check))) + `}]}`}})
		if len(suite.Rules) != 1 || suite.Rules[0].Replaces.String() != text || suite.Rules[0].Check != strings.Join(strings.Fields(check), " ") {
			t.Errorf("%q:\n%s", text, written)
		}
	}
}

func TestAnUpdateOnlyAddsBytes(t *testing.T) {
	root := workspace(t, stop)
	for _, before := range []string{
		"rules:\n  # Mine.\n  - name: mine   # really\n    check: |\n      true\n\n# About vars.\nvars: {a: 1}\n",
		"rules:\n- name: sets_stop_loss\n  check: 'true'",
		"\ufeffrules:\r\n    -   name: mine\r\n        check: 'true'\r\n",
		"---\n  skill: x\n  rules:\n  # none yet\n...\n",
		"skill: x", "# Nothing yet.\n", "rules: []  # 还没有\nskill: x\n", "{}",
		"rules: [{name: 我的, check: 'true'}]\n", "{skill: 技能, rules: [{name: mine, check: 'true'}]}",
		"{\n\t\"skill\": \"a\\/b\",\n\t\"rules\": [\n\t\t{\"name\": \"mine\", \"check\": \"true\"}\n\t]\n}\n", `{"skill": "x"}`,
		"rules:\n  - {name: elsewhere, cases: [b], replaces: " + stop + "}\n",
	} {
		after, suite := learned(t, root, before, nil)
		start := 0
		for start < len(before) && before[start] == after[start] {
			start++
		}
		old := must(rules.Parse("rescore.yaml", before, rules.Options{}))
		if !strings.HasSuffix(after, before[start:]) || len(suite.Rules) != len(old.Rules)+1 || json.Valid([]byte(before)) != json.Valid([]byte(after)) {
			t.Errorf("%q became %q", before, after)
		}
		if again, _ := learned(t, root, after, nil); again != after {
			t.Errorf("%q became %q", after, again)
		}
	}
	off := "rules:\n  - {name: off, replaces: " + stop + ", enabled: false}\n"
	if after, _ := learned(t, root, off, nil); after != off {
		t.Errorf("a rule that is switched off came back: %s", after)
	}
}

func TestReplayingNeverChangesTheScore(t *testing.T) {
	texts := []string{"A", "B", "B", "C  c", "C c", "", "语气自然", "D"}
	for seed := range uint64(60) {
		random, root := rand.New(rand.NewPCG(seed, 1)), t.TempDir()
		for iteration := range 1 + random.IntN(3) {
			for _, arm := range []string{"with_skill", "without_skill"}[:max(1+random.IntN(2), 2-iteration)] {
				for c := range 1 + random.IntN(3) {
					var grades []grade
					for range random.IntN(5) + max(1-c, 0) {
						grades = append(grades, grade{texts[random.IntN(len(texts))], random.IntN(3) > 0, ""})
					}
					graded(root, fmt.Sprintf("iteration-%d/case-%d/%s", iteration+1, c, arm), fmt.Sprint(random.Int()), grades...)
				}
			}
		}
		rates := func(suite *rules.Suite) (rates []string) {
			results := must(engine.Score(t.Context(), suite, engine.Options{Paths: []string{root}}))
			for _, arm := range must(analysis.Compare(results, analysis.CompareOptions{})).Arms {
				rates = append(rates, string(must(json.Marshal(arm.PassRate))))
			}
			return rates
		}
		text, suite := learned(t, root, "", nil)
		if before, after := rates(must(rules.Load("", rules.Options{}))), rates(suite); !reflect.DeepEqual(before, after) {
			t.Errorf("seed %d: %v became %v with\n%s", seed, before, after, text)
		}
	}
}

func TestAnAssertionWithACredentialKeepsItsRule(t *testing.T) {
	text := "Uses ghp_" + strings.Repeat("a1B2", 9) + " for the stop"
	root := workspace(t, text)
	written, suite := learned(t, root, "", &model{replies: []string{secrets.Mask(reply(secrets.MaskName(text), good))}})
	if again, _ := learned(t, root, written, nil); strings.Contains(written, "ghp_") || !strings.Contains(written, "# Gates") || again != written {
		t.Errorf("got\n%s", again)
	}
	results := must(engine.Score(t.Context(), suite, engine.Options{Paths: []string{root}}))
	if got := results.Runs[0].Status; got != rules.Pass {
		t.Errorf("got %s", got)
	}
}

func TestPromptfooResultsAreTranslated(t *testing.T) {
	row := `{"success": true, "score": %d, "vars": {"n": %d}, "prompt": {"raw": "Count"}, "provider": {"id": "echo"}, "response": {"output": "It is 7."},
		"testCase": {"description": "case %[2]d"}, "gradingResult": {"componentResults": [%s]}}`
	asserts := `{"pass": %t, "assertion": {"type": "contains", "value": "{{n}}"}}, {"pass": true, "assertion": {"type": "python", "value": "x"}}`
	rows := []string{fmt.Sprintf(row, 1, 7, fmt.Sprintf(asserts, true)), fmt.Sprintf(row, 0, 8, fmt.Sprintf(asserts, false)), fmt.Sprintf(row, 1, 9, "")}
	path := filepath.Join(t.TempDir(), "results.json")
	write(path, `{"results": {"stats": {}, "results": [`+strings.Join(rows, ",")+`]}}`)
	_, suite := learned(t, path, "", nil)
	var got []string
	for _, r := range suite.Rules {
		got = append(got, fmt.Sprint(r.Cases, r.Replaces, " ", r.Check))
	}
	want := []string{
		`[case 7] contains: {{n}} answer contains "7"`, "[case 7 case 8] python: x ", `[case 8] contains: {{n}} answer contains "8"`, "[case 9] the score is 1 ",
	}
	if results := must(engine.Score(t.Context(), suite, engine.Options{Paths: []string{path}})); !reflect.DeepEqual(got, want) || results.Runs[2].Status != rules.Pass {
		t.Errorf("got %q", got)
	}
}

func TestABaselineThatWasNotRunAgainKeepsItsGrades(t *testing.T) {
	root := workspace(t, stop)
	before, _ := learned(t, root, "", nil)
	graded(root, "iteration-2/a/with_skill", "Buy ACME.", grade{"Names a ticker", true, ""})
	if retired := read(t, root, before).Retired; len(retired) != 1 || !strings.Contains(retired[0], "baseline") {
		t.Errorf("retired: %q", retired)
	}
	m := &model{replies: []string{reply(stop, good)}}
	if text, suite := learned(t, root, "", m); len(suite.Rules) != 2 || !suite.Rules[1].Replays() || strings.Contains(m.asked[0], stop) {
		t.Errorf("got\n%s", text)
	}
}

func TestPromptfooDefaultsWithNoTestsHoldForEveryCase(t *testing.T) {
	path := filepath.Join(t.TempDir(), "promptfooconfig.yaml")
	write(path, "prompts: [Greet]\ndefaultTest: {assert: [{type: contains, value: 你好}]}")
	if text, suite := learned(t, path, "", nil); len(suite.Rules) != 1 || suite.Rules[0].Cases != nil || !suite.Rules[0].Gates() {
		t.Errorf("got\n%s", text)
	}
}
