// Package prompts tells the human's words from what agents and editors write in the user's name.
package prompts

import (
	"slices"
	"strings"

	"github.com/rescore/rescore/transcripts/internal/formats/pick"
	"github.com/rescore/rescore/transcripts/internal/jsonindex"
)

// Parts returns the parts of a message's content, which may be one part alone.
func Parts(content jsonindex.Value) []jsonindex.Value {
	if !content.IsArray() {
		return []jsonindex.Value{content}
	}
	return content.List()
}

// WithoutWrappers removes the elements with these tags from both ends of a text. One in the middle is the human's own.
func WithoutWrappers(text string, tags []string) string {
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

// contextTags are the elements that an agent or an editor puts before or after a prompt.
var contextTags = slices.Concat(ClaudeWrappers, []string{"environment_context", "environment_details", "session_context", "user_instructions",
	"user_info", "timestamp", "attached_files", "additional_data", "open_and_recently_viewed_files", "system_reminder", "current_datetime"})

// promptTags are the elements that an agent puts round a prompt.
var promptTags = []string{"user_query", "user_input", "user_message", "task", "feedback"}

// CompactionNotice opens the summary that takes the place of a conversation's earlier part.
const CompactionNotice = "This session is being continued from a previous conversation"

// notices open the texts that hold nothing of the human's.
var notices = []string{SkillBody, SkillNotice, CompactionNotice, Interrupted, "<task-notification>", "<subagent_notification>", "<turn_aborted>",
	"<teammate-message", "<local-command-", "Stop hook feedback:", "[ERROR] You did not use a tool", "<skill>\n<name>"}

// Typed returns what the human typed of a user's message. It reports false for a message that is all another's.
func Typed(message string) (string, bool) {
	text := WithoutWrappers(WithoutReminders(message), contextTags)
	if strings.HasPrefix(text, "# AGENTS.md instructions for ") {
		_, rest, _ := strings.Cut(text, "</INSTRUCTIONS>")
		text = WithoutWrappers(strings.TrimSpace(rest), contextTags)
	}
	switch {
	case pick.StartsWith(text, notices...):
		return "", false
	case pick.StartsWith(text, "# Context from my IDE setup", "# Files mentioned by the user"):
		text = CodexRequest(text)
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
		return pick.Between(trimmed, "userRequest")
	}
	for _, tag := range promptTags {
		inside, closed := strings.CutSuffix(trimmed, "</"+tag+">")
		start, prompt, _ := strings.Cut(inside, ">")
		isAgents := hadContext || strings.HasPrefix(tag, "user_")
		if closed && pick.StartsWith(start+" ", "<"+tag+" ") && isAgents && !strings.Contains(prompt, "</"+tag+">") {
			return strings.TrimSpace(prompt)
		}
	}
	return text
}

// WithoutReminders removes the notes that Claude Code and its imitators put around what the human typed.
func WithoutReminders(text string) string {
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

// The rest of this file knows what Claude Code and Codex write in the user's name. Their messages also reach the general formats,
// through proxies, converters and instruments.

const (
	// SkillBody opens the text of a skill, when an agent puts that in a message.
	SkillBody = "Base directory for this skill:"
	// SkillNotice follows the model's call of a skill in some versions, in the tags of a command that the human typed.
	SkillNotice = `<command-message>The "`
	// Interrupted opens what Claude Code writes when the human stops a reply.
	Interrupted = "[Request interrupted by user"
)

// SkillOfBody returns the name of the skill whose text starts with SkillBody and the skill's folder.
func SkillOfBody(body string) string {
	dir, _, _ := strings.Cut(body, "\n")
	dir = strings.TrimRight(dir, "/\\ \r")
	return dir[strings.LastIndexAny(dir, `/\`)+1:]
}

// ClaudeWrappers are the elements that an editor or a hook puts before or after what the human typed.
var ClaudeWrappers = []string{"ide_opened_file", "ide_selection", "ide_diagnostics", "session-start-hook", "user-prompt-submit-hook"}

// Refusal reads a failed result in which the human refused the call. Feedback is what they typed on doing so, if anything.
func Refusal(result, details jsonindex.Value) (feedback string, refused bool) {
	content := result.Get("content")
	if !result.Get("is_error").IsTrue() || !strings.HasPrefix(pick.Opening(content), "The user doesn") &&
		!pick.StartsWith(pick.Opening(details), "User rejected tool use", "Error: The user doesn") {
		return "", false
	}
	_, feedback, _ = strings.Cut(pick.Text(content, "\n"), "the user said:")
	feedback, _, _ = strings.Cut(WithoutReminders(feedback), "\n\nNote: The user's next message")
	// Choosing to discuss a question, or to skip it, fills the same slot with a fixed text.
	if feedback = strings.TrimSpace(feedback); pick.StartsWith(feedback, "The user wants to clarify", "The user has indicated they have provided") {
		feedback = ""
	}
	return feedback, true
}

// CodexRequest returns what the human typed, without the context that an editor or the desktop app put round it.
func CodexRequest(text string) string {
	text = WithoutWrappers(text, []string{"environment_context", "ide_selection"})
	trimmed := strings.TrimSpace(text)
	if strings.HasPrefix(trimmed, "<send_user_message_question_reply>") {
		replies := pick.Between(trimmed, "send_user_message_question_reply")
		if answers := pick.Column(jsonindex.Parse(replies), "answer"); len(answers) > 0 {
			return strings.Join(answers, "\n")
		}
		return replies
	}
	if pick.StartsWith(trimmed, "#", "<") {
		for _, heading := range []string{"\n## My request for Codex:", "\n## My request:"} {
			if _, request, found := strings.Cut("\n"+trimmed, heading); found {
				return strings.TrimSpace(request)
			}
		}
	}
	return text
}
