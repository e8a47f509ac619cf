//go:build unix && !linux

package storage

import "golang.org/x/sys/unix"

func (*FS) openAt(folder int, path string, flags int) (int, error) {
	return unix.Openat(folder, path, flags, 0)
}

func (*FS) read(fd int, into []byte) (int, error) { return unix.Read(fd, into) }

// close ignores errors, because nothing was written.
func (*FS) close(fd int) { _ = unix.Close(fd) }
