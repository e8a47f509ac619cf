// Package topic finds the words that say what a query is about, in spaced scripts and in CJK. Start with [Terms].
package topic

import (
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/width"

	"github.com/rescore/rescore/internal/lists"
	"github.com/rescore/rescore/internal/script"
)

// stemLength is how many letters of a word count, so that "analyse" meets "analysis".
const stemLength = 5

// fillerCharacters are Chinese pronouns, particles and words of request, which queries on any subject share.
const fillerCharacters = "的了是我你您他她它们們帮幫请請个個一下吗嗎呢吧啊呀在和与與把给給要想怎什么麼这這那有就都也还還很些样樣如何哪"

var fillerWords = sync.OnceValue(func() []string {
	return lists.SortedSet(strings.Fields(`
		about after all also am an and any are as at be been before but by can could did do does doing don for from get give
		had has have he her here hey hi him his how if in into is it its just know let like ll make many me more most much my
		need no not now of off on one only or our out over please re really she should show so some something tell than thanks
		that the their them then there these they thing this those to too up us use using ve very want was we were what when
		where which while who why will with would you your help write`))
})

// Terms lists, in order and each once, the stems of a text's content words and the pairs of its adjacent CJK characters.
func Terms(text string) (terms []string) {
	isBreak := func(r rune) bool {
		return !unicode.In(r, unicode.Letter, unicode.Mark) || strings.ContainsRune(fillerCharacters, r)
	}
	for field := range strings.FieldsFuncSeq(strings.ToLower(width.Fold.String(text)), isBreak) {
		for word := range strings.FieldsFuncSeq(field, script.IsUnspaced) {
			if utf8.RuneCountInString(word) > 1 && !isAmong(word, fillerWords()) {
				terms = append(terms, stem(word))
			}
		}
		for letters := []rune(field); len(letters) > 1; letters = letters[1:] {
			if script.IsUnspaced(letters[0]) && script.IsUnspaced(letters[1]) {
				terms = append(terms, string(letters[:2]))
			}
		}
	}
	return lists.SortedSet(terms)
}

// Shared counts the terms that are among others. Both are lists that Terms made.
func Shared(terms, others []string) int {
	return len(lists.Where(terms, func(term string) bool { return isAmong(term, others) }))
}

func isAmong(word string, sorted []string) bool {
	_, found := slices.BinarySearch(sorted, word)
	return found
}

func stem(word string) string {
	for _, ending := range [...]string{"ing", "ed", "es", "s", "e"} {
		if root, ok := strings.CutSuffix(word, ending); ok && len(root) >= 3 {
			word = root
			break
		}
	}
	letters := []rune(word)
	return string(letters[:min(len(letters), stemLength)])
}
