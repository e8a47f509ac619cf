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

// chosen returns the human's answers from a question's output, where that is JSON that lists them.
func chosen(output string) string {
	var answers []string
	for _, answer := range jsonindex.Parse(output).Get("answers").Members() {
		answers = append(answers, strings.Join(stringsIn(answer.Get("answers").Or(answer), nil), ", "))
	}
	return cmp.Or(strings.Join(answers, "\n"), output)
}
