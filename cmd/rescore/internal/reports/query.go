package reports

import (
	"io"
	"strings"

	"github.com/rescore/rescore/cmd/rescore/internal/reports/doc"
	"github.com/rescore/rescore/internal/wording"
)

// QueryRow is an expression's value for one run.
type QueryRow struct {
	Run string
	// Value is nil, a bool, an int, a float64, a string, or a []any or map[string]any of those.
	Value any
	// Unknown is why there is no value, or empty.
	Unknown string
}

// QueryWriter writes the rows of a query. JSON is streamed, a line a run; Table and Markdown wait for Close.
type QueryWriter struct {
	w             io.Writer
	report        report
	table         *doc.Table
	runs, unknown int
}

// NewQueryWriter returns a writer of the values of expr.
func NewQueryWriter(w io.Writer, expr string, opts Options) *QueryWriter {
	q := &QueryWriter{w: w, report: report{Options: opts}}
	q.table = q.report.Table("run", gist(expr, 60))
	return q
}

// Write adds a row.
func (q *QueryWriter) Write(row QueryRow) error {
	value := doc.Dim.Text("nil")
	switch {
	case q.report.Format == JSON && row.Unknown != "":
		return jsonLines(q.w).Encode(map[string]any{"run": row.Run, "unknown": row.Unknown})
	case q.report.Format == JSON:
		return jsonLines(q.w).Encode(map[string]any{"run": row.Run, "value": row.Value})
	case row.Unknown != "":
		q.unknown++
		value = doc.Warn.Text("unknown: " + row.Unknown)
	case row.Value != nil:
		// Text is quoted, so that it cannot be taken for a number, nil or unknown.
		var text strings.Builder
		if err := jsonLines(&text).Encode(row.Value); err != nil {
			return err
		}
		value = doc.Plain.Text(strings.TrimSuffix(text.String(), "\n"))
	}
	q.table.Row(doc.Plain.Text(strings.Clone(row.Run)), value)
	q.runs++
	return nil
}

// Close writes what was held back. It leaves the underlying writer open.
func (q *QueryWriter) Close() error {
	if q.runs == 0 {
		return nil
	}
	total := doc.Dim.Text(wording.Count(q.runs, "run"))
	if q.unknown > 0 {
		total = append(total, doc.Warn.Spanf(", %d unknown", q.unknown))
	}
	q.report.Closing(total)
	return q.report.render(q.w)
}
