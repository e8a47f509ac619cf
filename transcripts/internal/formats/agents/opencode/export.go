// Package opencode reads the exports and streams of OpenCode.
package opencode

import (
	"cmp"
	"path/filepath"
	"strings"

	"github.com/rescore/rescore/internal/lazy"
	"github.com/rescore/rescore/transcripts"
	"github.com/rescore/rescore/transcripts/internal/formats/kin"
	"github.com/rescore/rescore/transcripts/internal/formats/pick"
	"github.com/rescore/rescore/transcripts/internal/formats/reader"
	"github.com/rescore/rescore/transcripts/internal/jsonindex"
)

// Export is what `opencode export` prints.
var Export = reader.Format{Name: "opencode-export", Matches: isExport, Log: newExportLog, Detail: reader.FullLog}

// exportLog reads what `opencode export` prints, or the bare list of messages that OpenCode's server gives.
// A subagent is a session of its own, and is found if it was exported into the same folder.
type exportLog struct {
	partLog
	// children are the sessions that its calls started.
	children []string
	// undoneFrom is the first message that the human has undone, and undone is set once that is reached.
	undoneFrom string
	undone     bool
	// byHuman is set while the assistant's messages only hold a command that the human ran.
	byHuman bool
	// headless is set for a session that `opencode run` started, which is one that may ask no questions.
	headless bool
}

func isExport(v jsonindex.Value) bool {
	info := v.Get("info")
	isMessage := v.Has("parts") && info.Has("role", "sessionID")
	isSession := v.Get("messages").IsArray() && strings.HasPrefix(info.Get("id").Text(), "ses_")
	return isMessage || isSession
}

func newExportLog(in *reader.Input) reader.LogReader {
	return &exportLog{partLog: partLog{LogDraft: reader.NewLogDraft(in, "opencode-export")}}
}

func sessionOf(v jsonindex.Value) string { return v.Get("info").Any("sessionID", "id").Text() }

// kinship indexes every export by its own id, since a call names the session that it started.
var kinship = kin.Rules{Agent: "opencode", Identify: func(_ string, first jsonindex.Value) (id, parent string) { return sessionOf(first), "" }}

// exportsOf returns the files beside this one that hold a session.
func exportsOf(k *kin.Files, path, session string) []string {
	if session == "" {
		return nil
	}
	return k.Index(kinship, filepath.Dir(path), "").Sessions[session]
}

func (o *exportLog) OpensAnother(v jsonindex.Value) bool {
	isOther := v.Has("messages") || sessionOf(v) != o.Session
	return o.Session != "" && !o.Nested && isExport(v) && isOther
}

func (o *exportLog) Add(record jsonindex.Value) {
	if !isExport(record) {
		return
	}
	if o.Session = sessionOf(record); record.Has("parts") {
		o.message(record)
		return
	}
	info := record.Get("info")
	o.Run.Dir, o.undoneFrom = info.Get("directory").Text(), info.At("revert", "messageID").Text()
	for rule := range info.Get("permission").Items() {
		o.headless = o.headless || rule.Get("permission").Text() == "question" && rule.Get("action").Text() == "deny"
	}
	o.BelongsElsewhere = !o.Nested && o.In.Kin.Reads(exportsOf(o.In.Kin, o.In.Path, info.Get("parentID").Text())...)
	for message := range record.Get("messages").Items() {
		o.message(message)
	}
}

func (o *exportLog) message(message jsonindex.Value) {
	info, parts := message.Get("info"), message.Get("parts")
	o.At.Line, o.Time = message.Line(), epochMillis(info.At("time", "created"))
	o.undone = o.undone || o.undoneFrom != "" && info.Get("id").Text() == o.undoneFrom
	switch role := info.Get("role").Text(); {
	case role == "user" && !o.undone:
		o.user(parts)
	case role == "assistant" && !o.byHuman:
		o.assistant(info, parts)
	}
}

