package digest

import (
	"encoding/hex"
	"unicode/utf8"
)

const (
	sketchSize = 32
	// maxSketched is how many bytes of a program count. Its start tells enough.
	maxSketched = 8 << 10
)

// NewSketch sketches a program, and counts the words that it read. Numbers, punctuation and layout do not count.
//
// A sketch is a one-permutation MinHash of the pairs of adjacent words, in hexadecimal. Each pair falls in one slot,
// which keeps a byte of its least hash, or 0 while it is empty. Saved results hold sketches, so the hash must not change.
func NewSketch(text string) (sketch string, words int) {
	const basis, prime, golden = 14695981039346656037, 1099511628211, 0x9e3779b97f4a7c15
	text = text[:min(len(text), maxSketched)]
	var slots [sketchSize]byte
	var least [sketchSize]uint64
	var previous uint64
	for i := 0; i < len(text); i++ {
		if !isLetter(text[i]) {
			continue
		}
		word := uint64(basis)
		for ; i < len(text) && isLetter(text[i]); i++ {
			word = (word ^ uint64(text[i])) * prime
		}
		pair := previous*golden + word
		pair = (pair ^ pair>>32) * golden
		pair ^= pair >> 29
		if slot := pair % sketchSize; slots[slot] == 0 || pair < least[slot] {
			least[slot], slots[slot] = pair, byte(pair>>8%255)+1
		}
		previous = word
		words++
	}
	return hex.EncodeToString(slots[:]), words
}

func isLetter(c byte) bool {
	return 'a' <= c|0x20 && c|0x20 <= 'z' || c == '_' || c >= utf8.RuneSelf
}

// Slots reads a sketch. It is nil for one that is damaged.
func Slots(sketch string) []byte {
	if slots, err := hex.DecodeString(sketch); err == nil && len(slots) == sketchSize {
		return slots
	}
	return nil
}

// Similarity estimates the share of their word pairs that two programs have in common, from the slots of their sketches.
func Similarity(a, b []byte) float64 {
	same, filled := 0, 0
	for i := range a {
		if a[i] != 0 || b[i] != 0 {
			filled++
			if a[i] == b[i] {
				same++
			}
		}
	}
	return float64(same) / float64(max(filled, 1))
}
