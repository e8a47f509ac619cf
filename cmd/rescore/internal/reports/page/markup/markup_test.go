package markup

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"unicode/utf16"

	written "github.com/rescore/rescore/internal/document/markdown"
)

// sketch writes a tree as tag:note(children), reading its stretches as JavaScript would.
func sketch(t *testing.T, source string, tree Tree) string {
	t.Helper()
	if tree == nil {
		return source
	}
	var nodes []any
	if err := json.Unmarshal(tree, &nodes); err != nil {
		t.Fatalf("%s: %v", tree, err)
	}
	return sketchNodes(utf16.Encode([]rune(source)), nodes)
}

func sketchNodes(units []uint16, nodes []any) string {
	var out strings.Builder
	for _, node := range nodes {
		list, isList := node.([]any)
		if !isList {
			fmt.Fprint(&out, node)
		} else if start, isStretch := list[0].(float64); isStretch {
			out.WriteString(string(utf16.Decode(units[int(start):int(list[1].(float64))])))
		} else {
			fmt.Fprintf(&out, "%s(%s)", strings.TrimSuffix(fmt.Sprint(list[0], ":", list[1]), ":"), sketchNodes(units, list[2:]))
		}
	}
	return out.String()
}

func TestMarkdown(t *testing.T) {
	for source, want := range map[string]string{
		"# 😀 计划\n\nGo **now**,\nto `x\\*`.":              "h1(😀 计划)p(Go strong(now),\nto code(x\\*).)",
		"| a | n |\n|---|--:|\n| x<br>y \\| z | 2 |":     "table(tr(th(a)th:right(n))tr(td(xbr()y | z)td:right(2)))",
		"3. one\n   - [x] two":                           "ol(li:3(div(one)ul(li(div(☑ two)))))",
		"**注意：**这是**“重点”**内容":                            "p(strong(注意：)这是strong(“重点”)内容)",
		"3~5 or 7~9, ~~no~~":                             "p(3~5 or 7~9, del(no))",
		"[a](http://x) ![b](y.png) &lt; \\*":             "p(link:http://x(a) image:y.png(b) < *)",
		"<script>\nalert(1)\n</script>":                  "p(<script>\nalert(1)\n</script>)",
		"---\nname: x\n---\n> quoted\n```go\na\n b\n```": "pre(---\nname: x\n---\n)blockquote(p(quoted))pre(a\n b\n)",
		"[1]: http://x\n":                                "p([1]: http://x)",
	} {
		if got := sketch(t, source, Markdown(source)); got != want {
			t.Errorf("%q: got %q, want %q", source, got, want)
		}
	}
}

func TestMarkdownKeepsNumbersAndNames(t *testing.T) {
	for _, source := range []string{
		"Desk 120*60*75", "120cm*60cm*75cm", "长*宽*高", "120厘米*60厘米*75厘米", "2**10 or 3**4", "(a+b)*(c+d)*2", "5%*2*3",
		"edit __init__.py", `__name__ == "__main__"`, "_config_.yml", "src/*.py, lib/*.js", "*.py,*.js", "src/**/*.go and lib/**/*.go",
		`COUNT(*) or COUNT(*), "*" or "*"`, `C:\work\_old\*.txt`, `\\server\.git`,
	} {
		if got := sketch(t, source, Markdown(source)); got != "p("+source+")" {
			t.Errorf("%q is shown as %q", source, got)
		}
	}
	for source, want := range map[string]string{
		"*a* _b_ (*c*) __d e__ ***f*** **_g_**": "p(em(a) em(b) (em(c)) strong(d e) em(strong(f)) strong(em(g)))",
		"**120*60** **.env** **a**/**b**":       "p(strong(120*60) strong(.env) strong(a)/strong(b))",
		"第**3**步，*注意*。":                         "p(第strong(3)步，em(注意)。)",
		"on[0](event)":                          "p(onlink:event([0](event)))",
		"3. a\n7. b\n\t9. c\n\n\t1. d":          "ol(li:3(p(a))li:7(p(b\n9. c)ol(li:1(div(d)))))",
		"| a |\n|---|\n| x | y | z |\r\n||w\n|": "table(tr(th(a))tr(td(x)td(y | z))tr(td()td(w))tr(td()))",
	} {
		if got := sketch(t, source, Markdown(source)); got != want {
			t.Errorf("%q: got %q, want %q", source, got, want)
		}
	}
}

