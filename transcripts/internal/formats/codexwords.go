package formats

import (
	"strings"

	"github.com/rescore/rescore/transcripts"
	"github.com/rescore/rescore/transcripts/internal/jsonindex"
)

// This file reads what the human and the model said to each other in a rollout, and leaves out what Codex added.

// codexNotices open the texts that Codex writes in the user's name.
var codexNotices = []string{
	"# AGENTS.md", "<user_instructions>", "<user_shell_command>", "<turn_aborted>", "<subagent_notification>", "<image", "</image>",
	"<user_action>", "<hook_prompt", "<goal_context>", "<codex_internal_context", "<recommended_plugins>", "<codex_delegation>",
	"<agent_message_board_notification>", "<heartbeat>", "<startup_context>", "<skills_instructions>", "<permissions instructions>",
	"Warning: apply_patch was requested via", "Warning: The maximum number of unified exec", "Warning: Your account was flagged",
	"Another language model started to solve this problem", "You were originally given instructions from a user",
}

func (c *codexRollout) userMessage(message jsonindex.Value) {
	// Newer rollouts say where each part came from.
	var kinds []string
	for kind := range message.At("internal_chat_message_metadata_passthrough", "content_item_kinds").Items() {
		kinds = append(kinds, kind.Text())
	}
	var typed []string
	hasImage := false
	add := func(i int, part jsonindex.Value) {
		head := strings.TrimLeft(opening(partText(part)), " ")
		for strings.HasPrefix(head, `\n`) {
			head = head[2:]
		}
		if strings.HasPrefix(head, "<environment_context>") && c.Run.Dir == "" {
			c.Run.Dir = between(partText(part).Text(), "cwd")
		}
		switch {
		case strings.HasPrefix(head, "<skill>"):
			c.Skill(between(partText(part).Text(), "name"))
		case i < len(kinds) && !hasAnyPrefix(kinds[i], "user.", "unknown"):
		case part.Get("type").Text() == "input_image":
			hasImage = true
		case head != "" && !hasAnyPrefix(head, codexNotices...):
			if text := codexRequest(partText(part).Text()); text != "" {
				typed = append(typed, text)
			}
		}
	}
	content, i := message.Get("content"), 0
	add(0, content)
	for part := range content.Items() {
		add(i, part)
		i++
	}
	if hasImage || len(typed) > 0 {
		c.prompt(strings.Join(typed, "\n"))
	}
}

// codexRequest returns what the human typed, without the context that an editor or the desktop app put round it.
func codexRequest(text string) string {
	text = withoutWrappers(text, []string{"environment_context", "ide_selection"})
	trimmed := strings.TrimSpace(text)
	if strings.HasPrefix(trimmed, "<send_user_message_question_reply>") {
		replies := between(trimmed, "send_user_message_question_reply")
		var answers []string
		for reply := range jsonindex.Parse(replies).Items() {
			answers = append(answers, reply.Get("answer").Text())
		}
		if len(answers) == 0 {
			return replies
		}
		return strings.Join(answers, "\n")
	}
	if hasAnyPrefix(trimmed, "#", "<") {
		for _, heading := range []string{"\n## My request for Codex:", "\n## My request:"} {
			if _, request, found := strings.Cut("\n"+trimmed, heading); found {
				return strings.TrimSpace(request)
			}
		}
	}
	return text
}

// isBetweenAgents reports a message that one agent sent another, which some versions log as the assistant's.
func isBetweenAgents(message jsonindex.Value) bool {
	content := message.Get("content")
	return strings.HasPrefix(opening(content), `{\"author\":`) && jsonindex.Parse(textOf(content, "")).Has("author", "recipient", "content")
}

// speakWithoutWaiting reads the calls with which the model addresses the human and goes on working.
// The call has just been added, at this mark.
func (c *codexRollout) speakWithoutWaiting(call jsonindex.Value, mark int) {
	switch call.Get("name").Text() {
	case "send_message_to_user_async", "send_user_message_async":
		c.Say(jsonindex.Parse(call.Get("arguments").Text()).Get("message").Text())
	case "request_user_input_async":
		var asks []transcripts.Ask
		for question := range jsonindex.Parse(call.Get("arguments").Text()).Get("questions").Items() {
			ask := transcripts.Ask{Question: question.Any("title", "question").Text(), Position: c.At}
			for option := range question.Get("options").Items() {
				ask.Choices = append(ask.Choices, option.Get("label").Or(option).Text())
			}
			asks = append(asks, ask)
		}
		c.AskWithoutWaiting(mark, asks)
	}
}
