// Package secrets finds credentials in text, and replaces them with placeholders that name their kind.
//
// Start at [Find] and [Mask]. A [Masker] also knows the credentials of one run, and so recognises them where they stand
// alone or were cut. A credential is known by its provider's prefix (tokens.go) or by what stands before it (named.go
// and logins.go).
// Nothing that is masked holds a quote or half an escape, so JSON stays valid, however often it is nested in a string.
package secrets

import (
	"strconv"
	"strings"
	"sync"

	"github.com/cespare/xxhash/v2"
)

const placeholderStart = "[REDACTED:"

// Secret is a credential in a text, or a placeholder that stands for one.
type Secret struct {
	// Kind is like "github-token" or "password".
	Kind       string
	Start, End int
}

func (s Secret) placeholder() string { return placeholderStart + s.Kind + "]" }

// Secrets are those of one text, in order.
type Secrets []Secret

// openingSet tells where a search can succeed, so that nearly every other byte costs one look-up. Its indexes are pairs of bytes:
// the first two of an opening, its second and third, and the last two of a name.
type openingSet struct{ first, second, ends [1 << 16]bool }

var openings = sync.OnceValue(func() *openingSet {
	var set openingSet
	for next := range 256 {
		set.first[pair(':', byte(next))], set.first[pair('=', byte(next))] = true, true
	}
	set.first[pair('-', '-')], set.first[pair('-', 'p')] = true, true
	starts := append([]string{placeholderStart, wideColon}, looseNames...)
	for _, token := range tokens {
		starts = append(starts, token.prefixes...)
	}
	for _, start := range starts {
		set.first[pair(start[0], start[1])], set.second[pair(start[1], start[2])] = true, true
	}
	for _, known := range nameEndings {
		last := tail(known.ending, 2)
		set.ends[pair(last[0]|0x20, last[1]|0x20)] = true
	}
	return &set
})

func pair(a, b byte) uint16 { return uint16(a) | uint16(b)<<8 }

// next returns the first place from i on at which a search can succeed, or else the end of the text.
func (set *openingSet) next(text string, i int) int {
	for rest := text[i:]; len(rest) > 2; rest = rest[1:] {
		if set.first[pair(rest[0], rest[1])] && (set.second[pair(rest[1], rest[2])] || !isAlphanumeric(rest[0])) {
			return len(text) - len(rest)
		}
	}
	return len(text)
}

// Find returns the credentials in a text, and the placeholders.
func Find(text string) Secrets {
	var found Secrets
	set := openings()
	for i := set.next(text, 0); i < len(text); i = set.next(text, i+1) {
		if strings.HasPrefix(text[i:], keyOpening) {
			if parts := privateKeyAt(text, i); parts != nil {
				found, i = append(found, parts...), parts[len(parts)-1].End-1
			}
		} else if secret := secretAt(text, i); secret.Kind != "" {
			found, i = append(found, secret), secret.End-1
		}
	}
	return found
}

// secretAt returns the secret that starts at i, or that follows a sign there. Its kind is empty if there is none.
func secretAt(text string, i int) Secret {
	switch text[i] {
	case '[':
		return placeholderAt(text, i)
	case '-':
		return afterFlag(text, i)
	case ':':
		if secret := afterUser(text, i); secret.Kind != "" {
			return secret
		}
		return afterSign(text, i, ":")
	case '=':
		return afterSign(text, i, "=")
	}
	if strings.HasPrefix(text[i:], wideColon) {
		return afterSign(text, i, wideColon)
	}
	for _, ending := range looseNames {
		if strings.HasPrefix(text[i:], ending) {
			return afterLooseName(text, i+len(ending))
		}
	}
	return tokenAt(text, i)
}

func placeholderAt(text string, i int) Secret {
	const longestKind = 40
	rest, opened := strings.CutPrefix(text[i:], placeholderStart)
	kind := rest[:span(rest, longestKind, isKindByte)]
	if !opened || !strings.HasPrefix(rest[len(kind):], "]") {
		return Secret{}
	}
	return Secret{kind, i, i + len(placeholderStart) + len(kind) + 1}
}

// Mask replaces each credential in a text with a placeholder, such as [REDACTED:github-token].
func Mask(text string) string { return Find(text).Mask(text) }

// MaskName is Mask for a text that identifies something. Different names stay different.
func MaskName(name string) string {
	masked := Mask(name)
	if masked == name {
		return name
	}
	return masked + "~" + strconv.FormatUint(xxhash.Sum64String(name)>>48, 16)
}

// MaskNames masks names in place.
func MaskNames(names ...*string) {
	for _, name := range names {
		*name = MaskName(*name)
	}
}

// Mask replaces these secrets in the text that they were found in.
func (found Secrets) Mask(text string) string {
	if len(found) == 0 {
		return text
	}
	var out strings.Builder
	kept := 0
	for _, secret := range found {
		out.WriteString(text[kept:secret.Start])
		out.WriteString(secret.placeholder())
		kept = secret.End
	}
	out.WriteString(text[kept:])
	return out.String()
}

// Move turns a stretch of the text into the same stretch of the masked text. It grows to cover whole placeholders.
func (found Secrets) Move(start, end int) (int, int) {
	movedStart, movedEnd := start, end
	for _, secret := range found {
		growth := len(secret.placeholder()) - (secret.End - secret.Start)
		if secret.End <= start {
			movedStart += growth
		} else if secret.Start < start {
			movedStart -= start - secret.Start
		}
		if secret.Start >= end {
			break
		}
		movedEnd += growth + max(0, secret.End-end)
	}
	return movedStart, movedEnd
}
