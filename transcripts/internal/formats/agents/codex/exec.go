package codex

import (
	"fmt"
	"slices"

	"github.com/rescore/rescore/transcripts"
	"github.com/rescore/rescore/transcripts/internal/assemble"
	"github.com/rescore/rescore/transcripts/internal/formats/meter"
	"github.com/rescore/rescore/transcripts/internal/formats/pick"
	"github.com/rescore/rescore/transcripts/internal/formats/reader"
	"github.com/rescore/rescore/transcripts/internal/jsonindex"
)

// Exec is what `codex exec --json` prints.
var Exec = reader.Format{Name: "codex-exec", Matches: isExec, Log: newExecLog}

// execLog reads what `codex exec --json` prints.
type execLog struct {
	reader.LogDraft
	processes int
	// said is the id of the latest message, and saidMark its mark.
	said     string
	saidMark int
	// spawns are the calls that asked for a subagent.
	spawns []*assemble.Call
	// total is the latest running total, which starts again in a new process. Spent has those of the earlier ones.
	total meter.Tokens
	// unmetered is set from a turn's start until it completes with its usage.
	unmetered bool
	// ended is set once the last turn has completed or failed.
	ended bool
}

func isExec(v jsonindex.Value) bool {
	switch v.Get("type").Text() {
	case "thread.started", "turn.completed", "turn.failed":
		return true
	case "item.started", "item.completed":
		return v.Has("item")
	}
	return false
}

func newExecLog(in *reader.Input) reader.LogReader {
	c := &execLog{LogDraft: reader.NewLogDraft(in, "codex-exec")}
	c.Run.Failed = transcripts.Maybe[bool]{}
	return c
}

func (c *execLog) OpensAnother(v jsonindex.Value) bool {
	return c.Session != "" && v.Get("type").Text() == "thread.started" && v.Get("thread_id").Text() != c.Session
}

func (c *execLog) Add(event jsonindex.Value) {
	switch kind := event.Get("type").Text(); kind {
	case "thread.started":
		c.Session, c.processes = event.Get("thread_id").Text(), c.processes+1
	case "turn.started":
		c.UnrecordedHuman()
		c.Run.Failed, c.unmetered, c.ended = transcripts.Maybe[bool]{}, true, false
	case "item.started", "item.updated", "item.completed":
		c.item(event.Get("item"), kind == "item.completed")
	case "turn.completed":
		if total := meter.Of(event.Get("usage")); total.Recorded {
			if total.Total() < c.total.Total() {
				c.Spent.Add("", c.total)
			}
			c.total = total
		}
		c.Run.Failed, c.unmetered, c.ended = transcripts.Known(false), false, true
	case "turn.failed":
		c.Run.Failed, c.ended = transcripts.Known(true), true
	case "error":
		if !c.Run.Failed.Known {
			c.Run.Failed = transcripts.Known(true) // This is undone if the turn recovers and completes.
		}
	}
}

// item reads an item as it starts, changes or completes. Its last copy counts.
func (c *execLog) item(item jsonindex.Value, completed bool) {
	id := item.Get("id").Text()
	if id != "" {
		id = fmt.Sprint(c.processes, id) // Each process counts its items from zero.
	}
	switch kind := item.Any("type", "item_type").Text(); kind {
	case "agent_message", "assistant_message":
		if id != "" && id == c.said {
			c.Withdraw(c.saidMark)
		}
		c.said, c.saidMark = id, c.Len()
		c.Say(item.Get("text").Text())
		return
	case "reasoning", "error", "context_compaction", "user_message", "":
		return
	case "mcp_tool_call":
		c.Restate(id, "mcp__"+item.Get("server").Text()+"__"+item.Get("tool").Text(), item.Get("arguments"))
	default:
		// The rest of an item is its id and its outcome, which differ between two calls that are alike.
		keys := []string{"command", "changes", "query", "action", "items", "tool", "prompt"}
		c.Restate(id, kind, assemble.Arguments(func(key string) bool { return slices.Contains(keys, key) && item.Get(key).IsSet() }, item))
	}
	if item.Get("tool").Text() == "spawn_agent" {
		c.spawns = append(c.spawns, c.Latest())
	}
	if completed {
		output := item.Get("aggregated_output").Or(item.At("result", "content")).Or(item.At("error", "message"))
		c.Settle(assemble.Result{Output: pick.Output(output), Failed: itemFailed(item)})
	}
}

func (c *execLog) End() *transcripts.Run {
	if slices.ContainsFunc(c.spawns, func(spawn *assemble.Call) bool { return !spawn.Failed }) {
		c.Run.AddGap(transcripts.SubagentFacts, "The stream leaves out the work of subagents; the rollouts have it.")
	}
	if !c.unmetered {
		c.Spent.Add("", c.total)
		c.Spent.SetTokens(&c.Run)
	}
	if countStreams(c.In.Kin, c.In.Path, c.Session) > 1 {
		c.Note("Another stream is of the same thread, and the tokens of a stream that resumes a thread include its earlier turns.")
	}
	if !c.ended {
		c.Run.AddGap(transcripts.AllFacts, "The stream stops before its last turn ends, so how the run ended is unknown.")
	}
	return c.Finish()
}
