package page

import (
	"encoding/json"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/rescore/rescore/cmd/rescore/internal/reports/page/markup"
	"github.com/rescore/rescore/engine"
	"github.com/rescore/rescore/internal/iterations"
	"github.com/rescore/rescore/internal/lists"
	"github.com/rescore/rescore/transcripts"
)

const (
	// longestDiff is the most bytes shown of what changed in one text.
	longestDiff = 64 << 10
	// mostBefore is how many iterations back a case is looked for, so that the cost stays linear in their number.
	mostBefore = 100
)

// change is what became of the replies, or of one file, since the iteration before. assets/types.js describes its JSON.
type change struct {
	Title string `json:"title"`
	// State is "changed", "added", "removed", "same text" or "not compared".
	State string   `json:"state"`
	Diff  *passage `json:"diff,omitempty"`
}

// runsBefore pairs each listed run with one of its case in the nearest earlier iteration that has the case, by their
// indexes. It prefers the same arm, then an arm of the same role, and then the same repeat.
func runsBefore(results *engine.Results, listed []*engine.Run) map[int]int {
	type kin struct{ iteration, name, arm, role, repeat string }
	kinOf := func(run *engine.Run, iteration string) []kin {
		name, role := run.Case, strconv.FormatBool(results.Arms.IsBaseline(run.Arm))
		return []kin{
			{iteration, name, run.Arm, "", run.Repeat}, {iteration, name, run.Arm, "", ""},
			{iteration, name, "", role, run.Repeat}, {iteration, name, "", role, ""}, {iteration, name, "", "", ""},
		}
	}
	firsts := map[kin]int{} // It counts from 1.
	for i, run := range slices.Backward(listed) {
		for _, k := range kinOf(run, run.Iteration) {
			firsts[k] = i + 1
		}
	}
	var labels []string
	earlier := map[string][]string{}
	for _, iteration := range engine.Iterations(listed) {
		earlier[iteration.Label] = iterations.Before(iteration.Label, labels[max(0, len(labels)-mostBefore):])
		labels = append(labels, iteration.Label)
	}
	before := map[int]int{}
	for i, run := range listed {
		for _, label := range earlier[run.Iteration] {
			kins := kinOf(run, label)
			if nearest := slices.IndexFunc(kins, func(k kin) bool { return firsts[k] > 0 }); nearest >= 0 {
				before[i] = firsts[kins[nearest]] - 1
				break
			}
		}
	}
	return before
}

// changesBetween compares two conversations as the page holds them, so their credentials are masked already.
func changesBetween(before, now json.RawMessage) json.RawMessage {
	was, is := versionOf(before), versionOf(now)
	changes := []change{compareTexts("Replies", was.replies, is.replies)}
	names := slices.AppendSeq(slices.Collect(maps.Keys(was.files)), maps.Keys(is.files))
	slices.SortFunc(names, transcripts.CompareNames)
	for _, name := range slices.Compact(names) {
		old, existed := was.files[name]
		text, exists := is.files[name]
		switch {
		case existed && exists:
			changes = append(changes, compareTexts(name, old, text))
		case exists && was.hasAllFiles:
			changes = append(changes, change{Title: name, State: "added"})
		case existed && is.hasAllFiles:
			changes = append(changes, change{Title: name, State: "removed"})
		}
	}
	if was.replies != nil && is.replies != nil && *was.replies+*is.replies == "" {
		changes = changes[1:]
	}
	return encode(changes)
}

func compareTexts(title string, before, now *string) change {
	switch {
	case before == nil || now == nil:
		return change{Title: title, State: "not compared"}
	case *before == *now:
		return change{Title: title, State: "same text"}
	}
	diff := newPassage(transcripts.Plain(lineDiff(*before, *now)), 1, nil)
	diff.show(longestDiff)
	return change{title, "changed", diff}
}

// version is the texts of a run. One is nil where the page does not hold all of it.
type version struct {
	replies     *string
	files       map[string]*string
	hasAllFiles bool
}

func versionOf(encoded json.RawMessage) version {
	var shown conversation
	_ = json.Unmarshal(encoded, &shown) // This package wrote it.
	v := version{files: map[string]*string{}, hasAllFiles: shown.Unsure == "" && !slices.Contains(shown.Unrecorded, "files")}
	var replies []string
	hasAllReplies := true
	for _, e := range shown.Entries {
		if e.Kind == kindReply || e.Kind == kindAsk || e.Kind == kindGap {
			if hasAllReplies = hasAllReplies && e.Text.isWhole(); hasAllReplies {
				replies = append(replies, e.Text.Text)
			}
		}
	}
	if hasAllReplies {
		v.replies = new(strings.Join(replies, "\n\n"))
	}
	// Each run may have worked in a folder of its own, so a file goes by its name wherever that tells it from the others.
	nameOf := func(e *entry) string { return path.Base(strings.ReplaceAll(e.Title, `\`, "/")) }
	uses := lists.Counts(shown.Files, nameOf)
	for _, e := range shown.Files {
		name := nameOf(e)
		if uses[name] > 1 {
			name = e.Title
		}
		switch isFinal := e.Exact || e.Stored; {
		case e.Kind == kindGap:
			v.hasAllFiles = false
		case e.Kind != kindFile:
		case !e.Text.isWhole() || !isFinal:
			v.files[name] = nil
		case !e.Exact && e.Text.Tree != nil: // A workbook's text has neither its formats nor its formulas.
			v.files[name] = new(markup.Shown(e.Text.Text, e.Text.Tree))
		default:
			v.files[name] = &e.Text.Text
		}
	}
	return v
}
