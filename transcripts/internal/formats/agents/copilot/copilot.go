// Package copilot reads the events of Copilot CLI.
package copilot

import (
	"cmp"
	"strings"

	"github.com/rescore/rescore/transcripts"
	"github.com/rescore/rescore/transcripts/internal/assemble"
	"github.com/rescore/rescore/transcripts/internal/formats/meter"
	"github.com/rescore/rescore/transcripts/internal/formats/pick"
	"github.com/rescore/rescore/transcripts/internal/formats/reader"
	"github.com/rescore/rescore/transcripts/internal/jsonindex"
)

// Session is a session's events.jsonl.
var Session = reader.Format{Name: "copilot-session", Matches: isSession, Log: logOf("copilot-session"), Detail: reader.FullLog}

// Stream is what `--output-format json` prints.
var Stream = reader.Format{Name: streamFormat, Matches: isStream, Log: logOf(streamFormat)}

// eventLog reads the events of Copilot CLI, as a session's events.jsonl keeps them or as `--output-format json` prints
// them. Its subagents' events are among them.
type eventLog struct {
	reader.LogDraft
	// streamed is set for a stream, in which the agent is at work until the process ends.
	streamed bool
	meter    accounts
	// requested holds the ids of the calls that are known, since a call is announced twice.
	requested map[string]bool
	// lastResponse is the id of the latest response, which may take several messages.
	lastResponse string
	// subagents counts those that have started and not ended.
	subagents int
}

func isSession(v jsonindex.Value) bool {
	return v.Get("type").Text() == "session.start" && v.Get("data").Has("sessionId")
}

func isStream(v jsonindex.Value) bool {
	switch v.Get("type").Text() {
	case "user.message", "assistant.message":
		return v.Get("data").Has("content")
	}
	return false
}

const streamFormat = "copilot-stream"

func logOf(format string) func(*reader.Input) reader.LogReader {
	return func(in *reader.Input) reader.LogReader {
		return &eventLog{
			LogDraft: reader.NewLogDraft(in, format), streamed: format == streamFormat,
			requested: map[string]bool{}, meter: accounts{seen: map[string]bool{}},
		}
	}
}

func (c *eventLog) OpensAnother(v jsonindex.Value) bool { return c.Len() > 0 && isSession(v) }

func (c *eventLog) Add(event jsonindex.Value) {
	data := event.Get("data")
	c.Time, c.Subagent = pick.Millis(event.Get("timestamp")), event.Get("agentId").IsSet() || data.Get("parentToolCallId").IsSet()
	switch event.Get("type").Text() {
	case "session.start":
		c.Run.Dir = data.At("context", "cwd").Text()
	case "user.message":
		c.user(data)
	case "assistant.message":
		c.assistant(data)
	case "tool.user_requested": // The human ran this command.
		c.requested[data.Get("toolCallId").Text()] = true
	case "tool.execution_start":
		c.call(data, data.Get("toolName"))
	case "tool.execution_complete":
		c.toolResult(data)
	case "permission.completed":
		c.Clock.Wait(c.Time)
	case "skill.invoked":
		c.Skill(data.Get("name").Text())
	case "subagent.started":
		c.subagents++
	case "subagent.completed", "subagent.failed":
		c.subagents--
	case "session.usage_record", "assistant.usage":
		c.meter.request(data.Get("usage").Or(data))
	case "session.compaction_complete":
		usage := data.Get("compactionTokensUsed")
		c.meter.summaries.Add(usage.Get("model").Text(), tokensOf(usage))
	case "session.error":
		if !c.Subagent {
			c.Run.Failed, c.Working = transcripts.Known(true), c.streamed
		}
	case "abort", "session.task_complete":
		c.Working = c.Working && (c.streamed || c.Subagent)
	case "session.idle":
		c.Working = c.Working && c.Subagent
	case "session.shutdown":
		c.meter.shutdown(data.Get("modelMetrics"), c.Replies)
		if data.Get("shutdownType").Text() == "error" {
			c.Run.Failed = transcripts.Known(true)
		}
	case "result":
		c.result(event)
	}
}

func (c *eventLog) user(data jsonindex.Value) {
	if c.Subagent {
		return
	}
	c.Working = true
	// A source names the skill, agent or notice that wrote the message.
	if cmp.Or(data.Get("source").Text(), "user") != "user" || data.Get("isAutopilotContinuation").IsTrue() {
		return
	}
	c.Human(data.Get("content").Text())
	c.Clock.Prompt(c.Time)
}

func (c *eventLog) assistant(data jsonindex.Value) {
	if id := data.Get("apiCallId").Text(); id == "" || id != c.lastResponse {
		c.lastResponse = id
		c.Replies++
	}
	c.meter.output.Add(meter.FromCounts(jsonindex.Value{}, data.Get("outputTokens")))
	c.Say(data.Get("content").Text())
	requests := data.Get("toolRequests")
	for request := range requests.Items() {
		delete(c.requested, request.Get("toolCallId").Text()) // Some models use an id again.
		c.call(request, request.Get("name"))
	}
	if !c.Subagent {
		c.SetModel(data.Get("model"))
		c.Clock.Work(c.Time)
		c.Run.Failed, c.Working = transcripts.Known(false), c.streamed || requests.First().Exists()
	}
}

func (c *eventLog) call(data, name jsonindex.Value) {
	if id := data.Get("toolCallId").Text(); !c.requested[id] {
		c.requested[id] = true
		c.Call(id, name.Text(), data.Get("arguments"))
	}
}

func (c *eventLog) toolResult(data jsonindex.Value) {
	output := data.At("result", "content").Or(data.At("error", "message"))
	result := assemble.Result{Output: pick.Output(output), Failed: data.Get("success").IsFalse() || commandFailed(data, output)}
	for _, prefix := range []string{"User selected: ", "User responded: "} {
		if strings.HasPrefix(pick.Opening(output), prefix) {
			result.Answer = strings.TrimPrefix(output.Text(), prefix)
		}
	}
	if kind := c.Result(data.Get("toolCallId").Text(), result); !c.Subagent {
		c.SetModel(data.Get("model"))
		c.Worked(kind)
	}
}

// commandFailed reads a command's exit code, which older versions give only in the last line of its output.
func commandFailed(data, output jsonindex.Value) bool {
	if code := data.At("shellExecution", "exitCode"); code.IsSet() {
		return pick.IsNonZero(code)
	}
	raw := output.Raw()
	last := raw[max(0, strings.LastIndexByte(raw, '<')):]
	return pick.StartsWith(last, "<exited ", "<shellId: ") && strings.HasSuffix(last, `>"`) && pick.ExitCodeAfter(last, "with exit code ")
}

// result ends a process. It is the only event of a stream that names the session.
func (c *eventLog) result(event jsonindex.Value) {
	session := event.Get("sessionId").Text()
	if c.Session != "" && session != c.Session {
		c.Refuse(c.In.Problem(c.At.Line, "this file holds the streams of several Copilot sessions; save each in a file of its own"))
	}
	c.Session, c.Working = session, false
	c.Run.Failed = transcripts.Known(pick.IsNonZero(event.Get("exitCode")))
}

func (c *eventLog) End() *transcripts.Run {
	if c.IsSilent() {
		return nil
	}
	if !c.Working && c.subagents > 0 {
		c.Run.AddGap(transcripts.SubagentFacts, reader.UnfinishedSubagent)
	}
	run := c.Conclude()
	c.meter.setTokens(run, c.Replies)
	return run
}
