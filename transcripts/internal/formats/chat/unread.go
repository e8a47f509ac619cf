package chat

import (
	"slices"
	"strings"

	"github.com/rescore/rescore/internal/lazy"
	"github.com/rescore/rescore/transcripts"
	"github.com/rescore/rescore/transcripts/internal/formats/pick"
	"github.com/rescore/rescore/transcripts/internal/formats/reader"
	"github.com/rescore/rescore/transcripts/internal/jsonindex"
)

// Many agents save something that looks like chat messages, with calls and results in a shape of their own. Reading
// such a file for its text alone would report that the agent made no calls. This file spots those shapes, so that
// the readers of general chats can refuse the run.

// UnreadTools holds the first signs of tool use that the messages of a run gave and that were not read.
type UnreadTools struct {
	// Sure means that something was missed. Likely means so only if the run has no calls that were read.
	Sure, Likely UnreadSign
	// namesAction is set by a message that repeats, beside its text, the action which a harness found in it.
	namesAction bool
	// instructed is set by a system message, with which a harness says how to write actions.
	instructed bool
}

// UnreadCalls is the reason for the gap in a run that is kept although some of its tool use was not read.
const UnreadCalls = "A reply holds tool use in an unknown form, so some calls may be missing."

// OrphanResult is the sign of a result whose call was not read.
const OrphanResult = "a tool's result answers no call"

// UnreadSign says what showed that tool use was not read, and where.
type UnreadSign struct {
	What string
	line int
}

// Suspect sets a sign, unless it is set already.
func (d *Draft) Suspect(sign *UnreadSign, what string) {
	if sign.What == "" {
		*sign = UnreadSign{what, d.At.Line}
	}
}

// checkMessage notes tool use in those members of a user's message or a reply that are not read.
func (d *Draft) checkMessage(m, content jsonindex.Value) {
	for key, member := range m.Members() {
		switch {
		case member == content, key == "role", key == "tool_calls", key == "function_call":
		case holdsTools(key, member), listsTools(key, member), isNamedCall(member.First()) && !describesTools(key):
			d.Suspect(&d.Unread.Likely, "a message holds tool use under "+pick.Quoted(key))
		case marksAction(key, member.Text()):
			d.Suspect(&d.Unread.Likely, "a message has the "+key+" "+pick.Quoted(member.Text()))
		case key == "action", key == "actions":
			d.Unread.namesAction = d.Unread.namesAction || hasSubstance(member)
		}
	}
}

// CheckRow notes calls that a row keeps beside its messages.
func (d *Draft) CheckRow(row jsonindex.Value) {
	read := []string{"messages", "conversation", "conversations", "input", "output", "content", "data", "response", "responses_create_params"}
	for key, member := range row.Members() {
		if d.Replies > 0 && !slices.Contains(read, key) && (holdsTools(key, member) || listsTools(key, member)) {
			d.Suspect(&d.Unread.Likely, "the record holds tool use under "+pick.Quoted(key))
		}
	}
}

// checkReplyPart notes a part of a reply that is neither text nor a call that was read.
func (d *Draft) checkReplyPart(part jsonindex.Value) {
	kind := part.Get("type").Text()
	for key := range part.Members() {
		if kind == "" { // Gemini and Bedrock name a part by its only key.
			kind = key
		}
	}
	switch {
	case IsToolPart(part):
		d.Suspect(&d.Unread.Sure, "a reply holds tool use in an unknown form")
	case kind != "" && !pick.Contains(strings.ToLower(kind), harmlessParts...):
		d.Suspect(&d.Unread.Likely, "a reply has a part of the unknown type "+pick.Quoted(kind))
	}
}

// harmlessParts are words in the types of those parts of a reply that are no call: text, reasoning, media and markers.
var harmlessParts = []string{"text", "refusal", "think", "thought", "reason", "image", "audio", "video", "file", "document", "data",
	"source", "citation", "step", "finish", "compaction", "fallback", "cache"}

// namesTools reports a key that is about tool use, in any spelling.
func namesTools(key string) bool {
	key = strings.ToLower(key)
	return key == "tool" || pick.Contains(key, "tool", "function") &&
		pick.Contains(key, "call", "use", "invocation", "result", "request", "response", "output", "execution")
}

