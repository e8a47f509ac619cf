package assemble

import (
	"cmp"
	"strings"

	"github.com/rescore/rescore/transcripts"
	"github.com/rescore/rescore/transcripts/internal/jsonindex"
)

// asksOf reads the questions that a call puts: one, a list of them, or a form.
func asksOf(args jsonindex.Value, at transcripts.Position) (asks []transcripts.Ask) {
	add := func(question string, options jsonindex.Value) {
		ask := transcripts.Ask{Question: question, Position: at}
		for option := range options.Items() {
			ask.Choices = append(ask.Choices, option.Any("label", "title", "const").Or(option).Label())
		}
		if question != "" {
			asks = append(asks, ask)
		}
	}
	add(args.Any("question", "prompt").Text(), args.Any("options", "choices"))
	for question := range args.Get("questions").Items() {
		add(question.Any("question", "prompt", "title").Text(), question.Any("options", "choices"))
	}
	// MCP and Copilot send a message with a JSON schema to fill in, in which each field is a question.
	form := args.At("requestedSchema", "properties")
	for name, field := range form.Members() {
		choices := field.Get("items").Or(field) // A field that takes several choices lists them one level down.
		add(cmp.Or(field.Any("title", "description").Text(), name), choices.Any("enum", "oneOf", "anyOf"))
	}
	if form.Exists() && len(asks) == 1 {
		asks[0].Question = cmp.Or(args.Get("message").Text(), asks[0].Question)
	}
	return asks
}

// Chosen returns the human's answers, one on each line, from an object that has those for each question.
func Chosen(answers jsonindex.Value) string {
	var lines []string
	for _, answer := range answers.Members() {
		lines = append(lines, strings.Join(stringsIn(answer.Get("answers").Or(answer), nil), ", "))
	}
	return strings.Join(lines, "\n")
}
