package formats

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/rescore/rescore/transcripts"
	"github.com/rescore/rescore/transcripts/internal/tape"
)

// claudeSession reads the log that Claude Code keeps under ~/.claude/projects.
type claudeSession struct {
	claudeLog
	sessionID string
	// nested is set for a subagent's log that is read for its parent, and orphan for one that is read alone.
	nested, orphan bool
	// agents holds the ids of the subagents and workflows that calls started. An id maps to true while its work goes on
	// in the background.
	agents map[string]bool
	// hasSidechain is set where subagents are logged among the session's own lines, as in version 1.
	hasSidechain bool
	// ranCommand is set by a command that the human ran locally, and compacted by a compaction.
	ranCommand, compacted bool

	// totals add up the cost-state records, of which state is the last. A process writes one when it exits.
	totals, state claudeTotals
	// stated is the number of requests that came before the last cost-state record.
	stated int
}

func isClaudeSession(v tape.Value) bool { return v.Has("parentUuid", "sessionId") && !isSideCall(v) }

func newClaudeSession(in *Input) logReader {
	return &claudeSession{claudeLog: newClaudeLog(in, "claude-session"), agents: map[string]bool{}}
}

// opensAnother sees where logs were joined. A resumed session may change its id too, but then its lines have parents.
func (s *claudeSession) opensAnother(v tape.Value) bool {
	if s.Len() == 0 || s.nested {
		return false
	}
	parent := v.Get("parentUuid")
	if !parent.Exists() || parent.IsSet() || v.Get("isSidechain").IsTrue() || v.Has("logicalParentUuid") {
		return false
	}
	_, repeated := s.seen[v.Get("uuid").Text()]
	return !repeated && v.Get("sessionId").Text() != s.sessionID
}

func (s *claudeSession) add(line tape.Value) {
	kind := line.Get("type").Text()
	if kind == "cost-state" {
		s.costState(line)
	}
	if kind != "user" && kind != "assistant" && kind != "system" && kind != "attachment" || s.isRepeat(line) {
		return
	}
	// Some other agents' sessions look like these, and would read as a dialogue of empty messages.
	if s.replies == 0 && line.Get("message").Has("parts") {
		s.refuse(s.in.problem(s.At.Line, "this is another agent's log, whose messages have `parts` and cannot be read"))
		return
	}
	if s.sessionID == "" {
		s.begin(line)
	}
	if first := line.Get("requestSessionId").Text(); line.Has("forkedFrom") || first != "" && first != line.Get("sessionId").Text() {
		if s.nested && first == "" {
			return
		}
		s.Note("The session is a fork, and counts the history and tokens that it took from its parent.")
	}
	if s.Run.Dir == "" {
		s.Run.Dir = line.Get("cwd").Text()
	}
	// A subagent's own log is read as a dialogue of its own, of which its parent takes only the calls and skills.
	s.Subagent, s.Time = line.Get("isSidechain").IsTrue() && !s.orphan && !s.nested, millis(line.Get("timestamp"))
	s.hasSidechain = s.hasSidechain || s.Subagent
	switch kind {
	case "assistant":
		s.assistant(line)
	case "user":
		s.user(line)
		s.followAgents(line.Get("toolUseResult"), line.At("message", "content"))
	case "system":
		s.system(line)
	default:
		s.attachment(line.Get("attachment"))
	}
}

func (s *claudeSession) begin(line tape.Value) {
	s.sessionID = line.Get("sessionId").Text()
	s.orphan = line.Get("isSidechain").IsTrue() && !s.nested && line.Has("agentId")
	s.belongsElsewhere = s.orphan && s.in.Kin.claudeParentIsRead(s.in.Path, s.sessionID)
}

func (s *claudeSession) system(line tape.Value) {
	if s.Subagent {
		return
	}
	switch line.Get("subtype").Text() {
	case "turn_duration":
		s.clock.settle(line.Get("durationMs"))
		s.working = false
	case "local_command":
		s.ranCommand = true
		s.localOutput(line.Get("content").Text())
	case "compact_boundary":
		s.compacted = true
	}
}

func (s *claudeSession) attachment(attachment tape.Value) {
	if s.Subagent {
		return
	}
	switch attachment.Get("type").Text() {
	case "queued_command": // text that arrived while the model was working
		prompt, mode := attachment.Get("prompt"), attachment.Get("commandMode").Text()
		s.followAgents(tape.Value{}, prompt)
		if text, human := typedText(prompt); human && (mode == "" || mode == "prompt") && isFromHuman(attachment) && !attachment.Get("isMeta").IsTrue() {
			s.confirmCommand()
			s.Human(text)
		}
	case "structured_output":
		s.structured = attachment.Get("data").Raw()
	case "max_turns_reached":
		s.Run.Failed, s.working = known(true), false
	case "hook_stopped_continuation":
		s.working = false
	}
}

