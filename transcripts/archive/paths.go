package archive

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/rescore/rescore/internal/lists"
	"github.com/rescore/rescore/internal/subpath"
	"github.com/rescore/rescore/transcripts/internal/formats"
	"github.com/rescore/rescore/transcripts/internal/records"
	"github.com/rescore/rescore/transcripts/internal/storage"
	"github.com/rescore/rescore/transcripts/internal/workspace"
	"github.com/rescore/rescore/transcripts/internal/workspace/names"
)

// paths is the user's paths, expanded. All are absolute.
type paths struct {
	// root is the deepest folder that holds all the starts. A glob counts as the folder before its first wildcard, so
	// that ids do not depend on what it happens to match.
	root   string
	starts []workspace.Start
	// pipes can be read only once, and lie in no archive. Standard input is "".
	pipes []string
}

const wildcards = "*?[{"

func resolve(disk *storage.FS, given []string) (paths, error) {
	var found paths
	if slices.Contains(given, "-") {
		found.pipes = []string{""}
	}
	for _, path := range lists.Where(given, func(path string) bool { return path != "-" }) {
		if err := found.add(disk, path); err != nil {
			return paths{}, err
		}
	}
	slices.SortStableFunc(found.starts, func(a, b workspace.Start) int { return strings.Compare(a.Path, b.Path) })
	return found, nil
}

func (p *paths) add(disk *storage.FS, given string) error {
	absolute, err := filepath.Abs(given)
	if err != nil {
		return err
	}
	info, err := os.Stat(absolute)
	switch {
	case err != nil && strings.ContainsAny(given, wildcards):
		return p.addMatches(given, absolute)
	case errors.Is(err, fs.ErrNotExist):
		return fmt.Errorf("%s: no such file or folder", given)
	case err != nil:
		return fmt.Errorf("%s: %s", given, records.Cause(err))
	case info.IsDir():
		p.addStart(absolute, workspace.Start{Path: absolute, Mode: fs.ModeDir, Named: true})
	case !info.Mode().IsRegular():
		p.pipes = append(p.pipes, absolute)
	case mountsAsFolder(disk, absolute):
		top := topOfBundle(disk, absolute)
		p.addStart(top, workspace.Start{Path: top, Mode: fs.ModeDir, Named: true})
	default:
		p.addStart(filepath.Dir(absolute), workspace.Start{Path: absolute, Named: true})
	}
	return nil
}

// mountsAsFolder opens a .zip or .tar.gz that is not itself a recording. If that fails, the survey reports why.
func mountsAsFolder(disk *storage.FS, path string) bool {
	_, isBundle := storage.BundleStem(filepath.Base(path))
	isZip := strings.EqualFold(filepath.Ext(path), ".zip")
	return isBundle && (!isZip || formats.Rank(formats.Sniff(&formats.Input{Path: path})) == 0) && disk.Mount(path) == nil
}

// topOfBundle returns the folder of a mounted bundle from which its runs are named. A folder that was packed whole
// stands for the bundle, so that ids are the same as before packing, unless its name is one of the labels.
func topOfBundle(disk *storage.FS, bundle string) string {
	entries, _ := disk.ReadDir(bundle)
	entries = slices.DeleteFunc(entries, func(entry fs.DirEntry) bool { return names.IsClutter(entry.Name()) })
	if len(entries) != 1 {
		return bundle
	}
	name := entries[0].Name()
	inner := filepath.Join(bundle, name)
	stem, _ := storage.BundleStem(filepath.Base(bundle))
	switch _, isBundle := storage.BundleStem(name); {
	case entries[0].IsDir() && (!names.HasRole(name) || name == stem):
		return inner
	case isBundle && disk.Mount(inner) == nil:
		return topOfBundle(disk, inner)
	}
	return bundle
}

// addStart widens the root until it holds base.
func (p *paths) addStart(base string, start workspace.Start) {
	if p.starts = append(p.starts, start); p.root == "" {
		p.root = base
	}
	for !subpath.Within(base, p.root) && filepath.Dir(p.root) != p.root {
		p.root = filepath.Dir(p.root)
	}
}

// addMatches expands a glob. Leading folders that exist as they are spelt are no pattern, even with a "[" in their names.
func (p *paths) addMatches(given, absolute string) error {
	base := filepath.Dir(absolute)
	for strings.ContainsAny(base, wildcards) {
		if info, err := os.Stat(base); err == nil && info.IsDir() || filepath.Dir(base) == base {
			break
		}
		base = filepath.Dir(base)
	}
	pattern, err := filepath.Rel(base, absolute)
	if err != nil {
		return err
	}
	matches, err := doublestar.Glob(os.DirFS(base), filepath.ToSlash(pattern), doublestar.WithNoFollow())
	if err != nil {
		return fmt.Errorf("%s: %w", given, err)
	}
	before := len(p.starts)
	for _, match := range matches {
		path := filepath.Join(base, filepath.FromSlash(match))
		if info, err := os.Stat(path); err == nil && !slices.ContainsFunc(strings.Split(match, "/"), names.IsClutter) {
			p.addStart(base, workspace.Start{Path: path, Mode: info.Mode()})
		}
	}
	if len(p.starts) == before {
		return fmt.Errorf("%s: the pattern matches no file", given)
	}
	return nil
}
