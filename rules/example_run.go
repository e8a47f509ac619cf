package rules

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/rescore/rescore/rules/internal/suitefile"
	"github.com/rescore/rescore/transcripts"
	"github.com/rescore/rescore/transcripts/archive"
)

// exampleRun builds the run that an example describes. Numbers that it leaves out are unknown, as in a recording.
func exampleRun(e *suitefile.Example) (*transcripts.Run, error) {
	turns := slices.Clone(e.Turns)
	if len(turns) == 0 {
		turns = []suitefile.ExampleTurn{{}}
	}
	last := &turns[len(turns)-1]
	last.Calls = slices.Concat(last.Calls, e.Calls)
	read, err := readCalls(turns)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", e.Position, err)
	}
	run := &transcripts.Run{
		ID: "example", Position: e.Position, Format: "example",
		Labels: transcripts.Labels{Case: "example", Arm: transcripts.DefaultArm, Repeat: "1"},
		Answer: transcripts.Known(""), Calls: read.Calls, Skills: read.Skills, Files: read.Files,
		Seconds: maybe(e.Seconds), Cost: maybe(e.Cost), Steps: wholeMaybe(e.Steps), Failed: transcripts.Known(e.Failed != nil && *e.Failed),
	}
	run.Tokens.Total, run.Score, run.Grades = wholeMaybe(e.Tokens), maybe(e.Score), e.Grades
	run.Feedback = transcripts.Maybe[string]{Value: e.Feedback.String(), Known: e.Feedback != nil}
	run.Turns = transcripts.Known(make([]transcripts.Turn, len(turns)))
	calls := run.Calls.Value
	for i, written := range turns {
		turn := &run.Turns.Value[i]
		*turn = transcripts.Turn{Number: i + 1, User: written.User, Reply: written.Reply, Position: e.Position, Asks: read.Turns.Value[i].Asks}
		turn.Calls, calls = calls[:len(written.Calls)], calls[len(written.Calls):]
		for k, given := range written.Calls {
			call := &turn.Calls[k]
			call.Kind, call.Command, call.Path = cmp.Or(transcripts.Kind(given.Kind), call.Kind), cmp.Or(given.Command, call.Command), cmp.Or(given.Path, call.Path)
			call.Subagent, call.Position = given.Subagent, e.Position
		}
		run.Answer.Value, run.Prompt.Value = cmp.Or(turn.Reply, run.Answer.Value), cmp.Or(run.Prompt.Value, turn.User)
	}
	run.Prompt.Known = run.Prompt.Value != ""
	for _, skill := range e.Skills {
		run.Skills.Value = append(run.Skills.Value, skill.Value)
	}
	for _, file := range e.Files {
		text := transcripts.Known(file.Text)
		run.Files.Value = append(run.Files.Value, transcripts.File{Path: file.Path, Text: text, Added: text, Size: transcripts.Known(len(file.Text))})
	}
	for i := range run.Files.Value {
		run.Files.Value[i].Position = e.Position
	}
	return run, nil
}

// readCalls has the reader of Anthropic messages work out the calls' kinds, and the skills, files and structured questions
// that follow from them, just as it would for a recording.
func readCalls(turns []suitefile.ExampleTurn) (*transcripts.Run, error) {
	var messages []string
	for _, turn := range turns {
		messages = append(messages, `{"role":"user","content":"example"}`, `{"role":"assistant","content":[{"type":"thinking","thinking":""}]}`)
		for _, call := range turn.Calls {
			id, args := len(messages), call.Args
			if args == nil {
				args = struct{}{}
			}
			messages = append(messages,
				fmt.Sprintf(`{"role":"assistant","content":[{"type":"tool_use","id":"%d","name":%s,"input":%s}]}`, id, asJSON(cmp.Or(call.Name, "tool")), asJSON(args)),
				fmt.Sprintf(`{"role":"user","content":[{"type":"tool_result","tool_use_id":"%d","content":%s,"is_error":%t}]}`, id, asJSON(call.Output), call.Failed))
		}
	}
	run, err := archive.Parse([]byte(`{"messages":[` + strings.Join(messages, ",") + `]}`))
	if err == nil && len(run.Turns.Value) != len(turns) {
		err = fmt.Errorf("the answer to a structured question starts a turn; leave its output out, and write the answer as the next turn's user")
	}
	return run, err
}

func maybe(number *float64) transcripts.Maybe[float64] {
	if number == nil {
		return transcripts.Maybe[float64]{}
	}
	return transcripts.Known(*number)
}

func wholeMaybe(number *float64) transcripts.Maybe[int] {
	return transcripts.Maybe[int]{Value: int(maybe(number).Value), Known: number != nil}
}
