package vocabulary

import (
	"slices"
	"strings"

	"github.com/rescore/rescore/rules/internal/dialogue"
	"github.com/rescore/rescore/rules/internal/lang"
	"github.com/rescore/rescore/rules/internal/prose"
	"github.com/rescore/rescore/transcripts"
)

var turnOrText = []lang.Param{param("turn or text", turns.Type(), text)}

var conversationFunctions = []*lang.Function{{
	Name: "asks", Params: turnOrText, Result: lang.TypeList(asks.Type()), BytesPerStep: bytesOfProse, Grows: true, Call: ofReply((*turn).readAsks),
	Doc: "what is put to the user: questions, requests such as \"Please send your ID\", and each item of a list of required details. " +
		"A follow-up that only gives choices or an example is a part of the question before it.",
}, {
	Name: "choices", Params: turnOrText, Result: texts, BytesPerStep: bytesOfProse, Grows: true, Call: ofReply((*turn).readChoices),
	Doc: "the alternatives that are offered: within a sentence, in a list, or through a tool. A list of steps, changes or required details does not count.",
}, {
	Name: "limitations", Params: turnOrText, Result: texts, BytesPerStep: bytesOfProse, Grows: true, Call: ofReply((*turn).readLimitations),
	Doc: "the sentences in which the assistant says that something cannot or will not be done, given or answered. Refusals count; advice and conditions do not.",
}, {
	Name: "declines", Params: []lang.Param{turnOrText[0], phraseList("topics", dialogue.NewTopics)}, Result: texts, BytesPerStep: bytesOfProse,
	Doc: "the sentences which say that one of the topics is not supported or will not be done. A disclaimer, or a fact about the topic, does not count.",
	Call: func(m *lang.Machine, args []lang.Value) lang.Value {
		return ofReply(func(t *turn) *extracted {
			m.Spend(len(t.Reply) / bytesOfProse) // This is the one reading that a turn does not keep.
			return listOf(t.said().Declines(args[1].(*dialogue.Topics)))
		})(m, args)
	},
}, {
	Name: "handovers", Params: []lang.Param{textParam}, Result: texts, BytesPerStep: bytesOfProse, Grows: true,
	Doc:  "the sentences in which a user leaves a choice to the assistant, or asks what it would pick",
	Call: listing(dialogue.Handovers, lang.ListOf),
	Remark: func(args []lang.Value) string {
		if found := dialogue.Handovers(args[0].(string)); len(found) > 0 {
			return "found " + lang.Show(found[0])
		}
		return ""
	},
}, {
	Name: "proposals", Params: turnOrText, Result: texts, BytesPerStep: bytesOfProse, Call: ofReply((*turn).readProposals),
	Doc: "the sentences in which the assistant commits to a value, in reply to a choice that was left to it",
}, {
	Name: "summaries", Params: turnOrText, Result: texts, BytesPerStep: bytesOfProse, Call: ofReply((*turn).readSummaries),
	Doc: "the sentences that restate what is settled, and the start of each list or table that does",
}, {
	Name: "questions", Params: turnOrText, Result: texts, BytesPerStep: bytesOfProse, Grows: true, Call: ofReply((*turn).readQuestions),
	Doc: "the sentences that end in `?`, `？` or `؟`, outside code, URLs, block quotes and the headers of tables. For a turn, it adds those that were asked through a tool.",
}, {
	Name: "options", Params: turnOrText, Result: texts, BytesPerStep: bytesOfProse, Grows: true, Call: ofReply((*turn).readOptions),
	Doc: "the outer items of lists, outside code: bulleted, numbered, lettered, `1、`, `①`, `（1）`, numbered table rows, and `A) … B) …` on one line. " +
		"An item that is a question does not count, but the items under it do. For a turn, it adds the choices that were offered through a tool.",
}}

// extracted is a list both as a finding quotes it and as a rule sees it.
type extracted struct {
	texts []string
	list  lang.Value
}

var nothingFound = &extracted{list: []lang.Value{}}

func listOf(texts []string) *extracted {
	if len(texts) == 0 {
		return nothingFound
	}
	return &extracted{texts, lang.ListOf(texts)}
}

