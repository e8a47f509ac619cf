package gemini

import (
	"path/filepath"
	"strings"

	"github.com/rescore/rescore/internal/lazy"
	"github.com/rescore/rescore/transcripts"
	"github.com/rescore/rescore/transcripts/internal/assemble"
	"github.com/rescore/rescore/transcripts/internal/formats/kin"
	"github.com/rescore/rescore/transcripts/internal/formats/meter"
	"github.com/rescore/rescore/transcripts/internal/formats/pick"
	"github.com/rescore/rescore/transcripts/internal/formats/prompts"
	"github.com/rescore/rescore/transcripts/internal/formats/reader"
	"github.com/rescore/rescore/transcripts/internal/jsonindex"
)

// QwenSession is a chat that Qwen Code saved.
var QwenSession = reader.Format{Name: "qwen-session", Matches: isQwenSession, Log: newQwenSession, Detail: reader.FullLog}

// qwenSession reads Qwen Code's chats, which wrap Gemini's messages in lines like Claude Code's. Telemetry among them
// records every request and call, and is the only record of those that subagents make.
type qwenSession struct {
	reader.LogDraft
	// reported adds up the requests in the telemetry, and Spent those of the main agent's messages.
	reported      meter.Ledger
	reportedSteps int
	// branches maps a line to the mark of the prompt that followed it, which is where a rewind to that line leads.
	branches map[string]int
}

func isQwenSession(v jsonindex.Value) bool {
	return v.Has("sessionId", "parentUuid") && (v.Get("message").Has("parts") || v.Has("systemPayload"))
}

func newQwenSession(in *reader.Input) reader.LogReader {
	return &qwenSession{LogDraft: reader.NewLogDraft(in, "qwen-session"), branches: map[string]int{}}
}

func (q *qwenSession) OpensAnother(v jsonindex.Value) bool {
	return q.Len() > 0 && isQwenSession(v) && !v.Get("parentUuid").IsSet() && v.Get("sessionId").Text() != q.Session
}

// qwenParentIsRead reports whether the session of a log in subagents/SESSION is read. Its telemetry covers that log.
func qwenParentIsRead(k *kin.Files, path, session string) bool {
	return k.Reads(filepath.Join(path, "..", "..", "..", "chats", session+".jsonl"))
}

func (q *qwenSession) Add(line jsonindex.Value) {
	if q.Session == "" {
		q.Run.Dir = line.Get("cwd").Text()
		q.BelongsElsewhere = line.Get("isSidechain").IsTrue() && qwenParentIsRead(q.In.Kin, q.In.Path, line.Get("sessionId").Text())
	}
	q.Session, q.Time = line.Get("sessionId").Text(), pick.Millis(line.Get("timestamp"))
	switch kind, subtype := line.Get("type").Text(), line.Get("subtype").Text(); {
	case kind == "user" && (subtype == "" || subtype == "mid_turn_user_message"):
		q.user(line)
	case kind == "user": // A notice or a timer woke the model.
		q.Clock.Wait(q.Time)
	case kind == "assistant":
		q.assistant(line)
	case kind == "tool_result":
		q.toolResults(line)
	case subtype == "ui_telemetry":
		q.telemetry(line.At("systemPayload", "uiEvent"))
	case subtype == "rewind":
		if mark, ok := q.branches[line.Get("parentUuid").Text()]; ok {
			q.Rewind(mark)
			q.Working = false
		}
	}
}

// qwenCommand matches the end of a prompt that Qwen Code made from a skill or a custom command. It does not say which.
var qwenCommand = lazy.Regexp(`\n\n/[\w:-]+ [^\n]*$`)

