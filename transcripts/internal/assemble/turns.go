package assemble

import (
	"slices"
	"strings"

	"github.com/rescore/rescore/transcripts"
)

// Finish returns the run with its turns, prompt, answer, calls, skills and files.
func (b *Builder) Finish() *transcripts.Run {
	run := b.withTurns()
	if b.NoCalls {
		run.Calls = transcripts.Maybe[[]transcripts.Call]{}
	} else {
		b.setEffects(run)
	}
	return run
}

func (b *Builder) withTurns() *transcripts.Run {
	b.mergeAside()
	if len(b.unanswered) > 0 {
		b.withdrawEchoes()
	}
	var counts [withdrawnEvent + 1]int
	for i := range b.events {
		e := &b.events[i]
		if e.call != nil && e.call.Withdrawn {
			e.kind = withdrawnEvent
		}
		counts[e.kind]++
	}
	if counts[withdrawnEvent] > 0 {
		b.events = slices.DeleteFunc(b.events, func(e event) bool { return e.kind == withdrawnEvent })
	}
	run := new(b.Run)
	turns := make([]transcripts.Turn, 0, counts[promptEvent]+counts[turnEvent]+1)
	calls, messages := make([]transcripts.Call, 0, counts[callEvent]), make([]transcripts.Message, 0, counts[replyEvent])
	run.Answer = transcripts.Known("")

	const separator = "\n\n"
	var texts []string
	for rest := b.events; len(rest) > 0; {
		// An assistant may speak first, but only a recording that keeps prompts can show that it did.
		turn := transcripts.Turn{Number: len(turns) + 1, Position: rest[0].at, UserUnknown: counts[promptEvent] == 0}
		if opening := rest[0]; opening.kind <= turnEvent {
			turn.User, turn.UserUnknown, rest = opening.text, opening.kind == turnEvent && opening.text == "", rest[1:]
			if opening.kind == promptEvent && !run.Prompt.Known {
				run.Prompt = transcripts.Known(opening.text)
			}
		}
		firstCall, firstMessage, offset := len(calls), len(messages), 0
		for texts = texts[:0]; len(rest) > 0 && rest[0].kind > turnEvent; rest = rest[1:] {
			switch e, text := &rest[0], withoutThinking(rest[0].text); {
			case e.kind == callEvent:
				e.call.Turn = turn.Number
				if e.call.script != "" {
					e.call.GuessScript(true, true)
				}
				calls = append(calls, e.call.Call)
				if !e.call.Subagent {
					turn.Asks = append(turn.Asks, e.call.asks...)
				}
			case e.kind == replyEvent && strings.TrimSpace(text) != "":
				messages = append(messages, transcripts.Message{Offset: offset, CallsBefore: len(calls) - firstCall, Position: e.at})
				texts = append(texts, text)
				offset += len(text) + len(separator)
				run.Answer.Value = text
			}
		}
		turn.Reply = strings.Join(texts, separator)
		turn.Calls = calls[firstCall:len(calls):len(calls)]
		turn.Messages = messages[firstMessage:len(messages):len(messages)]
		turns = append(turns, turn)
	}
	run.Turns, run.Calls = transcripts.Known(turns), transcripts.Known(calls)
	return run
}

// withoutThinking removes <think> blocks. Some chat templates supply the opening tag, so the model writes only the other.
func withoutThinking(text string) string {
	const opening, closing = "<think>", "</think>"
	if at := strings.IndexByte(text, '<'); at < 0 || !strings.Contains(text[at:], "think>") {
		return text
	}
	if before, after, ok := strings.Cut(text, "\n"+closing); ok && !strings.Contains(before, opening) {
		text = strings.TrimLeft(after, " \t\r\n")
	}
	var visible strings.Builder
	for {
		before, inside, opened := strings.Cut(text, opening)
		visible.WriteString(before)
		if !opened {
			return visible.String()
		}
		if strings.HasSuffix(before, "`") {
			visible.WriteString(opening)
			text = inside
			continue
		}
		_, after, ended := strings.Cut(inside, closing)
		if !ended && strings.TrimSpace(visible.String()) != "" {
			return visible.String() + opening + inside
		}
		if text = after; visible.Len() == 0 {
			text = strings.TrimLeft(text, " \t\r\n")
		}
	}
}
