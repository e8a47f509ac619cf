package pdf

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/rescore/rescore/internal/document/markdown"
	"github.com/rescore/rescore/internal/document/unreadable"
)

// page is the drawing commands of a page, and its annotations.
type page struct{ content, annotations string }

// The fonts are /Latin, /Chinese, which takes UTF-16, and /Unnamed, which does not say what its glyphs are.
const fonts = `/Latin <</Type/Font /Subtype/Type1 /BaseFont/Helvetica>>
/Chinese <</Type/Font /Subtype/Type0 /BaseFont/STSong-Light /Encoding/UniGB-UCS2-H /DescendantFonts [<</Type/Font /Subtype/CIDFontType0
  /BaseFont/STSong-Light /CIDSystemInfo <</Registry(Adobe) /Ordering(GB1) /Supplement 2>>>>]>>
/Unnamed <</Type/Font /Subtype/Type1 /BaseFont/Helvetica /Encoding <</Differences [97 /g1 /g2]>>>>`

// build writes a PDF with no table of offsets, which PDFium makes up for as any viewer does.
// Object 9999 is a form field, which a page may list among its annotations, and 9998 says that a browser made the file.
func build(trailer string, pages ...page) []byte {
	var objects, kids strings.Builder
	objects.WriteString("9999 0 obj <</Subtype/Widget /Rect [0 0 9 9] /FT/Tx /T(City) /V(Oslo)>> endobj\n9998 0 obj <</Producer(Skia/PDF)>> endobj\n")
	for i, p := range pages {
		id := 3 + 2*i
		fmt.Fprintf(&kids, "%d 0 R ", id)
		fmt.Fprintf(&objects, "%d 0 obj <</Type/Page /Parent 2 0 R /Contents %d 0 R /Annots [%s]>> endobj\n", id, id+1, p.annotations)
		fmt.Fprintf(&objects, "%d 0 obj <</Length %d>> stream\n%s\nendstream endobj\n", id+1, len(p.content), p.content)
	}
	return fmt.Appendf(nil, "%%PDF-1.4\n1 0 obj <</Type/Catalog /Pages 2 0 R /AcroForm <</Fields [9999 0 R]>>>> endobj\n"+
		"2 0 obj <</Type/Pages /Count %d /Kids [%s] /MediaBox [0 0 400 400] /Resources <</Font <<%s>>>>>> endobj\n%strailer <</Root 1 0 R %s>>\n%%%%EOF",
		len(pages), kids.String(), fonts, objects.String(), trailer)
}

func read(data []byte) (*markdown.Writer, error) {
	out := &markdown.Writer{}
	return out, Write(out, data)
}

func text(size, x, y int, words string) string {
	return fmt.Sprintf("BT /Latin %d Tf %d %d Td (%s) Tj ET\n", size, x, y, words)
}

const picture = "q 400 0 0 400 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G ID x EI Q\n"

func TestPages(t *testing.T) {
	cases := []struct {
		page
		want string
	}{
		{page{content: text(20, 170, 370, "Report") + text(20, 20, 345, "Summary") +
			text(10, 20, 320, "A sentence that goes on for long enough to reach the right margin, and names a stop-") + text(10, 20, 308, "loss rule.") +
			text(10, 20, 270, "Another stop-loss.")},
			"# Report\n\n# Summary\n\nA sentence that goes on for long enough to reach the right margin, and names a stop-loss rule.\n\nAnother stop-loss.\n"},
		{page{}, ""},
		{page{content: "BT /Chinese 10 Tf 20 300 Td <98CE9669> Tj ET"}, "风险\n"},
		{page{content: text(10, 20, 300, "about 10") + text(7, 59, 304, "6") + text(10, 66, 300, "joules")}, "about 10^6 joules\n"},
		{page{content: text(10, 20, 100, "0") + text(10, 20, 130, "1") + text(10, 20, 160, "2")}, "0\n\n1\n\n2\n"},
		{page{text(10, 20, 300, "See https://a.test"), `<</Subtype/Link /Rect [0 0 9 9] /A <</S/URI /URI(https://a.test/)>>>>
			<</Subtype/Link /Rect [0 0 9 9] /A <</S/URI /URI(https://b.test)>>>> <</Subtype/Link /Rect [0 0 9 9] /Dest [0 /Fit]>> 9999 0 R`}, "See https://a.test\n\n<https://b.test>\nCity: Oslo\n"},
		{page{content: picture + text(10, 20, 300, "A cover")}, "A cover\n"},
	}
	var pages []page
	var want []string
	for _, c := range cases {
		pages, want = append(pages, c.page), append(want, c.want)
	}
	out, err := read(build("", pages...))
	if err != nil {
		t.Fatal(err)
	}
	if got := out.Pages(); !slices.Equal(got, want) {
		t.Errorf("got %q\nwant %q", got, want)
	}
}

