// Package harbor reads the trials of Harbor, and trajectories in its format ATIF.
package harbor

import (
	"cmp"
	"errors"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rescore/rescore/transcripts"
	"github.com/rescore/rescore/transcripts/internal/assemble"
	"github.com/rescore/rescore/transcripts/internal/formats/chat"
	"github.com/rescore/rescore/transcripts/internal/formats/meter"
	"github.com/rescore/rescore/transcripts/internal/formats/pick"
	"github.com/rescore/rescore/transcripts/internal/formats/prompts"
	"github.com/rescore/rescore/transcripts/internal/formats/reader"
	"github.com/rescore/rescore/transcripts/internal/jsonindex"
	"github.com/rescore/rescore/transcripts/internal/records"
)

// ATIF is a trajectory, with its continuations and subagents.
var ATIF = reader.Format{Name: atifFormat, Matches: isATIF, Row: chat.Rows(readATIF)}

const atifFormat = "atif"

// maxATIFFiles bounds the files of one run.
const maxATIFFiles = 1000

func isATIF(v jsonindex.Value) bool {
	return v.Has("schema_version", "agent") && v.Get("steps").IsArray()
}

// trajectory reads one run of Harbor's format, with its continuations and subagents.
type trajectory struct {
	*chat.Draft
	clock   meter.Clock
	visited map[string]bool
	size    int
	// observed is set by an observation, or by a call that is written as text.
	observed bool

	// stepped sums the steps of the session that is being read, and parts counts the trajectories that they came from.
	stepped reader.Bill
	parts   int
	// lacksSubagent is set if that session names a subagent whose trajectory is missing.
	lacksSubagent bool
}

// atifSpend reads a step's metrics, or with the prefix "total_" the final ones.
func atifSpend(model string, metrics jsonindex.Value, prefix string) (meter.Ledger, transcripts.Maybe[float64]) {
	spent := meter.Of(metrics)
	if written, ok := metrics.At("extra", prefix+"cache_creation_input_tokens").Count(); ok {
		// One converter leaves the cache writes out of the prompt's tokens.
		if spent.Written, spent.HasWritten = written, true; spent.Cached+written > spent.Input && spent.Recorded {
			spent.Input += written
		}
	}
	return meter.Ledger{model: spent}, pick.Maybe(metrics.Get(prefix + "cost_usd").Float())
}

func newTrajectory(d *chat.Draft) *trajectory {
	return &trajectory{Draft: d, visited: map[string]bool{d.In.Path: true}}
}

func readATIF(d *chat.Draft, v jsonindex.Value) *transcripts.Run {
	if d.BelongsElsewhere = atifParentIsRead(d.In.Kin, d.In.Path) || stepsTrialIsRead(d.In.Kin, d.In.Path); d.BelongsElsewhere {
		return nil
	}
	t := newTrajectory(d)
	spent := t.session(d.In, v)
	spent.ChargeAtLeast(&d.Run, 0)
	d.Run.Seconds = t.clock.Seconds()
	if dir := filepath.Dir(d.In.Path); d.In.Kin != nil && filepath.Base(dir) == agentFolder {
		dir = filepath.Dir(dir)
		_, result := t.load(filepath.Join(dir, trialResult))
		if !result.Exists() { // The run's hash stays that of its trajectory.
			text, _ := d.In.FS.ReadText(filepath.Join(dir, trialConfig))
			result = jsonindex.Parse(text)
		}
		if isHarborTrial(result) {
			trial(d, dir, result)
		}
	}
	return t.finish()
}

// filledIn takes what a bill lacks from another account of the same work.
func filledIn(bill, other reader.Bill) reader.Bill {
	if !bill.Tokens.Sum().Usage().Total.Known && other.Tokens.Sum().Total() > 0 {
		bill.Tokens = other.Tokens
	}
	if !bill.Cost.Known {
		bill.Cost, bill.Unpriced = other.Cost, other.Unpriced
	}
	return bill
}