// IsToolType reports the type of a part, a message or an event that is a call or a result.
func IsToolType(kind string) bool {
	isNamedForTool := pick.StartsWith(kind, "tool-", "tool_", "tool.") && !describesTools(kind)
	return namesTools(kind) || isNamedForTool || kind == "dynamic-tool"
}

// describesTools reports a key under which tools are offered, or calls are hoped for, and none are made.
func describesTools(key string) bool {
	key = strings.ToLower(key)
	return key == "tools" || key == "functions" || key == "usage" || key == "task" || pick.Contains(key, "config", "choice", "schema", "defin", "available",
		"allowed", "format", "expect", "truth", "gold", "reference", "target", "reject", "label", "criteri", "rubric", "verif", "assert")
}

// holdsTools reports a member of an object that holds calls or results, at any depth.
func holdsTools(key string, member jsonindex.Value) bool {
	if !member.IsObject() && !member.First().IsObject() || describesTools(key) {
		return false
	}
	if namesTools(key) {
		return hasSubstance(member)
	}
	// A call with no result may be one that was hoped for.
	wasMade := func(item jsonindex.Value) bool {
		return IsToolPart(item) || isNamedCall(item) && item.Any("output", "result").Exists()
	}
	return member.Find(wasMade).Exists() || IsToolPart(member)
}

// listsTools reports a list of the names of the tools that were used.
func listsTools(key string, member jsonindex.Value) bool {
	return member.First().IsString() && namesTools(key) && !describesTools(key)
}

func isNamedCall(v jsonindex.Value) bool {
	return v.Get("name").IsString() && v.Any("arguments", "args").Exists()
}

// hasSubstance reports a value that holds some text, or some number other than zero.
func hasSubstance(v jsonindex.Value) bool {
	for _, member := range v.Members() {
		if hasSubstance(member) {
			return true
		}
	}
	return v.Text() != "" || pick.IsNonZero(v) || v.Find(hasSubstance).Exists()
}

// IsToolPart reports a part of a message, or a line of a log, that is a call or a result or holds one.
func IsToolPart(part jsonindex.Value) bool {
	for key, member := range part.Members() {
		isType := slices.Contains([]string{"type", "event", "kind", "part_kind"}, key)
		if isType && IsToolType(member.Text()) || holdsTools(key, member) {
			return true
		}
	}
	usesTool := part.Any("tool", "tool_name", "toolName").Text() != "" &&
		part.Any("input", "args", "arguments", "parameters", "tool_input", "output", "result").Exists()
	ranCommand := part.Has("command") && part.Any("exit_code", "exitCode", "returncode", "stdout").Exists()
	return usesTool || ranCommand
}

// marksAction reports a label of a message by which an agent says that its text is a call or a result.
func marksAction(key, label string) bool {
	switch key {
	case "type", "message_type":
		return IsToolType(label) || slices.Contains([]string{"code", "action", "observation"}, label)
	case "recipient":
		return !slices.Contains([]string{"", "all", reader.UserRole, reader.AssistantRole}, label)
	}
	return false
}

// clineResult is how Cline and its forks open a result, as in "[read_file for 'a.go'] Result:".
var clineResult = lazy.Regexp(`^\[[a-z_]+( [^\n]{0,500})?\] Result:`)

const resultAsText = "a message holds a tool's result as text"

// checkResultText notes text in the name of the user or the system that is surely the result of a tool.
func (d *Draft) checkResultText(text string) {
	isClines := strings.HasPrefix(text, "[") && clineResult().MatchString(text)
	isResult := isClines || pick.StartsWith(text, "EXECUTION RESULT of [", "OBSERVATION:", "FUNCTION RESPONSE:", "<returncode>",
		"<function_results>", "<tool_result", "New Terminal Output:", "Ran command: `", "Executed code block.")
	if isResult && d.Replies > 0 {
		d.Suspect(&d.Unread.Sure, resultAsText)
	}
}

// resultLabel opens what a harness sends back as the user, once it has run the code or the action in a reply.
var resultLabel = lazy.Regexp(`^(?i)[<\[]?(observation|exitcode|execution[ _](result|logs)|(tool|code|function)[ _](result|output|response))s?[:>\]]`)