func TestAPageThatIsNotReadInFullLeavesTheOthers(t *testing.T) {
	sound := page{content: text(10, 20, 300, "Words")}
	for _, c := range []struct{ content, want, cause string }{
		{picture, "\uFFFD\n", "page 2 is a picture with no text"},
		{picture + text(10, 200, 10, "2"), "2\n", "page 2 is a picture with only a few words"},
		{strings.Repeat("0 0 m 9 9 l S ", 9), "\uFFFD\n", "page 2 has drawings and no text"},
		{"BT /Unnamed 10 Tf 20 300 Td (two catab) Tj ET", "two \uFFFD\n", "page 2 has a font that does not say"},
	} {
		out, err := read(build("", sound, page{content: c.content}, page{content: "0 0 m 9 9 l S"}, sound))
		if err != nil {
			t.Fatal(err)
		}
		if got := out.Pages(); !slices.Equal(got, []string{"Words\n", c.want, "", "Words\n"}) {
			t.Errorf("where %s, the pages are %q", c.cause, got)
		}
		if len(out.Unread) != 1 || out.Unread[0].Page != 2 || !strings.HasPrefix(out.Unread[0].Why, c.cause) {
			t.Errorf("got %v, want %s", out.Unread, c.cause)
		}
	}
}

func TestAWordThatALineBrokeIsJoined(t *testing.T) {
	const browser = "/Info 9998 0 R"
	for _, c := range []struct{ trailer, lines, want string }{
		{"", "an inter-|national firm", "an international firm"},
		{"", "a stop-|loss or a Stop-loss", "a stop-loss or a Stop-loss"},
		{"", "stop the loss by a stop-|loss", "stop the loss by a stop-loss"},
		{"", "up-to-|date", "up-to-date"},
		{browser, "a stop-|loss", "a stop-loss"},
		{browser, "a rule, a ru-|le, a pol-|icy", "a rule, a rule, a policy"},
	} {
		content := ""
		for i, words := range strings.Split(c.lines, "|") {
			content += text(10, 20, 300-12*i, words)
		}
		out, err := read(build(c.trailer, page{content: content}))
		if err != nil {
			t.Fatal(err)
		}
		if got, _ := out.Text(); got != c.want+"\n" {
			t.Errorf("%s is %q, want %q", c.lines, got, c.want)
		}
	}
}

func TestWhatIsBrokenAndWhatIsUnreadable(t *testing.T) {
	sound := page{content: text(10, 20, 300, "Words")}
	password := fmt.Sprintf("/ID [(a) (a)] /Encrypt <</Filter/Standard /V 1 /R 2 /P -4 /O (%[1]s) /U (%[1]s)>>", strings.Repeat("x", 32))
	for _, c := range []struct {
		data       []byte
		cause      string
		unreadable bool
	}{
		{build("", sound)[:60], "damaged or cut short", false},
		{build(password, sound), "encrypted", true},
		{build("", make([]page, markdown.MaxPages+1)...), "501 pages", true},
	} {
		_, err := read(c.data)
		if err == nil || unreadable.Is(err) != c.unreadable || !strings.Contains(err.Error(), c.cause) {
			t.Errorf("got %#v, want %q", err, c.cause)
		}
	}
}

func characters(text string) []character {
	var all []character
	for _, r := range text {
		all = append(all, character{code: r})
	}
	return all
}

func TestCharactersAreThoseThatAReaderWouldType(t *testing.T) {
	for drawn, want := range map[string]string{
		"oﬃce": "office", "⻛险 ⼀⻚": "风险 一页", "\uf0b7 item": "• item", "（１）": "（１）",
		"a\uf0b7b c": "\uFFFD c", "שלום": "\uFFFD",
	} {
		if got, lacks := clean(characters(drawn)); got != want || (lacks != "") != strings.ContainsRune(want, unnamed) {
			t.Errorf("%q is %q (%v), want %q", drawn, got, lacks, want)
		}
	}
}

// FuzzLayout covers the code after PDFium. Two bytes of places give the size and the position of each line.
func FuzzLayout(f *testing.F) {
	f.Add("Title\nA line that is long enough to be taken for prose, and wraps\x02\n中文 here\n1. item", []byte{40, 200, 20, 190, 20, 180, 20, 170})
	f.Fuzz(func(t *testing.T, drawn string, places []byte) {
		all, lines := characters(drawn), []line(nil)
		for i, at := range splitLines(all) {
			text, _ := clean(all[at.first : at.last+1])
			if 2*i+1 >= len(places) {
				break
			}
			size, y := float64(places[2*i])/2, float64(places[2*i+1])
			lines = appendLine(lines, line{text: text, size: size, right: size * letters(text) / 2, top: y, bottom: y})
		}
		var out markdown.Writer
		layOut(&out, [][]line{joinWrapped(lines, 300)})
		got, _ := out.Text()
		ink := strings.NewReplacer(" ", "", "\n", "", "#", "", `\`, "")
		want := ""
		for _, l := range lines {
			want += l.text
		}
		if ink.Replace(got) != ink.Replace(want) || !utf8.ValidString(got) {
			t.Errorf("the layout changed %q to %q", want, got)
		}
	})
}

func TestADocumentOfDrawingsIsNotEmpty(t *testing.T) {
	drawing := page{content: "0 0 m 9 9 l S"}
	if out, err := read(build("", drawing, drawing)); err != nil || len(out.Unread) != 2 {
		t.Errorf("got %+v, %v", out, err)
	}
}
