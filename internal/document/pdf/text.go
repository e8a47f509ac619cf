package pdf

import (
	"cmp"
	"math"
	"unicode"

	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"

	"github.com/rescore/rescore/internal/document/markdown"
)

// pageText is the text of one page, as PDFium holds it.
type pageText struct {
	*file
	handle references.FPDF_TEXTPAGE
	all    []character
}

// lines returns the lines of a page that have text, in the order in which PDFium reads them.
// If some of their characters are unnamed, lacks says why.
func (f *file) lines(page requests.Page) (lines []line, lacks string) {
	text := pageText{file: f, handle: need(f, f.FPDFText_LoadPage, &requests.FPDFText_LoadPage{Page: page}).TextPage}
	text.decode()
	text.markShifts()
	for _, span := range splitLines(text.all) {
		words, why := clean(text.all[span.first : span.last+1])
		lines, lacks = appendLine(lines, text.place(words, span)), cmp.Or(lacks, why)
	}
	need(f, f.FPDFText_ClosePage, &requests.FPDFText_ClosePage{TextPage: text.handle})
	if f.err != nil {
		return nil, ""
	}
	return lines, lacks
}

// decode reads the characters. One that its font does not name is unnamed, and never PDFium's guess.
func (t *pageText) decode() {
	count := need(t.file, t.FPDFText_CountChars, &requests.FPDFText_CountChars{TextPage: t.handle}).Count
	if !t.count(count) {
		return
	}
	t.all = make([]character, max(count, 0))
	for i := range t.all {
		t.all[i].code = rune(need(t.file, t.FPDFText_GetUnicode, &requests.FPDFText_GetUnicode{TextPage: t.handle, Index: i}).Unicode)
		t.all[i].baseline = need(t.file, t.FPDFText_GetCharOrigin, &requests.FPDFText_GetCharOrigin{TextPage: t.handle, Index: i}).Y
		if need(t.file, t.FPDFText_HasUnicodeMapError, &requests.FPDFText_HasUnicodeMapError{TextPage: t.handle, Index: i}).HasUnicodeMapError {
			t.all[i].code = unnamed
		}
	}
}

// markShifts finds exponents, and the line breaks that PDFium misses. It takes a page with narrow columns, such as a
// table or a chart's axis, for vertical writing, and then runs the rows together.
func (t *pageText) markShifts() {
	const leastRise, nextLine = 0.15, 0.8 // in multiples of the type's size
	previous, spaced := -1, false
	for i := range t.all {
		c := &t.all[i]
		if unicode.IsSpace(c.code) {
			spaced = spaced || c.code == ' '
			continue
		}
		if previous >= 0 && c.baseline != t.all[previous].baseline {
			before := t.all[previous]
			size, level := t.typeAt(previous)
			rise, isVertical := c.baseline-before.baseline, !spaced && runsOn(before.code) && runsOn(c.code)
			c.startsLine = level && !isVertical && math.Abs(rise) > nextLine*size
			c.isExponent = level && !spaced && !c.startsLine && rise > leastRise*size && markdown.JoinsNumber(before.code, c.code)
		}
		previous, spaced = i, false
	}
}

// typeAt returns the size of a character's type to the nearest half point, and whether it is set level, not turned.
func (t *pageText) typeAt(index int) (size float64, level bool) {
	size = need(t.file, t.FPDFText_GetFontSize, &requests.FPDFText_GetFontSize{TextPage: t.handle, Index: index}).FontSize
	scale := need(t.file, t.FPDFText_GetMatrix, &requests.FPDFText_GetMatrix{TextPage: t.handle, Index: index}).Matrix
	return math.Round(2*math.Abs(size)*math.Hypot(float64(scale.C), float64(scale.D))) / 2, scale.B == 0
}

// place finds where a line stands.
func (t *pageText) place(text string, at span) line {
	// The middle gives the size and the baseline, since a line may begin with a bullet or end with the mark of a footnote.
	middle := (at.first + at.last) / 2
	for unicode.IsSpace(t.all[middle].code) {
		middle++
	}
	size, _ := t.typeAt(middle)
	first := need(t.file, t.FPDFText_GetLooseCharBox, &requests.FPDFText_GetLooseCharBox{TextPage: t.handle, Index: at.first}).Rect
	last := need(t.file, t.FPDFText_GetLooseCharBox, &requests.FPDFText_GetLooseCharBox{TextPage: t.handle, Index: at.last}).Rect
	baseline := t.all[middle].baseline
	return line{text: text, size: size, left: float64(first.Left), right: float64(last.Right), top: baseline, bottom: baseline}
}
