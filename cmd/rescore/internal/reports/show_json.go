package reports

import (
	"encoding/json"

	"github.com/rescore/rescore/engine"
	"github.com/rescore/rescore/internal/lists"
	"github.com/rescore/rescore/transcripts"
)

// shownRun is a run of the results, with its conversation. What was not recorded is null.
type shownRun struct {
	*engine.Run
	Prompt *string     `json:"prompt"`
	Answer *string     `json:"answer"`
	Turns  []shownTurn `json:"turns"`
	Calls  []shownCall `json:"calls"`
	Files  []shownFile `json:"files"`
	// Narrative is the agent's own account of the run, where it wrote one.
	Narrative *shownFile `json:"narrative,omitempty"`
}

type shownTurn struct {
	Number int `json:"number"`
	transcripts.Position
	User  *string    `json:"user"`
	Reply string     `json:"reply"`
	Asks  []shownAsk `json:"asks,omitempty"`
}

type shownAsk struct {
	Question string   `json:"question"`
	Choices  []string `json:"choices,omitempty"`
}

type shownCall struct {
	Turn int `json:"turn"`
	transcripts.Position
	Name string           `json:"name"`
	Kind transcripts.Kind `json:"kind"`
	// Args is JSON, or a string where the model's arguments were not.
	Args     any     `json:"args"`
	Output   *string `json:"output"`
	Failed   bool    `json:"failed"`
	Command  string  `json:"command,omitempty"`
	Path     string  `json:"path,omitempty"`
	Subagent bool    `json:"subagent,omitempty"`
}

type shownFile struct {
	Path string  `json:"path"`
	Size *int    `json:"size"`
	Text *string `json:"text"`
}

func newShownRun(recording *transcripts.Run, scored *engine.Run) shownRun {
	shown := shownRun{
		Run: scored, Prompt: recording.Prompt.Pointer(), Answer: recording.Answer.Pointer(),
		Turns: mapKnown(recording.Turns, newShownTurn),
		Calls: mapKnown(recording.Calls, newShownCall),
		Files: mapKnown(recording.Files, newShownFile),
	}
	if recording.Narrative != nil {
		shown.Narrative = new(newShownFile(*recording.Narrative))
	}
	return shown
}

func newShownFile(file transcripts.File) shownFile {
	return shownFile{Path: file.Path, Size: file.Size.Pointer(), Text: file.Text.Pointer()}
}

// mapKnown gives nil for a list that was not recorded, and never for one that was.
func mapKnown[From, To any](list transcripts.Maybe[[]From], convert func(From) To) []To {
	if !list.Known {
		return nil
	}
	return lists.Map(list.Value, convert)
}

func newShownTurn(turn transcripts.Turn) shownTurn {
	asks := lists.Map(turn.Asks, func(ask transcripts.Ask) shownAsk { return shownAsk{ask.Question, ask.Choices} })
	shown := shownTurn{Number: turn.Number, Position: turn.Position, Reply: turn.Reply, Asks: asks}
	if !turn.UserUnknown {
		shown.User = &turn.User
	}
	return shown
}

func newShownCall(call transcripts.Call) shownCall {
	args := call.Args.String()
	shown := shownCall{Turn: call.Turn, Position: call.Position, Name: call.Name, Kind: call.Kind, Args: args,
		Failed: call.Failed, Command: call.Command, Path: call.Path, Subagent: call.Subagent}
	if raw := json.RawMessage(args); json.Valid(raw) {
		shown.Args = raw
	}
	if call.Answered {
		shown.Output = new(call.Output.String())
	}
	return shown
}
