package collect

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/rescore/rescore/engine"
	"github.com/rescore/rescore/internal/secrets"
	"github.com/rescore/rescore/transcripts"
)

// Copy copies the files that were found into the run's folder. It replaces nothing. The log itself is copied last, so that
// a run is never read without its subagents, and an interrupted copy can be made again.
func (f *Finding) Copy(revealSecrets bool) (err error) {
	// A key that one file names may stand bare in another, so the masker is shown all of them, each as a turn.
	texts := make([]transcripts.Turn, len(f.Files))
	for i, file := range f.Files {
		if texts[i].User, err = file.Text(); err != nil {
			return fmt.Errorf("cannot copy the log of %s: %w", f.Run, err)
		}
	}
	masker := secrets.For(&transcripts.Run{Turns: transcripts.Known(texts)}, revealSecrets)
	copies := make([]string, len(f.Files))
	for i, file := range f.Files {
		copies[i] = masker.Mask(texts[i].User)
		target := filepath.Join(f.folder, file.Name)
		if held, _ := os.ReadFile(target); exists(target) && string(held) != copies[i] { // What cannot be read is no copy.
			return fmt.Errorf("%s is in the way; move it and collect again", target)
		}
	}
	for i, file := range slices.Backward(f.Files) {
		target := filepath.Join(f.folder, file.Name)
		info, err := os.Stat(file.Path)
		if err == nil && !exists(target) { // A copy gets its log's permissions, since the agents keep their logs private.
			err = engine.WriteText(target, copies[i], info.Mode().Perm())
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
