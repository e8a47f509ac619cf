package suitefile

import (
	"gopkg.in/yaml.v3"

	"github.com/rescore/rescore/rules/internal/values"
	"github.com/rescore/rescore/rules/internal/vocabulary"
	"github.com/rescore/rescore/transcripts"
)

// Example is a small run, written by hand, with the verdict that a rule should give it.
type Example struct {
	Name, Want string
	// Case is written in place, and CaseID names one of the suite's.
	Case   *Case
	CaseID *Text
	Skill  string
	Vars   map[string]any
	Probes map[string]vocabulary.ProbeOutcome
	Judges map[string]vocabulary.JudgeReply

	Position transcripts.Position
	place    *Text
	// recorded has the facts as they are given, where Calls belong to the last turn. [Example.Run] adds those that follow.
	recorded transcripts.Run
}

func (d *decoder) examples(node *yaml.Node) []*Example {
	examples := []*Example{}
	for _, item := range d.items(node) {
		e := &Example{
			Position: transcripts.Position{Source: d.source.Name, Line: item.Line}, place: d.written(item), Vars: map[string]any{},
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

func (d *decoder) measure(node *yaml.Node) transcripts.Maybe[float64] {
	return transcripts.Known(d.number(node))
}

func (d *decoder) count(node *yaml.Node) transcripts.Maybe[int] {
	return transcripts.Known(int(d.number(node)))
}

func (d *decoder) exampleKeys(e *Example) []key {
	run := &e.recorded
	return []key{
		{"want", func(node *yaml.Node) { e.Want = d.choice(node, "want", "pass", "fail", "unknown", "skip").String() }},
		set("name", &e.Name, d.plain),
		{"turns", func(node *yaml.Node) { run.Turns.Value = listOf(d, node, "a turn", d.turnKeys) }},
		set("calls", &run.Calls.Value, d.calls),
		set("files", &run.Files.Value, d.files),
		{"case", func(node *yaml.Node) {
			if node.Kind == yaml.ScalarNode {
				e.CaseID = d.text(node)
				return
			}
			e.Case = &Case{}
			d.mapping(node, "a case", d.caseKeys(e.Case))
		}},
		set("skill", &e.Skill, d.plain),
		set("skills", &run.Skills.Value, d.plainList),
		into(d, "vars", e.Vars, d.variable),
		set("failed", &run.Failed.Value, d.flag),
		set("tokens", &run.Tokens.Total, d.count),
		set("seconds", &run.Seconds, d.measure),
		set("cost", &run.Cost, d.measure),
		set("steps", &run.Steps, d.count),
		set("score", &run.Score, d.measure),
		{"feedback", func(node *yaml.Node) { run.Feedback.Value, run.Feedback.Known = d.plain(node), !isNull(node) }},
		set("grades", &run.Grades, d.grades),
		into(d, "probes", e.Probes, func(_, node *yaml.Node) (outcome vocabulary.ProbeOutcome) {
			d.mapping(node, "a probe's outcome", d.outcomeKeys(&outcome))
			return outcome
		}),
		into(d, "judges", e.Judges, func(_, node *yaml.Node) (reply vocabulary.JudgeReply) {
			d.mapping(node, "a judge's reply", d.replyKeys(&reply))
			return reply
		}),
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

func (d *decoder) turnKeys(t *transcripts.Turn) []key {
	return []key{set("user", &t.User, d.plain), set("reply", &t.Reply, d.plain), set("calls", &t.Calls, d.calls)}
}

func (d *decoder) calls(node *yaml.Node) []transcripts.Call {
	return listOf(d, node, "a call", d.callKeys)
}

func (d *decoder) callKeys(c *transcripts.Call) []key {
	return []key{
		set("name", &c.Name, d.plain),
		{"args", func(node *yaml.Node) { c.Args = transcripts.Plain(values.AsJSON(d.data(node))) }},
		{"output", func(node *yaml.Node) { c.Output = transcripts.Plain(d.plain(node)) }},
		set("failed", &c.Failed, d.flag),
		{"kind", func(node *yaml.Node) { c.Kind = transcripts.Kind(d.choice(node, "kind", vocabulary.Kinds...).String()) }},
		set("command", &c.Command, d.plain),
		set("path", &c.Path, d.plain),
		set("subagent", &c.Subagent, d.flag),
	}
}

// files reads a mapping of paths to texts, or a list of them as a rule sees them.
func (d *decoder) files(node *yaml.Node) (files []transcripts.File) {
	if node.Kind == yaml.SequenceNode {
		return listOf(d, node, "a file", func(f *transcripts.File) []key {
			return []key{set("path", &f.Path, d.plain), set("text", &f.Text.Value, d.plain)}
		})
	}
	d.entries(node, "files", func(path, text *yaml.Node) {
		files = append(files, transcripts.File{Path: path.Value, Text: transcripts.Known(d.plain(text))})
	})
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
		{"exit_code", func(node *yaml.Node) { p.ExitCode = int(d.number(node)) }},
		set("stdout", &p.Stdout, d.plain), set("stderr", &p.Stderr, d.plain), set("timed_out", &p.TimedOut, d.flag),
	}
}

func (d *decoder) replyKeys(j *vocabulary.JudgeReply) []key {
	return []key{set("score", &j.Score, d.number), set("reason", &j.Reason, d.plain)}
}
