package claude

import (
	"slices"
	"strings"

	"github.com/rescore/rescore/transcripts/internal/formats/pick"
	"github.com/rescore/rescore/transcripts/internal/formats/prompts"
	"github.com/rescore/rescore/transcripts/internal/jsonindex"
)

// This file tells the human's words from all else that Claude Code writes in the user's name.

// notices open the texts that hold nothing of the human's: notices, output, and messages from other agents.
var notices = []string{
	"<task-notification>", "<bash-input>", "<bash-stdout>", "<bash-stderr>", "<user-memory-input>", "<tick>", "<goal>",
	"<local-command-caveat>", "Caveat: The messages below were generated", "Stop hook feedback:", "Tool loaded.",
	prompts.CompactionNotice,
	"<teammate-message", "<cross-session-message", "<agent-message", "Another Claude session sent a message",
	"A peer session sent a message", "The coordinator sent a message",
}

// typedText returns content without the parts that Claude Code injects, and whether anything is left.
func typedText(content jsonindex.Value) (text string, human bool) {
	var texts []string
	for _, part := range prompts.Parts(content) {
		if kind := part.Get("type").Text(); kind == "image" || kind == "document" {
			human = true
		}
		text := prompts.WithoutWrappers(prompts.WithoutReminders(pick.PartText(part).Text()), prompts.ClaudeWrappers)
		if strings.HasPrefix(text, prompts.Interrupted) {
			_, text, _ = strings.Cut(text, "]")
			text = strings.TrimSpace(text)
		}
		if trimmed := strings.TrimSpace(text); trimmed != "" && !pick.StartsWith(trimmed, notices...) {
			texts = append(texts, text)
		}
	}
	return strings.Join(texts, "\n"), human || len(texts) > 0
}

// isFromHuman reads the flags with which newer versions say who wrote a user line or a queued message.
func isFromHuman(line jsonindex.Value) bool {
	origin := line.At("origin", "kind").Text()
	return origin == "human" || origin == "" && line.Get("promptSource").Text() != "system"
}

// isBuiltIn knows the commands that never reach the model, for logs that do not keep their output.
func isBuiltIn(typed string) bool {
	command, _, _ := strings.Cut(typed, " ")
	return slices.Contains([]string{"/clear", "/compact", "/config", "/context", "/cost", "/exit", "/export", "/help", "/login",
		"/logout", "/mcp", "/model", "/permissions", "/quit", "/rename", "/resume", "/rewind", "/status", "/usage"}, command)
}
