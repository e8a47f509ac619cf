package subpath

import (
	"io/fs"
	"os"
	"path/filepath"
)

// Real makes a path absolute and follows its links, as far as it can.
func Real(path string) string {
	if absolute, err := filepath.Abs(path); err == nil {
		path = absolute
	}
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	return path
}

// Glob lists what matches valid patterns, written with slashes, inside a folder whose own name is no pattern.
func Glob(folder string, patterns ...string) (paths []string) {
	for _, pattern := range patterns {
		names, _ := fs.Glob(os.DirFS(folder), pattern) // it fails only on a pattern that is not valid
		for _, name := range names {
			paths = append(paths, filepath.Join(folder, name))
		}
	}
	return paths
}
