package engine

import (
	"os"

	"golang.org/x/sys/unix"
)

// startSending has the system begin to write a file to the disk, and does not wait for that. It is only a hint: the
// Sync at the end reports whatever went wrong. The memory of the part that is on the disk is freed for the rest.
func startSending(file *os.File) {
	_ = unix.SyncFileRange(int(file.Fd()), 0, 0, unix.SYNC_FILE_RANGE_WRITE)
	_ = unix.Fadvise(int(file.Fd()), 0, 0, unix.FADV_DONTNEED)
}
