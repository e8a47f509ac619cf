// Package workspace decides which files make up each run of an archive.
//
// Agents lay their workspaces out by hand, so the package has no list of layouts. [Survey] takes these steps instead:
//
//  1. List the folders, and classify each file by its content (tree.go, classify.go, and package sheets).
//  2. Give each folder the role that there is evidence for, from the top down (place.go, evidence.go, company.go,
//     grid.go, and package names), and decide which folders are one run (runfolder.go).
//  3. Gather the files into drafts of runs: those of a run folder (contents.go, record.go), and the loose ones that have
//     the same labels (loose.go).
//  4. Join the drafts that are one run (join.go, copies.go, summaries.go).
//  5. Account for every file (account.go, leftovers.go), and keep apart the cases that only share a number or a name
//     (numbers.go, rounds.go).
//
// The recordings themselves are read later, by package formats. [Source.Complete] then adds the rest of each run.
package workspace

import (
	"io/fs"
	"path/filepath"
	"strings"

	"github.com/rescore/rescore/transcripts"
	"github.com/rescore/rescore/transcripts/internal/storage"
)

// Request says where to look for runs. All its paths are absolute.
type Request struct {
	Root   Root
	Starts []Start
	Disk   *storage.FS
	// Ignored holds the paths of files that are no part of the archive.
	Ignored map[string]bool
	// Sniff names a file's format as formats.Sniff does.
	Sniff func(path string) string
	// IsAnswer, if set, reports a text file that the user's layout names as the answer of a run.
	// AnswerPerFolder is set where the layout gives all such files one name, so that each has a folder to itself.
	IsAnswer        func(path string) bool
	AnswerPerFolder bool
	// Workers is how many cores to use.
	Workers int
}

// Start is a file or folder from which runs are sought.
type Start struct {
	Path string
	Mode fs.FileMode
	// Named is false for the match of a glob.
	Named bool
}

// Dir returns the folder that the start is, or lies in.
func (s Start) Dir() string {
	if s.Mode.IsDir() {
		return s.Path
	}
	return filepath.Dir(s.Path)
}

// Tree is the folders in and around an archive, and what a survey found in them.
type Tree struct {
	Request
	// Sources are in the order of their positions.
	Sources  []*Source
	Problems []transcripts.Problem
	// Doubt is set where the labels cannot be trusted without a layout.
	Doubt *Doubt

	// files are all those under the user's paths.
	files []*file
	// starts holds the folders from which the survey starts and those above them, and catalogs each evals.json, by path.
	starts   map[string]*folder
	catalogs map[string]*catalog
}

// Source is one run of a workspace, or a file that may hold any number of recordings.
type Source struct {
	// Position and Index locate a run that has no recording. For any other source, Position names the file.
	transcripts.Position
	Index int
	// Recording is the path of the file to read, or "" where the run has none.
	Recording string
	// Named is set for a file that must be a recording, so that anything else is a problem.
	Named bool
	// Path is what the id of the source's run is made from: its folder, else its file.
	Path  string
	Place *Place
	// Iteration is the label of the place's iteration, with as much of its path as tells it from the others.
	Iteration string
	// Unplaced is set for a file that lies among the transcripts of a workspace, and belongs to none of its runs.
	Unplaced bool
	// Folder is the path of the run's own folder, and Answer that of the text file that the user's layout names.
	Folder, Answer string
	// OtherPaths are those of the run's copies and of its other halves, by which a reviewer may have known it.
	OtherPaths []string

	// run is nil for a file that nothing joined.
	run *draft
	// formerIsSecond is set where the run's FormerHash is the second release's, and not the first's.
	formerIsSecond bool
}

// HasParts reports a run that has more files than its recording.
func (s *Source) HasParts() bool { return s.run != nil }

// IsOneRun reports that the run has a grading or a record, which cannot be about a file of several runs.
func (s *Source) IsOneRun() bool {
	return s.run != nil && (s.run.grading != nil || s.run.record != nil)
}

// Survey finds the runs of an archive. It reads the small files that describe runs, and as little of the others as it can.
func Survey(request Request) *Tree {
	t := &Tree{Request: request, starts: map[string]*folder{}, catalogs: map[string]*catalog{}}
	join(gather(t)).account()
	return t
}

// Root is the absolute path of the folder from which sources are named.
type Root string

// Source names a path in positions and ids. The root itself goes by its own name.
func (r Root) Source(path string) string {
	if len(path) > len(r) && path[len(r)] == filepath.Separator && strings.HasPrefix(path, string(r)) {
		return filepath.ToSlash(path[len(r)+1:])
	}
	if relative, err := filepath.Rel(string(r), path); err == nil && relative != "." {
		return filepath.ToSlash(relative)
	}
	return filepath.Base(path)
}

// Problem locates a problem with a whole file or folder.
func (r Root) Problem(path, message string) transcripts.Problem {
	return transcripts.Problem{Position: transcripts.Position{Source: r.Source(path)}, Message: message}
}
