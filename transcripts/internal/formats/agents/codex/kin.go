package codex

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rescore/rescore/transcripts/internal/formats/kin"
	"github.com/rescore/rescore/transcripts/internal/jsonindex"
)

// kinship files a subagent, a reviewer or a guardian under the thread that started it. It files the later
// segments of a thread under a name of their own.
var kinship = kin.Rules{Agent: "codex", Identify: func(path string, first jsonindex.Value) (id, parent string) {
	meta := first.Get("payload")
	if id = meta.Get("id").Text(); isLaterSegment(path, meta) {
		return "", segmentsOf(id)
	}
	return id, parentOf(meta)
}}

func segmentsOf(thread string) string { return "segments of " + thread }

func parentOf(meta jsonindex.Value) string {
	return meta.At("source", "subagent", "thread_spawn", "parent_thread_id").Or(meta.Get("parent_thread_id")).Text()
}

// isLaterSegment reports a rollout that carries on the thread of another, as Codex writes when a message is edited.
// A fork also names the history that it builds on, but that is another thread's.
func isLaterSegment(path string, meta jsonindex.Value) bool {
	id := meta.Get("id").Text()
	isNamedAsOne := strings.Contains(filepath.Base(path), id+"_") && meta.Has("history_mode")
	return id != "" && (meta.At("history_base", "thread_id").Text() == id || isNamedAsOne)
}

// rollouts indexes the rollouts of the whole scan, since a subagent that starts after midnight is in another folder.
func rollouts(k *kin.Files) kin.Index {
	return kin.Remember(k, "codex rollouts", "", func() kin.Index {
		return k.NewIndex(kinship, "rollout-", slices.Collect(maps.Keys(k.IsRead)))
	})
}

// relatives returns the rollouts that are filed under a name, for the thread whose rollout is at a path.
// Those in another folder that has the same thread are left out, so that copies of an archive stay apart.
func relatives(k *kin.Files, path, thread, name string) []string {
	if thread == "" {
		return nil
	}
	if kin.IsCollected(path) && k.List(filepath.Dir(path)).Folders[kin.CollectedName] {
		return slices.Clone(k.Index(kinship, kin.CollectedFolder(path), "").Subagents[name])
	}
	logs := slices.Clone(k.Index(kinship, filepath.Dir(path), "").Subagents[name])
	for _, file := range rollouts(k).Subagents[name] {
		if dir := filepath.Dir(file); dir != filepath.Dir(path) && len(k.Index(kinship, dir, "").Sessions[thread]) == 0 {
			logs = append(logs, file)
		}
	}
	return logs
}

// threadIsRead reports whether a thread, or the one at the top of its family, is read.
func threadIsRead(k *kin.Files, path, thread string) bool {
	if thread == "" {
		return false
	}
	for range kin.MaxNesting {
		here, everywhere := k.Index(kinship, filepath.Dir(path), ""), rollouts(k)
		if k.Reads(here.Sessions[thread]...) || k.Reads(everywhere.Sessions[thread]...) {
			return true
		}
		if thread = cmp.Or(here.Parents[thread], everywhere.Parents[thread]); thread == "" {
			break
		}
	}
	return false
}

var streamKinship = kin.Rules{Agent: "codex stream", Identify: func(_ string, first jsonindex.Value) (id, parent string) {
	return first.Get("thread_id").Text(), ""
}}

// countStreams returns how many streams in a stream's folder are of a thread.
// A stream that resumes a thread does not say so, and this is the only sign of it.
func countStreams(k *kin.Files, path, thread string) int {
	return len(k.Index(streamKinship, filepath.Dir(path), "").Sessions[thread])
}
