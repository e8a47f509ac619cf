package archive

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/rescore/rescore/internal/subpath"
	"github.com/rescore/rescore/internal/wording"
	"github.com/rescore/rescore/transcripts"
	"github.com/rescore/rescore/transcripts/internal/workspace"
	"github.com/rescore/rescore/transcripts/internal/workspace/names"
)

// account tells Options.Account what each file was taken for.
func (s *scan) account() {
	byRecording, byRun := map[string]*source{}, map[string]*source{}
	for _, source := range s.sources {
		byRecording[source.Recording], byRun[source.Path] = source, source
	}
	var files []File
	for entry := range s.survey.Entries {
		file, run := File{Path: entry.Path, Source: s.survey.Root.Source(entry.Path), Use: cmp.Or(entry.Use, "passed over")}, byRun[entry.Run]
		if source := byRecording[entry.Path]; source != nil {
			if file.Use = source.use(); source.runs == 1 && len(source.keys) == 0 {
				run = source
			}
		}
		if run != nil && run.Path != "" {
			file.Run, file.RunFolder = run.id, run.Folder
		}
		files = append(files, file)
	}
	slices.SortFunc(files, func(a, b File) int { return transcripts.CompareNames(a.Source, b.Source) })
	for _, file := range files {
		s.opts.Account(file)
	}
}

// use says in a few words what the readers made of a file.
func (s *source) use() string {
	switch {
	case s.passedOver:
		return "passed over"
	case s.runs == 0 && s.problems > 0:
		return "problem"
	case s.runs == 0:
		return "part of a recording"
	case s.runs == 1:
		return fmt.Sprintf("recording (%s)", s.format)
	}
	return fmt.Sprintf("recording (%s, %s)", s.format, wording.Count(s.runs, "run"))
}

// Covers reports whether an existing file is read under these paths, as a recording or as a part of a workspace.
// Results and reports that lie in an archive are not.
func Covers(paths []string, file string) bool {
	target, err := os.Stat(file)
	if err != nil || !target.Mode().IsRegular() {
		return false
	}
	isTarget := func(path string) bool {
		info, err := os.Stat(path)
		return err == nil && os.SameFile(info, target)
	}
	if slices.ContainsFunc(paths, isTarget) {
		return true
	}
	if holdsResults(file) { // This is the usual case, and spares a second survey of the whole archive.
		return false
	}
	s, _ := prepare(Options{Paths: paths})
	absolute, absErr := filepath.Abs(file)
	if s == nil || absErr != nil { // A doubt about the labels does not change which files are read.
		return false
	}
	resolved := workspace.RealPath(absolute)
	name := filepath.Base(resolved)
	// The file is usually an earlier report, which is large and lies elsewhere, so it is read only where that decides.
	isOfRun := sync.OnceValue(func() bool {
		return names.IsHarness(name) || target.Size() > 0 && s.survey.Sniff(resolved) != ""
	})
	// Subagents and gradings may lie beside a file that was named.
	for _, start := range s.survey.Starts {
		dir := start.Dir()
		if isInside := subpath.Within(absolute, dir) || subpath.Within(resolved, workspace.RealPath(dir)); isInside && isOfRun() {
			return true
		}
	}
	for entry := range s.survey.Entries {
		mayBeIt := entry.IsLink || filepath.Base(entry.Path) == name
		if mayBeIt && isTarget(entry.Path) && (entry.IsPartOfRun() || isOfRun()) {
			return true
		}
	}
	return false
}

// holdsResults reports a file that starts as rescore's saved results do.
func holdsResults(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	head, _ := io.ReadAll(io.LimitReader(file, 1<<10))
	return strings.HasPrefix(string(head), `{"version":`) && strings.Contains(string(head), "\n\"rules\":[")
}
