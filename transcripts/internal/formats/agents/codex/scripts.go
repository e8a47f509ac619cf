package codex

import (
	"cmp"
	"sort"
	"strings"

	"github.com/rescore/rescore/transcripts"
	"github.com/rescore/rescore/transcripts/internal/assemble"
	"github.com/rescore/rescore/transcripts/internal/formats/pick"
	"github.com/rescore/rescore/transcripts/internal/formats/reader"
	"github.com/rescore/rescore/transcripts/internal/jsonindex"
)

// scriptLog finds what a rollout's calls really did.
//
// Most of Codex's models call one tool, exec, with JavaScript that calls the others. The rollout has an item for each
// command, patch or MCP call that the script carried out. Those items become the run's calls, in place of the script.
// What a script seems to do is used only where there is no such record.
type scriptLog struct {
	// byID holds the model's own calls, and scripts those of exec, in order.
	byID    map[string]*modelCall
	scripts []*modelCall
	// commandsLogged is set for a rollout that has items for commands. Some have them only for patches and MCP calls.
	commandsLogged bool
	// newest is the time of the latest call or message.
	newest int64
	// failures are the calls of other tools whose item failed.
	failures []*modelCall
	// polled holds the ids of the processes that write_stdin has asked about.
	polled map[string]bool
}

type modelCall struct {
	*assemble.Call
	time int64
	// script is the JSON text of an exec call's JavaScript.
	script string
	// items counts what the script is known to have carried out, and patches how many of those were patches.
	items, patches int
	// finished is set by a result that left no process running.
	finished bool
	// printedFailure is set where a script printed the result of a command that failed, and itemFailed by an item that did.
	printedFailure, itemFailed bool
	// process is the id under which the call's command ran.
	process string
}

// call notes the call that was just added to a draft.
func (s *scriptLog) call(d *reader.Draft, item jsonindex.Value) {
	if call := s.byID[item.Get("call_id").Text()]; call != nil && call.Call == d.Latest() {
		return // It was logged again.
	}
	call := &modelCall{Call: d.Latest(), time: d.Time}
	s.byID[item.Get("call_id").Text()], s.newest = call, d.Time
	switch item.Get("name").Text() {
	case "exec":
		if call.script = item.Get("input").Raw(); call.script != "" {
			s.scripts = append(s.scripts, call)
		}
	case "write_stdin":
		s.polled[jsonindex.Parse(item.Get("arguments").Text()).Get("session_id").Label()] = true
	}
}

func (s *scriptLog) result(id string, output jsonindex.Value) {
	if call := s.byID[id]; call != nil && call.script != "" {
		for part := range output.Items() {
			call.printedFailure = call.printedFailure || !s.commandsLogged && pick.ReportsFailure(pick.PartText(part))
		}
		call.finished = !strings.HasPrefix(pick.Opening(output), "Script running") && !strings.Contains(output.Raw(), `\"session_id\":`)
	}
}

// item reads the record of something that a tool carried out, which started at the given time if that is not 0.
func (s *scriptLog) item(d *reader.Draft, kind string, item jsonindex.Value, started int64) {
	if source := item.Get("source").Text(); source == "user_shell" || source == "unified_exec_interaction" {
		return
	}
	result, failed := item.Get("result"), itemFailed(item)
	if call := s.byID[item.Any("call_id", "id").Text()]; call != nil && call.script == "" {
		call.process = item.Get("process_id").Label()
		if failed {
			s.failures = append(s.failures, call)
		}
		return
	}
	script := s.scriptAt(started)
	if script == nil || kind == searchTool && script.Answered { // That search is the provider's own, which has a line of its own.
		return
	}
	script.items, script.itemFailed = script.items+1, script.itemFailed || failed
	if kind == patchTool {
		script.patches++
	}

	mark, now := d.Len(), d.Time
	d.Time = cmp.Or(started, now)
	name, args := callOf(kind, item, d.Run.Dir)
	d.Call("", name, args)
	output := item.Any("aggregated_output", "stdout").Or(result.Get("Ok").Or(result).Any("content", "Err")).Or(item.At("error", "message"))
	d.Settle(assemble.Result{Output: pick.Output(output), Failed: failed})
	if started != 0 && started < s.newest { // It ended after something else had begun.
		d.Backdate(mark)
	}
	s.newest, d.Time = max(s.newest, d.Time), now
}

// scriptAt returns the last script that had begun at a time, or the last of all for the time 0.
func (s *scriptLog) scriptAt(time int64) *modelCall {
	at := len(s.scripts)
	if at == 0 {
		return nil
	}
	if time != 0 {
		at = sort.Search(at, func(i int) bool { return s.scripts[i].time > time })
	}
	return s.scripts[max(at, 1)-1]
}

// settle decides what becomes of each call, once all the items are known.
func (s *scriptLog) settle(run *transcripts.Run) {
	for _, call := range s.failures {
		call.Failed = call.Failed || !s.polled[call.process] // Otherwise the call that polled it has the failure.
	}
	for _, script := range s.scripts {
		if isLiteral := script.settle(s.commandsLogged); !isLiteral && !s.commandsLogged {
			run.AddGap(reader.CallFacts, "A script computed its commands or patches, and the log does not keep what they were.")
		}
	}
}

// settle reads off a script's text what no item tells, and reports whether the text spells that out.
func (c *modelCall) settle(commandsLogged bool) (isLiteral bool) {
	// A script with no items that failed, or has not finished, is the only record of what was attempted.
	endedWell := c.finished && !c.Failed
	isExact := commandsLogged && (c.items > 0 || endedWell)
	// A script stays as a call of its own unless its items tell all that it did, and why it failed if it did.
	isTold := c.items > 0 && (!c.Failed || c.itemFailed) && !callsUnrecordedTool(c.script)
	textIsAll := !isExact && c.patches == 0 && pick.Contains(c.script, "apply_patch", "_command(")
	isLiteral = c.GuessScript(!isExact, textIsAll)
	c.Explained, c.Withdrawn = true, isTold && !textIsAll && c.Command == ""
	c.Failed = c.Failed || c.printedFailure && !isExact
	return isLiteral
}
