package prose

import (
	"strings"
	"unicode/utf8"
)

// Sieve rules out, in one quick pass, most texts that hold none of some phrases. It is an Aho-Corasick automaton that
// ignores case and markup, reads each run of space and punctuation as one gap, and lets through any text with letters
// beyond ASCII. Each Sieve is one of its states.
type Sieve struct {
	next [32]*Sieve
	// fallback is the state of the longest end of what was read that also starts a phrase.
	fallback *Sieve
}

// passed is the state of a text that may hold a phrase.
var passed = new(Sieve)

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
func NewSieve(phrases []string) *Sieve {
	const mostStates, longestPhrase = 20_000, 24
	root, states := new(Sieve), 0
	for _, phrase := range phrases {
		if states > mostStates {
			return passed
		}
		edge, last := &root, uint8(digitSymbol)
		for _, c := range []byte(head(phrase, longestPhrase)) {
			symbol := byteSymbols[c]
			isEnded, isGapAgain := *edge == passed || last == foreignSymbol, symbol == gapSymbol && last == gapSymbol
			if isEnded || isGapAgain || symbol == markupSymbol {
				continue
			}
			if *edge == nil {
				*edge, states = new(Sieve), states+1
			}
			edge, last = &(*edge).next[symbol], symbol
		}
		*edge = passed
	}
	complete(root)
	return root
}

// complete gives each state of a tree of phrases a way on for each symbol, from the shallowest state down.
func complete(root *Sieve) {
	for queue := []*Sieve{root}; len(queue) > 0 && root != passed; queue = queue[1:] {
		state := queue[0]
		state.next[markupSymbol], state.next[foreignSymbol] = state, passed
		for symbol, child := range state.next[:markupSymbol] {
			otherwise := root
			if state != root {
				otherwise = state.fallback.next[symbol]
			}
			if child == nil || otherwise == passed {
				state.next[symbol] = otherwise
			} else if child != passed && child != state {
				if child.fallback, queue = otherwise, append(queue, child); symbol == gapSymbol {
					child.next[gapSymbol] = child
				}
			}
		}
	}
}

// MayHold reports false only if none of the phrases is in the text.
func (s *Sieve) MayHold(text string) bool {
	end := passed
	if s != end {
		s = s.next[gapSymbol]
	}
	for i := 0; i < len(text) && s != end; i++ {
		s = s.next[byteSymbols[text[i]]%32]
	}
	return s == end || s.next[gapSymbol] == end
}
