package archive_test

import (
	"archive/zip"
	"bytes"
	"compress/gzip"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"
	"golang.org/x/text/encoding/unicode"

	"github.com/rescore/rescore/transcripts"
	"github.com/rescore/rescore/transcripts/archive"
)

func write(t testing.TB, path, text string) string {
	t.Helper()
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(text), 0o644)); err != nil {
		t.Fatal(err)
	}
	return path
}

func itself(run *transcripts.Run) *transcripts.Run { return run }

func scan(t testing.TB, opts archive.Options) (runs []*transcripts.Run, summary archive.Summary) {
	t.Helper()
	summary, err := archive.Scan(t.Context(), opts, itself, func(run *transcripts.Run) error {
		runs = append(runs, run)
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return runs, summary
}

func each(runs []*transcripts.Run, text func(*transcripts.Run) string) []string {
	var texts []string
	for _, run := range runs {
		texts = append(texts, text(run))
	}
	return texts
}

func answers(runs []*transcripts.Run) []string {
	return each(runs, func(run *transcripts.Run) string { return run.Answer.Value })
}

func identities(runs []*transcripts.Run) []string {
	return each(runs, func(run *transcripts.Run) string { return fmt.Sprint(run.ID, run.Hash, run.Labels, run.Feedback) })
}

func chat(answer string) string {
	return `{"messages":[{"role":"user","content":"hi"},{"role":"assistant","content":"` + answer + `"}]}`
}

func TestHowFilesAreSavedChangesNothing(t *testing.T) {
	encoder, _ := zstd.NewWriter(nil)
	ways := map[string]func([]byte) []byte{
		"mark": func(data []byte) []byte { return append([]byte("\ufeff"), data...) },
		"crlf": func(data []byte) []byte { return bytes.ReplaceAll(data, []byte("\n"), []byte("\r\n")) },
		"utf-16": func(data []byte) []byte {
			wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().Bytes(data)
			return wide
		},
		"gzip": func(data []byte) []byte {
			var packed bytes.Buffer
			w := gzip.NewWriter(&packed)
			_, _ = w.Write(data)
			w.Close()
			return packed.Bytes()
		},
		"zstd": func(data []byte) []byte { return encoder.EncodeAll(data, nil) },
		"pretty": func(data []byte) []byte {
			var pretty bytes.Buffer
			for line := range bytes.Lines(data) {
				if json.Indent(&pretty, line, "", "  ") != nil {
					return data
				}
			}
			return pretty.Bytes()
		},
	}
	for _, f := range fixtures(t) {
		want, _ := scan(t, f.unpack(t, asItIs))
		for name, way := range ways {
			got, _ := scan(t, f.unpack(t, func(file string, data []byte) []byte {
				if strings.Contains(file, "outputs/") && (name == "gzip" || name == "zstd" || name == "pretty") {
					return data
				}
				return way(data)
			}))
			if !slices.Equal(identities(got), identities(want)) {
				t.Errorf("%s as %s: got %q, want %q", f.path, name, identities(got), identities(want))
			}
		}
	}
}

func TestShardsAddUpToTheWhole(t *testing.T) {
	for _, f := range fixtures(t) {
		opts := f.unpack(t, asItIs)
		whole, want := scan(t, opts)
		want.Reviews = nil // Each shard lists them all.
		var runs []*transcripts.Run
		var got archive.Summary
		for opts.Shard = (archive.Shard{Index: 1, Count: 3}); opts.Shard.Index <= 3; opts.Shard.Index++ {
			part, summary := scan(t, opts)
			runs, got.Problems, got.PassedOver = append(runs, part...), append(got.Problems, summary.Problems...), got.PassedOver+summary.PassedOver
		}
		slices.SortFunc(runs, inOrder)
		slices.SortStableFunc(got.Problems, func(a, b transcripts.Problem) int { return a.Compare(b.Position) })
		if !slices.Equal(identities(runs), identities(whole)) || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: the shards give\n%s\nand the whole\n%s", f.path, describe(runs, got), describe(whole, want))
		}
	}
}

func inOrder(a, b *transcripts.Run) int {
	if order := a.Position.Compare(b.Position); order != 0 {
		return order
	}
	return a.Index - b.Index
}

func TestOrderIgnoresWorkersAndPaths(t *testing.T) {
	root := t.TempDir()
	var rows, paths []string
	for i := range 3000 {
		rows = append(rows, fmt.Sprintf(`{"id":%d,%s`, i%2900, chat(fmt.Sprint(i))[1:]))
	}
	for i := range 12 {
		paths = append(paths, write(t, filepath.Join(root, fmt.Sprintf("run-%d.json", i)), chat("x")))
	}
	paths = append(paths, write(t, filepath.Join(root, "lines.jsonl"), strings.Join(rows, "\n")),
		write(t, filepath.Join(root, "array.json"), "["+strings.Join(rows, ",")+"]"))
	want, wantSummary := scan(t, archive.Options{Paths: []string{root}, Workers: 1})
	if len(want) != 6012 || !slices.IsSortedFunc(want, inOrder) || want[2900].ID != "array.json#0~2" {
		t.Fatalf("got %d runs", len(want))
	}
	slices.Reverse(paths)
	for _, given := range [][]string{paths, {filepath.Join(root, "*.json*")}, {root, paths[0], root}} {
		got, summary := scan(t, archive.Options{Paths: given, Workers: 7})
		if !slices.Equal(identities(got), identities(want)) || !reflect.DeepEqual(summary, wantSummary) {
			t.Errorf("%q gives other runs or problems", given[0])
		}
	}
}

func TestLabelsAreTheSameFromAnyFolderOfAWorkspace(t *testing.T) {
	root := t.TempDir()
	run := filepath.Join(root, "iteration-2", "vague", "with_skill", "run-3")
	transcript := write(t, filepath.Join(run, "transcript.json"), chat("x"))
	write(t, filepath.Join(root, "iteration-2", "feedback.json"), `{"reviews":[{"run_id":"vague-with_skill-run-3","feedback":"no"}]}`)
	for path := transcript; len(path) >= len(root); path = filepath.Dir(path) {
		runs, _ := scan(t, archive.Options{Paths: []string{path}})
		want := transcripts.Labels{Case: "vague", Arm: "with_skill", Repeat: "3", Iteration: "iteration-2"}
		if len(runs) != 1 || !reflect.DeepEqual(runs[0].Labels, want) || runs[0].Feedback.Value != "no" {
			t.Errorf("%s: got %q", path, identities(runs))
		}
	}
}

func TestTheHashCoversAllOfARunButItsReview(t *testing.T) {
	root := t.TempDir()
	line := func(text string) string {
		return `{"parentUuid":null,"sessionId":"s","type":"user","message":{"content":"` + text + `"}}`
	}
	seen := map[string]bool{}
	for _, file := range [][2]string{
		{"c/with_skill/transcript.jsonl", line("a")}, {"c/with_skill/s/subagents/agent-1.jsonl", line("b")},
		{"c/with_skill/outputs/a.md", "a"}, {"c/with_skill/outputs/a.md", "b"}, {"c/with_skill/grading.json", "[]"},
		{"c/with_skill/timing.json", "{}"}, {"feedback.json", `{"reviews":[{"run_id":"c-with_skill","feedback":"x"}]}`},
	} {
		write(t, filepath.Join(root, file[0]), file[1])
		runs, _ := scan(t, archive.Options{Paths: []string{root}})
		if len(runs) != 1 || seen[runs[0].Hash] != (file[0] == "feedback.json") {
			t.Fatalf("after %s: got %q", file[0], identities(runs))
		}
		seen[runs[0].Hash] = true
	}
}

func TestUsageErrors(t *testing.T) {
	root := t.TempDir()
	for want, opts := range map[string]archive.Options{
		"no such file":     {Paths: []string{filepath.Join(root, "absent")}},
		"matches no file":  {Paths: []string{filepath.Join(root, "*.json")}},
		"no placeholder":   {Layout: "{task}.json"},
		"no shard 3 of 2":  {Shard: archive.Shard{Index: 3, Count: 2}},
		"feedback file":    {Feedback: filepath.Join(root, "absent")},
		"list of `reviews": {Feedback: write(t, filepath.Join(root, "other"), "{}")},
	} {
		if _, err := archive.Scan(t.Context(), opts, itself, nil); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want %q, got %v", want, err)
		}
	}
	for layout, valid := range map[string]bool{
		"": true, "**/{arm}/*-{case}.json": true, "{case": false, "{case}{arm}": false, "*.json": false, "{case}/\xff": false,
	} {
		if err := archive.CheckLayout(layout); (err == nil) != valid {
			t.Errorf("%q: got %v", layout, err)
		}
	}
}

