package vocabulary

import (
	"errors"
	"fmt"

	"github.com/rescore/rescore/internal/document"
	"github.com/rescore/rescore/internal/document/markdown"
	"github.com/rescore/rescore/internal/document/workbook"
	"github.com/rescore/rescore/internal/lists"
	"github.com/rescore/rescore/internal/wording"
	"github.com/rescore/rescore/rules/internal/lang"
	"github.com/rescore/rescore/rules/internal/values"
	"github.com/rescore/rescore/transcripts"
)

// opens reads a document on first use, and reports whether that went well.
func (a *artifact) opens() bool {
	if a.doc == nil && a.failure == nil {
		a.doc, a.failure = a.readDocument()
		a.rows = map[*workbook.Sheet]lang.Value{}
	}
	return a.failure == nil
}

func (a *artifact) readDocument() (doc *document.Document, failure lang.Value) {
	if stale := a.unlessStale(nil); stale != nil {
		return nil, stale
	}
	if err := document.CheckSize(a.Size.Value); err != nil {
		return nil, documentFailure(a.Path, err)
	}
	data, err := a.Bytes()
	if errors.Is(err, transcripts.ErrNotRecorded) {
		return nil, &lang.Unknown{Why: "the recording does not show the content of " + a.Path}
	} else if err != nil {
		return nil, &lang.Unknown{Why: fmt.Sprintf("%s cannot be read: %v", a.Path, err)}
	}
	if doc, err = document.Read(a.Path, data); err != nil {
		return nil, documentFailure(a.Path, err)
	}
	return doc, nil
}

// readInPart is partial where a page was not read in full.
func readInPart(name, text string, gaps []markdown.Gap) lang.Value {
	if len(gaps) == 0 {
		return text
	}
	why := fmt.Sprintf("%s was not read in full: %s", name, gaps[0].Why)
	if len(gaps) > 1 {
		why += fmt.Sprintf(" (and %s)", wording.Count(len(gaps)-1, "more page"))
	}
	return lang.Partial(text, why)
}

func documentFailure(name string, err error) lang.Value {
	if document.IsUnreadable(err) {
		return &lang.Unknown{Why: document.Explain(name, err)}
	}
	return lang.Nothing("%s", document.Explain(name, err))
}

var cells = newTable("cell", nil,
	newField("value", anything, "a number, text, true or false, or a date as ISO text; nil if it is empty or has an error",
		func(c *workbook.Cell) lang.Value {
			if c.Error != "" {
				return lang.Nothing("the cell has the error %s", c.Error)
			}
			return unlessUnknown(c, c.Value())
		}),
	newField("formula", text, "as in `=SUM(C2:C4)`; nil for a plain value", func(c *workbook.Cell) lang.Value { return textOrNil(c.Formula) }),
	newField("format", text, "its number format, as in `0.0%` or `General`", func(c *workbook.Cell) lang.Value { return c.Format }),
	newField("error", text, "as in `#DIV/0!`, or nil if there is none", func(c *workbook.Cell) lang.Value { return unlessUnknown(c, textOrNil(c.Error)) }),
)

func unlessUnknown(c *workbook.Cell, value lang.Value) lang.Value {
	if c.Unknown != "" {
		return &lang.Unknown{Why: c.Unknown}
	}
	return value
}

var documentFunctions = []*lang.Function{{
	Name: "pages", Params: []lang.Param{globParam}, Result: texts,
	Doc: "the Markdown of each page of a PDF, each slide or each sheet",
	Call: withDocument(func(m *lang.Machine, a *artifact, _ []lang.Value) lang.Value {
		if a.doc.Pages == nil {
			return &lang.Unknown{Why: "the pages of " + a.Path + " depend on how Word lays it out; count its words or headings instead"}
		}
		m.Spend(len(a.doc.Pages))
		pages := lang.ListOf(a.doc.Pages)
		for i, gap := range a.doc.Unread {
			pages[gap.Page-1] = readInPart(a.Path, a.doc.Pages[gap.Page-1], a.doc.Unread[i:i+1])
		}
		return pages
	}),
}, {
	Name: "sheet", Params: []lang.Param{globParam, optional("name", text)}, Result: lang.TypeList(lang.TypeMapping),
	Doc: "the rows of the first sheet of a workbook, or of the named one, as mappings keyed by its header row. Title rows are skipped.",
	Call: withDocument(func(_ *lang.Machine, a *artifact, args []lang.Value) lang.Value {
		name := ""
		if len(args) > 0 {
			name = args[0].(string)
		}
		return a.fromSheet(name, func(sheet *workbook.Sheet) lang.Value {
			if a.rows[sheet] == nil {
				a.rows[sheet] = sheetRows(a.Path, sheet)
			}
			return a.rows[sheet]
		})
	}),
}, {
	Name: "cell", Params: []lang.Param{globParam, prepared("address", workbook.ParseReference)}, Result: cells.Type(),
	Doc: "one cell of a workbook, such as `\"Q4!E2\"`, or `\"E2\"` for the first sheet",
	Call: withDocument(func(_ *lang.Machine, a *artifact, args []lang.Value) lang.Value {
		reference := args[0].(workbook.Reference)
		return a.fromSheet(reference.Sheet, func(sheet *workbook.Sheet) lang.Value { return cells.record(sheet.Cell(reference.Address)) })
	}),
}}

// withDocument makes a function whose first argument is a pattern for a document.
func withDocument(call func(*lang.Machine, *artifact, []lang.Value) lang.Value) implementation {
	return withFile(func(m *lang.Machine, a *artifact, args []lang.Value) lang.Value {
		if m.Clue = a.clue(""); !a.opens() {
			return a.failure
		}
		m.Clue = a.clue(a.doc.Text)
		return call(m, a, args)
	})
}

// fromSheet reads something from the named sheet, or from the first if the name is empty.
func (a *artifact) fromSheet(name string, read func(*workbook.Sheet) lang.Value) lang.Value {
	const mostNames = 12
	book := a.doc.Workbook
	switch {
	case book == nil:
		return lang.Wrong("%s is not a workbook; for its tables, use tables(file(…))", a.Path)
	case name == "":
		return read(book.First())
	case book.Sheet(name) != nil:
		return read(book.Sheet(name))
	}
	names := lists.Map(book.Sheets, func(sheet *workbook.Sheet) string { return sheet.Name })
	return lang.Nothing("%s has no sheet %s, only %s", a.Path, lang.Show(name), wording.FirstFew(names, mostNames))
}

// sheetRows keeps an unknown value inside its row, so that one formula such as TODAY() leaves the other columns usable.
func sheetRows(file string, sheet *workbook.Sheet) lang.Value {
	table, err := sheet.Table()
	if err != nil {
		return documentFailure(file, err)
	}
	if len(table) == 0 {
		return []lang.Value{}
	}
	names, err := values.ColumnNames(lists.Map(table[0], func(cell *workbook.Cell) string { return wording.OneLine(cell.Text()) }))
	if err != nil {
		return &lang.Unknown{Why: fmt.Sprintf("%s cannot be read: %v", file, err)}
	}
	return lang.Table(lists.Map(table[1:], func(cells []*workbook.Cell) lang.Value {
		row := make(map[string]lang.Value, len(names))
		for x, cell := range cells {
			if row[names[x]] = unlessUnknown(cell, cell.Value()); cell.Error != "" {
				row[names[x]] = cell.Error
			}
		}
		return row
	}))
}
