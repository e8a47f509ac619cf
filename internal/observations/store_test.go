package observations

import (
	"bytes"
	"fmt"
	"math/rand"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"sync"
	"testing"
	"testing/quick"

	"golang.org/x/text/encoding/unicode"

	"github.com/rescore/rescore/rules"
)

// version1 is a synthetic store in the first format, which every later version must read.
const version1 = "testdata/version1.jsonl"

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func contents(path string) string { return string(must(os.ReadFile(path))) }

func storeFile(t testing.TB, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "observations.jsonl")
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
	return path
}

func emptyStore(t testing.TB) *Store {
	return must(Open(filepath.Join(t.TempDir(), "new", "observations.jsonl")))
}

func encoded(t testing.TB, stored entries) string {
	t.Helper()
	var text bytes.Buffer
	if err := stored.encode(&text); err != nil {
		t.Fatal(err)
	}
	return text.String()
}

func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("got the error %v, want one with %q", err, part)
		}
	}
}

func TestVersion1IsRead(t *testing.T) {
	var store rules.Observations = must(Open(version1))
	if got, ok := store.Probe(&rules.ProbeRequest{Key: "p1"}); !ok || got != (rules.ProbeResult{ExitCode: 124, Stderr: "slow\n", TimedOut: true, Truncated: true}) {
		t.Errorf("got %+v, %v", got, ok)
	}
	if got, ok := store.Judge(&rules.JudgeRequest{Key: "j1"}); !ok || got != (rules.JudgeResult{Reason: "不合适 <b>"}) {
		t.Errorf("got %+v, %v", got, ok)
	}
	if _, ok := store.Judge(&rules.JudgeRequest{Key: "p1"}); ok {
		t.Error("a probe answered for a judge")
	}
}

func TestTheWayAFileIsSavedChangesNothing(t *testing.T) {
	clean := contents(version1)
	lines := strings.SplitAfter(clean, "\n")
	for name, text := range map[string]string{
		"clean":     clean,
		"BOM, CRLF": "\uFEFF" + strings.ReplaceAll(clean, "\n", "\r\n\r\n"),
		"UTF-16":    must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)),
		"joined":    lines[2] + "\uFEFF" + strings.TrimSpace(clean),
	} {
		if got := encoded(t, must(Open(storeFile(t, text))).entries()); got != clean {
			t.Errorf("%s gave\n%s", name, got)
		}
	}
}

func TestABadLineIsLocated(t *testing.T) {
	const start = `{"version":1,"kind":"probe","key":"p2"`
	for bad, want := range map[string]string{
		"<<<<<<< HEAD":                         "merge conflict",
		`{"new":[],"key":{},"version":2}`:      "upgrade rescore",
		start:                                  "unexpected EOF",
		start + `}`:                            `"exit_code"`,
		start + `,"exit_code":"0"}`:            "exit_code cannot be a JSON string",
		start + `,"exit_code":0,"note":"x"}`:   `unknown field "note"`,
		start + `,"exit_code":0}{}`:            "text follows",
		start + `,"exit_code":1}`:              "line 2 has another result",
		`{"kind":"judge","key":"k","score":1}`: `"version"`,
	} {
		_, err := Open(storeFile(t, contents(version1)+bad))
		wantError(t, err, "observations.jsonl:4: ", want)
	}
	_, err := Open(t.TempDir())
	wantError(t, err, "cannot read")
}

func probeEntries(keys ...string) entries {
	stored := entries{}
	for _, key := range keys {
		stored[identity{probeKind, key}] = entry{Kind: probeKind, Key: key}.withProbe(rules.ProbeResult{})
	}
	return stored
}

func TestWritersKeepEachOthersEntries(t *testing.T) {
	const writers = 16
	path := emptyStore(t).path
	var group sync.WaitGroup
	for i := range writers {
		store := must(Open(path))
		group.Go(func() {
			if err := store.add(probeEntries(fmt.Sprint(i))); err != nil {
				t.Error(err)
			}
		})
	}
	group.Wait()
	if got := len(must(Open(path)).entries()); got != writers {
		t.Errorf("%d of %d entries are left", got, writers)
	}
	if files := must(os.ReadDir(filepath.Dir(path))); len(files) != 1 {
		t.Errorf("the folder holds %v", files)
	}
}

func TestADamagedFileIsNotOverwritten(t *testing.T) {
	store := must(Open(storeFile(t, "")))
	if err := os.WriteFile(store.path, []byte("=======\n"), 0o644); err != nil {
		t.Fatal(err)
	}
	wantError(t, store.add(probeEntries("k")), "merge conflict")
	if got := contents(store.path); got != "=======\n" {
		t.Errorf("the file holds %q", got)
	}
}

func TestEntriesReadBack(t *testing.T) {
	readsBack := func(key, name string, probe rules.ProbeResult, judge rules.JudgeResult) bool {
		p, j := identity{probeKind, "k" + key}, identity{judgeKind, "k" + key}
		want := entries{p: entry{Kind: p.kind, Key: p.key, Name: name}.withProbe(probe), j: entry{Kind: j.kind, Key: j.key, Run: name}.withJudge(judge, name)}
		got, err := decode("", encoded(t, want))
		return err == nil && reflect.DeepEqual(got, want) && got[p].probeResult() == probe && got[j].judgeResult() == judge
	}
	if err := quick.Check(readsBack, &quick.Config{Rand: rand.New(rand.NewSource(1))}); err != nil {
		t.Error(err)
	}
}

func FuzzDecode(f *testing.F) {
	f.Add(contents(version1))
	f.Fuzz(func(t *testing.T, text string) {
		if stored, err := decode("", text); err == nil {
			if again, err := decode("", encoded(t, stored)); err != nil || !reflect.DeepEqual(again, stored) {
				t.Errorf("it reads back as %v, %v", again, err)
			}
		}
	})
}

func BenchmarkOpen10000(b *testing.B) {
	var text strings.Builder
	for i := range 10000 {
		fmt.Fprintf(&text, `{"version":1,"kind":"probe","name":"backtest","run":"case/%d","key":"%064d","exit_code":0,"stdout":"42\n"}`+"\n", i, i)
	}
	path := storeFile(b, text.String())
	for b.Loop() {
		must(Open(path))
	}
}
