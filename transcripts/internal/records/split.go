package records

import (
	"errors"
	"strings"

	"github.com/rescore/rescore/internal/textfile"
)

// Record is the text of one top-level value or element of a top-level array. It has not been validated.
type Record struct {
	Text string
	Line int
	// Err says why there is no text.
	Err error
	// Last reports that nothing, not even a line break, follows.
	Last bool
}

var (
	errOpenArray = errors.New("the array is never closed; the file is cut short or still being written")
	errComma     = errors.New("a comma is missing or misplaced between the elements of the array")
)

type splitter struct {
	line int
	// indent is the number of blanks before the window on its line.
	indent int
	// byLine is set once the text has shown itself to be JSON lines, which split without being scanned.
	byLine bool
	// inArray is set between the brackets of a top-level array, and needComma after each of its elements.
	inArray, needComma bool
}

// Next returns the next record. After a damaged one it resumes where the next seems to start.
func (s *Stream) Next() (Record, bool) {
	for s.skipSpace() {
		switch c := s.window[0]; {
		case s.inArray && c == ']':
			s.inArray, s.window = false, s.window[1:]
		case s.inArray && c == ',' && s.needComma:
			s.needComma, s.window = false, s.window[1:]
		case s.inArray && s.needComma:
			s.needComma = false
			return Record{Line: s.line, Err: errComma}, true
		case s.inArray:
			s.needComma = true
			return s.value(), true
		case c == '[' && s.opensRecords():
			s.inArray, s.needComma, s.window = true, false, s.window[1:]
		case c != '{' && c != '[', s.byLine && !s.opensAlone():
			return s.restOfLine(), true
		default:
			return s.value(), true
		}
	}
	if s.inArray && s.Err() == nil {
		s.inArray = false
		return Record{Line: s.line, Err: errOpenArray}, true
	}
	return Record{}, false
}

// skipSpace reports whether any text is left. Joined files leave byte-order marks between records.
func (s *Stream) skipSpace() bool {
	const mark = textfile.Mark
	for {
		if len(s.window) < len(mark) && !s.grow() && s.window == "" {
			return false
		}
		switch c := s.window[0]; {
		case c == '\n':
			s.line, s.indent = s.line+1, 0
		case c == ' ' || c == '\t':
			s.indent++
		case strings.HasPrefix(s.window, mark):
			s.window = s.window[len(mark)-1:]
		case c != '\r':
			return true
		}
		s.window = s.window[1:]
	}
}

// opensRecords reports whether the window starts with an array whose elements are the records.
func (s *Stream) opensRecords() bool {
	for {
		inside := strings.TrimLeft(s.window[1:], " \t\r\n")
		if inside != "" && inside[0] != '{' {
			return inside[0] == '[' || inside[0] == ']' && !s.byLine
		}
		end, state := extent(inside)
		if state == closed && s.Whole != nil {
			return !s.Whole(inside[:end])
		}
		if state != unfinished || !s.grow() {
			return state == closed
		}
	}
}

// opensAlone reports whether the window starts with a bracket on a line of its own, as pretty-printed JSON does.
func (s *Stream) opensAlone() bool {
	if len(s.window) < 2 {
		s.grow()
	}
	return len(s.window) > 1 && (s.window[1] == '\n' || s.window[1] == '\r')
}

func (s *Stream) restOfLine() Record {
	end := strings.IndexByte(s.window, '\n')
	for end < 0 && s.grow() {
		end = strings.IndexByte(s.window, '\n')
	}
	if end < 0 {
		return s.takeAll("\n")
	}
	record := Record{Text: strings.TrimSuffix(s.window[:end], "\r"), Line: s.line}
	s.window = s.window[end:]
	return record
}

