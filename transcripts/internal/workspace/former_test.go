package workspace_test

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rescore/rescore/transcripts/archive"
	"github.com/rescore/rescore/transcripts/internal/formats/formatstest"
)

// Users have stored these hashes, so the literals may never be edited.
func TestStoredHashesMatchWhereOtherOutputsCount(t *testing.T) {
	const metrics = `{"accuracy":1}`
	for name, c := range map[string]struct {
		files  map[string]string
		stored []string
	}{
		"the skill's own metrics": {map[string]string{"outputs/metrics.json": metrics}, []string{"5014210e81e40da8"}},
		"clutter":                 {map[string]string{"outputs/Thumbs.db": "x"}, []string{"9611c29dbed3b754"}},
		"a large output":          {map[string]string{"outputs/b.txt": strings.Repeat("x", 17<<20)}, []string{"933eb606ae36cdca"}},
		"two earlier hashes": {
			map[string]string{"outputs/metrics.json": metrics, "transcript.md": "I read."}, []string{"d1155ac24af0a3c9", "5014210e81e40da8"},
		},
	} {
		root := t.TempDir()
		c.files["outputs/a.md"] = "a"
		for path, content := range c.files {
			write(t, filepath.Join(root, "case", "with_skill", path), content)
		}
		runs, _ := formatstest.Scan(t, archive.Options{Paths: []string{root}})
		known := []string{runs[0].Hash, runs[0].FormerHash}
		for _, hash := range c.stored {
			if !slices.Contains(known, hash) || known[1] == "" {
				t.Errorf("%s: the run is known as %q, and was stored as %s", name, known, hash)
			}
		}
	}
}

func TestAGradingOfTwoListsKeepsItsHash(t *testing.T) {
	root := t.TempDir()
	write(t, filepath.Join(root, "tea/with_skill/plan.md"), "a")
	write(t, filepath.Join(root, "tea/with_skill/grading.json"), `{"expectations":[{"text":"a","passed":true}],"checks":[{"text":"b","passed":false}]}`)
	if runs, _ := formatstest.Scan(t, archive.Options{Paths: []string{root}}); runs[0].Hash != "e82c12c3f24700f5" || len(runs[0].Grades.Value) != 2 {
		t.Errorf("got %s with the grades %v", runs[0].Hash, runs[0].Grades)
	}
}
