package prose

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// Sieve rules out, in one quick pass, most texts that hold none of some phrases. It is an Aho-Corasick automaton that
// ignores case and markup, reads each run of space and punctuation as one gap, and lets through any text with letters
// beyond ASCII. For each state, it has the state to which each symbol leads.
type Sieve [][32]uint16

// A text starts at the root, and stays at passed once it may hold a phrase.
const root, passed = 0, 1

// The letters are the symbols from 1 to 26.
const digitSymbol, gapSymbol, markupSymbol, foreignSymbol = 0, 27, 28, 29

var byteSymbols = func() (table [256]uint8) {
	for i := range table {
		switch c := byte(i); {
		case isDigit(c):
			table[c] = digitSymbol
		case isAlnum(c):
			table[c] = c % 32
		case strings.IndexByte("*_~`\\", c) >= 0:
			table[c] = markupSymbol
		case c < utf8.RuneSelf || strings.IndexByte("‐‑–—‘’“”•…", c) >= 0:
			table[c] = gapSymbol
		default:
			table[c] = foreignSymbol
		}
	}
	return table
}()

// NewSieve prepares a sieve for phrases. A space at either end of one stands for the edge of a word.
func NewSieve(phrases []string) Sieve {
	const mostStates, longestPhrase = 20_000, 18
	s := Sieve{root: {}, passed: [32]uint16(slices.Repeat([]uint16{passed}, 32))}
	for _, phrase := range phrases {
		if len(s) > mostStates {
			phrase = "" // It is in every text.
		}
		symbols := symbolsOf(head(phrase, longestPhrase))
		state, last := uint16(root), len(symbols)-1
		for _, symbol := range symbols[:last] {
			if s[state][symbol] == root {
				s[state][symbol] = uint16(len(s))
				s = append(s, [32]uint16{})
			}
			state = s[state][symbol]
		}
		s[state][symbols[last]] = passed
	}
	s.complete()
	return s
}

// PartWordsAtMarkup makes the sieve read markup as a gap, so that "**Note**please" is two words.
func (s Sieve) PartWordsAtMarkup() {
	for state := range s {
		s[state][markupSymbol] = s[state][gapSymbol]
	}
}

// symbolsOf ends at a foreign letter, which lets a text through anyway. A phrase of mere markup is like a gap, which every text has.
func symbolsOf(phrase string) []uint8 {
	symbols := make([]uint8, 0, len(phrase))
	for _, c := range []byte(phrase) {
		switch symbol, n := byteSymbols[c], len(symbols); {
		case symbol == foreignSymbol:
			return append(symbols, symbol)
		case symbol < gapSymbol, symbol == gapSymbol && (n == 0 || symbols[n-1] != gapSymbol):
			symbols = append(symbols, symbol)
		}
	}
	if len(symbols) == 0 {
		return []uint8{gapSymbol}
	}
	return symbols
}

// complete gives each state of a tree of phrases a way on for each symbol, from the shallowest state down.
func (s Sieve) complete() {
	// fallback is the state of the longest end of what was read that also starts a phrase.
	fallback := make([]uint16, len(s))
	for queue := []uint16{root}; len(queue) > 0; queue = queue[1:] {
		state := queue[0]
		s[state][markupSymbol], s[state][foreignSymbol] = state, passed
		for symbol, child := range s[state][:markupSymbol] {
			otherwise := uint16(root)
			if state != root {
				otherwise = s[fallback[state]][symbol]
			}
			if child == root || otherwise == passed {
				s[state][symbol] = otherwise
			} else if child != passed && child != state {
				if fallback[child], queue = otherwise, append(queue, child); symbol == gapSymbol {
					s[child][gapSymbol] = child
				}
			}
		}
	}
}

// MayHold reports false only if none of the phrases is in the text. Each step must wait for the one before, so it reads
// the two halves side by side.
func (s Sieve) MayHold(text string) bool {
	half := (len(text) + 1) / 2
	if half > 0 && byteSymbols[text[half-1]] == foreignSymbol { // This spares most Chinese the reading.
		return true
	}
	first, second := s[root][gapSymbol], uint16(root)
	for i, c := range []byte(text[len(text)-half:]) {
		first, second = s.next(first, text[i]), s.next(second, c)
	}
	// A phrase may span the middle, so the first reader goes on until it knows no more than one that started there.
	for fresh := uint16(root); half < len(text) && first != fresh && first != passed; half++ {
		first, fresh = s.next(first, text[half]), s.next(fresh, text[half])
	}
	return s[first][gapSymbol] == passed || s[second][gapSymbol] == passed
}

func (s Sieve) next(state uint16, c byte) uint16 { return s[state][byteSymbols[c]%32] }
