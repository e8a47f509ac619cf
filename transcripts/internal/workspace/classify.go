package workspace

import (
	"errors"
	"slices"
	"strings"
	"sync"

	"github.com/rescore/rescore/internal/iterations"
	"github.com/rescore/rescore/internal/lazy"
	"github.com/rescore/rescore/transcripts"
	"github.com/rescore/rescore/transcripts/internal/formats"
	"github.com/rescore/rescore/transcripts/internal/jsonindex"
	"github.com/rescore/rescore/transcripts/internal/records"
	"github.com/rescore/rescore/transcripts/internal/storage"
	"github.com/rescore/rescore/transcripts/internal/workspace/names"
	"github.com/rescore/rescore/transcripts/internal/workspace/sheets"
)

// kind is what a file says about runs. Whether a file of kindOther is a recording is for the readers to say.
type kind uint8

const (
	kindUnread kind = iota
	kindOther
	kindGrading
	kindTiming
	kindMetadata
	kindFeedback
	// kindBroken is JSON that cannot be parsed, and whose name does not say what it was meant to be.
	kindBroken
	// kindIgnored is the user's suite and its observations.
	kindIgnored
)

// content is what classifying a file found.
type content struct {
	kind kind
	// text is kept for a grading or a timing, and sheets has what it says of each run.
	text   string
	sheets []*sheet
	varies sheets.Variation
	// metadata is parsed when it is first needed.
	metadata *jsonindex.Value
	// fault is set where the file cannot be read or parsed.
	fault *transcripts.Problem

	sniffed bool
	format  string
}

// sheet is what a file says about one run.
type sheet struct {
	*sheets.Sheet
	file *file
}

// maxUnannounced is the largest file that is opened to see if it is a grading, when its name does not suggest one.
const maxUnannounced = 4 << 20

var indexes = sync.Pool{New: func() any { return new(jsonindex.Index) }}

// classify returns the file's kind. Only JSON is opened.
func (f *file) classify() kind {
	if f.kind != kindUnread {
		return f.kind
	}
	switch name := strings.ToLower(f.name); {
	case !f.named && (f.folder.tree.Ignored[f.path] || name == "observations.jsonl"):
		f.kind = kindIgnored
	case f.isSpecial:
		f.kind = kindOther
	case name == names.Metadata, name == names.Evals:
		f.kind = kindMetadata
	case isFeedbackName(name):
		f.kind = kindFeedback
	case mayHoldSheets(f):
		readSheets(f)
	default:
		f.kind = kindOther
	}
	return f.kind
}

func mayHoldSheets(f *file) bool {
	isJSON := names.Extension(f.name) == ".json"
	switch {
	case names.SaysGrades(f.name):
		return names.IsJSON(f.name)
	case !isJSON || names.IsTranscript(f.name):
		return false
	case names.IsHarness(f.name) || names.SaysBenchmark(f.name):
		return true
	}
	info, err := f.folder.tree.Disk.Stat(f.path)
	return err == nil && info.Size() <= maxUnannounced
}

// readSheets sets the file's kind, and keeps what a grading or a timing says.
func readSheets(f *file) {
	scratch := indexes.Get().(*jsonindex.Index)
	defer indexes.Put(scratch)
	text, v := f.parse(scratch)
	var found []*sheets.Sheet
	switch f.kind, found = kindByContent(f, text, v); f.kind {
	case kindTiming:
		found = sheets.Timings(v)
	case kindGrading:
		found = runsOfGrading(f, v, found)
	default:
		return
	}
	if f.text, f.varies = text, sheets.VariationOf(found); len(found) == 1 {
		found[0].Raw, found[0].Line = text, 0
	}
	for _, s := range found {
		f.sheets = append(f.sheets, &sheet{s, f})
	}
}

// runsOfGrading decides whether the lists of a grading are runs, or the sections of one run's. Keys such as "form" and
// "facts" name sections within a case, and cases above one.
// It looks only at the names of other folders, since they may be being listed at the same time.
func runsOfGrading(f *file, v jsonindex.Value, found []*sheets.Sheet) []*sheets.Sheet {
	if len(found) == 0 {
		return []*sheets.Sheet{sheets.Undecided(v)}
	}
	varies, dir := sheets.VariationOf(found), f.folder
	if !varies.Several {
		return found
	}
	arm := dir
	for strings.EqualFold(arm.name, names.Outputs) || isRepeatFolder(arm) {
		arm = arm.parent
	}
	liesLikeArm := iterations.IsNumbered(arm.parent.parent.name) && !names.IsModel(arm.parent.name)
	isInCase := liesLikeArm || names.IsEval(arm.parent.name) || names.IsEval(arm.name)
	namesCases := varies.Cases && slices.ContainsFunc(found, func(s *sheets.Sheet) bool { return s.Keys.Case() != "" && !s.Keys.Guessed })
	namesRuns := namesCases || varies.Arms || varies.Repeats || varies.Variants || varies.Texts || names.SaysBenchmark(f.name)
	if isInCase && !namesRuns {
		return []*sheets.Sheet{sheets.Whole(v, found)}
	}
	isCase := iterations.IsNumbered(dir.parent.name) || dir.holdsArm && dir.depth > 0 && !iterations.IsNumbered(dir.name)
	hasOtherKeys := slices.ContainsFunc(found, func(s *sheets.Sheet) bool { return s.Keys.Arm == "" || s.Keys.Other == "" || s.Keys.Case() != "" })
	if !isInCase && !isCase && varies.Others && !hasOtherKeys {
		for _, s := range found {
			s.Keys = s.Keys.WithCase(s.Keys.Other)
			s.Keys.Other = ""
		}
	}
	return found
}

