package prose

import (
	"strings"

	"github.com/rescore/rescore/internal/script"
)

// Paragraphs returns the runs of prose that blank lines set apart. A list or a quotation is prose. Headings, tables,
// code and front matter are not.
func Paragraphs(text string) []string {
	var found []string
	start := -1
	for l, h := range document(text) {
		if l.kind != textLine && l.kind != quoteLine || h.isReal() || unquote(l.body) == "" {
			start = -1
			continue
		}
		if start < 0 {
			start, found = l.offset, append(found, "")
		}
		found[len(found)-1] = text[start : l.offset+len(l.body)]
	}
	for i, paragraph := range found {
		found[i] = strings.ReplaceAll(paragraph, "\r\n", "\n")
	}
	return found
}

// Sentences returns the sentences of the Paragraphs, without the markers of lists and quotations. An item of a list
// ends a sentence even with no full stop.
func Sentences(text string) []string {
	var found []string
	for _, paragraph := range Paragraphs(text) {
		for passage := range strings.SplitSeq(unwrap(paragraph), "\n") {
			for s := (sentenceScanner{text: passage}); s.at < len(passage); {
				start := s.at
				s.sentence()
				if sentence := passage[start:s.at]; strings.ContainsFunc(sentence, isLetterOrDigit) {
					found = append(found, trimEmphasis(trimSentenceStart(sentence)))
				}
			}
		}
	}
	return found
}

// unwrap drops a paragraph's markers, and joins the lines that one sentence may span.
func unwrap(paragraph string) string {
	var out strings.Builder
	previous := ""
	for line := range strings.Lines(paragraph) {
		if line = strings.TrimSpace(line); isQuote(line) {
			line = unquote(line)
		}
		switch m, isItem := parseMarker(line); {
		case isItem:
			line = trimCheckbox(m.rest)
			out.WriteByte('\n')
		case !isWrapped(previous, line):
			out.WriteByte('\n')
		case !script.IsCJK(firstRune(line)):
			out.WriteByte(' ')
		}
		out.WriteString(line)
		previous = line
	}
	return out.String()
}

// isWrapped tells a line that broke because it was full from one that was meant to end, as in an address.
func isWrapped(line, next string) bool {
	const fullLine = 60
	isFull := len(line) >= fullLine && !strings.ContainsRune(":：", lastRune(line)) && !strings.HasPrefix(next, "**")
	return isFull || isLower(byteAt(next, 0))
}
