package prose

import (
	"math/rand/v2"
	"strings"
	"testing"
)

func TestASieveLetsThroughExactlyTheTextsWithAPhrasesOpening(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	draw := func(alphabet string, most int) string {
		text := make([]byte, 1+random.IntN(most))
		for i := range text {
			text[i] = alphabet[random.IntN(len(alphabet))]
		}
		return string(text)
	}
	letters := strings.NewReplacer(" ", "", "*", "", "A", "a")
	for range 3000 {
		phrases := []string{"a" + draw("ab1 ", 10), draw("ab", 9)}
		sieve := NewSieve(phrases)
		for range 10 {
			text, want := draw("aAb1 *", 40), false
			for _, phrase := range phrases {
				want = want || strings.Contains(letters.Replace(text), head(letters.Replace(phrase), 8))
			}
			// Long texts are read a stretch at a time, so the text is also tried at every place in one.
			for _, text := range []string{text, draw("xyz ", 600) + text} {
				if got := sieve.MayHold(text); got != want {
					t.Fatalf("%q in %q: got %v", phrases, text, got)
				}
			}
		}
	}
}
