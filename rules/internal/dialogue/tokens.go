package dialogue

import (
	"cmp"
	"iter"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// token is a word, a Han character, a punctuation mark, or a whole quotation or piece of code.
type token struct {
	hash       uint64
	start, end int
	// cues and length are those of the phrase that starts here, if any.
	cues   cue
	length int32
	// isHan is set for any letter that is a token by itself.
	isHan bool
}

// longestQuotation bounds the search for a closing mark, which keeps a scan linear.
const longestQuotation = 300

func cut(text string, n int) string { return text[:min(len(text), n)] }

// wordBytes maps the ASCII bytes of words to lower case, and all others to 0.
var wordBytes = func() (table [256]byte) {
	for c := range byte(utf8.RuneSelf) {
		if unicode.IsLetter(rune(c)) || unicode.IsDigit(rune(c)) {
			table[c] = byte(unicode.ToLower(rune(c)))
		}
	}
	return table
}()

func mix(hash uint64, r rune) uint64 { return (hash ^ uint64(r)) * 0x100000001b3 }

func isSpacedLetter(r rune) bool { return r < 0x2e80 && (unicode.IsLetter(r) || unicode.IsMark(r)) }

func isCurrency(r rune) bool { return unicode.Is(unicode.Sc, r) }

func appendTokens(tokens []token, text string) []token {
	simple := simplified()
	for i := 0; i < len(text); {
		if text[i] == ' ' {
			i++
			continue
		}
		t := token{start: i}
		r, size := utf8.DecodeRuneInString(text[i:])
		if isAccented := size > 1 && isSpacedLetter(r); isAccented || wordBytes[text[i]] != 0 {
			t.hash, i = readWord(text, i)
		} else if i += size; unicode.IsLetter(r) {
			t.hash, t.isHan = mix(0, cmp.Or(rune(simple[min(r, 1<<16-1)]), r)), true
		} else if t.cues = punctuationOf(r, text[i:]); t.cues != 0 {
			t.hash = uint64(t.cues)
		} else if quoted := quotedLength(r, text[i:]); quoted > 0 {
			i += quoted
		} else {
			continue
		}
		t.end = i
		tokens = append(tokens, t)
	}
	return tokens
}

// readWord keeps "can't", "e.g", "one-way" and "5,000" whole.
func readWord(text string, i int) (hash uint64, end int) {
	for {
		for ; uint(i) < uint(len(text)) && wordBytes[text[i]] != 0; i++ {
			hash = mix(hash, rune(wordBytes[text[i]]))
		}
		if i == len(text) || text[i] == ' ' {
			return hash, i
		}
		r, size := utf8.DecodeRuneInString(text[i:])
		switch inside := i+size < len(text) && wordBytes[text[i+size]] != 0; {
		case inside && r == '’':
			r = '\''
		case inside && strings.ContainsRune("'-./_", r):
		case inside && strings.ContainsRune(",:", r) && text[i-1] <= '9' && text[i+1] <= '9':
		case size > 1 && isSpacedLetter(r):
			r = unicode.ToLower(r)
		default:
			return hash, i
		}
		hash, i = mix(hash, r), i+size
	}
}

func punctuationOf(r rune, after string) cue {
	switch r {
	case ',', '，', '、':
		return comma
	case ':', '：', ';', '；', '—', '→':
		return pause
	case '–':
		if next, _ := utf8.DecodeRuneInString(after); !unicode.IsDigit(next) && !isCurrency(next) { // Otherwise it makes a range.
			return pause
		}
	case '-':
		if strings.HasPrefix(after, " ") {
			return pause
		}
	case '(', '（':
		return opening
	case ')', '）':
		return closing
	}
	return 0
}

// quotedLength measures the rest of a quotation or of inline code that r opens. It is 0 where r opens none.
func quotedLength(r rune, after string) int {
	const openers, closers = "\"`“「《", "\"`”」》"
	if at := strings.IndexRune(openers, r); at >= 0 {
		closer := closers[at:][:utf8.RuneLen(r)]
		if i := strings.Index(cut(after, longestQuotation), closer); i >= 0 {
			return i + len(closer)
		}
	}
	return 0
}

// clause is a sentence or a part of one, with its phrases marked.
type clause struct {
	// source is the text that the tokens' offsets point into.
	source string
	tokens []token
	cues   cue
}

func (c clause) has(cues cue) bool { return c.cues&cues != 0 }

// part returns the tokens from one index up to another.
func (c clause) part(from, to int) clause {
	part := clause{source: c.source, tokens: c.tokens[from:to]}
	for i := range part.tokens {
		part.cues |= part.tokens[i].cues
	}
	return part
}

// statements yields the stretches of a sentence between its punctuation and words such as "but".
func (c clause) statements(yield func(clause) bool) { c.split(punctuation | but)(yield) }

// split yields the stretches between the phrases with any of the cues.
func (c clause) split(cues cue) iter.Seq[clause] {
	return func(yield func(clause) bool) {
		for from := 0; from < len(c.tokens); {
			to := c.next(from, cues)
			if to > from && !yield(c.part(from, to)) || to == len(c.tokens) {
				return
			}
			from = c.after(to)
		}
	}
}

// rest returns what follows the phrase at an index.
func (c clause) rest(at int) clause { return c.part(c.after(at), len(c.tokens)) }

// words counts what is neither punctuation nor in a phrase with any of the cues. Two Han characters make a word.
func (c clause) words(except cue) int {
	halves := 0
	for i := 0; i < len(c.tokens); i = c.after(i) {
		if c.tokens[i].cues&(except|punctuation) != 0 {
			continue
		}
		for _, t := range c.tokens[i:c.after(i)] {
			if halves++; !t.isHan {
				halves++
			}
		}
	}
	return (halves + 1) / 2
}

// head and tail return at most n tokens from one end.
func (c clause) head(n int) clause { return c.part(0, min(n, len(c.tokens))) }
func (c clause) tail(n int) clause { return c.part(max(0, len(c.tokens)-n), len(c.tokens)) }

// withoutAsides drops the remarks in brackets that follow a word, except those with any of the cues.
func (c clause) withoutAsides(except cue) clause {
	if !c.has(closing) {
		return c
	}
	kept, start := make([]token, 0, len(c.tokens)), 0
	for _, t := range c.tokens {
		if kept = append(kept, t); t.cues&opening != 0 {
			start = len(kept) - 1
		} else if t.cues&closing != 0 && start > 0 {
			if !(clause{tokens: kept}).part(start, len(kept)).has(except) {
				kept = kept[:start]
			}
			start = 0
		}
	}
	return clause{source: c.source, tokens: kept}.head(len(kept))
}

// first returns the index of the first token with any of the cues, or -1.
func (c clause) first(cues cue) int {
	if !c.has(cues) {
		return -1
	}
	return slices.IndexFunc(c.tokens, func(t token) bool { return t.cues&cues != 0 })
}

// last is first from the other end.
func (c clause) last(cues cue) int {
	at := len(c.tokens) - 1
	for at >= 0 && c.tokens[at].cues&cues == 0 {
		at--
	}
	return at
}

// next returns the index of the first token from an index on that has any of the cues, or else the end of the clause.
func (c clause) next(from int, cues cue) int {
	for from < len(c.tokens) && c.tokens[from].cues&cues == 0 {
		from++
	}
	return from
}

// after returns the index that follows the phrase at i. For -1, that is 0.
func (c clause) after(i int) int {
	if i < 0 {
		return 0
	}
	return min(i+max(int(c.tokens[i].length), 1), len(c.tokens))
}

// start returns the index that follows the fillers with which the clause opens.
func (c clause) start() (at int) {
	for at < len(c.tokens) && c.tokens[at].cues&(filler|punctuation) != 0 {
		at = c.after(at)
	}
	return at
}

// lead returns the cues of those fillers, and of the phrase after them.
func (c clause) lead() cue { return c.head(c.start() + 1).cues }

// String keeps the signs that belong to the first word and the last, as in "$5", "10%" and "C++".
func (c clause) String() string {
	if len(c.tokens) == 0 {
		return ""
	}
	before, after := c.source[:c.tokens[0].start], c.source[c.tokens[len(c.tokens)-1].end:]
	return c.source[len(strings.TrimRightFunc(before, isCurrency)) : len(c.source)-len(strings.TrimLeft(after, "%+#"))]
}
