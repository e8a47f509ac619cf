// Package formats recognises recordings by their content and reads them as runs.
//
// A format is one reader, written against package reader, and one row of the table in this file. The readers are in
// families: agents, evaltools, traces, apps, apis and text. They share packages chat, meter, pick, prompts and kin.
// [Reader] takes a file to its format, and apis/sharegpt.go is the shortest reader.
package formats

import (
	"path/filepath"
	"slices"

	"github.com/rescore/rescore/internal/lists"
	"github.com/rescore/rescore/transcripts/internal/formats/agents/claude"
	"github.com/rescore/rescore/transcripts/internal/formats/agents/codex"
	"github.com/rescore/rescore/transcripts/internal/formats/agents/copilot"
	"github.com/rescore/rescore/transcripts/internal/formats/agents/cursor"
	"github.com/rescore/rescore/transcripts/internal/formats/agents/gemini"
	"github.com/rescore/rescore/transcripts/internal/formats/agents/opencode"
	"github.com/rescore/rescore/transcripts/internal/formats/apis"
	"github.com/rescore/rescore/transcripts/internal/formats/apps"
	"github.com/rescore/rescore/transcripts/internal/formats/evaltools/harbor"
	"github.com/rescore/rescore/transcripts/internal/formats/evaltools/inspect"
	"github.com/rescore/rescore/transcripts/internal/formats/evaltools/promptfoo"
	"github.com/rescore/rescore/transcripts/internal/formats/evaltools/skilltests"
	"github.com/rescore/rescore/transcripts/internal/formats/evaltools/tau"
	"github.com/rescore/rescore/transcripts/internal/formats/kin"
	"github.com/rescore/rescore/transcripts/internal/formats/reader"
	"github.com/rescore/rescore/transcripts/internal/formats/text/pasted"
	"github.com/rescore/rescore/transcripts/internal/formats/text/tables"
	"github.com/rescore/rescore/transcripts/internal/formats/traces"
	"github.com/rescore/rescore/transcripts/internal/jsonindex"
	"github.com/rescore/rescore/transcripts/internal/storage"
)

// table has the formats in the order of recognition: the first match wins.
var table = slices.Concat(toolFormats, agentFormats, generalFormats)

// toolFormats are written by evaluation tools.
var toolFormats = []reader.Format{
	inspect.Zip, inspect.JSON, harbor.ATIF, harbor.Trial(agentFormats), tau.Results2, tau.Simulation2, tau.Results,
	skilltests.Trigger, skilltests.PluginEval, promptfoo.Results, promptfoo.Lines,
}

// agentFormats are the logs and streams of coding agents. Claude Code's come late, because others imitate its records.
var agentFormats = []reader.Format{
	gemini.Session, gemini.Stream, gemini.JSON, copilot.Session, copilot.Stream, opencode.Export, opencode.Stream,
	gemini.QwenSession, gemini.QwenStream, cursor.Transcript, cursor.Stream, cursor.JSON,
	claude.Session, claude.SideFile, claude.JSON, claude.Stream, codex.Exec, codex.Rollout,
}

// generalFormats come last, because the other formats borrow their shapes.
var generalFormats = []reader.Format{
	apps.Claude, apps.ChatGPT, apps.Wrapped,
	apis.ShareGPT, apis.HTTPPairs, apis.Responses, apis.Chat, apis.MessageLines, traces.OTel, tables.CSV, pasted.Chat,
}

// The rest of the program needs only this package to read a file.
type (
	// Input is one file to read, and how.
	Input = reader.Input
	// Fields say where a run's parts are in JSON of any other shape.
	Fields = reader.Fields
	// Kin finds the files that make one run together.
	Kin = kin.Files
)

// Unpacked returns a file's name without the extension that a compressor added.
func Unpacked(name string) string { return kin.Unpacked(name) }

// unrecognised stands for the format of what no format takes.
var unrecognised = new(reader.Format)

// recognise returns the first JSON format that a record matches.
func recognise(formats []reader.Format, record jsonindex.Value) *reader.Format {
	for i := range formats {
		if matches := formats[i].Matches; matches != nil && matches(record) {
			return &formats[i]
		}
	}
	return unrecognised
}

// Damaged is what Sniff calls a file that should be a recording and cannot be read.
const Damaged = "damaged"

// Rank orders the recordings that a harness may keep of one run, by the name that Sniff gave: the higher says more.
// It is 0 for what is no recording, and otherwise from 1 to 4.
func Rank(name string) int {
	if name == "" || name == Damaged {
		return 0
	}
	var kept reader.Detail
	if i := slices.IndexFunc(table, func(f reader.Format) bool { return f.Name == name }); i >= 0 {
		kept = table[i].Detail
	}
	return int(kept-reader.TextOnly) + 1
}

// IsAgentLog reports whether the format that Sniff named is one that a coding agent writes of its own work.
func IsAgentLog(name string) bool {
	return slices.ContainsFunc(agentFormats, func(f reader.Format) bool { return f.Name == name })
}

// FolderRun returns the one file to read if a folder is a single run, whose other logs tell the
// same run again. Otherwise it returns "". Names are those of the folder's files and subfolders. A nil fsys is the disk.
func FolderRun(fsys *storage.FS, dir string, names []string) string {
	return harbor.TrialFile(fsys, dir, names)
}

// ExportFiles returns the files to read if a folder is the export of an account of claude.ai or ChatGPT, whose other
// files are uploads and settings. Otherwise it returns nil. Names are those of the folder's entries.
func ExportFiles(fsys *storage.FS, dir string, names []string) []string {
	paths := lists.Map(apps.ConversationsAmong(names), func(name string) string { return filepath.Join(dir, name) })
	isChats := func(path string) bool {
		format := Sniff(&Input{Path: path, Source: filepath.Base(path), FS: fsys})
		return format == apps.Claude.Name || format == apps.ChatGPT.Name
	}
	if !slices.ContainsFunc(paths, isChats) {
		return nil
	}
	return paths
}
