package formats

import (
	"regexp"
	"strings"

	"github.com/rescore/rescore/transcripts"
	"github.com/rescore/rescore/transcripts/internal/jsonindex"
)

// Many agents save something that looks like chat messages, with calls and results in a shape of their own. Reading
// such a file for its text alone would report that the agent made no calls. This file spots those shapes, so that
// the readers of general chats can refuse the run.

// unreadTools holds the signs of tool use that the messages of a run gave and that were not read.
type unreadTools struct {
	// sure means that something was missed. Likely means so only if the run has no calls that were read.
	sure, likely unreadSign
	// lastReply is the content of the last reply that had no calls, as JSON.
	lastReply string
}

const orphanResult = "a tool's result answers no call"

type unreadSign struct {
	what string
	line int
}

func (d *draft) suspect(sign *unreadSign, what string) {
	if sign.what == "" {
		*sign = unreadSign{what, d.At.Line}
	}
}

// finishGeneralChat is finishChat for messages that any program may have written.
func (d *draft) finishGeneralChat() *transcripts.Run {
	sign := d.unread.sure
	if sign.what == "" && d.unread.likely.what != "" && len(d.Finish().Calls.Value) == 0 {
		sign = d.unread.likely
	}
	if sign.what != "" {
		d.At.Line = sign.line
		d.reportUnreadable("%s, so the calls cannot be read; save them as `tool_calls` or `tool_use` blocks, "+
			"or set `fields.answer` in the suite to score the answer alone", sign.what)
	}
	return d.finishChat()
}

// namesTools reports a key or a type that is about tool use, in any spelling.
func namesTools(name string) bool {
	name = strings.ToLower(name)
	if !strings.Contains(name, "tool") && !strings.Contains(name, "function") {
		return false
	}
	for _, use := range []string{"call", "use", "invocation", "result", "request", "response", "output", "execution"} {
		if strings.Contains(name, use) {
			return true
		}
	}
	return name == "tool" || name == "dynamic-tool" || strings.HasPrefix(name, "tool-")
}

// holdsTools reports a member of a message or of a part that holds calls or results.
func holdsTools(key string, member jsonindex.Value) bool {
	return (member.First().IsObject() || member.IsObject() && strings.Contains(member.Raw(), `"`)) && namesTools(key)
}

// isToolPart reports a part of a message, or a line of a log, that is a call or a result.
func isToolPart(part jsonindex.Value) bool {
	for key, member := range part.Members() {
		if key == "type" && namesTools(member.Text()) || holdsTools(key, member) {
			return true
		}
	}
	return false
}

// clineResult is how Cline and its forks open a result, as in "[read_file for 'a.go'] Result:".
var clineResult = regexp.MustCompile(`^\[[a-z_]+( [^\n]{0,500})?\] Result:`)

// checkUserText notes text in the user's name that is really the result of a tool.
func (d *draft) checkUserText(text string) {
	if d.replies == 0 {
		return
	}
	if strings.HasPrefix(text, "[") && clineResult.MatchString(text) ||
		hasAnyPrefix(text, "EXECUTION RESULT of [", "OBSERVATION:", "FUNCTION RESPONSE:", "<returncode>", "<function_results>", "<tool_result") ||
		strings.HasPrefix(text, "Observation:") && strings.Contains(d.unread.lastReply, "Action") {
		d.suspect(&d.unread.sure, "a user's message holds a tool's result as text")
	}
}

// checkReplyText notes a reply that has a call written into its text. Raw is the reply's content as JSON.
func (d *draft) checkReplyText(raw string) {
	d.unread.lastReply = raw
	for rest := raw; ; {
		at := strings.IndexByte(rest, '<')
		if at < 0 {
			return
		}
		opensLine := strings.HasSuffix(rest[:at], `\n`) || strings.HasSuffix(rest[:at], `"`)
		if rest = rest[at+1:]; opensLine && hasAnyPrefix(rest, "function=", "function_calls>", "functioncall>", "invoke name=", "arg_key>",
			"|python_tag|>", "attempt_completion>", "execute_command>", "use_mcp_tool>") {
			if !strings.Contains(raw[:len(raw)-len(rest)], "```") { // In a code block it is an example.
				d.suspect(&d.unread.likely, "a reply holds a tool call as text")
			}
			return
		}
	}
}

// isInjected reports text that a coding agent sends in the user's name. It reaches other formats through proxies and
// converters.
func isInjected(text string) bool {
	if hasAnyPrefix(text, "<environment_context>", "<user_instructions>", "# AGENTS.md instructions for ", "<session_context>") {
		return strings.HasSuffix(strings.TrimSpace(text), ">") // Otherwise the human's words follow.
	}
	return hasAnyPrefix(text, "Base directory for this skill:", "<task-notification>", "<subagent_notification>", "<turn_aborted>",
		"[Request interrupted by user")
}