func TestAScanStopsWhileInputIsStillOpen(t *testing.T) {
	stop := errors.New("stop")
	for _, want := range []error{stop, context.Canceled} {
		ctx, cancel := context.WithCancel(t.Context())
		stuck, writer := io.Pipe()
		opts := archive.Options{Paths: []string{"-"}, Stdin: io.MultiReader(strings.NewReader(strings.Repeat(chat("x")+"\n", 2000)), stuck)}
		_, err := archive.Scan(ctx, opts, itself, func(*transcripts.Run) error {
			if errors.Is(want, stop) {
				return stop
			}
			cancel()
			return nil
		})
		if !errors.Is(err, want) {
			t.Errorf("got %v, want %v", err, want)
		}
		cancel()
		writer.Close()
	}
}

func TestProgressReachesTheTotal(t *testing.T) {
	root := t.TempDir()
	write(t, filepath.Join(root, "a.json"), chat("x"))
	write(t, filepath.Join(root, "b.bin"), strings.Repeat("\x00", 1<<20))
	var last [2]int64
	scan(t, archive.Options{Paths: []string{root}, Progress: func(done, total int64) { last = [2]int64{done, total} }})
	if size := int64(1<<20 + len(chat("x"))); last != [2]int64{size, size} {
		t.Errorf("got %v", last)
	}
}

