//go:build unix

package storage

import (
	"errors"
	"io/fs"
	"syscall"
)

// readFromDisk reads a file in four system calls. Package os takes twice as many, and a workspace is mostly tiny files.
func readFromDisk(path string, limit int64) ([]byte, int64, error) {
	fail := func(err error) ([]byte, int64, error) { return nil, 0, &fs.PathError{Op: "read", Path: path, Err: err} }
	// Without O_NONBLOCK, a pipe that took the file's place would make this wait for a writer.
	fd, err := retry(func() (int, error) {
		return syscall.Open(path, syscall.O_RDONLY|syscall.O_NONBLOCK|syscall.O_CLOEXEC, 0)
	})
	if err != nil {
		return fail(err)
	}
	defer syscall.Close(fd) //nolint:errcheck // Nothing was written.
	var info syscall.Stat_t
	if _, err := retry(func() (int, error) { return 0, syscall.Fstat(fd, &info) }); err != nil {
		return fail(err)
	}
	if info.Mode&syscall.S_IFMT != syscall.S_IFREG {
		return fail(errors.New("not a regular file"))
	}
	if info.Size > limit {
		return nil, info.Size, nil
	}
	data, filled := make([]byte, info.Size), 0
	for filled < len(data) {
		n, err := retry(func() (int, error) { return syscall.Read(fd, data[filled:]) })
		if err != nil {
			return fail(err)
		}
		if n == 0 {
			break
		}
		filled += n
	}
	return data[:filled], info.Size, nil
}

// retry repeats a system call that a signal interrupted.
func retry(call func() (int, error)) (int, error) {
	for {
		if n, err := call(); !errors.Is(err, syscall.EINTR) {
			return n, err
		}
	}
}
