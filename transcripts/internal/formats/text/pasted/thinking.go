package pasted

import (
	"regexp"
	"strings"

	"github.com/rescore/rescore/internal/lazy"
	"github.com/rescore/rescore/transcripts/internal/formats/pick"
	"github.com/rescore/rescore/transcripts/internal/formats/reader"
)

// This file takes out what an exporter adds to a chat: the model's thinking, and the time of each message.

const thinkingName = `(think(ing)?( process)?|thoughts?( process)?|(ai ?)?(深度)?思考(过程|内容)?|已(深度)?思考|思维链)`

var (
	// thinkingLabel matches a line that announces thinking, in any dress, with a number before it or a time after it.
	thinkingLabel = lazy.Regexp(`(?i)^(?:<\w+>|\[!\w+\]|[^\pL])*` + thinkingName + ` ?([(（].{0,30}[)）]|for \d.{0,30})?(?:</\w+>|[^\pL])*$`)
	// foldedLabel is all that a copy from the screen has of thinking that was folded away.
	foldedLabel = lazy.Regexp(`(?i)^[>*_ ]*(thought for (\d|a ).{0,30}|show thinking)$`)
	messageTime = lazy.Regexp(`^[>*_(]+ ?[\d/.-]{8,10}[T, ]+\d\d?:\d\d[\d:.Z+ APM-]*[*_)]*$|^<time .*</time>$`)
	// thinkingBlocks have a first line and a last line of their own.
	thinkingBlocks = []struct {
		opening func() *regexp.Regexp
		closing string
	}{
		{lazy.Regexp(`^<think>`), "</think>"},
		{lazy.Regexp(`^<thinking>`), "</thinking>"},
		{lazy.Regexp(`^\[Thinking: `), "[End Thinking]"},
		{lazy.Regexp(`(?i)^<details[^>]*>\s*<summary>(<\w+>|[^\pL])*(reasoning|` + thinkingName + `)`), "</details>"},
	}
)

const endlessThinking = "the model's thinking starts here and has no marked end; export the chat without it, or put it between <think> and </think>"

var (
	// openingLabel is followed by the thinking on the same line.
	openingLabel = lazy.Regexp(`(?i)\A[^\pL\d\n]*(thinking( process)?|thought process|深度思考|思考过程|思维链)[*_]*[:：]`)
	// openingThinking has an end: a closing tag, the end of a block quote, or that of the emphasis round one line.
	openingThinking = lazy.Regexp(`(?i)\A(?:<(?:ant)?thinking>(?s:.*?)</(?:ant)?thinking>|(?:>.*\n)+|[*_]\pL[^*\n]*[^*:：\n][*_]\n)`)
)

// withoutOpeningThinking takes out thinking that opens a reply and shares a line with its label or with the speaker's
// name. It reports false if the end of that cannot be told.
func withoutOpeningThinking(reply string) (rest string, ended bool) {
	isLabelled := openingLabel().MatchString(reply)
	if !isLabelled && !strings.HasPrefix(reply, "<") {
		return reply, true
	}
	thinking := openingThinking().FindString(reply)
	return strings.TrimSpace(reply[len(thinking):]), thinking != "" || !isLabelled
}

// export is the lines of a chat.
type export []line

// removeThinking empties the lines that hold thinking or a time. Endless is the number of a line that announces thinking
// whose end cannot be told, or 0.
func removeThinking(e export) (removed bool, endless int) {
	role, atStart := "", false
	for i := 0; i < len(e); i++ {
		text := e.at(i)
		if e[i].role() != "" {
			role, atStart = e[i].role(), strings.TrimSpace(e[i].marker.rest) == ""
		}
		if text == "" || role == "" || e[i].role() != "" {
			continue
		}
		block := e.thinkingEnd(i)
		end := block
		switch {
		case atStart && messageTime().MatchString(text):
			end = i + 1
		case role == reader.UserRole:
			end = e.thinkingBeforeReply(i, end)
		case end == 0 && (strings.HasPrefix(text, "[Thinking]") || atStart && isLabel(text)):
			return removed, i + 1
		}
		for at := i; at < end; at++ {
			e[at], removed = line{text: "\n"}, true
		}
		if end == 0 {
			i, atStart = max(i, block-1, e[i].codeEnd-1), false
		}
	}
	return removed, 0
}

func isLabel(line string) bool { return len(line) < 120 && thinkingLabel().MatchString(line) }

func (e export) at(i int) string {
	if i >= len(e) {
		return ""
	}
	return strings.TrimSpace(e[i].text)
}

// until returns the place of the first line from i on that is wanted, or the number of lines.
func (e export) until(i int, wanted func(line string) bool) int {
	for i < len(e) && !wanted(e.at(i)) {
		i++
	}
	return i
}

// thinkingEnd returns the place after the thinking that opens at a line, or 0 if none does or it has no clear end.
func (e export) thinkingEnd(i int) int {
	line := e.at(i)
	for _, block := range thinkingBlocks {
		if pick.StartsWith(line, "<", "[") && block.opening().MatchString(line+e.at(i+1)) {
			if !strings.Contains(line, block.closing) { // The search stops where another block opens.
				i = e.until(i+1, func(next string) bool {
					return strings.Contains(next, block.closing) || strings.HasPrefix(next, line[:min(len(line), 7)])
				})
			}
			if strings.HasSuffix(e.at(i), block.closing) {
				return i + 1
			}
			return 0
		}
	}
	if opensFence(line) != "" && (isLabel(line) || strings.HasPrefix(e.at(i+1), "Thought process")) {
		return e[i].codeEnd
	}
	isFolded := len(line) < 60 && foldedLabel().MatchString(line)
	if !isFolded && !isLabel(line) {
		return 0
	}
	switch next := e.until(i+1, func(line string) bool { return line != "" }); {
	case strings.HasPrefix(e.at(next), ">"):
		return e.until(next, func(line string) bool { return !strings.HasPrefix(line, ">") })
	case isFolded:
		return i + 1
	case next < len(e):
		return e[next].codeEnd
	}
	return 0
}

// thinkingBeforeReply is thinkingEnd among the user's lines. People write of thinking too, so it is the model's only
// where the assistant speaks next, and a bare label must be a heading or in bold.
func (e export) thinkingBeforeReply(i, end int) int {
	if end == 0 && pick.StartsWith(e.at(i), "#", "**") && isLabel(e.at(i)) {
		for end = i + 1; end < len(e) && e[end].role() == "" && !isLabel(e.at(end)); {
			end++
		}
	}
	if end == 0 {
		return 0
	}
	next := e.until(end, func(line string) bool { return strings.Trim(line, "-*_") != "" })
	if next < len(e) && (e[next].role() == reader.AssistantRole || strings.HasPrefix(e.at(next), "[Thinking: ")) {
		return end
	}
	return 0
}
