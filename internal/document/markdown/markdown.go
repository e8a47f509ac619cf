// Package markdown writes the blocks of a document as Markdown. Start at Writer.
//
// The output is for rules to search, so words stay exactly as the document has them. Only what would be mistaken for
// structure is escaped: a mark at the start of a line, and a bar in a table.
package markdown

import (
	"bytes"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/rescore/rescore/internal/document/unreadable"
	"github.com/rescore/rescore/internal/wording"
)

const (
	// MaxBytes bounds the Markdown of one document, since a small file can repeat a long text many times.
	MaxBytes = 32 << 20
	// MaxPages bounds the pages, slides or sheets of one document.
	MaxPages = 500

	deepestItem = 8
)

// CheckPages refuses a document with too many pages. The unit is "pages", "slides" or "sheets".
func CheckPages(count int, unit string) error {
	if count > MaxPages {
		return unreadable.Because("it has %d %s, more than the limit of %d", count, unit, MaxPages)
	}
	return nil
}

// Writer collects blocks. Those with no text are dropped. The zero value is ready to use.
type Writer struct {
	// Unread lists the pages whose text is not all there, in order.
	Unread []Gap

	out        strings.Builder
	pageStarts []int
	listDepth  int // one more than the depth of the item just written, or 0 after any other block
}

// Gap says why some of the text of a page is missing.
type Gap struct {
	Page int // counting from 1
	Why  string
}

// Span is a range of bytes in the text.
type Span struct{ Start, End int }

// Text returns all that was written.
func (w *Writer) Text() (string, error) {
	if w.Full() {
		return "", unreadable.Because("its text is longer than the limit of %d MiB", MaxBytes>>20)
	}
	return w.out.String(), nil
}

// IsEmpty reports whether no text was written.
func (w *Writer) IsEmpty() bool { return w.out.Len() == 0 }

// Full reports whether the text is past MaxBytes, so that further blocks are dropped.
func (w *Writer) Full() bool { return w.out.Len() > MaxBytes }

// NewPage starts a page.
func (w *Writer) NewPage() { w.pageStarts, w.listDepth = append(w.pageStarts, w.out.Len()), 0 }

// Pages returns the text of each page.
func (w *Writer) Pages() []string {
	text, pages := w.out.String(), make([]string, len(w.pageStarts))
	for i := len(pages) - 1; i >= 0; i-- {
		text, pages[i] = text[:w.pageStarts[i]], strings.TrimPrefix(text[w.pageStarts[i]:], "\n")
	}
	return pages
}

// Heading writes a heading, whose level counts from 1.
func (w *Writer) Heading(level int, text string) {
	if text = wording.OneLine(text); text != "" {
		w.block(strings.Repeat("#", min(max(level, 1), 6)) + " " + text)
	}
}

// Paragraph writes text, and keeps its line breaks.
func (w *Writer) Paragraph(text string) { w.block(strings.Join(lines(text), "\n")) }

// Quote writes text as a block quote.
func (w *Writer) Quote(text string) {
	if quoted := lines(text); len(quoted) > 0 {
		w.block("> " + strings.Join(quoted, "\n> "))
	}
}

// Item writes an item of a list. The depth counts from 0, and the marker is "-" or a number such as "2.".
func (w *Writer) Item(depth int, marker, text string) {
	body := lines(text)
	if len(body) == 0 {
		return
	}
	depth = min(max(depth, 0), w.listDepth, deepestItem)
	if w.listDepth == 0 {
		w.startBlock()
	}
	indent := strings.Repeat("    ", depth)
	w.write(indent + marker + " " + strings.Join(body, "\n"+indent+strings.Repeat(" ", len(marker)+1)) + "\n")
	w.listDepth = depth + 1
}

// Code writes a fenced block.
func (w *Writer) Code(language, text string) {
	if strings.TrimSpace(text) == "" {
		return
	}
	fence := "```"
	for backticks := range strings.FieldsFuncSeq(text, func(r rune) bool { return r != '`' }) {
		fence = max(fence, backticks+"`")
	}
	w.block(fence + language + "\n" + strings.Trim(text, "\n") + "\n" + fence)
}

