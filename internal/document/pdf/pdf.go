// Package pdf reads a PDF file as Markdown, with a page for each of its pages. Start at Write.
//
// PDFium finds the text. It runs as WebAssembly inside this process, with no access to files, and is started only
// when the first PDF is read. Its compiled code is kept in the user's cache folder. text.go gets the lines of a page
// from it, lines.go and hyphens.go mend them, and layout.go makes paragraphs and headings of them.
package pdf

import (
	"bytes"
	"errors"
	"fmt"
	"strings"

	"github.com/klippa-app/go-pdfium"
	"github.com/klippa-app/go-pdfium/enums"
	pdfiumerrors "github.com/klippa-app/go-pdfium/errors"
	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"

	"github.com/rescore/rescore/internal/document/markdown"
	"github.com/rescore/rescore/internal/document/unreadable"
	"github.com/rescore/rescore/internal/lists"
)

const maxCharacters = 2_000_000

// Write writes a PDF, with a gap for each page that was not read in full.
func Write(out *markdown.Writer, data []byte) error {
	const headerWithin = 1024 + len("%PDF") // as far as PDFium looks
	if !bytes.Contains(data[:min(len(data), headerWithin)], []byte("%PDF")) {
		return errors.New("it does not begin as a PDF does")
	}
	engine, err := newInstance()
	if err != nil {
		return unreadable.Because("the PDF reader did not start: %v", err)
	}
	defer engine.Close()
	opened, err := engine.OpenDocument(&requests.OpenDocument{File: &data})
	if errors.Is(err, pdfiumerrors.ErrPassword) || errors.Is(err, pdfiumerrors.ErrSecurity) {
		return unreadable.Because("it is encrypted")
	} else if err != nil {
		return errors.New("it is damaged or cut short")
	}
	f := &file{Pdfium: engine, document: opened.Document}
	defer f.closeForm()
	return f.write(out)
}

// file is an open PDF.
type file struct {
	pdfium.Pdfium
	document   references.FPDF_DOCUMENT
	form       references.FPDF_FORMHANDLE // made when the first field is met
	characters int                        // read so far
	// err is why PDFium cannot go on. It passes over damage within a page, and stops only at a limit.
	err error
}

// need makes a call that must succeed. Once one has failed, none is made and every answer is empty.
func need[Request, Answer any](f *file, call func(*Request) (*Answer, error), request *Request) (answer *Answer) {
	if f.err == nil {
		answer, f.err = call(request)
	}
	return try(answer, f.err)
}

// try returns the answer to a call, which is empty if it failed.
func try[Answer any](answer *Answer, err error) *Answer {
	if err != nil {
		return new(Answer)
	}
	return answer
}

func (f *file) write(out *markdown.Writer) error {
	count := try(f.FPDF_GetPageCount(&requests.FPDF_GetPageCount{Document: f.document})).PageCount
	if count == 0 {
		return errors.New("it has no pages")
	} else if err := markdown.CheckPages(count, "pages"); err != nil {
		return err
	}
	pages := make([][]line, count)
	for i := range pages {
		lacks := "comes after a page that is past a limit"
		if f.err == nil {
			pages[i], lacks = f.readPage(i)
		}
		if errors.Is(f.err, pdfiumerrors.ErrPage) {
			return fmt.Errorf("page %d is damaged", i+1)
		} else if lacks != "" {
			out.Unread = append(out.Unread, markdown.Gap{Page: i + 1, Why: fmt.Sprintf("page %d %s", i+1, lacks)})
			if len(pages[i]) == 0 { // so that no phrase is found across the gap
				pages[i] = []line{{text: string(unnamed)}}
			}
		}
	}
	joinHyphenated(pages, f.breaksOnlyAtHyphens())
	layOut(out, pages)
	return nil
}

// readPage returns the lines of a page. If they may not be all of its text, lacks completes the sentence "page 1 …".
func (f *file) readPage(index int) (lines []line, lacks string) {
	page := requests.Page{ByIndex: &requests.PageByIndex{Document: f.document, Index: index}}
	objects := need(f, f.FPDFPage_CountObjects, &requests.FPDFPage_CountObjects{Page: page}).Count
	size := need(f, f.GetPageSize, &requests.GetPageSize{Page: page})
	lines, lacks = f.lines(page)
	lines = joinWrapped(lines, size.Width)
	drawn := strings.Join(lists.Map(lines, func(l line) string { return l.text }), "")
	const mostInStamp = 40 // letters that a scanner adds, such as a page number or its own name
	// Letters may be drawn as shapes. But a blank page after some text may have a background, or a rule.
	const mostOnBlankPage, muchOfPage, mostOfPage = 4, 0.4, 0.8
	isBlank := objects == 0 || f.characters > 0 && objects <= mostOnBlankPage
	switch {
	case lacks != "":
	case len(lines) == 0 && f.pictureArea(page, objects) > muchOfPage*size.Width*size.Height:
		lacks = "is a picture with no text, as in a scan"
	case letters(drawn) <= mostInStamp && f.pictureArea(page, objects) > mostOfPage*size.Width*size.Height:
		lacks = "is a picture with only a few words on it, as in a scan"
	case len(lines) == 0 && !isBlank:
		lacks = "has drawings and no text"
	}
	lines = append(lines, f.filledIn(page, drawn)...)
	if unreadable.Is(f.err) {
		lacks = f.err.Error()
	} else if f.err != nil {
		lacks = fmt.Sprintf("is too complex for the PDF reader, whose limit is %d MiB", maxMemory>>20)
	}
	return lines, lacks
}

// pictureArea returns how much of a page is covered by images. A form counts, since it may wrap an image.
func (f *file) pictureArea(page requests.Page, objects int) (covered float64) {
	const mostExamined = 100
	for i := range min(objects, mostExamined) {
		object := try(f.FPDFPage_GetObject(&requests.FPDFPage_GetObject{Page: page, Index: i})).PageObject
		switch try(f.FPDFPageObj_GetType(&requests.FPDFPageObj_GetType{PageObject: object})).Type {
		case enums.FPDF_PAGEOBJ_IMAGE, enums.FPDF_PAGEOBJ_FORM:
			box := try(f.FPDFPageObj_GetBounds(&requests.FPDFPageObj_GetBounds{PageObject: object}))
			covered += float64((box.Right - box.Left) * (box.Top - box.Bottom))
		}
	}
	return covered
}

// count counts characters, and reports whether to go on.
func (f *file) count(characters int) bool {
	if f.characters += characters; f.characters > maxCharacters {
		f.err = unreadable.Because("passes the limit of %d characters for a PDF", maxCharacters)
	}
	return f.err == nil
}