func (o *exportLog) user(parts jsonindex.Value) {
	var texts []string
	attached := false
	o.byHuman = false
	for part := range parts.Items() {
		switch kind := part.Get("type").Text(); {
		case kind == "text" && isSpeech(part):
			texts = append(texts, part.Get("text").Text())
		case kind == "text":
			o.byHuman = o.byHuman || part.Get("text").Text() == "The following tool was executed by the user"
		case kind == "subtask":
			texts = append(texts, part.Get("prompt").Text())
		case kind == "file":
			attached = true
		}
	}
	if len(texts) > 0 || attached {
		o.prompt(strings.Join(texts, "\n"))
		o.Clock.Prompt(o.Time)
	} else {
		o.Clock.Wait(o.Time)
	}
	o.Working = !o.byHuman
}

// skillFooter ends the text of a skill, which OpenCode puts in the place of the human's /name.
var skillFooter = lazy.Regexp(`(?s)\nBase directory for this skill: [^\n]*[/\\]([^/\\\n]+)\nRelative paths in this skill[^\n]*(.*)$`)

// prompt gives back the words that the human typed, where OpenCode has rewritten them.
func (o *exportLog) prompt(text string) {
	typed := skillFooter().FindStringSubmatch(text)
	if typed == nil {
		o.Human(o.unquoted(text))
		return
	}
	skill, arguments := typed[1], o.unquoted(strings.TrimSpace(typed[2]))
	o.Human(strings.TrimSpace("/" + skill + " " + arguments))
	o.Skill(skill)
}

// unquoted takes off the quotes that `opencode run` puts around an argument that has a space in it.
func (o *exportLog) unquoted(text string) string {
	if !o.headless || !strings.Contains(text, " ") || !strings.HasPrefix(text, `"`) || !strings.HasSuffix(text, `"`) {
		return text
	}
	inside := text[1 : len(text)-1]
	if strings.Count(inside, `"`) != strings.Count(inside, `\"`) { // There were several arguments.
		return text
	}
	return strings.ReplaceAll(inside, `\"`, `"`)
}

func (o *exportLog) assistant(info, parts jsonindex.Value) {
	model, steps := info.Get("modelID").Text(), o.Replies
	shown := !o.undone && !info.Get("summary").IsTrue()
	for part := range parts.Items() {
		if part.Get("type").Text() == "step-finish" {
			o.step(model, part)
		} else if shown {
			o.part(part)
		}
		if child := part.At("state", "metadata", "sessionId").Text(); child != "" && part.Get("tool").Text() == "task" {
			o.children = append(o.children, child)
		}
	}
	if o.Replies == steps && pick.Count(info.At("tokens", "output")) > 0 {
		o.step(model, info)
	}
	if o.undone {
		return
	}
	if shown {
		o.SetModel(info.Get("modelID"))
	}
	o.Run.Dir = cmp.Or(o.Run.Dir, info.At("path", "cwd").Text())
	completed, failure := epochMillis(info.At("time", "completed")), info.Get("error")
	o.Clock.Work(completed)
	o.Run.Failed = transcripts.Known(failure.IsSet() && failure.Get("name").Text() != "MessageAbortedError")
	o.Working = !failure.IsSet() && (completed == 0 || info.Get("finish").Text() == "tool-calls")
}

// adoptChildren reads the sessions of the subagents, and theirs in turn. Seen holds the sessions that are counted.
func (o *exportLog) adoptChildren(seen map[string]bool, depth int) {
	for _, session := range o.children {
		if seen[session] {
			continue
		}
		seen[session] = true
		files := exportsOf(o.In.Kin, o.In.Path, session)
		if len(files) == 0 || depth == kin.MaxNesting {
			o.Run.AddGap(transcripts.SubagentFacts, "A subagent's session was not exported into the same folder, so its work is left out.")
			continue
		}
		child := newExportLog(o.In).(*exportLog)
		o.ReadRelated(files[0], child)
		child.adoptChildren(seen, depth+1)
		o.Adopt(child.Base())
		o.cost, o.unpriced = o.cost+child.cost, o.unpriced || child.unpriced
	}
}

func (o *exportLog) End() *transcripts.Run {
	if o.IsSilent() {
		return nil
	}
	o.adoptChildren(map[string]bool{o.Session: true}, 0)
	return o.conclude(len(o.children))
}
