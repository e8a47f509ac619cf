package prose

import (
	"cmp"
	"iter"
	"strings"
	"unicode/utf8"

	"github.com/rescore/rescore/internal/script"
)

// maxAside is the length in bytes of the longest remark in brackets or quotes that is kept within its sentence.
const maxAside = 300

// sentenceScanner splits a passage of prose into sentences.
type sentenceScanner struct {
	text     string
	at       int
	quoteEnd int
	spans    codeSpans
}

// SentencesOf yields each sentence of a passage, and whether it ends in a question mark.
func SentencesOf(passage string) iter.Seq2[string, bool] {
	return func(yield func(string, bool) bool) {
		for s := (sentenceScanner{text: passage}); s.at < len(passage); {
			start := s.at
			end, asks := s.sentence()
			if sentence := trimSentenceStart(passage[start:end]); sentence != "" && !yield(trimEmphasis(sentence), asks) {
				return
			}
		}
	}
}

// trimSentenceStart drops what is left of the sentence before: space, and marks that close or join.
func trimSentenceStart(sentence string) string {
	for {
		sentence = strings.TrimSpace(sentence)
		if isAlnum(byteAt(sentence, 0)) || !hasAnyPrefix(sentence, ",", ";", ". ", ")", "，", "；", "、", "。", "）", "- ", "—") {
			return sentence
		}
		sentence = sentence[utf8.RuneLen(firstRune(sentence)):]
	}
}

// skipQuotation passes over the quotation that opens at i if its sentence goes on after it, for then nothing in it
// is being asked.
func (s *sentenceScanner) skipQuotation(i int) {
	if i < s.quoteEnd || isAlnum(byteAt(s.text, i-1)) {
		return
	}
	if length := lengthThrough(s.text[s.at:], `"`, "”", "」"); length > 0 {
		s.quoteEnd = s.at + length
		if carriesOn(s.text[s.quoteEnd:]) {
			s.at = s.quoteEnd
		}
	}
}

// lengthThrough returns the length of the text through its first closer, or 0 if none comes within maxAside.
func lengthThrough(text string, closers ...string) int {
	length := 0
	text = head(text, maxAside)
	for _, closer := range closers {
		if i := strings.Index(text, closer); i >= 0 {
			length, text = i+len(closer), text[:i]
		}
	}
	return length
}

// sentence passes over one sentence, and returns where its words end and whether it asks something. A question in
// brackets, as in "Name a period (daily? weekly?) first", belongs to the sentence around it.
func (s *sentenceScanner) sentence() (end int, asks bool) {
	text, start := s.text, s.at
	asideEnd, questionEnd := 0, 0
	for {
		i := s.at
		for i < len(text) && !mayBreak[text[i]] {
			i++
		}
		r, size := utf8.DecodeRuneInString(text[i:])
		if s.at = i + size; size == 0 {
			return cmp.Or(questionEnd, i), questionEnd > 0
		}
		switch r {
		case '`':
			s.at = s.spans.skip(text, i)
		case '"', '“', '「':
			s.skipQuotation(i)
		case ':', ']':
			s.at = max(s.at, skipAddress(text, i))
		case '(', '（':
			if i >= asideEnd && strings.Trim(text[max(start, i-4):i], " *_") != "" {
				asideEnd = i + lengthThrough(text[i:], ")", "）")
			}
		case '|', '<':
			if rest, ok := cutAny(text[i:], "<br>", "<br/>", "<br />", "|"); ok && byteAt(text, i-1) != '\\' {
				s.at = len(text) - len(rest)
				return cmp.Or(questionEnd, i), questionEnd > 0
			}
		case '.', '!', '?', '。', '！', '？', '؟':
			stopEnd, asks, isFinal := readStop(text, i)
			if s.at = stopEnd; isFinal && asks {
				questionEnd = stopEnd
			}
			if isFinal && i >= asideEnd {
				return cmp.Or(questionEnd, stopEnd), questionEnd > 0
			}
		}
	}
}

// mayBreak holds the first byte of each character that sentence looks at.
var mayBreak = [256]bool{
	'`': true, ':': true, ']': true, '(': true, '|': true, '<': true, '.': true, '!': true, '?': true,
	'"': true, 0xd8: true, 0xe2: true, 0xe3: true, 0xef: true,
}

// skipAddress returns the end of the URL whose colon, or of the link target whose "](", is at i; else i.
// Marks at the end of a URL belong to the sentence.
func skipAddress(text string, i int) int {
	link := strings.HasPrefix(text[i:], "](")
	if !link && !strings.HasPrefix(text[i:], "://") {
		return i
	}
	end, depth := i+1, 0
	for end < len(text) {
		r, size := utf8.DecodeRuneInString(text[end:])
		if r <= ' ' || r == '|' || r == '<' || r == '>' || r == '`' || script.IsWidePunctuation(r) {
			break
		}
		if r == '?' && !link && script.IsCJK(lastRune(text[:end])) && script.IsCJK(firstRune(text[end+size:])) && !strings.Contains(head(text[end:], 32), "=") {
			break // Chinese puts no space after a URL
		}
		switch r {
		case '(':
			depth++
		case ')':
			if depth--; link && depth == 0 {
				return end + 1
			}
		}
		end += size
	}
	return i + len(strings.TrimRight(text[i:end], `?!.,*_"')]`))
}

// codeSpans finds the ends of inline code.
type codeSpans struct {
	unclosed uint64 // a bit for each number of backticks that does not occur again
}

// skip returns the end of the span that starts at i, or of its backticks if nothing closes it.
func (c *codeSpans) skip(text string, i int) int {
	length := runLength(text[i:], '`')
	if length > 8 || c.unclosed&(1<<length) != 0 {
		return i + length
	}
	for at := i + length; ; {
		next := strings.IndexByte(text[at:], '`')
		if next < 0 {
			c.unclosed |= 1 << length
			return i + length
		}
		run := runLength(text[at+next:], '`')
		if at += next + run; run == length {
			return at
		}
	}
}
