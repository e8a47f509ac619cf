package workbook

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/rescore/rescore/internal/document/formula"
	"github.com/rescore/rescore/internal/document/markdown"
	"github.com/rescore/rescore/internal/document/office"
	"github.com/rescore/rescore/internal/document/unreadable"
	"github.com/rescore/rescore/internal/lazy"
	"github.com/rescore/rescore/internal/lists"
)

// Read returns the cells of the workbook whose main part is given, with its formulas calculated.
func Read(main *office.Part) (*Workbook, error) {
	c := load(main)
	if err := main.Err(); err != nil {
		return nil, err
	}
	c.settleAll()
	return c.book, nil
}

// load takes in the cells as the file stores them, and what is needed to calculate them.
func load(main *office.Part) *calculator {
	tabs := main.Child("sheets").All("sheet")
	main.Fail(markdown.CheckPages(len(tabs), "sheets"))
	if len(tabs) == 0 {
		main.Fail(errors.New("it has no sheets"))
	}
	c := &calculator{book: &Workbook{}, names: map[scopedName]string{}}
	c.From1904, c.stale = main.Child("workbookPr").Is("date1904"), main.Child("calcPr").Is("fullCalcOnLoad")
	c.saved = main.FirstID("calcChain") != "" || main.Child("fileVersion").Attr("appName") == "Calc" // the marks of Excel and LibreOffice
	for _, name := range main.Child("definedNames").All("definedName") {
		c.names[scopedName{name.Int("localSheetId", -1), strings.ToUpper(name.Attr("name"))}] = name.Text()
	}
	r := reader{main: main, calculator: c, styles: readStyles(main.First("styles").Node, c.From1904)}
	if id := main.FirstID("sharedStrings"); id != "" {
		main.Stream(id, "si", func(item *office.Node) { r.strings = append(r.strings, richText(item)) })
	}
	for _, tab := range tabs {
		c.book.Sheets = append(c.book.Sheets, r.readSheet(tab))
	}
	return c
}

// reader reads the sheets of one workbook, a row at a time, so that it can stop at a limit.
type reader struct {
	*calculator
	main         *office.Part
	styles       []*style
	strings      []string
	cells        int
	formulaBytes int

	sheet *Sheet
	at    Address
	// shared has the formulas that other cells of the sheet repeat, each moved by its distance.
	shared map[string]*Cell
	arrays []arrayFormula
}

// arrayFormula is one whose result fills several cells, of which only the first has its text.
type arrayFormula struct {
	text  string
	cells area
}

func (r *reader) readSheet(tab *office.Node) *Sheet {
	sheet := &Sheet{Name: tab.Attr("name"), Hidden: cmp.Or(tab.Attr("state"), "visible") != "visible", index: len(r.book.Sheets), cells: map[Address]*Cell{}}
	r.sheet, r.at, r.shared, r.arrays = sheet, Address{}, map[string]*Cell{}, nil
	part := r.main.Stream(tab.Relation("id"), "row", r.readRow)
	r.spreadArrays()
	sheet.filled = slices.DeleteFunc(sheet.filled, func(cell *Cell) bool { return sheet.cells[cell.at] != cell })
	slices.SortFunc(sheet.filled, func(a, b *Cell) int { return cmp.Or(a.at.Row-b.at.Row, a.at.Column-b.at.Column) })

	sheet.drawn = part.First("drawing").DrawnText()
	if filtered, ok := parseArea(sheet, part.Child("autoFilter").Attr("ref")); ok {
		sheet.headerRow = filtered.first.Row
	}
	listed := part.All("tablePart")
	for _, entry := range listed {
		node := part.Related(entry.Relation("id")).Node
		if table, ok := readNamedTable(sheet, node); ok {
			r.tables = append(r.tables, table)
			if len(listed) == 1 && sheet.headerRow == 0 && table.headerRows > 0 {
				sheet.headerRow = table.first.Row
			}
		}
	}
	return sheet
}

func (r *reader) readRow(row *office.Node) {
	r.at = Address{Row: row.Int("r", r.at.Row+1)}
	r.sheet.hidesRows = r.sheet.hidesRows || row.Is("hidden")
	for _, node := range row.All("c") {
		r.at.Column++
		at, ok := parseAddress(cmp.Or(node.Attr("r"), r.at.String()))
		if !ok {
			r.main.Fail(fmt.Errorf("sheet %.40q has a cell at %.20q, which is no address", r.sheet.Name, node.Attr("r")))
			return
		}
		r.at = at
		r.keep(r.readCell(node))
	}
}

