// Package cursor reads the transcripts that Cursor keeps, and what its CLI prints.
package cursor

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rescore/rescore/internal/lazy"
	"github.com/rescore/rescore/transcripts"
	"github.com/rescore/rescore/transcripts/internal/formats/kin"
	"github.com/rescore/rescore/transcripts/internal/formats/pick"
	"github.com/rescore/rescore/transcripts/internal/formats/prompts"
	"github.com/rescore/rescore/transcripts/internal/formats/reader"
	"github.com/rescore/rescore/transcripts/internal/jsonindex"
)

// Transcript is a log under ~/.cursor/projects. It keeps what was said and called, and no result, time or usage.
var Transcript = reader.Format{Name: "cursor-transcript", Matches: isTranscript, Log: newTranscript}

type transcript struct {
	reader.LogDraft
	// showsCalls is set by a call or by the end of a turn. Older versions logged neither.
	showsCalls bool
	// asked is set after a structured question, whose answer is not logged.
	asked bool
	// tasks maps the prompt of each subagent to when it was started. A subagent's reader has its parent's.
	// Lines have no times, so their numbers stand in.
	tasks map[string]int64
}

func isTranscript(v jsonindex.Value) bool {
	return v.Get("role").IsString() && v.At("message", "content").IsArray() && !v.Any("type", "content").Exists()
}

func newTranscript(in *reader.Input) reader.LogReader {
	return &transcript{LogDraft: reader.NewLogDraft(in, "cursor-transcript"), tasks: map[string]int64{}}
}

func (t *transcript) Add(line jsonindex.Value) {
	if !t.Nested {
		t.Time = int64(len(t.Lines))
	}
	switch role, content := line.Get("role").Text(), line.At("message", "content"); {
	case line.Get("type").Text() == "turn_ended":
		t.Run.Failed, t.showsCalls, t.Working = transcripts.Known(line.Get("status").Text() == "error"), true, false
	case strings.HasPrefix(pick.Opening(content), "[Oversize transcript blob omitted"):
		t.Run.AddGap(transcripts.AllFacts, "Cursor left out a message for its size, with any calls that it had.")
	case role == reader.UserRole:
		t.user(pick.Text(content, "\n"))
	case role == reader.AssistantRole:
		t.assistant(content)
	}
}

var attachedSkill = lazy.Regexp(`(?m)^Skill Name: (\S+)\r?\nPath: `)

func (t *transcript) user(message string) {
	t.Working, t.asked = true, false
	typed, isHumans := prompts.Typed(message)
	context, query, hasQuery := strings.Cut(message, "<user_query>")
	if end := strings.LastIndex(query, "</user_query>"); hasQuery && end >= 0 {
		typed = strings.TrimSpace(query[:end])
		isHumans = !pick.StartsWith(typed, "The beginning of the above subagent result", "The above subagent result",
			"A subagent has completed", "The background shell command", "Briefly inform the user about the task result")
	}
	if t.Nested {
		t.Time = cmp.Or(t.tasks[typed], t.Time)
	}
	if isHumans && message != "" {
		t.Human(typed)
	}
	for _, skill := range attachedSkill().FindAllStringSubmatch(pick.Between(context, "manually_attached_skills"), -1) {
		t.Skill(skill[1])
	}
}

func (t *transcript) assistant(content jsonindex.Value) {
	if t.asked {
		t.UnrecordedHuman()
	}
	t.Run.Failed, t.Working, t.asked = transcripts.Known(false), false, false
	for block := range content.Items() {
		name, input := block.Get("name").Text(), block.Get("input")
		if block.Get("type").Text() != "tool_use" {
			// Cursor writes this word in the place of the model's thinking.
			t.Say(strings.TrimSpace(strings.TrimSuffix(pick.PartText(block).Text(), "[REDACTED]")))
			continue
		}
		if name == "CallMcpTool" && input.Has("server", "toolName") { // It has the name that the stream gives it.
			name, input = "mcp__"+input.Get("server").Text()+"__"+input.Get("toolName").Text(), input.Get("arguments")
		}
		t.Call("", name, input)
		t.Latest().OutcomeUnknown, t.Latest().OutputUnknown = true, true
		t.asked = t.asked || name == "AskQuestion"
		t.showsCalls, t.Working = true, !t.asked && name != "CreatePlan"
		if prompt := input.Get("prompt").Text(); prompt != "" && !t.Nested {
			t.tasks[strings.TrimSpace(prompt)] = t.Time
		}
		// Cursor gives the model the path of each skill, so reading it is loading it, though no result says so.
		file := strings.ReplaceAll(input.Get("path").Text(), `\`, "/")
		if isSkill := strings.Contains(file, "skills") && path.Base(file) == "SKILL.md"; isSkill && strings.HasPrefix(name, "Read") {
			t.Skill(path.Base(path.Dir(file)))
		}
	}
}

// subagentLogs returns the logs in the folder ID/subagents, for the log ID/ID.jsonl. One with that name too is a copy.
func subagentLogs(k *kin.Files, log string) []string {
	dir, name := filepath.Dir(log), filepath.Base(log)
	if filepath.Base(dir) != kin.Stem(name) {
		return nil
	}
	return slices.DeleteFunc(k.Below(filepath.Join(dir, kin.SubagentsFolder), 0), func(file string) bool {
		return filepath.Base(file) == name || filepath.Ext(file) != filepath.Ext(name)
	})
}

func parentIsRead(k *kin.Files, log string) bool {
	above := filepath.Dir(filepath.Dir(log))
	return filepath.Base(filepath.Dir(log)) == kin.SubagentsFolder &&
		k.Reads(filepath.Join(above, filepath.Base(above)+strings.TrimPrefix(filepath.Base(log), kin.Stem(filepath.Base(log)))))
}

// thoughtSummary matches the thinking, or its summary, that Cursor adds to a model's message with no mark.
var thoughtSummary = lazy.Regexp(`\*\*[A-Z][^*\n:]+\*\*\n\n(I[ '’]|The user |It seems |It looks like )` +
	`|(\A|\n\n)(The user (wants|asked|asks|said|just|is asking)|用户(想|要求|希望|询问|问))`)

func (t *transcript) End() *transcripts.Run {
	if t.BelongsElsewhere = parentIsRead(t.In.Kin, t.In.Path); t.BelongsElsewhere || t.IsSilent() {
		return nil
	}
	subagents := subagentLogs(t.In.Kin, t.In.Path)
	for _, log := range subagents {
		subagent := &transcript{LogDraft: reader.NewLogDraft(t.In, t.Run.Format), tasks: t.tasks}
		subagent.Time = t.Time
		t.ReadRelated(log, subagent)
		subagent.Working = false // Its work may well end in a call.
		t.Adopt(subagent.Base())
	}
	t.NoCalls, t.Uncounted = !t.showsCalls, true
	run := reader.ExpectSubagents(t.Conclude(), len(subagents), transcripts.SubagentFacts, reader.MissingSubagent)
	if thoughtSummary().MatchString(run.Answer.Value) {
		run.AddGap(transcripts.FactTurns, "The last message seems to hold a summary of the model's thinking, which Cursor does not set apart.")
	}
	return run
}