// Line writes the cells of a row as a paragraph, and returns where each stands.
func (w *Writer) Line(cells []string) []Span {
	w.startBlock()
	spans := make([]Span, len(cells))
	for i := 0; i < len(cells) && !w.Full(); i++ {
		text := wording.OneLine(cells[i])
		if i > 0 {
			w.write(" ")
		} else if looksLikeStructure(text) {
			w.write(`\`)
		}
		spans[i] = w.write(text)
	}
	w.write("\n")
	return spans
}

// Table writes a table whose first row is its header, and returns where each cell stands, row by row.
func (w *Writer) Table(rows [][]string) (spans []Span) {
	width := 0
	for _, row := range rows {
		width = max(width, len(row))
	}
	if width == 0 {
		return nil
	}
	w.startBlock()
	for i, row := range rows {
		for _, cell := range row {
			if w.Full() {
				return spans
			}
			w.write("| ")
			spans = append(spans, w.write(strings.ReplaceAll(wording.OneLine(cell), "|", `\|`)))
			w.write(" ")
		}
		w.write(strings.Repeat("|  ", width-len(row)) + "|\n")
		if i == 0 {
			w.write(strings.Repeat("|---", width) + "|\n")
		}
	}
	return spans
}

// MarkLink makes a link of the text from start on. Space at its ends stays outside the brackets.
func MarkLink(text []byte, start int, url string) []byte {
	if url == "" || start > len(text) || len(text) > MaxBytes { // many runs can name one long address
		return text
	}
	label := string(bytes.TrimSpace(text[start:]))
	if label == "" {
		return text
	} else if strings.Count(url, "(") != strings.Count(url, ")") || strings.Contains(url, " ") {
		url = "<" + url + ">"
	}
	return append(text[:start], strings.Replace(string(text[start:]), label, "["+wording.OneLine(label)+"]("+url+")", 1)...)
}

// MarkRaised takes text in which all from start on is set above the line. It puts a ^ there if that would otherwise
// lengthen a number, so that 10⁶ does not read as 106.
func MarkRaised(text []byte, start int) []byte {
	if start <= 0 || start >= len(text) {
		return text
	}
	if first, _ := utf8.DecodeRune(text[start:]); JoinsNumber(rune(text[start-1]), first) {
		return slices.Insert(text, start, '^')
	}
	return text
}

// JoinsNumber reports whether a raised character would be misread as a part of the number or the sum before it.
func JoinsNumber(before, raised rune) bool {
	return '0' <= before && before <= '9' && strings.ContainsRune("0123456789+-−", raised)
}

// lines splits text into its lines that are not blank, each ready to stand in a paragraph.
func lines(text string) []string {
	var all []string
	for line := range strings.Lines(text) {
		if line = wording.OneLine(line); line == "" {
			continue
		}
		if looksLikeStructure(line) {
			line = `\` + line
		}
		all = append(all, line)
	}
	return all
}

func looksLikeStructure(line string) bool {
	if afterHashes := strings.TrimLeft(line, "#"); afterHashes != line {
		return afterHashes == "" || afterHashes[0] == ' ' || afterHashes[0] > '~'
	}
	return strings.HasPrefix(line, "```") || strings.HasPrefix(line, "~~~") || len(line) >= 3 && strings.Trim(line, "-= ") == ""
}

func (w *Writer) block(text string) {
	if text != "" {
		w.startBlock()
		w.write(text + "\n")
	}
}

func (w *Writer) startBlock() {
	if w.listDepth = 0; w.out.Len() > 0 {
		w.write("\n")
	}
}

func (w *Writer) write(text string) Span {
	start := w.out.Len()
	if !w.Full() {
		w.out.WriteString(text)
	}
	return Span{start, w.out.Len()}
}
