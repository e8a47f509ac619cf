package archive_test

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rescore/rescore/transcripts"
	"github.com/rescore/rescore/transcripts/archive"
)

// fixtureRun scans a fixture and returns one of its runs.
func fixtureRun(t *testing.T, name, id string) *transcripts.Run {
	t.Helper()
	all := fixtures(t)
	runs, _ := scan(t, all[slices.IndexFunc(all, func(f fixture) bool { return filepath.Base(f.path) == name+".txtar" })].unpack(t, asItIs))
	i := slices.IndexFunc(runs, func(run *transcripts.Run) bool { return run.ID == id })
	if i < 0 {
		t.Fatalf("%s has no run %s", name, id)
	}
	return runs[i]
}

func TestGeneralReadersCountTokensByModel(t *testing.T) {
	for _, c := range []struct {
		fixture, id, model string
		total              int
	}{
		{"harness-inspect", "as-tool.json", "small", 11},
		{"harness-harbor", "embedded.json", "small", 31},
		{"responses", "passes.json", "big", 95},
		{"otel", "agents.jsonl#t1", "m", 33},
	} {
		run, sum := fixtureRun(t, c.fixture, c.id), 0
		for _, usage := range run.TokensByModel {
			sum += usage.Total.Value
		}
		if run.TokensByModel[c.model].Total.Value != c.total || sum != run.Tokens.Total.Value {
			t.Errorf("%s has %+v, and %+v in all", c.id, run.TokensByModel, run.Tokens)
		}
	}
	if written := fixtureRun(t, "harness-harbor", "embedded.json").Tokens.Written; written != transcripts.Known(5) {
		t.Errorf("the cache writes are %+v", written)
	}
}

func TestGeneralReadersMarkWhatIsPartial(t *testing.T) {
	for _, c := range []struct {
		fixture, id string
		partial     bool
	}{
		{"harness-inspect", "running.json", true},
		{"harness-harbor", "unlogged/result.json", true},
		{"harnesses", "linear/start.json", true},
		{"responses", "continued.json", true},
		{"otel", "killed.json", true},
		{"otel", "no-content.json#u", true},
		{"unread-calls", "z-lost-call.json", true},
		{"harness-inspect", "old.json", false},
		{"harness-harbor", "resumed/result.json", false},
		{"otel", "agents.jsonl#t1", false},
		{"apis", "bare.jsonl#2", false}, // A data set's conversation may simply end.
	} {
		if why, partial := fixtureRun(t, c.fixture, c.id).Gap(transcripts.FactCalls); partial != c.partial {
			t.Errorf("%s: partial is %v: %s", c.id, partial, why)
		}
	}
}

func TestTextThatCannotBeReadIsNeverPassedOver(t *testing.T) {
	const gbkUser = "\xd3\xc3\xbb\xa7"
	for _, c := range []struct{ name, text, want string }{
		{"chat.txt", "Hello\n" + gbkUser + ": hi\n", "chat.txt:2: the text is not UTF-8"},
		{"wide.md", "U\x00s\x00e\x00r\x00:\x00", "wide.md:1: the text is not UTF-8"},
		{"chat.log", "User: caf\xe9\nAssistant: yes\n", "chat.log:1: the text is not UTF-8"},
		{"header.csv", gbkUser + ",b\n1,2\n", "header.csv:1: the text is not UTF-8"},
		{"cell.csv", "prompt,answer\nhi,caf\xe9\n", "cell.csv:2: the text is not UTF-8"},
		{"long.txt", strings.Repeat("a line of text\n", 1_200_000), "long.txt: the text is longer than 16 MiB"},
		{"benchmark.md", "50% \xb1 5%\n", ""},
		{"build.log", "caf\xe9\n", ""},
		{"._chat.txt", "\x00\x05\x16\x07", ""},
	} {
		dir := filepath.Dir(write(t, filepath.Join(t.TempDir(), c.name), c.text))
		_, summary := scan(t, archive.Options{Paths: []string{dir}})
		got := ""
		for _, problem := range summary.Problems {
			got += problem.String()
		}
		if !strings.HasPrefix(got, c.want) || (got == "") != (c.want == "") {
			t.Errorf("%s gives %q, want %q", c.name, got, c.want)
		}
	}
}
