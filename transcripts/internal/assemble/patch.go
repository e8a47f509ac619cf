package assemble

import (
	"slices"
	"strconv"
	"strings"

	"github.com/rescore/rescore/internal/lazy"
)

// The line that opens a patch, and the actions that open a file's part of it.
const (
	patchOpening                    = "*** Begin Patch"
	addFile, updateFile, deleteFile = "Add File", "Update File", "Delete File"
)

// fileChange is one file's part of an apply_patch.
type fileChange struct {
	action, path, moveTo string
	hunks                []hunk
	// added holds the lines that start with a plus, each with its line break.
	added []string
	// unread is set where the patch is too long for its lines to be kept.
	unread bool
}

const maxPatchLines = 1 << 18

// hunk replaces the lines before with the lines after, somewhere past the line that equals its anchor.
type hunk struct {
	anchor        string
	before, after []string
	atEnd         bool
	// line is where the lines before start, counted from 1, in a hunk of a unified diff. Otherwise it is 0.
	line int
}

func parsePatch(patch string) []fileChange {
	var changes []fileChange
	inFile, tooLong := false, strings.Count(patch, "\n") > maxPatchLines
	for line := range strings.Lines(patch) {
		line = strings.TrimRight(line, "\r\n")
		directive, isDirective := strings.CutPrefix(line, "*** ")
		if !isDirective {
			if inFile && !tooLong {
				changes[len(changes)-1].addLine(line)
			}
			continue
		}
		verb, name, _ := strings.Cut(directive, ": ")
		name = strings.TrimSpace(name)
		switch opens := verb == addFile || verb == updateFile || verb == deleteFile; {
		case opens && len(changes) <= maxFiles:
			changes, inFile = append(changes, fileChange{action: verb, path: name, unread: tooLong}), true
		case inFile && verb == "Move to":
			changes[len(changes)-1].moveTo = name
		case inFile && verb == "End of File":
			changes[len(changes)-1].lastHunk().atEnd = true
		default:
			inFile = false
		}
	}
	return changes
}

func (f *fileChange) lastHunk() *hunk {
	if len(f.hunks) == 0 {
		f.hunks = append(f.hunks, hunk{})
	}
	return &f.hunks[len(f.hunks)-1]
}

var unifiedHeader = lazy.Regexp(`^@@ -(\d+)(?:,\d+)? \+\d+(?:,\d+)? @@`)

func (f *fileChange) addLine(line string) {
	if anchor, ok := strings.CutPrefix(line, "@@"); ok {
		h := hunk{anchor: strings.TrimSpace(anchor)}
		if numbers := unifiedHeader().FindStringSubmatch(line); numbers != nil {
			h.line, _ = strconv.Atoi(numbers[1])
			h.anchor = ""
		}
		f.hunks = append(f.hunks, h)
		return
	}
	h := f.lastHunk()
	switch {
	case line == `\ No newline at end of file`:
	case strings.HasPrefix(line, "+"):
		h.after, f.added = append(h.after, line[1:]), append(f.added, line[1:]+"\n")
	case strings.HasPrefix(line, "-"):
		h.before = append(h.before, line[1:])
	default:
		line = strings.TrimPrefix(line, " ")
		h.before, h.after = append(h.before, line), append(h.after, line)
	}
}

// applyHunks reports false where a hunk fits nowhere, or the search would overspend.
func applyHunks(text string, hunks []hunk, spend *budget) (string, bool) {
	var lines, done, appended []string
	if text != "" {
		lines = strings.Split(strings.TrimSuffix(text, "\n"), "\n")
	}
	total := len(lines)
	for _, h := range hunks {
		if skip := h.line - 1 - (total - len(lines)); skip > 0 && skip <= len(lines) {
			done, lines = append(done, lines[:skip]...), lines[skip:]
		}
		if h.anchor != "" {
			at := findLines(lines, []string{h.anchor}, false, spend)
			if at < 0 {
				return "", false
			}
			done, lines = append(done, lines[:at+1]...), lines[at+1:]
		}
		if len(h.before) == 0 {
			appended = append(appended, h.after...)
			continue
		}
		at := findLines(lines, h.before, h.atEnd, spend)
		if at < 0 {
			return "", false
		}
		done, lines = append(append(done, lines[:at]...), h.after...), lines[at+len(h.before):]
	}
	return strings.Join(slices.Concat(done, lines, appended, []string{""}), "\n"), true
}

// findLines looks for an exact match first, then for one that ignores the blanks around each line.
func findLines(lines, wanted []string, atEnd bool, spend *budget) int {
	last, first := len(lines)-len(wanted), 0
	if atEnd {
		first = max(last, 0)
	}
	for _, clean := range []func(string) string{func(s string) string { return s }, strings.TrimSpace} {
		same := func(a, b string) bool { return spend.allows(len(a)+len(b)+1) && clean(a) == clean(b) }
		for at := first; at <= last && spend.allows(1); at++ {
			if slices.EqualFunc(lines[at:at+len(wanted)], wanted, same) {
				return at
			}
		}
	}
	return -1
}
