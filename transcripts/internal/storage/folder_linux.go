package storage

import (
	"bytes"
	"encoding/binary"
	"io/fs"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sys/unix"
)

func (s *FS) openFolder(parent Handle, path string) Handle {
	fd, err := s.openIn(parent, path, unix.O_DIRECTORY)
	return Handle{fd: fd, isOpen: err == nil}
}

// CloseFolder lets go of a folder.
func (s *FS) CloseFolder(folder Handle) {
	if folder.isOpen {
		s.close(folder.fd)
	}
}

var listingBuffers = sync.Pool{New: func() any { return new([8 << 10]byte) }}

// listOpenFolder reads the entries as getdents(2) lays them out, without the objects that package os makes for each folder and entry.
// It reports false for a folder that holds anything but files and folders, or that cannot be read.
func (s *FS) listOpenFolder(folder Handle, path string) (entries []Entry, ok bool) {
	if !folder.isOpen {
		return nil, false
	}
	buffer := listingBuffers.Get().(*[8 << 10]byte)
	defer listingBuffers.Put(buffer)
	for {
		n, err := s.readEntries(folder.fd, buffer[:])
		if err != nil || n == 0 {
			slices.SortFunc(entries, func(a, b Entry) int { return strings.Compare(a.Name, b.Name) })
			return entries, err == nil
		}
		const lengthAt, typeAt, nameAt = 16, 18, 19
		for rest := buffer[:n]; len(rest) > 0; rest = rest[binary.NativeEndian.Uint16(rest[lengthAt:]):] {
			switch name := AsString(rest[nameAt : nameAt+bytes.IndexByte(rest[nameAt:], 0)]); {
			case name == "." || name == "..":
			case rest[typeAt] == unix.DT_REG:
				entries = append(entries, newEntry(path, name, 0))
			case rest[typeAt] == unix.DT_DIR:
				entries = append(entries, newEntry(path, name, fs.ModeDir))
			default:
				return nil, false
			}
		}
	}
}