// followAgents notes a subagent or workflow that a result says was started, or that a notice says has ended.
func (s *claudeSession) followAgents(details, content tape.Value) {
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
		s.ranCommand = true
	}
}

func (s *claudeSession) costState(record tape.Value) {
	state := totalsOf(record.Get("modelUsage"))
	state.cost, _ = record.Get("totalCostUSD").Float()
	s.totals.add(state.since(s.state, tokens{}))
	s.state, s.stated = state, len(s.requests.list)
	if record.Get("hasUnknownModelCost").IsTrue() {
		s.Note("Claude Code had no price for one of the models, so the cost that it recorded is a guess.")
	}
}

func (s *claudeSession) finish() *transcripts.Run {
	own := len(s.requests.list)
	s.Subagent = false
	s.sayStructured()
	var paths []string
	if s.orphan {
		s.Note("This is a subagent's log, read without the session that started it.")
	} else {
		paths = s.in.Kin.claudeSubagents(s.in.Path, s.sessionID)
	}
	missing := s.readSubagents(paths, s.stated < own || s.state.tokens == nil)
	// Opening Claude Code only to change a setting leaves a log too.
	if s.idle = s.Len() == 0 && s.ranCommand && !s.in.Named && !s.Run.Damaged; s.idle || s.silent() {
		return nil
	}
	if s.spend(own, paths) {
		missing &^= transcripts.FactTokens | transcripts.FactCost
	}
	if missing != 0 {
		s.Run.AddGap(missing, missingSubagent)
	}
	if s.working {
		s.stopsMidTurn()
	}
	s.Run.Seconds, s.Run.Steps = s.clock.seconds(), known(s.replies)
	return s.draft.finish()
}

// readSubagents adopts the subagents' logs, and returns the facts that are incomplete for lack of one.
// In a session that is still open, a subagent in the background may not have finished.
func (s *claudeSession) readSubagents(paths []string, open bool) (missing transcripts.Facts) {
	var subagents []*draft
	started, found := []*claudeSession{s}, map[string]bool{}
	for _, path := range paths {
		subagent := s.readRelated(path, func(in *Input) logReader {
			nested := newClaudeSession(in).(*claudeSession)
			nested.nested, nested.seen, nested.requests = true, s.seen, s.requests // it may open with a copy of its parent's lines
			return nested
		}).(*claudeSession)
		id := strings.TrimPrefix(stem(filepath.Base(path)), agentPrefix)
		found[id], found[filepath.Base(filepath.Dir(path))] = true, true // a workflow's agents are in a folder with its id
		if open && s.agents[id] && subagent.working {
			s.Run.AddGap(transcripts.SubagentFacts, unfinishedSubagent)
		}
		subagents, started = append(subagents, subagent.draft), append(started, subagent)
	}
	s.adopt(subagents)
	lacking := s.delegated && len(paths) == 0
	for _, log := range started {
		for id := range log.agents {
			lacking = lacking || !found[id]
		}
	}
	if lacking && !s.hasSidechain {
		return transcripts.SubagentFacts
	}
	return 0
}

// spend sets the run's tokens and cost, and reports whether they come from totals that cover the whole session.
// The session's own log made the first requests, and its subagents' logs, at these paths, made the rest.
func (s *claudeSession) spend(own int, paths []string) bool {
	logged, sideCalls := s.requests.spent(0, len(s.requests.list)), s.readSideCalls()
	logged.merge(sideCalls)
	seen, totals := logged.sum(), s.totals.tokens.sum()
	if totals.total() > 0 && s.stated == own && totals.input >= seen.input {
		s.totals.tokens.setTokens(&s.Run)
		s.Run.Cost = known(s.totals.cost)
		return true
	}
	// A process that is killed, or still running, has written no totals. Those of a later one do not make up for it.
	if totals.total() > 0 {
		s.Note("The totals that Claude Code recorded leave out part of the session, so its cost is unknown.")
		if s.totals.tokens.merge(s.requests.spent(s.stated, own)); s.totals.tokens.sum().total() > seen.total() {
			logged = s.totals.tokens
		}
	} else if s.compacted && sideCalls == nil && !slices.ContainsFunc(paths, isCompactionLog) {
		s.Note("The log does not keep the tokens that compaction used.")
	}
	logged.setTokens(&s.Run)
	return false
}
