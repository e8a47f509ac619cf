package page

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/rescore/rescore/cmd/rescore/internal/reports/page/markup"
	"github.com/rescore/rescore/internal/secrets"
	"github.com/rescore/rescore/transcripts"
)

// conversation is a recording laid out for reading. assets/types.js describes its JSON.
type conversation struct {
	// Cut reports that some text was left out for want of room. It stays the first field, where isCut looks for it.
	Cut     bool     `json:"cut,omitempty"`
	Entries []*entry `json:"entries"`
	Files   []*entry `json:"files"`
	// Unrecorded names what the format did not keep, so that it is not read as "none".
	Unrecorded []string `json:"unrecorded,omitempty"`
	// Unsure says why the run may have more files.
	Unsure string `json:"unsure,omitempty"`

	// These count the calls and the structured questions that have been added.
	calls, asks int
	masker      *secrets.Masker
}

type kind string

const (
	kindUser  kind = "user"
	kindReply kind = "reply"
	kindAsk   kind = "ask"
	kindCall  kind = "call"
	kindFile  kind = "file"
	// kindNarrative is the agent's own account of the run, such as a transcript.md.
	kindNarrative kind = "narrative"
	// kindGap stands for entries that were left out.
	kindGap kind = "gap"
)

// entry is a message, a call or a file.
type entry struct {
	Kind kind `json:"kind"`
	Turn int  `json:"turn,omitempty"`
	// Title is a tool's name, a file's path, or why there is no Text. Detail is what fits beside it.
	Title  string `json:"title,omitempty"`
	Detail string `json:"detail,omitempty"`
	// Text is a message, a call's arguments or a file's content.
	Text *passage `json:"text,omitempty"`
	// Command is set only where a finding is marked in it, since the arguments have it too.
	Command *passage `json:"command,omitempty"`
	// Diff is what an edit call changed, as the lines of a unified diff.
	Diff     *passage `json:"diff,omitempty"`
	Output   *passage `json:"output,omitempty"`
	Failed   bool     `json:"failed,omitempty"`
	Subagent bool     `json:"subagent,omitempty"`
	// Exact reports that Text is a file's content. Stored reports that its bytes are among the run's attachments,
	// if they had room.
	Exact  bool `json:"exact,omitempty"`
	Stored bool `json:"stored,omitempty"`
	// Repeated marks a narrative that the turns were read from. It may hold more than they do, so it is kept, but folded.
	Repeated bool  `json:"repeated,omitempty"`
	Findings []pin `json:"findings,omitempty"`

	// part is what the entry shows of the run, and offset is where its text starts in the text of that part.
	part    part
	offset  int
	command string
}

// part is a transcripts.Place without its spans.
type part struct {
	kind  transcripts.Part
	index int
}

// layOut masks each text before anything cuts it. The masker may be nil.
func layOut(run *transcripts.Run, masker *secrets.Masker) conversation {
	c := conversation{masker: masker}
	for i := range run.Turns.Value {
		c.addTurn(i, &run.Turns.Value[i], run.Calls.Known)
	}
	if !run.Turns.Known {
		c.Unrecorded = append(c.Unrecorded, "turns")
		c.addMessage(entry{Kind: kindUser}, run.Prompt.Value)
		c.addCalls(run.Calls.Value)
		// An answer that is one of the outputs is shown once, as that file.
		if !slices.ContainsFunc(run.Files.Value, func(file transcripts.File) bool { return file.Text.Value == run.Answer.Value }) {
			c.addMessage(entry{Kind: kindReply, part: part{kind: transcripts.PartAnswer}}, run.Answer.Value)
		}
	}
	if !run.Calls.Known {
		c.Unrecorded = append(c.Unrecorded, "tool calls")
	}
	if !run.Files.Known {
		c.Unrecorded = append(c.Unrecorded, "files")
	}
	c.addFiles(run)
	c.Unsure = masker.Mask(run.Unlisted)
	return c
}

func (c *conversation) addTurn(index int, turn *transcripts.Turn, callsKnown bool) {
	c.addMessage(entry{Kind: kindUser, Turn: turn.Number}, turn.User)
	if turn.UserUnknown {
		c.Entries = append(c.Entries, &entry{Kind: kindUser, Turn: turn.Number, Title: "The user’s message was not recorded"})
	}
	var calls []transcripts.Call
	if callsKnown {
		calls = turn.Calls
	}
	messages := turn.Messages
	if len(messages) == 0 {
		messages = []transcripts.Message{{CallsBefore: len(calls)}}
	}
	shown := 0
	for i, message := range messages {
		before := min(max(message.CallsBefore, shown), len(calls))
		c.addCalls(calls[shown:before])
		shown = before
		end := len(turn.Reply)
		if i+1 < len(messages) {
			end = messages[i+1].Offset
		}
		c.addMessage(entry{Kind: kindReply, Turn: turn.Number, part: part{transcripts.PartReply, index}, offset: message.Offset}, turn.Reply[message.Offset:end])
	}
	c.addCalls(calls[shown:])
	for _, ask := range turn.Asks {
		text := strings.Join(slices.Concat([]string{ask.Question}, ask.Choices), "\n○ ")
		c.addMessage(entry{Kind: kindAsk, Turn: turn.Number, part: part{transcripts.PartAsk, c.asks}}, text)
		c.asks++
	}
}

func (c *conversation) addMessage(e entry, text string) {
	words := strings.TrimSpace(text)
	if words == "" {
		return
	}
	e.offset += len(text) - len(strings.TrimLeftFunc(text, unicode.IsSpace))
	// People paste logs and code into their messages, so only the assistant's are read as Markdown.
	if e.Text = newPassage(transcripts.Plain(words), messageShares, c.masker); e.Kind == kindReply {
		e.Text.format = markup.Markdown
	}
	c.Entries = append(c.Entries, &e)
}

func (c *conversation) addCalls(calls []transcripts.Call) {
	for i := range calls {
		call := &calls[i]
		e := entry{
			Kind: kindCall, Turn: call.Turn, Title: clip(c.masker.Mask(call.Name)), Detail: clip(c.masker.Mask(cmp.Or(call.Command, call.Path))),
			Text: newPassage(call.Args, argumentsShares, c.masker), Failed: call.Failed, Subagent: call.Subagent,
			part: part{transcripts.PartCall, c.calls}, command: call.Command,
		}
		if call.Kind == transcripts.KindEdit {
			if changes := diffOf(e.Text.text()); changes != "" {
				e.Diff = newPassage(transcripts.Plain(changes), argumentsShares, c.masker)
			}
		}
		if call.Answered {
			e.Output = newPassage(call.Output, outputShares, c.masker)
		}
		c.Entries = append(c.Entries, &e)
		c.calls++
	}
}

func (e *entry) passages() []*passage {
	return slices.DeleteFunc([]*passage{e.Text, e.Command, e.Diff, e.Output}, func(p *passage) bool { return p == nil })
}
