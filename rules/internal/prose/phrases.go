package prose

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/rescore/rescore/internal/script"
)

// Phrases finds any of a list of phrases, whatever their case, width, spacing, hyphens, quotes and emphasis. It matches whole
// words, except in scripts written without spaces; a phrase that ends in * takes any ending. It is safe for concurrent use.
type Phrases struct {
	list  []phrase
	sieve Sieve
}

type phrase struct {
	written, folded, unhyphenated string
	anyEnding                     bool
}

// NewPhrases prepares phrases for searching. An empty one matches nothing.
func NewPhrases(phrases []string) *Phrases {
	var list []phrase
	var spellings []string
	for _, written := range phrases {
		trimmed := strings.TrimSpace(written)
		if folded := fold(trimmed); folded != "" {
			anyEnding := strings.HasSuffix(trimmed, "*") && !strings.HasSuffix(trimmed, "**")
			list, spellings = append(list, phrase{written, folded, unhyphenate(folded), anyEnding}), append(spellings, folded)
		}
	}
	return &Phrases{list, NewSieve(spellings)}
}

// In reports whether any of the phrases occurs in the text.
func (p *Phrases) In(text string) bool {
	_, ok := p.Find(text)
	return ok
}

// Find returns the first listed phrase that occurs in the text, as it was written.
func (p *Phrases) Find(text string) (phrase string, ok bool) {
	if !p.sieve.MayHold(text) {
		return "", false
	}
	folded := fold(text)
	unhyphenated := ""
	for _, phrase := range p.list {
		hasWords := strings.Contains(phrase.unhyphenated, " ")
		if hasWords && unhyphenated == "" {
			unhyphenated = unhyphenate(folded)
		}
		readsDifferently := hasWords && (phrase.unhyphenated != phrase.folded || unhyphenated != folded)
		if occurs(phrase.folded, folded, phrase.anyEnding) || readsDifferently && occurs(phrase.unhyphenated, unhyphenated, phrase.anyEnding) {
			return phrase.written, true
		}
	}
	return "", false
}

// unhyphenate turns "stop-loss" into "stop loss". It is no part of fold, since "sk-" must be found in "sk-live".
func unhyphenate(folded string) string {
	if !strings.Contains(folded, "-") {
		return folded
	}
	isLetter := func(c byte) bool { return isLower(c) || c >= utf8.RuneSelf }
	out := []byte(folded)
	for i, c := range out {
		if c == '-' && isLetter(byteAt(folded, i-1)) && isLetter(byteAt(folded, i+1)) {
			out[i] = ' '
		}
	}
	return string(out)
}

// Locate returns the first line that holds a phrase, or just the phrase where the line has it once and as it was written.
// The stretch is empty where no one line holds a phrase.
func (p *Phrases) Locate(text string) (start, end int) {
	for line := range strings.Lines(text) {
		if phrase, found := p.Find(line); found {
			lower, phrase := strings.ToLower(line), strings.ToLower(strings.Trim(phrase, " *"))
			if len(lower) == len(line) && strings.Count(lower, phrase) == 1 {
				start += strings.Index(lower, phrase)
				return start, start + len(phrase)
			}
			return start, start + len(strings.TrimRight(line, "\r\n"))
		}
		start += len(line)
	}
	return 0, 0
}

func occurs(phrase, text string, anyEnding bool) bool {
	size, period := len(phrase), 0
	for at := strings.Index(text, phrase); at >= 0; {
		end := at + size
		if isWordEdge(text, at) && (anyEnding || isWordEdge(text, end)) {
			return true
		}
		// Where a repetitive phrase overlaps itself, comparing only the new bytes keeps the search linear.
		if period == 0 || period > size/2 || !strings.HasPrefix(text[end:], phrase[size-period:]) {
			if period = strings.Index(text[at+1:], phrase) + 1; period == 0 {
				return false
			}
		}
		at += period
	}
	return false
}

// isWordEdge reports whether a phrase may start or end at an offset of folded text.
func isWordEdge(text string, at int) bool {
	switch before, after := lastRune(text[:at]), firstRune(text[at:]); {
	case after == '.' && unicode.IsDigit(before): // 3 is not in 3.5
		return !isDigit(byteAt(text, at+1))
	case before == '.' && unicode.IsDigit(after): // nor is 5
		return !isDigit(byteAt(text, at-2))
	case before == 'n' && after == '\'': // "can" is not in "can't"
		return !strings.HasPrefix(text[at:], "'t")
	case !isWordPart(before) || !isWordPart(after):
		return true
	case unicode.IsLetter(before) && unicode.IsLetter(after):
		return unicode.Is(unicode.Latin, before) != unicode.Is(unicode.Latin, after)
	}
	return false
}

func isWordPart(r rune) bool {
	return (r == '_' || r == thousandsMark || isLetterOrDigit(r) || unicode.IsMark(r)) && !script.IsUnspaced(r)
}
