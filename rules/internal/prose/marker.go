package prose

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/rescore/rescore/internal/script"
)

// numbering is how a list counts its items.
type numbering uint8

const (
	bullets numbering = iota
	digits
	upperLetters
	lowerLetters
	romanNumerals
	hanNumerals
	symbols // ① and 1️⃣
)

// style is what the markers of one list have in common.
type style struct {
	numbering numbering
	delimiter byte // one of . ) : and ( for a pair of brackets; 0 for none
	labelled  bool // "Option A"
}

// mayBeInitial reports whether such a marker could also be the "A." of a name, or the "A:" of an answer.
func (s style) mayBeInitial() bool {
	return s.numbering == upperLetters && !s.labelled && (s.delimiter == '.' || s.delimiter == ':')
}

// marker is what introduces an item.
type marker struct {
	style
	ordinal int
	bold    bool
	rest    string // the text after the marker
}

// parseMarker reads the marker that the text starts with.
func parseMarker(text string) (marker, bool) {
	if rest, ok := cutBullet(text); ok {
		return marker{rest: trimLeadingSpace(rest)}, true
	}
	stars := runLength(head(text, 3), '*')
	m, ok := parseNumbered(text[stars:])
	if !ok {
		return marker{}, false
	}
	m.bold, m.rest = stars > 0, trimLeadingSpace(strings.TrimPrefix(m.rest, text[:stars]))
	return m, true
}

// parseItem refuses a marker with nothing after it, unless it is a label.
func parseItem(line string) (marker, bool) {
	m, ok := parseMarker(line)
	return m, ok && (m.rest != "" || m.labelled)
}

// itemText tidies what follows a marker. An item that is only a label, such as "Option 1:", is called by it.
func itemText(m marker, line string) string {
	text := trimEmphasis(trimCheckbox(m.rest))
	if text == "" && m.labelled {
		return strings.Trim(line, "*:：| ")
	}
	if m.bold && strings.Count(text, "**")%2 == 1 {
		return strings.Replace(text, "**", "", 1)
	}
	return text
}

func trimCheckbox(text string) string {
	text, _ = cutAny(text, "[ ] ", "[x] ", "[X] ")
	return text
}

func trimLeadingSpace(text string) string {
	rest, _ := cutIndent(text, len(text)*tabWidth)
	return rest
}

func cutBullet(text string) (rest string, ok bool) {
	r, size := utf8.DecodeRuneInString(text)
	rest = text[size:]
	switch r {
	case '-', '*', '+', '–':
		next := byteAt(rest, 0)
		needsNoSpace := r == '-' && script.IsCJK(firstRune(rest))
		return rest, next == ' ' || next == '\t' || needsNoSpace
	case '•', '·', '・', '●', '○', '◦', '▪', '▫', '■', '□', '◆', '◇', '‣', '▸', '►', '➤', '☐', '🔹', '🔸':
		return strings.TrimPrefix(rest, "\ufe0f"), firstRune(rest) != r
	}
	return text, false
}

