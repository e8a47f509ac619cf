package pdf

import (
	"strings"
	"unicode"
	"unicode/utf16"

	"golang.org/x/text/unicode/norm"

	"github.com/rescore/rescore/internal/document/unreadable"
)

const (
	// unnamed stands for a glyph of which the file does not say what character it is.
	unnamed = unicode.ReplacementChar
	// lineEndHyphen is PDFium's mark for a hyphen at the end of a line. No line break follows it.
	lineEndHyphen = 2
)

// character is one character of a page. PDFium adds spaces and line breaks of its own between those that are drawn.
type character struct {
	code                   rune
	baseline               float64
	startsLine, isExponent bool
}

// span locates the first and the last character of a line that are not space.
type span struct{ first, last int }

func splitLines(characters []character) []span {
	var spans []span
	open := false
	for i, c := range characters {
		switch r := c.code; {
		case r == '\n' || r == '\r':
			open = false
		case unicode.IsSpace(r):
		case open && !c.startsLine:
			spans[len(spans)-1].last, open = i, r != lineEndHyphen
		default:
			spans, open = append(spans, span{i, i}), true
		}
	}
	return spans
}

// clean returns a line as a reader would type it. A glyph with no known character is let through only where it stands
// alone, as a bullet or an icon does. Inside a word it would garble the text.
func clean(characters []character) (string, error) {
	var text strings.Builder
	for i := 0; i < len(characters); i++ {
		r := characters[i].code
		if characters[i].isExponent {
			text.WriteByte('^')
		}
		if utf16.IsSurrogate(r) && i+1 < len(characters) {
			r, i = utf16.DecodeRune(r, characters[i+1].code), i+1
		}
		switch {
		case r == lineEndHyphen:
			text.WriteByte('-')
		case unicode.IsSpace(r):
			text.WriteByte(' ')
		case r == unnamed || unicode.In(r, unicode.Co, unicode.Cc, unicode.Cs):
			if i > 0 && !unicode.IsSpace(characters[i-1].code) || i+1 < len(characters) && !unicode.IsSpace(characters[i+1].code) {
				return "", unreadable.Because("a font does not say which characters it draws")
			}
			text.WriteRune('•')
		case unicode.In(r, unicode.Arabic, unicode.Hebrew):
			return "", unreadable.Because("there is right-to-left text, which would come out backwards")
		case 'ﬀ' <= r && r <= 'ﬆ', unicode.Is(unicode.Radical, r), 0xf900 <= r && r <= 0xfaff:
			text.WriteString(ordinaryForm(r))
		default:
			text.WriteRune(r)
		}
	}
	return text.String(), nil
}

// ordinaryForm replaces a ligature by its letters, and a radical by the Chinese character that looks the same. A font
// has one glyph for both, and writers such as Chromium then name the radical.
func ordinaryForm(r rune) string {
	// Unicode gives no equivalents for these radicals, most of which are simplified forms.
	const radicals, characters = "⺎⺏⺒⺓⺛⺞⺠⺩⺱⻁⻄⻅⻆⻉⻋⻑⻒⻓⻔⻘⻙⻚⻛⻜⻝⻢⻣⻤⻥⻦⻧⻨⻩⻪⻫⻬⻭⻮⻯⻰⻱⻲",
		"兀尣巳幺旡歺民王罓虎西见角贝车長镸长门青韦页风飞食马骨鬼鱼鸟卤麦黄黾斉齐歯齿竜龙龜亀"
	if i := strings.IndexRune(radicals, r); i >= 0 {
		return characters[i : i+len("兀")]
	}
	return norm.NFKC.String(string(r))
}
