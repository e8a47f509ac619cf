package evaltools_test

import (
	"archive/zip"
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"testing"

	"github.com/klauspost/compress/zstd"

	"github.com/rescore/rescore/transcripts"
	"github.com/rescore/rescore/transcripts/archive"
	"github.com/rescore/rescore/transcripts/internal/formats/formatstest"
)

func TestFixtures(t *testing.T) { formatstest.Check(t) }

func TestTokensAreCountedByModel(t *testing.T) {
	formatstest.CheckTokens(t, formatstest.Run(t, "harness-inspect", "as-tool.json"), "small", 11)
	formatstest.CheckTokens(t, formatstest.Run(t, "harness-harbor", "embedded.json"), "small", 31)
	if written := formatstest.Run(t, "harness-harbor", "embedded.json").Tokens.Written; written != transcripts.Known(5) {
		t.Errorf("the cache writes are %+v", written)
	}
}

func TestWhatIsPartialIsMarked(t *testing.T) {
	formatstest.CheckGap(t, formatstest.Run(t, "harness-inspect", "running.json"), transcripts.FactCalls, true)
	formatstest.CheckGap(t, formatstest.Run(t, "harness-harbor", "unlogged/result.json"), transcripts.FactCalls, true)
	formatstest.CheckGap(t, formatstest.Run(t, "harnesses", "linear/start.json"), transcripts.FactCalls, true)
	formatstest.CheckGap(t, formatstest.Run(t, "harness-inspect", "old.json"), transcripts.FactCalls, false)
	formatstest.CheckGap(t, formatstest.Run(t, "harness-harbor", "resumed/result.json"), transcripts.FactCalls, false)
}

func TestOnlyACostThatLacksRequestsIsPartial(t *testing.T) {
	formatstest.CheckGap(t, formatstest.Run(t, "partial-cost", "trajectory.json"), transcripts.FactCost, true)
	formatstest.CheckGap(t, formatstest.Run(t, "partial-cost", "tau2.json"), transcripts.FactCost, false)
	formatstest.CheckGap(t, formatstest.Run(t, "partial-cost", "tau2.json"), transcripts.FactTokens, true)
}

func TestInspectZip(t *testing.T) {
	sample := func(id, answer string) string {
		return `{"id":` + id + `,"epoch":1,"messages":[{"role":"assistant","content":"` + answer + `"}]}`
	}
	var data bytes.Buffer
	w := zip.NewWriter(&data)
	w.RegisterCompressor(zstd.ZipMethodWinZip, zstd.ZipCompressor())
	for _, member := range [][2]string{
		{"_journal/start.json", `{"eval":{"model":"m","dataset":{"sample_ids":[2,3,10]}}}`}, {"samples/10_epoch_1.json", sample("10", "ten")},
		{"samples/2_epoch_1.json", sample("2", "first try")}, {"samples/2_epoch_1.json", sample("2", "two")}, {"samples/3_epoch_1.json", "{"},
	} {
		part, _ := w.CreateHeader(&zip.FileHeader{Name: member[0], Method: zstd.ZipMethodWinZip})
		fmt.Fprint(part, member[1])
	}
	w.Close()
	path := formatstest.Write(t, filepath.Join(t.TempDir(), "log.eval"), data.Bytes())
	for _, opts := range []archive.Options{{Paths: []string{path}}, {Paths: []string{"-"}, Stdin: &data}} {
		runs, summary := formatstest.Scan(t, opts)
		if len(runs) != 2 || runs[0].Answer.Value != "two" || runs[0].Model != "m" || runs[1].Case != "10" {
			t.Errorf("got %s", formatstest.Describe(runs, summary))
		}
		if len(summary.Problems) != 1 || !strings.Contains(summary.Problems[0].Message, "samples/3_epoch_1.json") {
			t.Errorf("got %v", summary.Problems)
		}
	}
	if err := os.Truncate(path, 100); err != nil {
		t.Fatal(err)
	}
	if _, summary := formatstest.Scan(t, archive.Options{Paths: []string{filepath.Dir(path)}}); len(summary.Problems) != 1 {
		t.Errorf("a cut log gives %+v", summary)
	}
}

func TestAnAgentsLogLeavesTheFormerHash(t *testing.T) {
	record := formatstest.Run(t, "producers", "job/printed__1/result.json")
	alone := formatstest.Write(t, filepath.Join(t.TempDir(), "result.json"), []byte(record.Record.String()))
	if runs, _ := formatstest.Scan(t, archive.Options{Paths: []string{alone}}); runs[0].Hash != record.FormerHash || runs[0].Hash == record.Hash {
		t.Errorf("got %s, formerly %s, and %s without the log", record.Hash, record.FormerHash, runs[0].Hash)
	}
}