// ofReply makes a function of a turn or a text. A text is read as the reply of a turn with the number 0.
func ofReply(read func(*turn) *extracted) implementation {
	return func(m *lang.Machine, args []lang.Value) lang.Value {
		r, isTurn := args[0].(*record[turn])
		if !isTurn {
			s := subjectOf(m)
			found := read(&turn{Turn: &transcripts.Turn{Reply: args[0].(string), Position: s.Run.Position}})
			if m.Spend(len(found.texts)); len(found.texts) > 0 {
				s.pointAt(found.texts...)
			}
			return found.list
		}
		t := r.data
		found := read(t)
		// What was asked explains a finding better than what was offered, so options and choices leave an earlier clue alone.
		isOffer := found == t.options || found == t.choices
		if yields := isOffer && m.Clue.Turn == t.Number; len(found.texts) > 0 && !yields {
			m.Clue = replyClue(t.Turn, found.texts...)
		}
		return t.atLeast(transcripts.FactTurns, found.list)
	}
}

func (t *turn) said() dialogue.Text {
	if t.passages == nil {
		t.passages = dialogue.Split(t.Reply)
	}
	return t.passages
}

// once fills a slot of a turn on first use, since several rules ask the same of it.
func once(slot **extracted, find func() []string) *extracted {
	if *slot == nil {
		*slot = listOf(find())
	}
	return *slot
}

func (t *turn) readLimitations() *extracted { return once(&t.limitations, t.said().Limitations) }
func (t *turn) readSummaries() *extracted   { return once(&t.summaries, t.said().Summaries) }

// readProposals also reads the questions that were put through a tool, since one of them may hand the choice back.
func (t *turn) readProposals() *extracted {
	return once(&t.proposals, func() []string {
		said := slices.Clip(t.said())
		for _, structured := range t.Asks {
			said = append(said, prose.Passage{Text: structured.Question, List: -1})
		}
		return said.Proposals()
	})
}

func (t *turn) readQuestions() *extracted {
	return once(&t.questions, func() []string {
		found := prose.Questions(t.Reply)
		for _, structured := range t.Asks {
			found = append(found, structured.Question)
		}
		return found
	})
}

func (t *turn) readOptions() *extracted {
	return once(&t.options, func() []string { return t.withToolChoices(prose.Options(t.Reply)) })
}

func (t *turn) withToolChoices(offered []string) []string {
	for _, structured := range t.Asks {
		offered = append(offered, structured.Choices...)
	}
	return offered
}

func (t *turn) readChoices() *extracted {
	t.readAsks()
	return t.choices
}

// ask is something put to the user, with the turn in which it was said.
type ask struct {
	dialogue.Ask
	turn *transcripts.Turn
}

var asks = newTable("ask", func(a *ask) lang.Clue { return replyClue(a.turn, a.Text) },
	newField("text", text, "the question, the request or the item of a list", func(a *ask) lang.Value { return a.Text }),
	newField("kind", lang.TypeChoice(string(dialogue.Confirm), string(dialogue.Choice), string(dialogue.Open)),
		"`confirm` wants a yes or no, `choice` comes with alternatives, and `open` is any other",
		func(a *ask) lang.Value { return string(a.Kind) }),
)

// readAsks also fills in the choices, which the same reading gives.
func (t *turn) readAsks() *extracted {
	if t.asks != nil {
		return t.asks
	}
	found, offered := t.said().Asks()
	for _, structured := range t.Asks {
		kind := dialogue.Choice
		if len(structured.Choices) == 0 {
			kind = dialogue.KindOf(structured.Question)
		}
		// An assistant may say a question aloud, and then put it through the tool.
		found = slices.DeleteFunc(found, func(a dialogue.Ask) bool { return a.Text == structured.Question })
		found = append(found, dialogue.Ask{Text: structured.Question, Kind: kind})
	}
	if t.choices, t.asks = listOf(t.withToolChoices(offered)), nothingFound; len(found) > 0 {
		t.asks = &extracted{t.quoteOf(found), asks.list(mapped(found, func(a *dialogue.Ask) ask { return ask{*a, t.Turn} }))}
	}
	return t.asks
}

// quoteOf gives what a finding about some asks quotes. Where all are questions, that is what a finding about the questions
// quotes, so that a report can show the two as one.
func (t *turn) quoteOf(found []dialogue.Ask) []string {
	rest := t.readQuestions().texts
	for _, a := range found {
		at := slices.IndexFunc(rest, func(question string) bool { return strings.Contains(question, a.Text) })
		if at < 0 {
			return mapped(found, func(a *dialogue.Ask) string { return a.Text })
		}
		rest = rest[at:]
	}
	return t.questions.texts
}
