package prose

import (
	"slices"
	"strings"
	"unicode"

	"github.com/abadojack/whatlanggo"

	"github.com/rescore/rescore/internal/script"
)

// Language returns the ISO 639-1 code of a text's language, leaving out code and addresses. The code is "" if that
// cannot be told, and hasWords is false if there was nothing to tell it by.
//
// Chinese, Japanese and Korean are told by their scripts. They borrow English terms freely but not English grammar,
// so the little words of each language weigh most. Trigrams tell the other languages apart.
func Language(text string) (code string, hasWords bool) {
	var c census
	for l := range document(text) {
		if l.kind >= quoteLine {
			c.addLine(l.body)
		}
	}
	const grammarWeight = 4
	eastern := c.han + c.kana + c.hangul
	switch {
	case eastern+c.words == 0:
		return "", false
	case eastern+grammarWeight*c.easternGrammar <= 2*c.words-c.names+grammarWeight*c.english:
		return c.spacedLanguage(), true
	case c.hangul > c.han+c.kana:
		return "ko", true
	case 8*c.kana > c.han:
		return "ja", true
	}
	return "zh", true
}

// census counts the evidence in a text.
type census struct {
	han, kana, hangul int // characters
	easternGrammar    int // those among them that are particles and the like
	words             int // in scripts with spaces
	names             int // those among them that begin with a capital
	english           int // those among them that are among the commonest in English, and are no word in its neighbours
	romance           int // those among them that are among the commonest in French, Spanish, Italian or Portuguese
	sample            []byte
}

const (
	easternGrammar = "的了是在我请請吗嗎呢吧个個和把给給帮幫用这這那就都也不么麼为為与與或对對从從很再のはをがにですまてと은는을를이가에다요"
	englishGrammar = " the and of to that this these those with you your it its are were be been have has not what which how why when " +
		"where would should could can from they there here if or but at by about please thanks thank hello yes sorry done " +
		"i'm i'll i've it's don't can't let's you're my our does did any some than then into "
	romanceGrammar = " de des du la le les et un une pour en el los las del y que por para una di il che della da em um uma "
	sampleBytes    = 4 << 10
)

func (c *census) addLine(line string) {
	for i, piece := range strings.Split(line, "`") {
		if i%2 == 1 {
			continue
		}
		for _, r := range piece {
			c.addCharacter(r)
		}
		for token := range strings.FieldsFuncSeq(piece, func(r rune) bool {
			return unicode.IsSpace(r) || r == '|' || script.IsCJK(r) || script.IsWidePunctuation(r)
		}) {
			c.addWord(strings.TrimFunc(token, func(r rune) bool { return !isLetterOrDigit(r) && !unicode.IsMark(r) }))
		}
	}
}

func (c *census) addCharacter(r rune) {
	switch {
	case !script.IsCJK(r):
		return
	case unicode.Is(unicode.Han, r):
		c.han++
	case unicode.Is(unicode.Hangul, r):
		c.hangul++
	default:
		c.kana++
	}
	if strings.ContainsRune(easternGrammar, r) {
		c.easternGrammar++
	}
}

func (c *census) addWord(word string) {
	if word == "" || strings.ContainsAny(word, `0123456789/\_.=@(`) { // a number, a path or a name from code
		return
	}
	if c.words++; unicode.IsUpper(firstRune(word)) {
		c.names++
	}
	if key := " " + strings.ToLower(strings.ReplaceAll(word, "’", "'")) + " "; strings.Contains(englishGrammar, key) {
		c.english++
	} else if strings.Contains(romanceGrammar, key) {
		c.romance++
	}
	if len(c.sample) < sampleBytes {
		c.sample = append(append(c.sample, head(word, sampleBytes)...), ' ')
	}
}

func (c *census) spacedLanguage() string {
	sample := string(c.sample)
	mostlyEnglish, someEnglish := 7*c.english >= c.words && c.english > c.romance, 20*c.english >= c.words && c.english > c.romance
	if mostlyEnglish {
		return "en"
	}
	guess := whatlanggo.Detect(sample)
	isUnclearASCII := len(sample) == len([]rune(sample)) && !guess.IsReliable()
	if mayBeEnglish := guess.Lang == whatlanggo.Eng || isUnclearASCII; guess.Script == unicode.Latin && someEnglish && mayBeEnglish {
		return "en"
	}
	// Terse technical English is mostly words from Latin, whose trigrams look like those of a Romance language.
	isRomance := slices.Contains([]whatlanggo.Lang{whatlanggo.Fra, whatlanggo.Spa, whatlanggo.Ita, whatlanggo.Por}, guess.Lang)
	if isRomance && c.english > 2*c.romance+1 {
		return "en"
	}
	if !guess.IsReliable() && guess.Confidence > 0 {
		// A short text is often nearly as close to a rare language as to its own. It will do if that is a common one,
		// and no other common one comes near.
		common := whatlanggo.DetectWithOptions(sample, whatlanggo.Options{Whitelist: commonLanguages()})
		if common.Lang == guess.Lang {
			guess = common
		}
	}
	if !guess.IsReliable() {
		return ""
	}
	return guess.Lang.Iso6391()
}

func commonLanguages() map[whatlanggo.Lang]bool {
	return map[whatlanggo.Lang]bool{
		whatlanggo.Eng: true, whatlanggo.Spa: true, whatlanggo.Fra: true, whatlanggo.Deu: true, whatlanggo.Por: true,
		whatlanggo.Ita: true, whatlanggo.Nld: true, whatlanggo.Pol: true, whatlanggo.Tur: true, whatlanggo.Vie: true,
		whatlanggo.Ind: true, whatlanggo.Rus: true, whatlanggo.Ukr: true, whatlanggo.Arb: true, whatlanggo.Pes: true,
		whatlanggo.Hin: true, whatlanggo.Heb: true,
	}
}
