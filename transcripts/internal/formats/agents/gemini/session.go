// Package gemini reads the logs and streams of Gemini CLI, and those of its fork Qwen Code.
package gemini

import (
	"path/filepath"
	"strings"

	"github.com/rescore/rescore/transcripts"
	"github.com/rescore/rescore/transcripts/internal/assemble"
	"github.com/rescore/rescore/transcripts/internal/formats/kin"
	"github.com/rescore/rescore/transcripts/internal/formats/pick"
	"github.com/rescore/rescore/transcripts/internal/formats/prompts"
	"github.com/rescore/rescore/transcripts/internal/formats/reader"
	"github.com/rescore/rescore/transcripts/internal/jsonindex"
)

// Session is a chat that Gemini CLI saved.
var Session = reader.Format{Name: "gemini-session", Matches: isGeminiSession, Log: newGeminiSession, Detail: reader.FullLog}

// geminiSession reads Gemini CLI's chats: one object with all the messages, or a log of changes to them.
type geminiSession struct {
	reader.LogDraft
	history geminiHistory
}

func isGeminiSession(v jsonindex.Value) bool { return v.Has("sessionId", "projectHash") }

func newGeminiSession(in *reader.Input) reader.LogReader {
	return &geminiSession{LogDraft: reader.NewLogDraft(in, "gemini-session"), history: newGeminiHistory()}
}

func (g *geminiSession) OpensAnother(v jsonindex.Value) bool {
	return g.Session != "" && !g.Nested && isGeminiSession(v) && v.Get("sessionId").Text() != g.Session
}

func (g *geminiSession) Add(record jsonindex.Value) {
	switch {
	case isGeminiSession(record):
		g.Session = record.Get("sessionId").Text()
		g.BelongsElsewhere = !g.Nested && record.Get("kind").Text() == "subagent" && geminiParentIsRead(g.In.Kin, g.In.Path)
		for message := range record.Get("messages").Items() {
			g.history.put(message)
		}
	case record.Has("$rewindTo"):
		g.history.rewind(record.Get("$rewindTo").Text())
	case record.Has("$set"):
		g.history.replace(record.At("$set", "messages"))
	case record.Has("$patch"):
		// Its other changes mask or reshape old messages for the model, so the first copy is the true one.
		g.history.remove(record.At("$patch", "removeIds"))
	case record.Has("id"):
		g.history.put(record)
	}
}

// replay turns the messages into events.
func (g *geminiSession) replay() {
	var scratch jsonindex.Index
	messages := g.history.messages
	for i, entry := range messages {
		message, _ := scratch.Parse(entry.raw, entry.line)
		g.At.Line, g.Time = entry.line, pick.Millis(message.Get("timestamp"))
		switch entry.gist.kind {
		case "user":
			g.user(message, i+1 < len(messages) && messages[i+1].gist.kind == "gemini")
			if entry.unanswered {
				g.Run.Failed, g.Working = transcripts.Known(true), false
			}
		case "gemini":
			g.response(message, entry.gist.text)
		case "error":
			g.Run.Failed, g.Working = transcripts.Known(true), false
		case "info":
			g.Working = g.Working && !pick.StartsWith(entry.gist.text, "Request cancelled", "User cancelled", "A potential loop was detected")
		}
	}
}

func (g *geminiSession) user(message jsonindex.Value, answered bool) {
	content := message.Get("content")
	if content.First().Has("functionResponse") {
		return
	}
	text := geminiTyped(message.Get("displayContent").Or(content))
	command, _, _ := strings.Cut(text, " ")
	// A slash command that the model did not answer was one of the program's own.
	if isBuiltIn := !answered && strings.LastIndexByte(command, '/') == 0; isBuiltIn || text == "" {
		return
	}
	g.Human(text)
	g.Clock.Prompt(g.Time)
	g.Working = true
}

// notices open the parts that Gemini CLI and its forks add to a message.
var notices = []string{
	"<session_context>", "<hook_context>", "<system-reminder>", "<state_snapshot>", "<scratchpad>",
	"I ran the following shell command", "System: Please continue", "System: Potential loop detected",
	"This is the Gemini CLI. We are setting up the context", "Here is the user's editor context",
	"Here is a summary of changes in the user's editor context",
}

