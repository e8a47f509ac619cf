// Package reader is the contract that the reader of a format is written against.
//
// A [Format] recognises a record, and tells a [Draft] what happened: Human, Say, Call, Result. It sets the run's other
// facts directly, leaves unset what was not recorded, and ends with [Draft.Finish].
package reader

import (
	"github.com/rescore/rescore/internal/lists"
	"github.com/rescore/rescore/transcripts"
	"github.com/rescore/rescore/transcripts/internal/jsonindex"
)

// Format is a row of the table. A JSON format sets Matches, and one of Row, Container, Log and Gather to say how its
// records stand to its runs. Any other format sets Whole.
type Format struct {
	Name string
	// Detail says how much the format keeps, for choosing among several recordings of one run.
	Detail Detail

	// Matches is shown a file's first records until it, or that of another format, is satisfied.
	Matches func(record jsonindex.Value) bool
	// Row reads a record that is a run. Beside Gather, it serves for such a record among the rows of another format.
	Row RowReader
	// Container lists the runs inside a record.
	Container func(in *Input, record jsonindex.Value) []Row
	// Log starts a reader of records that only make a run together.
	Log func(in *Input) LogReader
	// Gather lists the runs of a file in which they can be told apart only once all its records have been seen.
	Gather func(records []jsonindex.Value) []Row
	// ArrayIsRow is set where a top-level array of the records that match is itself a row of some format.
	ArrayIsRow bool

	// Whole examines a file that is not made of JSON records. It returns the function that lists the file's runs, or
	// nil if the file is of another format.
	Whole func(f *File) func() []Row
}

// Detail orders formats by how much they say about a run. The zero value is a recording with turns and calls.
type Detail int

const (
	// TextOnly is a dialogue with no calls and no numbers.
	TextOnly Detail = iota - 2
	// SummaryOnly is an answer and totals.
	SummaryOnly
	_
	// FullLog is an agent's own log, which has the prompts and times that its stream lacks.
	FullLog
)

// RowReader reads one value as a run. It returns nil for a value that is none, having said why in the draft.
type RowReader func(d *Draft, v jsonindex.Value) *transcripts.Run

// LogReader reads the records of one run. It embeds a [LogDraft], which supplies Base.
type LogReader interface {
	// OpensAnother reports whether a record belongs to the next run of the file.
	OpensAnother(record jsonindex.Value) bool
	Add(record jsonindex.Value)
	// End is called after the last record. It returns nil for a log that is no run, having said why in the draft.
	End() *transcripts.Run
	Base() *LogDraft
}

// Row is a run inside a larger record or file.
type Row struct {
	Value jsonindex.Value
	// Load, if set, gives the value only when it is needed, and Size is then about how many bytes that will be.
	Load func(onto *jsonindex.Index) (jsonindex.Value, *transcripts.Problem)
	Size int
	// Read is nil for a value that is to be read in whichever format it has.
	Read RowReader
}

// RowsOf makes a row of each item of a list.
func RowsOf(list jsonindex.Value, read RowReader) []Row {
	return lists.Map(list.List(), func(v jsonindex.Value) Row { return Row{Value: v, Read: read} })
}

// Unreadable returns a row that gives a problem in place of a run.
func (in *Input) Unreadable(line int, format string, args ...any) Row {
	problem := in.Problem(line, format, args...)
	return Row{Load: func(*jsonindex.Index) (jsonindex.Value, *transcripts.Problem) { return jsonindex.Value{}, &problem }}
}
