// Package claude reads the session logs of Claude Code, and what `claude -p` prints.
package claude

import (
	"slices"

	"github.com/rescore/rescore/transcripts"
	"github.com/rescore/rescore/transcripts/internal/formats/meter"
	"github.com/rescore/rescore/transcripts/internal/formats/pick"
	"github.com/rescore/rescore/transcripts/internal/formats/reader"
	"github.com/rescore/rescore/transcripts/internal/jsonindex"
)

// Session is the log under ~/.claude/projects.
var Session = reader.Format{Name: "claude-session", Matches: isSession, Log: newSessionLog, Detail: reader.FullLog}

// sessionLog reads the log that Claude Code keeps under ~/.claude/projects.
type sessionLog struct {
	commonLog
	// hasSidechain is set where subagents are logged among the session's own lines, as in version 1.
	hasSidechain bool
	compacted    bool

	// isCopy is set for a session that starts with the lines of another, and lacksStart for one that starts with their summary,
	// or with a message whose parent it does not hold.
	isCopy, lacksStart bool
	// hasEarlierLine is set by a line of another kind, such as a hook's progress, that may be the first message's parent.
	hasEarlierLine bool
	// firstLine is the uuid of the log's first line, and movedTo the session in which its conversation goes on.
	firstLine, movedTo string

	// totals add up the cost-state records, of which state is the last. A process writes one when it exits.
	totals, state ownTotals
	// stated is the number of requests that came before the last cost-state record.
	stated int
}

func isSession(v jsonindex.Value) bool {
	return v.Has("parentUuid", "sessionId") && !isSideCall(v)
}

func newSessionLog(in *reader.Input) reader.LogReader {
	return &sessionLog{commonLog: newCommonLog(in, "claude-session")}
}

// OpensAnother sees where logs were joined. A resumed session may change its id too, but then its lines have parents.
func (s *sessionLog) OpensAnother(v jsonindex.Value) bool {
	if s.Len() == 0 || s.Nested {
		return false
	}
	parent := v.Get("parentUuid")
	if !parent.Exists() || parent.IsSet() || v.Get("isSidechain").IsTrue() || v.Has("logicalParentUuid") {
		return false
	}
	_, repeated := s.seen[v.Get("uuid").Text()]
	return !repeated && v.Get("sessionId").Text() != s.Session
}

func (s *sessionLog) Add(line jsonindex.Value) {
	kind := line.Get("type").Text()
	switch kind {
	case "cost-state":
		s.costState(line)
	case "continued-in":
		s.movedTo = line.Get("continuedInSessionId").Text()
	}
	if !slices.Contains([]string{"user", "assistant", "system", "attachment"}, kind) || s.isRepeat(line) {
		s.hasEarlierLine = s.hasEarlierLine || line.Has("uuid")
		return
	}
	// Some other agents' sessions look like these, and would read as a dialogue of empty messages.
	if s.Replies == 0 && line.Get("message").Has("parts") {
		s.Refuse(s.In.Problem(s.At.Line, "this is another agent's log, whose messages have `parts` and cannot be read"))
		return
	}
	if s.Session == "" {
		s.begin(line)
	}
	first := line.Get("requestSessionId").Text()
	if isCopied := first != "" && first != line.Get("sessionId").Text(); isCopied || line.Has("forkedFrom") {
		if s.Nested && first == "" {
			return
		}
		s.isCopy = true
		s.Note("The session is a fork, and counts the history and tokens that it took from its parent.")
	}
	if s.Run.Dir == "" {
		s.Run.Dir = line.Get("cwd").Text()
	}
	// A subagent's own log is read as a dialogue of its own, of which its parent takes only the calls and skills.
	s.Subagent, s.Time = line.Get("isSidechain").IsTrue() && !s.IsSubagent && !s.Nested, pick.Millis(line.Get("timestamp"))
	s.hasSidechain = s.hasSidechain || s.Subagent
	switch {
	case kind == "assistant":
		s.movedTo = ""
		s.assistant(line)
	case kind == "user":
		s.lacksStart = s.lacksStart || s.Len() == 0 && line.Get("isCompactSummary").IsTrue()
		s.user(line)
		s.followNotice(line.At("message", "content"))
	case s.Subagent:
	case kind == "system":
		s.system(line)
	default:
		s.attachment(line.Get("attachment"))
	}
}

func (s *sessionLog) begin(line jsonindex.Value) {
	const uuidLength = 36 // A converter may give its first line any other parent.
	s.Session, s.firstLine = line.Get("sessionId").Text(), line.Get("uuid").Text()
	s.Interactive = pick.StartsWith(line.Get("entrypoint").Text(), "cli", "claude-vscode", "claude-desktop")
	parent := line.Get("parentUuid").Text()
	isMidTurn := line.Get("type").Text() == "assistant" || line.At("message", "content").First().Get("type").Text() == "tool_result"
	continues := len(parent) == uuidLength || parent != "" && isMidTurn
	s.lacksStart = continues && !s.hasEarlierLine && !line.Get("isSidechain").IsTrue()
	s.isCopy = line.Get("sessionKind").Text() == "bg"
	s.IsSubagent = line.Get("isSidechain").IsTrue() && !s.Nested && line.Has("agentId")
	s.BelongsElsewhere = s.IsSubagent && !s.In.Apart && parentIsRead(s.In.Kin, s.In.Path, s.Session)
}