func TestProblemsOfOneFileAreCapped(t *testing.T) {
	runs, summary := scan(t, archive.Options{Paths: []string{"-"}, Stdin: strings.NewReader(strings.Repeat(chat("x")+"\n{bad}\n", 500))})
	if len(runs) != 500 || len(summary.Problems) != 101 || !strings.Contains(summary.Problems[100].Message, "more than 100") {
		t.Errorf("got %d runs and %d problems", len(runs), len(summary.Problems))
	}
}

func TestARunPastALimitIsRefusedAndTheNextRead(t *testing.T) {
	for want, huge := range map[string]string{
		"levels deep":        `{"messages":` + strings.Repeat("[", 1000) + strings.Repeat("]", 1000) + "}",
		"messages and calls": `{"messages":[{"role":"assistant","tool_calls":[` + strings.Repeat("{},", 250_000) + "{}]}]}",
	} {
		runs, summary := scan(t, archive.Options{Paths: []string{"-"}, Stdin: strings.NewReader(huge + "\n" + chat("x"))})
		if len(runs) != 1 || len(summary.Problems) != 1 || !strings.Contains(summary.Problems[0].Message, want) {
			t.Errorf("%s: got %d runs and %v", want, len(runs), summary.Problems)
		}
	}
}

func TestAnOutputTooLargeToReadMayBeTheAnswer(t *testing.T) {
	root := t.TempDir()
	write(t, filepath.Join(root, "case/with_skill/outputs/notes.md"), "notes")
	write(t, filepath.Join(root, "case/with_skill/outputs/report.md"), strings.Repeat("x", 17<<20))
	if runs, _ := scan(t, archive.Options{Paths: []string{root}}); len(runs) != 1 || runs[0].Answer.Known {
		t.Errorf("got %q", answers(runs))
	}
}

func TestParse(t *testing.T) {
	if run, err := archive.Parse([]byte(chat("x"))); err != nil || run.Answer.Value != "x" || run.Record.String() != chat("x") {
		t.Errorf("got %+v, %v", run, err)
	}
	for _, text := range []string{"", "{", chat("x") + chat("y")} {
		if _, err := archive.Parse([]byte(text)); err == nil {
			t.Errorf("%q is accepted", text)
		}
	}
}

func TestCovers(t *testing.T) {
	root := t.TempDir()
	files := map[string]struct {
		text    string
		covered bool
	}{
		"runs/a.json": {chat("x"), true}, "runs/cut.jsonl": {`{"mess`, true}, "runs/chat.md": {"User: a\nAssistant: b", true},
		"runs/c/with_skill/grading.json": {"{}", true}, "runs/c/with_skill/outputs/report.html": {"<p>", true},
		"runs/results.json": {`{"version":1,"rules":[],"runs":[]}`, false}, "runs/report.md": {"# Report", false},
		"runs/touched.json": {"", false}, "elsewhere.json": {chat("x"), false},
		"saved.json": {"{\"version\":1,\n\"rules\":[],\n\"runs\":[]}", false},
	}
	for name, file := range files {
		write(t, filepath.Join(root, name), file.text)
	}
	for name, file := range files {
		if got := archive.Covers([]string{filepath.Join(root, "runs")}, filepath.Join(root, name)); got != file.covered {
			t.Errorf("%s: got %v", name, got)
		}
	}
	if archive.Covers([]string{root}, filepath.Join(root, "absent.json")) {
		t.Error("a file that does not exist is covered")
	}
}

