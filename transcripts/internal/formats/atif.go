package formats

import (
	"errors"
	"io/fs"
	"path/filepath"
	"strings"

	"github.com/rescore/rescore/transcripts"
	"github.com/rescore/rescore/transcripts/internal/assemble"
	"github.com/rescore/rescore/transcripts/internal/records"
	"github.com/rescore/rescore/transcripts/internal/tape"
)

// maxATIFFiles bounds the files of one run.
const maxATIFFiles = 1000

func isATIF(v tape.Value) bool { return v.Has("schema_version", "agent") && v.Get("steps").IsArray() }

// trajectory reads one run of Harbor's format, with its continuations and subagents.
type trajectory struct {
	*draft
	clock clock
	// stepped and steppedCost are sums over the steps, for want of the recorder's totals.
	stepped     tokens
	steppedCost transcripts.Maybe[float64]
	visited     map[string]bool
	size        int
	// called is set by any tool call, and observed by an observation that an agent's step got without one.
	called, observed bool
}

func readATIF(d *draft, v tape.Value) *transcripts.Run {
	if d.belongsElsewhere = d.in.Kin.atifParentIsRead(d.in.Path); d.belongsElsewhere {
		return nil
	}
	d.setModel(v.Get("agent").Any("model_name", "model"))
	t := &trajectory{draft: d, visited: map[string]bool{d.in.Path: true}}
	totals := t.read(d.in, v, false)
	if d.Run.Tokens = tokensOf(totals).usage(); !d.Run.Tokens.Total.Known && t.stepped.total() > 0 {
		d.Run.Tokens = t.stepped.usage()
	}
	if d.Run.Cost = maybe(totals.Get("total_cost_usd").Float()); !d.Run.Cost.Known {
		d.Run.Cost = t.steppedCost
	}
	d.Run.Seconds = t.clock.seconds()
	if dir := filepath.Dir(d.in.Path); d.in.Kin != nil && filepath.Base(dir) == "agent" {
		if _, result := t.load(filepath.Join(filepath.Dir(dir), "result.json")); isHarborTrial(result) {
			d.trial(result)
		}
	}
	run := d.finishChat()
	if run != nil && run.Turns.Known && t.observed && !t.called {
		d.Note("The agent got observations but its calls were not recorded, so calls, skills and files are unknown.")
		return d.FinishWithoutCalls()
	}
	return run
}

// read takes in the steps of one file and its continuations, and returns the last totals, which cover them all.
func (t *trajectory) read(in *Input, v tape.Value, continues bool) tape.Value {
	embedded := map[string]tape.Value{}
	for subagent := range v.Get("subagent_trajectories").Items() {
		embedded[subagent.Get("trajectory_id").Text()] = subagent
	}
	repeated := ""
	for step := range v.Get("steps").Items() {
		if step.Get("is_copied_context").IsTrue() && (continues || t.Subagent) {
			continue
		}
		outer := t.Subagent
		t.At, t.Time = in.at(step.Line()), millis(step.Get("timestamp"))
		t.Subagent = outer || step.At("extra", "is_sidechain").IsTrue()
		repeated = t.step(step, repeated)
		t.Subagent = true
		for result := range step.At("observation", "results").Items() {
			for ref := range result.Get("subagent_trajectory_ref").Items() {
				id := ref.Get("trajectory_id").Text()
				if subagent, ok := embedded[id]; ok {
					delete(embedded, id)
					t.read(in, subagent, false)
				} else if other, subagent := t.load(referenced(in.Path, ref.Get("trajectory_path"))); subagent.Exists() {
					t.read(other, subagent, false)
				} else {
					t.Note("A subagent's log is missing, so its calls and files are left out.")
				}
			}
		}
		t.Subagent = outer
	}
	if ref := v.Get("continued_trajectory_ref"); ref.Text() != "" {
		if other, next := t.load(referenced(in.Path, ref)); next.Exists() {
			return t.read(other, next, true).Or(v.Get("final_metrics"))
		}
		t.damage(in.problem(ref.Line(), "the run continues in %.80q, which cannot be read; put it beside this file", ref.Text()))
	}
	return v.Get("final_metrics")
}

