package claude

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rescore/rescore/transcripts/internal/formats/kin"
	"github.com/rescore/rescore/transcripts/internal/formats/pick"
	"github.com/rescore/rescore/transcripts/internal/jsonindex"
)

const agentPrefix = "agent-"

// kinship knows a subagent's log by its name and its flag. It carries the id of the session that started it.
var kinship = kin.Rules{Agent: "claude", Identify: func(path string, first jsonindex.Value) (id, parent string) {
	id = first.Get("sessionId").Text()
	if first.Get("isSidechain").IsTrue() && strings.HasPrefix(filepath.Base(path), agentPrefix) {
		return "", id
	}
	return id, ""
}}

// subagentsOf returns the logs of a session's subagents: under a folder with the log's name or the session's id,
// or beside the log.
func subagentsOf(k *kin.Files, path, session string) []string {
	dir := filepath.Dir(path)
	here := k.List(dir)
	logs := slices.Clone(k.Index(kinship, dir, agentPrefix).Subagents[session])
	for _, name := range slices.Compact([]string{kin.Stem(filepath.Base(path)), session}) {
		if here.Folders[name] {
			logs = append(logs, agentLogs(k, filepath.Join(dir, name, kin.SubagentsFolder), kin.MaxNesting)...)
		}
	}
	if here.Folders[kin.SubagentsFolder] {
		logs = append(logs, k.Index(kinship, filepath.Join(dir, kin.SubagentsFolder), agentPrefix).Subagents[session]...)
	}
	return logs
}

func agentLogs(k *kin.Files, dir string, depth int) []string {
	return slices.DeleteFunc(k.Below(dir, depth), func(file string) bool {
		name := strings.ToLower(kin.Unpacked(filepath.Base(file)))
		return !strings.HasPrefix(name, agentPrefix) || !strings.HasSuffix(name, ".jsonl")
	})
}

// descendantsOf returns the logs of the subagents that one subagent started, and of those that they started.
// All lie in one folder. Newer versions name each one's parent in a file beside it; for older ones, started holds the
// ids that the subagent's own log names.
func descendantsOf(k *kin.Files, path string, started map[string]bool) []string {
	dir := filepath.Dir(path)
	parents := kin.Remember(k, "claude parents", dir, func() map[string]string {
		parents := map[string]string{}
		for _, file := range k.List(dir).Files {
			if name, ok := strings.CutSuffix(filepath.Base(file), ".meta.json"); ok {
				text, _ := k.FS.ReadText(file) // Without it, the ids that were started must do.
				parents[strings.TrimPrefix(name, agentPrefix)] = jsonindex.Parse(text).Get("parentAgentId").Text()
			}
		}
		return parents
	})
	return slices.DeleteFunc(agentLogs(k, dir, 0), func(log string) bool {
		for id, depth := agentID(log), 0; log != path && id != "" && depth < kin.MaxNesting; id, depth = parents[id], depth+1 {
			if _, ok := started[id]; ok || id == agentID(path) {
				return false
			}
		}
		return true
	})
}

// parentIsRead reports whether a subagent's log is among the subagentsOf of a file that is read.
func parentIsRead(k *kin.Files, path, session string) bool {
	if !strings.HasPrefix(filepath.Base(path), agentPrefix) {
		return false
	}
	dir := filepath.Dir(path)
	for above, depth := dir, 0; depth <= kin.MaxNesting; above, depth = filepath.Dir(above), depth+1 {
		if filepath.Base(above) != kin.SubagentsFolder {
			continue
		}
		owner := filepath.Dir(above)
		if k.Reads(owner+".jsonl", owner+".JSONL", owner+".json", owner+".jsonl.gz", owner+".jsonl.zst") ||
			filepath.Base(owner) == session && k.Reads(k.Index(kinship, filepath.Dir(owner), "").Sessions[session]...) {
			return true
		}
		return depth == 0 && k.Reads(k.Index(kinship, owner, "").Sessions[session]...)
	}
	return k.Reads(filepath.Join(dir, session+".jsonl")) || k.Reads(k.Index(kinship, dir, "").Sessions[session]...)
}

// projectAgents maps the ids of the subagents of all the sessions in a folder to their logs.
func projectAgents(k *kin.Files, dir string) map[string]string {
	return kin.Remember(k, "claude agents", dir, func() map[string]string {
		logs := map[string]string{}
		for _, session := range slices.Sorted(maps.Keys(k.List(dir).Folders)) {
			for _, log := range agentLogs(k, filepath.Join(dir, session, kin.SubagentsFolder), 0) {
				logs[agentID(log)] = log
			}
		}
		return logs
	})
}

// IsChoreLog knows the subagents that Claude Code starts for itself, whose logs may repeat the session's.
func IsChoreLog(path string) bool {
	return isCompactionLog(path) || pick.StartsWith(agentID(path), "aprompt_suggestion", "aside_question")
}
