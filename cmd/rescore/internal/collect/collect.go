// Package collect finds the log of each run of a workspace among those that Claude Code and Codex keep, and copies it in.
//
// A wrong log would give wrong numbers, so a run gets one only when nothing else fits as well. Start at [Find]. It lists
// the runs (runs.go), notes what each log has to do with each of them (trace.go, places.go), and then chooses
// (choose.go). [Finding.Copy] does the copying.
package collect

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/rescore/rescore/internal/lists"
	"github.com/rescore/rescore/internal/subpath"
	"github.com/rescore/rescore/transcripts/archive"
)

// Options say where the runs and the logs are.
type Options struct {
	Workspace string
	// From are the folders of logs.
	From []string
	// Skill names the skill under test, where the workspace does not.
	Skill string
	// Progress, if set, is told how many files have been read.
	Progress func(done, total int)
}

// Status says whether a run's log was found.
type Status int

// The statuses.
const (
	NotFound Status = iota
	Found
	// Ambiguous is for a run that some logs may belong to, though none surely does.
	Ambiguous
	// Present is for a run that has a recording of its calls already.
	Present
)

// Finding is what was found for one run.
type Finding struct {
	// Run is the run's id.
	Run    string
	Status Status
	// Why says in a few words how the log was known, or why there is none. It may be empty.
	Why string
	// Files are those of the log that was found, its own first.
	Files []archive.ThreadFile
	// Logs has a line on that log, or else on each that came close.
	Logs []string

	folder string
}

// Report is what a search found.
type Report struct {
	// Findings are in the order of the runs.
	Findings []Finding
	// Logs counts the sessions and subagents that were looked at.
	Logs int
	// Problems name the logs and folders that could not be read.
	Problems []string
}

// Find looks for the log of each run. It changes no file.
func Find(ctx context.Context, opts Options) (*Report, error) {
	runs, err := readRuns(ctx, opts)
	if err != nil {
		return nil, err
	}
	report := &Report{}
	if slices.ContainsFunc(runs, func(r *run) bool { return !r.hasLog && r.folder != "" }) {
		err = report.readLogs(ctx, opts, runs)
	}
	report.Findings = choose(runs)
	return report, err
}

// readLogs reads several logs at once, and gives each run its links to those that have to do with it.
func (report *Report) readLogs(ctx context.Context, opts Options, runs []*run) error {
	paths, done := report.list(opts.From), 0
	read := archive.ThreadReader(paths)
	var mutex sync.Mutex
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i := 0; i < len(paths) && ctx.Err() == nil; i++ {
		group.Go(func() error {
			thread, err := read(paths[i])
			var links map[*run]*link
			if thread.Run != nil && !slices.ContainsFunc(runs, func(r *run) bool { return r.holds(paths[i]) }) {
				links = trace(thread, runs)
			}
			mutex.Lock()
			defer mutex.Unlock()
			report.noteUnreadable(paths[i], err)
			if links != nil {
				report.Logs++
			}
			for r, l := range links {
				r.links = append(r.links, l)
			}
			if done++; opts.Progress != nil {
				opts.Progress(done, len(paths))
			}
			return nil
		})
	}
	err := cmp.Or(group.Wait(), ctx.Err())
	slices.Sort(report.Problems)
	return err
}

// list returns the paths of the files that may be logs, each once.
func (report *Report) list(folders []string) (paths []string) {
	for _, folder := range folders {
		_ = filepath.WalkDir(subpath.Real(folder), func(path string, entry fs.DirEntry, err error) error { // The function never fails.
			report.noteUnreadable(path, err)
			if err == nil && entry.Type().IsRegular() && strings.Contains(strings.ToLower(entry.Name()), ".jsonl") {
				paths = append(paths, path)
			}
			return nil
		})
	}
	return lists.SortedSet(paths)
}

func (report *Report) noteUnreadable(path string, err error) {
	if err != nil {
		report.Problems = append(report.Problems, fmt.Sprintf("%s: cannot be read: %v", path, cmp.Or(errors.Unwrap(err), err)))
	}
}

// LogFolders checks the folders that the user named, or else returns those in which Claude Code and Codex keep their logs.
func LogFolders(named []string) ([]string, error) {
	if missing := lists.Without(named, exists); len(missing) > 0 {
		return nil, fmt.Errorf("--from %s: there is no such folder", missing[0])
	}
	if len(named) > 0 {
		return named, nil
	}
	home, _ := os.UserHomeDir() // With no home, only the variables can name a folder.
	claude := cmp.Or(os.Getenv("CLAUDE_CONFIG_DIR"), filepath.Join(home, ".claude"))
	codex := cmp.Or(os.Getenv("CODEX_HOME"), filepath.Join(home, ".codex"))
	usual := []string{filepath.Join(claude, "projects"), filepath.Join(codex, "sessions"), filepath.Join(codex, "archived_sessions")}
	if present := lists.Where(usual, exists); len(present) > 0 {
		return present, nil
	}
	return nil, fmt.Errorf("there are no logs in %s; name their folder with --from", strings.Join(usual, " or "))
}
