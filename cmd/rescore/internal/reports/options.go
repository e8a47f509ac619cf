// Package reports renders results and analyses. It owns all escaping, wrapping and colour.
package reports

import (
	"encoding/json"
	"io"

	"github.com/rescore/rescore/cmd/rescore/internal/reports/doc"
)

// Format is a kind of output. Not every report comes in every format.
type Format string

// The formats.
const (
	Table     Format = "table"
	JSON      Format = "json"
	Markdown  Format = "markdown"
	JUnit     Format = "junit"
	HTML      Format = "html"
	Benchmark Format = "benchmark"
)

// Options say how a report is written.
type Options struct {
	// Format is Table where it is empty.
	Format Format
	// Width is the most columns that a line of the Table format takes. Zero means no limit.
	Width int
	// Color allows escape sequences in the Table format.
	Color bool
	// RevealSecrets leaves the credentials in a report that shows a recording. Other reports show what their results hold.
	RevealSecrets bool
	// Findings is how many findings, changes or mismatches to show for each rule. A negative number shows all, and every
	// row and list item too.
	Findings int
	// By is what the rows of a check's table are: "rule" (the default), "case", "group" or "run".
	By string
	// Full keeps a replayed run's long messages, tool output and files whole. JSON always does.
	Full bool
}

// Sanitize makes text harmless to a terminal and to a CI log, by spelling out control characters, bidirectional overrides and
// invalid bytes. Line feeds and tabs stay.
func Sanitize(text string) string { return doc.Defuse(doc.Sanitize(text)) }

// writeJSON writes an indented value.
func writeJSON(w io.Writer, value any) error {
	encoder := jsonLines(w)
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}

// jsonLines returns an encoder that writes a value a line, and leaves <, > and & as they are.
func jsonLines(w io.Writer) *json.Encoder {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	return encoder
}
