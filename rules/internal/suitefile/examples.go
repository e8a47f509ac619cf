package suitefile

import (
	"gopkg.in/yaml.v3"

	"github.com/rescore/rescore/rules/internal/vocabulary"
	"github.com/rescore/rescore/transcripts"
)

// Example is a small run, written by hand, with the verdict that a rule should give it.
type Example struct {
	Position   transcripts.Position
	Name, Want string
	Turns      []ExampleTurn
	// Calls belong to the last turn.
	Calls []ExampleCall
	Files []ExampleFile
	// Case is written in place, and CaseID names one of the suite's.
	Case                         *Case
	CaseID                       *Text
	Skill                        string
	Skills                       []*Text
	Vars                         map[string]any
	Failed                       *bool
	Tokens, Seconds, Cost, Steps *float64
	Score                        *float64
	Feedback                     *Text
	Grades                       transcripts.Maybe[[]transcripts.Grade]
	Probes                       map[string]vocabulary.ProbeOutcome
	Judges                       map[string]vocabulary.JudgeReply
}

// ExampleTurn is one turn of an Example.
type ExampleTurn struct {
	User, Reply string
	Calls       []ExampleCall
}

// ExampleCall is a tool call. Kind, Command and Path follow from Name and Args where they are not set.
type ExampleCall struct {
	Name, Kind, Command, Path, Output string
	Args                              any
	Failed, Subagent                  bool
}

// ExampleFile is a file that an Example produced.
type ExampleFile struct{ Path, Text string }

func (d *decoder) examples(node *yaml.Node) []*Example {
	examples := []*Example{}
	for _, item := range d.items(node) {
		e := &Example{
			Position: transcripts.Position{Source: d.source.Name, Line: item.Line}, Vars: map[string]any{},
			Probes: map[string]vocabulary.ProbeOutcome{}, Judges: map[string]vocabulary.JudgeReply{},
		}
		before := len(d.suite.Mistakes)
		if d.mapping(item, "an example", d.exampleKeys(e)) && e.Want == "" && len(d.suite.Mistakes) == before {
			d.fail(item, "this example has no want; the choices are pass, fail, unknown, skip")
		}
		examples = append(examples, e)
	}
	return examples
}

func (d *decoder) flag(node *yaml.Node) bool {
	value := d.boolean(node)
	return value != nil && *value
}

func (d *decoder) numberOrZero(node *yaml.Node) float64 {
	if value := d.number(node); value != nil {
		return *value
	}
	return 0
}

func (d *decoder) exampleKeys(e *Example) []key {
	return []key{
		{"want", func(node *yaml.Node) { e.Want = d.choice(node, "want", "pass", "fail", "unknown", "skip").String() }},
		set("name", &e.Name, d.plain),
		{"turns", func(node *yaml.Node) { e.Turns = listOf(d, node, "a turn", d.turnKeys) }},
		set("calls", &e.Calls, d.calls),
		set("files", &e.Files, d.files),
		{"case", func(node *yaml.Node) {
			if node.Kind == yaml.ScalarNode {
				e.CaseID = d.text(node)
				return
			}
			e.Case = &Case{}
			d.mapping(node, "a case", d.caseKeys(e.Case))
		}},
		set("skill", &e.Skill, d.plain),
		set("skills", &e.Skills, d.texts),
		{"vars", func(node *yaml.Node) { d.dataMapping(node, "vars", e.Vars) }},
		set("failed", &e.Failed, d.boolean),
		set("tokens", &e.Tokens, d.number),
		set("seconds", &e.Seconds, d.number),
		set("cost", &e.Cost, d.number),
		set("steps", &e.Steps, d.number),
		set("score", &e.Score, d.number),
		set("feedback", &e.Feedback, d.text),
		set("grades", &e.Grades, d.grades),
		{"probes", func(node *yaml.Node) { mapOf(d, node, "a probe's outcome", d.outcomeKeys, e.Probes) }},
		{"judges", func(node *yaml.Node) { mapOf(d, node, "a judge's reply", d.replyKeys, e.Judges) }},
	}
}

func listOf[T any](d *decoder, node *yaml.Node, what string, keys func(*T) []key) []T {
	items := d.items(node)
	list := make([]T, len(items))
	for i, item := range items {
		d.mapping(item, what, keys(&list[i]))
	}
	return list
}

func mapOf[T any](d *decoder, node *yaml.Node, what string, keys func(*T) []key, into map[string]T) {
	d.entries(node, "this", func(name, value *yaml.Node) {
		var item T
		d.mapping(value, what, keys(&item))
		into[name.Value] = item
	})
}

func (d *decoder) turnKeys(t *ExampleTurn) []key {
	return []key{set("user", &t.User, d.plain), set("reply", &t.Reply, d.plain), set("calls", &t.Calls, d.calls)}
}

func (d *decoder) calls(node *yaml.Node) []ExampleCall { return listOf(d, node, "a call", d.callKeys) }

func (d *decoder) callKeys(c *ExampleCall) []key {
	return []key{
		set("name", &c.Name, d.plain),
		set("args", &c.Args, d.data),
		set("output", &c.Output, d.plain),
		set("failed", &c.Failed, d.flag),
		{"kind", func(node *yaml.Node) { c.Kind = d.choice(node, "kind", vocabulary.Kinds...).String() }},
		set("command", &c.Command, d.plain),
		set("path", &c.Path, d.plain),
		set("subagent", &c.Subagent, d.flag),
	}
}

// files reads a mapping of paths to texts, or a list of them as a rule sees them.
func (d *decoder) files(node *yaml.Node) []ExampleFile {
	if node.Kind == yaml.SequenceNode {
		return listOf(d, node, "a file", func(f *ExampleFile) []key { return []key{set("path", &f.Path, d.plain), set("text", &f.Text, d.plain)} })
	}
	var files []ExampleFile
	d.entries(node, "files", func(path, text *yaml.Node) { files = append(files, ExampleFile{path.Value, d.plain(text)}) })
	return files
}

// grades reads a mapping of assertions to whether they passed.
func (d *decoder) grades(node *yaml.Node) transcripts.Maybe[[]transcripts.Grade] {
	var grades []transcripts.Grade
	d.entries(node, "grades", func(text, passed *yaml.Node) {
		grades = append(grades, transcripts.Grade{Text: text.Value, Passed: d.boolean(passed)})
	})
	return transcripts.Known(grades)
}

func (d *decoder) outcomeKeys(p *vocabulary.ProbeOutcome) []key {
	return []key{
		{"exit_code", func(node *yaml.Node) { p.ExitCode = int(d.numberOrZero(node)) }},
		set("stdout", &p.Stdout, d.plain), set("stderr", &p.Stderr, d.plain), set("timed_out", &p.TimedOut, d.flag),
	}
}

func (d *decoder) replyKeys(j *vocabulary.JudgeReply) []key {
	return []key{set("score", &j.Score, d.numberOrZero), set("reason", &j.Reason, d.plain)}
}
