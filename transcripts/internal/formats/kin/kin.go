// Package kin finds the files that make one run together. Where an agent keeps them is written beside its reader.
package kin

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/rescore/rescore/internal/lists"
	"github.com/rescore/rescore/transcripts"
	"github.com/rescore/rescore/transcripts/internal/jsonindex"
	"github.com/rescore/rescore/transcripts/internal/storage"
)

// Files are those of one scan. It looks only when asked, remembers what it saw, and is safe for concurrent use.
// Nil, for text that is no file, finds nothing.
type Files struct {
	// FS holds the files. Nil means the disk.
	FS *storage.FS
	// Root is the folder from which sources are named.
	Root string
	// IsRead holds the files that are read as recordings. A part of a run is left to its parent only if that is among them.
	IsRead map[string]bool
	// Peek calls use with the first record that shows a file to be a recording, if there is one.
	Peek     func(path string, use func(first jsonindex.Value))
	memories sync.Map
}

// New returns the Files of a scan. Sources are named from root. All paths are absolute.
func New(fsys *storage.FS, root string, files []string, peek func(path string, use func(first jsonindex.Value))) *Files {
	return &Files{Peek: peek, FS: fsys, Root: root, IsRead: lists.Set(files, func(file string) string { return file })}
}

// MaxNesting bounds how deep folders of subagents are searched, and how far a chain of parents is followed.
const MaxNesting = 8

// Remember computes the answer to a question about a subject, such as a folder, once in a scan.
func Remember[V any](k *Files, question, subject string, compute func() V) (answer V) {
	if k == nil {
		return answer
	}
	key := [2]string{question, subject}
	once, ok := k.memories.Load(key)
	if !ok {
		once, _ = k.memories.LoadOrStore(key, sync.OnceValue(compute))
	}
	return once.(func() V)()
}

// Listing holds a folder's files as sorted paths, and the names of its folders.
type Listing struct {
	Files   []string
	Folders map[string]bool
	// below has the names of those folders that are no links, in order.
	below []string
}

// List returns the entries of a folder.
func (k *Files) List(dir string) Listing {
	return Remember(k, "listing", dir, func() Listing {
		l := Listing{Folders: map[string]bool{}}
		entries, _ := k.FS.ReadDir(dir)
		for _, entry := range entries {
			if entry.IsDir() || entry.Type()&os.ModeSymlink != 0 {
				l.Folders[entry.Name()] = true
			}
			if entry.IsDir() {
				l.below = append(l.below, entry.Name())
			} else if !strings.HasPrefix(entry.Name(), ".") {
				l.Files = append(l.Files, filepath.Join(dir, entry.Name()))
			}
		}
		slices.SortFunc(l.Files, transcripts.CompareNames)
		return l
	})
}

// Below returns the files in a folder and in its folders, down to a depth. It follows no link to a folder.
func (k *Files) Below(dir string, depth int) []string {
	files := slices.Clone(k.List(dir).Files)
	for _, folder := range k.List(dir).below {
		if depth > 0 {
			files = append(files, k.Below(filepath.Join(dir, folder), depth-1)...)
		}
	}
	return files
}

// Stem returns a name without its extensions of type and compression.
func Stem(name string) string {
	name = Unpacked(name)
	return strings.TrimSuffix(name, filepath.Ext(name))
}

// Rules say how the logs of one agent refer to each other.
type Rules struct {
	Agent string
	// Identify returns which session a log is, and which session started it if it is a subagent's.
	// It is given the first record that shows the file to be a recording, which may be any agent's.
	Identify func(path string, first jsonindex.Value) (id, parent string)
}

// Index holds logs by the session that each is, and by the session that each is a subagent of.
type Index struct {
	Sessions, Subagents map[string][]string
	// Parents maps the id of a subagent to that of the session that started it.
	Parents map[string]string
}

// NewIndex indexes, by the rules of one agent, those of some files whose names have a prefix.
func (k *Files) NewIndex(rules Rules, prefix string, files []string) Index {
	files = lists.Where(files, func(file string) bool { return strings.HasPrefix(filepath.Base(file), prefix) })
	slices.SortFunc(files, transcripts.CompareNames)
	x := Index{map[string][]string{}, map[string][]string{}, map[string]string{}}
	for _, file := range files {
		k.Peek(file, func(first jsonindex.Value) {
			id, parent := rules.Identify(file, first)
			id, parent = strings.Clone(id), strings.Clone(parent) // The index outlives the text that was read.
			if parent != "" {
				x.Subagents[parent], x.Parents[id] = append(x.Subagents[parent], file), parent
			} else if id != "" {
				x.Sessions[id] = append(x.Sessions[id], file)
			}
		})
	}
	return x
}

// Index covers the files of a folder whose names have this prefix.
func (k *Files) Index(rules Rules, dir, prefix string) Index {
	return Remember(k, rules.Agent+" index "+prefix, dir, func() Index { return k.NewIndex(rules, prefix, k.List(dir).Files) })
}

// Reads reports whether any of these files is read as a recording.
func (k *Files) Reads(files ...string) bool {
	return k != nil && slices.ContainsFunc(files, func(file string) bool { return k.IsRead[file] })
}

// Unpacked returns a file's name without the extension that a compressor added.
func Unpacked(name string) string {
	if ext := path.Ext(name); slices.Contains([]string{".gz", ".gzip", ".zst", ".zstd"}, strings.ToLower(ext)) {
		return strings.TrimSuffix(name, ext)
	}
	return name
}
