package formats

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rescore/rescore/transcripts"
	"github.com/rescore/rescore/transcripts/internal/jsonindex"
)

// This file makes one run of the logs of one attempt: a session, its subagents, and the session that it moved to.

// followAgents notes a subagent or workflow that a result says was started, or that a notice says has ended.
func (s *claudeSession) followAgents(details, content jsonindex.Value) {
	id := details.Get("agentId").Text()
	if details.Has("workflowName") {
		id = details.Get("runId").Text()
	}
	if id != "" {
		s.agents[id] = details.Get("status").Text() == "async_launched"
	}
	switch head := opening(content); {
	case strings.HasPrefix(head, "<task-notification>"):
		if id := between(head, "task-id"); s.agents[id] {
			s.agents[id] = false
		}
	case hasAnyPrefix(head, "<command-name>", "<bash-input>"):
		s.interactive = true
	}
}

// followAgentInText notes the subagent that a result names. A subagent's log keeps no details of the results it gets.
func (c *claudeLog) followAgentInText(result string) {
	const label = "\nagentId: "
	if at := strings.LastIndex(result, label); at >= 0 {
		if words := strings.Fields(result[at+len(label):]); len(words) > 0 {
			c.agents[words[0]] = strings.HasPrefix(result, "Async agent launched")
		}
	}
}

// subagentLogs returns the logs of the subagents whose work belongs to this run.
func (s *claudeSession) subagentLogs() []string {
	switch kin, path := s.in.Kin, s.in.Path; {
	case !s.orphan:
		return kin.claudeSubagents(path, s.sessionID)
	case s.apart:
		return kin.claudeDescendants(path, s.agents)
	case isCollected(path):
		return kin.collectedWith(path)
	}
	s.Note(withoutParent)
	return nil
}

// agentID returns the id of the subagent whose log is at a path.
func agentID(path string) string { return strings.TrimPrefix(stem(filepath.Base(path)), agentPrefix) }

// readSubagents adopts the subagents' logs at these paths, and reports whether the log of any other is missing.
// In a session that is still open, a subagent in the background may not have finished.
func (s *claudeSession) readSubagents(paths []string, open bool) (missing bool) {
	started, found := maps.Clone(s.agents), map[string]bool{}
	read := func(path string) *draft {
		subagent := s.readRelated(path, func(in *Input) logReader {
			nested := newClaudeSession(in).(*claudeSession)
			nested.nested, nested.seen, nested.requests = true, s.seenLines(), s.requests // It may open with a copy of its parent's lines.
			return nested
		}).(*claudeSession)
		s.related = append(s.related, path)
		found[agentID(path)], found[filepath.Base(filepath.Dir(path))] = true, true // A workflow's agents are in a folder with its id.
		if open && s.agents[agentID(path)] && subagent.working {
			s.Run.AddGap(transcripts.SubagentFacts, unfinishedSubagent)
		}
		maps.Copy(started, subagent.agents)
		return subagent.draft
	}
	var subagents []*draft
	for _, path := range paths {
		subagents = append(subagents, read(path))
	}
	s.adopt(subagents)
	// A session that starts with a copy of another leaves the logs of the earlier subagents where they were.
	if s.isCopy {
		for _, id := range slices.Sorted(maps.Keys(s.agents)) {
			if path := s.in.Kin.claudeProjectAgents(filepath.Dir(s.in.Path))[id]; path != "" && !found[id] {
				s.adoptNewKind(read(path))
			}
		}
	}
	missing = s.delegated && len(found) == 0
	for id := range started {
		missing = missing || !found[id]
	}
	return missing && !s.hasSidechain
}

// isRetold reports whether the session moved to another, as it does when it is sent to the background, and the log of
// that one is read and starts with a copy of this one.
func (s *claudeSession) isRetold() (retold bool) {
	if s.movedTo == "" || s.in.Kin == nil {
		return false
	}
	if path := filepath.Join(filepath.Dir(s.in.Path), s.movedTo+".jsonl"); s.in.Kin.read[path] && path != s.in.Path {
		s.in.Kin.peek(path, func(first jsonindex.Value) { retold = s.firstLine != "" && first.Get("uuid").Text() == s.firstLine })
	}
	return retold
}
