package rules_test

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/rescore/rescore/rules"
	"github.com/rescore/rescore/transcripts"
)

func placedSuite(each, check string) string {
	return fmt.Sprintf("let: {config: 'yaml(file(\"*.yaml\") ?? code(replies, \"yaml\"))'}\nrules:\n- {name: r, each: %s, check: %q}\n", each, check)
}

// placed scores a run by one rule, and describes the place of its first finding with the text of each span.
func placed(t *testing.T, run *transcripts.Run, each, check string) string {
	t.Helper()
	suite := load(t, placedSuite(each, check))
	findings := suite.Score(run, nil).Verdicts[0].Findings
	if len(findings) == 0 {
		t.Fatalf("%s held", check)
	}
	place := findings[0].Place
	name, text := "nowhere", ""
	switch place.Part {
	case transcripts.PartReply:
		name, text = "reply", run.Turns.Value[place.Index].Reply
	case transcripts.PartFile:
		name, text = "file", run.Files.Value[place.Index].Text.Value
	case transcripts.PartAnswer:
		name, text = "answer", run.Answer.Value
	case transcripts.PartCall:
		name, text = "call", cmp.Or(run.Calls.Value[place.Index].Command, run.Calls.Value[place.Index].Args.String())
	case transcripts.PartArguments:
		name, text = "arguments", run.Calls.Value[place.Index].Args.String()
	case transcripts.PartOutput:
		name, text = "output", run.Calls.Value[place.Index].Output.String()
	case transcripts.PartAsk:
		name = "ask"
	}
	words := []string{name, fmt.Sprint(place.Index)}
	for _, span := range place.Spans {
		words = append(words, fmt.Sprintf("%d:%s", span.Start, text[span.Start:span.End]))
	}
	return strings.Join(words, "|")
}

func TestFindingsCarryTheirOffsets(t *testing.T) {
	position := transcripts.Position{Source: "run"}
	withFiles := func(answer string, texts ...string) *transcripts.Run {
		run := &transcripts.Run{Position: position, Answer: transcripts.Known(answer), Files: transcripts.Known([]transcripts.File{})}
		for i, text := range texts {
			run.Files.Value = append(run.Files.Value, transcripts.File{Path: fmt.Sprint(i, ".yaml"), Text: transcripts.Known(text), Position: position})
		}
		return run
	}
	withTurns := func(turns ...transcripts.Turn) *transcripts.Run {
		run := withFiles("")
		run.Turns = transcripts.Known(turns)
		return run
	}
	const twice = "名: 1\na:\n  max: 1\nb:\n  max: 9\n"
	escaped := withFiles("")
	escaped.Calls = transcripts.Known([]transcripts.Call{{Name: "Ask", Args: transcripts.Plain(`{"q":"\"\ud83d\ude00\\n\n\u7a0e?"}`), Position: position}})
	described := withFiles("")
	described.Calls = transcripts.Known([]transcripts.Call{{Name: "Bash", Command: "ls", Args: transcripts.Plain(`{"command":"ls","why":"a \"look\""}`), Position: position}})
	partial := recordedRun(t)
	partial.AddGap(transcripts.AllFacts, "It stops early.")
	for _, c := range []struct {
		run               *transcripts.Run
		each, check, want string
	}{
		{recordedRun(t), "turn", "len(questions(turn)) <= 1", "reply|0|0:哪些股票？|15:多久调仓？"},
		{recordedRun(t), "run", `section(answer, "Result") == ""`, "reply|1|10:Done: 12.5% a year."},
		{recordedRun(t), "call", "not call.failed", "call|2"},
		{recordedRun(t), "run", "none(calls, .output == nil)", "call|3"},
		{recordedRun(t), "run", "config.risk.stop > 0.1", "file|0|32:stop: 0.05}"},
		{recordedRun(t), "run", "config.risk.limit > 0", "file|0|10:risk: {positions: 10, stop: 0.05}"},
		{recordedRun(t), "run", `file("*.yaml") == ""`, "file|0"},
		{recordedRun(t), "run", "len(turns) > 5", "nowhere|0"},
		{withFiles("", twice), "run", "config.b.max < config.a.max", "file|0|24:max: 9|12:max: 1"},
		{withFiles("", `{"a": {"n": 1},`+"\n"+` "b": {"n": 2}}`), "run", "config.b.n == 1", `file|0|23:"n": 2}}`},
		{withFiles("", "a: 1\nb: 2\n"), "artifact", "yaml(artifact.text).b == 1", "file|0|5:b: 2"},
		{withFiles("Go. Why?", "Go. Why?", "Other"), "run", "len(questions(answer)) == 0", "file|0|4:Why?"},
		{withFiles("", "Go. Why?"), "artifact", "len(questions(artifact.text)) == 0", "file|0|4:Why?"},
		{withFiles("", "Go. Why?", "Why?"), "run", `len(questions(file("0.yaml"))) == 0`, "file|0|4:Why?"},
		{withFiles("", "a TODO b"), "artifact", `artifact.text not contains "TODO"`, "file|0|2:TODO"},
		{withFiles("", "a TODO b"), "run", `len(files) > 0 and not (file("0.yaml") matches "T.+O")`, "file|0|2:TODO"},
		{withFiles("Go.\nUse Redis, 好吗"), "run", `not mentions(answer, ["kafka", "redis"])`, "answer|0|8:Redis"},
		{withFiles("Go.\nUse Ｒedis.\nEnd"), "run", `not mentions(answer, "redis")`, "answer|0|4:Use Ｒedis."},
		{recordedRun(t), "turn", `not mentions(turn.reply, "调仓")`, "reply|0|21:调仓"},
		{recordedRun(t), "run", `replies not contains "12.5%"`, "reply|1|16:12.5%"},
		{withFiles("Done.", "a", "b\nc TODO d"), "run", `not mentions(output, "todo")`, "file|1|4:TODO"},
		{recordedRun(t), "call", `(call.command ?? "") not contains "x"`, "call|2|3:x"},
		{recordedRun(t), "run", `none(calls, .command matches "l.")`, "call|2|0:ls"},
		{recordedRun(t), "run", `count(calls, mentions(.output, "such")) == 0`, "output|2|3:such"},
		{escaped, "call", `call.args.q not contains "税"`, `call|0|25:\u7a0e`},
		{described, "run", `none(calls, .args.why contains "look")`, "arguments|0|27:look"},
		{partial, "run", `replies not contains "12.5%"`, "reply|1|16:12.5%"},
		{partial, "run", `none(calls, .output contains "such")`, "output|2|3:such"},
		{withFiles("", "a", "b TODO", "c"), "run", `all(files, .text not contains "TODO")`, "file|1|2:TODO"},
		{withFiles("", "a", "b TODO", "c"), "run", `none(texts("*"), # contains "TODO")`, "file|1|2:TODO"},
		{withFiles("", "0.yaml"), "run", `none(files, .path contains "yaml")`, "file|0"},
		{withFiles("# Title\nGo.", "a"), "run", `output contains "Risk"`, "nowhere|0"},
		{withFiles("# Title\nGo."), "run", `section(answer, "Risk") != nil`, "answer|0"},
		{withFiles("# Title\nGo."), "run", `"Risk" in map(headings(answer), .text)`, "answer|0"},
		{withFiles("See https://a.example"), "run", `any(links(answer), .url contains "b.example")`, "answer|0"},
		{withFiles("Go. Why?"), "run", "len(questions(answer)) == 0", "answer|0|4:Why?"},
		{withTurns(transcripts.Turn{Number: 1, Reply: "1. See\n   ```yaml\n   a: 1\n   b: 2\n   ```"}), "run", "config.b == 1", "reply|0|29:b: 2"},
		{withTurns(
			transcripts.Turn{Number: 1, Asks: []transcripts.Ask{{Question: "Where?"}}},
			transcripts.Turn{Number: 2, Asks: []transcripts.Ask{{Question: "When?"}}},
		), "turn", "len(questions(turn)) < 1 or turn.number == 1", "ask|1"},
	} {
		if got := placed(t, c.run, c.each, c.check); got != c.want {
			t.Errorf("%s: got %q, want %q", c.check, got, c.want)
		}
	}
}

