package workspace

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/rescore/rescore/internal/iterations"
	"github.com/rescore/rescore/internal/lazy"
	"github.com/rescore/rescore/internal/lists"
	"github.com/rescore/rescore/transcripts"
	"github.com/rescore/rescore/transcripts/internal/jsonindex"
	"github.com/rescore/rescore/transcripts/internal/reviews"
)

// feedbackName also fits what browsers call a second download, such as "feedback (1).json".
var feedbackName = lazy.Regexp(`(?i)^feedback( ?\(\d+\))?\.json$`)

func isFeedbackName(name string) bool { return feedbackName().MatchString(name) }

// ReadReviews reads a feedback file that the user named.
func ReadReviews(path string) (reviews.File, error) {
	absolute, err := filepath.Abs(path)
	if err == nil {
		_, err = os.Stat(absolute)
	}
	if err != nil {
		return reviews.File{}, fmt.Errorf("the feedback file cannot be read: %w", err)
	}
	_, v, fault := readJSON(nil, Root(filepath.Dir(absolute)), absolute, new(jsonindex.Index))
	switch {
	case fault != nil:
		fault.Source = path
		err = errors.New(fault.String())
	case !v.Get("reviews").IsArray():
		err = fmt.Errorf("%s: it has no list of `reviews`; give the feedback.json that a review page saved", path)
	}
	return reviews.File{Source: filepath.Base(absolute), Dir: filepath.Dir(absolute), Origin: reviews.Given, JSON: v}, err
}

// ReviewBase returns the folder from which reviews name the runs of a place: its iteration, else its round, else "".
func (p *Place) ReviewBase() (path string, isIteration bool) {
	if base := cmp.Or(p.iterationFolder, p.round); base != nil {
		return base.path, p.iterationFolder != nil
	}
	return "", false
}

// FindReviews reads the feedback files under the paths, those above them as far as the parent of an iteration or a
// round, and those in the other iterations of that parent.
func (t *Tree) FindReviews() (files []reviews.File) {
	origins := map[string]reviews.Origin{}
	for dir, origin := range t.reviewFolders() {
		entries, _ := t.Disk.ReadDir(dir) // A folder outside the paths need not be readable.
		for _, entry := range entries {
			if path := filepath.Join(dir, entry.Name()); isFeedbackName(entry.Name()) && !entry.IsDir() {
				origins[path] = origin
			}
		}
	}
	for _, file := range lists.Where(t.files, func(file *file) bool { return file.use == useFeedback }) {
		origins[file.path] = reviews.Inside
	}
	for _, path := range slices.SortedFunc(maps.Keys(origins), transcripts.CompareNames) {
		if _, v, fault := readJSON(t.Disk, t.Root, path, new(jsonindex.Index)); fault == nil {
			files = append(files, reviews.File{Source: t.Root.Source(path), Dir: filepath.Dir(path), Origin: origins[path], JSON: v})
		} else if origins[path] == reviews.Inside {
			t.Problems = append(t.Problems, *fault)
		}
	}
	return files
}

// reviewFolders returns the folders that may hold reviews of the runs, although the paths do not include them.
func (t *Tree) reviewFolders() map[string]reviews.Origin {
	root, workspaces := string(t.Root), map[string]bool{}
	folders, seen := map[string]reviews.Origin{root: reviews.Inside}, map[string]bool{"": true}
	for _, source := range t.Sources {
		base, isIteration := source.Place.ReviewBase()
		if seen[base] {
			continue
		}
		seen[base], folders[base] = true, reviews.Inside
		for dir := root; len(dir) > len(base); dir = filepath.Dir(dir) {
			folders[dir] = reviews.Inside
		}
		parent := filepath.Dir(base)
		if len(parent) < len(root) {
			folders[parent] = cmp.Or(folders[parent], reviews.Above)
		}
		if isIteration {
			workspaces[parent] = true
		}
	}
	for workspace := range workspaces {
		entries, _ := t.Disk.ReadDir(workspace)
		for _, entry := range entries {
			if dir := filepath.Join(workspace, entry.Name()); entry.IsDir() && iterations.IsNumbered(entry.Name()) {
				folders[dir] = cmp.Or(folders[dir], reviews.Beside)
			}
		}
	}
	return folders
}