func parseNumbered(text string) (m marker, ok bool) {
	if rest, ok := cutLabel(text); ok {
		return parseLabelled(rest)
	}
	// Most lines start with a word, and no Roman numeral goes on like this.
	first, second := byteAt(text, 0), byteAt(text, 1)
	goesOnAsWord := second == ' ' || second == '\'' || isLower(second) && second != 'i' && second != 'v' && second != 'x'
	if isCitation := first == '[' && isDigit(second); isCitation || isLower(first|0x20) && goesOnAsWord {
		return m, false
	}
	text, bracketed := cutAny(text, "(", "（", "【", "[")
	if m, ok = parseOrdinal(text); !ok {
		return m, false
	}
	if bracketed {
		m.delimiter = '('
		m.rest, ok = cutAny(m.rest, ")", "）", "】", "] ")
		m.rest, _ = cutAny(m.rest, "、", ". ")
		return m, ok
	}
	takesDash := m.numbering == upperLetters || m.numbering == digits
	if rest, ok := cutAny(m.rest, "** - ", "** – ", "** — "); ok && takesDash {
		m.delimiter, m.rest = ':', rest
		return m, true
	}
	if m.numbering == digits && byteAt(m.rest, 0) == '.' && isUpper(byteAt(m.rest, 1)) { // "1.AI主题"
		m.delimiter, m.rest = '.', m.rest[1:]
		return m, true
	}
	m.delimiter, m.rest = cutDelimiter(strings.TrimPrefix(m.rest, "**"))
	switch {
	case m.numbering == symbols:
		m.delimiter = 0
		return m, true
	case m.delimiter == ':' && m.numbering == digits: // but not a time or a ratio
		return m, unicode.IsLetter(firstRune(strings.TrimLeft(m.rest, " *")))
	case m.delimiter == ':':
		return m, m.numbering == upperLetters && !hasAnyPrefix(m.rest, `\`, "/")
	}
	return m, m.delimiter != 0
}

func cutLabel(text string) (rest string, ok bool) {
	if rest, ok = cutAny(text, labels[min(byteAt(text, 0), utf8.RuneSelf)]...); !ok {
		return text, false
	}
	return strings.TrimPrefix(strings.TrimPrefix(rest, " "), "#"), true
}

// labels are filed by their first letter, since each line is tested for them.
var labels = [...][]string{
	'O': {"Option "}, 'o': {"option "}, 'C': {"Choice "}, 'A': {"Alternative ", "Approach "}, 'P': {"Plan "}, 'M': {"Method "}, 'S': {"Solution "},
	utf8.RuneSelf: {"方案", "方法", "方式", "做法", "选项", "選項", "选择"},
}

// parseLabelled reads what follows "Option": a number, and then something that shows it is not a sentence's subject.
func parseLabelled(text string) (marker, bool) {
	m, ok := parseOrdinal(text)
	m.labelled = true
	m.rest = strings.TrimPrefix(m.rest, "**")
	if delimiter, rest := cutDelimiter(m.rest); delimiter != 0 {
		m.rest = rest
		return m, ok
	}
	rest, dashed := cutAny(trimLeadingSpace(m.rest), "- ", "–", "——", "—", ":")
	m.rest = rest
	isTitle := dashed || rest == "" || hasAnyPrefix(rest, "(", "（", "|")
	return m, ok && isTitle
}

func cutDelimiter(text string) (delimiter byte, rest string) {
	r, size := utf8.DecodeRuneInString(text)
	rest = text[size:]
	switch r {
	case ')', '）':
		return ')', rest
	case ':', '：':
		return ':', rest
	case '、', '．':
		return '.', rest
	case '.': // but not that of 3.5, e.g. or U.S.
		next := byteAt(rest, 0)
		if startsWord := isUpper(next) && isLower(byteAt(rest, 1)); startsWord || next <= ' ' || next == '*' || next >= utf8.RuneSelf {
			return '.', rest
		}
	}
	return 0, text
}

// runs are the stretches of characters that count. Digits do so from 0, and the others from 1.
var runs = [...]struct {
	first, last rune
	numbering   numbering
}{
	{'0', '9', digits}, {'０', '９', digits}, {'A', 'Z', upperLetters}, {'Ａ', 'Ｚ', upperLetters}, {'a', 'z', lowerLetters},
	{'①', '⑳', symbols}, {'⑴', '⒇', symbols}, {'⒈', '⒛', symbols}, {'Ⓐ', 'Ⓩ', symbols}, {'ⓐ', 'ⓩ', symbols},
	{'❶', '❿', symbols}, {'➀', '➉', symbols}, {'➊', '➓', symbols},
}

var (
	romanOrdinals = strings.Fields("i ii iii iv v vi vii viii ix x")
	hanOrdinals   = strings.Fields("一 二 三 四 五 六 七 八 九 十 十一 十二 十三 十四 十五 十六 十七 十八 十九")
)

// parseOrdinal reads a number in any of the ways that lists count.
func parseOrdinal(text string) (marker, bool) {
	found := func(n numbering, ordinal int, rest string) (marker, bool) {
		return marker{style: style{numbering: n}, ordinal: ordinal, rest: rest}, true
	}
	r, size := utf8.DecodeRuneInString(text)
	switch {
	case r == '🔟':
		return found(symbols, 10, text[size:])
	case strings.ContainsRune("ivxIVX", r):
		length := len(head(text, 4)) - len(strings.TrimLeft(head(text, 4), "ivxIVX"))
		if i := slices.Index(romanOrdinals, strings.ToLower(text[:length])); i >= 0 {
			return found(romanNumerals, i+1, text[length:])
		}
	case script.IsCJK(r):
		for i, numeral := range slices.Backward(hanOrdinals) {
			if rest, ok := strings.CutPrefix(text, numeral); ok {
				return found(hanNumerals, i+1, rest)
			}
		}
	}
	for _, run := range &runs {
		if r < run.first || run.last < r {
			continue
		}
		n := int(r - run.first)
		if run.numbering != digits {
			return found(run.numbering, n+1, text[size:])
		}
		for ; size < 3 && isDigit(byteAt(text, size)); size++ {
			n = n*10 + int(text[size]-'0')
		}
		if rest, isKeycap := cutAny(text[size:], "\ufe0f\u20e3", "\u20e3"); isKeycap {
			return found(symbols, n, rest)
		}
		return found(digits, n, text[size:])
	}
	return marker{}, false
}
