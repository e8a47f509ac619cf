package transcripts

import (
	"slices"
	"strings"
)

// Clone returns a copy that shares no memory with the recording, so that keeping it does not keep the buffer that the
// recording was read into. To keep only a part of a run, clear the rest in a shallow copy, and clone that.
func (r *Run) Clone() *Run {
	c := *r
	detach(&c.ID, &c.Case, &c.Arm, &c.Repeat, &c.Iteration, &c.Model, &c.Dir, &c.Prompt.Value, &c.Answer.Value,
		&c.Feedback.Value, &c.ReviewID, &c.Skill, &c.Record.raw)
	for _, texts := range []*[]string{&c.CaseAliases, &c.Skills.Value, &c.ShellFiles, &c.Notes} {
		*texts = cloneTexts(*texts)
	}
	c.Calls.Value = cloneEach(c.Calls.Value, (*Call).detach)
	c.Turns.Value = cloneEach(c.Turns.Value, (*Turn).detach)
	c.Files.Value = cloneEach(c.Files.Value, (*File).detach)
	c.Grades.Value = cloneEach(c.Grades.Value, (*Grade).detach)
	c.Gaps = cloneEach(c.Gaps, func(gap *Gap) { detach(&gap.Why) })
	if r.Narrative != nil {
		c.Narrative = new(*r.Narrative)
		c.Narrative.detach()
	}
	if r.TokensByModel != nil {
		c.TokensByModel = make(map[string]Usage, len(r.TokensByModel))
		for model, usage := range r.TokensByModel {
			c.TokensByModel[strings.Clone(model)] = usage
		}
	}
	return &c
}

func (t *Turn) detach() {
	detach(&t.User, &t.Reply)
	t.Messages, t.Calls = slices.Clone(t.Messages), cloneEach(t.Calls, (*Call).detach)
	t.Asks = cloneEach(t.Asks, func(ask *Ask) {
		ask.Question, ask.Choices = strings.Clone(ask.Question), cloneTexts(ask.Choices)
	})
}

func (c *Call) detach() {
	detach(&c.Name, &c.Args.raw, &c.Output.raw, &c.Command, &c.Path)
	c.Parsed = nil
}

func (f *File) detach() { detach(&f.Path, &f.Text.Value, &f.Added.Value) }

func (g *Grade) detach() {
	detach(&g.Text, &g.Evidence)
	if g.Passed != nil {
		g.Passed = new(*g.Passed)
	}
}

// detach gives each text memory of its own.
func detach(texts ...*string) {
	for _, text := range texts {
		*text = strings.Clone(*text)
	}
}

func cloneTexts(texts []string) []string {
	return cloneEach(texts, func(text *string) { detach(text) })
}

func cloneEach[T any](items []T, detach func(*T)) []T {
	items = slices.Clone(items)
	for i := range items {
		detach(&items[i])
	}
	return items
}
