// Package formats recognises recordings by their content and reads them as runs. A format is one reader and one row
// of the table.
//
// Start with table.go, then [Reader], which takes a file to its format, and sharegpt.go, the shortest reader.
package formats

import (
	"slices"
	"sync"

	"github.com/rescore/rescore/transcripts"
	"github.com/rescore/rescore/transcripts/internal/jsonindex"
	"github.com/rescore/rescore/transcripts/internal/storage"
)

// format is a row of the table. A JSON format sets matches, and then says how its records stand to its runs: log if
// many records make one run, row if each is a run, and container if one holds many. Any other format sets whole.
type format struct {
	name string
	// detail says how much the format keeps, for choosing among several recordings of one run.
	detail detail

	// matches is shown a file's first records until it, or that of another format, is satisfied.
	matches func(record jsonindex.Value) bool
	// log starts a reader of records that only make a run together.
	log func(in *Input) logReader
	// row reads a record that is a run. Beside log, it serves for such a record among the rows of another format.
	row rowReader
	// container lists the runs inside a record.
	container func(in *Input, record jsonindex.Value) []row
	// arrayIsRow is set where a top-level array of the records that match is itself a row of some format.
	arrayIsRow bool

	// whole examines a file that is not made of JSON records. It returns the function that reads the file, or nil if
	// the file is of another format. It sets f.fault where the file seems to be of this format and cannot be read.
	whole func(f *file) (read func())

	// folder is set where a whole folder can be one run. It is given the names of the folder's entries, and returns
	// the file that stands for the run, or "".
	folder func(fsys *storage.FS, dir string, names []string) string
}

// detail orders formats by how much they say about a run. The zero value is a recording with turns and calls.
type detail int

const (
	// textOnly is a dialogue with no calls and no numbers.
	textOnly detail = iota - 2
	// summaryOnly is an answer and totals.
	summaryOnly
	_
	// fullLog is an agent's own log, which has the prompts and times that its stream lacks.
	fullLog
)

// allFormats is filled on first use, because the readers in it refer back to it to recognise related files.
var allFormats struct {
	once sync.Once
	rows []format
}

// table returns the formats in the order of recognition: the first match wins.
func table() []format {
	allFormats.once.Do(func() {
		allFormats.rows = slices.Concat(harnessFormats(), agentFormats(), generalFormats())
	})
	return allFormats.rows
}

// harnessFormats are written by evaluation tools.
func harnessFormats() []format {
	return []format{
		{name: inspectFormat, whole: openInspectZip},
		{name: inspectFormat, matches: isInspect, container: inspectSamples},
		{name: atifFormat, matches: isATIF, row: readATIF},
		{name: "harbor-trial", matches: isHarborTrial, row: readHarborTrial, folder: harborTrialFile},
		{name: "tau2-bench", matches: isTau2, container: tau2Simulations},
		{name: "tau2-bench", matches: isTau2Simulation, row: readTau2Simulation},
		{name: "tau-bench", matches: isTau, row: readTau},
		{name: triggerFormat, matches: isTriggerResults, container: triggerRuns},
		{name: triggerFormat, matches: isTriggerLoop, container: triggerLoopRuns},
		{name: "plugin-eval", matches: isPluginEval, container: pluginEvalRuns, detail: summaryOnly},
		{name: promptfooFormat, matches: isPromptfoo, container: promptfooResults},
		{name: promptfooFormat, matches: isPromptfooRow, log: gather(promptfooFormat, promptfooLines), row: readPromptfooRow},
	}
}

// agentFormats are the logs and streams of coding agents. Claude Code's come late, because others imitate its records.
func agentFormats() []format {
	return []format{
		{name: "gemini-session", matches: isGeminiSession, log: newGeminiSession, detail: fullLog},
		{name: "gemini-stream", matches: isGeminiStream, log: newGeminiStream},
		{name: "gemini-json", matches: isGeminiJSON, row: readGeminiJSON, detail: summaryOnly},
		{name: "copilot-session", matches: isCopilotSession, log: newCopilotSession, detail: fullLog},
		{name: "copilot-stream", matches: isCopilotStream, log: newCopilotStream},
		{name: "opencode-export", matches: isOpenCodeExport, log: newOpenCodeExport, detail: fullLog},
		{name: "opencode-stream", matches: isOpenCodeStream, log: newOpenCodeStream},
		{name: "qwen-session", matches: isQwenSession, log: newQwenSession, detail: fullLog},
		{name: "qwen-stream", matches: isQwenStream, log: newQwenStream},
		{name: "claude-session", matches: isClaudeSession, log: newClaudeSession, detail: fullLog},
		{name: "claude-session", whole: skipClaudeSideFile},
		{name: claudeJSON, matches: isClaudeResult, log: newClaudeStream, detail: summaryOnly},
		{name: "claude-stream", matches: isClaudeStream, log: newClaudeStream},
		{name: "codex-exec", matches: isCodexExec, log: newCodexExec},
		{name: "codex-rollout", matches: isCodexRollout, log: newCodexRollout, detail: fullLog},
	}
}

// generalFormats come last, because the other formats borrow their shapes.
func generalFormats() []format {
	return []format{
		{name: "sharegpt", matches: isShareGPT, row: readShareGPT},
		{name: "http-pairs", matches: isHTTPPair, log: newHTTPPairs},
		{name: responsesFormat, matches: isResponses, row: readExchange},
		{name: chatFormat, matches: isChat, row: readExchange},
		{name: chatFormat, matches: isBareMessage, log: newMessageLines, arrayIsRow: true},
		{name: otelFormat, matches: isOTel, log: gather(otelFormat, otelTraces)},
		{name: csvFormat, whole: openCSV, detail: textOnly},
		{name: pastedFormat, whole: openPasted, detail: textOnly},
	}
}

// recognise returns the first JSON format that a record matches, or nil.
func recognise(formats []format, record jsonindex.Value) *format {
	for i := range formats {
		if matches := formats[i].matches; matches != nil && matches(record) {
			return &formats[i]
		}
	}
	return nil
}

// Damaged is what Sniff calls a file that should be a recording and cannot be read.
const Damaged = "damaged"

// Rank orders the recordings that a harness may keep of one run, by the name that Sniff gave: the higher says more.
// It is 0 for what is no recording, and otherwise from 1 to 4.
func Rank(name string) int {
	if name == "" || name == Damaged {
		return 0
	}
	var kept detail
	if i := slices.IndexFunc(table(), func(f format) bool { return f.name == name }); i >= 0 {
		kept = table()[i].detail
	}
	return int(kept-textOnly) + 1
}

// IsAgentLog reports whether the format that Sniff named is one that a coding agent writes of its own work.
func IsAgentLog(name string) bool {
	return slices.ContainsFunc(agentFormats(), func(f format) bool { return f.name == name })
}

// FolderRun returns the one file to read if some format says that a folder is a single run, whose other logs tell the
// same run again. Otherwise it returns "". Names are those of the folder's files and subfolders. A nil fsys is the disk.
func FolderRun(fsys *storage.FS, dir string, names []string) string {
	formats := table()
	for i := range formats {
		if folder := formats[i].folder; folder != nil {
			if file := folder(fsys, dir, names); file != "" {
				return file
			}
		}
	}
	return ""
}

func known[T any](value T) transcripts.Maybe[T] { return transcripts.Known(value) }

func maybe[T any](value T, ok bool) transcripts.Maybe[T] {
	return transcripts.Maybe[T]{Value: value, Known: ok}
}
