package formats

import "github.com/rescore/rescore/transcripts/internal/formats/reader"

// Table is the table of formats.
var Table = table

// RowOf returns the row of the table that takes a file.
func RowOf(in *Input) (format *reader.Format, err error) {
	err = withReader(in, func(f *Reader) { format, _ = f.recognise() })
	return format, err
}