func (t *trajectory) finish() *transcripts.Run {
	run := t.Finish()
	if run == nil {
		return nil
	}
	if run.Turns.Known && t.observed && len(run.Calls.Value) == 0 {
		t.Note("The agent got observations but its calls were not recorded, so calls, skills and files are unknown.")
		t.NoCalls = true
		return t.Finish()
	}
	// Some writers keep no results at all. Elsewhere, a last call without one was still running.
	isAnswered := func(call transcripts.Call) bool { return call.Answered }
	if calls := run.Calls.Value; chat.EndsInToolUse(run) && !calls[len(calls)-1].Answered && slices.ContainsFunc(calls, isAnswered) {
		run.AddGap(transcripts.AllFacts, "The trajectory stops in the middle of a call.")
	}
	return run
}

// session reads a trajectory with all that it refers to, and returns what they spent.
func (t *trajectory) session(in *reader.Input, v jsonindex.Value) (totals reader.Bill) {
	t.SetModel(v.Get("agent").Any("model_name", "model"))
	t.stepped, t.parts, t.lacksSubagent = reader.Bill{}, 0, false
	totals.Add(atifSpend("", t.read(in, v), "total_"))
	stated, summed := totals.Tokens.Sum(), t.stepped.Tokens.Sum()
	if t.lacksSubagent {
		missing := transcripts.SubagentFacts
		if summed.Total() > 0 && stated.Total() > summed.Total() { // The totals cover the subagent.
			missing &^= reader.SpendingFacts
		}
		t.Run.AddGap(missing, "A subagent's log is missing, so its calls and files are left out.")
	}
	switch {
	case t.parts > 1 && summed.Total() > stated.Total(): // Some writers total only the steps of one file.
		return filledIn(t.stepped, totals)
	case stated.Input == summed.Input && stated.Output == summed.Output && stated.Cached == summed.Cached && stated.Written <= summed.Written:
		totals.Tokens = t.stepped.Tokens // The steps say the same, and by model.
	}
	return filledIn(totals, t.stepped)
}

// read takes in the steps of one file and its continuations, and returns the last of their totals.
func (t *trajectory) read(in *reader.Input, v jsonindex.Value) jsonindex.Value {
	t.parts++
	embedded := map[string]jsonindex.Value{}
	for subagent := range v.Get("subagent_trajectories").Items() {
		embedded[subagent.Any("trajectory_id", "session_id").Text()] = subagent
	}
	model, repeated := cmp.Or(v.Get("agent").Any("model_name", "model").Text(), t.Run.Model), ""
	outer, done, hasEarlier := t.Subagent, map[string]bool{}, t.Len() > 0
	for step := range v.Get("steps").Items() {
		if step.Get("is_copied_context").IsTrue() {
			if hasEarlier || outer {
				continue
			}
			t.LacksStart("The trajectory continues another, which is not among the recordings.")
		}
		t.At, t.Time = in.At(step.Line()), pick.Millis(step.Get("timestamp"))
		t.Subagent = outer || step.At("extra", "is_sidechain").IsTrue()
		repeated = t.step(step, model, repeated)
		t.Subagent = true
		for _, ref := range subagentRefs(step) {
			id, path := ref.Any("trajectory_id", "session_id").Text(), referenced(in.Path, ref.Get("trajectory_path"))
			if subagent, ok := embedded[id]; ok {
				delete(embedded, id)
				done[id] = true
				t.read(in, subagent)
			} else if other, subagent := t.load(path); subagent.Exists() {
				done[id+path] = true
				t.read(other, subagent)
			} else if !done[id] && !done[id+path] {
				t.lacksSubagent = true
			}
		}
	}
	t.Subagent = true
	for _, id := range slices.Sorted(maps.Keys(embedded)) { // No step names these, but their work was done.
		t.read(in, embedded[id])
	}
	t.Subagent = outer
	if ref := v.Get("continued_trajectory_ref"); ref.Text() != "" {
		if other, next := t.load(referenced(in.Path, ref)); next.Exists() {
			return t.read(other, next).Or(v.Get("final_metrics"))
		}
		t.Damage(in.Problem(ref.Line(), "the run continues in %.80q, which cannot be read; put it beside this file", ref.Text()))
		t.Run.AddGap(transcripts.AllFacts, "The rest of the trajectory is missing.")
	}
	return v.Get("final_metrics")
}

