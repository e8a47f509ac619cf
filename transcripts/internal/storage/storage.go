// Package storage gives one view of the files that a scan reads, whether they lie on disk or inside a .zip or .tar.gz.
//
// Paths are absolute. A bundle, which is such a packed file, acts as a folder once it is mounted, so that
// /ci/runs.zip/a/log.jsonl names one of its members. Start at [FS]; unpack.go reads the packed formats.
package storage

import (
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unsafe"

	"github.com/rescore/rescore/transcripts/internal/records"
)

// FS is the disk and the bundles that are mounted on it. A nil FS is the disk alone.
// It is safe for concurrent use, apart from [FS.Mount].
type FS struct {
	// bundles has each mounted bundle under its path.
	bundles map[string]*bundle
	// held counts the bytes that all tar files together keep in memory.
	held int
}

// File is an open regular file.
type File interface {
	io.ReadCloser
	io.ReaderAt
}

// locate returns the bundle that holds a path, and the path's name in it. The bundle is nil for a path on disk.
func (s *FS) locate(path string) (*bundle, string) {
	if s == nil || s.bundles == nil {
		return nil, ""
	}
	for end := len(path); end > 0; end = strings.LastIndexByte(path[:end], filepath.Separator) {
		if b := s.bundles[path[:end]]; b != nil {
			return b, filepath.ToSlash(path[min(end+1, len(path)):])
		}
	}
	return nil, ""
}

// IsBundle reports whether a path is a mounted bundle.
func (s *FS) IsBundle(path string) bool { return s.bundles[path] != nil }

// Open opens a regular file and returns its size.
func (s *FS) Open(path string) (File, int64, error) {
	if b, name := s.locate(path); b != nil {
		return b.open(name)
	}
	return records.OpenFile(path)
}

// ReadDir lists a folder in the order of its names.
func (s *FS) ReadDir(path string) ([]fs.DirEntry, error) {
	switch b, name := s.locate(path); {
	case b == nil:
		return os.ReadDir(path)
	case b.members[name] != nil && b.members[name].IsDir():
		return slices.SortedFunc(slices.Values(b.members[name].children), func(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) }), nil
	}
	return nil, fs.ErrNotExist
}

// Stat describes a file or folder, following links.
func (s *FS) Stat(path string) (fs.FileInfo, error) {
	switch b, name := s.locate(path); {
	case b == nil:
		return os.Stat(path)
	case b.members[name] != nil:
		return b.members[name], nil
	}
	return nil, fs.ErrNotExist
}

// ReadBytes returns a file's bytes as they are, and its size. A file of more than limit bytes is not read, and gives nil.
func (s *FS) ReadBytes(path string, limit int64) ([]byte, int64, error) {
	file, size, err := s.Open(path)
	if err != nil {
		return nil, 0, err
	}
	defer file.Close()
	if size > limit {
		return nil, size, nil
	}
	data := make([]byte, size)
	_, err = io.ReadFull(file, data)
	if _, isMember := file.(openMember); isMember && err == nil {
		_, err = io.Copy(io.Discard, file) // A zip file checks its checksum at the end.
	}
	return data, size, err
}

// ReadText returns the text of a whole file, decompressed and decoded as a recording is.
func (s *FS) ReadText(path string) (string, error) {
	data, _, err := s.ReadBytes(path, records.MaxRecord)
	switch {
	case err != nil:
		return "", err
	case data == nil:
		return "", records.ErrTooLong
	case len(data) > 0 && (data[0] == '{' || data[0] == '['): // Neither compression nor a byte-order mark starts so.
		return AsString(data), nil
	}
	stream := records.NewStream(strings.NewReader(AsString(data)), int64(len(data)))
	defer stream.Close()
	return stream.Rest(records.MaxRecord)
}

// Join is filepath.Join for a clean path and a name that is in that folder.
func Join(folder, name string) string {
	const separator = string(filepath.Separator)
	return strings.TrimSuffix(folder, separator) + separator + name
}

// AsString turns bytes that will never change again into a string, without copying them.
func AsString(data []byte) string { return unsafe.String(unsafe.SliceData(data), len(data)) }
