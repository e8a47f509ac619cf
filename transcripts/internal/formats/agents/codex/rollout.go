// Package codex reads the rollouts of Codex, and what `codex exec` prints.
package codex

import (
	"cmp"
	"strings"

	"github.com/rescore/rescore/transcripts"
	"github.com/rescore/rescore/transcripts/internal/formats/chat"
	"github.com/rescore/rescore/transcripts/internal/formats/meter"
	"github.com/rescore/rescore/transcripts/internal/formats/pick"
	"github.com/rescore/rescore/transcripts/internal/formats/prompts"
	"github.com/rescore/rescore/transcripts/internal/formats/reader"
	"github.com/rescore/rescore/transcripts/internal/jsonindex"
)

// Rollout is the log under ~/.codex/sessions.
var Rollout = reader.Format{Name: "codex-rollout", Matches: isRollout, Log: newRolloutLog, Detail: reader.FullLog}

// rolloutLog reads the log that Codex keeps under ~/.codex/sessions.
type rolloutLog struct {
	reader.LogDraft
	chat    *chat.Draft
	usage   threadUsage
	scripts scriptLog
	replay  parentCopy

	// turns says where each turn began, for rolling it back, and ordinal is that of the present line.
	turns   []turnStart
	ordinal int
	// model is the one that the present turn uses.
	model string
	// marksTurns is set for a rollout that has events for the starts and ends of turns.
	marksTurns bool
	// said is the last reply and its mark. It may turn out to be the summary of a compaction.
	said     string
	saidMark int

	// wasSpawned is set for a thread that the model of another started.
	wasSpawned bool
	// inLaterSegment is set as the reader enters another file of the thread, and lacksStart if it began in such a file.
	inLaterSegment, lacksStart bool
	// spawns counts the subagents that were started.
	spawns int
	// reviewed is set once a review has begun, and reviewing until it ends. A reviewer works in a thread of its own.
	reviewed, reviewing bool
}

// turnStart also counts the scripts that came before the turn.
type turnStart struct{ mark, ordinal, scripts int }

func isRollout(v jsonindex.Value) bool {
	switch v.Get("type").Text() {
	case "session_meta", "response_item", "event_msg", "turn_context":
		return v.Has("payload")
	}
	return v.Get("record_type").Text() == "state" || isLegacyHeader(v)
}

func isLegacyHeader(v jsonindex.Value) bool {
	return v.Has("instructions", "id", "timestamp") && !v.Any("type", "object", "messages").Exists()
}

func newRolloutLog(in *reader.Input) reader.LogReader {
	c := &rolloutLog{LogDraft: reader.NewLogDraft(in, "codex-rollout")}
	c.scripts.byID, c.scripts.polled = map[string]*modelCall{}, map[string]bool{}
	c.usage.responses, c.usage.totals = map[string]bool{}, map[meter.Tokens]bool{}
	c.chat = chat.On(c.Draft)
	return c
}

func (c *rolloutLog) OpensAnother(v jsonindex.Value) bool {
	mayCopyParent := c.IsSubagent && c.Len() == 0
	if c.Session == "" || c.replay.active || c.Nested || mayCopyParent {
		return false
	}
	if v.Get("type").Text() == "session_meta" {
		return v.At("payload", "id").Text() != c.Session
	}
	return isLegacyHeader(v) && v.Get("id").Text() != c.Session
}

func (c *rolloutLog) Add(line jsonindex.Value) {
	kind, payload := line.Get("type").Text(), line.Get("payload")
	previous := c.Time
	if t := pick.Millis(line.Get("timestamp")); t != 0 && payload.Exists() {
		c.Time = t
	}
	c.ordinal = pick.Count(line.Get("ordinal"))
	if (c.replay.active || c.startsReplay(payload)) && c.replay.covers(line, c.Session, c.Time-previous) {
		if payload.Get("type").Text() == "token_count" {
			c.usage.snapshot(payload.Get("info")) // The thread's own totals go on from this one.
		}
		return
	}
	switch {
	case kind == "event_msg":
		c.event(payload)
	case kind == "response_item":
		if !line.At("metadata", "compaction_output").IsTrue() {
			c.responseItem(payload)
		}
	case kind == "token_usage_record":
		c.Replying = false
		if c.usage.isNew(payload) {
			c.Spent.AddUsage(cmp.Or(payload.Get("model").Text(), c.model), payload.Get("usage"))
		}
	case kind == "turn_context":
		c.SetModel(payload.Get("model"))
		c.model = payload.Get("model").Text()
	case kind == "compacted":
		if c.said != "" && c.saidMark == c.Len()-1 && strings.HasSuffix(payload.Get("message").Text(), c.said) {
			c.Withdraw(c.saidMark)
			c.Replies, c.said, c.Replying = c.Replies-1, "", false
		}
	case kind == "session_meta" || isLegacyHeader(line):
		c.begin(payload.Or(line))
	case !payload.Exists() && kind != "":
		c.responseItem(line)
	}
}

