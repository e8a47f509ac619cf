package storage

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestAHandleChangesNoResult(t *testing.T) {
	root := t.TempDir()
	inner := filepath.Join(root, "运行 1")
	if err := os.MkdirAll(filepath.Join(inner, "empty"), 0o777); err != nil {
		t.Fatal(err)
	}
	const files = 200 // Their names fill several of the buffers that a listing is read into.
	for n := range files {
		name := fmt.Sprint(n, strings.Repeat("x", n), ".json")[:min(n+4, 120)]
		if err := os.WriteFile(filepath.Join(inner, name), []byte(name), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	_ = os.Symlink(inner, filepath.Join(root, "link")) // Windows may refuse.

	disk, plain := new(FS), new(FS)
	disk.TuneFor(root)
	parent := disk.OpenFolder(Handle{}, root)
	defer disk.CloseFolder(parent)
	for _, name := range []string{".", "运行 1", "link", "absent"} {
		path := filepath.Join(root, name)
		folder := parent
		if path != root {
			folder = disk.OpenFolder(parent, path)
			defer disk.CloseFolder(folder)
		}
		got, err := disk.List(folder, path)
		want, wantErr := plain.List(Handle{}, path)
		if !slices.Equal(got, want) || fmt.Sprint(err) != fmt.Sprint(wantErr) || path == inner && len(got) != files+1 {
			t.Errorf("%s lists as %v (%v), want %v (%v)", name, got, err, want, wantErr)
		}
		for _, entry := range got {
			if text, err := disk.ReadTextIn(folder, entry.Path); entry.Type.IsRegular() && text != entry.Name {
				t.Errorf("%s reads as %q (%v)", entry.Path, text, err)
			}
		}
	}
}
