package formats

import (
	"slices"
	"strings"
)

// This file tells the human's words from what agents and editors write in the user's name. Their messages reach the
// general formats through proxies, converters and instruments.

// contextTags are the elements that an agent or an editor puts before or after a prompt.
var contextTags = slices.Concat(claudeWrappers, []string{"environment_context", "environment_details", "session_context", "user_instructions",
	"user_info", "timestamp", "attached_files", "additional_data", "open_and_recently_viewed_files", "system_reminder", "current_datetime"})

// promptTags are the elements that an agent puts round a prompt.
var promptTags = []string{"user_query", "user_input", "user_message", "task", "feedback"}

// compactionNotice opens the summary that takes the place of a conversation's earlier part.
const compactionNotice = "This session is being continued from a previous conversation"

// notices open the texts that hold nothing of the human's.
var notices = []string{skillBody, skillNotice, compactionNotice, interrupted, "<task-notification>", "<subagent_notification>", "<turn_aborted>",
	"<teammate-message", "<local-command-", "Stop hook feedback:", "[ERROR] You did not use a tool", "<skill>\n<name>"}

// typedWords returns what the human typed of a user's message. It reports false for a message that is all another's.
func typedWords(message string) (string, bool) {
	text := withoutWrappers(withoutReminders(message), contextTags)
	if strings.HasPrefix(text, "# AGENTS.md instructions for ") {
		_, rest, _ := strings.Cut(text, "</INSTRUCTIONS>")
		text = withoutWrappers(strings.TrimSpace(rest), contextTags)
	}
	switch {
	case hasAnyPrefix(text, notices...):
		return "", false
	case hasAnyPrefix(text, "# Context from my IDE setup", "# Files mentioned by the user"):
		text = codexRequest(text)
	case strings.HasPrefix(text, "<"):
		text = unwrapped(text, text != message)
	}
	return text, text != "" || message == ""
}

// unwrapped returns the prompt inside the element that an agent put round it. People write such tags in their own prompts
// too, so most of them count only where the message also had an agent's context.
func unwrapped(text string, hadContext bool) string {
	trimmed := strings.TrimSpace(text)
	if strings.HasSuffix(trimmed, "</userRequest>") {
		return between(trimmed, "userRequest")
	}
	for _, tag := range promptTags {
		inside, closed := strings.CutSuffix(trimmed, "</"+tag+">")
		start, prompt, _ := strings.Cut(inside, ">")
		if closed && hasAnyPrefix(start+" ", "<"+tag+" ") && (hadContext || strings.HasPrefix(tag, "user_")) && !strings.Contains(prompt, "</"+tag+">") {
			return strings.TrimSpace(prompt)
		}
	}
	return text
}

// withoutReminders removes the notes that Claude Code and its imitators put around what the human typed.
func withoutReminders(text string) string {
	const opening, closing = "<system-reminder", "</system-reminder>" // The opening tag may have attributes.
	if !strings.Contains(text, closing) {
		return text
	}
	var typed strings.Builder
	for {
		before, rest, _ := strings.Cut(text, opening)
		_, after, closed := strings.Cut(rest, closing)
		if !closed {
			return strings.TrimSpace(typed.String() + text)
		}
		typed.WriteString(before)
		text = after
	}
}
