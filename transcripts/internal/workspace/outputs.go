package workspace

import (
	"errors"
	"fmt"
	"io"
	"math"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/cespare/xxhash/v2"
	"golang.org/x/text/unicode/norm"

	"github.com/rescore/rescore/internal/textfile"
	"github.com/rescore/rescore/transcripts"
	"github.com/rescore/rescore/transcripts/internal/jsonindex"
	"github.com/rescore/rescore/transcripts/internal/records"
	"github.com/rescore/rescore/transcripts/internal/storage"
	"github.com/rescore/rescore/transcripts/internal/workspace/names"
	"github.com/rescore/rescore/transcripts/internal/workspace/sheets"
)

// Past these limits a file is listed with its size, and its text is unknown.
const (
	maxOutputFile = 16 << 20
	maxOutputs    = 64 << 20
)

// outputRole says whose a file among the outputs is.
type outputRole uint8

const (
	// outputOwn is the run's work. Only these are its files.
	outputOwn outputRole = iota
	// outputHarness is a grading or the like, which counts in the run's hash.
	outputHarness
	// outputClutter is what a desktop leaves, or the harness's count of the run's steps. It counts for nothing.
	outputClutter
)

// output is one file that a run left.
type output struct {
	transcripts.File
	from *file
	role outputRole
	// hashed stands for its content in the run's hash.
	hashed string
	// whyUnread says why a file that may be text has none.
	whyUnread string
	// isRefused is set for a link that is not followed, and for a pipe or a device. isTooLarge is set past the limits.
	isRefused, isTooLarge bool
}

// readOutputs reads the run's outputs, in the order of their paths. No link is followed out of an outputs folder.
func readOutputs(d *draft) (outputs []output, problems []transcripts.Problem) {
	outputs = listOutputs(d)
	left := int64(maxOutputs)
	for i := range outputs {
		o := &outputs[i]
		size, err := o.read(min(maxOutputFile, left))
		if o.role = roleOfOutput(d, o); err != nil && o.role != outputClutter {
			problems = append(problems, d.dir.tree.Root.Problem(o.from.path, "cannot be read: "+records.Cause(err)))
		}
		left -= size
	}
	return outputs, problems
}

func listOutputs(d *draft) (outputs []output) {
	for _, file := range d.outputs.allFiles() {
		path := d.outputs.pathTo(file)
		isTold := d.record == nil && (path == names.Narrative || file == d.recording)
		if isRefused := !file.staysIn(d.outputs); isRefused || !isTold {
			outputs = append(outputs, output{File: transcripts.File{Path: norm.NFC.String(path)}, from: file, isRefused: isRefused})
		}
	}
	for _, file := range d.extras {
		path := file.name
		if d.isFolder && d.dir.contains(file.folder) {
			path = d.dir.pathTo(file)
		}
		outputs = append(outputs, output{File: transcripts.File{Path: norm.NFC.String(path)}, from: file})
	}
	slices.SortStableFunc(outputs, func(a, b output) int { return strings.Compare(a.Path, b.Path) })
	return outputs
}

// roleOfOutput tells the harness's files by their content, since a skill may be asked for a metrics.json or a timing.json too.
func roleOfOutput(d *draft, o *output) outputRole {
	file := o.from
	switch {
	case names.IsDesktop(file.name):
		return outputClutter
	case d.record != nil || file.folder != d.outputs || o.isRefused:
		return outputOwn
	case isNarrative(file) || names.IsPlaceholder(file.name):
		return outputHarness
	case file.name == names.Metrics && isHarnessMetrics(jsonindex.Parse(o.Text.Value)):
		return outputClutter
	case file.kind == kindGrading, file.kind == kindTiming, file.kind == kindMetadata:
		if file.fault != nil || describesRun(file.kind, jsonindex.Parse(o.Text.Value)) {
			return outputHarness
		}
	}
	return outputOwn
}

// isHarnessMetrics reports an object in which most keys are those that skill-creator asks its executor for.
func isHarnessMetrics(v jsonindex.Value) bool {
	usual := []string{"tool_calls", "total_tool_calls", "total_steps", "files_created", "errors_encountered", "output_chars", "transcript_chars"}
	keys, others := 0, 0
	for key := range v.Members() {
		if keys++; !slices.Contains(usual, key) {
			others++
		}
	}
	isMostlyOthers := others > 0 && 2*others >= keys
	return v.IsObject() && !isMostlyOthers
}

// describesRun reports whether a file holds what its name promises.
func describesRun(promised kind, v jsonindex.Value) bool {
	switch promised {
	case kindGrading:
		return len(sheets.Gradings(v, sheets.Announced)) > 0 || v.Any("expectations", "assertions", "pass_rate", "passed").Exists()
	case kindTiming:
		return v.Any("total_tokens", "duration_ms", "total_duration_seconds").Exists() || sheets.SpendIn(v).Total > 0
	}
	return v.Any("eval_id", "eval_name", "prompt").Exists()
}

