package sandbox

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// stage is a private temporary folder that holds one probe's files.
type stage string

func (s stage) files() string { return filepath.Join(string(s), "files") }
func (s stage) home() string  { return filepath.Join(string(s), "home") }

const stagePrefix = "rescore-probe-"

// removeAbandonedStages clears away the folders that a killed process left. No probe runs for as long as a day.
func removeAbandonedStages() {
	for _, path := range matching(os.TempDir(), stagePrefix+"*") {
		if info, err := os.Lstat(path); err == nil && info.IsDir() && time.Since(info.ModTime()) > 24*time.Hour {
			stage(path).remove()
		}
	}
}

func (s stage) fill(files map[string]string) error {
	if err := errors.Join(os.Mkdir(s.files(), 0o755), os.Mkdir(s.home(), 0o755)); err != nil {
		return err
	}
	root, err := os.OpenRoot(s.files())
	if err != nil {
		return err
	}
	defer root.Close()
	for _, name := range slices.Sorted(maps.Keys(files)) {
		path, mode := filepath.FromSlash(name), fs.FileMode(0o644)
		if strings.HasPrefix(files[name], "#!") { // recordings keep no modes
			mode = 0o755
		}
		if err := cmp.Or(root.MkdirAll(filepath.Dir(path), 0o755), root.WriteFile(path, []byte(files[name]), mode)); err != nil {
			return fmt.Errorf("cannot put %q in the probe's folder: %w", name, cmp.Or(errors.Unwrap(err), err))
		}
	}
	return nil
}

// remove does its best: a folder left among the temporary files is no reason to lose a result.
func (s stage) remove() {
	// An unconfined program may have left read-only folders, as Go's module cache does.
	_ = filepath.WalkDir(string(s), func(path string, entry fs.DirEntry, _ error) error {
		if entry != nil && entry.IsDir() {
			_ = os.Chmod(path, 0o700)
		}
		return nil
	})
	_ = os.RemoveAll(string(s))
}
