package vocabulary

import (
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/rescore/rescore/rules/internal/lang"
)

var update = flag.Bool("update", false, "rewrite the reference in docs/language.md")

// topics are the manual's groups of functions. Each line has a function's name and an example of it.
var topics = []struct{ title, intro, examples string }{
	{"Conversation", "[Conversation](conversation.md) explains these, and how often they are right.", `
		asks         len(asks(turn)) <= 2
		choices      len(choices(turn)) >= 2
		limitations  len(limitations(turn)) > 0
		declines     len(declines(turn, ["crypto", "期权"])) > 0
		handovers    len(handovers(turn.user)) == 0
		proposals    len(proposals(turn)) > 0
		summaries    any(turns, len(summaries(#)) > 0)
		questions    len(questions(answer)) == 0
		options      len(options(turn)) in 2..4`},
	{"Text", "", `
		mentions     mentions(answer, ["refund*", "退款"])
		occurrences  occurrences(answer, "!") <= 1
		words        words(answer) < 200
		extract      "2025" in extract(answer, "20[0-9]{2}")
		substitute   substitute(answer, "[ ,]", "") contains "1000"
		lines        len(lines(answer)) <= 20
		uncommented  uncommented(file("*.py"), "py") not contains "eval("
		secrets      len(secrets(output)) == 0
		paragraphs   len(paragraphs(answer)) <= 3
		sentences    all(sentences(answer), words(#) < 40)
		language     language(answer) == "zh"`},
	{"Markdown", "", `
		section      section(answer, "Risk*") != nil
		headings     count(headings(answer), .level == 1) == 1
		tables       tables(answer)[0][0].Price == 49
		links        all(links(answer), .url startsWith "https:")
		code         code(answer, "python") contains "def "
		blocks       all(blocks(answer, "json"), json(#) != nil)
		frontmatter  frontmatter(file("*.md")).title != nil`},
	{"Files", "[Checking outputs](outputs.md) has a recipe for each kind of file.", `
		file         file("report.*") contains "Total"
		texts        all(texts("*.md"), words(#) < 500)
		exists       exists("*.png")
		pages        len(pages("*.pptx")) <= 10
		sheet        all(sheet("*.xlsx"), .Margin < 1)
		cell         cell("*.xlsx", "Q4!E2").formula != nil
		visible      words(visible(file("*.html"))) > 100
		select       len(select(file("*.html"), "h1")) == 1`},
	{"Data", "", `
		yaml         yaml(file("*.yaml")).mode == "test"
		json         len(json(answer).items) > 0
		toml         toml(file("*.toml")).project.name != nil
		csv          all(csv(file("*.csv")), .price > 0)
		schema       schema(json(answer), "reply.schema.json")
		near         near(sum(json(answer).weights), 1, 0.01)`},
	{"Tool calls and the recording", "", `
		called               not called("Bash", {command: "ls"})
		in_order             in_order(["Read", "Edit"])
		max_identical_calls  max_identical_calls() <= 3
		raw                  raw("info.reward") == 1
		recorded             recorded("cost")
		unknown              run.failed ? unknown("it crashed") : triggered`},
	{"Probes and judges", "[Observations](observations.md) explains how to define and record them.", `
		probe        probe("tests").ok
		judge        judge("tone").score >= 4`},
}

// shapes are the records whose fields the manual lists. The prefix is how a rule reaches one of them.
var shapes = []struct {
	prefix string
	*lang.Shape
}{
	{"run", &runs.Shape}, {"case", &cases.Shape}, {"turn", &turns.Shape}, {"call", &calls.Shape}, {"artifact", &artifacts.Shape},
	{"tokens", &usages.Shape}, {"grades[i]", &grades.Shape}, {"asks(turn)[i]", &asks.Shape}, {"headings(text)[i]", &headings.Shape},
	{"links(text)[i]", &links.Shape}, {"cell(glob, address)", &cells.Shape}, {"select(html, css)[i]", &elements.Shape},
	{"secrets(text)[i]", &credentials.Shape}, {"probe(name)", &probes.Shape}, {"judge(name)", &judges.Shape},
}

// compiles returns an example once it has checked it.
func compiles(t *testing.T, example string) string {
	scope := &lang.Scope{
		Root: Root(), Each: lang.AnyScope, Functions: Functions(), Constants: &lang.ConstantBudget{},
		Let: func(string) *lang.Let { return nil },
	}
	if _, mistakes := lang.Compile(example, scope); len(mistakes) > 0 {
		t.Errorf("%s: %v", example, mistakes)
	}
	return example
}

func writeFields(out *strings.Builder, prefix string, shape *lang.Shape) {
	for _, f := range shape.Fields {
		fmt.Fprintf(out, "| `%s%s` | %s | %s |\n", prefix, f.Name, f.Type, f.Doc)
	}
}

func writeFunctions(t *testing.T, out *strings.Builder) {
	left := Functions()
	for _, topic := range topics {
		fmt.Fprintf(out, "\n%s\n\n| Example | Function | What it gives |\n|---|---|---|\n", strings.TrimSpace("### "+topic.title+"\n\n"+topic.intro))
		for line := range strings.Lines(strings.TrimSpace(topic.examples)) {
			name, example, _ := strings.Cut(strings.TrimSpace(line), " ")
			i := slices.IndexFunc(left, func(f *lang.Function) bool { return f.Name == name })
			if i < 0 {
				t.Fatalf("there is no function %s, or it is listed twice", name)
			}
			fmt.Fprintf(out, "| `%s` | `%s` | %s |\n", compiles(t, strings.TrimSpace(example)), left[i].Signature(), left[i].Doc)
			left = slices.Delete(left, i, i+1)
		}
	}
	for _, f := range left {
		t.Errorf("add an example of %s to topics", f.Name)
	}
}

func reference(t *testing.T) string {
	var out strings.Builder
	out.WriteString("\n## Names\n\n| Name | Type | Meaning |\n|---|---|---|\n")
	writeFields(&out, "", Root())
	out.WriteString("\n## Functions\n")
	writeFunctions(t, &out)
	out.WriteString("\n## Fields\n\n| Field | Type | Meaning |\n|---|---|---|\n")
	for _, shape := range shapes {
		writeFields(&out, shape.prefix+".", shape.Shape)
	}
	return out.String() + "\n"
}

func TestTheManualHasTheReference(t *testing.T) {
	const (
		path  = "../../../docs/language.md"
		start = "<!-- From here to the next comment is written by: go test ./rules/internal/vocabulary -update -->\n"
		end   = "<!-- End of the written part. -->\n"
	)
	manual, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	head, rest, _ := strings.Cut(string(manual), start)
	got, tail, found := strings.Cut(rest, end)
	want := reference(t)
	if *update && found {
		if err := os.WriteFile(path, []byte(head+start+want+end+tail), 0o666); err != nil {
			t.Fatal(err)
		}
	} else if got != want {
		t.Errorf("%s is out of date; run this test with -update", path)
	}
}
