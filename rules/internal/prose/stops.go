package prose

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/rescore/rescore/internal/lazy"
	"github.com/rescore/rescore/internal/script"
)

// readStop reads a run of marks such as "." or "?!", with the quotes, brackets and emphasis that close after it.
// It reports whether that holds a question mark, and whether it ends a sentence.
func readStop(text string, at int) (end int, asks, isFinal bool) {
	marksEnd, wide := at, false
	for _, r := range text[at:] {
		if r == '?' || r == '？' || r == '؟' {
			asks = true
		} else if r != '.' && r != '!' && r != '。' && r != '！' {
			break
		}
		marksEnd, wide = marksEnd+utf8.RuneLen(r), wide || r >= utf8.RuneSelf
	}
	end, quoted := skipClosers(text, marksEnd)
	switch before, after := text[:at], text[end:]; {
	case quoted && carriesOn(after), asks && isMentioned(before, text[marksEnd:]):
	case wide, text[at] != '.' && script.IsCJK(lastRune(before)):
		isFinal = true
	case asks:
		isFinal = endsQuestion(before, after, end > marksEnd)
	case byteAt(after, 0) <= ' ':
		goesOn := isLower(byteAt(after, 1)) || after != "" && isAbbreviation(before) && !opensQuestion(after)
		isFinal = text[at] == '!' || !goesOn
	}
	return end, asks, isFinal
}

// skipClosers passes over what closes after a mark, and reports whether that ended a quotation or a link's text.
func skipClosers(text string, at int) (end int, quoted bool) {
	for {
		r, size := utf8.DecodeRuneInString(text[at:])
		switch r {
		case '*', '_', '~':
			size = runLength(text[at:], text[at])
			if at+size < len(text) && isLetterOrDigit(firstRune(text[at+size:])) && isOpeningEmphasis(text, at) {
				return at, quoted
			}
		case ')', '）', '】':
		case ']':
			if link := skipAddress(text, at); link > at {
				size, quoted = link-at, true
			}
		case '"', '\'', '”', '’', '」', '』', '»', '》':
			quoted = true
		default:
			return at, quoted
		}
		at += size
	}
}

// isOpeningEmphasis tells "好吗？**下一句**" from "**好吗？**下一句" by the runs that come shortly before.
func isOpeningEmphasis(text string, at int) bool {
	before := text[max(0, at-maxAside):at]
	return strings.Count(before, text[at:at+runLength(head(text[at:], 2), text[at])])%2 == 0
}

// carriesOn reports whether the sentence goes on after a quotation: You asked "why?" earlier.
func carriesOn(after string) bool {
	if after == "," || hasAnyPrefix(after, `, "`, `,"`, ", “", "、“", "，“") { // one of several quoted questions
		return false
	}
	return hasAnyPrefix(after, ",", ".", "?", "，", "。", "、", "？", "→") || script.IsCJK(firstRune(after)) ||
		byteAt(after, 0) == ' ' && isLower(byteAt(after, 1))
}

// isMentioned reports whether the mark itself is the subject, as in "?" or (?).
func isMentioned(before, after string) bool {
	return strings.ContainsRune(`"'“‘「([（`, lastRune(before)) && strings.ContainsRune(`"'”’」)]）`, firstRune(after)) ||
		strings.HasSuffix(before, " **") && strings.HasPrefix(after, "**")
}

// endsQuestion tells an ASCII question mark from the same character in a path, a pattern or an expression.
func endsQuestion(before, after string, closed bool) bool {
	switch word, next := lastWord(before), byteAt(after, 0); {
	case strings.HasSuffix(before, " "):
		return endsSpacedQuestion(before, after)
	case strings.ContainsFunc(word, isPatternSign) && patternEnd().MatchString(word):
		return false
	case closed && hasAnyPrefix(after, `,"`, "}"): // the end of a text in JSON
		return true
	case hasAnyPrefix(after, ",", ";", ":", "."):
		return (closed || next == ',' || next == ';') && byteAt(after, 1) <= ' '
	case next == '\\': // an escaped line break, in a reply that is written as JSON
		return byteAt(after, 1) == 'n' && !isLower(byteAt(after, 2))
	case isUpper(next): // a missing space, unless it is the query of a path
		return isLower(byteAt(after, 1)) && !strings.ContainsAny(word, "/.=") && isLower(byteAt(word, len(word)-1))
	case next == '(': // a missing space, unless it is a pattern such as https?(.*)
		return isAlnum(byteAt(after, 1)) && !strings.ContainsAny(head(after, 16), "|\\")
	default:
		return next <= ' ' || next >= utf8.RuneSelf || next == '|' || next == '<'
	}
}

// endsSpacedQuestion accepts "Et vous ?", and neither "a ? b : c" nor "id = ?".
func endsSpacedQuestion(before, after string) bool {
	if last := lastRune(before[:len(before)-1]); !isLetterOrDigit(last) && !strings.ContainsRune("`*)%\"»", last) {
		return false
	}
	next := firstRune(strings.TrimPrefix(after, " "))
	isCaseless := next >= utf8.RuneSelf && !unicode.IsLower(next)
	startsSentence := (unicode.IsUpper(next) || isCaseless) && !strings.Contains(head(after, 40), " : ")
	return after == "" || startsSentence || next == '|'
}

func isPatternSign(r rune) bool {
	return r == '$' || r == '^' || r == '(' || r == '\\' || r == '*' || r == '+' || r == ']'
}

// patternEnd matches a word that ends as a piece of a regular expression, a glob or a shell variable does.
var patternEnd = lazy.Regexp(`^\$$|^\^|\(\?|(?:\\|[.\]][*+]|\)\+|\\[dws]\+?|\\s\*|(?:a-z|A-Z|0-9)\])$`)

func lastWord(text string) string {
	start := len(text)
	for start > 0 && len(text)-start < 64 && text[start-1] > ' ' {
		start--
	}
	return text[start:]
}

// isAbbreviation reports whether a full stop after the text belongs to its last word.
func isAbbreviation(before string) bool {
	word := strings.TrimLeft(lastWord(before), `("*_`)
	switch word {
	case "Mr", "Mrs", "Ms", "Dr", "Prof", "St", "Jr", "Sr", "vs", "approx", "cf", "incl", "eg", "ie", "Fig",
		"Jan", "Feb", "Mar", "Apr", "Jun", "Jul", "Aug", "Sep", "Sept", "Oct", "Nov", "Dec":
		return true
	}
	isInitial, isDotted := len(word) == 1 && word != "I", len(word) > 2 && word[len(word)-2] == '.' // as e.g. and U.S. are
	return (isInitial || isDotted) && isLower(word[len(word)-1]|0x20)
}

// opensQuestion recognises a new sentence after an abbreviation: "…in the U.S. Is that right?"
func opensQuestion(after string) bool {
	return hasAnyPrefix(strings.TrimPrefix(after, " "), "Is ", "Are ", "Do ", "Does ", "Can ", "Could ", "Shall ", "Should ",
		"Would ", "What ", "Which ", "When ", "Where ", "Why ", "How ")
}
