// Package document reads Excel, Word, PowerPoint and PDF files as Markdown.
//
// Start at Read, which hands a file to the package for its kind: workbook, word, slides or pdf. Package webpage does
// the same job for HTML. Nothing here starts a process or reads the clock.
package document

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"strings"

	"github.com/rescore/rescore/internal/document/markdown"
	"github.com/rescore/rescore/internal/document/office"
	"github.com/rescore/rescore/internal/document/pdf"
	"github.com/rescore/rescore/internal/document/slides"
	"github.com/rescore/rescore/internal/document/unreadable"
	"github.com/rescore/rescore/internal/document/word"
	"github.com/rescore/rescore/internal/document/workbook"
)

// MaxBytes is the size of the largest file that is read.
const MaxBytes = 100 << 20

// Document is the content of a file.
type Document struct {
	// Text is the whole content, as Markdown.
	Text string
	// Pages has the Markdown of each page, slide or sheet. It is nil for Word, whose pages depend on fonts and layout.
	Pages []string
	// Unread lists the pages that were not read in full. Their text can show that a phrase is there, but not that it is absent.
	Unread []markdown.Gap
	// Workbook is nil for the other kinds. Cells places those of its cells in Text that have a formula or a format.
	Workbook *workbook.Workbook
	Cells    []workbook.Placed
	// Comments are the paragraphs of an Office file's comments, which are no part of Text.
	Comments []string
}

// kinds names the kind of each extension. That of an Office file is the root element of its main part.
var kinds = map[string]string{".xlsx": "workbook", ".xlsm": "workbook", ".docx": "document", ".pptx": "presentation", ".pdf": "pdf"}

func kindOf(name string) string { return kinds[strings.ToLower(path.Ext(name))] }

// Is reports whether a file of this name is a document that Read takes.
func Is(name string) bool { return kindOf(name) != "" }

// Read reads a document of the kind that its name gives. An error means that the file is broken and does not open,
// unless IsUnreadable is true of it. Read is safe for concurrent use.
func Read(name string, data []byte) (doc *Document, err error) {
	doc, out := &Document{}, &markdown.Writer{}
	if err := doc.write(out, kindOf(name), data); err != nil {
		return nil, err
	}
	if doc.Text, err = out.Text(); err != nil {
		return nil, err
	}
	if kindOf(name) != "document" {
		doc.Pages, doc.Unread = out.Pages(), out.Unread
	}
	return doc, nil
}

func (d *Document) write(out *markdown.Writer, kind string, data []byte) error {
	switch {
	case kind == "":
		return unreadable.Because("it is not an .xlsx, .docx, .pptx or .pdf file")
	case len(data) == 0:
		return errors.New("it is empty")
	case len(data) > MaxBytes:
		return CheckSize(len(data))
	case kind == "pdf":
		return pdf.Write(out, data)
	}
	main, err := office.Open(data, kind)
	if err != nil {
		return err
	}
	switch kind {
	case "document":
		word.Write(out, main)
	case "presentation":
		slides.Write(out, main)
	case "workbook":
		if d.Workbook, err = workbook.Read(main); err == nil {
			d.Cells, err = d.Workbook.Write(out)
		}
	}
	d.Comments = main.Comments()
	return cmp.Or(err, main.Err())
}

// CheckSize refuses a file that is too large, so that a caller need not load it first.
func CheckSize(bytes int) error {
	if bytes > MaxBytes {
		return unreadable.Because("it is larger than the limit of %d MiB", MaxBytes>>20)
	}
	return nil
}

// IsUnreadable reports whether an error is about a document that may well be sound: a scan, an encrypted file, or one
// past a limit.
func IsUnreadable(err error) bool { return unreadable.Is(err) }

// Explain puts an error of Read into a sentence about the file.
func Explain(name string, err error) string {
	if IsUnreadable(err) {
		return fmt.Sprintf("%s cannot be read: %v", name, err)
	}
	return fmt.Sprintf("%s does not open: %v", name, err)
}
