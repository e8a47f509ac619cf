package prose

import (
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf8"
)

const englishReply = `I found two trains that leave on the morning of May 20, and both still have seats in standard class.

1. **Coastal Express**
   - Departs at 07:15 and arrives at 11:40
   - Price: $84.50 (refundable until the day before)

2. **Valley Line**
   - Departs at 09:05 and arrives at 14:10
   - Price: $61.00

The timetable is at https://rail.test/times?day=20 if you want to compare them. Which one would you like to take?
`

const chineseReply = "五月二十日上午有两趟车，二等座都还有票。\n\n1、海岸快线：七点一刻出发，可以退票。\n2、山谷线：九点出发，价格更低。\n\n您想坐哪一趟？需要靠窗的座位吗？\n"

// hostileUnits are repeated to make the texts that would show a quadratic scan.
var hostileUnits = []string{
	"- ", "?", "a?", "a(", "a“", "` `` ", "](", "://?", "?](", "好？**", "A) ", "1) a 2) b ", "①", "a,\n", " - a\n", "```\n", "# a\n", "```a\nb```\n", "://好?", "a ", "e\u0301",
	"[a http://b ", "[[a]", "[a](", "[a](<", "**`", "``a`", "a|\n",
}

type reader struct {
	name string
	read func(string)
}

func readers(phrases ...string) []reader {
	list := NewPhrases(phrases)
	return []reader{
		{"Questions", func(text string) { Questions(text) }},
		{"Options", func(text string) { Options(text) }},
		{"Phrases", func(text string) { list.In(text) }},
		{"Code", func(text string) { Code(text, "yaml") }},
		{"Section", func(text string) { Section(text, "plan") }},
		{"Links", func(text string) { Links(text) }},
		{"Headings", func(text string) { Headings("# " + text) }},
		{"Sentences", func(text string) { Sentences(text) }},
		{"Words", func(text string) { Words(text) }},
	}
}

func benchmarkReaders(b *testing.B, name, text string, phrases ...string) {
	for _, r := range readers(phrases...) {
		b.Run(r.name+"/"+name, func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			b.ReportAllocs()
			for b.Loop() {
				r.read(text)
			}
		})
	}
}

func BenchmarkReply(b *testing.B) {
	phrases := []string{"not supported", "limitation*", "unable to", "不支持"}
	benchmarkReaders(b, "English", englishReply, phrases...)
	benchmarkReaders(b, "Chinese", chineseReply, phrases...)
}

func BenchmarkHostile(b *testing.B) {
	for _, unit := range hostileUnits {
		text := strings.Repeat(unit, 1<<20/len(unit))
		benchmarkReaders(b, unit, text+"?", text[:len(text)/2]+"z")
	}
	benchmarkReaders(b, "overlap", strings.Repeat("aa ", 1<<18), strings.Repeat("aa ", 1<<17)+"a")
}

func FuzzProse(f *testing.F) {
	f.Add(englishReply, "valley line")
	f.Add(chineseReply, "退票")
	f.Add("## Plan\n| # | x |\n|-|-|\n| 1 | y |\n**Option A:** `a` (i) b (ii) c\nA. d B. e\n```md\nz\n```", "plan")
	for _, unit := range hostileUnits {
		f.Add(strings.Repeat(unit, 4), unit)
	}
	f.Fuzz(checkInvariants)
}

func TestInvariantsHoldOnRandomMarkdown(t *testing.T) {
	pieces := append(strings.Split("\n,\n\n, ,  ,\t,\r,a,Tea,好,?,？,.,。,:,|,|-|,*,**,_,`,~~~,#,>,(,),（,[,],\",”,1,2,A,B,i,ii,二,②,、,Option ,方案, or ,---,\u00a0,\u2003", ","), hostileUnits...)
	random := rand.New(rand.NewPCG(3, 4))
	for range 30000 {
		var text strings.Builder
		for range random.IntN(16) {
			text.WriteString(pieces[random.IntN(len(pieces))])
		}
		checkInvariants(t, text.String(), "a")
	}
}

func checkInvariants(t *testing.T, text, name string) {
	rest := text
	for _, question := range Questions(text) {
		var found bool
		if _, rest, found = strings.Cut(rest, question); !found || !hasQuestionMark(question) {
			t.Fatalf("%q is not the next question of %q", question, text)
		}
	}
	for _, option := range Options(text) {
		if option == "" || option != strings.TrimSpace(option) || utf8.ValidString(text) && !utf8.ValidString(option) {
			t.Fatalf("malformed option %q in %q", option, text)
		}
	}
	Links(text)
	Tables(text)
	Sentences(text)
	code, _ := Code(text, name)
	section, _ := Section(text, name)
	if max(len(code), len(section), Words(text)) > len(text) {
		t.Error("a result is longer than the text")
	}
	if phrases := NewPhrases([]string{text}); utf8.ValidString(text) && len(phrases.list) > 0 && !phrases.In(text) {
		t.Error("the text does not mention itself")
	}
}
