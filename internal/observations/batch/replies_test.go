package batch

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"math/rand"
	"strings"
	"testing"
	"testing/quick"

	"github.com/rescore/rescore/rules"
)

// The replies here are synthetic. verdict is a model's text, as a JSON string.
const verdict = `"{\"reason\": \"合适\", \"score\": 4}"`

func TestEveryFormGivesTheVerdict(t *testing.T) {
	for record, model := range map[string]string{
		`{"id":"k","score":4,"reason":"合适"}`:                                                     "",
		`{"custom_id":"k","score":"4","reason":"合适","model":"m","error":null}`:                   "m",
		`{"id":"k","judge":"j","scale":[1,5],"prompt":"{\"score\": 1}","reply":` + verdict + `}`: "",
		`{"id":"k","score":null,"response":` + verdict + `}`:                                     "",
		`{"id":"k","output":` + verdict + `,"error":""}`:                                         "",
		`{"id":"k","text":` + verdict + `}`:                                                      "",
		`{"id":"k","reply":{"score":4,"reason":"合适"}}`:                                           "",
		`{"id":"batch_req_1","custom_id":"k","error":null,"response":{"status_code":200,"body":{"model":"g","choices":[` +
			`{"finish_reason":"stop","message":{"refusal":null,"content":` + verdict + `}}]}}}`: "g",
		`{"custom_id":"k","response":{"status_code":200,"body":{"model":"g","error":null,"output":[{"type":"reasoning"},` +
			`{"type":"message","content":[{"type":"output_text","text":` + verdict + `}]}]}}}`: "g",
		`{"custom_id":"k","result":{"type":"succeeded","message":{"model":"c","stop_reason":"end_turn","content":[` +
			`{"type":"thinking","thinking":"{\"score\": 1}"},{"type":"text","text":` + verdict + `}]}}}`: "c",
	} {
		want := Reply{Line: 1, ID: "k", Model: model, Result: rules.JudgeResult{Score: 4, Reason: "合适"}}
		if got := Read(record); len(got) != 1 || got[0] != want {
			t.Errorf("%s\ngave %+v", record, got)
		}
	}
}

func TestFailuresOfTheProvider(t *testing.T) {
	for fields, want := range map[string]string{
		`"result":{"type":"errored","error":{"type":"error","error":{"type":"overloaded_error","message":"busy"}}}`: "errored: busy",
		`"result":{"type":"expired"}`:  "expired",
		`"result":{"type":"canceled"}`: "canceled",
		`"result":{"type":"succeeded","message":{"stop_reason":"max_tokens","content":[{"type":"text","text":` + verdict + `}]}}`: "cut off",
		`"response":null,"error":{"code":"batch_expired","message":"late"}`:                                                       "late",
		`"response":{"status_code":429,"body":{"error":{"message":"slow down"}}},"error":null`:                                    "429: slow down",
		`"response":{"status_code":200,"body":{"choices":[{"message":{"content":null,"refusal":"no"}}]}}`:                         "refused: no",
		`"score":1,"error":"timeout"`: "timeout",
	} {
		failure, ok := errors.AsType[Failure](Read(`{"custom_id":"k",` + fields + `}`)[0].Err)
		if !ok || !strings.Contains(string(failure), want) {
			t.Errorf("%s gave %q, want %q", fields, failure, want)
		}
	}
}

func TestVerdictsInText(t *testing.T) {
	for text, want := range map[string]string{
		"```json\n{\n \"score\": 4.5,\n \"reason\": \"a } b\"\n}\n```": "4.5",
		`Given {x} and {"a": 1}: {"score": 0}. Done {`:                 "0",
		`{{"Score": 3}}`: "3",
		`{"score": <1 to 5>} so {"score": 2} and again {"score": 2}`:      "2",
		`<think>{"score": 1}</think>{"score": 3}`:                         "3",
		`{"reason": "it says {\"score\": 5}", "score": 1}`:                "1",
		`{"score": 2, "parts": {"score": 5}}`:                             "2",
		`It ends with {"score": 5}. Mine: {"score": 1}`:                   "ambiguous",
		`It ends with {"score": 5}. Mine: {"reason": "a "b", "score": 1}`: "ambiguous",
		`It ends with {"score": 5}. Mine: {"verdict": {"score": 1}}`:      "ambiguous",
		`{"score": 1, "score": 5}`:                                        "ambiguous",
		`{"score": "4/5"}`:                                                "not a number",
		`{"score": "NaN"}`:                                                "not a number",
		`{"score": null}`:                                                 "not a number",
		`{"score": true}`:                                                 "not a number",
		`{"score": 1e999}`:                                                "not a number",
		`<think>{"score": 1}`:                                             "no valid JSON",
		`{"score": 4, "reason": "cut`:                                     "no valid JSON",
		`I give it 4.`:                                                    "no valid JSON",
	} {
		found, err := FindVerdict(text)
		if err == nil && fmt.Sprint(found.Score) != want || err != nil && (len(want) < 5 || !strings.Contains(err.Error(), want)) {
			t.Errorf("%s gave %v, %v; want %s", text, found.Score, err, want)
		}
	}
}

func TestRecordsKnowTheirLines(t *testing.T) {
	for text, want := range map[string]string{
		"{\"id\":\"a\"}\r\n\r\nnot JSON\r\n{\"id\":\"b\"}": "a:1 :3 b:4 ",
		"\n\n[\n {\"id\":\n\"a\"},\n {\"id\":\"b\"}\n]":    "a:4 b:6 ",
		"\n{\n\"id\":\"a\"\n}":                             "a:2 ",
		"":                                                 "",
	} {
		got := ""
		for _, reply := range Read(text) {
			got += fmt.Sprintf("%s:%d ", reply.ID, reply.Line)
		}
		if got != want {
			t.Errorf("%q gave %q, want %q", text, got, want)
		}
	}
}

func TestAnyReasonSurvives(t *testing.T) {
	survives := func(reason string, score int16) bool {
		want := rules.JudgeResult{Score: float64(score) / 4, Reason: `{"score": 9} ` + reason}
		object, _ := json.Marshal(want)
		got, err := FindVerdict("Here:\n```\n" + string(object) + "\n```")
		return err == nil && got == want
	}
	if err := quick.Check(survives, &quick.Config{Rand: rand.New(rand.NewSource(1))}); err != nil {
		t.Error(err)
	}
}

func FuzzRead(f *testing.F) {
	f.Add(`{"id":"k","reply":` + verdict + `}`)
	f.Add(` [{"custom_id":"k","result":{"message":{"content":[{"type":"text","text":"{{"}]}}}, 1]`)
	f.Fuzz(func(t *testing.T, text string) {
		wrapped, _ := json.Marshal(map[string]string{"id": "k", "reply": text})
		for _, reply := range append(Read(text), Read(string(wrapped))...) {
			if reply.Line < 1 || reply.ID == "" && reply.Err == nil || math.IsNaN(reply.Result.Score) || math.IsInf(reply.Result.Score, 0) {
				t.Errorf("got %+v", reply)
			}
		}
	})
}

func BenchmarkHostileText(b *testing.B) {
	for _, piece := range []string{`{`, `{"a":`, `{}`} {
		text := strings.Repeat(piece, 1<<18)
		b.Run(piece, func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				if _, err := FindVerdict(text); err == nil {
					b.Fatal("found a verdict")
				}
			}
		})
	}
}
