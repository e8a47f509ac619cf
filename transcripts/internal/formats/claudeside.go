package formats

import (
	"path/filepath"
	"strings"

	"github.com/rescore/rescore/transcripts"
	"github.com/rescore/rescore/transcripts/internal/jsonindex"
)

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

// claudeSideCalls reads the record of side calls, which has one line when a request is sent and one when it is answered.
type claudeSideCalls struct {
	logDraft
	model string
	spent ledger
}

func (c *claudeSideCalls) opensAnother(jsonindex.Value) bool { return false }
func (c *claudeSideCalls) finish() *transcripts.Run          { return nil }

func (c *claudeSideCalls) add(line jsonindex.Value) {
	call := line.Get("attachment")
	if sent := call.Get("sent"); sent.IsSet() {
		c.model = sent.Get("model").Text()
	}
	c.spent.addUsage(c.model, call.At("came", "usage"))
}

// readSideCalls returns what the session's side calls spent.
func (s *claudeSession) readSideCalls() ledger {
	var spent ledger
	for _, path := range s.in.Kin.claudeSideCallRecords(s.in.Path) {
		calls := s.readRelated(path, func(in *Input) logReader {
			return &claudeSideCalls{logDraft: newLogDraft(in, s.Run.Format)}
		}).(*claudeSideCalls)
		spent.merge(calls.spent)
		s.related = append(s.related, path)
		s.adoptNewKind(calls.draft)
	}
	return spent
}

func (k *Kin) claudeSideCallRecords(log string) []string {
	dir, name := filepath.Dir(log), stem(filepath.Base(log))
	if k == nil || !k.list(dir).folders[name] {
		return nil
	}
	return k.list(filepath.Join(dir, name, subagentsFolder, sideCallsFolder)).files
}

// skipClaudeSideFile claims the files of a session's folder that may well look like chats: the record of side calls,
// which is read with the session, and a long output that was saved apart.
func skipClaudeSideFile(f *file) func() {
	if f.in.Kin == nil || f.in.Named {
		return nil
	}
	dir := filepath.Dir(f.in.Path)
	folder, above := filepath.Base(dir), filepath.Dir(dir)
	if folder == sideCallsFolder && filepath.Base(above) == subagentsFolder || folder == "tool-results" && f.in.Kin.read[above+".jsonl"] {
		return func() {}
	}
	return nil
}