func TestTextThatIsSlowToParseStaysSource(t *testing.T) {
	for _, slow := range []string{strings.Repeat("[a](", 50_000), strings.Repeat("- ", 50_000) + "a"} {
		source := "# Title\n\n" + slow
		if got := sketch(t, source, Markdown(source)); got != "h1(Title)pre(\n"+slow+")" {
			t.Errorf("got %.40q", got)
		}
	}
}

func TestTable(t *testing.T) {
	for source, want := range map[string]string{
		"城市,n\n\"a,b\",1\n\"say \"\"hi\"\"\",\n":    `table(tr(th(城市)th(n))tr(td(a,b)td(1))tr(td(say "hi")td()))`,
		"a;b\r\n1,5;2\r\n":                          "table(tr(th(a)th(b))tr(td(1,5)td(2)))",
		"a\tb\n1\t2\n3":                             "table(tr(th(a)th(b))tr(td(1)td(2))tr(td:broken(3)))",
		"Sales report\n\ncity,n\nPorto,3\nFaro,4\n": "pre(Sales report\n\n)table(tr(th(city)th(n))tr(td(Porto)td(3))tr(td(Faro)td(4)))",
	} {
		if got := sketch(t, source, Table(source)); got != want {
			t.Errorf("%q: got %q, want %q", source, got, want)
		}
	}
	long := strings.Repeat("1,2\n", mostCells/2) + "last,row\n"
	if got := sketch(t, long, Table(long)); !strings.HasSuffix(got, "))pre(last,row\n)") {
		t.Errorf("a long table ends in %q", got[len(got)-40:])
	}
}

func TestADocumentsWordsStayAsTheyAre(t *testing.T) {
	var w written.Writer
	w.Heading(2, "A *b* #")
	w.Paragraph("120*60*75 __init__ `x` &amp;\n# no heading\n> 5%\n***")
	w.Item(0, "3.", "---")
	w.Item(1, "7.", "<b>")
	w.Code("", "# a\n\n| b")
	w.Table([][]string{{"", "a|b"}, {`C:\`, "0.25"}})
	text, _ := w.Text()
	at := strings.Index(text, "0.25")
	want := "h2(A *b* #)p:plain(120*60*75 __init__ `x` &amp;\n# no heading\n> 5%\n***\n)p:plain(3. ---\n    7. <b>\n)pre(# a\n\n| b)" +
		`table(tr(th()th(a|b))tr(td(C:\)td(value:25%(0.25)small:formula(=1/4))))`
	if got := sketch(t, text, Document(text, []Cell{{at, at + len("0.25"), "25%", "=1/4", ""}})); got != want {
		t.Errorf("got\n%q, want\n%q", got, want)
	}
	// The page may cut the text anywhere.
	for end := range text {
		sketch(t, text[:end], Document(text[:end], []Cell{{at, at + len("0.25"), "25%", "=1/4", ""}}))
	}
}

// sketch fails on a tree that is not JSON, or that points outside its text.
func FuzzTreesStayInsideTheirText(f *testing.F) {
	f.Add("---\na: b\n---\n|a|`b\\|`|\n|-|-|\n|\xff&amp;|😀**x**\n\n\t- \"a\",\"")
	f.Add("| a |\n|---|\n|\n|x|y\\|\n\n```\n")
	f.Add("\r0")
	f.Fuzz(func(t *testing.T, source string) {
		sketch(t, source, Markdown(source))
		sketch(t, source, Table(source))
		sketch(t, source, Document(source, nil))
		Shown(source, Document(source, nil))
	})
}
