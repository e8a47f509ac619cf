//go:build !unix

package engine

import (
	"os"
	"time"
)

// markInUse has nothing to do, because Windows refuses to remove a file that is open.
func markInUse(string) (release func()) { return func() {} }

// removeUnlessInUse spares a recent file, which its writer may have closed and not yet renamed.
func removeUnlessInUse(path string) {
	if info, err := os.Stat(path); err == nil && time.Since(info.ModTime()) > time.Minute {
		_ = os.Remove(path)
	}
}
