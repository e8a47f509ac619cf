package archive_test

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rescore/rescore/transcripts"
	"github.com/rescore/rescore/transcripts/archive"
)

// checkReuse compares the clones of runs that were read into reused memory with the runs of an ordinary scan.
func checkReuse(t *testing.T, opts archive.Options) {
	t.Helper()
	withRecords := func(runs []*transcripts.Run, summary archive.Summary) string {
		return describe(runs, summary) + strings.Join(each(runs, func(run *transcripts.Run) string { return run.Hash + run.Record.String() }), "\n")
	}
	want := withRecords(scan(t, opts))
	opts.ReuseMemory = true
	var clones []*transcripts.Run
	summary, err := archive.Scan(t.Context(), opts, (*transcripts.Run).Clone, func(run *transcripts.Run) error {
		clones = append(clones, run)
		return nil
	})
	if got := withRecords(clones, summary); err != nil || got != want {
		t.Errorf("reusing memory changed the runs (%v); %d of %d bytes are wiped", err, strings.Count(got, "\x00"), len(got))
	}
}

func TestReusingMemoryChangesNoFixture(t *testing.T) {
	for _, f := range fixtures(t) {
		t.Run(filepath.Base(f.path), func(t *testing.T) { checkReuse(t, f.unpack(t, asItIs)) })
	}
}

// Memory is given back in the middle of a file only where that spans several megabytes.
func TestReusingMemoryChangesNoLargeFile(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	text := func() string {
		size := random.IntN(8000)
		if random.IntN(150) == 0 {
			size *= 100
		}
		return strings.Repeat(fmt.Sprintf("%08x", random.Uint32()), size/8)
	}
	var rows, junk, logs strings.Builder
	for n := range 700 {
		fmt.Fprintf(&rows, `{"id":"%d","messages":[{"role":"user","content":"%d"},{"role":"assistant","content":"%s"}]}`+"\n", n, n, text())
		if n < 50 { // All these are read ahead while the format is sought.
			fmt.Fprintf(&junk, `{"unknown_%d":"%s"}`+"\n", n, strings.Repeat("x", 100<<10))
		}
		fmt.Fprintf(&logs, `{"type":"user","sessionId":"s%d","uuid":"u%d","parentUuid":%s,"message":{"role":"user","content":"%d %s"}}`+"\n",
			n/100, n, map[bool]string{true: "null", false: fmt.Sprintf(`"u%d"`, n-1)}[n%100 == 0], n, text())
	}
	var packed bytes.Buffer
	packer := gzip.NewWriter(&packed)
	fmt.Fprint(packer, rows.String())
	packer.Close()
	root := t.TempDir()
	for name, content := range map[string]string{
		"rows.jsonl": rows.String(), "rows.jsonl.gz": packed.String(), "marked.jsonl": "\ufeff" + rows.String(),
		"array.json": "[" + strings.ReplaceAll(strings.TrimSpace(rows.String()), "\n", ",\n") + "]",
		"late.jsonl": junk.String() + rows.String(), "joined-logs.jsonl": logs.String(),
	} {
		write(t, filepath.Join(root, name), content)
	}
	for _, workers := range []int{1, 3} { // With one, the reading cannot run ahead of what is given back.
		checkReuse(t, archive.Options{Paths: []string{root}, Workers: workers})
	}
}
