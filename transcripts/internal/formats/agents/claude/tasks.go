package claude

import (
	"slices"

	"github.com/rescore/rescore/transcripts"
	"github.com/rescore/rescore/transcripts/internal/formats/reader"
	"github.com/rescore/rescore/transcripts/internal/jsonindex"
)

// streamTasks follows the subagents and background commands of a stream, by the id of the call that started each.
// A stream shows the calls of some subagents only, but it says how many each of them made.
type streamTasks map[string]*streamTask

type streamTask struct {
	isAgent, inForeground, ended bool
	// custom is set for an agent that the user defined, whose definition may preload skills.
	custom bool
	// shown counts the calls that the stream has, and made those that it reports, if counted is set.
	shown, made int
	counted     bool
	// spoke is set by any of the subagent's messages, and concluded while the last of them had no call.
	spoke, concluded bool
}

func (t streamTasks) get(call string) *streamTask {
	if t[call] == nil {
		t[call] = &streamTask{}
	}
	return t[call]
}

// progress reads a system event about a task, and returns the task.
func (t streamTasks) progress(event jsonindex.Value) *streamTask {
	task := t.get(event.Get("tool_use_id").Text())
	task.inForeground = task.inForeground || event.Get("is_backgrounded").IsFalse()
	task.ended = task.ended || event.Get("subtype").Text() == "task_notification"
	task.report(event.At("usage", "tool_uses"))
	return task
}

func (t *streamTask) report(calls jsonindex.Value) {
	if n, ok := calls.Count(); ok {
		t.made, t.counted = max(t.made, n), true
	}
}

// assistant reads the calls of a message, which a subagent wrote if parent is set.
func (t streamTasks) assistant(parent string, content jsonindex.Value) {
	calls := 0
	for block := range content.Items() {
		if block.Get("type").Text() != "tool_use" {
			continue
		}
		calls++
		if name := block.Get("name").Text(); name == "Agent" || name == "Task" || name == "Workflow" {
			task := t.get(block.Get("id").Text())
			task.isAgent, task.custom = true, !slices.Contains(builtInAgents, block.At("input", "subagent_type").Text())
		}
	}
	if parent != "" {
		task := t.get(parent)
		task.shown, task.spoke, task.concluded = task.shown+calls, true, calls == 0
	}
}

var builtInAgents = []string{"", "general-purpose", "claude", "fork", "Explore", "Plan", "Bash", "statusline-setup", "claude-code-guide"}

// results reads the results in a user event.
func (t streamTasks) results(event jsonindex.Value) {
	details := event.Get("tool_use_result")
	for block := range event.At("message", "content").Items() {
		id := block.Get("tool_use_id").Text()
		switch task := t[id]; {
		case task == nil:
		case block.Get("is_error").IsTrue() && !task.spoke && task.made == 0:
			delete(t, id) // It never started.
		case details.Get("status").Text() != "async_launched":
			task.ended = true
			task.report(details.Get("totalToolUseCount"))
		}
	}
}

// addGaps counts and marks what the stream leaves out of its subagents' work. Metered says that the totals cover it.
func (t streamTasks) addGaps(d *reader.Draft, metered bool) {
	var facts transcripts.Facts
	preloaded := false
	for _, task := range t {
		if !task.isAgent && !task.spoke && task.made == 0 {
			continue
		}
		preloaded = preloaded || task.custom
		switch {
		case task.shown < task.made, !task.spoke && !task.counted, task.isAgent && !task.ended:
			facts |= reader.CallFacts | transcripts.FactSteps | transcripts.FactTokens
		case !task.concluded: // A subagent's report reaches the stream only as the result of its call.
			facts |= transcripts.FactTokens
			d.Replies++
		}
	}
	if metered {
		facts &^= transcripts.FactTokens
	}
	if facts != 0 {
		d.Run.AddGap(facts, "The stream leaves out some of a subagent's work; the session log has all of it.")
	} else if preloaded {
		d.Run.AddGap(transcripts.FactSkills, "The stream does not show the skills that a custom subagent starts with; the session log does.")
	}
}
