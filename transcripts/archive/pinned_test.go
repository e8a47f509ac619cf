package archive_test

import (
	"context"
	"maps"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/rescore/rescore/transcripts"
	"github.com/rescore/rescore/transcripts/archive"
)

// Baselines and reviews find a run by its hash, so neither the fixture nor these literals may ever be edited.
func TestRunHashesNeverChange(t *testing.T) {
	want := map[string]string{
		"iteration-1/eval-1/with_skill":    "fb5a86e2c136e503",
		"iteration-1/eval-1/without_skill": "012b0547a16fd673",
		"pasted.md":                        "7200617441704d8c",
		"rows.jsonl#a":                     "1ba3149228b360dd",
		"rows.jsonl#b":                     "c038f86666e24a2b",
		"s.jsonl":                          "9d443847bb79857e",
	}
	parsed, err := txtar.ParseFile("testdata/version-1/hashes.txtar")
	if err != nil {
		t.Fatal(err)
	}
	root := t.TempDir()
	if err := txtar.Write(parsed, root); err != nil {
		t.Fatal(err)
	}
	got := map[string]string{}
	_, err = archive.Scan(context.Background(), archive.Options{Paths: []string{root}},
		func(run *transcripts.Run) *transcripts.Run { return run },
		func(run *transcripts.Run) error {
			got[run.ID] = run.Hash
			return nil
		})
	if err != nil || !maps.Equal(got, want) {
		t.Errorf("got %#v, %v", got, err)
	}
}
