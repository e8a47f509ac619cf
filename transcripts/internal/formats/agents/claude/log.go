package claude

import (
	"strings"

	"github.com/rescore/rescore/transcripts"
	"github.com/rescore/rescore/transcripts/internal/assemble"
	"github.com/rescore/rescore/transcripts/internal/formats/chat"
	"github.com/rescore/rescore/transcripts/internal/formats/pick"
	"github.com/rescore/rescore/transcripts/internal/formats/prompts"
	"github.com/rescore/rescore/transcripts/internal/formats/reader"
	"github.com/rescore/rescore/transcripts/internal/jsonindex"
)

// commonLog reads the user and assistant lines that Claude Code's session logs and its streams have in common.
type commonLog struct {
	reader.LogDraft
	chat     *chat.Draft
	seen     map[string]struct{}
	requests *requestLog
	// heard counts the user lines, results included.
	heard int
	// delegated is set once a call has given a subagent some work.
	delegated bool
	// agents holds the ids of the subagents and workflows that calls started. An id maps to true while its work goes on
	// in the background.
	agents map[string]bool
	// feedback is what the human last typed on refusing a call. Each call of a refused batch repeats it.
	feedback string
	// structured is the JSON that a run with a schema gave as its answer. It ends the turn, whatever was said after it.
	structured string

	// pending is a slash command that has yet to show whether it is a prompt or a built-in.
	pending *slashCommand
	// caveat is set between the notice that opens a local command and that command.
	caveat bool
	// forked is set after a prompt that names a skill which runs in a subagent, and answers as a local command does.
	forked bool
	// branches maps a line to the mark of the prompt that followed it. A second prompt there is a rewind.
	branches map[string]int
	// chained is set once a reply names its parent. Only then does a prompt with none start the conversation again.
	chained bool
}

type slashCommand struct {
	name, args, parent string
	at                 transcripts.Position
	time               int64
}

func newCommonLog(in *reader.Input, format string) commonLog {
	c := commonLog{
		LogDraft: reader.NewLogDraft(in, format), requests: newRequestLog(),
		seen: map[string]struct{}{}, agents: map[string]bool{}, branches: map[string]int{},
	}
	c.chat, c.EarlyResults = chat.On(c.Draft), true
	return c
}

// isRepeat reports a line that a resumed session wrote again.
func (c *commonLog) isRepeat(line jsonindex.Value) bool {
	id, before := line.Get("uuid").Text(), len(c.seen)
	c.seen[id] = struct{}{}
	return id != "" && len(c.seen) == before
}

// isSynthetic reports an assistant message that Claude Code wrote itself.
func isSynthetic(message jsonindex.Value) bool { return message.Get("model").Text() == "<synthetic>" }

func isAPIError(line jsonindex.Value) bool {
	return line.Get("isApiErrorMessage").IsTrue() || line.Get("error").IsString()
}

func (c *commonLog) assistant(line jsonindex.Value) {
	message := line.Get("message")
	synthetic := isSynthetic(message)
	if failed := isAPIError(line); !c.Subagent && (failed || !synthetic) {
		c.confirmCommand()
		c.Run.Failed, c.chained = transcripts.Known(failed), c.chained || line.Get("parentUuid").IsString()
		c.Clock.Work(c.Time)
		c.feedback, c.forked = "", false
	}
	if synthetic {
		c.setWorking(false)
		return
	}
	if !c.Subagent {
		c.SetModel(message.Get("model"))
	}
	request, isNew := c.requests.meter(c, line, message)
	if isNew {
		c.Replies++
	}
	content, stop := message.Get("content"), message.Get("stop_reason").Text()
	call, last := lastBlock(content)
	c.Stop(message.Get("stop_reason"))
	request.checkOutput(content, stop, last)
	isThinking := stop == "" && strings.HasSuffix(last, "thinking")
	c.setWorking(call != "" || stop == "tool_use" || isThinking)
	if repeatsCall := call != "" && call == request.lastCall; repeatsCall || request.log != c {
		return // This is a copy of a line that has been read.
	}
	if call != "" {
		request.lastCall = call
	}
	if message.Get("tool_calls").First().Exists() {
		c.GiveUpDialogue("this is another agent's log, whose messages have `tool_calls` that cannot be read")
	}
	if skill := line.Get("attributionSkill").Text(); skill != "" {
		c.Skill(skill)
	}
	if pick.Opening(content) != `(no content)"` || content.Len() > 1 {
		c.chat.AssistantContent(content)
	}
	if c.chat.Unread.Sure.What != "" {
		c.Run.AddGap(reader.CallFacts, chat.UnreadCalls)
	}
}

// lastBlock returns the id of the last call that awaits a result in some content, and the type of its last block.
func lastBlock(content jsonindex.Value) (call, kind string) {
	for block := range content.Items() {
		if kind = block.Get("type").Text(); kind == "tool_use" {
			call = block.Get("id").Text()
		}
	}
	return call, kind
}

func (c *commonLog) setWorking(working bool) {
	if !c.Subagent {
		c.Working = working
	}
}

