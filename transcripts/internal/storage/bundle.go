package storage

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"strings"
	"sync"
	"time"
)

// The limits on a bundle. docs/workspaces.md states them.
const (
	maxMembers = 500_000
	maxDepth   = 64
	// maxInMemory is the largest member that is unpacked whole: any member of a tar file, and a zip file inside a zip file.
	maxInMemory = 256 << 20
	// maxHeld bounds what the tar files of one scan keep in memory, compressed. A tar file cannot be read out of order.
	maxHeld = 512 << 20
)

var errMemberTooLarge = fmt.Errorf("it unpacks to more than %d MiB; unpack the archive first", maxInMemory>>20)

// BundleStem returns a bundle's name without its extension, and whether the name is a bundle's. The name decides,
// because an Inspect log and a spreadsheet are zip files too.
func BundleStem(name string) (string, bool) {
	for _, extension := range [...]string{".zip", ".tar.gz", ".tgz", ".tar", ".tar.zst"} {
		if cut := len(name) - len(extension); cut > 0 && strings.EqualFold(name[cut:], extension) {
			return name[:cut], true
		}
	}
	return name, false
}

// Mount makes a bundle act as a folder. A bundle that is damaged or past a limit is refused as a whole.
// A tar file may lie in a zip file, since that is how CI systems keep file modes. Nothing may lie deeper.
func (s *FS) Mount(file string) error {
	b, isZip := &bundle{members: map[string]*member{"": {mode: fs.ModeDir}}}, strings.EqualFold(path.Ext(file), ".zip")
	var err error
	switch outer, name := s.locate(file); {
	case outer != nil && name == "":
		return nil
	case outer != nil && (isZip || !outer.isZip):
		return errors.New("it lies inside another archive; unpack that one first")
	case isZip:
		err = b.readZip(file)
	default:
		err = b.readTar(s, file, outer)
	}
	if err != nil {
		return err
	}
	if s.bundles == nil {
		s.bundles = map[string]*bundle{}
	}
	s.bundles[file] = b
	return nil
}

// bundle is the index of a packed file. The empty name is its top folder.
type bundle struct {
	members map[string]*member
	isZip   bool
	// size is that of the packed file.
	size int64
}

// member is a file or folder in a bundle. It is its own fs.FileInfo.
type member struct {
	name string
	size int64
	// mode is 0 for a regular file, which alone can be opened.
	mode     fs.FileMode
	children []fs.DirEntry
	open     func() (io.ReadCloser, error)
}

func (m *member) Name() string       { return m.name }
func (m *member) Size() int64        { return m.size }
func (m *member) IsDir() bool        { return m.mode.IsDir() }
func (m *member) Mode() fs.FileMode  { return m.mode }
func (m *member) ModTime() time.Time { return time.Time{} }
func (m *member) Sys() any           { return nil }

// memberName cleans a name as it is stored. Nothing is ever unpacked to disk, so ".." needs only to be dropped.
func memberName(stored string) string {
	return path.Clean("/" + strings.ReplaceAll(stored, `\`, "/"))[1:]
}

// add enters a member and the folders above it. A tar file is updated by appending to it, so there a later file of one
// name replaces the earlier. In a zip file nothing says which of the two counts.
func (b *bundle) add(name string, m *member) error {
	if earlier := b.members[name]; earlier != nil {
		if earlier.IsDir() != m.IsDir() {
			return fmt.Errorf("it holds %.120q both as a file and as a folder", name)
		}
		if b.isZip && !m.IsDir() {
			return fmt.Errorf("it holds %.120q twice; pack it again", name)
		}
		earlier.size, earlier.mode, earlier.open = m.size, m.mode, m.open
		return nil
	}
	if len(b.members) > maxMembers || strings.Count(name, "/") >= maxDepth {
		return fmt.Errorf("it holds more than %d files or %d levels of folders; unpack it first", maxMembers, maxDepth)
	}
	dir, base := path.Split(name)
	dir = strings.TrimSuffix(dir, "/")
	if err := b.add(dir, &member{mode: fs.ModeDir}); err != nil {
		return err
	}
	m.name, b.members[name] = base, m
	b.members[dir].children = append(b.members[dir].children, fs.FileInfoToDirEntry(m))
	return nil
}

func (b *bundle) open(name string) (File, int64, error) {
	m := b.members[name]
	switch {
	case m == nil:
		return nil, 0, fs.ErrNotExist
	case !m.mode.IsRegular():
		return nil, 0, errors.New("not a regular file")
	}
	stream, err := m.open()
	return openMember{stream, sync.OnceValues(m.unpack)}, m.size, err
}

// openMember streams a member. Reading it out of order, which only a zip file inside the bundle needs, unpacks it whole.
type openMember struct {
	io.ReadCloser
	whole func() ([]byte, error)
}

func (o openMember) ReadAt(buffer []byte, offset int64) (int, error) {
	whole, err := o.whole()
	if err != nil {
		return 0, err
	}
	return bytes.NewReader(whole).ReadAt(buffer, offset)
}

func (m *member) unpack() ([]byte, error) {
	if m.size > maxInMemory {
		return nil, errMemberTooLarge
	}
	stream, err := m.open()
	if err != nil {
		return nil, err
	}
	defer stream.Close()
	return io.ReadAll(stream)
}
