//go:build !amd64

package jsonindex

import "math/bits"

// skipOrdinary passes over plain ASCII, 8 bytes at a time, and leaves the rest of a string to scanString.
func skipOrdinary(s string, i int) (end int, flags uint32) {
	for ; i+8 <= len(s); i += 8 {
		if stops := unusualBytes(word(s[i : i+8])); stops != 0 {
			return i + bits.TrailingZeros64(stops)>>3, 0
		}
	}
	return i, 0
}

// addPlainMembers is a short cut on amd64. Elsewhere, parseKey and parseValue read every member.
func addPlainMembers(_ *Index, i int) (end int, keyBits uint32, beforeValue bool) { return i, 0, false }
