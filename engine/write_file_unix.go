//go:build unix

package engine

import (
	"errors"
	"os"

	"golang.org/x/sys/unix"
)

// markInUse locks a file. The system drops the lock when the process dies, which is how a leftover is recognised.
func markInUse(path string) (release func()) {
	file, err := os.Open(path)
	if err != nil {
		return func() {}
	}
	// Any other error is a file system with no locks, on which removeUnlessInUse removes nothing.
	for errors.Is(unix.Flock(int(file.Fd()), unix.LOCK_SH), unix.EINTR) {
		continue
	}
	return func() { file.Close() }
}

func removeUnlessInUse(path string) {
	file, err := os.OpenFile(path, os.O_RDWR, 0)
	if err != nil {
		return
	}
	defer file.Close()
	if unix.Flock(int(file.Fd()), unix.LOCK_EX|unix.LOCK_NB) == nil {
		_ = os.Remove(path)
	}
}
