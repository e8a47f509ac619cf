package pasted

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/rescore/rescore/internal/lazy"
	"github.com/rescore/rescore/internal/lists"
	"github.com/rescore/rescore/transcripts/internal/formats/pick"
	"github.com/rescore/rescore/transcripts/internal/formats/reader"
)

// This file finds the lines of a pasted chat that name a speaker.

// line is a line of a chat, with its line end.
type line struct {
	text string
	// marker is nil unless the line opens with a speaker's name, or with something that could be one, outside fenced code.
	marker *marker
	// codeEnd is the place after the fenced code that opens on the line, or 0.
	codeEnd int
}

// marker is a speaker's name at the start of a line.
type marker struct {
	// role is empty for a name that is not known. Rest is what follows the name on its line.
	name, role, rest string
	// level is that of a heading, and 0 for any other line. Line is its number.
	level, line int
}

// linesOf splits a text, or returns nil for one that names no speaker, so that long prose takes no memory.
func linesOf(in *reader.Input, text string) []line {
	text += "\n"
	for candidate := range strings.Lines(text) {
		if m := markerOf(in, candidate, 0); m != nil && m.role != "" {
			return split(in, text)
		}
	}
	return nil
}

// split finds the markers and the code in a text that ends its last line. A fence that never closes hides nothing.
func split(in *reader.Input, text string) []line {
	lines := make([]line, 0, strings.Count(text, "\n"))
	fence, opening := "", 0
	for text := range strings.Lines(text) {
		l, trimmed := line{text: text, marker: markerOf(in, text, len(lines)+1)}, strings.TrimSpace(text)
		switch {
		case fence == "" && l.role() != "":
			fence, opening = opensFence(strings.TrimSpace(l.marker.rest)), len(lines)
		case fence == "":
			fence, opening = opensFence(trimmed), len(lines)
		case strings.HasPrefix(trimmed, fence) && strings.Trim(trimmed, fence[:1]) == "":
			fence, lines[opening].codeEnd = "", len(lines)+1
			for i := opening + 1; i < len(lines); i++ {
				lines[i].marker = nil
			}
		}
		lines = append(lines, l)
	}
	return lines
}

func (l line) role() string {
	if l.marker == nil {
		return ""
	}
	return l.marker.role
}

func markersIn(lines []line) []*marker {
	return slices.DeleteFunc(lists.Map(lines, func(l line) *marker { return l.marker }), func(m *marker) bool { return m == nil })
}

func textOf(lines []line) string {
	return strings.Join(lists.Map(lines, func(l line) string { return l.text }), "")
}

func opensFence(line string) string {
	if !pick.StartsWith(line, "```", "~~~") {
		return ""
	}
	info := strings.TrimLeft(line, line[:1])
	if strings.Contains(info, "```") {
		return ""
	}
	return line[:len(line)-len(info)]
}

// markerOf reads `User:`, `**User**:`, `**用户：**`, `## Assistant`, `[User]`, `User (turn 2):` and their like.
func markerOf(in *reader.Input, line string, number int) *marker {
	rest := strings.TrimLeft(line, " >\u3000")
	level := len(rest) - len(strings.TrimLeft(rest, "#"))
	rest = strings.TrimLeftFunc(rest, func(r rune) bool {
		return strings.ContainsRune("# \ufe0f\u200d", r) || r > unicode.MaxLatin1 && unicode.IsSymbol(r)
	})
	dressed := pick.StartsWith(rest, "**", "__", "[", "【")
	rest = strings.TrimLeft(rest, "*_[【 ")
	if pick.StartsWith(rest, "T", "t", "R", "r", "第") {
		rest = rest[len(turnPrefix().FindString(rest)):]
	}
	const maxName = 40
	end := strings.IndexAny(rest, ":：*_]】(（)）\n")
	if end > maxName || pick.StartsWith(line, "    ", "\t") {
		return nil
	}
	name := strings.TrimRight(rest[:end], " #0123456789")
	if level > 0 || dressed {
		name = turnSuffix().ReplaceAllString(name, "")
	}
	role := speaker(in, name)
	rest = strings.TrimLeft(rest[end:], ")）")
	bracketed := pick.StartsWith(rest, "]", "】") && !strings.HasPrefix(rest, "](")
	if rest = strings.TrimLeft(rest, "*_]】 "); pick.StartsWith(rest, "(", "（") && !strings.Contains(line, "](") {
		if aside := strings.IndexAny(rest, ")）"); aside >= 0 {
			rest = strings.TrimLeft(rest[aside:], ")）*_ ")
		}
	}
	after := strings.TrimLeft(rest, ":：")
	hasColon, standsAlone := after != rest, (level > 0 || dressed) && strings.TrimSpace(rest) == ""
	if isMarked := hasColon || bracketed || standsAlone; !isMarked || role == "" && !couldBeName(name) {
		return nil
	}
	if before := line[:len(line)-len(after)]; dressed && hasColon && strings.Count(before, "**")%2+strings.Count(before, "__")%2 > 0 {
		after = strings.TrimPrefix(strings.TrimPrefix(after, "**"), "__")
	}
	return &marker{name, role, after, level, number}
}

// turnPrefix and turnSuffix match the number of a turn beside a name, as in "Turn 1 — User" and "User, turn".
// The suffix has lost its digits by then.
var (
	turnPrefix = lazy.Regexp(`^(?i:(turn|round) ?\d+|第 ?[\d一二三四五六七八九十]+ ?轮)[-–—:：.·|/,，(（*_ ]+`)
	turnSuffix = lazy.Regexp(`[-–—·|/,， ]+(?i:turn|round|第 ?[\d一二三四五六七八九十]+ ?轮)$`)
)

// couldBeName reports a few words that are written as a name is.
func couldBeName(name string) bool {
	const maxWords, maxHanCharacters = 3, 6
	first, _ := utf8.DecodeRuneInString(name)
	if unicode.Is(unicode.Han, first) {
		return utf8.RuneCountInString(name) <= maxHanCharacters && !strings.ContainsAny(name, "，。？！")
	}
	words := strings.Fields(name)
	return unicode.IsUpper(first) && len(words) <= maxWords && !strings.ContainsAny(name, ",?!") &&
		!slices.ContainsFunc(words, func(word string) bool { return unicode.IsLower(rune(word[0])) })
}

// isThirdParty reports a name that is surely a speaker's, though it is neither side of the chat.
func isThirdParty(name string) bool {
	return slices.Contains([]string{"system", "tool", "subagent", "moderator", "reviewer", "系统"}, strings.ToLower(name))
}

func speaker(in *reader.Input, name string) string {
	if role, ok := in.Roles[name]; ok {
		return role
	}
	switch strings.TrimSuffix(strings.ToLower(name), " said") {
	case "user", "human", "you", "me", "simulated user", "simulated user response",
		"模拟用户", "用户", "用戶", "使用者", "人类", "我", "你说", "您说":
		return reader.UserRole
	case "assistant", "ai", "agent", "bot", "claude", "chatgpt", "gpt", "gemini", "codex", "copilot", "cursor", "deepseek", "kimi",
		"claude code", "claude-code", "codex cli", "gemini cli", "github copilot", "copilot cli", "opencode", "qwen", "qwen code", "豆包", "通义千问",
		"助手", "助理", "ai助手", "ai 助手", "智能体", "机器人", "chatgpt 说":
		return reader.AssistantRole
	}
	return ""
}
