package prose

import (
	"iter"
	"strings"
	"unicode/utf8"

	"github.com/rescore/rescore/internal/script"
)

// InlineOptions returns the items of the lists within a line of prose: "Do you want A) weekly or B) monthly?".
func InlineOptions(line string) []string {
	if !mayHoldSecondMarker(line) {
		return nil
	}
	var found []string
	var list inlineList
	for m, at := range markersIn(line) {
		if list.extend(m, len(line)-at) || m.ordinal != 1 {
			continue
		}
		if mayEndSentence := m.delimiter == '.' || m.delimiter == ':'; !mayEndSentence || m.labelled || startsClause(line, at) {
			found, list = append(found, list.finish(len(line)-at)...), inlineList{last: m}
		}
	}
	return append(found, list.finish(0)...)
}

// rowOptions returns the items of a line that starts with a marker and holds those that follow it too: "A. red  B. blue".
func rowOptions(first marker) []string {
	isAlone, isLaterNumber := first.ordinal == 1 && !mayHoldSecondMarker(first.rest), first.ordinal != 1 && first.numbering == digits
	if first.numbering == bullets || isAlone || isLaterNumber {
		return nil
	}
	list := inlineList{last: first}
	for m, at := range markersIn(first.rest) {
		list.extend(m, len(first.rest)-at)
	}
	return list.finish(0)
}

// startsClause tells the marker of "Pick: A. red" from the end of a name, as in "Take plan A. Then" or "维生素A、".
func startsClause(line string, at int) bool {
	before := strings.TrimRight(line[:at], " *")
	if last := lastRune(before); !script.IsCJK(last) {
		return before == "" || strings.ContainsRune(":?.!：？。，；！", last)
	}
	return len(before) < at || !strings.Contains(head(line[at:], len("一、")), "、")
}

// inSecondMarker holds a telling byte of each way to write a second marker: 2, B, b, ii), 二, and ② and its like.
var inSecondMarker = [256]bool{'2': true, 'B': true, 'b': true, ')': true, 0xba: true, 0xe2: true}

// mayHoldSecondMarker is a quick test that spares most lines the full scan.
func mayHoldSecondMarker(line string) bool {
	for i, c := range []byte(line) {
		if !inSecondMarker[c] {
			continue
		}
		previous, next := byteAt(line, i-1), byteAt(line, i+1)
		isNumber := isAlnum(c) && !isAlnum(previous) && (next >= utf8.RuneSelf || strings.IndexByte(").]:*", next) >= 0)
		isRoman, isHan, isSymbol := c == ')' && previous == 'i', c == 0xba && next == 0x8c, c == 0xe2 && next > 0x90
		if isNumber || isRoman || isHan || isSymbol {
			return true
		}
	}
	return false
}

// markersIn yields what could be markers in a line, outside inline code, with their offsets.
func markersIn(line string) iter.Seq2[marker, int] {
	return func(yield func(marker, int) bool) {
		var spans codeSpans
		brackets := 0 // how many are open: the B) of "(see B)" is no marker
		for at := 0; at < len(line); {
			r, size := utf8.DecodeRuneInString(line[at:])
			previous := byteAt(line, at-1)
			if startsWord := r != ' ' && !isAlnum(previous) && strings.IndexByte(`$-./\_`, previous) < 0; startsWord || r >= utf8.RuneSelf {
				m, ok := parseMarker(line[at:])
				if closesBracket := m.delimiter == ')' && brackets > 0; ok && m.numbering != bullets && !closesBracket {
					if !yield(m, at) {
						return
					}
					at = len(line) - len(m.rest)
					continue
				}
			}
			switch at += size; r {
			case '`':
				at = spans.skip(line, at-size)
			case '(', '（':
				brackets++
			case ')', '）':
				brackets = max(brackets-1, 0)
			}
		}
	}
}

// inlineList gathers consecutive markers of one style. Positions count back from the end of the line.
type inlineList struct {
	items  []string // all but the last
	last   marker
	joined bool // a comma or "or" stands between two items
}

func (l *inlineList) extend(m marker, remaining int) bool {
	if m.style != l.last.style || m.ordinal != l.last.ordinal+1 {
		return false
	}
	raw := strings.TrimSpace(l.last.rest[:len(l.last.rest)-remaining])
	text := trimConnective(raw)
	l.items, l.last, l.joined = append(l.items, trimEmphasis(text)), m, l.joined || text != raw
	return true
}

// finish returns the items, if they make a list. The last one runs to the end of its sentence.
func (l *inlineList) finish(remaining int) []string {
	if l.items == nil {
		return nil
	}
	tail := l.last.rest[:len(l.last.rest)-remaining]
	if len(l.items) == 1 && l.last.delimiter == '.' && !l.joined && strings.HasSuffix(tail, ".") && !strings.HasSuffix(l.items[0], ".") {
		return nil // "1. Move to version 2. It is faster."
	}
	end, _ := (&sentenceScanner{text: tail}).sentence()
	l.items = append(l.items, trimEmphasis(trimConnective(strings.TrimSpace(tail[:end]))))
	for i, text := range l.items {
		if l.items[i] = strings.TrimRight(text, ".?!。？！؟ "); l.items[i] == "" {
			return nil // "clauses (a) and (b)"
		}
	}
	return l.items
}

func trimConnective(text string) string {
	const separators = " \t,;/|，；、\u3000"
	text = strings.TrimRight(text, separators)
	for _, word := range [...]string{"and/or", "or", "and", "还是", "還是", "或者", "或是", "或", "以及"} {
		rest, ok := strings.CutSuffix(text, word)
		if endsLongerWord := isLower(word[0]) && rest != "" && rest[len(rest)-1] != ' '; ok && !endsLongerWord {
			return strings.TrimRight(rest, separators)
		}
	}
	return text
}
