package learn

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"

	"github.com/rescore/rescore/engine"
)

// Journal is a hidden folder beside the suite. It keeps the replies that were paid for until the suite has them all.
type Journal string

// JournalFor returns the journal of a suite's file.
func JournalFor(suite string) Journal {
	return Journal(filepath.Join(filepath.Dir(suite), "."+filepath.Base(suite)+".replies"))
}

// Remove deletes the journal.
func (j Journal) Remove() error { return os.RemoveAll(string(j)) }

// Unfinished notes that a suite is written with some replies missing, and what the file held before.
func (j Journal) Unfinished(written, before string) error { return j.save("suite "+written, before) }

// Before returns what the file held before, if the suite is unfinished and nobody has edited it since.
func (j Journal) Before(written string) (before string, unfinished bool) {
	return j.reply("suite " + written)
}

func (j Journal) path(question string) string {
	return filepath.Join(string(j), fmt.Sprintf("%x", sha256.Sum256([]byte(question))))
}

func (j Journal) reply(question string) (reply string, saved bool) {
	text, err := os.ReadFile(j.path(question))
	return string(text), err == nil
}

func (j Journal) save(question, reply string) error {
	return engine.WriteText(j.path(question), reply, 0o666)
}
