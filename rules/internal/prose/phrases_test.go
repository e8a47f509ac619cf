package prose

import (
	"math/rand/v2"
	"strings"
	"testing"
)

func TestPhrasesIn(t *testing.T) {
	for _, c := range []struct {
		phrase    string
		in, notIn []string
	}{
		{"art", []string{"ART.", "(art)", "_art_", "art's", "pop-art", "现代art展", "ａｒｔ", "artы", "party art"}, []string{"party", "arts", "art2", "arté", "art_id"}},
		{"no refund", []string{"**No** refund", "no\r\n  refund", "no\u00a0`refund`", "__no__ ~~refund~~"}, []string{"norefund", "no. Refund"}},
		{"limit*", []string{"limit", "Limitations"}, []string{"unlimited"}},
		{"**limit**", []string{"a limit"}, []string{"limits"}},
		{"won't", []string{"I WON’T"}, []string{"wont"}},
		{"can", []string{"I can."}, []string{"I can’t"}},
		{"5%", []string{"by 5 %", "涨５％"}, []string{"15%", "2.5%"}},
		{"3", []string{"It is 3.", "2*3"}, []string{"3.5", "30"}},
		{"C++", []string{"c++17", "in C++."}, []string{"C", "abc++"}},
		{".NET", []string{"ASP.NET"}, []string{"Done. Net gain"}},
		{"stop_loss", []string{"`stop_loss`", `stop\_loss`}, []string{"stoploss"}},
		{"注意：不退款", []string{"**注意:** 不 退款"}, []string{"注意不退款"}},
		{"A 股", []string{"买a股吧"}, []string{"NVDA股"}},
		{"café", []string{"CAFE\u0301"}, []string{"cafe", "cafés"}},
		{"ガス", []string{"都市ｶﾞｽ"}, []string{"カス"}},
		{"οδός", []string{"ΟΔΌΣ"}, nil},
		{"кот", []string{"Кот!"}, []string{"котёл"}},
		{"환불", []string{"환불은 안 됩니다"}, nil},
		{"", nil, []string{"", "text"}},
		{" * ", nil, []string{"", "a * b"}},
	} {
		phrases := NewPhrases([]string{c.phrase})
		for want, texts := range map[bool][]string{true: c.in, false: c.notIn} {
			for _, text := range texts {
				if phrases.In(text) != want {
					t.Errorf("%q in %q: want %v", c.phrase, text, want)
				}
			}
		}
	}
}

func TestFindGivesTheFirstListedPhraseAsWritten(t *testing.T) {
	got, ok := NewPhrases([]string{"", "soda", "Milk*", "tea"}).Find("tea and milkshakes")
	if got != "Milk*" || !ok {
		t.Errorf("got %q, %v", got, ok)
	}
}

func TestSearchShortcutsMissNothing(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	generate := func(length int) string {
		text := make([]byte, length)
		for i := range text {
			text[i] = "aaaa-"[random.IntN(5)]
		}
		return string(text)
	}
	for range 20000 {
		phrase, text := generate(1+random.IntN(8)), generate(random.IntN(30))
		want := false
		for at := range text {
			want = want || strings.HasPrefix(text[at:], phrase) && isWordEdge(text, at) && isWordEdge(text, at+len(phrase))
		}
		if NewPhrases([]string{phrase}).In(text) != want {
			t.Fatalf("%q in %q: want %v", phrase, text, want)
		}
	}
}
