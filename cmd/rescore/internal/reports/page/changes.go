package page

import (
	"encoding/json"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/rescore/rescore/engine"
	"github.com/rescore/rescore/internal/iterations"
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
	type kin struct {
		arm, repeat         string
		isBaseline, anyRole bool
	}
	kinOf := func(run *engine.Run) []kin {
		role := results.Arms.IsBaseline(run.Arm)
		return []kin{
			{arm: run.Arm, repeat: run.Repeat}, {arm: run.Arm}, {isBaseline: role, repeat: run.Repeat}, {isBaseline: role}, {anyRole: true},
		}
	}
	type round struct{ iteration, name string }
	firsts := map[round]map[kin]int{}
	for i, run := range slices.Backward(listed) {
		own := round{run.Iteration, run.Case}
		if firsts[own] == nil {
			firsts[own] = map[kin]int{}
		}
		for _, k := range kinOf(run) {
			firsts[own][k] = i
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
		labels := earlier[run.Iteration]
		nearest := slices.IndexFunc(labels, func(label string) bool { return firsts[round{label, run.Case}] != nil })
		if nearest < 0 {
			continue
		}
		for _, k := range slices.Backward(kinOf(run)) {
			if first, found := firsts[round{labels[nearest], run.Case}][k]; found {
				before[i] = first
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
	diff.limit = longestDiff
	return change{title, "changed", diff}
}

// version is the texts of a run. One is nil where the page does not hold all of it.
type version struct {
	replies     *string
	files       map[string]*string
	hasAllFiles bool
}

func versionOf(conversation json.RawMessage) version {
	type shownEntry struct {
		Kind          kind
		Title         string
		Text          *shownPassage
		Exact, Stored bool
	}
	var shown struct {
		Entries, Files []shownEntry
		Unrecorded     []string
		Unsure         string
	}
	_ = json.Unmarshal(conversation, &shown) // This package wrote it.
	isWhole := func(e shownEntry) bool { return e.Text != nil && e.Text.Before+e.Text.After == 0 }

	v := version{files: map[string]*string{}, hasAllFiles: shown.Unsure == "" && !slices.Contains(shown.Unrecorded, "files")}
	var replies []string
	hasAllReplies := true
	for _, e := range shown.Entries {
		if e.Kind == kindReply || e.Kind == kindAsk || e.Kind == kindGap {
			if hasAllReplies = hasAllReplies && isWhole(e); hasAllReplies {
				replies = append(replies, e.Text.Text)
			}
		}
	}
	if hasAllReplies {
		v.replies = new(strings.Join(replies, "\n\n"))
	}
	// Each run may have worked in a folder of its own, so a file goes by its name wherever that tells it from the others.
	nameOf := func(e shownEntry) string { return path.Base(strings.ReplaceAll(e.Title, `\`, "/")) }
	uses := map[string]int{}
	for _, e := range shown.Files {
		uses[nameOf(e)]++
	}
	for _, e := range shown.Files {
		name := nameOf(e)
		if uses[name] > 1 {
			name = e.Title
		}
		switch isFinal := e.Exact || e.Stored; {
		case e.Kind == kindGap:
			v.hasAllFiles = false
		case e.Kind != kindFile:
		case isWhole(e) && isFinal:
			v.files[name] = &e.Text.Text
		default:
			v.files[name] = nil
		}
	}
	return v
}
