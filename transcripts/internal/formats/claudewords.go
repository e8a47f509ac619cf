package formats

import (
	"slices"
	"strings"

	"github.com/rescore/rescore/transcripts/internal/jsonindex"
)

// This file tells the human's words from all else that Claude Code writes in the user's name.

const (
	skillBody = "Base directory for this skill:"
	// skillNotice follows the model's call of a skill in some versions, in the tags of a command that the human typed.
	skillNotice = `<command-message>The "`
	interrupted = "[Request interrupted by user"
)

// skillOfBody returns the name of the skill whose text starts with skillBody and the skill's folder.
func skillOfBody(body string) string {
	dir, _, _ := strings.Cut(body, "\n")
	dir = strings.TrimRight(dir, "/\\ \r")
	return dir[strings.LastIndexAny(dir, `/\`)+1:]
}

// claudeWrappers are the elements that an editor or a hook puts before or after what the human typed.
var claudeWrappers = []string{"ide_opened_file", "ide_selection", "ide_diagnostics", "session-start-hook", "user-prompt-submit-hook"}

// claudeNotices open the texts that hold nothing of the human's: notices, output, and messages from other agents.
var claudeNotices = []string{
	"<task-notification>", "<bash-input>", "<bash-stdout>", "<bash-stderr>", "<user-memory-input>", "<tick>", "<goal>",
	"<local-command-caveat>", "Caveat: The messages below were generated", "Stop hook feedback:", "Tool loaded.",
	"This session is being continued from a previous conversation",
	"<teammate-message", "<cross-session-message", "<agent-message", "Another Claude session sent a message",
	"A peer session sent a message", "The coordinator sent a message",
}

// typedText returns content without the parts that Claude Code injects, and whether anything is left.
func typedText(content jsonindex.Value) (text string, human bool) {
	var texts []string
	add := func(part jsonindex.Value) {
		if kind := part.Get("type").Text(); kind == "image" || kind == "document" {
			human = true
		}
		text := withoutWrappers(withoutReminders(partText(part).Text()), claudeWrappers)
		if strings.HasPrefix(text, interrupted) {
			_, text, _ = strings.Cut(text, "]")
			text = strings.TrimSpace(text)
		}
		if trimmed := strings.TrimSpace(text); trimmed != "" && !hasAnyPrefix(trimmed, claudeNotices...) {
			texts = append(texts, text)
		}
	}
	add(content)
	for part := range content.Items() {
		add(part)
	}
	return strings.Join(texts, "\n"), human || len(texts) > 0
}

// withoutWrappers removes the elements with these tags from both ends of a text. One in the middle is the human's own.
func withoutWrappers(text string, tags []string) string {
	const most = 100 // Each round may search the whole text.
	for range most {
		trimmed := strings.TrimSpace(text)
		if !strings.HasPrefix(trimmed, "<") && !strings.HasSuffix(trimmed, ">") {
			return text
		}
		rest := trimmed
		for _, tag := range tags {
			start, end := "<"+tag+">", "</"+tag+">"
			if strings.HasPrefix(rest, start) {
				_, rest, _ = strings.Cut(rest, end)
			} else if strings.HasSuffix(rest, end) {
				if at := strings.LastIndex(rest, start); at >= 0 {
					rest = rest[:at]
				}
			}
		}
		if len(rest) == len(trimmed) {
			return text
		}
		text = strings.TrimSpace(rest)
	}
	return text
}

// isFromHuman reads the flags with which newer versions say who wrote a user line or a queued message.
func isFromHuman(line jsonindex.Value) bool {
	origin := line.At("origin", "kind").Text()
	return origin == "human" || origin == "" && line.Get("promptSource").Text() != "system"
}

// refusal reads a failed result in which the human refused the call. Feedback is what they typed on doing so, if anything.
func refusal(result, details jsonindex.Value) (feedback string, refused bool) {
	content := result.Get("content")
	if !result.Get("is_error").IsTrue() || !strings.HasPrefix(opening(content), "The user doesn") &&
		!hasAnyPrefix(opening(details), "User rejected tool use", "Error: The user doesn") {
		return "", false
	}
	_, feedback, _ = strings.Cut(textOf(content, "\n"), "the user said:")
	feedback, _, _ = strings.Cut(withoutReminders(feedback), "\n\nNote: The user's next message")
	// Choosing to discuss a question, or to skip it, fills the same slot with a fixed text.
	if feedback = strings.TrimSpace(feedback); hasAnyPrefix(feedback, "The user wants to clarify", "The user has indicated they have provided") {
		feedback = ""
	}
	return feedback, true
}

func answersOf(details jsonindex.Value) string {
	var answers []string
	for _, answer := range details.Get("answers").Members() {
		answers = append(answers, textOf(answer, ", "))
	}
	return strings.Join(answers, "\n")
}

// isBuiltIn knows the commands that never reach the model, for logs that do not keep their output.
func isBuiltIn(command string) bool {
	return slices.Contains([]string{"/clear", "/compact", "/config", "/context", "/cost", "/exit", "/export", "/help", "/login",
		"/logout", "/mcp", "/model", "/permissions", "/quit", "/rename", "/resume", "/rewind", "/status", "/usage"}, command)
}

func firstWord(text string) string {
	word, _, _ := strings.Cut(text, " ")
	return word
}
