// Package grid finds the table among the cells of a sheet or a CSV file, below its titles and beside its notes.
// Start at [Find].
package grid

import (
	"maps"
	"slices"
)

// Row is a row that has content.
type Row struct {
	// Cells are those that are not blank, from left to right.
	Cells []Cell
	// Number counts blank rows too.
	Number int
	// Width is how many cells were written, blank ones included. It is 0 in a sheet, whose rows have no end.
	Width int
}

// Cell is where a cell stands, and whether it holds a value such as a number or a date, as opposed to words.
type Cell struct {
	Column  int
	IsValue bool
}

// Table says which cells make up a table.
type Table struct {
	// Rows are indexes of the rows that were given. The first is the header.
	Rows    []int
	Columns []int
}

// Find returns the table in some rows, of which there is at least one. If the file itself says which row is the
// header, marked is its number.
func Find(rows []Row, marked int) Table {
	header := slices.IndexFunc(rows, func(r Row) bool { return r.Number == marked })
	if header < 0 {
		bands, main := bandsOf(rows)
		kept, indexes := within(rows, func(column int) bool { return bands[column] == main })
		header = indexes[findHeader(kept)]
	}
	table := Table{Columns: columnsOf(rows[header:])}
	_, table.Rows = within(rows, func(column int) bool {
		_, found := slices.BinarySearch(table.Columns, column)
		return found
	})
	table.Rows = slices.DeleteFunc(table.Rows, func(i int) bool { return i < header })
	return table
}

// columnsOf returns the columns of a table whose header is the first row. Cells beyond a blank column belong to it if
// they are named and have values or keep to its rows, or if they label its rows from the left. Otherwise they are a note.
func columnsOf(rows []Row) (columns []int) {
	all, main := bandsOf(rows)
	isNamed, hasValues := map[int]bool{}, map[int]bool{}
	beside, astray, mainRows := map[int]int{}, map[int]int{}, 0
	for _, cell := range rows[0].Cells {
		isNamed[all[cell.Column]] = true
	}
	for _, row := range rows[1:] {
		counts := astray
		if slices.ContainsFunc(row.Cells, func(c Cell) bool { return all[c.Column] == main }) {
			counts, mainRows = beside, mainRows+1
		}
		for _, cell := range row.Cells {
			band := all[cell.Column]
			counts[band]++
			hasValues[band] = hasValues[band] || cell.IsValue
		}
	}
	for _, column := range slices.Sorted(maps.Keys(all)) {
		band := all[column]
		isData := hasValues[band] || astray[band] == 0
		isColumn := isNamed[band] && beside[band] > 0 && isData
		labelsRows := band < main && 2*beside[band] > mainRows
		if band == main || isColumn || labelsRows {
			columns = append(columns, column)
		}
	}
	return columns
}

// bandsOf groups the columns that no blank column separates. It gives the first column of its band for each, and that of
// the main band, which has the most cells.
func bandsOf(rows []Row) (first map[int]int, main int) {
	first, main = map[int]int{}, -1
	for _, row := range rows {
		for _, cell := range row.Cells {
			first[cell.Column] = cell.Column
		}
	}
	for _, column := range slices.Sorted(maps.Keys(first)) {
		if left, found := first[column-1]; found {
			first[column] = left
		}
	}
	cells := map[int]int{}
	for _, row := range rows {
		for _, cell := range row.Cells {
			band := first[cell.Column]
			if cells[band]++; cells[band] > cells[main] {
				main = band
			}
		}
	}
	return first, main
}

// within cuts rows down to some columns, and drops those that are then blank. It also returns where the others stood.
func within(rows []Row, has func(column int) bool) (kept []Row, indexes []int) {
	for i, row := range rows {
		if row.Cells = slices.DeleteFunc(slices.Clone(row.Cells), func(c Cell) bool { return !has(c.Column) }); len(row.Cells) > 0 {
			kept, indexes = append(kept, row), append(indexes, i)
		}
	}
	return kept, indexes
}