// prompt starts a turn. Newer versions put the text of a skill in the place of the human's /name.
func (q *qwenSession) prompt(text string) {
	if !strings.HasPrefix(text, prompts.SkillBody) {
		q.Human(text)
		if strings.Contains(text, "\n\n/") && qwenCommand().MatchString(text) {
			q.Run.AddGap(transcripts.FactSkills, "A prompt ends in a slash command, and the log does not say whether that loaded a skill.")
		}
		return
	}
	skill := prompts.SkillOfBody(text)
	typed := "/" + skill
	if at := strings.LastIndex(text, "\n\n"+typed+" "); at >= 0 {
		typed, _, _ = strings.Cut(text[at:], "\n\nYour invocation arguments have been written")
	}
	q.Human(strings.TrimSpace(typed))
	q.Skill(skill)
}

func (q *qwenSession) user(line jsonindex.Value) {
	text := geminiTyped(line.At("message", "parts"))
	if text == "" {
		return
	}
	q.branches[line.Get("parentUuid").Text()] = q.Len()
	q.prompt(text)
	q.Clock.Prompt(q.Time)
	q.Working = true
}

func (q *qwenSession) assistant(line jsonindex.Value) {
	parts, usage := line.At("message", "parts"), line.Get("usageMetadata")
	q.SetModel(line.Get("model"))
	q.Say(pick.Text(parts, ""))
	q.Run.Failed, q.Working = transcripts.Known(false), false
	for part := range parts.Items() {
		if call := part.Get("functionCall"); call.IsSet() {
			q.Call(call.Get("id").Text(), call.Get("name").Text(), call.Get("args"))
			q.Working = true
		}
	}
	q.Replies++
	q.Spent.Add(line.Get("model").Text(), tokensWithin(usage, "promptTokenCount", "cachedContentTokenCount", "candidatesTokenCount", "totalTokenCount"))
	q.Clock.Work(q.Time)
}

func (q *qwenSession) toolResults(line jsonindex.Value) {
	status := line.At("toolCallResult", "status").Text()
	for part := range line.At("message", "parts").Items() {
		response := part.Get("functionResponse")
		if !response.IsSet() {
			continue
		}
		result := geminiResult(response.Get("name").Text(), part)
		result.Failed = result.Failed || status == "error" || status == "cancelled"
		result.Answer = strings.Join(pick.Column(line.At("toolCallResult", "resultDisplay", "answers"), "answer"), "\n")
		q.Worked(q.Result(response.Get("id").Text(), result))
	}
	q.Working = status != "cancelled"
}

func (q *qwenSession) telemetry(event jsonindex.Value) {
	// The main agent's prompts have ids such as SESSION########0, and a subagent's such as SESSION#NAME#0.
	// The subagents named "managed-" keep Qwen Code's own memory.
	prompt := event.Get("prompt_id").Text()
	delegated, chore := strings.Contains(prompt, "#") && !strings.Contains(prompt, "##"), strings.Contains(prompt, "#managed-")
	switch event.Get("event.name").Text() {
	case "qwen-code.api_response":
		spent := tokensWithin(event, "input_token_count", "cached_content_token_count", "output_token_count", "total_token_count")
		q.reported.Add(event.Get("model").Text(), spent)
		if delegated && !chore {
			q.reportedSteps++
		}
	case "qwen-code.api_error":
		if !delegated && q.Working && !strings.HasPrefix(prompt, "compress-") {
			q.Run.Failed = transcripts.Known(true)
		}
	case "qwen-code.tool_call":
		if delegated && !chore {
			q.Call("", event.Get("function_name").Text(), event.Get("function_args"))
			q.Latest().Subagent = true
			q.Settle(assemble.Result{Output: pick.Output(event.Get("error")), Failed: !event.Get("success").IsTrue()})
		}
	}
}

func (q *qwenSession) End() *transcripts.Run {
	if q.IsSilent() {
		return nil
	}
	if q.reported.Sum().Total() >= q.Spent.Sum().Total() {
		q.Spent = q.reported
	}
	q.Working, q.Replies = q.Working && !q.Run.Failed.Value, q.Replies+q.reportedSteps
	run := reader.ExpectSubagents(q.Conclude(), q.reportedSteps, transcripts.SubagentFacts, reader.UnshownSubagent)
	return doubtExitCodes(run, true)
}
