package engine

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/rescore/rescore/internal/textfile"
	"github.com/rescore/rescore/rules"
)

// hashSkill fingerprints the files under the suite's skill_path, or returns "" where there is none. A skill often
// shares its folder with its own evaluation. That is left out, or saving a baseline would look like an edit.
func hashSkill(suite *rules.Suite, recordings []string) (string, error) {
	if suite.SkillPath == "" {
		return "", nil
	}
	h := skillHasher{}
	for _, path := range slices.Concat(suite.Files, suite.Archive.Paths, recordings, []string{suite.Dir, filepath.Join(suite.Dir, "observations.jsonl")}) {
		matches, _ := filepath.Glob(path) // a path that is no valid pattern is tried as it is
		for _, match := range append(matches, path) {
			if info, err := os.Stat(match); err == nil {
				h.excluded = append(h.excluded, info)
			}
		}
	}
	info, err := os.Stat(suite.SkillPath)
	if err == nil {
		err = h.add(suite.SkillPath, "", info, nil)
	}
	if err != nil {
		return "", fmt.Errorf("cannot read the suite's skill_path: %w", err)
	}
	slices.Sort(h.files)
	return fmt.Sprintf("%x", sha256.Sum256([]byte(strings.Join(h.files, "\n"))))[:32], nil
}

type skillHasher struct {
	excluded []fs.FileInfo
	// files has the name and the hash of each file.
	files []string
}

// add takes in a file or a folder. It follows links, and the folders above keep it from going round in circles.
func (h *skillHasher) add(path, name string, info fs.FileInfo, above []fs.FileInfo) error {
	if info.Mode().IsRegular() {
		return h.addFile(path, name)
	}
	if !info.IsDir() || holdsFile(above, info) {
		return nil
	}
	entries, err := os.ReadDir(path)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		inner := filepath.Join(path, entry.Name())
		innerInfo, err := os.Stat(inner)
		if err != nil || isBesideSkill(entry.Name(), name == "") || holdsFile(h.excluded, innerInfo) {
			continue // the error is that of a link that leads nowhere
		}
		if err := h.add(inner, name+"/"+entry.Name(), innerInfo, append(above, info)); err != nil {
			return err
		}
	}
	return nil
}

// addFile gives the same hash however a checkout or an editor saved a text.
func (h *skillHasher) addFile(path, name string) error {
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	text := strings.ReplaceAll(textfile.TrimMark(string(data)), "\r\n", "\n")
	if isResults := strings.HasPrefix(text, `{"version":`) && bytes.Contains(data, []byte("\n\"runs\":[")); !isResults {
		h.files = append(h.files, fmt.Sprintf("%q %x", norm.NFC.String(name), sha256.Sum256([]byte(text))))
	}
	return nil
}

func holdsFile(files []fs.FileInfo, file fs.FileInfo) bool {
	return slices.ContainsFunc(files, func(other fs.FileInfo) bool { return os.SameFile(file, other) })
}

// isBesideSkill reports the name of something that tools leave in a skill's folder, and that the agent does not read.
func isBesideSkill(name string, atTop bool) bool {
	return strings.HasPrefix(name, ".") || name == "__pycache__" || name == "node_modules" ||
		atTop && (name == "evals" || strings.HasSuffix(name, "-workspace"))
}
