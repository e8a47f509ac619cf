package doc

import (
	"errors"
	"fmt"
	"io"
	"math/rand"
	"regexp"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"github.com/olekukonko/tablewriter/pkg/twwidth"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/renderer/html"
)

func asTerminal(t testing.TB, d *Document, width int, color bool) string {
	t.Helper()
	var out strings.Builder
	if err := d.Terminal(&out, width, color); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func asMarkdown(t testing.TB, d *Document) string {
	t.Helper()
	var out strings.Builder
	if err := d.Markdown(&out); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

// everywhere puts one text in each place of a document.
func everywhere(text string, tone Tone) *Document {
	d, line := &Document{}, tone.Text(text)
	d.Heading(text)
	d.Paragraph(line...)
	d.List(line)
	d.Table(text).Numbers("b").Row(line, line)
	d.Finding(Bad.Span("FAIL"), line, line)
	d.Pre(Dim.Span("call"), line, tone.Span(text))
	d.Closing(line)
	return d
}

func sample() *Document {
	d := &Document{}
	d.Closing(Text{Bad.Span("Failed"), Plain.Span(": one rule.")})
	d.Heading("Rules")
	table := d.Table("rule").Numbers("n").Words("reply", "a column that stays empty")
	table.Row(Plain.Text("single_question_per_turn"), Bad.Text("12"), Plain.Text("哪些股票？多久调仓？止损多少？"))
	table.Row(Plain.Text("short"), Good.Text("3"))
	d.Table("a table that stays empty")
	d.Finding(Bad.Span("FAIL"), Code.Text("a.json:3"), Plain.Text("a message that is too long for one line"))
	d.Pre(Dim.Span("file"), nil, Plain.Span("a:\r\n\tb: ```\n"))
	d.List(Plain.Text("one"), Plain.Text("two"))
	return d
}

func TestTerminalLayout(t *testing.T) {
	want := `Rules
rule               n  reply
────────────────  ──  ────────────────
single_question_  12  哪些股票？多久调
per_turn              仓？止损多少？
short              3

FAIL a.json:3
     a message that is too long for one
     line
file a:
         b: ` + "```" + `

- one
- two

Failed: one rule.
`
	for _, eastAsianLocale := range []bool{false, true} {
		twwidth.SetEastAsian(eastAsianLocale)
		if got := asTerminal(t, sample(), 40, false); got != want {
			t.Errorf("got:\n%s\nwant:\n%s", got, want)
		}
	}
}

func TestColourChangesNothingElse(t *testing.T) {
	painted := asTerminal(t, sample(), 40, true)
	if !strings.Contains(painted, "\x1b[31mFAIL\x1b[0m") {
		t.Errorf("no colour in %q", painted)
	}
	if got, want := regexp.MustCompile("\x1b\\[\\d+m").ReplaceAllString(painted, ""), asTerminal(t, sample(), 40, false); got != want {
		t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
}

func TestMarkdownLayout(t *testing.T) {
	want := "### Rules\n\n| rule | n | reply |\n| --- | --: | --- |\n" +
		"| single_question_per_turn | **12** | 哪些股票？多久调仓？止损多少？ |\n| short | 3 |  |\n\n" +
		"- **FAIL** `a.json:3`\n  <br>a message that is too long for one line\n\n" +
		"**file**\n````\na:\n    b: ```\n````\n\n- one\n- two\n\n**Failed**: one rule.\n"
	if got := asMarkdown(t, sample()); got != want {
		t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
}

func TestSanitize(t *testing.T) {
	for text, want := range map[string]string{
		"plain 好\n\tx":          "plain 好\n\tx",
		"\x1b[2J\a\x7f":         `\x1b[2J\x07\x7f`,
		"a\r\nb\rc":             "a\nb\\x0dc",
		"\u202egnp\u2066\u009b": `\u202egnp\u2066\u009b`,
		"\xff\ufffd\uffff":      "\\xff\ufffd\\uffff",
	} {
		if got := Sanitize(text); got != want {
			t.Errorf("Sanitize(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestTablesFitAndKeepEveryCharacter(t *testing.T) {
	random := rand.New(rand.NewSource(1))
	pieces := []string{"x", "xxxxxxx", " ", "/", "好", "好好。", "_"}
	for range 200 {
		d := &Document{}
		limit, want := minWidth+random.Intn(90), 0
		table, rows := d.Table(), make([][]Text, 1+random.Intn(3))
		for c := range 1 + random.Intn(12) {
			table.addColumns([]string{"t"}, c%3 == 1)
			for r := range rows {
				var text strings.Builder
				for range random.Intn(20) {
					text.WriteString(pieces[random.Intn(len(pieces))])
				}
				if c == 0 {
					rows[r] = []Text{Plain.Text(strings.Repeat("k", text.Len()))}
					continue
				}
				rows[r] = append(rows[r], Plain.Text(text.String()))
				want += strings.Count(text.String(), "x") + strings.Count(text.String(), "好")
			}
		}
		for _, row := range rows {
			table.Row(row...)
		}
		out := asTerminal(t, d, limit, false)
		if got := strings.Count(out, "x") + strings.Count(out, "好"); got != want {
			t.Fatalf("%d characters of %d are left in:\n%s", got, want, out)
		}
		for line := range strings.SplitSeq(out, "\n") {
			if width(line) > limit {
				t.Fatalf("wider than %d:\n%s", limit, out)
			}
		}
	}
}

func TestMarkdownIsBoundedAndKeepsItsClosing(t *testing.T) {
	d := &Document{}
	table := d.Table("run")
	for i := range 9000 {
		table.Row(Plain.Textf("run number %d", i))
	}
	for i := range 5000 {
		d.Finding(Bad.Span("FAIL"), Plain.Textf("finding number %d", i))
	}
	d.Closing(Plain.Text("the reason"), Plain.Text(strings.Repeat("#1好", 50_000)))
	out := asMarkdown(t, d)
	if len(out) > markdownLimit || !utf8.ValidString(out) {
		t.Errorf("%d bytes, or a cut character", len(out))
	}
	rows, findings := strings.Count(out, "run number"), strings.Count(out, "finding number")
	for _, want := range []string{fmt.Sprintf("%d of 9000 lines are left out", 9000-rows), "finding number 0\n",
		fmt.Sprintf("The last %d of", 5000-findings), "\nthe reason\n"} {
		if !strings.Contains(out, want) {
			t.Errorf("%q is missing", want)
		}
	}
}

type fullDisk struct{}

func (fullDisk) Write([]byte) (int, error) { return 0, io.ErrShortWrite }

func TestWriteErrorsAreReturned(t *testing.T) {
	for _, err := range []error{sample().Terminal(fullDisk{}, 80, false), sample().Markdown(fullDisk{})} {
		if !errors.Is(err, io.ErrShortWrite) {
			t.Errorf("got %v", err)
		}
	}
}

func FuzzTextStaysText(f *testing.F) {
	for _, seed := range []string{"\x1b]0;x\a\u202e", "a | b \\| c", "<img src=x> &amp;", "[a](b) ![c](d)", "http://a.bc www.a.bc a@b.cd",
		"@team #12", "```\n# x\n```", "`a`", "1. x", "- x", "---", "/close", "*a* _b_ ~~c~~", "    x", "> x", "x\\", "-", "+1"} {
		f.Add(seed, uint8(0))
		f.Add(seed, uint8(Code))
		f.Add(seed, uint8(Strong))
	}
	parser := goldmark.New(goldmark.WithExtensions(extension.GFM), goldmark.WithRendererOptions(html.WithUnsafe()))
	ours := regexp.MustCompile(`</?(h3|p|ul|li|table|thead|tbody|tr|th|td|strong|code|pre|br)( style="text-align:right")?>`)
	code := regexp.MustCompile(`(?s)<code>.*?</code>`)
	f.Fuzz(func(t *testing.T, text string, tone uint8) {
		if len(text) > 500 || strings.TrimSpace(text) == "" {
			return
		}
		d := everywhere(text, Tone(tone)%(Code+1))
		for line := range strings.SplitSeq(asTerminal(t, d, 40, false), "\n") {
			if width(line) > 40 || !utf8.ValidString(line) || strings.ContainsFunc(line, harmful) {
				t.Fatalf("unfit for a terminal: %q", line)
			}
		}
		var page strings.Builder
		if err := parser.Convert([]byte(asMarkdown(t, d)), &page); err != nil {
			t.Fatal(err)
		}
		prose := ours.ReplaceAllString(code.ReplaceAllString(page.String(), ""), "")
		_, mention, _ := strings.Cut(prose, "@")
		next, _ := utf8.DecodeRuneInString(mention)
		if strings.Contains(prose, "<") || unicode.IsLetter(next) || strings.Count(page.String(), "<td") != 2 || strings.Count(page.String(), "<li>") != 2 {
			t.Fatalf("%q became markup:\n%s", text, page.String())
		}
	})
}
