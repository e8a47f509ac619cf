package jsonindex

import "math/bits"

const (
	badString = ^uint32(0)
	lowBits   = 0x0101010101010101
	highBits  = 0x8080808080808080
)

// scanString returns the end of the string whose content starts at i, and its flags; or badString and the fault's place.
func scanString(s string, i int) (int, uint32) {
	var (
		flags uint32
		seen  uint64
	)
	// Most strings are short keys, which end before a call of skipOrdinary would pay.
	for long := i + 16; ; {
		for ; i+8 <= len(s); i += 8 {
			if i >= long {
				var found uint32
				i, found = skipOrdinary(s, i)
				flags, long = flags|found, i+8
				if i+8 > len(s) || s[i] == '"' {
					break
				}
			}
			b := s[i : i+8]
			w := uint64(b[0]) | uint64(b[1])<<8 | uint64(b[2])<<16 | uint64(b[3])<<24 |
				uint64(b[4])<<32 | uint64(b[5])<<40 | uint64(b[6])<<48 | uint64(b[7])<<56
			seen |= w
			// Flipping bit 1 maps the quote to 0x20 and keeps control characters below it, so one subtraction finds
			// both. Borrows can mark later bytes too, but the first mark is exact.
			if stops := (((w ^ 2*lowBits) - 0x21*lowBits) | ((w ^ '\\'*lowBits) - lowBits)) &^ w & highBits; stops != 0 {
				i += bits.TrailingZeros64(stops) >> 3
				break
			}
		}
		if i >= len(s) {
			return len(s), badString
		}
		switch c := s[i]; {
		case c == '"':
			if seen&highBits != 0 {
				flags |= hasHighByte
			}
			return i + 1, flags
		case c == '\\':
			if i+1 < len(s) && shortEscapes[s[i+1]] != 0 {
				flags |= hasEscape
				i += 2
				continue
			}
			var ok bool
			if i, ok = scanOptionalEscape(s, i+1); !ok {
				return i, badString
			}
			flags |= hasEscape | hasOptionalEscape
		case c < ' ':
			return i, badString
		default:
			seen |= uint64(c)
			i++
		}
	}
}

// shortEscapes maps the letter after a backslash to its byte, for the escapes that every JSON writer uses.
var shortEscapes = [256]byte{'"': '"', '\\': '\\', 'b': '\b', 'f': '\f', 'n': '\n', 'r': '\r', 't': '\t'}

func scanOptionalEscape(s string, i int) (end int, ok bool) {
	if i < len(s) && s[i] == '/' {
		return i + 1, true
	}
	if i >= len(s) || s[i] != 'u' {
		return i, false
	}
	for end = i + 1; end < i+5; end++ {
		if end >= len(s) || hexDigit(s[end]) < 0 {
			return end, false
		}
	}
	return end, true
}

func hexDigit(c byte) rune {
	switch {
	case '0' <= c && c <= '9':
		return rune(c - '0')
	case 'a' <= c|0x20 && c|0x20 <= 'f':
		return rune(c|0x20-'a') + 10
	}
	return -1
}
