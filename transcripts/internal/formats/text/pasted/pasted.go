// Package pasted reads chats that were pasted into Markdown or plain text.
package pasted

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/rescore/rescore/internal/lazy"
	"github.com/rescore/rescore/internal/lists"
	"github.com/rescore/rescore/transcripts"
	"github.com/rescore/rescore/transcripts/internal/formats/kin"
	"github.com/rescore/rescore/transcripts/internal/formats/pick"
	"github.com/rescore/rescore/transcripts/internal/formats/prompts"
	"github.com/rescore/rescore/transcripts/internal/formats/reader"
	"github.com/rescore/rescore/transcripts/internal/jsonindex"
)

// Chat is text whose lines name a user and an assistant.
var Chat = reader.Format{Name: "pasted-chat", Whole: openPasted, Detail: reader.TextOnly}

// utterance is what one speaker of a pasted chat said.
type utterance struct {
	*marker
	text string
	// stranger is the name on a line of the text that seems to be another speaker's, or empty.
	stranger string
}

// maxChat is the most bytes in a pasted chat.
const maxChat = 16 << 20

// neverChats are read as chats only when named. Instructions often hold an example of a dialogue, and skill-creator
// writes its report in the encoding of the machine.
var neverChats = []string{"skill.md", "readme.md", "claude.md", "agents.md", "gemini.md", "benchmark.md"}

// openPasted takes text that is a chat between a user and an assistant.
func openPasted(f *reader.File) func() []reader.Row {
	head, extension := f.Stream.Head(), f.Extension()
	isProse := slices.Contains([]string{".md", ".markdown", ".txt", ".text", ".chat"}, extension)
	isManual := slices.Contains(neverChats, strings.ToLower(kin.Unpacked(path.Base(f.In.Source))))
	isBinary := !isProse && strings.Contains(head, "\x00")
	if f.IsJSON || f.IsResourceFork() || isBinary {
		return nil
	}
	isOtherType := !isProse && extension != ".log" && extension != ""
	if !f.In.Named && (isManual || isOtherType) {
		return nil
	}
	text, ok := f.WholeText(maxChat)
	if !ok {
		// A log, or a file with no extension, may be anything. It is a problem only if it starts as a chat.
		if !isProse && !f.In.Named && utterances(f.In, linesOf(f.In, head)) == nil {
			f.Fault = nil
		}
		return nil
	}
	text = strings.ReplaceAll(text, "\r\n", "\n")
	lines := linesOf(f.In, text)
	if said := utterances(f.In, lines); said != nil {
		read := func(d *reader.Draft, _ jsonindex.Value) *transcripts.Run { return readPasted(d, text, lines, said) }
		return func() []reader.Row { return []reader.Row{{Read: read}} }
	}
	f.Hint = cmp.Or(f.Hint, "in a pasted chat, start lines with `User:` and `Assistant:`")
	if stranger, exchanges := unknownAssistant(markersIn(lines)); exchanges > 1 || exchanges == 1 && f.In.Named {
		f.Refuse(stranger.line, "the speaker %s is not known; map it to assistant under `roles:` in the suite", pick.Quoted(stranger.name))
	}
	return nil
}

// unknownAssistant returns the name that follows the user's first message, and how many of the user's messages it
// follows. The count is 0 unless it follows all of them but perhaps the last.
func unknownAssistant(markers []*marker) (stranger *marker, exchanges int) {
	for i, m := range markers[:max(0, len(markers)-1)] {
		if m.role != reader.UserRole {
			continue
		}
		next := markers[i+1]
		stranger, exchanges = cmp.Or(stranger, next), exchanges+1
		if next.role != "" || next.name != stranger.name || next.level != m.level {
			return nil, 0
		}
	}
	return stranger, exchanges
}

func readPasted(d *reader.Draft, text string, lines []line, said []utterance) *transcripts.Run {
	d.Run.Position.Line, d.NoCalls = said[0].line, true
	for _, u := range said {
		d.Digest.AddText(u.role)
		d.Digest.AddText(u.text)
	}
	removed, endless := removeThinking(lines)
	if d.At.Line = endless; endless > 0 {
		d.GiveUpDialogue(endlessThinking)
	} else if removed {
		said = utterances(d.In, linesOf(d.In, textOf(lines))) // The thinking may have held a fence.
	}
	isCursors := strings.Contains(text, "user:\n<user_query>")
	for _, u := range said {
		d.At.Line = u.line
		switch u.role {
		case reader.UserRole:
			if typed, ok := prompts.Typed(u.text); ok {
				d.Human(typed)
			}
		case reader.AssistantRole:
			if isCursors { // Its calls follow the text of a message, and their arguments have no marked end.
				u.text = strings.TrimSpace(cursorCalls().ReplaceAllString(u.text, ""))
			}
			if text, ended := withoutOpeningThinking(u.text); ended {
				d.Say(text)
			} else {
				d.GiveUpDialogue(endlessThinking)
			}
		}
		const maxNotes = 5
		if u.stranger != "" && !isCursors && len(d.Run.Notes) < maxNotes {
			d.Run.AddGap(transcripts.FactTurns, "A line starts with "+pick.Quoted(u.stranger)+", which is no known speaker, so it is read as "+
				"part of the message before it. If it is a speaker, map it under `roles:` in the suite.")
		}
	}
	return d.Finish()
}

