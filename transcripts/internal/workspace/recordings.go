package workspace

import (
	"path/filepath"
	"slices"

	"github.com/rescore/rescore/internal/lists"
	"github.com/rescore/rescore/transcripts/internal/formats"
	"github.com/rescore/rescore/transcripts/internal/workspace/names"
)

// findRecordings returns the fullest recordings of a run folder: in it, in its outputs, or in a folder of logs.
func findRecordings(f *folder) []*file {
	best, outputs := fullestOwn(f), f.folder(names.Outputs)
	if len(best) == 0 && outputs != nil {
		best = fullest(outputs.list().files, func(file *file) bool { return names.IsTranscript(file.name) })
	}
	for _, child := range f.folders {
		if len(best) == 0 && names.IsLogs(child.name) {
			best = fullestOwn(child)
		}
	}
	if len(best) > 0 || outputs == nil {
		return best
	}
	// Anywhere else in the outputs only an agent's own log counts, since the task may have been to write a dialogue.
	best = fullest(outputs.allFiles(), func(file *file) bool {
		return !file.isLink && names.Extension(file.name) == ".jsonl" && !names.IsSubagentLog(file.name) && formats.IsAgentLog(file.sniff())
	})
	if len(best) > 1 {
		return nil
	}
	return best
}

// fullestOwn returns the fullest recordings among a folder's files, leaving out subagents' logs if there are others.
func fullestOwn(f *folder) []*file {
	if best := fullest(f.list().files, func(file *file) bool { return !names.IsSubagentLog(file.name) }); len(best) > 0 {
		return best
	}
	return fullest(f.files, func(file *file) bool { return names.IsSubagentLog(file.name) })
}

// fullest returns the eligible files that say most about a run.
func fullest(files []*file, eligible func(*file) bool) (best []*file) {
	candidates := lists.Where(files, func(file *file) bool {
		return file.mayBeRecording && eligible(file) && slices.Contains([]kind{kindOther, kindBroken}, file.classify())
	})
	isPromised := func(file *file) bool { return names.IsTranscript(file.name) && names.IsJSON(file.name) }
	if len(candidates) == 1 && isPromised(candidates[0]) {
		return candidates
	}
	top := 1
	for _, file := range candidates {
		rank := 4 * file.rank()
		switch {
		case rank == 0 && (isPromised(file) || isDamagedLog(file)):
			rank = 4*formats.Rank("unknown") - 2 // It is read, so that its damage is reported.
		case rank > 0 && names.IsTranscript(file.name):
			rank++
		case names.HasWord(file.name, "stdout", "stderr"):
			rank--
		}
		if rank > top {
			best, top = nil, rank
		}
		if rank == top {
			best = append(best, file)
		}
	}
	return best
}

func isDamagedLog(f *file) bool {
	return names.Extension(f.name) == ".jsonl" && f.sniff() == formats.Damaged
}

// claimedByFormat returns the files to read where a format says that all else in the folder belongs to them.
func claimedByFormat(f *folder) []*file {
	if len(f.files) == 0 || f.file(names.Grading) != nil {
		return nil
	}
	entries := slices.Concat(
		lists.Map(f.files, func(file *file) string { return file.name }),
		lists.Map(f.folders, func(child *folder) string { return filepath.Base(child.path) }))
	paths := formats.ExportFiles(f.tree.Disk, f.path, entries)
	if len(paths) == 0 && len(f.folders) > 0 {
		paths = []string{formats.FolderRun(f.tree.Disk, f.path, entries)}
	}
	if len(paths) == 0 || paths[0] == "" {
		return nil
	}
	return lists.Where(f.allFiles(), func(file *file) bool { return slices.Contains(paths, file.path) })
}
