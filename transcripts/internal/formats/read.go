package formats

import (
	"io"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/rescore/rescore/transcripts"
	"github.com/rescore/rescore/transcripts/internal/formats/kin"
	"github.com/rescore/rescore/transcripts/internal/formats/reader"
	"github.com/rescore/rescore/transcripts/internal/formats/text/tables"
	"github.com/rescore/rescore/transcripts/internal/jsonindex"
	"github.com/rescore/rescore/transcripts/internal/records"
	"github.com/rescore/rescore/transcripts/internal/storage"
)

// Reader reads the runs of one file, whatever its format. Range over its Parts, call each, and then Close it.
type Reader struct {
	reader.File
	formats []reader.Format
	index   *jsonindex.Index
	// yield and makeRoom are the caller's. Once yield has refused a part, stopped is set and no other is offered.
	yield    func(Part) bool
	makeRoom func()
	stopped  bool
	// passedOver is also set by a log that turned out to record no attempt.
	passedOver bool
	// held are the records that detection has read ahead. Matched is the last of them, while that is still in the index.
	held    []records.Record
	matched jsonindex.Value
	// invalid is the fault of the first record that was not JSON, and suspect the first record that resembles a recording.
	invalid *transcripts.Problem
	suspect records.Record
	// ragged counts the records that do not end in a bracket, and ended is set once the stream has been given up.
	ragged int
	ended  bool
}

var indexes = sync.Pool{New: func() any { return new(jsonindex.Index) }}

// NewReader opens a file. Size is negative where it is not known.
// The reader calls makeRoom before it takes much memory, and that must not return until the parts so far are done with.
func NewReader(in *Input, r io.Reader, size int64, makeRoom func()) *Reader {
	in.Feed = feedRelated
	f := &Reader{
		File:    reader.File{In: in, Raw: r, Size: size, Stream: records.NewStream(r, size)},
		formats: tables.WithFields(in.Fields, table), index: indexes.Get().(*jsonindex.Index), makeRoom: makeRoom,
	}
	f.Stream.BeforeLarge = makeRoom
	f.Stream.Whole = func(first string) bool {
		v, _ := f.index.Parse(first, 0)
		return recognise(f.formats, v).ArrayIsRow
	}
	f.IsEmpty, f.IsJSON = strings.TrimSpace(f.Stream.Head()) == "", f.holdsJSON()
	return f
}

// Parts yields the file's parts in order. It can be used once.
func (f *Reader) Parts(yield func(Part) bool) {
	f.yield = yield
	switch format, listRows := f.recognise(); {
	case format == unrecognised:
		problem, isProblem := f.refusal()
		if f.passedOver = !isProblem; isProblem {
			f.report(problem)
		}
	case listRows != nil:
		f.sendRows(format.Name, slices.Values(listRows()))
	case f.In.RowsOnly && (format.Log != nil || format.Gather != nil):
	case format.Gather != nil:
		f.sendGathered(format)
	case format.Log != nil:
		f.sendLogs(format)
	case format.Row != nil:
		f.sendRows(format.Name, f.recordRows)
	default:
		f.sendRows(format.Name, f.containedRows)
	}
}

// send gives the caller the file's next part. It reports false when no more are wanted.
func (f *Reader) send(part Part) bool {
	f.stopped = f.stopped || !f.yield(part)
	return !f.stopped
}

func (f *Reader) report(problem transcripts.Problem) {
	f.send(Batch{Problems: []transcripts.Problem{problem}}.AsPart())
}

// PassedOver reports, after Parts, a file that gave neither a run nor a problem because it is no recording.
func (f *Reader) PassedOver() bool { return f.passedOver }

// Close releases the reader's buffers. It waits for the parts that still read from the stream, and does not close that.
func (f *Reader) Close() {
	if f.InPlace {
		f.makeRoom()
	}
	f.Stream.Close()
	indexes.Put(f.index)
}

// withReader opens a file for as long as use takes.
func withReader(in *Input, use func(f *Reader)) error {
	handle, size, err := in.FS.Open(in.Path)
	if err != nil {
		return err
	}
	defer handle.Close()
	f := NewReader(in, handle, size, func() {})
	defer f.Close()
	use(f)
	return nil
}

// Sniff returns the name of a file's format from its first records, or "" for what is no recording or cannot be opened.
// A file that would be a problem is Damaged.
func Sniff(in *Input) (name string) {
	_ = withReader(in, func(f *Reader) {
		if format, _ := f.recognise(); format != unrecognised {
			name = format.Name
		} else if _, isProblem := f.refusal(); isProblem {
			name = Damaged
		}
	})
	return name
}

// NewKin returns a Kin for a scan of these files. Sources are named from root. All paths are absolute.
func NewKin(fsys *storage.FS, root string, files []string) *Kin {
	return kin.New(fsys, root, files, func(path string, use func(first jsonindex.Value)) {
		_ = withReader(&Input{Path: path, Source: filepath.Base(path), FS: fsys}, func(f *Reader) {
			if f.detect() != unrecognised {
				use(f.matched)
			}
		})
	})
}
