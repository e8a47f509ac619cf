// Package delimited reads CSV, TSV and the like as people save them, and works out the separator for itself.
// Start at [Parse] or [Find].
package delimited

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/rescore/rescore/internal/lists"
	"github.com/rescore/rescore/internal/textfile"
	"github.com/rescore/rescore/internal/wording"
)

// Table is a header and the rows below it.
type Table struct {
	// Header has the names of the columns, without white space around them. They may be empty or repeat.
	Header Row
	Rows   []Row
	// HasDecimalCommas is set by [Find] for a table that writes 1200.5 as 1200,5 or 1.200,5.
	HasDecimalCommas bool
}

// Row is one record of a table. It may span several lines.
type Row struct {
	// Line is where the row starts, counting from 1.
	Line  int
	Cells []string
	// Err is set, and Cells is nil, for a row that is badly quoted or is not as wide as the header.
	Err *Error
}

// Error is a fault at a line of the text. Line is 0 for a fault of the whole.
type Error struct {
	Line  int
	Cause string
}

func (e *Error) Error() string {
	if e.Line == 0 {
		return e.Cause
	}
	return fmt.Sprintf("line %d: %s", e.Line, e.Cause)
}

// Parse reads a table whose first row is its header. It leaves out blank lines.
//
// It always returns the rows that it could read. The error is an [*Error] for the first fault, so a caller that needs
// the whole table checks that, and one that can use a part of it checks each row.
func Parse(text string) (Table, error) {
	rows, _ := split(text, 0)
	return newTable(rows)
}

// split returns the rows of a text, which may begin with so many titles.
func split(text string, mostTitles int) (rows []Row, separator rune) {
	text = textfile.TrimMark(text)
	if !strings.Contains(text, "\n") {
		text = strings.ReplaceAll(text, "\r", "\n") // Excel for Mac still offers this line ending.
	}
	first, rest, _ := strings.Cut(text, "\n")
	for _, separator := range separators {
		if strings.TrimSuffix(first, "\r") == "sep="+string(separator) { // Some programs put this line first for Excel.
			return readRows("\n"+rest, separator, -1), separator
		}
	}
	separator = detect(text, mostTitles)
	return readRows(text, separator, -1), separator
}

// newTable takes the first row for the header, and checks the width of the others against it.
func newTable(rows []Row) (Table, error) {
	if len(rows) == 0 {
		return Table{}, &Error{Cause: "expected a header row, found nothing"}
	}
	var first error
	header := rows[0].Cells
	for i := range rows {
		row := &rows[i]
		if row.Err == nil && len(row.Cells) != len(header) {
			row.Cells, row.Err = nil, widthError(*row, rows[0])
		}
		if row.Err != nil && first == nil {
			first = row.Err
		}
	}
	for i, name := range header {
		header[i] = strings.TrimSpace(name)
	}
	return Table{Header: rows[0], Rows: rows[1:]}, first
}

func widthError(row, header Row) *Error {
	return &Error{row.Line, fmt.Sprintf("the header has %s, but this row has %d", wording.Count(len(header.Cells), "cell"), len(row.Cells))}
}

// separators are in the order that settles a tie. A comma comes after a semicolon because it is also a decimal mark.
var separators = []rune{'\t', ';', ',', '|', '，'}

// detect chooses the separator that splits the header, and under which most of the first rows are as wide as that.
// A title above the header counts as one row that is not.
func detect(text string, mostTitles int) rune {
	const sampleRows = 20
	best, fewestFaults, mostColumns := ',', sampleRows+1, 1
	for _, separator := range separators {
		if !strings.ContainsRune(text, separator) {
			continue
		}
		rows := readRows(text, separator, sampleRows)
		for titles, header := range rows[:min(len(rows), mostTitles+1)] {
			faults, columns := titles+countFaults(rows[titles:]), len(header.Cells)
			isTable := columns > 1 && (titles == 0 || faults < len(rows)-1)
			isBetter := faults < fewestFaults || faults == fewestFaults && columns > mostColumns
			if isTable && isBetter {
				best, fewestFaults, mostColumns = separator, faults, columns
			}
		}
	}
	return best
}

// countFaults counts the rows that are badly quoted, or are not as wide as the first.
func countFaults(rows []Row) int {
	return len(lists.Where(rows, func(r Row) bool { return r.Err != nil || len(r.Cells) != len(rows[0].Cells) }))
}

// readRows reads at most limit rows, or all if limit is negative.
func readRows(text string, separator rune, limit int) []Row {
	rows := quotedRows(text, separator, limit)
	// Many programs write TSV with no quoting at all, so that a quotation mark is an ordinary character.
	if separator == '\t' && countFaults(rows) > 0 {
		if plain := plainRows(text, limit); countFaults(plain) == 0 {
			return plain
		}
	}
	return rows
}

func quotedRows(text string, separator rune, limit int) []Row {
	reader := csv.NewReader(strings.NewReader(text))
	reader.Comma, reader.FieldsPerRecord = separator, -1
	reader.TrimLeadingSpace = separator != '\t' // Trimming tabs would swallow empty cells.
	var rows []Row
	for len(rows) != limit {
		cells, err := reader.Read()
		if errors.Is(err, io.EOF) {
			break
		}
		if fault, ok := errors.AsType[*csv.ParseError](err); ok {
			cause := fault.Err.Error() + `; put the cell in quotation marks, and double those inside it`
			rows = append(rows, Row{Line: fault.StartLine, Err: &Error{fault.StartLine, cause}})
			continue
		}
		// In a table of one column, "" is a row and a line of spaces is none.
		line, column := reader.FieldPos(0)
		isEmptyCell := cells[0] == "" && column == 1 && len(rows) > 0 && len(rows[0].Cells) == 1
		if isEmptyCell || !isBlankLine(cells) {
			rows = append(rows, Row{Line: line, Cells: cells})
		}
	}
	return rows
}

func plainRows(text string, limit int) (rows []Row) {
	number := 0
	for line := range strings.Lines(text) {
		if number++; len(rows) == limit {
			break
		}
		if cells := strings.Split(strings.TrimRight(line, "\r\n"), "\t"); !isBlankLine(cells) {
			rows = append(rows, Row{Line: number, Cells: cells})
		}
	}
	return rows
}

func isBlankLine(cells []string) bool { return len(cells) == 1 && strings.TrimSpace(cells[0]) == "" }