// keep adds a cell to the sheet, unless it has neither content nor a format.
func (r *reader) keep(cell *Cell) {
	if cell.Formula != "" || cell.Error != "" || cell.stored != nil && cell.stored != "" {
		r.sheet.filled = append(r.sheet.filled, cell)
		r.sheet.extent = Address{max(r.sheet.extent.Row, cell.at.Row), max(r.sheet.extent.Column, cell.at.Column)}
	} else if cell.Format == general.Format {
		return
	}
	r.sheet.cells[cell.at] = cell
	if r.cells++; r.cells > MaxCells {
		r.main.Fail(unreadable.Because("it has more than the limit of %d cells", MaxCells))
	}
}

// spreadArrays gives each array formula to all the cells that it fills, which the file may have left out.
func (r *reader) spreadArrays() {
	for _, array := range r.arrays {
		for i := 0; i < array.cells.size() && r.main.Err() == nil; i++ {
			cell := *array.cells.cell(i)
			cell.sheet, cell.at, cell.Formula, cell.isArray = r.sheet, array.cells.at(i), array.text, true
			r.countFormula(array.text)
			r.keep(&cell)
		}
	}
}

func (r *reader) readCell(node *office.Node) *Cell {
	cell := &Cell{style: general, sheet: r.sheet, at: r.at}
	if index := node.Int("s", 0); 0 <= index && index < len(r.styles) {
		cell.style = r.styles[index]
	}
	if f := node.Child("f"); f != nil {
		cell.Formula, cell.isArray = r.formulaText(f, cell), f.Attr("t") == "array"
		cell.isSubtotal = strings.Contains(strings.ToUpper(cell.Formula), "SUBTOTAL(")
		if cells, ok := parseArea(r.sheet, f.Attr("ref")); ok && cell.isArray && cells.size() > 1 && cell.Formula != "" {
			r.arrays = append(r.arrays, arrayFormula{cell.Formula, cells})
		}
	}
	value, kind := node.Child("v").Text(), node.Attr("t")
	switch {
	case kind == "inlineStr":
		cell.stored = richText(node.Child("is"))
	case kind == "str" && node.Child("v") != nil:
		cell.stored = unescape(value)
	case value == "":
	case kind == "e":
		cell.Error = value
	case kind == "b":
		cell.stored = value == "1" || value == "true"
	case kind == "d":
		cell.stored = readISODate(value, r.From1904)
	case kind == "s":
		if index, err := strconv.Atoi(value); err == nil && 0 <= index && index < len(r.strings) {
			cell.stored = r.strings[index]
		} else {
			r.main.Fail(fmt.Errorf("cell %.60s has a text that the file does not hold", cell.name()))
		}
	default:
		if number, ok := formula.ParseDecimal(strings.TrimSpace(value)); ok {
			cell.stored = number
		} else if cell.Formula == "" {
			r.main.Fail(fmt.Errorf("cell %.60s has %.20q in place of a number", cell.name(), value))
		}
	}
	return cell
}

func (r *reader) formulaText(node *office.Node, cell *Cell) string {
	text := strings.TrimPrefix(node.Text(), "=")
	if node.Attr("t") == "shared" {
		if text != "" {
			r.shared[node.Attr("si")] = cell
		} else if first := r.shared[node.Attr("si")]; first != nil && r.main.Err() == nil {
			text = shift(first.Formula[len("="):], r.at.Row-first.at.Row, r.at.Column-first.at.Column)
		}
	}
	if r.countFormula(text); text == "" {
		return ""
	}
	return "=" + text
}

// countFormula bounds the text of all formulas, since a few bytes can repeat a long one.
func (r *reader) countFormula(text string) {
	const maxFormulaBytes = 16 << 20
	if r.formulaBytes += len(text); r.formulaBytes > maxFormulaBytes {
		r.main.Fail(unreadable.Because("its formulas are longer than the limit of %d MiB", maxFormulaBytes>>20))
	}
}

// richText joins the runs of a text, and leaves out its phonetic guide.
func richText(item *office.Node) string {
	runs := lists.Map(item.All("r"), func(run *office.Node) string { return run.Child("t").Text() })
	return unescape(item.Child("t").Text() + strings.Join(runs, ""))
}

// escaped matches _x000D_, the form that a character takes where XML cannot hold it.
var escaped = lazy.Regexp(`_x[[:xdigit:]]{4}_`)

func unescape(text string) string {
	if !strings.Contains(text, "_x") {
		return text
	}
	return escaped().ReplaceAllStringFunc(text, func(escape string) string {
		code, _ := strconv.ParseUint(strings.Trim(escape, "_x"), 16, 16)
		return string(rune(code))
	})
}