// read fills in the output, and returns how many bytes that kept in memory.
func (o *output) read(limit int64) (int64, error) {
	t := o.from.folder.tree
	o.Position.Source = t.Root.Source(o.from.path)
	if o.isRefused {
		o.Content, o.whyUnread = unreadFile{}, "is a link that is not followed"
		return 0, nil
	}
	stored := storedFile{t.Disk, o.from.path}
	data, size, err := t.Disk.ReadBytes(o.from.path, limit)
	o.Size, o.Content = transcripts.Maybe[int]{Value: int(size), Known: err == nil}, stored
	switch {
	case err != nil:
		o.whyUnread = "cannot be read"
		return 0, err
	case data == nil:
		o.isTooLarge, o.whyUnread = true, fmt.Sprintf("is past the limit of %d MiB for one output and %d MiB for all", maxOutputFile>>20, maxOutputs>>20)
		o.hashed, err = stored.hash()
		return 0, err
	}
	o.hashed = storage.AsString(data)
	if textfile.MayHaveMark(o.hashed) {
		decoded, _ := io.ReadAll(textfile.NewReader(strings.NewReader(o.hashed)))
		o.hashed = storage.AsString(decoded)
	}
	if !utf8.ValidString(o.hashed) || strings.Contains(o.hashed, "\x00") {
		if promisesText(o.Path) {
			o.whyUnread = "is not saved as UTF-8"
		}
		return size, nil
	}
	o.hashed = strings.ReplaceAll(o.hashed, "\r\n", "\n")
	o.Text, o.Added = transcripts.Known(o.hashed), transcripts.Known(o.hashed)
	switch {
	case len(o.hashed) == len(data):
		o.Content = nil
	case promisesText(o.Path): // Any other file, such as a PDF, may only pass for text, and needs its own bytes.
		o.Content, o.Verbatim = nil, stored
	}
	return size, nil
}

func promisesText(name string) bool {
	return names.IsProse(name) || slices.Contains([]string{".csv", ".tsv", ".json", ".jsonl", ".html", ".xml", ".yaml", ".yml"}, strings.ToLower(filepath.Ext(name)))
}

// storedFile reads a file that is not plain text, when its bytes are needed.
type storedFile struct {
	disk *storage.FS
	path string
}

// Bytes implements transcripts.Content.
func (f storedFile) Bytes() ([]byte, error) {
	data, _, err := f.disk.ReadBytes(f.path, records.MaxRecord)
	if data == nil && err == nil {
		err = fmt.Errorf("it is larger than %d MiB", records.MaxRecord>>20)
	}
	return data, err
}

// Open streams the file, whatever its size.
func (f storedFile) Open() (io.ReadCloser, error) {
	file, _, err := f.disk.Open(f.path)
	return file, err
}

func (f storedFile) hash() (string, error) {
	file, err := f.Open()
	if err != nil {
		return "", err
	}
	defer file.Close()
	digest := xxhash.New()
	_, err = io.Copy(digest, file)
	return strconv.FormatUint(digest.Sum64(), 16), err
}

// unreadFile is the content of an output that must not be opened.
type unreadFile struct{}

// Bytes implements transcripts.Content.
func (unreadFile) Bytes() ([]byte, error) {
	return nil, errors.New("it is a link that is not followed, or no regular file; put a copy in the outputs folder")
}

// addOutputs makes the outputs the run's files, and takes its answer from them if the recording gave none.
func addOutputs(d *draft, run *transcripts.Run, outputs []output) {
	files := make([]transcripts.File, 0, len(outputs))
	for i := range outputs {
		if o := &outputs[i]; o.role == outputOwn {
			if files = append(files, o.File); o.whyUnread != "" && promisesText(o.Path) {
				run.Notes = append(run.Notes, fmt.Sprintf("Its output %s %s, so its text is unknown.", o.Path, o.whyUnread))
			}
		}
	}
	if d.outputs != nil || d.record != nil || !run.Files.Known {
		run.Files, run.Unlisted = transcripts.Known(files), ""
		run.CloseGaps(transcripts.FactFiles)
	}
	if d.outputsAreGuessed {
		run.AddGap(transcripts.FactFiles, "It has no outputs folder, so the other files in its folder are taken for its outputs.")
	}
	if answer := chooseAnswer(d, outputs); !run.Answer.Known && answer != nil && d.record == nil {
		run.Answer = answer.Text
	}
}

// chooseAnswer returns the output that is named most like an answer, else the only text, else nil.
func chooseAnswer(d *draft, outputs []output) *output {
	var best *output
	top := math.MinInt
	for i := range outputs {
		o := &outputs[i]
		if o.from == d.answer {
			return o
		}
		mayBeText := o.Text.Known || o.whyUnread != ""
		if o.role != outputOwn || !mayBeText || names.IsOneOf(o.Path, "user_notes.md", "prompt.md", "prompt.txt") {
			continue
		}
		if rank := rankAsAnswer(d, o); rank == top {
			best = nil
		} else if rank > top {
			best, top = o, rank
		}
	}
	return best
}

func rankAsAnswer(d *draft, o *output) int {
	name := o.Path
	if d.outputs == nil {
		name = strings.TrimPrefix(name, "output/")
	}
	switch rank := names.AnswerRank(name); {
	case strings.Contains(name, "/"):
		return 0
	case rank > 0:
		return rank
	case o.from.folder != d.outputs && names.SaysAnswer(o.from.name):
		return 1
	case names.HasWord(name, "transcript") || name == names.Metrics || names.IsHarness(name):
		return -1
	}
	return 0
}

// readNarrative returns the run's transcript.md, or nil.
func readNarrative(d *draft) (*transcripts.File, *transcripts.Problem) {
	if d.narrative == nil {
		return nil, nil
	}
	t, path := d.dir.tree, d.narrative.path
	text, err := t.Disk.ReadText(path)
	if err != nil {
		return nil, new(t.Root.Problem(path, "cannot be read: "+records.Cause(err)))
	}
	narrative := &transcripts.File{Path: names.Narrative, Size: transcripts.Known(len(text)), Position: transcripts.Position{Source: t.Root.Source(path)}}
	// The text goes into the hash even where it is not known to be right.
	narrative.Text = transcripts.Maybe[string]{Value: strings.ReplaceAll(text, "\r\n", "\n"), Known: utf8.ValidString(text) && len(text) <= maxOutputFile}
	if narrative.Added = narrative.Text; !narrative.Text.Known {
		narrative.Content = storedFile{t.Disk, path}
	}
	return narrative, nil
}
