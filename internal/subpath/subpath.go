// Package subpath tells how two paths stand to each other.
package subpath

import (
	"errors"
	"os"
	"path/filepath"
)

// Within reports whether path is folder or lies below it. It goes by the names alone, and follows no link.
func Within(path, folder string) bool {
	relative, err := filepath.Rel(folder, path)
	return err == nil && filepath.IsLocal(relative)
}

// Same reports whether two paths lead to one plain file, or to the place where one is yet to be written.
func Same(a, b string) bool {
	first, err := os.Stat(a)
	if err != nil {
		return filepath.Clean(a) == filepath.Clean(b)
	}
	second, err := os.Stat(b)
	return err == nil && first.Mode().IsRegular() && os.SameFile(first, second)
}

// AsIn returns a path as a file such as a suite should give it: with slashes, and from the file's folder unless it is absolute.
func AsIn(file, path string) string {
	folder, folderErr := filepath.Abs(filepath.Dir(file))
	absolute, pathErr := filepath.Abs(path)
	if relative, err := filepath.Rel(folder, absolute); errors.Join(folderErr, pathErr, err) == nil && !filepath.IsAbs(path) {
		path = relative
	}
	return filepath.ToSlash(path)
}
