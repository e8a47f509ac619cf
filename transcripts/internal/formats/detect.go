package formats

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/rescore/rescore/transcripts"
	"github.com/rescore/rescore/transcripts/internal/formats/pick"
	"github.com/rescore/rescore/transcripts/internal/formats/reader"
	"github.com/rescore/rescore/transcripts/internal/jsonindex"
	"github.com/rescore/rescore/transcripts/internal/records"
)

// recognise returns the file's format and, for one that is not made of JSON records, the function that lists its rows.
func (f *Reader) recognise() (*reader.Format, func() []reader.Row) {
	for i := range f.formats {
		if format := &f.formats[i]; format.Whole != nil {
			if listRows := format.Whole(&f.File); listRows != nil {
				return format, listRows
			}
		}
		if f.Fault != nil {
			return unrecognised, nil
		}
	}
	return f.detect(), nil
}

// promisesJSON reports that the file's name says it is JSON, so that anything else in it is damage.
func (f *Reader) promisesJSON() bool {
	return slices.Contains([]string{".json", ".jsonl", ".ndjson"}, f.Extension())
}

// holdsJSON tells JSON from prose that opens with a bracket, and sees it behind the lines that a program printed first.
func (f *Reader) holdsJSON() bool {
	head := strings.TrimLeft(f.Stream.Head(), " \t\r\n")
	inside, isArray := strings.CutPrefix(head, "[")
	opensList := isArray && pick.StartsWith(strings.TrimLeft(inside, " \t\r\n"), "{", "[", "]")
	if f.promisesJSON() || strings.HasPrefix(head, "{") || opensList {
		return true
	}
	const window = 16
	objects, others := 0, 0
	for line := range strings.Lines(head) {
		if strings.HasPrefix(line, `{"`) {
			objects++
		} else if strings.TrimSpace(line) != "" {
			others++
		}
		if objects+others == window {
			break
		}
	}
	return objects > others && f.Extension() != ".md"
}

// detect reads records until one tells the file's format. It gives up early, since a large file of other data should cost little.
func (f *Reader) detect() *reader.Format {
	const mostRecords, mostBytes = 1000, 16 << 20
	for size := 0; f.IsJSON && len(f.held) < mostRecords && size < mostBytes; {
		record, ok := f.pull()
		if !ok {
			break
		}
		f.held, size = append(f.held, record), size+len(record.Text)
		v, problem := f.In.Parse(f.index, record)
		if format := recognise(f.formats, v); format != unrecognised {
			f.matched = v
			return format
		}
		if f.invalid = cmp.Or(f.invalid, problem); f.suspect.Line == 0 && resemblesRecording(v) {
			f.suspect = record
		}
	}
	return unrecognised
}

// pull returns the stream's next record. An error that stopped the stream comes as the last.
func (f *Reader) pull() (records.Record, bool) {
	if f.ended {
		return records.Record{}, false
	}
	record, ok := f.Stream.Next()
	if err := f.Stream.Err(); err != nil && (!ok || record.Last) {
		f.ended = true
		return records.Record{Line: f.Stream.Line(), Err: err}, true
	}
	const mostRagged = 100_000
	if text := strings.TrimRight(record.Text, " \t"); ok && !strings.HasSuffix(text, "}") && !strings.HasSuffix(text, "]") {
		if f.ragged++; f.ragged > mostRagged {
			f.ended = true
			return records.Record{Line: record.Line, Err: errors.New("too many lines are not JSON, so the rest of the file is left unread")}, true
		}
	}
	return record, ok
}

// next returns the records from the first, those that detection read included.
func (f *Reader) next() (records.Record, bool) {
	if len(f.held) == 0 {
		return f.pull()
	}
	record := f.held[0]
	f.held[0], f.held = records.Record{}, f.held[1:]
	return record, true
}

// value parses the record that next just returned, unless detection left it in the index.
func (f *Reader) value(record records.Record) (jsonindex.Value, *transcripts.Problem) {
	matched := f.matched
	if f.matched = (jsonindex.Value{}); matched.Exists() && len(f.held) == 0 {
		return matched, nil
	}
	return f.In.Parse(f.index, record)
}
