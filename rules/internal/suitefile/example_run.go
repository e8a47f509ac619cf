package suitefile

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/rescore/rescore/rules/internal/values"
	"github.com/rescore/rescore/transcripts"
	"github.com/rescore/rescore/transcripts/archive"
)

// Run builds the run that the example describes. Numbers that it leaves out are unknown, as in a recording.
func (e *Example) Run() (*transcripts.Run, Mistakes) {
	turns := slices.Clone(e.recorded.Turns.Value)
	if len(turns) == 0 {
		turns = []transcripts.Turn{{}}
	}
	last := &turns[len(turns)-1]
	last.Calls = slices.Concat(last.Calls, e.recorded.Calls.Value)
	read, err := readCalls(turns)
	if err != nil {
		return nil, Mistakes{e.place.Mistake("%v", err)}
	}
	run := e.recorded
	run.ID, run.Format, run.Position = "example", "example", e.Position
	run.Labels = transcripts.Labels{Case: "example", Arm: transcripts.DefaultArm, Repeat: "1"}
	run.Turns, run.Calls, run.Skills, run.Files = transcripts.Known(turns), read.Calls, read.Skills, read.Files
	calls := run.Calls.Value
	for i, written := range turns {
		turn := &turns[i]
		turn.Number, turn.Position, turn.Asks = i+1, e.Position, read.Turns.Value[i].Asks
		turn.Calls, calls = calls[:len(written.Calls)], calls[len(written.Calls):]
		for k, given := range written.Calls {
			call := &turn.Calls[k]
			call.Kind, call.Command, call.Path = cmp.Or(given.Kind, call.Kind), cmp.Or(given.Command, call.Command), cmp.Or(given.Path, call.Path)
			call.Subagent, call.Position = given.Subagent, e.Position
		}
		run.Answer.Value, run.Prompt.Value = cmp.Or(turn.Reply, run.Answer.Value), cmp.Or(run.Prompt.Value, turn.User)
	}
	run.Answer.Known, run.Failed.Known, run.Prompt.Known = true, true, run.Prompt.Value != ""
	run.Skills.Value = append(run.Skills.Value, e.recorded.Skills.Value...)
	for _, file := range e.recorded.Files.Value {
		text := transcripts.Known(file.Text.Value)
		run.Files.Value = append(run.Files.Value, transcripts.File{Path: file.Path, Text: text, Added: text, Size: transcripts.Known(len(text.Value))})
	}
	for i := range run.Files.Value {
		run.Files.Value[i].Position = e.Position
	}
	return &run, nil
}

// readCalls has the reader of Anthropic messages work out the calls' kinds, and the skills, files and structured questions
// that follow from them, just as it would for a recording.
func readCalls(turns []transcripts.Turn) (*transcripts.Run, error) {
	var messages []string
	for _, turn := range turns {
		messages = append(messages, `{"role":"user","content":"example"}`, `{"role":"assistant","content":[{"type":"thinking","thinking":""}]}`)
		for _, call := range turn.Calls {
			id, args := len(messages), call.Args.String()
			if args == "" || args == "null" {
				args = "{}"
			}
			messages = append(messages,
				fmt.Sprintf(`{"role":"assistant","content":[{"type":"tool_use","id":"%d","name":%s,"input":%s}]}`, id, values.AsJSON(cmp.Or(call.Name, "tool")), args),
				fmt.Sprintf(`{"role":"user","content":[{"type":"tool_result","tool_use_id":"%d","content":%s,"is_error":%t}]}`, id, values.AsJSON(call.Output.String()), call.Failed))
		}
	}
	run, err := archive.Parse([]byte(`{"messages":[` + strings.Join(messages, ",") + `]}`))
	if err == nil && len(run.Turns.Value) != len(turns) {
		err = fmt.Errorf("the answer to a structured question starts a turn; leave its output out, and write the answer as the next turn's user")
	}
	return run, err
}
