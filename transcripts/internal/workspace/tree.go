package workspace

import (
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"
	"golang.org/x/text/unicode/norm"

	"github.com/rescore/rescore/internal/subpath"
	"github.com/rescore/rescore/transcripts"
	"github.com/rescore/rescore/transcripts/internal/storage"
	"github.com/rescore/rescore/transcripts/internal/workspace/names"
)

// folder is one folder. It is listed, and its files are classified, when that is first needed.
type folder struct {
	tree *Tree
	// parent is the folder itself at the top of the file system.
	parent *folder
	// name is in Unicode's composed form, and path is as the disk has it.
	path, name string
	// depth is 0 for the root, and negative above it.
	depth int
	// link is set for a linked folder, and stands for it wherever it is not followed.
	link *file

	listed  bool
	err     error
	files   []*file
	folders []*folder
	// holdsArm is set where a subfolder has one of the usual arm names.
	holdsArm bool
	// possibleRecordings counts the files whose names allow them to be recordings.
	possibleRecordings int

	// These remember what the labelling has worked out.
	placement       *Place
	company         *company
	isOneRun, leads transcripts.Maybe[bool]
	eval            *Eval
	scope           string
	// recordings are the folder's fullest, where it has the signs of a run. With more than one it is no run after all.
	recordings []*file

	// isAboveStart is set for the arm or the case around a path that the user gave.
	visited, isAboveStart bool
	// firstRun is the first run that was found in the folder or below it.
	firstRun *draft
}

// file is one entry of a folder that is no folder.
type file struct {
	folder     *folder
	path, name string
	isLink     bool
	// isSpecial is set for a pipe, a device, or a link that leads nowhere.
	isSpecial bool
	// mayBeRecording is set for a regular file whose name allows it to be one.
	mayBeRecording bool

	content
	// use is what the file was taken for, and run is the run that it belongs to, if any.
	use string
	run *draft
	// seen is set for a file that lies under the user's paths, and named for one that is itself such a path.
	seen, named bool
}

func newFile(in *folder, path, name string, mode fs.FileMode) *file {
	return &file{folder: in, path: path, name: name, isSpecial: !mode.IsRegular(), mayBeRecording: mode.IsRegular() && names.MayBeRecording(name)}
}

// at returns the folder of a start, or one above it.
func (t *Tree) at(path string) *folder {
	f := t.starts[path]
	if f != nil {
		return f
	}
	levels := func(p string) int { return strings.Count(strings.TrimRight(p, `/\`), string(filepath.Separator)) }
	f = &folder{tree: t, path: path, name: norm.NFC.String(filepath.Base(path)), depth: levels(path) - levels(string(t.Root))}
	f.parent, t.starts[path] = f, f
	if above := filepath.Dir(path); above != path {
		f.parent = t.at(above)
	}
	if t.Disk.IsBundle(path) {
		nameAsBundle(f)
	}
	return f
}

// nameAsBundle lets iteration-2.zip label its runs as a folder called iteration-2 would, unless it holds that folder.
func nameAsBundle(f *folder) {
	stem, _ := storage.BundleStem(f.name)
	if _, err := f.tree.Disk.Stat(storage.Join(f.path, stem)); err != nil {
		f.name = stem
	}
}

func (t *Tree) report(path, message string) {
	t.Problems = append(t.Problems, t.Root.Problem(path, message))
}

func (f *folder) newChild(path, name string) *folder {
	if child := f.tree.starts[path]; child != nil {
		return child
	}
	return &folder{tree: f.tree, parent: f, path: path, name: norm.NFC.String(name), depth: f.depth + 1}
}

// list reads the folder's entries if it has not yet, and returns the folder.
func (f *folder) list() *folder {
	if f.listed {
		return f
	}
	entries, err := f.tree.Disk.ReadDir(f.path)
	f.listed, f.err = true, err
	for _, entry := range entries {
		name, mode, path := entry.Name(), entry.Type(), storage.Join(f.path, entry.Name())
		if names.IsClutter(name) {
			continue
		}
		isLink := mode&fs.ModeSymlink != 0
		if isLink {
			if info, err := f.tree.Disk.Stat(path); err == nil {
				mode = info.Mode()
			}
		}
		if mode.IsDir() {
			child := f.newChild(path, name)
			if isLink {
				child.link = newFile(f, path, name, mode)
			}
			f.folders, f.holdsArm = append(f.folders, child), f.holdsArm || names.IsArm(name)
		} else {
			child := newFile(f, path, name, mode)
			child.isLink = isLink
			f.files = append(f.files, child)
			if child.mayBeRecording {
				f.possibleRecordings++
			}
		}
	}
	return f
}

// file returns the regular file with this name in any letter case, or nil.
func (f *folder) file(name string) *file {
	return firstOf(f.list().files, func(file *file) bool { return names.IsOneOf(file.name, name) && !file.isSpecial })
}

// folder returns the subfolder with this name in any letter case, or nil.
func (f *folder) folder(name string) *folder {
	return firstOf(f.list().folders, func(child *folder) bool { return names.IsOneOf(child.name, name) })
}

// allFiles returns the files in the folder and below it, or none for a nil folder.
// A link to a folder is not followed, and counts as a special file.
func (f *folder) allFiles() []*file {
	if f == nil {
		return nil
	}
	all := slices.Clip(f.list().files)
	for _, child := range f.folders {
		if child.link != nil {
			all = append(all, child.link)
		} else {
			all = append(all, child.allFiles()...)
		}
	}
	return all
}

// pathTo returns the path from the folder to a file below it, with forward slashes.
func (f *folder) pathTo(file *file) string { return filepath.ToSlash(file.path[len(f.path)+1:]) }

// contains reports whether another folder is this one or lies below it.
func (f *folder) contains(other *folder) bool {
	for other.depth > f.depth {
		other = other.parent
	}
	return other == f
}

// staysIn reports a regular file, or a link to one that does not leave a folder.
func (f *file) staysIn(dir *folder) bool {
	return !f.isSpecial && (!f.isLink || subpath.Within(RealPath(f.path), RealPath(dir.path)))
}

// prefetch lists a folder and all below it, and classifies their files, on several cores. It only saves time.
func prefetch(top *folder) {
	var helpers errgroup.Group
	helpers.SetLimit(2 * top.tree.Workers) // Some of them will be waiting for the disk.
	var descend func(f *folder, inMaterial bool)
	descend = func(f *folder, inMaterial bool) {
		for _, file := range f.list().files {
			if !inMaterial {
				file.classify()
			}
		}
		for _, child := range f.folders {
			work := func() error { descend(child, inMaterial || names.IsMaterial(child.name)); return nil }
			const manyEntries = 4 // A helper is worth starting only where the work fans out.
			if child.link == nil && (len(f.folders) < manyEntries || !helpers.TryGo(work)) {
				_ = work()
			}
		}
	}
	descend(top, false)
	_ = helpers.Wait()
}

// firstOf returns the first item that passes a test, or nil.
func firstOf[T any](items []*T, test func(*T) bool) *T {
	if i := slices.IndexFunc(items, test); i >= 0 {
		return items[i]
	}
	return nil
}

// RealPath returns a path with its links resolved, or as it is where that fails.
func RealPath(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	return path
}