func subagentRefs(steps ...jsonindex.Value) (refs []jsonindex.Value) {
	for _, step := range steps {
		for result := range step.At("observation", "results").Items() {
			refs = append(refs, result.Get("subagent_trajectory_ref").List()...)
		}
	}
	return refs
}

// step returns the step's metrics as written, since a converter that splits one model call repeats them on each part.
func (t *trajectory) step(step jsonindex.Value, model, previous string) string {
	text, metrics := pick.Text(step.Get("message"), "\n"), step.Get("metrics")
	switch source := step.Get("source").Text(); t.In.Role(source) {
	case reader.UserRole:
		if typed, ok := prompts.Typed(text); ok && !t.Subagent {
			t.Human(typed)
			t.clock.Prompt(t.Time)
			previous = ""
		}
	case reader.AssistantRole:
		if !t.Subagent {
			t.clock.Work(t.Time)
			t.SetModel(step.Get("model_name"))
		}
		if (!metrics.IsSet() || metrics.Raw() != previous) && !step.Get("is_copied_context").IsTrue() {
			if step.Get("llm_call_count").Raw() != "0" {
				t.Replies++
			}
			t.stepped.Add(atifSpend(cmp.Or(step.Get("model_name").Text(), model), metrics, ""))
		}
		if isFiller(text, step.Get("tool_calls").First()) {
			text = ""
		}
		t.Say(text)
		t.Stop(step.Get("extra").Any("stop_reason", "finish_reason"))
		result := step.At("observation", "results").First()
		isObservation := result.Get("content").IsSet() && !result.Get("subagent_trajectory_ref").IsSet()
		t.observed = t.observed || isObservation || chat.WritesCall(text)
	case reader.SystemRole, reader.ToolRole:
	default:
		t.ReportRole(source)
	}
	for call := range step.Get("tool_calls").Items() {
		t.ToolCall(call)
	}
	for result := range step.At("observation", "results").Items() {
		content := result.Get("content")
		failed := pick.ReportsFailure(content)
		for _, holder := range []jsonindex.Value{step.Get("extra"), result.Get("extra"), result} {
			failed = failed || holder.Any("tool_result_is_error", "is_error", "isError").IsTrue()
		}
		t.Result(result.Any("source_call_id", "tool_call_id").Text(), assemble.Result{Output: pick.Output(content), Failed: failed})
	}
	return cmp.Or(step.Any("metrics").Raw(), previous)
}

// isFiller reports a message that a converter wrote because the step had none.
func isFiller(text string, call jsonindex.Value) bool {
	if text == "[tool call]" || text == "(tool use)" {
		return true
	}
	rest, found := strings.CutPrefix(text, "Executed "+call.Any("function_name", "name").Text())
	return found && call.Exists() && strings.Count(rest, " ") <= 1
}

// load parses another file of the run, once. The value is absent where there is no such file.
func (t *trajectory) load(path string) (*reader.Input, jsonindex.Value) {
	if path == "" || t.In.Kin == nil || t.visited[path] || len(t.visited) > maxATIFFiles || t.size > reader.MaxRunBytes {
		return nil, jsonindex.Value{}
	}
	t.visited[path] = true
	in := t.In.Related(path)
	text, err := in.FS.ReadText(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, jsonindex.Value{}
	}
	t.size += len(text)
	v, problem := in.Parse(new(jsonindex.Index), records.Record{Text: text, Line: 1, Last: true, Err: err})
	if problem != nil {
		t.Damage(*problem)
	}
	t.Digest.Add(v)
	return in, v
}
