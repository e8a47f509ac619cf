package formats

import (
	"iter"
	"sync"

	"github.com/rescore/rescore/transcripts"
	"github.com/rescore/rescore/transcripts/internal/formats/reader"
	"github.com/rescore/rescore/transcripts/internal/jsonindex"
	"github.com/rescore/rescore/transcripts/internal/records"
)

// recordRows yields the rows of a file whose records are runs. It leaves parsing them to the parts, so that one file can
// keep every core busy.
func (f *Reader) recordRows(yield func(reader.Row) bool) {
	read := anyRow(f.formats, "this record is not a run like the others in the file: %s; mend or remove it")
	for {
		record, ok := f.next()
		load := func(onto *jsonindex.Index) (jsonindex.Value, *transcripts.Problem) { return f.In.Parse(onto, record) }
		if !ok || !yield(reader.Row{Load: load, Size: len(record.Text), Read: read}) {
			return
		}
	}
}

// containedRows yields the rows of a file whose records each hold many runs. The rows of one record share its index.
func (f *Reader) containedRows(yield func(reader.Row) bool) {
	for record, ok := f.next(); ok && !f.stopped; record, ok = f.next() {
		v, problem := f.value(record)
		f.index = new(jsonindex.Index)
		var rows []reader.Row
		if format := recognise(f.formats, v); problem != nil {
			f.report(*problem)
		} else if format.Container == nil {
			f.report(f.In.Problem(record.Line, "it holds no runs: %s; mend or remove it", describeRecord(v)))
		} else if rows = format.Container(f.In, v); len(rows) == 0 {
			f.report(f.In.Problem(record.Line, reader.HoldsNoRuns, format.Name))
		}
		for _, row := range rows {
			if !yield(row) {
				return
			}
		}
	}
}

// sendRows sends rows in parts that are large enough to hide the cost of handing them over, and small enough to stay in
// a core's cache. The first row waits for a second, since a run that is alone in its file needs no key.
func (f *Reader) sendRows(format string, rows iter.Seq[reader.Row]) {
	const partBytes, partRows = 256 << 10, 256
	var part []reader.Row
	count, size := 0, 0
	for row := range rows {
		part, count, size = append(part, row), count+1, size+row.Size+len(row.Value.Raw())
		if isFull := size >= partBytes || len(part) == partRows; isFull && count > 1 {
			if !f.send(rowsPart(f.In, format, part, count-len(part))) {
				return
			}
			if size > records.Large {
				f.makeRoom()
			}
			part, size = nil, 0
		}
	}
	if len(part) > 0 {
		f.send(rowsPart(f.In, format, part, count-len(part)))
	}
}

// rowDrafts keep their room for events and calls from one part to the next.
var rowDrafts = sync.Pool{New: func() any { return new(reader.Draft) }}

// rowsPart returns the part that reads some rows, which follow so many others in their file.
func rowsPart(in *Input, format string, rows []reader.Row, before int) Part {
	return func(scratch *jsonindex.Index) Batch {
		var batch Batch
		d := rowDrafts.Get().(*reader.Draft)
		defer rowDrafts.Put(d)
		for i, row := range rows {
			var problem *transcripts.Problem
			if row.Load != nil {
				row.Value, problem = row.Load(scratch)
			}
			if problem != nil {
				batch.Problems = append(batch.Problems, *problem)
				continue
			}
			if row.Read == nil {
				row.Read = knownRow
			}
			*d = reader.Draft{Builder: d.Emptied()} // A finished run does not refer to its draft.
			d.Start(in, format, row.Value.Line())
			d.Run.Record = transcripts.Plain(row.Value.Raw())
			d.Digest.Add(row.Value)
			batch.add(d, Found{Run: row.Read(d, row.Value), Row: true}, before+i)
		}
		return batch.alone(before+len(rows) == 1)
	}
}

var knownRow = anyRow(table, "this row is of no known format: %s; remove it, or set `fields.messages` or `fields.answer`")

// anyRow reads a value in whichever of some formats has such rows. The complaint about any other is given its keys.
func anyRow(formats []reader.Format, complaint string) reader.RowReader {
	return func(d *reader.Draft, v jsonindex.Value) *transcripts.Run {
		if format := recognise(formats, v); format.Row != nil {
			d.Run.Format = format.Name
			return format.Row(d, v)
		}
		return d.Reject(complaint, describeRecord(v))
	}
}

// sendGathered reads a file whose runs can be told apart only once all its records have been seen.
func (f *Reader) sendGathered(format *reader.Format) {
	whole := reader.NewLogDraft(f.In, format.Name) // The file has the limits of one run.
	var values []jsonindex.Value
	for record, ok := f.next(); ok && !whole.Refused; record, ok = f.next() {
		if v, problem := f.value(record); problem != nil {
			whole.Damage(*problem)
		} else if f.keep(&whole, v) {
			values, f.index = append(values, v), new(jsonindex.Index)
		}
	}
	var rows []reader.Row
	if !whole.Refused {
		if rows = format.Gather(values); len(rows) == 0 {
			whole.Damage(f.In.Problem(whole.Run.Position.Line, reader.HoldsNoRuns, format.Name))
		}
	}
	batch := rowsPart(f.In, format.Name, rows, 0)(f.index)
	batch.Problems = append(whole.Problems, batch.Problems...)
	for i := range batch.Runs {
		found := &batch.Runs[i]
		found.Row = false // A shard reads such a file whole or not at all.
		// Where a run is made of several records, the one that cannot be read may be of any run.
		found.Damaged = found.Damaged || whole.Run.Damaged && format.Row == nil
	}
	f.send(batch.alone(true).AsPart())
}
