package claude

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rescore/rescore/internal/lazy"
	"github.com/rescore/rescore/transcripts"
	"github.com/rescore/rescore/transcripts/internal/formats/kin"
	"github.com/rescore/rescore/transcripts/internal/formats/pick"
	"github.com/rescore/rescore/transcripts/internal/formats/reader"
	"github.com/rescore/rescore/transcripts/internal/jsonindex"
)

// This file makes one run of the logs of one attempt: a session, its subagents, and the session that it moved to.

var agentInText = lazy.Regexp(`\nagentId: +(\S+)`)

// followStart notes the subagent or workflow that a result says was started. A subagent's own log keeps no details
// of the results that it gets, so there the text must tell.
func (c *commonLog) followStart(details, content jsonindex.Value, isAgents bool) {
	id, inBackground := details.Get("agentId").Text(), details.Get("status").Text() == "async_launched"
	if details.Has("workflowName") {
		id = details.Get("runId").Text()
	} else if isAgents && !details.Exists() {
		text := pick.Text(content, "\n")
		for _, match := range agentInText().FindAllStringSubmatch(text, -1) { // The last is Claude Code's own.
			id, inBackground = match[1], strings.HasPrefix(text, "Async agent launched")
		}
	}
	c.delegated = c.delegated || isAgents
	if id != "" {
		c.agents[id] = inBackground
	}
}

// followNotice notes the end of a subagent's work in the background, and the signs of a person at the keyboard.
func (s *sessionLog) followNotice(content jsonindex.Value) {
	head := pick.Opening(content)
	s.Interactive = s.Interactive || pick.StartsWith(head, "<command-name>", "<bash-input>")
	if strings.HasPrefix(head, "<task-notification>") && s.agents[pick.Between(head, "task-id")] {
		s.agents[pick.Between(head, "task-id")] = false
	}
}

// subagentLogs returns the logs of the subagents whose work belongs to this run.
func (s *sessionLog) subagentLogs() []string {
	switch k, path := s.In.Kin, s.In.Path; {
	case !s.IsSubagent:
		return subagentsOf(k, path, s.Session)
	case s.In.Apart:
		return descendantsOf(k, path, s.agents)
	case k != nil && kin.IsCollected(path):
		return agentLogs(k, kin.CollectedFolder(path), kin.MaxNesting)
	}
	s.Note(reader.WithoutParent)
	return nil
}

// agentID returns the id of the subagent whose log is at a path.
func agentID(path string) string {
	return strings.TrimPrefix(kin.Stem(filepath.Base(path)), agentPrefix)
}

// readSubagents adopts the subagents' logs at these paths, and reports whether the log of any other is missing.
// In a session that is still open, a subagent in the background may not have finished.
func (s *sessionLog) readSubagents(paths []string, open bool) (missing bool) {
	started, found := maps.Clone(s.agents), map[string]bool{}
	adopt := func(path string) {
		subagent := newSessionLog(s.In).(*sessionLog)
		subagent.seen, subagent.requests = s.seen, s.requests // It may open with a copy of its parent's lines.
		s.ReadRelated(path, subagent)
		subagent.Working = subagent.Working && open && s.agents[agentID(path)]
		// One that opens with a result lacks nothing, since the call is in the copy.
		subagent.Run.Gaps = slices.DeleteFunc(subagent.Run.Gaps, func(gap transcripts.Gap) bool { return gap.Facts&transcripts.FactStart != 0 })
		s.Adopt(subagent.Base())
		found[agentID(path)], found[filepath.Base(filepath.Dir(path))] = true, true // A workflow's agents are in a folder with its id.
		maps.Copy(started, subagent.agents)
	}
	for _, path := range paths {
		adopt(path)
	}
	// A session that starts with a copy of another leaves the logs of the earlier subagents where they were.
	if s.isCopy {
		for _, id := range slices.Sorted(maps.Keys(s.agents)) {
			if path := projectAgents(s.In.Kin, filepath.Dir(s.In.Path))[id]; path != "" && !found[id] {
				s.KeepFormerHash()
				adopt(path)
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
func (s *sessionLog) isRetold() (retold bool) {
	path := filepath.Join(filepath.Dir(s.In.Path), s.movedTo+".jsonl")
	if s.movedTo != "" && s.In.Kin.Reads(path) && path != s.In.Path {
		s.In.Kin.Peek(path, func(first jsonindex.Value) { retold = s.firstLine != "" && first.Get("uuid").Text() == s.firstLine })
	}
	return retold
}
