//go:build unix

package storage

import (
	"errors"
	"io/fs"
	"path/filepath"

	"golang.org/x/sys/unix"

	"github.com/rescore/rescore/transcripts/internal/loan"
)

// readFromDisk reads a file in four system calls. Package os takes twice as many, and a workspace is mostly tiny files.
func (s *FS) readFromDisk(folder Handle, path string, limit int64, memory *loan.Loan) ([]byte, int64, error) {
	fail := func(err error) ([]byte, int64, error) { return nil, 0, &fs.PathError{Op: "read", Path: path, Err: err} }
	// Without O_NONBLOCK, a pipe that took the file's place would make this wait for a writer.
	fd, err := s.openIn(folder, path, unix.O_NONBLOCK)
	if err != nil {
		return fail(err)
	}
	defer s.close(fd)
	var info unix.Stat_t
	if _, err := retry(func() (int, error) { return 0, unix.Fstat(fd, &info) }); err != nil {
		return fail(err)
	}
	if info.Mode&unix.S_IFMT != unix.S_IFREG {
		return fail(errors.New("not a regular file"))
	}
	if info.Size > limit {
		return nil, info.Size, nil
	}
	data, filled := memory.Take(int(info.Size)), 0
	for filled < len(data) {
		n, err := retry(func() (int, error) { return s.read(fd, data[filled:]) })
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

// openIn opens for reading a path whose folder may be held open.
func (s *FS) openIn(folder Handle, path string, flags int) (int, error) {
	from := unix.AT_FDCWD
	if folder.isOpen {
		from, path = folder.fd, filepath.Base(path)
	}
	return retry(func() (int, error) { return s.openAt(from, path, flags|unix.O_RDONLY|unix.O_CLOEXEC) })
}

// retry repeats a system call that a signal interrupted.
func retry(call func() (int, error)) (int, error) {
	for {
		if n, err := call(); !errors.Is(err, unix.EINTR) {
			return n, err
		}
	}
}