// step returns the step's metrics as written, since a converter that splits one model call repeats them on each part.
func (t *trajectory) step(step tape.Value, previous string) string {
	text, metrics := textOf(step.Get("message"), "\n"), step.Get("metrics")
	switch source := step.Get("source").Text(); t.in.role(source) {
	case userRole:
		if t.Human(text); !t.Subagent {
			t.clock.prompt(t.Time)
		}
	case assistantRole:
		if !t.Subagent {
			t.clock.work(t.Time)
			t.setModel(step.Get("model_name"))
		}
		if !metrics.IsSet() || metrics.Raw() != previous {
			if step.Get("llm_call_count").Raw() != "0" {
				t.replies++
			}
			t.stepped.add(tokensOf(metrics))
			if cost, ok := metrics.Get("cost_usd").Float(); ok {
				t.steppedCost = known(t.steppedCost.Value + cost)
			}
		}
		if isFiller(text, step.Get("tool_calls").First()) {
			text = ""
		}
		t.Say(text)
		result := step.At("observation", "results").First()
		t.observed = t.observed || result.Get("content").IsSet() && !result.Get("subagent_trajectory_ref").IsSet()
	case systemRole, toolRole:
	default:
		t.reportRole(source)
	}
	for call := range step.Get("tool_calls").Items() {
		t.toolCall(call)
		t.called = true
	}
	for result := range step.At("observation", "results").Items() {
		content := result.Get("content")
		failed := reportsFailure(content)
		for _, holder := range []tape.Value{step.Get("extra"), result.Get("extra"), result} {
			failed = failed || holder.Any("tool_result_is_error", "is_error").IsTrue()
		}
		t.Result(result.Any("source_call_id", "tool_call_id").Text(), assemble.Result{Output: outputOf(content), Failed: failed})
	}
	if !metrics.IsSet() {
		return previous
	}
	return metrics.Raw()
}

// isFiller reports a message that a converter wrote because the step had none.
func isFiller(text string, call tape.Value) bool {
	if text == "[tool call]" || text == "(tool use)" {
		return true
	}
	rest, found := strings.CutPrefix(text, "Executed "+call.Any("function_name", "name").Text())
	return found && call.Exists() && strings.Count(rest, " ") <= 1
}

// load parses another file of the run, once. The value is absent where there is no such file.
func (t *trajectory) load(path string) (*Input, tape.Value) {
	if path == "" || t.visited[path] || len(t.visited) > maxATIFFiles || t.size > maxRunBytes {
		return nil, tape.Value{}
	}
	t.visited[path] = true
	in := t.in.related(path)
	text, err := in.FS.ReadText(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, tape.Value{}
	}
	record := records.Record{Text: text, Line: 1, Last: true}
	if t.size += len(text); err != nil {
		record.Err = errors.New(records.Cause(err))
	}
	v, problem := in.parse(new(tape.Tape), record)
	if problem != nil {
		t.damage(*problem)
	}
	t.digest.Add(v)
	return in, v
}

// referenced returns the path that a trajectory names, or "" if that leads out of its folder. An absolute path is
// from the machine that ran the agent, so only its last part counts.
func referenced(from string, ref tape.Value) string {
	name := filepath.FromSlash(ref.Text())
	if strings.HasPrefix(ref.Text(), "/") {
		name = filepath.Base(name)
	}
	if from == "" || !filepath.IsLocal(name) {
		return ""
	}
	return filepath.Join(filepath.Dir(from), name)
}

func atifReferences(from string, v tape.Value) []string {
	paths := []string{referenced(from, v.Get("continued_trajectory_ref"))}
	for step := range v.Get("steps").Items() {
		for result := range step.At("observation", "results").Items() {
			for ref := range result.Get("subagent_trajectory_ref").Items() {
				paths = append(paths, referenced(from, ref.Get("trajectory_path")))
			}
		}
	}
	return paths
}
