package formats

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/rescore/rescore/transcripts"
	"github.com/rescore/rescore/transcripts/internal/jsonindex"
)

// Fields are gjson paths that say where a run's parts are in JSON of any other shape.
type Fields struct {
	Runs, Messages, Prompt, Answer, Case, Arm, Repeat, Score, Tokens, Seconds string
}

const fieldsFormat = "fields"

// before puts the user's own format ahead of the known ones. Paths for labels alone make no format.
func (f Fields) before(formats []format) []format {
	if f.Runs+f.Messages+f.Answer == "" {
		return formats
	}
	var own []format
	if !slices.Contains([]string{"", "@this", "#", "$", "."}, f.Runs) { // A top-level array is already split.
		own = append(own, format{name: fieldsFormat, container: f.rows, matches: func(v jsonindex.Value) bool {
			return gjson.Get(v.Raw(), f.Runs).IsArray()
		}})
	}
	if f.Messages != "" || f.Answer != "" {
		own = append(own, format{name: fieldsFormat, row: f.read, matches: func(v jsonindex.Value) bool {
			return lookUp(v, f.Messages).Exists() || lookUp(v, f.Answer).Exists()
		}})
	}
	formats = slices.Concat(own, formats)
	if f.Prompt != "" && f.Answer != "" { // This takes a row that was asked and gave no answer, but not a case or a judge's request.
		formats = append(formats, format{name: fieldsFormat, row: f.read, matches: func(v jsonindex.Value) bool {
			return lookUp(v, f.Prompt).Exists() && !v.Any("expected_output", "assertions", "expectations", "judge").Exists()
		}})
	}
	return formats
}

func lookUp(v jsonindex.Value, path string) gjson.Result {
	if path == "" {
		return gjson.Result{}
	}
	return lookUpIn(v.Raw(), path)
}

// lookUpIn also takes a path as one plain key, since the name of a table's column may hold any character.
func lookUpIn(record, path string) gjson.Result {
	found := gjson.Get(record, path)
	if key := gjson.Escape(path); !found.Exists() && key != path {
		return gjson.Get(record, key)
	}
	return found
}

// locate indexes what a path leads to, on its own lines where it is a part of the record.
func locate(v jsonindex.Value, path string) jsonindex.Value {
	found := lookUp(v, path)
	line := v.Line()
	if raw := v.Raw(); found.Index > 0 && found.Index < len(raw) && line > 0 {
		line += strings.Count(raw[:found.Index], "\n")
	}
	part, _ := new(jsonindex.Index).Parse(found.Raw, line)
	return part
}

func (f Fields) rows(_ *Input, v jsonindex.Value) []row {
	if f.Messages != "" || f.Answer != "" || f.Prompt != "" {
		return rowsOf(locate(v, f.Runs), f.read)
	}
	return rowsOf(locate(v, f.Runs), readKnownRow)
}

func (f Fields) read(d *draft, v jsonindex.Value) *transcripts.Run {
	d.label(v)
	messages, prompt, answer := locate(v, f.Messages), locate(v, f.Prompt), locate(v, f.Answer)
	if messages.IsString() {
		messages = jsonindex.Parse(messages.Text())
	}
	switch {
	case messages.IsArray():
		d.messages(messages)
		if answer.IsSet() && d.Finish().Answer.Value != textOrJSON(answer) {
			d.reply(true)
			d.Say(textOrJSON(answer))
		}
		return d.finishGeneralChat()
	case answer.IsSet():
		if prompt.IsSet() {
			d.Human(textOrJSON(prompt))
		}
		d.Say(textOrJSON(answer))
		return d.FinishWithoutCalls()
	case prompt.IsSet() || answer.Exists():
		d.Note("Nothing is at the path that `fields` gives for the answer.")
		d.Run.Failed = transcripts.Maybe[bool]{}
		return d.withoutDialogue()
	}
	d.damage(d.in.problem(v.Line(), "nothing in this row is at %q; correct `fields:` in the suite", cmp.Or(f.Messages, f.Answer, f.Prompt)))
	return nil
}

// overlay sets the labels and numbers that have paths, whatever the run's format.
func (f Fields) overlay(run *transcripts.Run) {
	if f.Prompt+f.Case+f.Arm+f.Repeat+f.Score+f.Tokens+f.Seconds == "" {
		return
	}
	record := run.Record.String()
	set := func(name, path string, use func(v jsonindex.Value)) {
		if path == "" {
			return
		}
		if v := jsonindex.Parse(lookUpIn(record, path).Raw); v.IsSet() {
			use(v)
		} else {
			run.Notes = append(run.Notes, "Nothing is at the path that `fields` gives for the "+name+".")
		}
	}
	set("prompt", f.Prompt, func(v jsonindex.Value) { run.Prompt = known(textOrJSON(v)) })
	set("case", f.Case, func(v jsonindex.Value) { run.Case = textOrJSON(v) })
	set("arm", f.Arm, func(v jsonindex.Value) { run.Arm = textOrJSON(v) })
	set("repeat", f.Repeat, func(v jsonindex.Value) { run.Repeat = textOrJSON(v) })
	set("score", f.Score, func(v jsonindex.Value) { run.Score = scoreOf(v) })
	set("seconds", f.Seconds, func(v jsonindex.Value) { run.Seconds = numberOf(v.Label()) })
	set("tokens", f.Tokens, func(v jsonindex.Value) {
		run.TokensByModel = nil
		if run.Tokens = tokensOf(v).usage(); !run.Tokens.Total.Known {
			run.Tokens.Total = maybe(jsonindex.Parse(v.Any("total_tokens", "total").Or(v).Label()).Count())
		}
	})
}