func (c *rolloutLog) event(event jsonindex.Value) {
	switch kind := event.Get("type").Text(); kind {
	case "token_count":
		c.Spent.Add(c.model, c.usage.snapshot(event.Get("info")))
	case "task_started", "turn_started":
		c.Working, c.marksTurns = true, true
	case "task_complete", "turn_complete", "turn_aborted":
		c.Clock.Work(c.Time)
		c.Clock.Settle(event.Get("duration_ms"))
		if c.Working, c.reviewing = false, false; event.Get("error").IsSet() {
			c.Run.Failed = transcripts.Known(true)
		}
	case "error":
		c.Run.Failed, c.Working = transcripts.Known(true), false
	case "thread_rolled_back":
		c.rollBack(len(c.turns) - pick.Count(event.Get("num_turns")))
	case "item_completed":
		item := event.Get("item")
		started, _ := event.Get("started_at_ms").Float()
		c.activity(item.Get("type").Text(), item, int64(started))
	default:
		c.activity(kind, event, 0)
	}
}

// activity reads an item, or the event that older rollouts have in its place.
func (c *rolloutLog) activity(kind string, item jsonindex.Value, started int64) {
	switch kind {
	case "EnteredReviewMode", "entered_review_mode":
		c.reviewed, c.reviewing = true, true
		c.prompt(item.Get("user_facing_hint").Text())
	case "ExitedReviewMode", "exited_review_mode":
		c.reviewing, c.Replying = false, true // The message that follows is the reviewer's, and no new response.
	}
	// During a review, the items are copies of those in the reviewer's own rollout.
	if tool := itemKinds[kind]; tool != "" && !c.reviewing {
		c.scripts.commandsLogged = c.scripts.commandsLogged || tool == commandTool || !strings.HasSuffix(kind, "_end")
		c.scripts.item(c.Draft, tool, item, started)
	}
}

func (c *rolloutLog) prompt(text string) {
	c.turns = append(c.turns, turnStart{c.Len(), c.ordinal, len(c.scripts.scripts)})
	c.Replying, c.Working, c.scripts.newest = false, true, c.Time
	c.Clock.Prompt(c.Time)
	c.Human(text)
}

// rollBack keeps only the first turns. The tokens of the others stay spent.
func (c *rolloutLog) rollBack(keep int) {
	if keep = max(keep, 0); keep < len(c.turns) {
		c.Rewind(c.turns[keep].mark)
		c.scripts.scripts = c.scripts.scripts[:c.turns[keep].scripts]
		c.turns, c.Working, c.said = c.turns[:keep], false, ""
	}
}

// revert rolls back the turns that began at or after the line with this ordinal.
func (c *rolloutLog) revert(ordinal int) {
	keep := len(c.turns)
	for keep > 0 && c.turns[keep-1].ordinal >= ordinal {
		keep--
	}
	c.rollBack(keep)
}

func (c *rolloutLog) responseItem(item jsonindex.Value) {
	switch kind, role := item.Get("type").Text(), item.Get("role").Text(); {
	case role == reader.UserRole:
		c.userMessage(item)
	case role == reader.AssistantRole && !isBetweenAgents(item):
		c.Run.Failed = transcripts.Known(false)
		c.Clock.Work(c.Time)
		c.said, c.saidMark, c.scripts.newest = pick.Text(item.Get("content"), ""), c.Len(), c.Time
		c.CountReply(false)
		c.Say(prompts.WithoutWrappers(c.said, []string{"oai-mem-citation"})) // Codex hides the memories that a reply cites
		phase := item.Get("phase").Text()
		awaitsEndEvent := phase == "" && c.marksTurns
		c.Working = c.Working && (phase == "commentary" || awaitsEndEvent)
	case role != "":
	case strings.HasSuffix(kind, "_call"):
		c.call(item, kind)
	case strings.HasSuffix(kind, "_output"):
		c.output(item, kind)
	default:
		c.chat.Item(item, kind)
	}
}

func (c *rolloutLog) call(item jsonindex.Value, kind string) {
	c.chat.Item(item, kind)
	c.scripts.call(c.Draft, item)
	switch name := item.Get("name").Text(); {
	case strings.HasSuffix(name, "spawn_agent"):
		c.spawns++
	case name == "exec" && strings.Contains(item.Get("input").Raw(), "spawn_agent("):
		c.spawns = max(c.spawns, 1)
	case name == "send_message_to_user_async", name == "send_user_message_async": // The model speaks, and goes on working.
		c.Say(jsonindex.Parse(item.Get("arguments").Text()).Get("message").Text())
	}
	c.Clock.Work(c.Time)
	c.Working = true
}

func (c *rolloutLog) output(item jsonindex.Value, kind string) {
	id, output := item.Get("call_id").Text(), item.Get("output")
	c.scripts.result(id, output)
	c.Worked(c.chat.Item(item, kind))
	// A spawn that worked is answered with JSON, and one that did not with a sentence.
	isSentence := !strings.HasPrefix(pick.Opening(output), "{") && strings.Contains(pick.Opening(output), " ")
	if call := c.scripts.byID[id]; call != nil && strings.HasSuffix(call.Name, "spawn_agent") && isSentence {
		c.spawns, call.Failed = c.spawns-1, true
	}
}

func (c *rolloutLog) End() *transcripts.Run {
	if c.Idle {
		return nil
	}
	if c.Session == "" {
		c.LacksStart(reader.MissingOpening)
	}
	c.gather(map[string]bool{})
	if c.IsSilent() {
		return nil
	}
	return c.Conclude()
}
