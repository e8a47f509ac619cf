// Package prose finds questions, options, code, sections and phrases in the Markdown that assistants write.
//
// It reads text as a person would rather than as CommonMark does: indented prose is still prose, and a list need not
// be well formed. Every function takes time linear in its input.
//
// Start with lineScanner in this file. On it build document, for the parts of a text, and speech, for what a reply says.
package prose

import (
	"strings"
	"unicode/utf8"

	"github.com/rescore/rescore/internal/script"
	"github.com/rescore/rescore/internal/textfile"
)

type lineKind uint8

const (
	blankLine lineKind = iota
	ruleLine           // a horizontal rule, or the underline of a heading
	fenceOpen
	codeLine
	lastCodeLine // it ends in the closing fence
	fenceClose
	// The lines from here on have words to read.
	quoteLine
	textLine
	tableHeader
	tableRule
	tableRow
)

type line struct {
	kind       lineKind
	start, end int    // with its line break
	body       string // without the space around it
	offset     int    // of body
	indent     int    // in columns
}

// lineScanner walks a text line by line, and knows which are code and which are tables. It leaves HTML comments out of a line's body.
type lineScanner struct {
	line
	text  string
	fence fence // the last one opened
	// commentEnd is the offset after the latest HTML comment, and lastCloser that of the last "-->", or -1.
	commentEnd, lastCloser int
}

func scanLines(text string) lineScanner {
	s := lineScanner{line: line{end: len(text) - len(textfile.TrimMark(text))}, text: text, lastCloser: -1}
	if strings.Contains(s.text, commentOpener) {
		s.lastCloser = strings.LastIndex(s.text, commentCloser)
	}
	return s
}

func (s *lineScanner) next() bool {
	if s.end == len(s.text) {
		return false
	}
	s.start = s.end
	line := s.text[s.start:]
	if i := strings.IndexByte(line, '\n'); i >= 0 {
		line = line[:i+1]
	}
	s.end += len(line)
	line, s.indent = cutIndent(line, len(line)*tabWidth)
	s.setBody(line, s.end-len(line))
	s.kind = s.classify()
	return true
}

func (s *lineScanner) setBody(spaced string, offset int) {
	s.body, s.offset = strings.TrimSpace(spaced), offset
	if !strings.HasPrefix(spaced, s.body) { // It starts with a rare kind of space.
		s.offset += strings.Index(spaced, s.body)
	}
}

func (s *lineScanner) classify() lineKind {
	if s.kind == fenceOpen || s.kind == codeLine {
		if s.fence.closedBy(s.body, s.indent) {
			return fenceClose
		}
		if s.fence.endsLineOfCode(s.body, s.text[s.end:]) {
			return lastCodeLine
		}
		return codeLine
	}
	if s.offset <= s.lastCloser {
		s.trimComments()
	}
	switch {
	case s.body == "":
		return blankLine
	case isQuote(s.body):
		return quoteLine
	case isRule(s.body):
		return ruleLine
	case s.fence.openedBy(s.body, s.indent):
		return fenceOpen
	case strings.IndexByte(s.body, '|') < 0:
		return textLine
	case s.kind >= tableHeader:
		return min(s.kind+1, tableRow)
	case isTableRule(s.body):
		return tableRule
	}
	if next, _, _ := strings.Cut(s.text[s.end:], "\n"); isTableRule(strings.TrimSpace(next)) {
		return tableHeader
	}
	return textLine
}

const commentOpener, commentCloser = "<!--", "-->"

// trimComments drops the HTML comments with which the line starts or ends. An opener that nothing closes is text.
func (s *lineScanner) trimComments() {
	var spans codeSpans
	line, start, end := s.body, 0, len(s.body)
	for i := 0; i < len(line); {
		switch at := s.offset + i; {
		case at < s.commentEnd:
			next := len(line) - len(trimLeadingSpace(line[min(s.commentEnd-s.offset, len(line)):]))
			if i == start {
				start = next
			} else if next == len(line) {
				end = i
			}
			i = next
		case line[i] == '`':
			i = spans.skip(line, i)
		case at < s.lastCloser && strings.HasPrefix(line[i:], commentOpener):
			s.commentEnd = at + strings.Index(s.text[at:], commentCloser) + len(commentCloser)
		default:
			i++
		}
	}
	s.setBody(line[start:end], s.offset+start)
}

const tabWidth = 4

// cutIndent removes up to limit columns of leading space, and says how many it removed.
func cutIndent(line string, limit int) (rest string, columns int) {
	for line != "" && columns < limit {
		r, size := utf8.DecodeRuneInString(line)
		switch r {
		case ' ', '\u00a0':
			columns++
		case '\u3000':
			columns += 2
		case '\t':
			columns += tabWidth - columns%tabWidth
		default:
			return line, columns
		}
		line = line[size:]
	}
	return line, columns
}

// isQuote tells a block quote from a comparison such as ">5%" or ">= 3".
func isQuote(body string) bool {
	return body[0] == '>' && !isDigit(byteAt(body, 1)) && byteAt(body, 1) != '='
}

func isRule(body string) bool {
	mark := body[0]
	isMark := mark == '-' || mark == '*' || mark == '_' || mark == '='
	return isMark && !strings.ContainsFunc(body, func(r rune) bool { return r != rune(mark) && r != ' ' }) && strings.Count(body, body[:1]) >= 3
}

// isTableRule recognises the line under a table's header, such as |---|:-:|.
func isTableRule(body string) bool {
	return strings.Trim(body, "|-: ") == "" && strings.Contains(body, "|") && strings.Contains(body, "-")
}

// cutHeading splits "## Title" into its level and title. Any other line has level 0.
func cutHeading(body string) (level int, title string) {
	level = runLength(body, '#')
	if level == 0 || level > 6 {
		return 0, body
	}
	if next := firstRune(body[level:]); next != ' ' && next != '\t' && !script.IsCJK(next) {
		return 0, body
	}
	title = body[level:]
	if open := strings.TrimRight(title, "#"); strings.HasSuffix(open, " ") {
		title = open
	}
	return level, strings.TrimSpace(title)
}
