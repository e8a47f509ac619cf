//go:build !unix

package storage

func readFromDisk(path string, limit int64) ([]byte, int64, error) {
	var disk *FS
	return disk.readThroughOpen(path, limit)
}
