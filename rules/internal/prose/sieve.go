package prose

import (
	"encoding/binary"
	"math"
	"slices"
	"unicode/utf8"
)

// Sieve rules out, in one quick pass, most texts that hold none of some phrases. It looks only at ASCII letters and digits,
// whatever stands between them, and lets through any text with letters of another kind.
type Sieve struct {
	// A gram is up to eight letters, packed into a number. openings has the gram that each phrase starts with, filed under
	// its last few letters: as many as the shortest phrase has, which mask keeps.
	openings map[uint64][]opening
	mask     uint64
	// mayOpen rules out most keys of openings without a look at the map.
	mayOpen [1 << gramBits]bool
}

type opening struct{ gram, mask uint64 }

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
	s := &Sieve{openings: map[uint64][]opening{}, mask: math.MaxUint64}
	openings := map[opening]bool{}
	for _, phrase := range phrases {
		// A phrase with other letters can only be in a text that is let through anyway.
		if hasOtherLetters(phrase) {
			continue
		}
		var o opening
		for i := 0; i < len(phrase) && o.mask != math.MaxUint64; i++ {
			if c := sieveBytes[phrase[i]]; c != 0 {
				o.gram, o.mask = o.gram<<8|uint64(c), o.mask<<8|0xff
			}
		}
		openings[o], s.mask = true, s.mask&o.mask
	}
	for o := range openings {
		key := o.gram & s.mask
		s.openings[key], s.mayOpen[hashGram(key)] = append(s.openings[key], o), true
	}
	return s
}

// hasOtherLetters reports whether a text has characters beyond ASCII and the general punctuation, such as curly quotes.
func hasOtherLetters(text string) bool {
	const word, highBits = 8, 0x8080808080808080
	for len(text) >= word && binary.LittleEndian.Uint64([]byte(text[:word]))&highBits == 0 {
		text = text[word:]
	}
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
	for rest, found := text, true; found; {
		if rest, gram, found = s.nextCandidate(rest, gram); found && s.opens(gram) {
			return true
		}
	}
	return hasOtherLetters(text)
}

// nextCandidate reads on to a gram that mayOpen lets through. It calls nothing, so its loop stays in registers.
//
//go:noinline
func (s *Sieve) nextCandidate(text string, gram uint64) (rest string, last uint64, found bool) {
	mask := s.mask
	for i := range len(text) {
		letter := uint64(sieveBytes[text[i]])
		if next := gram<<8 | letter; letter != 0 { // The compiler needs no branch for this.
			gram = next
		}
		if s.mayOpen[hashGram(gram&mask)] {
			return text[i+1:], gram, true
		}
	}
	return "", gram, false
}

func (s *Sieve) opens(gram uint64) bool {
	return slices.ContainsFunc(s.openings[gram&s.mask], func(o opening) bool { return gram&o.mask == o.gram })
}
