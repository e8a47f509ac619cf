package prose

import "unicode/utf8"

// Sieve rules out, in one quick pass, most texts that hold none of some phrases. It looks only at ASCII letters and digits,
// whatever stands between them, and lets through any text with letters of another kind.
type Sieve struct {
	// grams holds the hash of the first few letters of each phrase, and mask keeps that many bytes of a running gram.
	grams [1 << gramBits]bool
	mask  uint64
}

const gramBits = 13

// sieveBytes maps ASCII letters and digits to lower case, and every other byte to 0.
var sieveBytes = func() (table [256]byte) {
	for c := range byte(utf8.RuneSelf) {
		if isAlnum(c) {
			table[c] = c | 0x20
		}
	}
	return table
}()

func hashGram(gram uint64) uint64 { return gram * 0x9e3779b97f4a7c15 >> (64 - gramBits) }

// NewSieve prepares a sieve for phrases.
func NewSieve(phrases []string) *Sieve {
	const longestGram = 8
	size := longestGram
	var spellings [][]byte
	for _, phrase := range phrases {
		var letters []byte
		for i := range len(phrase) {
			if c := sieveBytes[phrase[i]]; c != 0 {
				letters = append(letters, c)
			}
		}
		// A phrase with other letters can only be in a text that is let through anyway.
		if !hasOtherLetters(phrase) {
			spellings, size = append(spellings, letters), min(size, len(letters))
		}
	}
	s := &Sieve{mask: 1<<(8*size) - 1}
	for _, letters := range spellings {
		var gram uint64
		for _, c := range letters[:size] {
			gram = gram<<8 | uint64(c)
		}
		s.grams[hashGram(gram)] = true
	}
	return s
}

// hasOtherLetters reports whether a text has characters beyond ASCII and the general punctuation, such as curly quotes.
func hasOtherLetters(text string) bool {
	for i := range len(text) {
		if text[i] >= 0xc0 && (text[i] != 0xe2 || byteAt(text, i+1) != 0x80) {
			return true
		}
	}
	return false
}

// MayHold reports false only if none of the phrases is in the text.
func (s *Sieve) MayHold(text string) bool {
	var gram uint64
	var all byte
	for i := range len(text) {
		all |= text[i]
		next := gram<<8 | uint64(sieveBytes[text[i]])
		if byte(next) != 0 { // The compiler needs no branch for this.
			gram = next
		}
		if s.grams[hashGram(gram&s.mask)] {
			return true
		}
	}
	return all >= utf8.RuneSelf && hasOtherLetters(text)
}
