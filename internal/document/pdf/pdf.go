// Package pdf reads a PDF file as Markdown, with a page for each of its pages. Start at Read.
//
// PDFium finds the text. It runs as WebAssembly inside this process, with no access to files, and is started only
// when the first PDF is read. text.go gets the lines of a page from it, lines.go mends them, and layout.go makes
// paragraphs and headings of them.
package pdf

import (
	"bytes"
	"errors"
	"fmt"

	"github.com/klippa-app/go-pdfium"
	"github.com/klippa-app/go-pdfium/enums"
	pdfiumerrors "github.com/klippa-app/go-pdfium/errors"
	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"

	"github.com/rescore/rescore/internal/document/markdown"
	"github.com/rescore/rescore/internal/document/unreadable"
)

const maxCharacters = 2_000_000

// Read returns the Markdown of a PDF.
func Read(data []byte) (*markdown.Writer, error) {
	const headerWithin = 1024 + len("%PDF") // as far as PDFium looks
	if !bytes.Contains(data[:min(len(data), headerWithin)], []byte("%PDF")) {
		return nil, errors.New("it does not begin as a PDF does")
	}
	compile := worthCompiling()
	f, err := open(data, compile)
	if err != nil {
		return nil, err
	}
	if pagesAsked.Add(int64(f.pages)); !compile && worthCompiling() {
		f.engine.Close()
		if f, err = open(data, true); err != nil {
			return nil, err
		}
	}
	defer f.close()
	return f.markdown()
}

// file is an open PDF.
type file struct {
	engine     pdfium.Pdfium
	document   references.FPDF_DOCUMENT
	form       references.FPDF_FORMHANDLE // made when the first field is met
	pages      int
	characters int // read so far
}

func open(data []byte, compile bool) (*file, error) {
	engine, err := newInstance(compile)
	if err != nil {
		return nil, unreadable.Because("the PDF reader did not start: %v", err)
	}
	f := &file{engine: engine}
	if err := f.load(data); err != nil {
		engine.Close()
		return nil, err
	}
	return f, nil
}

func (f *file) close() {
	if f.form != "" { // the library keeps forms in a table of its own, which outlives the instance
		_, _ = f.engine.FPDFDOC_ExitFormFillEnvironment(&requests.FPDFDOC_ExitFormFillEnvironment{FormHandle: f.form})
	}
	f.engine.Close()
}

func (f *file) load(data []byte) error {
	opened, err := f.engine.OpenDocument(&requests.OpenDocument{File: &data})
	switch {
	case errors.Is(err, pdfiumerrors.ErrPassword), errors.Is(err, pdfiumerrors.ErrSecurity):
		return unreadable.Because("it is encrypted")
	case err != nil:
		return errors.New("it is damaged or cut short")
	}
	count, err := f.engine.FPDF_GetPageCount(&requests.FPDF_GetPageCount{Document: opened.Document})
	if err != nil || count.PageCount == 0 {
		return errors.New("it has no pages")
	}
	f.document, f.pages = opened.Document, count.PageCount
	return markdown.CheckPages(f.pages, "pages")
}

func (f *file) markdown() (*markdown.Writer, error) {
	pages := make([][]line, f.pages)
	hasText, hasDrawings, allStamped := false, false, true
	for i := range pages {
		page := requests.Page{ByIndex: &requests.PageByIndex{Document: f.document, Index: i}}
		objects, err := f.engine.FPDFPage_CountObjects(&requests.FPDFPage_CountObjects{Page: page})
		if errors.Is(err, pdfiumerrors.ErrPage) {
			return nil, fmt.Errorf("page %d is damaged", i+1)
		} else if err != nil {
			return nil, gaveUp(i, err)
		}
		if pages[i], err = f.lines(page); err != nil {
			return nil, gaveUp(i, err)
		}
		if len(pages[i]) == 0 && f.pictureShare(page, objects.Count) > muchOfPage {
			return nil, unreadable.Because("page %d is a picture with no text, as in a scan", i+1)
		}
		allStamped = allStamped && isStamp(pages[i]) && f.pictureShare(page, objects.Count) > mostOfPage
		filled, err := f.filledIn(page, pages[i])
		if err != nil {
			return nil, gaveUp(i, err)
		}
		pages[i] = append(pages[i], filled...)
		hasText, hasDrawings = hasText || len(pages[i]) > 0, hasDrawings || objects.Count > 0
	}
	if allStamped {
		return nil, unreadable.Because("every page is a picture with only a few words on it, as in a scan")
	} else if !hasText && hasDrawings {
		return nil, unreadable.Because("it has drawings and no text")
	}
	return layOut(pages), nil
}

// gaveUp explains why a page was not read. PDFium passes over damage, and stops only when it runs out of memory.
func gaveUp(page int, err error) error {
	if refusal, ok := errors.AsType[*unreadable.Error](err); ok {
		return unreadable.Because("on page %d, %v", page+1, refusal)
	}
	return unreadable.Because("page %d is too complex for the PDF reader, whose limit is %d MiB", page+1, maxMemory>>20)
}

// isStamp reports whether a page has no more text than a scanner adds, such as a page number or its own name.
func isStamp(lines []line) bool {
	const mostLetters = 40
	total := 0.0
	for _, l := range lines {
		total += letters(l.text)
	}
	return total <= mostLetters
}

// Shares of a page.
const muchOfPage, mostOfPage = 0.4, 0.8

// pictureShare returns how much of a page is covered by images. A form counts, since it may wrap an image.
func (f *file) pictureShare(page requests.Page, objects int) float64 {
	const mostExamined = 100
	covered := 0.0
	for i := range min(objects, mostExamined) {
		object, err := f.engine.FPDFPage_GetObject(&requests.FPDFPage_GetObject{Page: page, Index: i})
		if err != nil {
			continue
		}
		kind, err := f.engine.FPDFPageObj_GetType(&requests.FPDFPageObj_GetType{PageObject: object.PageObject})
		if err != nil || kind.Type != enums.FPDF_PAGEOBJ_IMAGE && kind.Type != enums.FPDF_PAGEOBJ_FORM {
			continue
		}
		if box, err := f.engine.FPDFPageObj_GetBounds(&requests.FPDFPageObj_GetBounds{PageObject: object.PageObject}); err == nil {
			covered += float64((box.Right - box.Left) * (box.Top - box.Bottom))
		}
	}
	size, err := f.engine.GetPageSize(&requests.GetPageSize{Page: page})
	if err != nil {
		return 0
	}
	return covered / (size.Width * size.Height)
}

func (f *file) count(characters int) error {
	if f.characters += characters; f.characters > maxCharacters {
		return unreadable.Because("it passes the limit of %d characters", maxCharacters)
	}
	return nil
}
