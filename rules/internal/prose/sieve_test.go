package prose

import (
	"math/rand/v2"
	"strings"
	"testing"
)

func TestASieveLetsThroughItsPhrasesAndLittleElse(t *testing.T) {
	sieve := NewSieve([]string{" please provide ", " any ", "limit", "不支持", strings.Repeat("long ", 20)})
	for want, texts := range map[bool][]string{
		true:  {"Any", "**Please**,\n  provide it", "“any”", "unlimited", "好", "li\u200bmit", strings.Repeat("long ", 30)},
		false: {"", "many", "anyway", "please don’t provide", "lim it", "long long"},
	} {
		for _, text := range texts {
			if sieve.MayHold(text) != want {
				t.Errorf("%q: want %v", text, want)
			}
		}
	}
}

func TestTheSieveNeverChangesWhichPhraseIsFound(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	words := strings.Fields("so far summary to confirm confirmed can't can’t 3.5 5,000 stop-loss stop_loss recap* ? 总结 naïve")
	separators := []string{" ", " ", "  ", "** ", ", ", "\n", "", "*", "_", "-", "\u200b", "—"}
	draw := func(most int) (text string) {
		for range 1 + random.IntN(most) {
			text += words[random.IntN(len(words))] + separators[random.IntN(len(separators))]
		}
		return text
	}
	for range 2000 {
		phrases := make([]string, 1+random.IntN(30))
		for i := range phrases {
			phrases[i] = draw(2) + draw(2)
		}
		list := NewPhrases(phrases)
		unsieved := Phrases{list.list, NewSieve([]string{""})}
		for range 20 {
			text := draw(6)
			want, _ := unsieved.Find(text)
			if got, _ := list.Find(text); got != want {
				t.Fatalf("in %q: got %q, want %q", text, got, want)
			}
		}
	}
}
