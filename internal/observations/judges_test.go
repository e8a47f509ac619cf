package observations

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/rescore/rescore/internal/observations/batch"
	"github.com/rescore/rescore/rules"
)

func question(key string) *rules.JudgeRequest {
	return &rules.JudgeRequest{Key: key, Name: "fits", Run: "run-" + key, Prompt: "好吗 <" + key + ">?\n", Low: 1, High: 5}
}

func asking(keys ...string) Pass {
	return reaching(func(observations rules.Observations) {
		for _, key := range keys {
			observations.Judge(question(key))
		}
	})
}

func importLines(t *testing.T, store *Store, pass Pass, lines ...string) ImportSummary {
	file := Replies{"replies.jsonl", strings.NewReader(strings.Join(lines, "\n"))}
	return must(store.ImportJudges(t.Context(), pass, []Replies{file}, ImportOptions{Model: "fallback"}))
}

func TestExportFormats(t *testing.T) {
	const prompt = `"好吗 <a>?\n\nReply with one JSON object and nothing else, in this form:\n` +
		`{\"reason\": \"<one or two sentences>\", \"score\": <a number from 1 to 5>}"`
	const messages = `"messages":[{"role":"user","content":` + prompt + `}]`
	for options, want := range map[batch.Options]string{
		{Format: "jsonl"}: `{"id":"a","judge":"fits","run":"run-a","scale":[1,5],"prompt":` + prompt + `}`,
		{Format: "openai", Model: "m", MaxTokens: 9}: `{"custom_id":"a","method":"POST","url":"/v1/chat/completions","body":{"model":"m","max_completion_tokens":9,` + messages + `}}`,
		{Format: "anthropic", Model: "m"}:            `{"requests":[{"custom_id":"a","params":{"model":"m","max_tokens":4096,` + messages + `}}]}`,
	} {
		var written, got bytes.Buffer
		count := must(must(Open(version1)).ExportJudges(t.Context(), asking("a", "j1", "a"), &written, ExportOptions{Options: options}))
		if err := json.Compact(&got, written.Bytes()); err != nil || count != 1 || got.String() != want {
			t.Errorf("%+v gave %d:\n%s", options, count, &written)
		}
	}
	for options, want := range map[batch.Options]string{{Format: "openai"}: "--model", {Format: "jsonl", MaxTokens: -1}: "negative"} {
		_, err := emptyStore(t).ExportJudges(t.Context(), asking("a"), new(bytes.Buffer), ExportOptions{Options: options})
		wantError(t, err, want)
	}
}

func TestExportedLinesComeBackWithScores(t *testing.T) {
	store := must(Open(storeFile(t, contents(version1))))
	pass := asking("odd:key", "j1", "a")
	var exported strings.Builder
	must(store.ExportJudges(t.Context(), pass, &exported, ExportOptions{batch.Options{Format: "jsonl", Model: "m"}, true}))
	if text := exported.String(); strings.Index(text, "run-a") > strings.Index(text, "run-j1") {
		t.Errorf("out of order:\n%s", text)
	}
	answered := strings.ReplaceAll(exported.String(), "}\n", `,"score":5,"reason":"好"}`+"\r\n")
	saved := must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(answered))
	if got := importLines(t, store, pass, saved); got.Imported != 3 || got.Replaced != 1 || len(got.Problems) > 0 {
		t.Errorf("got %+v", got)
	}
	if got := must(Open(store.path)).entries()[identity{judgeKind, "odd:key"}]; got.judgeResult() != (rules.JudgeResult{Score: 5, Reason: "好"}) || got.Model != "m" {
		t.Errorf("stored %+v", got)
	}
	if got := importLines(t, store, pass, answered); got.Imported != 0 || got.Unchanged != 3 {
		t.Errorf("again it gave %+v", got)
	}
}

func TestImportListsProblemsAndKeepsTheRest(t *testing.T) {
	store := emptyStore(t)
	summary := importLines(t, store, asking("good", "retried", "errored", "prose", "high", "torn", "absent"),
		`{"id":"good","score":1}`,
		`{"custom_id":"retried","result":{"type":"expired"}}`,
		`{"custom_id":"errored","result":{"type":"expired"}}`,
		`{"id":"prose","reply":"fine"}`,
		`{"id":"high","score":6}`,
		`{"id":"old","score":3}`,
		`{"id":"torn","score":2}`,
		`{"id":"torn","score":3}`,
		`{"id":"cut`,
		`{"score":3}`,
		`{"id":"retried","score":5}`,
		`{"id":"good","score":1}`)
	var got []string
	for _, p := range summary.Problems {
		got = append(got, fmt.Sprintf("%s:%d %s %s", p.Source, p.Line, p.Kind, p.Run))
	}
	want := []string{
		"replies.jsonl:3 errored run-errored", "replies.jsonl:4 unparsable run-prose", "replies.jsonl:5 out_of_scale run-high",
		"replies.jsonl:6 stale ", "replies.jsonl:7 conflicting run-torn", "replies.jsonl:8 conflicting run-torn",
		"replies.jsonl:9 unparsable ", "replies.jsonl:10 unparsable ", ":0 missing run-absent",
	}
	if !slices.Equal(got, want) {
		t.Errorf("the problems are\n%s", strings.Join(got, "\n"))
	}
	if got := contents(store.path); summary.Imported != 2 || strings.Count(got, `"model":"fallback"`) != 2 {
		t.Errorf("imported %d:\n%s", summary.Imported, got)
	}
}

func TestOneReplyLeadsToAnother(t *testing.T) {
	pass := reaching(func(observations rules.Observations) {
		if _, ok := observations.Judge(question("a")); ok {
			observations.Judge(question("b"))
		}
	})
	if got := importLines(t, emptyStore(t), pass, `{"id":"b","score":2}`, `{"id":"a","score":3}`); got.Imported != 2 || len(got.Problems) > 0 {
		t.Errorf("got %+v", got)
	}
}
