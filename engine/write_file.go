package engine

import (
	"bufio"
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/rescore/rescore/internal/lazy"
)

// WriteFile replaces a file with what write produces, whole or not at all. It makes missing folders and follows a link.
// A device or a pipe is written in place. It also removes the temporary files that killed writes left in the folder.
func WriteFile(path string, write func(io.Writer) error) error {
	return explainWrite(path, replaceFile(path, 0o666, write))
}

// WriteText is [WriteFile] for a text that is at hand. As with [os.WriteFile], only a new file gets the permissions.
func WriteText(path, text string, permissions fs.FileMode) error {
	return explainWrite(path, replaceFile(path, permissions, func(w io.Writer) error {
		_, err := io.WriteString(w, text)
		return err
	}))
}

func explainWrite(path string, err error) error {
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		err = cause.Err // its path is the temporary file's
	}
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", path, err)
	}
	return nil
}

func replaceFile(path string, permissions fs.FileMode, write func(io.Writer) error) error {
	old, err := os.Stat(path)
	exists := err == nil
	// /dev/stdout leads to a plain file where the shell redirected it, and replacing that would lose a log.
	for _, stream := range []*os.File{os.Stdout, os.Stderr} {
		if open, err := stream.Stat(); err == nil && exists && os.SameFile(old, open) {
			return writeBuffered(stream, write)
		}
	}
	if exists && !old.Mode().IsRegular() {
		file, err := os.OpenFile(path, os.O_WRONLY, 0)
		if err != nil {
			return err
		}
		defer file.Close()
		return writeBuffered(file, write)
	}
	if path, err = followLinks(path); err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	removeAbandoned(filepath.Dir(path))
	file, release, err := createTemporary(filepath.Dir(path), permissions)
	if err != nil {
		return err
	}
	defer release()
	defer os.Remove(file.Name())
	if exists {
		err = file.Chmod(old.Mode().Perm())
	}
	if err := cmp.Or(err, writeBuffered(file, write), file.Sync(), file.Close()); err != nil {
		return err
	}
	return os.Rename(file.Name(), path)
}

// followLinks returns the path that a write to this one reaches. Unlike filepath.EvalSymlinks, it does not need that to exist.
func followLinks(path string) (string, error) {
	const mostLinks = 40
	for range mostLinks {
		folder, name := filepath.Split(path)
		if resolved, err := filepath.EvalSymlinks(cmp.Or(folder, ".")); err == nil {
			folder = resolved // A ".." in the link starts from where the link really is.
		}
		target, err := os.Readlink(filepath.Join(folder, name))
		if err != nil {
			return filepath.Join(folder, name), nil //nolint:nilerr // It is no link.
		}
		if path = target; !filepath.IsAbs(target) {
			path = folder + string(filepath.Separator) + target
		}
	}
	return "", errors.New("its links go round in a circle")
}

// temporaryName matches the names that createTemporary gives, and no name that a person would.
var temporaryName = lazy.Regexp(`^\.rescore-[A-Z2-7]{26}$`)

// createTemporary makes a file that other writers leave alone until release is called, or this process dies.
func createTemporary(folder string, permissions fs.FileMode) (file *os.File, release func(), err error) {
	for {
		file, err = os.OpenFile(filepath.Join(folder, ".rescore-"+rand.Text()), os.O_WRONLY|os.O_CREATE|os.O_EXCL, permissions)
		if err != nil {
			return nil, nil, err
		}
		release = markInUse(file.Name())
		if _, err := os.Lstat(file.Name()); !errors.Is(err, fs.ErrNotExist) {
			return file, release, nil
		}
		// Another writer removed it in the moment before it was marked.
		release()
		file.Close()
	}
}

// removeAbandoned ignores errors, because a leftover that stays does no harm to this write.
func removeAbandoned(folder string) {
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		if entry.Type().IsRegular() && temporaryName().MatchString(entry.Name()) {
			removeUnlessInUse(filepath.Join(folder, entry.Name()))
		}
	}
}

func writeBuffered(file io.Writer, write func(io.Writer) error) error {
	buffer := bufio.NewWriterSize(file, 256<<10)
	if err := write(buffer); err != nil {
		return err
	}
	return buffer.Flush()
}
