package prose

import (
	"encoding/binary"
	"math"
	"math/bits"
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
	// mayOpen rules out most places without a look at the map. Its index is a rolling hash, of which hashMask keeps the
	// part that depends only on those last few letters.
	mayOpen  [1 << hashBits]uint8
	hashMask uint32
}

type opening struct{ gram, mask uint64 }

// Each letter moves the hash along by bitsPerLetter, so it covers the last five.
const hashBits, bitsPerLetter = 15, 3

// sieveBytes maps ASCII letters and digits to lower case, and every other byte to 0.
var sieveBytes = func() (table [256]byte) {
	for c := range byte(utf8.RuneSelf) {
		if isAlnum(c) {
			table[c] = c | 0x20
		}
	}
	return table
}()

// hashSteps says what each byte does to the hash. Only letters and digits change it.
var hashSteps = func() (table [256]struct{ shift, add uint16 }) {
	for c, letter := range sieveBytes {
		if letter != 0 {
			table[c].shift, table[c].add = bitsPerLetter, uint16(uint64(letter)*0x9e3779b97f4a7c15>>40)
		}
	}
	return table
}()

// roll has no branch, because a processor cannot foresee where words end.
func roll(hash uint32, c byte) uint32 {
	step := &hashSteps[c]
	return hash<<(step.shift%32) + uint32(step.add)
}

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
	s.hashMask = 1<<min(hashBits, bitsPerLetter*bits.OnesCount64(s.mask)/8) - 1
	for o := range openings {
		key, hash := o.gram&s.mask, uint32(0)
		for _, c := range binary.BigEndian.AppendUint64(nil, key) {
			hash = roll(hash, c)
		}
		s.openings[key], s.mayOpen[hash&s.hashMask] = append(s.openings[key], o), 1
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
	for at, hash := 0, uint32(0); ; at++ {
		if at, hash = s.nextCandidate(text, at, hash); at == len(text) {
			return hasOtherLetters(text)
		}
		if s.opens(text[:at+1]) {
			return true
		}
	}
}

// nextCandidate reads on to a byte at which mayOpen lets the hash through. It calls nothing, so its loop stays in registers.
//
//go:noinline
func (s *Sieve) nextCandidate(text string, from int, hash uint32) (int, uint32) {
	mayOpen, mask := &s.mayOpen, s.hashMask&(1<<hashBits-1)
	rest := text[from:]
	for ; len(rest) > 4; rest = rest[4:] { // Four bytes share one test.
		a := roll(hash, rest[0])
		b := roll(a, rest[1])
		c := roll(b, rest[2])
		d := roll(c, rest[3])
		if mayOpen[a&mask]|mayOpen[b&mask]|mayOpen[c&mask]|mayOpen[d&mask] != 0 {
			break
		}
		hash = d
	}
	for i, c := range []byte(rest) {
		if hash = roll(hash, c); mayOpen[hash&mask] != 0 {
			return len(text) - len(rest) + i, hash
		}
	}
	return len(text), hash
}

// opens reports whether the last letters of a text are the opening of a phrase. A candidate at a sign repeats the one at
// the letter before it, so it is not looked at again.
func (s *Sieve) opens(text string) bool {
	if sieveBytes[text[len(text)-1]] == 0 {
		return s.mask == 0
	}
	var gram uint64
	for i, shift := len(text)-1, 0; i >= 0 && shift < 64; i-- {
		if c := sieveBytes[text[i]]; c != 0 {
			gram, shift = gram|uint64(c)<<shift, shift+8
		}
	}
	return slices.ContainsFunc(s.openings[gram&s.mask], func(o opening) bool { return gram&o.mask == o.gram })
}
