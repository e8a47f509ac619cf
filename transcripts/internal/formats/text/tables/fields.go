package tables

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/rescore/rescore/transcripts"
	"github.com/rescore/rescore/transcripts/internal/formats/chat"
	"github.com/rescore/rescore/transcripts/internal/formats/meter"
	"github.com/rescore/rescore/transcripts/internal/formats/pick"
	"github.com/rescore/rescore/transcripts/internal/formats/reader"
	"github.com/rescore/rescore/transcripts/internal/jsonindex"
)

const fieldsFormat = "fields"

// fields reads the rows that its paths describe.
type fields reader.Fields

// WithFields puts the user's own format ahead of the known ones. Paths for labels alone make no format.
func WithFields(given reader.Fields, formats []reader.Format) []reader.Format {
	f := fields(given)
	if f.Runs+f.Messages+f.Answer == "" {
		return formats
	}
	var own []reader.Format
	if !slices.Contains([]string{"", "@this", "#", "$", "."}, f.Runs) { // A top-level array is already split.
		own = append(own, reader.Format{Name: fieldsFormat, Container: f.rows, Matches: func(v jsonindex.Value) bool {
			return gjson.Get(v.Raw(), f.Runs).IsArray()
		}})
	}
	if f.Messages != "" || f.Answer != "" {
		own = append(own, reader.Format{Name: fieldsFormat, Row: f.read, Matches: func(v jsonindex.Value) bool {
			return lookUp(v.Raw(), f.Messages).Exists() || lookUp(v.Raw(), f.Answer).Exists()
		}})
	}
	formats = slices.Concat(own, formats)
	if f.Prompt != "" && f.Answer != "" { // This takes a row that was asked and gave no answer, but not a case or a judge's request.
		formats = append(formats, reader.Format{Name: fieldsFormat, Row: f.read, Matches: func(v jsonindex.Value) bool {
			return lookUp(v.Raw(), f.Prompt).Exists() && !v.Any("expected_output", "assertions", "expectations", "judge").Exists()
		}})
	}
	return formats
}

// lookUp also takes a path as one plain key, since the name of a table's column may hold any character.
func lookUp(record, path string) (found gjson.Result) {
	if path != "" {
		found = gjson.Get(record, path)
	}
	if key := gjson.Escape(path); !found.Exists() && key != path {
		return gjson.Get(record, key)
	}
	return found
}

// locate indexes what a path leads to, on its own lines where it is a part of the record.
func locate(v jsonindex.Value, path string) jsonindex.Value {
	if member := v.Get(path); member.Exists() && path != "" && gjson.Escape(path) == path {
		return member
	}
	found, line := lookUp(v.Raw(), path), v.Line()
	if raw := v.Raw(); found.Index > 0 && found.Index < len(raw) && line > 0 {
		line += strings.Count(raw[:found.Index], "\n")
	}
	part, _ := new(jsonindex.Index).Parse(found.Raw, line)
	return part
}

func (f fields) rows(_ *reader.Input, v jsonindex.Value) []reader.Row {
	if f.Messages != "" || f.Answer != "" || f.Prompt != "" {
		return reader.RowsOf(locate(v, f.Runs), f.read)
	}
	return reader.RowsOf(locate(v, f.Runs), nil)
}

func (f fields) read(d *reader.Draft, v jsonindex.Value) *transcripts.Run {
	d.Label(v)
	messages, prompt, answer := locate(v, f.Messages), locate(v, f.Prompt), locate(v, f.Answer)
	switch messages = pick.Decoded(messages); {
	case messages.IsArray():
		dialogue := chat.On(d)
		dialogue.AnyWriter = true
		dialogue.Messages(messages)
		if answer.IsSet() && d.Finish().Answer.Value != pick.TextOrJSON(answer) {
			d.CountReply(true)
			d.Say(pick.TextOrJSON(answer))
		}
		return dialogue.Finish()
	case answer.IsSet():
		if prompt.IsSet() {
			d.Human(pick.TextOrJSON(prompt))
		}
		d.Say(pick.TextOrJSON(answer))
		d.NoCalls = true
		return d.Finish()
	case prompt.IsSet() || answer.Exists():
		d.Note("Nothing is at the path that `fields` gives for the answer.")
		d.Run.Failed = transcripts.Maybe[bool]{}
		d.NoDialogue = true
		return d.Finish()
	}
	return d.Reject("nothing in this row is at %q; correct `fields:` in the suite", cmp.Or(f.Messages, f.Answer, f.Prompt))
}

// Overlay sets the labels and numbers that have paths, whatever the run's format.
func Overlay(f reader.Fields, run *transcripts.Run) {
	if f.Prompt+f.Case+f.Arm+f.Repeat+f.Score+f.Tokens+f.Seconds == "" {
		return
	}
	record := run.Record.String()
	overlay(f, run, func(path string) jsonindex.Value { return jsonindex.Parse(lookUp(record, path).Raw) })
}

func overlay(f reader.Fields, run *transcripts.Run, at func(path string) jsonindex.Value) {
	set := func(name, path string, use func(v jsonindex.Value)) {
		if path == "" {
			return
		}
		if v := at(path); v.IsSet() {
			use(v)
		} else {
			run.Notes = append(run.Notes, "Nothing is at the path that `fields` gives for the "+name+".")
		}
	}
	set("prompt", f.Prompt, func(v jsonindex.Value) { run.Prompt = transcripts.Known(pick.TextOrJSON(v)) })
	set("case", f.Case, func(v jsonindex.Value) { run.Case = pick.TextOrJSON(v) })
	set("arm", f.Arm, func(v jsonindex.Value) { run.Arm = pick.TextOrJSON(v) })
	set("repeat", f.Repeat, func(v jsonindex.Value) { run.Repeat = pick.TextOrJSON(v) })
	set("score", f.Score, func(v jsonindex.Value) { run.Score = noted(run, f.Score, v, pick.Score(v)) })
	set("tokens", f.Tokens, func(v jsonindex.Value) {
		run.TokensByModel = nil
		if run.Tokens = meter.Of(v).Usage(); !run.Tokens.Total.Known {
			text := strings.TrimSpace(v.Any("total_tokens", "total").Or(v).Label())
			total, isCount := jsonindex.Parse(text).Count()
			mayBeGrouped := v.IsString() && strings.Contains(strings.TrimSuffix(text, ".0"), ".") // 1.200 may mean 1200.
			run.Tokens.Total = noted(run, f.Tokens, v, pick.Maybe(total, isCount && !mayBeGrouped))
		}
	})
	set("seconds", f.Seconds, func(v jsonindex.Value) { run.Seconds = noted(run, f.Seconds, v, pick.Number(v.Label())) })
}

// noted returns the number that was read from a value, and notes a value that gave none.
func noted[T any](run *transcripts.Run, path string, v jsonindex.Value, number transcripts.Maybe[T]) transcripts.Maybe[T] {
	if !number.Known && strings.TrimSpace(v.Label()) != "" {
		run.Notes = append(run.Notes, "Its "+pick.Quoted(path)+" is not a plain number such as 1200 or 0.5, so it is unknown.")
	}
	return number
}
