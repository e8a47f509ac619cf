package workbook

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/rescore/rescore/internal/lazy"
)

// Address is the place of a cell. Both numbers count from 1.
type Address struct{ Row, Column int }

// The size of a sheet in Excel.
const lastRow, lastColumn = 1 << 20, 1 << 14

func (a Address) String() string { return columnName(a.Column) + strconv.Itoa(a.Row) }

func columnName(column int) (name string) {
	for ; column > 0; column = (column - 1) / 26 {
		name = string(rune('A'+(column-1)%26)) + name
	}
	return name
}

func parseColumn(name string) (column int, ok bool) {
	for _, letter := range strings.ToUpper(name) {
		if column = column*26 + int(letter-'A') + 1; letter < 'A' || letter > 'Z' || column > lastColumn {
			return 0, false
		}
	}
	return column, column > 0
}

func parseAddress(text string) (Address, bool) {
	text = strings.ReplaceAll(text, "$", "")
	letters := strings.TrimRight(text, "0123456789")
	column, ok := parseColumn(letters)
	row, _ := strconv.Atoi(text[len(letters):])
	return Address{row, column}, ok && 1 <= row && row <= lastRow
}

// Reference names a cell, and perhaps its sheet.
type Reference struct {
	Sheet string
	Address
}

// ParseReference reads E2, Q4!E2 or 'Q4 sales'!$E$2.
func ParseReference(text string) (Reference, error) {
	sheet, rest := cutSheet(text)
	at, ok := parseAddress(rest)
	if !ok {
		return Reference{}, fmt.Errorf(`%q does not name one cell; write it as "E2" or "Sheet1!E2"`, text)
	}
	return Reference{sheet, at}, nil
}

func cutSheet(reference string) (sheet, rest string) {
	at := strings.LastIndexByte(reference, '!')
	if at < 0 {
		return "", reference
	}
	sheet = reference[:at]
	if len(sheet) >= 2 && sheet[0] == '\'' && sheet[len(sheet)-1] == '\'' {
		sheet = strings.ReplaceAll(sheet[1:len(sheet)-1], "''", "'")
	}
	return sheet, reference[at+1:]
}

// area is a rectangle of cells.
type area struct {
	sheet       *Sheet
	first, last Address
	clipped     bool // it stands for whole columns or rows
}

func (a area) contains(at Address) bool {
	return a.first.Row <= at.Row && at.Row <= a.last.Row && a.first.Column <= at.Column && at.Column <= a.last.Column
}

// between returns the area that has two corners.
func between(sheet *Sheet, a, b Address) area {
	return area{sheet: sheet, first: Address{min(a.Row, b.Row), min(a.Column, b.Column)}, last: Address{max(a.Row, b.Row), max(a.Column, b.Column)}}
}

// at returns the address of a cell by its index, row by row.
func (a area) at(index int) Address {
	return Address{a.first.Row + index/a.width(), a.first.Column + index%a.width()}
}

func (a area) cell(index int) *Cell { return a.sheet.Cell(a.at(index)) }

func (a area) width() int { return a.last.Column - a.first.Column + 1 }

func (a area) size() int { return (a.last.Row - a.first.Row + 1) * a.width() }

// parseArea reads A1, A1:B2, A:B or 1:2. Whole columns and rows end where the sheet's content does.
func parseArea(sheet *Sheet, text string) (area, bool) {
	from, to, isRange := strings.Cut(strings.ReplaceAll(text, "$", ""), ":")
	_, isCell := parseAddress(from)
	switch {
	case !isRange:
		to = from
	case isCell:
	case strings.Trim(from, "0123456789") == "":
		from, to = "A"+from, columnName(max(sheet.extent.Column, 1))+to
	default:
		from, to = from+"1", to+strconv.Itoa(max(sheet.extent.Row, 1))
	}
	a, okFrom := parseAddress(from)
	b, okTo := parseAddress(to)
	cells := between(sheet, a, b)
	cells.clipped = !isCell
	return cells, okFrom && okTo
}

// formulaPieces matches quoted text, what is in square brackets, whole columns or rows, and words with what follows.
var formulaPieces = lazy.Regexp(`"[^"]*"?|'[^']*'?|\[[^\]]*\]?|\$?[A-Z]{1,3}:\$?[A-Z]{1,3}\b|\$?\d+:\$?\d+\b|[\pL\d_.$]+[(!\[]?`)

// shift returns a formula as it reads when copied some rows down and some columns to the right.
func shift(formula string, rows, columns int) string {
	return formulaPieces().ReplaceAllStringFunc(formula, func(piece string) string {
		if from, to, isRange := strings.Cut(piece, ":"); isRange && !strings.ContainsAny(piece, `"'[`) {
			return shiftCorner(from, rows, columns) + ":" + shiftCorner(to, rows, columns)
		}
		if _, isCell := parseAddress(piece); isCell {
			return shiftCorner(piece, rows, columns)
		}
		return piece
	})
}

// shiftCorner moves the parts of A1, A or 1 that no $ holds in place.
func shiftCorner(corner string, rows, columns int) string {
	column := strings.TrimSuffix(strings.TrimRight(corner, "0123456789"), "$")
	row := corner[len(column):]
	if n, ok := parseColumn(column); ok {
		if column = columnName(n + columns); column == "" {
			return "#REF!"
		}
	}
	if n, err := strconv.Atoi(row); err == nil {
		row = strconv.Itoa(n + rows)
	}
	return column + row
}