func (c *commonLog) user(line jsonindex.Value) {
	content := line.At("message", "content")
	c.heard++
	injected := line.Get("isMeta").IsTrue() || line.Get("isSynthetic").IsTrue()
	results := 0
	for block := range content.Items() {
		if block.Get("type").Text() == "tool_result" {
			results++
			c.result(line, block)
		}
	}
	switch {
	case line.Get("isCompactSummary").IsTrue():
	case results > 0:
		// The human can add a message while approving a call.
		if content.Len() > results && !injected && !c.Subagent {
			if text, _ := typedText(content); text != "" && !pick.StartsWith(text, "<command-", prompts.SkillBody) {
				c.Interject(text)
			}
		}
	case c.Subagent:
		c.uncalledSkills(content)
	case injected:
		c.injected(content)
	case !isFromHuman(line):
		c.Clock.Wait(c.Time)
	default:
		c.typed(content, line.Get("parentUuid").Text())
	}
}

func (c *commonLog) result(line, block jsonindex.Value) {
	if line.Get("toolCallEnded").Text() == "end_unknown" {
		return // A resumed session makes this up for a call whose result was lost, and that may well have worked.
	}
	details := line.Any("toolUseResult", "tool_use_result")
	kind := c.chat.ToolResult(block, assemble.Chosen(details.Get("answers")))
	feedback, refused := prompts.Refusal(block, details)
	if kind == transcripts.KindAsk || refused || details.Has("plan") { // The human had to decide.
		c.Clock.Wait(c.Time)
	} else if !c.Subagent {
		c.Clock.Work(c.Time)
	}
	c.followStart(details, block.Get("content"), kind == transcripts.KindAgent && !block.Get("is_error").IsTrue())
	// A refusal with no feedback hands the turn back to the human.
	c.setWorking((!refused || feedback != "") && !line.Get("toolEndsTurn").IsTrue())
	if feedback != "" && feedback != c.feedback {
		c.feedback = feedback
		c.Interject(feedback)
	}
}

// injected reads text that Claude Code added: the body of a command or skill, or a notice.
func (c *commonLog) injected(content jsonindex.Value) {
	head := pick.Opening(content)
	if c.caveat = pick.StartsWith(head, "<local-command-caveat>", "Caveat:"); c.caveat {
		c.pending = nil
		return
	}
	command := c.pending
	c.confirmCommand()
	if command == nil {
		c.uncalledSkills(content)
	} else if strings.HasPrefix(head, prompts.SkillBody) {
		c.Skill(command.name)
	}
}

// uncalledSkills reads skills that no call and no recorded command asked for: those that an agent's definition
// preloads, one that runs in a subagent of its own, or one that the prompt of a stream named.
func (c *commonLog) uncalledSkills(content jsonindex.Value) {
	switch head := pick.Opening(content); {
	case strings.HasPrefix(head, "<command-message>") && strings.Contains(head, "<skill-format>true"):
		c.Skill(pick.Between(pick.Text(content, "\n"), "command-name"))
	case !c.chat.SawSkillCall && strings.HasPrefix(head, prompts.SkillBody):
		c.Skill(prompts.SkillOfBody(pick.Text(content, "\n")))
	}
}

// typed reads a user line that is not flagged as anything else.
func (c *commonLog) typed(content jsonindex.Value, parent string) {
	text, human := typedText(content)
	switch trimmed := strings.TrimSpace(text); {
	case pick.StartsWith(trimmed, "<local-command-stdout>", "<local-command-stderr>"):
		c.localOutput(trimmed)
	case c.chat.SawSkillCall && strings.HasPrefix(trimmed, prompts.SkillNotice):
	case pick.StartsWith(trimmed, "<command-name>", "<command-message>"):
		c.pending = nil
		name := "/" + strings.TrimPrefix(pick.Between(text, "command-name"), "/")
		if !c.caveat && !isBuiltIn(name) {
			c.pending = &slashCommand{name, pick.Between(text, "command-args"), parent, c.At, c.Time}
		}
		c.caveat, c.forked = false, false
	case strings.HasPrefix(trimmed, prompts.SkillBody):
		c.injected(content)
	case isBuiltIn(trimmed):
	case human:
		c.pending, c.caveat, c.forked = nil, false, c.caveat && strings.HasPrefix(trimmed, "/")
		c.prompt(text, parent)
	case strings.HasPrefix(pick.Opening(content), prompts.Interrupted):
		c.caveat, c.Working = false, false
	default:
		c.caveat = false
		c.Clock.Wait(c.Time)
	}
}

// localOutput reads what a command printed that was not sent to the model. For a forked skill, that is the answer.
func (c *commonLog) localOutput(text string) {
	if c.forked {
		c.Say(pick.Between(text, "local-command-stdout"))
		c.Clock.Work(c.Time)
		c.Working, c.delegated = false, true
	}
	c.pending, c.caveat, c.forked = nil, false, false
}

// confirmCommand starts the turn of a slash command that has turned out to be a prompt.
func (c *commonLog) confirmCommand() {
	command := c.pending
	if command == nil {
		return
	}
	at, time := c.At, c.Time
	c.At, c.Time, c.pending = command.at, command.time, nil
	c.prompt(strings.TrimSpace(command.name+" "+command.args), command.parent)
	c.At, c.Time = at, time
}

func (c *commonLog) prompt(text, parent string) {
	c.sayStructured()
	if mark, again := c.branches[parent]; again && (parent != "" || c.chained) {
		c.Rewind(mark)
	}
	c.branches[parent], c.Working = c.Len(), true
	c.Clock.Prompt(c.Time)
	c.Human(text)
}

func (c *commonLog) sayStructured() {
	if c.structured != "" {
		c.Say(c.structured)
		c.structured = ""
	}
}
