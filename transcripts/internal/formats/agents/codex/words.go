package codex

import (
	"strings"

	"github.com/rescore/rescore/transcripts/internal/formats/pick"
	"github.com/rescore/rescore/transcripts/internal/formats/prompts"
	"github.com/rescore/rescore/transcripts/internal/jsonindex"
)

// This file reads what the human and the model said to each other in a rollout, and leaves out what Codex added.

// notices open the texts that Codex writes in the user's name.
var notices = []string{
	"# AGENTS.md", "<user_instructions>", "<user_shell_command>", "<turn_aborted>", "<subagent_notification>", "<image", "</image>",
	"<user_action>", "<hook_prompt", "<goal_context>", "<codex_internal_context", "<recommended_plugins>", "<codex_delegation>",
	"<agent_message_board_notification>", "<heartbeat>", "<startup_context>", "<skills_instructions>", "<permissions instructions>",
	"Warning: apply_patch was requested via", "Warning: The maximum number of unified exec", "Warning: Your account was flagged",
	"Another language model started to solve this problem", "You were originally given instructions from a user",
}

func (c *rolloutLog) userMessage(message jsonindex.Value) {
	// Newer rollouts say where each part came from.
	kinds := pick.Each(message.At("internal_chat_message_metadata_passthrough", "content_item_kinds"), jsonindex.Value.Text)
	var typed []string
	hasImage := false
	for i, part := range prompts.Parts(message.Get("content")) {
		text := pick.PartText(part).Text()
		head := strings.TrimLeft(text, " \n")
		if strings.HasPrefix(head, "<environment_context>") && c.Run.Dir == "" {
			c.Run.Dir = pick.Between(text, "cwd")
		}
		switch {
		case strings.HasPrefix(head, "<skill>"):
			c.Skill(pick.Between(text, "name"))
		case i < len(kinds) && !pick.StartsWith(kinds[i], "user.", "unknown"):
		case part.Get("type").Text() == "input_image":
			hasImage = true
		case !pick.StartsWith(head, notices...):
			if request := prompts.CodexRequest(text); request != "" {
				typed = append(typed, request)
			}
		}
	}
	if hasImage || len(typed) > 0 {
		c.prompt(strings.Join(typed, "\n"))
	}
}

// isBetweenAgents reports a message that one agent sent another, which some versions log as the assistant's.
func isBetweenAgents(message jsonindex.Value) bool {
	content := message.Get("content")
	return strings.HasPrefix(pick.Opening(content), `{\"author\":`) && jsonindex.Parse(pick.Text(content, "")).Has("author", "recipient", "content")
}