func (s *Stream) value() Record {
	end, state := extent(s.window)
	for state == unfinished && s.grow() {
		end, state = extent(s.window)
	}
	if state == closed {
		record := s.take(end)
		endsLine := strings.HasPrefix(s.window, "\n") || strings.HasPrefix(s.window, "\r\n")
		s.byLine = !s.inArray && s.line == record.Line && endsLine
		return record
	}

	// The next record should open on a line that is indented as this one is.
	s.needComma = false
	opening := "\n" + s.window[:1]
	if s.inArray {
		opening = "\n" + strings.Repeat(" ", min(s.indent, 16)) + s.window[:1]
	} else if first := strings.IndexByte(s.window, '\n'); first >= 0 && !s.opensAlone() &&
		strings.HasPrefix(strings.TrimLeft(s.window[first:], "\r\n"), s.window[:1]) {
		s.byLine = true
		return s.restOfLine()
	}
	next := strings.Index(s.window[end:], opening)
	for next < 0 && s.grow() {
		next = strings.Index(s.window[end:], opening)
	}
	if next < 0 {
		return s.takeAll(opening)
	}
	return s.take(end + next)
}

func (s *Stream) take(n int) Record {
	record := Record{Text: s.window[:n], Line: s.line}
	s.line += strings.Count(record.Text, "\n")
	s.window = s.window[n:]
	return record
}

// takeAll takes a window in which a record does not end. If that is for its length, it drops text up to the next opening.
func (s *Stream) takeAll(opening string) Record {
	if len(s.window) <= MaxRecord {
		record := s.take(len(s.window))
		record.Last, s.inArray = true, false
		return record
	}
	record := Record{Line: s.line, Err: ErrTooLong}
	for {
		s.take(max(0, len(s.window)-len(opening)))
		if !s.grow() {
			s.window, s.inArray = "", false
			return record
		}
		if next := strings.Index(s.window, opening); next >= 0 {
			s.take(next)
			return record
		}
	}
}

type extentState int

const (
	closed extentState = iota
	// unfinished is a value that may go on beyond the text.
	unfinished
	// broken is a value that cannot go on: a line ends inside a string, or a new value follows with no comma.
	broken
)

// extent finds the end of the value at the start of s by its quotes and brackets alone. Where the value is broken,
// the end is the byte at fault.
func extent(s string) (int, extentState) {
	depth := 0
	var previous byte
	lineEnd := -1
	for i := 0; i < len(s); i++ {
		switch s[i] {
		case '"':
			if lineEnd < i {
				lineEnd = i + indexOrLength(s[i:min(len(s), i+lookAhead)], '\n')
			}
			end := closingQuote(s, i)
			if end > lineEnd {
				if wrap := strings.IndexByte(s[i:end], '\n'); wrap >= 0 {
					return i + wrap, broken
				}
			}
			if i = end; i < len(s) && depth == 0 {
				return i + 1, closed
			}
		case '{', '[':
			if depth > 0 && s[i-1] == '\n' && previous != ',' && previous != ':' && previous != '[' {
				return i - 1, broken
			}
			depth++
		case '}', ']':
			if depth == 0 {
				return max(i, 1), closed
			}
			if depth--; depth == 0 {
				return i + 1, closed
			}
		case ',':
			if depth == 0 {
				return max(i, 1), closed
			}
		case '\\':
			return i, broken
		case ' ', '\t', '\r', '\n':
			continue
		}
		if i < len(s) {
			previous = s[i]
		}
	}
	return len(s), unfinished
}

// lookAhead bounds the search for the end of a line, which in a compact array may be the end of the window.
const lookAhead = 1024

// closingQuote returns the place of the quote that ends the string opening at i, or the length of s.
func closingQuote(s string, i int) int {
	for {
		if i += 1 + indexOrLength(s[i+1:], '"'); i == len(s) {
			return i
		}
		escapes := i
		for s[escapes-1] == '\\' {
			escapes--
		}
		if (i-escapes)%2 == 0 {
			return i
		}
	}
}

func indexOrLength(s string, c byte) int {
	if i := strings.IndexByte(s, c); i >= 0 {
		return i
	}
	return len(s)
}
