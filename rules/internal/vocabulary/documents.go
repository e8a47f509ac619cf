package vocabulary

import (
	"errors"
	"fmt"

	"github.com/rescore/rescore/internal/document"
	"github.com/rescore/rescore/internal/document/markdown"
	"github.com/rescore/rescore/internal/document/webpage"
	"github.com/rescore/rescore/internal/document/workbook"
	"github.com/rescore/rescore/internal/wording"
	"github.com/rescore/rescore/rules/internal/lang"
	"github.com/rescore/rescore/rules/internal/values"
	"github.com/rescore/rescore/transcripts"
)

// documents keeps what was parsed from the files of one run, so that each is parsed once.
type documents struct {
	files map[*transcripts.File]*parsedDocument
	// page is the HTML that was parsed last, from source.
	source string
	page   *webpage.Page
}

type parsedDocument struct {
	*document.Document
	// failure is set in place of Document: nil with its cause if the file is broken, or unknown.
	failure lang.Value
	rows    map[*workbook.Sheet]lang.Value
}

func (a *artifact) document() *parsedDocument {
	all := &a.subject.documents
	if all.files == nil {
		all.files = map[*transcripts.File]*parsedDocument{}
	}
	if all.files[a.File] == nil {
		doc, failure := a.readDocument()
		all.files[a.File] = &parsedDocument{doc, failure, map[*workbook.Sheet]lang.Value{}}
	}
	return all.files[a.File]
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

// text is partial where a page was not read in full.
func (d *parsedDocument) text(name string) lang.Value {
	switch {
	case d.failure != nil:
		return d.failure
	case len(d.Unread) > 0:
		return readInPart(name, d.Text, d.Unread...)
	}
	return d.Text
}

func readInPart(name, text string, gaps ...markdown.Gap) lang.Value {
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
	Call: withDocument(func(m *lang.Machine, a *artifact, doc *parsedDocument, _ []lang.Value) lang.Value {
		if doc.Pages == nil {
			return &lang.Unknown{Why: "the pages of " + a.Path + " depend on how Word lays it out; count its words or headings instead"}
		}
		m.Spend(len(doc.Pages))
		pages := lang.ListOf(doc.Pages)
		for _, gap := range doc.Unread {
			pages[gap.Page-1] = readInPart(a.Path, doc.Pages[gap.Page-1], gap)
		}
		return pages
	}),
}, {
	Name: "sheet", Params: []lang.Param{globParam, optional("name", text)}, Result: lang.TypeList(lang.TypeMapping),
	Doc: "the rows of the first sheet of a workbook, or of the named one, as mappings keyed by its header row. Title rows are skipped.",
	Call: withDocument(func(_ *lang.Machine, a *artifact, doc *parsedDocument, args []lang.Value) lang.Value {
		name := ""
		if len(args) > 0 {
			name = args[0].(string)
		}
		sheet, otherwise := findSheet(a.Path, doc.Workbook, name)
		if sheet == nil {
			return otherwise
		}
		if doc.rows[sheet] == nil {
			doc.rows[sheet] = sheetRows(a.Path, sheet)
		}
		return doc.rows[sheet]
	}),
}, {
	Name: "cell", Params: []lang.Param{globParam, prepared("address", workbook.ParseReference)}, Result: cells.Type(),
	Doc: "one cell of a workbook, such as `\"Q4!E2\"`, or `\"E2\"` for the first sheet",
	Call: withDocument(func(_ *lang.Machine, a *artifact, doc *parsedDocument, args []lang.Value) lang.Value {
		reference := args[0].(workbook.Reference)
		sheet, otherwise := findSheet(a.Path, doc.Workbook, reference.Sheet)
		if sheet == nil {
			return otherwise
		}
		return cells.record(sheet.Cell(reference.Address))
	}),
}}

// withDocument makes a function whose first argument is a pattern for a document.
func withDocument(call func(*lang.Machine, *artifact, *parsedDocument, []lang.Value) lang.Value) implementation {
	return withFile(func(m *lang.Machine, a *artifact, args []lang.Value) lang.Value {
		doc := a.document()
		if doc.failure != nil {
			m.Clue = fileClue(a.File, "")
			return doc.failure
		}
		m.Clue = fileClue(a.File, doc.Text)
		return call(m, a, doc, args)
	})
}

// findSheet returns the named sheet, or the first if the name is empty.
func findSheet(file string, book *workbook.Workbook, name string) (sheet *workbook.Sheet, otherwise lang.Value) {
	const mostNames = 12
	switch {
	case book == nil:
		return nil, lang.Wrong("%s is not a workbook; for its tables, use tables(file(…))", file)
	case name == "":
		return book.First(), nil
	case book.Sheet(name) != nil:
		return book.Sheet(name), nil
	}
	var names []string
	for _, sheet := range book.Sheets {
		names = append(names, sheet.Name)
	}
	return nil, lang.Nothing("%s has no sheet %s, only %s", file, lang.Show(name), wording.FirstFew(names, mostNames))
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
	header := make([]string, len(table[0]))
	for i, cell := range table[0] {
		header[i] = wording.OneLine(cell.Text())
	}
	names, err := values.ColumnNames(header)
	if err != nil {
		return &lang.Unknown{Why: fmt.Sprintf("%s cannot be read: %v", file, err)}
	}
	rows := make([]lang.Value, len(table)-1)
	for i := range rows {
		row := make(map[string]lang.Value, len(names))
		for x, cell := range table[i+1] {
			if row[names[x]] = unlessUnknown(cell, cell.Value()); cell.Error != "" {
				row[names[x]] = cell.Error
			}
		}
		rows[i] = row
	}
	return lang.Table(rows)
}
