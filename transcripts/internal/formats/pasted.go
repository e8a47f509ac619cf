package formats

import (
	"path"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// utterance is what one speaker of a pasted chat said.
type utterance struct {
	role, text string
	line       int
}

// marker is a speaker's name at the start of a line.
type marker struct {
	name, role string
	// quoted is set where the message is a block quote.
	heading, quoted bool
	// line is its number, and start and end are offsets of the line and of the text after the name.
	line, start, end int
}

const pastedFormat = "pasted-chat"

// openPasted takes text that is a chat between a user and an assistant.
func openPasted(f *file) func() {
	if f.isJSON || strings.Contains(f.stream.Head(), "\x00") {
		return nil
	}
	f.hint = "in a pasted chat, start lines with `User:` and `Assistant:`"
	name := stem(strings.ToLower(path.Base(f.in.Source)))
	isProse := slices.Contains([]string{".md", ".markdown", ".txt", ".text", ".log", ".chat", ""}, f.extension())
	// Instructions often hold an example of a dialogue.
	isManual := slices.Contains([]string{"skill", "readme", "claude", "agents", "gemini"}, name) && f.extension() == ".md"
	if !f.in.Named && (!isProse || isManual) {
		return nil
	}
	const maxChat = 16 << 20
	text, err := f.stream.Rest(maxChat)
	if err != nil {
		return nil
	}
	said := f.in.utterances(strings.ReplaceAll(text, "\r\n", "\n"))
	if said == nil {
		return nil
	}
	return func() { readPasted(f, said) }
}

func readPasted(f *file, said []utterance) {
	d := newDraft(f.in, pastedFormat, said[0].line)
	for _, u := range said {
		d.At.Line = u.line
		if !utf8.ValidString(u.text) {
			f.report(f.in.problem(u.line, "the text is not UTF-8; save the file as UTF-8"))
			return
		}
		d.digest.AddText(u.role)
		d.digest.AddText(u.text)
		switch u.role {
		case userRole:
			d.Human(u.text)
		case assistantRole:
			d.Say(u.text)
		}
	}
	var batch Batch
	d.deliver(&batch, d.FinishWithoutCalls(), 0)
	f.submit(batch.alone(true))
}

// utterances splits text at its speakers' names. A chat marks its speakers in one way, so the first user's marker sets
// the style and each side keeps one name: other lines that look like markers are a part of what was said.
func (in *Input) utterances(text string) []utterance {
	markers := in.markers(text)
	first := slices.IndexFunc(markers, func(m marker) bool { return m.role == userRole })
	if first < 0 {
		return nil
	}
	heading := markers[first].heading
	answer := slices.IndexFunc(markers[first:], func(m marker) bool { return m.role == assistantRole && m.heading == heading })
	if answer < 0 {
		return nil
	}
	names := map[string]string{userRole: markers[first].name, assistantRole: markers[first+answer].name}
	markers = in.inStyle(slices.DeleteFunc(markers, func(m marker) bool { return m.heading != heading }), names)
	said := make([]utterance, len(markers))
	for i, m := range markers {
		end := len(text)
		if i+1 < len(markers) {
			end = markers[i+1].start
		}
		words := text[m.end:end]
		if m.quoted {
			words = strings.NewReplacer("\n> ", "\n", "\n>", "\n").Replace(words)
		}
		said[i] = utterance{m.role, withoutTrailer(words), m.line}
	}
	return said
}

// inStyle keeps the markers that use their side's name. Another name stands where the side would otherwise miss its
// turn, and a line such as `user: admin` only where it is answered.
func (in *Input) inStyle(markers []marker, names map[string]string) []marker {
	isUsual := func(m marker) bool {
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
	var kept []marker
	previous := ""
	for i, m := range markers {
		keep := isUsual(m)
		switch {
		case !keep:
			keep = previous != "" && previous != m.role && following[i] != m.role && (following[i] != "" || m.role == assistantRole)
		case m.role == userRole && m.name != names[userRole] && m.name == strings.ToLower(names[userRole]):
			keep = following[i] == assistantRole
		}
		if keep {
			kept, previous = append(kept, m), m.role
		}
	}
	return kept
}

// markers finds the lines, outside fenced code, that open with a speaker's name.
func (in *Input) markers(text string) []marker {
	var found, fenced []marker
	fence, number, offset := "", 0, 0
	for line := range strings.Lines(text) {
		number, offset = number+1, offset+len(line)
		trimmed := strings.TrimSpace(line)
		m, isMarker := in.markerOf(line)
		m.line, m.start, m.end = number, offset-len(line), offset-len(line)+m.end
		switch {
		case fence == "" && opensFence(trimmed) != "":
			fence = opensFence(trimmed)
		case fence != "" && strings.HasPrefix(trimmed, fence) && strings.Trim(trimmed, fence[:1]) == "":
			fence, fenced = "", nil
		case isMarker && fence != "":
			fenced = append(fenced, m)
		case isMarker:
			found = append(found, m)
			fence = opensFence(strings.TrimSpace(text[m.end:offset]))
		}
	}
	return append(found, fenced...) // a fence that never closes hides nothing
}

func opensFence(line string) string {
	if !hasAnyPrefix(line, "```", "~~~") {
		return ""
	}
	info := strings.TrimLeft(line, line[:1])
	if strings.Contains(info, "```") {
		return ""
	}
	return line[:len(line)-len(info)]
}

// markerOf reads `User:`, `**User**:`, `**用户：**`, `## Assistant`, `[User]`, `User (turn 2):` and their like.
func (in *Input) markerOf(line string) (marker, bool) {
	if hasAnyPrefix(line, "    ", "\t") {
		return marker{}, false
	}
	rest := strings.TrimLeft(line, " >\u3000")
	heading := strings.HasPrefix(rest, "#")
	rest = strings.TrimLeftFunc(rest, func(r rune) bool {
		return strings.ContainsRune("# \ufe0f\u200d", r) || r > unicode.MaxLatin1 && unicode.IsSymbol(r)
	})
	dressed := hasAnyPrefix(rest, "**", "__", "[", "【")
	rest = strings.TrimLeft(rest, "*_[【 ")
	end := strings.IndexAny(rest, ":：*_]】(（\n")
	if end < 0 {
		end = len(rest)
	}
	const maxName = 40
	if end > maxName {
		return marker{}, false
	}
	name := strings.TrimRight(rest[:end], " #0123456789")
	role := in.speaker(name)
	if role == "" {
		return marker{}, false
	}
	rest = rest[end:]
	bracketed := hasAnyPrefix(rest, "]", "】") && !strings.HasPrefix(rest, "](")
	if rest = strings.TrimLeft(rest, "*_]】 "); hasAnyPrefix(rest, "(", "（") && !strings.Contains(line, "](") {
		if aside := strings.IndexAny(rest, ")）"); aside >= 0 {
			rest = strings.TrimLeft(rest[aside:], ")）*_ ")
		}
	}
	after := strings.TrimLeft(rest, ":：")
	if len(after) == len(rest) && !bracketed && (!heading && !dressed || strings.TrimSpace(rest) != "") {
		return marker{}, false
	}
	if dressed && len(after) < len(rest) && strings.Count(line[:len(line)-len(after)], "**")%2+strings.Count(line[:len(line)-len(after)], "__")%2 > 0 {
		after = strings.TrimPrefix(strings.TrimPrefix(after, "**"), "__")
	}
	return marker{name: name, role: role, heading: heading, quoted: strings.HasPrefix(line, ">"), end: len(line) - len(after)}, true
}

func (in *Input) speaker(name string) string {
	if role, ok := in.Roles[name]; ok {
		return role
	}
	switch strings.TrimSuffix(strings.ToLower(name), " said") {
	case "user", "human", "you", "me", "用户", "用戶", "使用者", "人类", "我", "你说", "您说":
		return userRole
	case "assistant", "ai", "agent", "bot", "claude", "chatgpt", "gpt", "gemini", "codex", "copilot", "deepseek", "kimi",
		"助手", "助理", "ai助手", "ai 助手", "智能体", "机器人", "chatgpt 说":
		return assistantRole
	}
	return ""
}

// withoutTrailer trims what was said, and drops the rules and "Turn 2" headings that lead to the next speaker.
func withoutTrailer(text string) string {
	for {
		text = strings.TrimSpace(text)
		start := strings.LastIndexByte(text, '\n') + 1
		last := text[start:]
		title, _, _ := strings.Cut(last, ":")
		if !strings.HasPrefix(last, "#") { // in bold, what follows a colon is the message's own text
			title = last
		}
		title = strings.ToLower(strings.Trim(title, "#* 0123456789"))
		isRule := len(last) >= 3 && strings.Trim(last, "-*_= ") == ""
		if start == 0 || !isRule && (!hasAnyPrefix(last, "#", "**") || !slices.Contains([]string{"turn", "round"}, title) && !isChineseRound(title)) {
			return text
		}
		text = text[:start]
	}
}

func isChineseRound(title string) bool {
	return strings.HasPrefix(title, "第") && strings.HasSuffix(title, "轮") && utf8.RuneCountInString(title) <= 6
}