// kindByContent classifies a file of JSON, and returns the gradings in it. Only skill-creator's names overrule the content.
func kindByContent(f *file, text string, v jsonindex.Value) (kind, []*sheets.Sheet) {
	expected := sheets.Unexpected
	switch {
	case strings.EqualFold(f.name, names.Timing):
		return kindTiming, nil
	case names.IsHarness(f.name):
		return kindGrading, sheets.Gradings(v, sheets.Announced)
	case isOwnReport(v), f.fault != nil && logKeys().MatchString(text):
		return kindOther, nil
	case names.SaysGrades(f.name):
		expected = sheets.Announced
	case v.Has("winner") && !names.SaysBenchmark(f.name): // A blind comparison grades two runs under made-up names.
		return kindOther, nil
	case names.HasWord(f.name, "benchmark", "evaluation"):
		expected = sheets.Suggested
	case names.HasWord(f.name, "judge", "judgment", "judgement", "assertions", "verdicts", "scores"):
		expected = sheets.Announced
	}
	verdict, found, n := kindOther, sheets.Gradings(v, expected), names.OfFile(f.name)
	mayBeOfRun := n.Rest == "" || n.Arm != "" || names.IsEval(n.Rest) || f.fault != nil
	describesCase := v.Get("prompt").IsString() && v.Any("eval_id", "eval_name").Exists()
	switch spent := sheets.SpendIn(v); {
	case describesCase && (len(found) == 0 || names.HasWord(f.name, "metadata")):
		verdict = kindMetadata
	case len(found) > 0, names.SaysGrades(f.name) && !names.SaysBenchmark(f.name) && mayBeOfRun:
		verdict = kindGrading
	case names.HasWord(f.name, "timing"), spent.Total > 0 && spent.Seconds > 0:
		verdict = kindTiming
	case f.fault != nil && (names.SaysBenchmark(f.name) || f.sniff() == formats.Damaged): // It may be several values in a row.
		verdict = kindBroken
	}
	// Many formats keep verdicts and timings in the recording itself.
	if verdict != kindOther && f.rank() > 0 {
		return kindOther, nil
	}
	return verdict, found
}

// logKeys mark broken JSON as a recording, whose damage is for the readers to report.
var logKeys = lazy.Regexp(`"(role|sessionId|session_id|messages)"`)

// isSummary reports a grading of many cases or iterations at once. Such a file counts only for runs that have nothing better.
func isSummary(f *file) bool {
	if f.classify() != kindGrading {
		return false
	}
	listsIterations := f.varies.Variants && iterations.IsNumbered(f.sheets[0].Keys.Variant)
	isBenchmark := names.SaysBenchmark(f.name) && f.fault == nil
	return f.varies.Cases || listsIterations || isBenchmark
}

// isOwnReport reports results that rescore saved, or a benchmark.json that it wrote, which has no time stamp.
func isOwnReport(v jsonindex.Value) bool {
	stamp := v.At("metadata", "timestamp")
	isOwnBenchmark := v.Has("run_summary") && stamp.Exists() && !stamp.IsSet()
	return isOwnBenchmark || v.Has("version", "rules", "runs")
}

// parse reads the file as one JSON value, or sets its fault. JSON lines are read as a list.
func (f *file) parse(onto *jsonindex.Index) (string, jsonindex.Value) {
	text, v, fault := readJSON(f.folder.tree.Disk, f.folder.tree.Root, f.path, onto)
	if fault != nil && names.Extension(f.name) != ".json" && strings.TrimSpace(text) != "" {
		lines := slices.DeleteFunc(slices.Collect(strings.Lines(text)), func(line string) bool { return strings.TrimSpace(line) == "" })
		list := "[" + strings.Join(lines, ",") + "]"
		if v, err := onto.Parse(list, 1); err == nil {
			return list, v
		}
	}
	f.fault = fault
	return text, v
}

// readJSON reads one of a harness's files. The value is absent where there is a fault.
func readJSON(disk *storage.FS, root Root, path string, onto *jsonindex.Index) (text string, v jsonindex.Value, fault *transcripts.Problem) {
	text, err := disk.ReadText(path)
	if err != nil {
		return "", v, new(root.Problem(path, "cannot be read: "+records.Cause(err)))
	}
	v, err = onto.Parse(text, 1)
	if invalid, ok := errors.AsType[*jsonindex.Error](err); ok {
		fault = new(root.Problem(path, "not valid JSON: "+invalid.Cause+"; mend or remove the file"))
		fault.Line = invalid.Line
	}
	return text, v, fault
}

// sniff returns the name of the file's format, or "" if it is no recording.
func (f *file) sniff() string {
	if !f.sniffed && !f.isSpecial && f.kind != kindIgnored {
		f.sniffed, f.format = true, f.folder.tree.Sniff(f.path)
	}
	return f.format
}

// rank is 0 for a file that is no recording. The more a recording says about its run, the higher it is.
func (f *file) rank() int { return formats.Rank(f.sniff()) }

// isLayoutAnswer reports a text file that the user's layout names as the answer of a run.
func isLayoutAnswer(f *file) bool {
	isAnswer := f.folder.tree.IsAnswer
	return isAnswer != nil && f.classify() == kindOther && !f.isSpecial && isAnswer(f.path) && f.rank() == 0
}
