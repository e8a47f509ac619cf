package doc

import (
	"cmp"
	"strings"
	"unicode/utf8"

	"github.com/clipperhouse/displaywidth"

	"github.com/rescore/rescore/internal/lists"
)

// runeWidth measures as tablewriter does with East Asian widths off, so the locale changes nothing.
func runeWidth(r rune) int {
	if r < utf8.RuneSelf {
		return 1
	}
	return displaywidth.Options{}.Rune(r)
}

func width(text string) int {
	total := 0
	for _, r := range text {
		total += runeWidth(r)
	}
	return total
}

// flatten makes spans safe for one line.
func flatten(text Text) Text {
	return lists.Map(text, func(span Span) Span { return span.Tone.Span(OneLine(span.Text)) })
}

// wrap breaks text into safe, painted lines of at most limit columns. It drops only the spaces at a break.
func (t *terminal) wrap(text Text, limit int) (lines []string) {
	spans := flatten(text)
	for start, joined := 0, spans.String(); start < len(joined) || lines == nil; {
		end := start + lineEnd(joined[start:], limit)
		lines = append(lines, t.paint(spans, start, start+len(strings.TrimRight(joined[start:end], " "))))
		start = len(joined) - len(strings.TrimLeft(joined[end:], " "))
	}
	return lines
}

// lineEnd returns how many bytes go on the first line. It breaks between words or beside a wide character,
// else after a separator in a path or a name, else where the line is full.
func lineEnd(text string, limit int) int {
	used, word, separator := 0, 0, 0
	previous, indented := ' ', true
	for i, r := range text {
		columns := runeWidth(r)
		if !indented && columns > 0 {
			switch {
			case r == ' ' || previous == ' ':
				word = i
			case max(columns, runeWidth(previous)) == 2 && !strings.ContainsRune(closers, r) && !strings.ContainsRune(openers, previous):
				word = i
			case strings.ContainsRune(`/\_-.,`, previous):
				separator = i
			}
		}
		if used += columns; used > limit && i > 0 && columns > 0 {
			return cmp.Or(word, separator, i)
		}
		previous, indented = r, indented && r == ' '
	}
	return len(text)
}

// A line neither starts with a closer nor ends with an opener.
const (
	closers = `，。、；：？！）】」』》”…,.;:?!)"`
	openers = `（【「『《“("`
)
