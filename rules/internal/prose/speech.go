package prose

import (
	"iter"
	"strings"
	"sync"
)

// speech yields the lines of a reply, to find what it says to the reader. A fence that is never closed hides no more
// than one paragraph, and a quoted question with a menu is not a quotation.
func speech(text string) iter.Seq[*lineScanner] {
	return func(yield func(*lineScanner) bool) {
		isUnclosed, inMenu := false, false
		s := scanLines(text)
		for s.next() {
			inMenu = inMenu && s.kind == quoteLine
			switch {
			case s.kind == fenceOpen && !isUnclosed:
				ahead := s
				_, isClosed := ahead.skipBlock()
				isUnclosed = !isClosed
			case s.kind == codeLine && isUnclosed && s.body == "":
				s.kind = blankLine
			case s.kind == quoteLine && unquote(s.body) != "":
				said := unquote(s.body)
				if inMenu = inMenu && startsItem(said) || AsksQuestion(said) && menuFollows(s, said); inMenu {
					s.kind, s.body, s.offset = textLine, said, s.offset+len(s.body)-len(said)
				}
			}
			if !yield(&s) {
				return
			}
		}
	}
}

// joinWrapped takes in the following lines that carry on a sentence.
func (s *lineScanner) joinWrapped() {
	for s.kind == textLine && isLower(byteAt(trimLeadingSpace(s.text[s.end:]), 0)) && s.body[0] != '#' {
		ahead, last := *s, s.body[len(s.body)-1]
		if isOpen := isAlnum(last) || strings.IndexByte(",`)-", last) >= 0; !isOpen || !ahead.next() || ahead.kind != textLine || startsItem(ahead.body) {
			return
		}
		s.end, s.body = ahead.end, s.text[s.offset:ahead.offset+len(ahead.body)]
	}
}

// menuFollows reports whether a list comes next. One outside the quotation may also be the answer to a question that the
// user asked, so there the question must be one for the reader.
func menuFollows(ahead lineScanner, question string) bool {
	for ahead.next() {
		if said := unquote(ahead.body); said != "" {
			return startsItem(said) && (ahead.kind == quoteLine || forReader().In(question))
		}
	}
	return false
}

var forReader = sync.OnceValue(func() *Phrases { return NewPhrases([]string{"you", "your", "which", "你", "您", "哪"}) })

func unquote(line string) string { return strings.TrimLeft(line, "> \t") }

func startsItem(line string) bool {
	_, isItem := parseMarker(line)
	return isItem
}