func (s *sessionLog) system(line jsonindex.Value) {
	switch line.Get("subtype").Text() {
	case "turn_duration":
		s.Clock.Settle(line.Get("durationMs"))
		s.Working = false
	case "local_command":
		s.Interactive = true
		s.localOutput(line.Get("content").Text())
	case "compact_boundary":
		s.compacted = true
	}
}

func (s *sessionLog) attachment(attachment jsonindex.Value) {
	switch attachment.Get("type").Text() {
	case "queued_command": // This text arrived while the model was working.
		prompt, mode := attachment.Get("prompt"), attachment.Get("commandMode").Text()
		s.followNotice(prompt)
		isPrompt := mode == "" || mode == "prompt"
		if text, human := typedText(prompt); human && isPrompt && isFromHuman(attachment) && !attachment.Get("isMeta").IsTrue() {
			s.confirmCommand()
			s.Human(text)
		}
	case "structured_output":
		s.structured = attachment.Get("data").Raw()
	case "max_turns_reached":
		s.Run.Failed, s.Working = transcripts.Known(true), false
	case "hook_stopped_continuation":
		s.Working = false
	}
}

func (s *sessionLog) costState(record jsonindex.Value) {
	state := totalsOf(record.Get("modelUsage"))
	state.cost, _ = record.Get("totalCostUSD").Float()
	s.totals.add(state.since(s.state, meter.Tokens{}))
	s.state, s.stated = state, len(s.requests.list)
	if record.Get("hasUnknownModelCost").IsTrue() {
		s.Note("Claude Code had no price for one of the models, so the cost that it recorded is a guess.")
	}
}

func (s *sessionLog) End() *transcripts.Run {
	if s.BelongsElsewhere = s.isRetold(); s.BelongsElsewhere {
		return nil
	}
	own := len(s.requests.list)
	s.Subagent = false
	s.sayStructured()
	paths := s.subagentLogs()
	missing := s.readSubagents(paths, s.stated < own || s.state.tokens == nil)
	if s.IsSilent() {
		return nil
	}
	metered := s.spend(own, paths)
	if missing && metered {
		s.Run.AddGap(transcripts.SubagentFacts&^reader.SpendingFacts, reader.MissingSubagent)
	} else if missing {
		s.Run.AddGap(transcripts.SubagentFacts, reader.MissingSubagent)
	}
	const elsewhere = "Part of the conversation is in the log of another session."
	if s.lacksStart {
		s.LacksStart(elsewhere)
	}
	if s.movedTo != "" {
		s.Run.AddGap(transcripts.AllFacts, elsewhere)
	}
	run := s.Conclude()
	if !metered && slices.ContainsFunc(run.Calls.Value, asksAnotherModel) {
		run.AddGap(reader.SpendingFacts, "The log has no totals, and its messages leave out the tokens of searching and reading the web.")
	}
	return run
}

// asksAnotherModel reports a call of a tool that makes requests of its own, which no line of the log shows.
func asksAnotherModel(call transcripts.Call) bool {
	return (call.Name == "WebSearch" || call.Name == "WebFetch") && call.Answered && !call.Failed
}

// spend sets the run's tokens and cost, and reports whether they come from totals that cover the whole session.
// The session's own log made the first requests, and its subagents' logs, at these paths, made the rest.
func (s *sessionLog) spend(own int, paths []string) bool {
	s.readSideCalls()
	summaryIsMetered := s.Spent != nil || slices.ContainsFunc(paths, isCompactionLog)
	s.Spent.Merge(s.requests.spent(0, len(s.requests.list)))
	seen, totals := s.Spent.Sum(), s.totals.tokens.Sum()
	if totals.Total() > 0 && s.stated == own && totals.Input >= seen.Input {
		s.Spent, s.Run.Cost = s.totals.tokens, transcripts.Known(s.totals.cost)
		return true
	}
	// A process that is killed, or still running, has written no totals. Those of a later one do not make up for it.
	if totals.Total() > 0 {
		s.Note("The totals that Claude Code recorded leave out part of the session, so its cost is unknown.")
		if s.totals.tokens.Merge(s.requests.spent(s.stated, own)); s.totals.tokens.Sum().Total() > seen.Total() {
			s.Spent = s.totals.tokens
		}
	} else if s.compacted && !summaryIsMetered {
		s.Run.AddGap(reader.SpendingFacts, reader.UnmeteredSummary)
	}
	if slices.ContainsFunc(s.requests.list, func(r modelRequest) bool { return r.understated && r.spent.Output > 0 }) {
		s.Run.AddGap(reader.SpendingFacts, "Some responses were logged before their output was counted, so the output tokens are too low.")
	}
	return false
}