// toolUseInText returns the first sign that the text of a dialogue holds calls or results.
func toolUseInText(turns []transcripts.Turn) UnreadSign {
	for i := range turns {
		turn := &turns[i]
		if i > 0 && resultLabel().MatchString(turn.User[:min(len(turn.User), 32)]) && asksToRun(turns[i-1].Reply) {
			return UnreadSign{resultAsText, turn.Position.Line}
		}
		if WritesCall(turn.Reply) {
			return UnreadSign{"a reply holds a tool call as text", turn.Position.Line}
		}
	}
	return UnreadSign{}
}

// asksToRun reports a reply that holds a script or an action, or that ends in markup or JSON.
func asksToRun(reply string) bool {
	return pick.Contains(reply, "```bash", "```sh", "```py", "```json", "Action") || pick.EndsWith(reply, ">", "}")
}

// actionsInText reports whether some reply spells out an action, and whether the dialogue goes as an agent's loop does:
// most of the replies that were answered may be actions. Harnesses have too many ways of writing those to know them all.
func actionsInText(turns []transcripts.Turn) (spelled, loops bool) {
	answered, actions := 0, 0
	for i := range turns {
		reply := strings.TrimSpace(turns[i].Reply)
		isAction := pick.Contains(reply, "Action", `":`, "行动", "动作", "```tool_", "<<<<") && spelledAction().MatchString(reply)
		if spelled = spelled || isAction; i+1 < len(turns) && reply != "" {
			if answered++; isAction || mayBeAction(reply) {
				actions++
			}
		}
	}
	return spelled, 2*actions > answered
}

// spelledAction matches ReAct's line for an action, a reply that is a call in JSON, Gemma's block for a call and aider's for an edit.
var spelledAction = lazy.Regexp(`(?m)^(Action|行动|动作) ?\d*[:：]\s*(\w+ ?[\[({]|[\w.-]+\s*\n\s*(Action Input|行动输入|动作输入)|\{|` + "```" + `)` +
	`|\A(` + "```json" + `)?[\s\[]*\{\s*"(name|tool|tool_name|action|function)":\s*"[^"]*",\s*"(arguments|parameters|args|action_input)":` +
	"|^```tool_(code|call)|^<{7} SEARCH")

// mayBeAction reports a reply that holds one shell script, or ends in code, markup, JSON or a line such as `search[shoes]`.
func mayBeAction(reply string) bool {
	last := reply[strings.LastIndexByte(reply, '\n')+1:]
	hasOneScript := strings.Count(reply, "```") == 2 && pick.Contains(reply, "```bash\n", "```sh\n")
	return hasOneScript || pick.EndsWith(last, ">", "}", "```") || actionLine().MatchString(last)
}

var actionLine = lazy.Regexp(`^(?i:(action|act|command) ?\d*:|[\w.]+[\[(].*[\])]$)`)

// callMarkup opens a line on which a model or an agent writes a call.
var callMarkup = []string{callTag, "<function=", "<function_calls>", "<functioncall>", "<invoke name=", "<arg_key>", "<|python_tag|>", "<tool_use>",
	"<minimax:tool_call>", "<seed:tool_call>", `<details type="tool_calls"`, "<attempt_completion>", "<ask_followup_question>", "<execute_command>",
	"<read_file>", "<write_to_file>", "<replace_in_file>", "<list_files>", "<use_mcp_tool>", "<execute_bash>", "<execute_ipython>", "[TOOL_CALLS]",
	"[Tool call]", `[{"type":"tool_use"`, `[{"type": "tool_use"`}

// WritesCall reports a reply that has a call written into its text. In a code block it is an example.
func WritesCall(reply string) bool {
	if !pick.Contains(reply, "<", "[") {
		return false
	}
	fenced := false
	for line := range strings.Lines(reply) {
		fenced = fenced != strings.HasPrefix(line, "```")
		// A model's special tokens may follow its words on the same line.
		hasToken := pick.Contains(line, "<|tool_call", "<｜tool") && !strings.Contains(line, "`")
		if !fenced && (hasToken || pick.StartsWith(line, callMarkup...)) {
			return true
		}
	}
	return false
}
