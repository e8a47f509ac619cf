package formats

import (
	"github.com/rescore/rescore/transcripts"
	"github.com/rescore/rescore/transcripts/internal/jsonindex"
)

// gathered reads a file whose runs can be told apart, or labelled, only once all its records have been seen.
type gathered struct {
	logDraft
	// starts holds the line on which each of the log's records starts.
	starts []int
	split  func(in *Input, records []jsonindex.Value) []row
}

// gather makes a log reader that gives all of a file's records to split, and reads the rows that it returns.
func gather(format string, split func(in *Input, records []jsonindex.Value) []row) func(in *Input) logReader {
	return func(in *Input) logReader { return &gathered{logDraft: newLogDraft(in, format), split: split} }
}

func (g *gathered) opensAnother(jsonindex.Value) bool { return false }

func (g *gathered) add(v jsonindex.Value) { g.starts = append(g.starts, v.Line()) }

func (g *gathered) finish() *transcripts.Run { return nil }

func (g *gathered) deliverAll(batch *Batch) {
	g.deliver(batch, nil, 0)
	values := make([]jsonindex.Value, len(g.lines))
	for i, text := range g.lines {
		values[i], _ = new(jsonindex.Index).Parse(text, g.starts[i]) // It was valid when it was added.
	}
	rows := g.split(g.in, values)
	if len(rows) == 0 {
		batch.Problems = append(batch.Problems, g.in.holdsNoRuns(g.Run.Position.Line, g.Run.Format))
	}
	for ordinal, r := range rows {
		g.in.readRow(batch, g.Run.Format, r, ordinal)
	}
	for i := range batch.Runs {
		batch.Runs[i].Row = false // A shard reads such a file whole or not at all.
	}
}
