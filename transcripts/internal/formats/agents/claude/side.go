package claude

import (
	"path/filepath"
	"strings"

	"github.com/rescore/rescore/transcripts/internal/formats/kin"
	"github.com/rescore/rescore/transcripts/internal/formats/reader"
	"github.com/rescore/rescore/transcripts/internal/jsonindex"
)

// SideFile is a file of a session's folder that is no run.
var SideFile = reader.Format{Name: "claude-session", Whole: skipSideFile}

// This file reads what Claude Code keeps in a session's folder beside the logs of subagents. None of it is a run.

// sideCallsFolder, under "subagents", holds the record of requests that are no part of a dialogue, such as compaction.
const sideCallsFolder = "model-calls"

func isSideCall(line jsonindex.Value) bool {
	return line.Get("agentId").Text() == sideCallsFolder || line.At("attachment", "type").Text() == "model_call"
}

// isCompactionLog knows the subagent's log in which older versions kept a compaction.
func isCompactionLog(path string) bool {
	return strings.HasPrefix(filepath.Base(path), agentPrefix+"acompact")
}

// sideCallLog reads the record of side calls, which has one line when a request is sent and one when it is answered.
type sideCallLog struct {
	reader.LogDraft
	model string
}

func (c *sideCallLog) Add(line jsonindex.Value) {
	call := line.Get("attachment")
	if sent := call.Get("sent"); sent.IsSet() {
		c.model = sent.Get("model").Text()
	}
	c.Spent.AddUsage(c.model, call.At("came", "usage"))
}

// readSideCalls adds what the session's side calls spent to Spent.
func (s *sessionLog) readSideCalls() {
	dir, name := filepath.Dir(s.In.Path), kin.Stem(filepath.Base(s.In.Path))
	if !s.In.Kin.List(dir).Folders[name] {
		return
	}
	for _, path := range s.In.Kin.List(filepath.Join(dir, name, kin.SubagentsFolder, sideCallsFolder)).Files {
		calls := &sideCallLog{LogDraft: reader.NewLogDraft(s.In, s.Run.Format)}
		s.ReadRelated(path, calls)
		s.KeepFormerHash()
		s.Adopt(calls.Base())
	}
}

// skipSideFile claims the files of a session's folder that may well look like chats: the record of side calls,
// which is read with the session, and a long output that was saved apart.
func skipSideFile(f *reader.File) func() []reader.Row {
	if f.In.Kin == nil || f.In.Named {
		return nil
	}
	dir := filepath.Dir(f.In.Path)
	folder, above := filepath.Base(dir), filepath.Dir(dir)
	isSideCalls := folder == sideCallsFolder && filepath.Base(above) == kin.SubagentsFolder
	isSavedOutput := folder == "tool-results" && f.In.Kin.Reads(above+".jsonl")
	if isSideCalls || isSavedOutput {
		return func() []reader.Row { return nil }
	}
	return nil
}
