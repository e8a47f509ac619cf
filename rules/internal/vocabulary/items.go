package vocabulary

import (
	"cmp"
	"errors"
	"strings"

	"github.com/rescore/rescore/rules/internal/dialogue"
	"github.com/rescore/rescore/rules/internal/lang"
	"github.com/rescore/rescore/rules/internal/values"
	"github.com/rescore/rescore/transcripts"
)

// turn keeps what several rules ask of one turn.
type turn struct {
	*transcripts.Turn
	subject *Subject
	// These fields are made on first use.
	user, reply, calls                lang.Value
	questions, options, asks, choices *extracted
	limitations, proposals, summaries *extracted
	passages                          dialogue.Text
}

func (t *turn) userText() lang.Value {
	switch {
	case !t.UserUnknown:
		return t.User
	case t.Number == 1 && !t.subject.lacksStart():
		return t.subject.prompt()
	}
	return t.subject.notKept("what the user said")
}

// replyClue quotes texts at the turn's last message, which is the one that the human answers.
func replyClue(t *transcripts.Turn, texts ...string) lang.Clue {
	clue := lang.Clue{Position: t.Position, Turn: t.Number, Texts: texts}
	if len(t.Messages) > 0 {
		clue.Position = t.Messages[len(t.Messages)-1].Position
	}
	return clue
}

var turns = newTable("turn",
	func(t *turn) lang.Clue {
		last := t.Reply
		if len(t.Messages) > 0 {
			last = last[t.Messages[len(t.Messages)-1].Offset:]
		}
		return replyClue(t.Turn, last)
	},
	newField("number", number, "counts from 1", func(t *turn) lang.Value { return t.subject.atLeast(transcripts.FactStart, t.Number) }),
	newField("user", text, "the human's message. Where a recording lacks it, it is the case's prompt in the first turn, and otherwise unknown.",
		func(t *turn) lang.Value { return cached(&t.user, t.userText) }),
	newField("reply", text, "the assistant's visible text, without reasoning", func(t *turn) lang.Value {
		return cached(&t.reply, func() lang.Value { return t.atLeast(transcripts.FactTurns, t.Reply) })
	}),
	newField("calls", lang.TypeList(calls.Type()), "the turn's tool calls", func(t *turn) lang.Value {
		return cached(&t.calls, func() lang.Value { return t.atLeast(transcripts.FactCalls, t.subject.callList(t.Calls)) })
	}),
)

// call keeps the parts of a call that are decoded on first use.
type call struct {
	*transcripts.Call
	subject      *Subject
	args, output lang.Value
}

var calls = newTable("call",
	func(c *call) lang.Clue {
		return lang.Clue{Position: c.Position, Turn: c.Turn, Call: c.Call, Texts: []string{c.Name, cmp.Or(c.Command, c.Path, c.Args.String())}}
	},
	newField("name", text.About(toolNames), "the tool's name, as recorded", func(c *call) lang.Value { return c.Name }),
	newField("kind", lang.TypeChoice(Kinds...), "the same for every agent: `read`, `write`, `edit`, `shell`, `search`, `web`, `skill`, `agent`, `ask` or `other`",
		func(c *call) lang.Value { return string(c.Kind) }),
	newField("args", anything, "a mapping, or the text as recorded where it is not JSON",
		func(c *call) lang.Value {
			return cached(&c.args, func() lang.Value {
				if c.isGarbled() {
					return lang.Partial(c.Args.String(), garbled)
				}
				return decodeArgs(c.Args.String())
			})
		}),
	newField("output", text, "the result; nil where none came", func(c *call) lang.Value {
		switch {
		case !c.Answered && c.OutcomeUnknown:
			return c.subject.notKept("the results of calls")
		case !c.Answered:
			return lang.Nothing("the call has no result")
		case c.OutputUnknown:
			return c.subject.notKept("the result of the call")
		}
		return cached(&c.output, func() lang.Value { return c.Output.String() })
	}),
	newField("failed", boolean, "whether the result has an error flag, a non-zero exit code or the agent's usual failure message",
		func(c *call) lang.Value { return c.subject.keptIf(!c.OutcomeUnknown, c.Failed, "how the call ended") }),
	newField("command", text, "the shell command; nil for other calls", func(c *call) lang.Value { return c.argument(c.Command) }),
	newField("path", text, "the file that it names; nil where there is none", func(c *call) lang.Value { return c.argument(c.Path) }),
	newField("turn", number, "the number of its turn", func(c *call) lang.Value { return c.subject.atLeast(transcripts.FactStart, c.Turn) }),
	newField("subagent", boolean, "whether a subagent made it", func(c *call) lang.Value { return c.Subagent }),
)

const garbled = "the arguments of a call are not valid JSON, so what it did cannot be told"

// isGarbled reports a call on a command or a file that did not fail, although its arguments cannot be read.
func (c *call) isGarbled() bool {
	needsArgument := c.Kind == transcripts.KindShell || c.Kind == transcripts.KindRead || c.Kind == transcripts.KindWrite || c.Kind == transcripts.KindEdit
	if !needsArgument || c.Failed || c.Command != "" || c.Path != "" {
		return false
	}
	text, isText := decodeArgs(c.Args.String()).(string)
	return isText && strings.HasPrefix(strings.TrimLeft(text, `"`), "{")
}

// argument returns the call's command or its path.
func (c *call) argument(value string) lang.Value {
	if c.isGarbled() {
		return &lang.Unknown{Why: garbled}
	}
	return textOrNil(value)
}

const toolNames = "tools"

// Kinds are the values of call.kind.
var Kinds = []string{"read", "write", "edit", "shell", "search", "web", "skill", "agent", "ask", "other"}

func decodeArgs(recorded string) lang.Value {
	args, err := values.JSON(cmp.Or(recorded, "{}"))
	switch {
	case errors.Is(err, values.ErrLimit):
		return &lang.Unknown{Why: "the call's arguments: " + err.Error()}
	case err != nil:
		return recorded
	}
	return args
}