// geminiTyped returns what the human typed of a message.
func geminiTyped(content jsonindex.Value) string {
	var kept []string
	for _, part := range prompts.Parts(content) {
		if text := pick.PartText(part).Text(); !pick.StartsWith(strings.TrimSpace(text), notices...) {
			kept = append(kept, text)
		}
	}
	typed, _, _ := strings.Cut(strings.Join(kept, ""), "\n--- Content from referenced files ---")
	if strings.TrimSpace(typed) == "" {
		return ""
	}
	return typed
}

func (g *geminiSession) response(message jsonindex.Value, text string) {
	g.Run.Failed, g.Working = transcripts.Known(false), false
	g.SetModel(message.Get("model"))
	g.Say(text)
	g.Clock.Work(g.Time)
	for call := range message.Get("toolCalls").Items() {
		name, status := call.Get("name").Text(), call.Get("status").Text()
		g.Call("", name, call.Get("args"))
		if status == "success" || status == "error" || status == "cancelled" {
			result := geminiResult(name, call.Get("result").First().Or(call.Get("result")))
			result.Failed = result.Failed || status != "success"
			g.Settle(result)
		}
		// The model is not asked again once the human has cancelled its calls, or a subagent has handed in its work.
		g.Working = g.Working || status != "cancelled" && name != "complete_task"
		if ended := pick.Millis(call.Get("timestamp")); name == "ask_user" {
			g.Clock.Wait(ended)
		} else {
			g.Clock.Work(ended)
		}
	}
}

// geminiResult reads the part that gives the model a tool's result. A command that fails is no error to the tool.
func geminiResult(tool string, part jsonindex.Value) assemble.Result {
	response := part.At("functionResponse", "response")
	output := response.Any("output", "error").Or(response).Or(part)
	failed := response.Get("error").IsSet() || tool == "run_shell_command" && pick.ExitCodeAfter(output.Raw(), "Exit Code: ")
	return assemble.Result{Output: pick.Output(output), Failed: failed}
}

// meter counts the responses and what they used, and marks the run where that is not everything.
func (g *geminiSession) meter(othersAreMetered bool) {
	unmetered := false
	for _, response := range g.history.responses {
		g.Spent.Add(response.model, response.spent)
		g.Replies, unmetered = g.Replies+1, unmetered || response.spent.Total() == 0
	}
	if unmetered && (othersAreMetered || g.Spent.Sum().Recorded) {
		g.Run.AddGap(reader.SpendingFacts, reader.UnmeteredRequests)
	}
	if g.history.compacted {
		g.Run.AddGap(reader.SpendingFacts, reader.UnmeteredSummary)
	}
}

func (g *geminiSession) End() *transcripts.Run {
	if g.replay(); g.IsSilent() {
		return nil
	}
	g.meter(false)
	subagents := geminiSubagents(g.In.Kin, g.In.Path, g.Session)
	for _, path := range subagents {
		subagent := newGeminiSession(g.In).(*geminiSession)
		g.ReadRelated(path, subagent)
		subagent.replay()
		subagent.meter(g.Spent.Sum().Recorded)
		g.Adopt(subagent.Base())
	}
	return reader.ExpectSubagents(g.Conclude(), len(subagents), transcripts.SubagentFacts, reader.MissingSubagent)
}

// geminiKinship knows a subagent's log by its kind. It lies in a folder that is named for the session that started it.
var geminiKinship = kin.Rules{Agent: "gemini", Identify: func(path string, first jsonindex.Value) (id, parent string) {
	if first.Get("kind").Text() == "subagent" {
		parent = filepath.Base(filepath.Dir(path))
	}
	return first.Get("sessionId").Text(), parent
}}

// geminiSubagents returns the logs in the folder that is named for a session.
func geminiSubagents(k *kin.Files, path, session string) []string {
	if !k.List(filepath.Dir(path)).Folders[session] {
		return nil
	}
	return k.Index(geminiKinship, filepath.Join(filepath.Dir(path), session), "").Subagents[session]
}

func geminiParentIsRead(k *kin.Files, path string) bool {
	dir := filepath.Dir(path)
	return k.Reads(k.Index(geminiKinship, filepath.Dir(dir), "").Sessions[filepath.Base(dir)]...)
}
