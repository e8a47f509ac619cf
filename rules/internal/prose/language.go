package prose

import (
	"slices"
	"strings"
	"unicode"

	"github.com/abadojack/whatlanggo"

	"github.com/rescore/rescore/internal/script"
)

const (
	// easternGrammar has particles and the like.
	easternGrammar = "的了是在我请請吗嗎呢吧个個和把给給帮幫用这這那就都也不么麼为為与與或对對从從很再のはをがにですまてと은는을를이가에다요"
	// englishGrammar has the commonest words of English that are no words in its neighbours.
	englishGrammar = " the and of to that this these those with you your it its are were be been have has not what which how why when " +
		"where would should could can from they there here if or but at by about please thanks thank hello yes sorry done " +
		"i'm i'll i've it's don't can't let's you're my our does did any some than then into "
	romanceGrammar = " de des du la le les et un une pour en el los las del y que por para una di il che della da em um uma "
)

// Language returns the ISO 639-1 code of a text's language, leaving out code and addresses. The code is "" if that
// cannot be told, and hasWords is false if there was nothing to tell it by.
//
// Chinese, Japanese and Korean are told by their scripts. They borrow English terms freely but not English grammar,
// so the little words of each language weigh most. Trigrams tell the other languages apart.
func Language(text string) (code string, hasWords bool) {
	const grammarWeight = 4
	eastern, words := lettersAndWords(text)
	hangul := count(eastern, func(r rune) bool { return unicode.Is(unicode.Hangul, r) })
	han := count(eastern, func(r rune) bool { return unicode.Is(unicode.Han, r) })
	particles := count(eastern, func(r rune) bool { return strings.ContainsRune(easternGrammar, r) })
	names := count(words, func(word string) bool { return unicode.IsUpper(firstRune(word)) })
	english := count(words, isIn(englishGrammar))
	switch kana := len(eastern) - han - hangul; {
	case len(eastern)+len(words) == 0:
		return "", false
	case len(eastern)+grammarWeight*particles <= 2*len(words)-names+grammarWeight*english:
		return spacedLanguage(words, english), true
	case hangul > han+kana:
		return "ko", true
	case 8*kana > han:
		return "ja", true
	}
	return "zh", true
}

// lettersAndWords returns the CJK letters of a text's prose, and its words in other scripts.
func lettersAndWords(text string) (eastern []rune, words []string) {
	separates := func(r rune) bool {
		return unicode.IsSpace(r) || r == '|' || script.IsCJK(r) || script.IsWidePunctuation(r)
	}
	for l := range document(text) {
		for i, piece := range strings.Split(l.body, "`") {
			if isCode := l.kind < quoteLine || i%2 == 1; isCode {
				continue
			}
			eastern = append(eastern, slices.DeleteFunc([]rune(piece), func(r rune) bool { return !script.IsCJK(r) })...)
			for word := range strings.FieldsFuncSeq(piece, separates) {
				word = strings.TrimFunc(word, func(r rune) bool { return !isLetterOrDigit(r) && !unicode.IsMark(r) })
				if word != "" && !strings.ContainsAny(word, `0123456789/\_.=@(`) { // not a number, a path or a name from code
					words = append(words, word)
				}
			}
		}
	}
	return eastern, words
}

func count[T any](items []T, counts func(T) bool) (n int) {
	for _, item := range items {
		if counts(item) {
			n++
		}
	}
	return n
}

func isIn(grammar string) func(string) bool {
	return func(word string) bool {
		return strings.Contains(grammar, " "+strings.ToLower(strings.ReplaceAll(word, "’", "'"))+" ")
	}
}

func spacedLanguage(words []string, english int) string {
	const sampleBytes = 4 << 10
	romance := count(words, isIn(romanceGrammar))
	if 7*english >= len(words) && english > romance {
		return "en"
	}
	sample := head(strings.Join(words, " "), sampleBytes)
	guess := whatlanggo.Detect(sample)
	someEnglish := 20*english >= len(words) && english > romance && guess.Script == unicode.Latin
	isUnclearASCII := len(sample) == len([]rune(sample)) && !guess.IsReliable()
	// Terse technical English is mostly words from Latin, whose trigrams look like those of a Romance language.
	isRomance := slices.Contains([]whatlanggo.Lang{whatlanggo.Fra, whatlanggo.Spa, whatlanggo.Ita, whatlanggo.Por}, guess.Lang)
	if someEnglish && (guess.Lang == whatlanggo.Eng || isUnclearASCII) || isRomance && english > 2*romance+1 {
		return "en"
	}
	// A short text is often nearly as close to a rare language as to its own. It will do if that is a common one,
	// and no other common one comes near.
	if !guess.IsReliable() {
		if guess.Confidence <= 0 {
			return ""
		}
		common := whatlanggo.DetectWithOptions(sample, whatlanggo.Options{Whitelist: commonLanguages})
		if common.Lang != guess.Lang || !common.IsReliable() {
			return ""
		}
	}
	return guess.Lang.Iso6391()
}

var commonLanguages = map[whatlanggo.Lang]bool{
	whatlanggo.Eng: true, whatlanggo.Spa: true, whatlanggo.Fra: true, whatlanggo.Deu: true, whatlanggo.Por: true,
	whatlanggo.Ita: true, whatlanggo.Nld: true, whatlanggo.Pol: true, whatlanggo.Tur: true, whatlanggo.Vie: true,
	whatlanggo.Ind: true, whatlanggo.Rus: true, whatlanggo.Ukr: true, whatlanggo.Arb: true, whatlanggo.Pes: true,
	whatlanggo.Hin: true, whatlanggo.Heb: true,
}
