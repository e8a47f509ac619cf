package vocabulary

import (
	"github.com/rescore/rescore/rules/internal/lang"
	"github.com/rescore/rescore/transcripts"
)

// reading is a reply or any other text, with what the functions have found in it so far.
type reading struct {
	text       string
	structured []transcripts.Ask
	position   transcripts.Position
	// turn is 0 for a text that a rule passed in.
	turn int

	questions, options, asks, choices, limitations extracted
}

// extracted is a list both as texts and as a rule sees it. The list is nil until it has been looked for.
type extracted struct {
	texts []string
	list  lang.Value
}

var noItems lang.Value = []lang.Value{}

func (e *extracted) once(find func() []string) *extracted {
	if e.list == nil {
		if e.texts, e.list = find(), noItems; len(e.texts) > 0 {
			e.list = lang.ListOf(e.texts)
		}
	}
	return e
}

// ofTurnOrText makes a function of a turn or a text. A turn keeps its reading, since several rules ask the same of it.
func ofTurnOrText(find func(*reading) *extracted) func(*lang.Machine, []lang.Value) lang.Value {
	return func(m *lang.Machine, args []lang.Value) lang.Value {
		r, isTurn := args[0].(*record[turn])
		if !isTurn {
			s := subjectOf(m)
			found := find(&reading{text: args[0].(string), position: s.Run.Position})
			if m.Spend(len(found.texts)); len(found.texts) > 0 {
				s.pointAt(found.texts...)
			}
			return found.list
		}
		t := &r.data
		if t.reading == nil {
			t.reading = &reading{text: t.Reply, structured: t.Asks, position: replyPosition(t.Turn), turn: t.Number}
		}
		found := find(t.reading)
		// What was asked explains a finding better than what was offered, so options and choices leave an earlier clue alone.
		offered := found == &t.reading.options || found == &t.reading.choices
		if len(found.texts) > 0 && (!offered || m.Clue.Turn != t.Number) {
			m.Clue = lang.Clue{Position: t.reading.position, Turn: t.Number, Texts: found.texts}
		}
		return t.atLeast(transcripts.FactTurns, found.list)
	}
}
