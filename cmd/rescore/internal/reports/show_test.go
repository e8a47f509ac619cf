package reports

import (
	"io"
	"strings"
	"testing"

	"github.com/rescore/rescore/engine"
	"github.com/rescore/rescore/transcripts"
)

func syntheticRecording() *transcripts.Run {
	calls := []transcripts.Call{
		{Name: "Bash", Kind: transcripts.KindShell, Turn: 1, Command: "ls", Args: transcripts.Plain(`{"command": "ls"}`),
			Answered: true, Output: transcripts.Plain("a\nb\nc\nd\nlast line\n")},
		{Name: "quote", Kind: transcripts.KindOther, Turn: 1, Args: transcripts.Plain("not JSON"), Answered: true, Failed: true, Subagent: true},
	}
	return &transcripts.Run{
		ID: "vague/with_skill/run-1", Format: "claude-session", Labels: transcripts.Labels{Case: "vague", Arm: "with_skill", Repeat: "1"},
		Turns: transcripts.Known([]transcripts.Turn{
			{Number: 1, User: "Build a strategy.\x1b[2J", Reply: "Looking.\n\nDone.", Calls: calls, Position: transcripts.Position{Line: 2},
				Messages: []transcripts.Message{{}, {Offset: len("Looking.\n\n"), CallsBefore: 1}}},
			{Number: 2, User: "稳健一点", Reply: "哪些股票？多久调仓？止损多少？", Asks: []transcripts.Ask{{Question: "Which?", Choices: []string{"A", "B"}}}},
		}),
		Calls:  transcripts.Known(calls),
		Skills: transcripts.Known([]string{"strategy-builder"}),
		Files: transcripts.Known([]transcripts.File{
			{Path: "s.yaml", Text: transcripts.Known("a:\n  b: 1\n"), Size: transcripts.Known(10)}, {Path: "edited.py"},
		}),
		Seconds: transcripts.Known(12.5),
		Assessment: transcripts.Assessment{
			Grades:   transcripts.Known([]transcripts.Grade{{Text: "Asks first", Passed: new(true), Evidence: "Turn 2"}}),
			Feedback: transcripts.Known("Too many questions."),
		},
	}
}

func TestShow(t *testing.T) {
	results := syntheticResults("vague/with_skill/run-1=fspu")
	for name, format := range map[string]Format{"show.txt": Table, "show.md": Markdown, "show.jsonl": JSON} {
		matchGolden(t, name, func(w io.Writer) error {
			return Show(w, syntheticRecording(), &results.Runs[0], results.Rules, Options{Format: format, Width: 80})
		})
	}
}

func TestShowInFullWithNoSuite(t *testing.T) {
	out := written(t, func(w io.Writer) error {
		return Show(w, syntheticRecording(), &engine.Run{}, nil, Options{Full: true})
	})
	if !strings.Contains(out, "last line") || strings.Contains(out, "--full") {
		t.Errorf("something was cut:\n%s", out)
	}
}
