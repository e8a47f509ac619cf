package formats

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rescore/rescore/transcripts/internal/jsonindex"
)

const (
	agentPrefix     = "agent-"
	subagentsFolder = "subagents"
)

// claudeKinship knows a subagent's log by its name and its flag. It carries the id of the session that started it.
var claudeKinship = kinship{"claude", func(path string, first jsonindex.Value) (id, parent string) {
	id = first.Get("sessionId").Text()
	if first.Get("isSidechain").IsTrue() && strings.HasPrefix(filepath.Base(path), agentPrefix) {
		return "", id
	}
	return id, ""
}}

// claudeSubagents returns the logs of a session's subagents: under a folder with the log's name or the session's id,
// or beside the log.
func (k *Kin) claudeSubagents(path, session string) []string {
	if k == nil {
		return nil
	}
	dir := filepath.Dir(path)
	here := k.list(dir)
	logs := slices.Clone(k.index(claudeKinship, dir, agentPrefix).subagents[session])
	for _, name := range slices.Compact([]string{stem(filepath.Base(path)), session}) {
		if here.folders[name] {
			logs = append(logs, k.agentLogs(filepath.Join(dir, name, subagentsFolder), maxNesting)...)
		}
	}
	if here.folders[subagentsFolder] {
		logs = append(logs, k.index(claudeKinship, filepath.Join(dir, subagentsFolder), agentPrefix).subagents[session]...)
	}
	return logs
}

func (k *Kin) agentLogs(dir string, depth int) []string {
	var logs []string
	for _, file := range k.list(dir).files {
		if name := strings.ToLower(Unpacked(filepath.Base(file))); strings.HasPrefix(name, agentPrefix) && strings.HasSuffix(name, ".jsonl") {
			logs = append(logs, file)
		}
	}
	if entries, _ := k.FS.ReadDir(dir); depth > 0 {
		for _, entry := range entries {
			if entry.IsDir() {
				logs = append(logs, k.agentLogs(filepath.Join(dir, entry.Name()), depth-1)...)
			}
		}
	}
	return logs
}

// claudeDescendants returns the logs of the subagents that one subagent started, and of those that they started.
// All lie in one folder. Newer versions name each one's parent in a file beside it; for older ones, started holds the
// ids that the subagent's own log names.
func (k *Kin) claudeDescendants(path string, started map[string]bool) []string {
	dir := filepath.Dir(path)
	parents := remember(k, "claude parents", dir, func() map[string]string {
		parents := map[string]string{}
		for _, file := range k.list(dir).files {
			if name, ok := strings.CutSuffix(filepath.Base(file), ".meta.json"); ok {
				text, _ := k.FS.ReadText(file) // Without it, the ids that were started must do.
				parents[strings.TrimPrefix(name, agentPrefix)] = jsonindex.Parse(text).Get("parentAgentId").Text()
			}
		}
		return parents
	})
	return slices.DeleteFunc(k.agentLogs(dir, 0), func(log string) bool {
		for id, depth := agentID(log), 0; log != path && id != "" && depth < maxNesting; id, depth = parents[id], depth+1 {
			if _, ok := started[id]; ok || id == agentID(path) {
				return false
			}
		}
		return true
	})
}

// claudeParentIsRead reports whether a subagent's log is among the claudeSubagents of a file that is read.
func (k *Kin) claudeParentIsRead(path, session string) bool {
	if k == nil || !strings.HasPrefix(filepath.Base(path), agentPrefix) {
		return false
	}
	dir := filepath.Dir(path)
	for above, depth := dir, 0; depth <= maxNesting; above, depth = filepath.Dir(above), depth+1 {
		if filepath.Base(above) != subagentsFolder {
			continue
		}
		owner := filepath.Dir(above)
		if k.anyIsRead([]string{owner + ".jsonl", owner + ".JSONL", owner + ".json", owner + ".jsonl.gz", owner + ".jsonl.zst"}) ||
			filepath.Base(owner) == session && k.anyIsRead(k.index(claudeKinship, filepath.Dir(owner), "").sessions[session]) {
			return true
		}
		return depth == 0 && k.anyIsRead(k.index(claudeKinship, owner, "").sessions[session])
	}
	return k.read[filepath.Join(dir, session+".jsonl")] || k.anyIsRead(k.index(claudeKinship, dir, "").sessions[session])
}

// claudeProjectAgents maps the ids of the subagents of all the sessions in a folder to their logs.
func (k *Kin) claudeProjectAgents(dir string) map[string]string {
	if k == nil {
		return nil
	}
	return remember(k, "claude agents", dir, func() map[string]string {
		logs := map[string]string{}
		for _, session := range slices.Sorted(maps.Keys(k.list(dir).folders)) {
			for _, log := range k.agentLogs(filepath.Join(dir, session, subagentsFolder), 0) {
				logs[agentID(log)] = log
			}
		}
		return logs
	})
}
