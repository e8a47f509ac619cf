package reader

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/rescore/rescore/transcripts"
	"github.com/rescore/rescore/transcripts/internal/formats/kin"
	"github.com/rescore/rescore/transcripts/internal/jsonindex"
	"github.com/rescore/rescore/transcripts/internal/records"
	"github.com/rescore/rescore/transcripts/internal/storage"
)

// Input is one file to read, and how.
type Input struct {
	// Path is absolute, and empty for text that is no file. Source is its name in positions.
	Path, Source string
	// Named is set for a file that the user asked for, which is never passed over in silence.
	Named bool
	// RowsOnly skips a file that is a log, for a shard that it does not belong to.
	RowsOnly bool
	Fields   Fields
	Roles    map[string]string
	// FS holds the file and its side files. Nil means the disk.
	FS *storage.FS
	// Kin finds related files. It is nil for text that is no file.
	Kin *kin.Files
	// Apart is set where a subagent's log is wanted as a run of its own.
	Apart bool
	// AmidWarnings is set for a log in which a line of plain text is no damage.
	AmidWarnings bool
	// Feed gives the records of another file to a reader. It is set when the file is opened.
	Feed func(other *Input, into LogReader)
}

// Fields are gjson paths that say where a run's parts are in JSON of any other shape.
type Fields struct {
	Runs, Messages, Prompt, Answer, Case, Arm, Repeat, Score, Tokens, Seconds string
}

// At returns the position of a line.
func (in *Input) At(line int) transcripts.Position {
	return transcripts.Position{Source: in.Source, Line: line}
}

// Problem makes a problem at a line. Its message gives the cause and what to do.
func (in *Input) Problem(line int, format string, args ...any) transcripts.Problem {
	return transcripts.Problem{Position: in.At(line), Message: fmt.Sprintf(format, args...)}
}

// HoldsNoRuns is the problem of a file that has the frame of the format that it is given, and nothing in it.
const HoldsNoRuns = "this %s file holds no runs; record it again with them, or remove it"

// Related returns the input for another file of the same run.
func (in *Input) Related(path string) *Input {
	other := *in
	source, _ := filepath.Rel(in.Kin.Root, path)
	other.Path, other.Source = path, filepath.ToSlash(source)
	return &other
}

// Parse validates a record, or says what is wrong with it and what to do.
func (in *Input) Parse(onto *jsonindex.Index, record records.Record) (jsonindex.Value, *transcripts.Problem) {
	if record.Err != nil {
		return jsonindex.Value{}, new(in.Problem(record.Line, "cannot be read: %s", records.Cause(record.Err)))
	}
	v, err := onto.Parse(record.Text, record.Line)
	if err == nil {
		return v, nil
	}
	fault, _ := errors.AsType[*jsonindex.Error](err)
	advice := "mend or remove the record"
	switch {
	case fault.Limit:
		return v, new(in.Problem(record.Line, "the record is refused: %v; split or remove it", err))
	case fault.Cut && record.Last:
		return v, new(in.Problem(fault.Line, "the last record is half-written: the file is cut short or still being written"))
	case fault.Encoding:
		advice = "save the file as UTF-8"
	}
	return v, new(in.Problem(fault.Line, "not valid JSON: %v; %s", err, advice))
}

// The roles that a speaker can have.
const (
	UserRole      = "user"
	AssistantRole = "assistant"
	SystemRole    = "system"
	ToolRole      = "tool"
	// CallRole is ShareGPT's speaker of tool calls.
	CallRole = "function_call"
)

// Role maps a speaker's name to a role, or to "" where neither the user nor custom gives it one.
func (in *Input) Role(name string) string {
	if role, ok := in.Roles[name]; ok {
		return role
	}
	if name == UserRole || name == AssistantRole || name == ToolRole {
		return name
	}
	switch strings.ToLower(name) {
	case "user", "human":
		return UserRole
	case "assistant", "gpt", "ai", "model", "bot", "agent", "chatgpt":
		return AssistantRole
	case "system", "developer":
		return SystemRole
	case "tool", "function", "observation", "tool_response", "function_response", "ipython":
		return ToolRole
	case "function_call", "tool_call":
		return CallRole
	}
	return ""
}
