package storage

import (
	"io/fs"
	"path/filepath"
	"strings"
)

// Handle is a folder that is held open, so that the system can reach what is in it without walking the whole path again.
// The zero Handle may be given instead of any other, and then the path is used.
type Handle struct {
	fd     int
	isOpen bool
}

// Entry is one entry of a folder.
type Entry struct {
	Path, Name string
	Type       fs.FileMode
}

// newEntry keeps nothing of the name that it is given.
func newEntry(folder, name string, mode fs.FileMode) Entry {
	path := Join(folder, name)
	return Entry{Path: path, Name: path[len(path)-len(name):], Type: mode}
}

// Join is filepath.Join for a clean path and a name that is in that folder.
func Join(folder, name string) string {
	const separator = string(filepath.Separator)
	return strings.TrimSuffix(folder, separator) + separator + name
}

// OpenFolder holds a folder open until it is closed, given a handle on its parent. It gives the zero Handle if it cannot.
func (s *FS) OpenFolder(parent Handle, path string) Handle {
	const longest = 1024 // Far longer, and a handle would reach files that their paths cannot.
	if len(path) > longest || s.IsPacked(path) {
		return Handle{}
	}
	return s.openFolder(parent, path)
}

// List is ReadDir for a folder that may be held open. A handle can be listed only once.
func (s *FS) List(folder Handle, path string) ([]Entry, error) {
	if entries, ok := s.listOpenFolder(folder, path); ok {
		return entries, nil
	}
	found, err := s.ReadDir(path)
	entries := make([]Entry, len(found))
	for i, entry := range found {
		entries[i] = newEntry(path, entry.Name(), entry.Type())
	}
	return entries, err
}
