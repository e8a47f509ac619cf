package prose

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
	"golang.org/x/text/width"

	"github.com/rescore/rescore/internal/script"
)

// fold rewrites text so that what a reader takes for the same words is the same bytes: lower case, narrow, with straight
// quotes and no emphasis. Space shrinks to one, or to none beside CJK and most punctuation.
func fold(text string) string { return foldRunes(text, false) }

// foldRunes normalises the text only once a character needs it, since that is slow.
func foldRunes(text string, isNormalised bool) string {
	out := slices.Grow(make([]byte, 0, 1024), len(text)) // Most texts fit the stack.
	spaced := true                                       // another space would add nothing
	for i, written := range text {
		switch { // Most characters stay as they are.
		case 'a' <= written && written <= 'z', written == ' ' && !spaced:
			out, spaced = append(out, byte(written)), written == ' '
			continue
		case 0x4e00 <= written && written <= 0x9fff:
			out, spaced = append(trimFinalSpace(out), text[i], text[i+1], text[i+2]), true
			continue
		case !isNormalised && needsNormalising(written):
			return foldRunes(norm.NFC.String(width.Fold.String(text)), true)
		}
		r, after := foldRune(written), text[min(i+utf8.RuneLen(written), len(text)):]
		switch {
		case r == ' ' && spaced, isMarkup(r, out, after):
		case r == ',' && groupsDigits(written, text[:i], after):
			out = append(out, thousandsMark)
		case absorbsSpace(r):
			out, spaced = utf8.AppendRune(trimFinalSpace(out), r), true
		default:
			out, spaced = utf8.AppendRune(out, r), r == ' '
		}
	}
	return string(trimFinalSpace(out))
}

func trimFinalSpace(out []byte) []byte {
	if n := len(out); n > 0 && out[n-1] == ' ' {
		return out[:n-1]
	}
	return out
}

func needsNormalising(r rune) bool {
	isAccent, isVoicingMark, isHalfWidth := 0x300 <= r && r <= 0x36f, r == 0x3099 || r == 0x309a, 0xff5f <= r && r <= 0xffee
	return isAccent || isVoicingMark || isHalfWidth
}

func foldRune(r rune) rune {
	switch {
	case '！' <= r && r <= '～':
		return unicode.ToLower(r - '！' + '!')
	case unicode.IsSpace(r):
		return ' '
	case r < utf8.RuneSelf:
		return unicode.ToLower(r)
	}
	switch r {
	case '‘', '’', 'ʼ', '′', '´':
		return '\''
	case '“', '”':
		return '"'
	case '‐', '‑', '–', '−':
		return '-'
	}
	return unicode.ToLower(unicode.ToUpper(r))
}

// isMarkup reports whether a reader would not see r. The * of 2*3 and the _ of stop_loss are seen.
func isMarkup(r rune, before []byte, after string) bool {
	var previous byte
	if len(before) > 0 {
		previous = before[len(before)-1]
	}
	switch next := byteAt(after, 0); r {
	case '*':
		return !isDigit(previous) || !isDigit(next)
	case '_':
		return !isAlnum(previous) || !isAlnum(next)
	case '~':
		return !isDigit(next)
	case '\\':
		return next == '_' || next == '*'
	case '`', '\u00ad', '\u200b', '\u200c', '\u200d', '\u2060', '\ufe0f', '\ufeff':
		return true
	}
	return false
}

// thousandsMark stands for the comma of 5,000 in folded text. It is a part of its word, as the comma of "5, 100" is not.
const thousandsMark = '\x1f'

// groupsDigits reports whether a comma sets off thousands. A full-width one more often ends a clause, unless the digits
// after it are full-width too, or start with 0.
func groupsDigits(comma rune, before, after string) bool {
	const group = 3
	earlier, later := strings.TrimRightFunc(before, unicode.IsDigit), strings.TrimLeftFunc(after, unicode.IsDigit)
	leading := utf8.RuneCountInString(before[len(earlier):])
	if leading == 0 || leading > group || utf8.RuneCountInString(after[:len(after)-len(later)]) != group {
		return false
	}
	if mark := lastRune(earlier); isDigit(byteAt(earlier, len(earlier)-2)) {
		if isListed := mark == ',' && leading < group; isListed || mark == '.' { // as in 3,5,100 and 0.5,100
			return false
		}
	}
	return comma == ',' || after[0] == '0' || !isDigit(after[0])
}

func absorbsSpace(r rune) bool {
	switch r {
	case '!', '%', '(', ')', ',', '/', ':', ';', '?':
		return true
	}
	return r >= utf8.RuneSelf && (script.IsWidePunctuation(r) || script.IsUnspaced(r))
}
