package pdf

import (
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/rescore/rescore/internal/script"
)

// line is a line of text on a page, measured in points from the lower left. The size is 0 for what was filled in.
type line struct {
	text        string
	size        float64
	left, right float64
	top, bottom float64 // the first and the last baseline, which differ once wrapped lines are joined
}

// appendLine adds a line, or joins it to the last if PDFium only broke there because of a raised or lowered character.
func appendLine(lines []line, l line) []line {
	const longestJoined, narrowestSpace = 4 << 10, 0.15
	if len(lines) == 0 {
		return append(lines, l)
	}
	last := &lines[len(lines)-1]
	size := max(last.size, l.size)
	if math.Abs(last.top-l.top) > size/2 || len(last.text) > longestJoined {
		return append(lines, l)
	}
	if len(l.text) > len(last.text) {
		last.size, last.top, last.bottom = l.size, l.top, l.bottom
	}
	if math.Abs(l.left-last.right) > narrowestSpace*size {
		last.text += " "
	}
	last.text, last.right = last.text+l.text, l.right
	return lines
}

// joinWrapped joins the lines that were broken only because they reached the margin, so that a phrase is found across
// the break. A PDF does not record its margins, so the right one is taken to be as wide as the left.
func joinWrapped(lines []line, pageWidth float64) []line {
	margin := pageWidth
	for _, l := range lines {
		if l.isProse() {
			margin = min(margin, l.left)
		}
	}
	hasColumns := slices.ContainsFunc(lines, func(l line) bool { return l.isProse() && l.left > pageWidth/2 })
	var joined []line
	for i := 0; i < len(lines); i++ {
		whole, pieces := lines[i], []string{lines[i].text}
		for ; i+1 < len(lines); i++ {
			edge := pageWidth - margin
			if hasColumns && lines[i].right < pageWidth/2 {
				edge = pageWidth/2 - lines[i].size
			}
			if !lines[i].wrapsInto(lines[i+1], edge) {
				break
			}
			pieces = append(pieces, spaceBetween(lines[i].text, lines[i+1].text), lines[i+1].text)
		}
		whole.text, whole.bottom = strings.Join(pieces, ""), lines[i].bottom
		joined = append(joined, whole)
	}
	return joined
}

// letterWidth is the most that the letters of prose take on average, in multiples of the size of the type.
const letterWidth = 0.65

// isProse tells a long run of words from a short label, and from a row of a table, which has gaps.
func (l line) isProse() bool {
	const fewestLetters = 30
	return letters(l.text) >= fewestLetters && l.right-l.left <= letterWidth*l.size*letters(l.text)
}

// wrapsInto reports whether the first word of the next line would not have fitted before the edge.
func (l line) wrapsInto(next line, edge float64) bool {
	const doubleSpacing, slack = 3, 3 // the slack is in letters, for a space and an uneven margin
	word, _, _ := strings.Cut(next.text, " ")
	if first, _ := utf8.DecodeRuneInString(word); strings.HasSuffix(l.text, breakingHyphen) && unicode.IsLower(first) && next.size == l.size {
		return true
	}
	if isListMarker(word) || next.size != l.size || !l.isProse() {
		return false
	}
	if first, size := utf8.DecodeRuneInString(word); runsOn(first) {
		word = word[:size]
	}
	last, _ := utf8.DecodeLastRuneInString(l.text)
	drop := l.bottom - next.top
	isDoubleSpaced := !unicode.Is(unicode.Sentence_Terminal, last) && 0 < drop && drop <= doubleSpacing*l.size
	isNear := next.continues(l) || isDoubleSpaced
	return isNear && l.right+(letters(word)+slack)*letterWidth*l.size > edge
}

func isListMarker(word string) bool {
	rest := strings.TrimLeft(word, "0123456789")
	if rest != word {
		return rest == "." || rest == ")" || strings.HasPrefix(rest, "、")
	}
	return slices.Contains([]string{"•", "◦", "▪", "●", "-", "*"}, word)
}

func spaceBetween(before, after string) string {
	last, size := utf8.DecodeLastRuneInString(before)
	first, _ := utf8.DecodeRuneInString(after)
	isHyphenated := (last == '-' || last == lineEndHyphen) && !strings.HasSuffix(before[:len(before)-size], " ")
	if runsOn(last) || runsOn(first) || isHyphenated {
		return ""
	}
	return " "
}

// runsOn reports whether a line can break at a character with no space: Chinese and Japanese do, and Korean does not.
func runsOn(r rune) bool {
	return script.IsWidePunctuation(r) || script.IsUnspaced(r) && !unicode.Is(unicode.Hangul, r)
}

// letters returns the width of a text, in which a Chinese, Japanese or Korean character counts twice.
func letters(text string) (count float64) {
	for _, r := range text {
		if count++; script.IsCJK(r) || script.IsWidePunctuation(r) {
			count++
		}
	}
	return count
}
