package storage

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"testing"
)

func TestADamagedMemberFailsItsChecksum(t *testing.T) {
	var packed bytes.Buffer
	w := zip.NewWriter(&packed)
	member, _ := w.CreateHeader(&zip.FileHeader{Name: "a.md", Method: zip.Store})
	fmt.Fprint(member, "passed")
	w.Close()
	path, disk := filepath.Join(t.TempDir(), "runs.zip"), new(FS)
	damaged := bytes.Replace(packed.Bytes(), []byte("passed"), []byte("failed"), 1)
	if err := errors.Join(os.WriteFile(path, damaged, 0o644), disk.Mount(path)); err != nil {
		t.Fatal(err)
	}
	if text, err := disk.ReadText(filepath.Join(path, "a.md")); !errors.Is(err, zip.ErrChecksum) {
		t.Errorf("got %q and %v", text, err)
	}
}
