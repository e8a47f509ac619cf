package archive

import (
	"path"
	"slices"
	"strings"

	"github.com/rescore/rescore/internal/lists"
	"github.com/rescore/rescore/transcripts"
	"github.com/rescore/rescore/transcripts/internal/formats"
	"github.com/rescore/rescore/transcripts/internal/workspace/names"
)

// sideWords mark the files that people and harnesses keep beside their recordings.
var sideWords = []string{
	"config", "tsconfig", "settings", "package", "lock", "manifest", "schema", "index", "meta", "metadata", "metrics", "stats", "summary",
	"report", "results", "score", "scores", "benchmark", "history", "cases", "evals", "queries", "prompts", "tasks", "data", "dataset",
}

// unreadAmongLogs reports the files that no reader knew, and that lie among recordings and are named like them.
// Passing over such a file would drop a run from the count.
func (s *scan) unreadAmongLogs() (problems []transcripts.Problem) {
	// lead is by how many the recordings outnumber the other files of one folder and extension.
	lead, patterns := map[string]int{}, map[string]bool{}
	for _, source := range lists.Without(s.sources, (*source).HasParts) {
		if kind, pattern := likenessOf(source.name()); source.passedOver {
			lead[kind]--
		} else if source.Recording != "" {
			lead[kind]++
			patterns[pattern] = true
		}
	}
	for _, source := range lists.Where(s.sources, func(source *source) bool { return source.passedOver }) {
		kind, pattern := likenessOf(source.name())
		isLikeMost := lead[kind] >= 0 && mayBeLog(path.Base(source.name()))
		if (patterns[pattern] || isLikeMost) && !s.recordsNoAttempt(source) {
			source.passedOver, source.problems = false, 1
			problems = append(problems, transcripts.Problem{Position: source.Position,
				Message: "it lies among recordings, but is in no known format; name it as the PATH to see why, or move it elsewhere"})
		}
	}
	return problems
}

// recordsNoAttempt reports a file that is understood to hold no run: an idle session, Claude Code's titles, snapshots
// and journals of subagents, the requests of a batch, or the trace of a program that called no model.
func (s *scan) recordsNoAttempt(from *source) bool {
	if strings.Contains("/"+from.name(), "/subagents/") {
		return true
	}
	text, _ := s.disk.ReadText(from.Recording)
	marks := []string{`"type":"summary"`, `"file-history-snapshot"`, `"customTitle"`, `"custom_id"`, `"span_id"`, `"spanId"`}
	return slices.ContainsFunc(marks, func(mark string) bool { return strings.Contains(text, mark) }) ||
		s.survey.Sniff(from.Recording) != ""
}

// likenessOf returns what is equal for the files of one folder that have one extension, and for those that differ only
// in their numbers.
func likenessOf(name string) (kind, pattern string) {
	dir, base := path.Split(strings.ToLower(formats.Unpacked(name)))
	isDigit := func(r rune) bool { return '0' <= r && r <= '9' }
	return dir + path.Ext(base), dir + strings.Join(strings.FieldsFunc("/"+base, isDigit), "0")
}

func mayBeLog(name string) bool {
	return names.IsJSON(name) && name[0] != '.' && !names.HasWord(name, sideWords...)
}
