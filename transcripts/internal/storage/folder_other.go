//go:build !linux

package storage

func isOnLocalDisk(string) bool { return false }

func (*FS) openFolder(Handle, string) Handle { return Handle{} }

// CloseFolder lets go of a folder.
func (*FS) CloseFolder(Handle) {}

func (*FS) listOpenFolder(Handle, string) ([]Entry, bool) { return nil, false }