func benchmarkScan(b *testing.B, files map[string]string) {
	root, size := b.TempDir(), 0
	for name, text := range files {
		write(b, filepath.Join(root, name), text)
		size += len(text)
	}
	b.SetBytes(int64(size))
	for b.Loop() {
		summary, err := archive.Scan(b.Context(), archive.Options{Paths: []string{root}}, itself, func(*transcripts.Run) error { return nil })
		if err != nil || len(summary.Problems) > 0 {
			b.Fatal(summary, err)
		}
	}
}

func BenchmarkScanSessions(b *testing.B) {
	var log strings.Builder
	output := strings.Repeat(`   12\tif err := step(\"name\"); err != nil { return err }\n`, 60)
	for i := range 100 {
		const line = `{"parentUuid":"p","sessionId":"s","uuid":"%s%d","type":"%[1]s","timestamp":"2026-01-01T00:00:00Z","message":{"content":[%[3]s]}}` + "\n"
		fmt.Fprintf(&log, line, "assistant", i, fmt.Sprintf(`{"type":"tool_use","id":"t%d","name":"Bash","input":{"command":"cat main.go"}}`, i))
		fmt.Fprintf(&log, line, "user", i, fmt.Sprintf(`{"type":"tool_result","tool_use_id":"t%d","content":"%s"}`, i, output))
	}
	files := map[string]string{}
	for i := range 50 {
		files[fmt.Sprint(i, ".jsonl")] = log.String()
	}
	benchmarkScan(b, files)
}

func dialogues() []string {
	turn := `{"role": "user", "content": "Can I change my flight?"}, {"role": "assistant", "content": "` +
		strings.Repeat(`Which of these do you prefer?\n- the early one\n- the late one\n`, 8) + `"}`
	return slices.Repeat([]string{`{"messages": [` + strings.Join(slices.Repeat([]string{turn}, 10), ", ") + `]}`}, 3000)
}

func BenchmarkScanLines(b *testing.B) {
	benchmarkScan(b, map[string]string{"all.jsonl": strings.Join(dialogues(), "\n")})
}

func BenchmarkScanArray(b *testing.B) {
	benchmarkScan(b, map[string]string{"all.json": "[" + strings.Join(dialogues(), ",") + "]"})
}

func TestAGlobCountsAGradingInOutputsOnce(t *testing.T) {
	root := t.TempDir()
	write(t, filepath.Join(root, "tea/timing.json"), `{"total_tokens":5}`)
	write(t, filepath.Join(root, "tea/log.jsonl"), chat("x"))
	write(t, filepath.Join(root, "tea/outputs/grading.json"), `{"expectations":[{"text":"a","passed":true}]}`)
	runs, _ := scan(t, archive.Options{Paths: []string{filepath.Join(root, "**/*.json*")}})
	if len(runs) != 1 || runs[0].ID != "tea" || len(runs[0].Grades.Value) != 1 {
		t.Errorf("got %q", identities(runs))
	}
}

func TestALargeZippedLogBesideAGradingIsRead(t *testing.T) {
	var log bytes.Buffer
	w := zip.NewWriter(&log)
	for name, text := range map[string]string{
		"header.json": `{"status":"success","eval":{"model":"m"}}`, "padding": strings.Repeat("x", 33<<20),
		"samples/1_epoch_1.json": `{"id":1,"epoch":1,"messages":[{"role":"assistant","content":"one"}]}`,
	} {
		member, _ := w.CreateHeader(&zip.FileHeader{Name: name, Method: zip.Store})
		fmt.Fprint(member, text)
	}
	w.Close()
	root := t.TempDir()
	write(t, filepath.Join(root, "tea/with_skill/log.eval"), log.String())
	write(t, filepath.Join(root, "tea/with_skill/grading.json"), `{"expectations":[{"text":"a","passed":true}]}`)
	runs, summary := scan(t, archive.Options{Paths: []string{root}})
	if !slices.Equal(answers(runs), []string{"one"}) || !runs[0].Grades.Known || len(summary.Problems) > 0 {
		t.Errorf("got %q and %v", answers(runs), summary.Problems)
	}
}
