//go:build !unix

package storage

import "github.com/rescore/rescore/transcripts/internal/loan"

func (Handle) readFile(path string, limit int64, _ *loan.Loan) ([]byte, int64, error) {
	var disk *FS
	return disk.readThroughOpen(path, limit)
}
