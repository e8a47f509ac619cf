//go:build !linux

package storage

func (Handle) openFolder(string) Handle { return Handle{} }

// Close lets go of the folder.
func (Handle) Close() {}

func (Handle) list(string) ([]Entry, bool) { return nil, false }