var cursorCalls = lazy.Regexp(`(?ms)^\[Tool (call|result)\].*`)

// utterances splits a chat at its speakers' names. It returns nil unless a user speaks and an assistant answers.
func utterances(in *reader.Input, lines []line) (said []utterance) {
	markers := inStyle(in, markersIn(lines))
	for i, m := range markers {
		// Any label, such as "Note:", looks like a name. It is taken for one where the other side missed its turn.
		body, missedTurn := lines[m.line:], m.role == reader.UserRole
		if i+1 < len(markers) {
			body, missedTurn = lines[m.line:markers[i+1].line-1], markers[i+1].role == m.role
		}
		stranger := slices.IndexFunc(body, func(l line) bool {
			s := l.marker
			return s != nil && s.role == "" && s.level == m.level && (missedTurn || isThirdParty(s.name))
		})
		words := m.rest + textOf(body)
		if strings.HasPrefix(lines[m.line-1].text, ">") { // The message is a block quote.
			words = strings.NewReplacer("\n> ", "\n", "\n>", "\n").Replace(words)
		}
		if said = append(said, utterance{marker: m, text: withoutTrailer(words)}); stranger >= 0 {
			said[i].stranger = body[stranger].marker.name
		}
	}
	return said
}

// inStyle keeps the markers that start a message. A chat marks its speakers in one way, so the first user's marker sets
// the style and each side keeps one name. Another name stands where the side would otherwise miss its turn, and a line
// such as `user: admin` only where it is answered.
func inStyle(in *reader.Input, markers []*marker) (kept []*marker) {
	first := slices.IndexFunc(markers, func(m *marker) bool { return m.role == reader.UserRole })
	if first < 0 {
		return nil
	}
	user := markers[first]
	markers = lists.Where(markers, func(m *marker) bool { return m.role != "" && min(m.level, 1) == min(user.level, 1) })
	answer := slices.IndexFunc(markers, func(m *marker) bool { return m.role == reader.AssistantRole && m.line > user.line })
	if answer < 0 {
		return nil
	}
	names := map[string]string{reader.UserRole: user.name, reader.AssistantRole: markers[answer].name}
	isUsual := func(m *marker) bool {
		name, fixed := names[m.role]
		_, mapped := in.Roles[m.name]
		return !fixed || mapped || strings.EqualFold(name, m.name)
	}
	following := make([]string, len(markers))
	for i := len(markers) - 1; i > 0; i-- {
		if following[i-1] = following[i]; isUsual(markers[i]) {
			following[i-1] = markers[i].role
		}
	}
	previous := ""
	for i, m := range markers {
		keep := isUsual(m)
		switch {
		case !keep:
			isUnanswered := following[i] == "" && m.role != reader.AssistantRole
			keep = previous != "" && previous != m.role && following[i] != m.role && !isUnanswered
		case m.role == reader.UserRole && m.name != user.name && m.name == strings.ToLower(user.name):
			keep = following[i] == reader.AssistantRole
		}
		if keep {
			kept, previous = append(kept, m), m.role
		}
	}
	return kept
}

const roundTitle = `[#* \d]*(?i:turn|round|第[^:]{0,4}轮)[#* \d]*`

// trailer matches a rule, or a title such as "Turn 2". In bold, what follows a colon is the message's own text.
var trailer = lazy.Regexp(`^(?:[-*_= ]{3,}|\*\*` + roundTitle + `|#` + roundTitle + `(?::.*)?)$`)

// withoutTrailer trims what was said, and drops the lines that only lead to the next speaker.
func withoutTrailer(text string) string {
	for {
		text = strings.TrimSpace(text)
		start := strings.LastIndexByte(text, '\n') + 1
		if start == 0 || !trailer().MatchString(text[start:]) {
			return text
		}
		text = text[:start]
	}
}