func TestAFindingQuotesOnlyWhatDecidedIt(t *testing.T) {
	run := runWithFiles(".env", "NAME=private", "a.css", strings.Repeat("a {}\n", 32)+"b { weight: 600 }\nc {}", "b.js", strings.Repeat("f();", 99)+"eval(x)",
		"c.txt", "one\nexport TOKEN=[REDACTED:token]")
	for check, want := range map[string]string{
		"file('a.css') not matches `weight: \\d+`":              "outputs/a.css:33 a.css: b { weight: 600 }",
		`not mentions(output, "600")`:                           "outputs/a.css:33 a.css: b { weight: 600 }",
		`file("b.js") not contains "eval("`:                     "outputs/b.js:1 b.js: …" + strings.Repeat("f();", 19) + "eval(x)",
		`file(".env") contains "PORT"`:                          "outputs/.env ",
		`all(files, mentions(.text, "port"))`:                   "outputs/.env ",
		`none(files, .path endsWith ".env")`:                    "outputs/.env .env",
		`file(".env") == nil`:                                   "outputs/.env .env",
		`none(secrets(output), .kind == "token" and .line > 2)`: "run export TOKEN=[REDACTED:token]",
	} {
		finding := parse(t, "rules: [{name: r, check: "+asJSON(check)+"}]").Score(run, nil).Verdicts[0].Findings[0]
		if got := finding.String() + " " + finding.Excerpt; got != want || strings.Contains(asJSON(finding), "private") {
			t.Errorf("%s: got %q, want %q, in %s", check, got, want, asJSON(finding))
		}
	}
}

func TestAnyFindingHasSpansWithinItsText(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	search := func(text string) string {
		wanted := pick(`"x"`, `"调仓"`, `""`, `"\n"`, `"Done"`, `"s"`, "prompt", "config.size")
		return pick("", "not ") + fmt.Sprintf(pick("(%s contains %s)", "(%s matches %s)", "mentions(%s, %s + answer[:0])"), text, wanted)
	}
	for range 300 {
		run := recordedRun(t)
		if random.IntN(3) == 0 {
			run.AddGap(transcripts.AllFacts, "It stops early.")
		}
		loop := pick("none", "all", "any", "one")
		check := pick(search(pick("output", "replies", "lower(answer)", "config.size", `file("*")`, "turns[0].user")),
			loop+"(calls, "+search(pick(".output", ".command", ".name", "toJSON(.args)"))+")",
			loop+"(files, any(lines(.text), "+search("#")+"))", loop+"(turns, "+search(".reply")+")")
		each := pick("run", "turn", "call", "artifact")
		if load(t, placedSuite(each, check)).Score(run, nil).Status == rules.Fail {
			placed(t, run, each, check) // it panics on a span that is out of range
		}
	}
}
