package storage

import (
	"slices"
	"unsafe"

	"golang.org/x/sys/unix"
)

// These functions make the system calls that read small files. Go hands a core to another thread when a call takes
// more than a moment, which among many thousands of calls costs more than it gains. So where the user's paths are on
// local disks, they are made without telling Go's scheduler. Such a call cannot be interrupted, which matters only if a
// link or a mount below those paths leads to a server that has stopped answering.

func isOnLocalDisk(path string) bool {
	local := []uint32{unix.EXT4_SUPER_MAGIC, unix.XFS_SUPER_MAGIC, unix.BTRFS_SUPER_MAGIC, unix.TMPFS_MAGIC, unix.OVERLAYFS_SUPER_MAGIC}
	var info unix.Statfs_t
	return unix.Statfs(path, &info) == nil && slices.Contains(local, uint32(info.Type))
}

func (s *FS) openAt(folder int, path string, flags int) (int, error) {
	if !s.isLocal() {
		return unix.Openat(folder, path, flags, 0)
	}
	name, err := unix.BytePtrFromString(path)
	if err != nil {
		return -1, err
	}
	return result(unix.RawSyscall(unix.SYS_OPENAT, uintptr(folder), uintptr(unsafe.Pointer(name)), uintptr(flags|unix.O_LARGEFILE)))
}

func (s *FS) read(fd int, into []byte) (int, error) {
	const small = 64 << 10
	if !s.isLocal() || len(into) > small {
		return unix.Read(fd, into)
	}
	return result(unix.RawSyscall(unix.SYS_READ, uintptr(fd), uintptr(unsafe.Pointer(&into[0])), uintptr(len(into))))
}

func (s *FS) readEntries(fd int, into []byte) (int, error) {
	if !s.isLocal() {
		return unix.Getdents(fd, into)
	}
	return result(unix.RawSyscall(unix.SYS_GETDENTS64, uintptr(fd), uintptr(unsafe.Pointer(&into[0])), uintptr(len(into))))
}

// close ignores errors, because nothing was written.
func (s *FS) close(fd int) {
	if s.isLocal() {
		_, _, _ = unix.RawSyscall(unix.SYS_CLOSE, uintptr(fd), 0, 0)
	} else {
		_ = unix.Close(fd)
	}
}

func result(n, _ uintptr, errno unix.Errno) (int, error) {
	if errno != 0 {
		return -1, errno
	}
	return int(n), nil
}
