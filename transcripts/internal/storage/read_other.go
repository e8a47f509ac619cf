//go:build !unix

package storage

import "github.com/rescore/rescore/transcripts/internal/loan"

func (s *FS) readFromDisk(_ Handle, path string, limit int64, _ *loan.Loan) ([]byte, int64, error) {
	return s.readThroughOpen(path, limit)
}
