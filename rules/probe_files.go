package rules

import (
	"errors"
	"fmt"
	"path"
	"strings"
	"unicode/utf8"

	"github.com/rescore/rescore/transcripts"
)

// runFiles returns the run's files by their paths inside a probe's folder, and the paths of those that the recording does not show.
func runFiles(run *transcripts.Run) (files map[string]string, unseen []string, err error) {
	files = map[string]string{}
	base := strings.ReplaceAll(run.Dir, `\`, "/")
	if base == "" {
		base = commonFolder(run.Files.Value)
	}
	for i := range run.Files.Value {
		file := &run.Files.Value[i]
		name := rebase(file.Path, base)
		switch content, err := file.Bytes(); {
		case errors.Is(err, transcripts.ErrNotRecorded):
			unseen = append(unseen, name)
		case err != nil:
			return nil, nil, fmt.Errorf("%s cannot be given to a probe: %w", file.Path, err)
		case name != "":
			files[name] = string(content)
		}
	}
	return files, unseen, nil
}

// rebase makes a recorded path relative to the agent's folder. One from elsewhere keeps its folders, but never escapes.
func rebase(recorded, base string) string {
	name := strings.ReplaceAll(recorded, `\`, "/")
	if base != "" {
		name = strings.TrimPrefix(name, strings.TrimSuffix(base, "/")+"/")
	}
	return strings.ReplaceAll(path.Clean("/" + name)[1:], ":", "")
}

// commonFolder stands in for a working folder that was not recorded: the deepest one that holds all absolute paths.
func commonFolder(files []transcripts.File) string {
	var folders []string
	for _, file := range files {
		// What a shell sent to a file is often a log in a temporary folder.
		if isShown := file.Text.Known || file.Added.Known; isShown && path.IsAbs(file.Path) {
			folders = append(folders, path.Dir(file.Path)+"/")
		}
	}
	return sharedFolder(folders)
}

// sharedFolder returns the deepest folder that holds all the paths, with a slash at its end, or "".
func sharedFolder(paths []string) (shared string) {
	for i, p := range paths {
		if i == 0 {
			shared, _ = path.Split(p)
		}
		for !strings.HasPrefix(p, shared) {
			shared, _ = path.Split(strings.TrimSuffix(shared, "/"))
		}
	}
	return shared
}

// filesDigest ignores the line endings of text, so that a checkout on Windows finds the observations that were recorded elsewhere.
func filesDigest(files map[string]string) string {
	var parts []string
	for _, name := range sortedNames(files) {
		content := files[name]
		if isText := utf8.ValidString(content) && !strings.Contains(content, "\x00"); isText {
			content = strings.ReplaceAll(content, "\r\n", "\n")
		}
		parts = append(parts, name, content)
	}
	return digest(longHash, parts...)
}
