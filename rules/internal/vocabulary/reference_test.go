package vocabulary

import (
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/rescore/rescore/rules/internal/lang"
)

var update = flag.Bool("update", false, "rewrite the reference in docs/language.md")

type noBindings struct{}

func (noBindings) Schema(string) (Validator, error) { return nil, os.ErrNotExist }
func (noBindings) Probe(string) (Observer, error)   { return nil, os.ErrNotExist }
func (noBindings) Judge(string) (Observer, error)   { return nil, os.ErrNotExist }

func reference() string {
	var out strings.Builder
	row := func(name string, typ lang.Type, doc string) {
		fmt.Fprintf(&out, "| `%s` | %s | %s |\n", name, typ, doc)
	}
	out.WriteString("\n## Names\n\n| Name | Type | Meaning |\n|---|---|---|\n")
	for _, f := range Root().Fields {
		row(f.Name, f.Type, f.Doc)
	}
	out.WriteString("\n## Fields\n\n| Field | Type | Meaning |\n|---|---|---|\n")
	for _, owner := range []struct {
		name  string
		shape *lang.Shape
	}{
		{"run", &runs.Shape}, {"case", &cases.Shape}, {"turn", &turns.Shape}, {"call", &calls.Shape}, {"artifact", &artifacts.Shape},
		{"tokens", &usages.Shape}, {"grades[i]", &grades.Shape}, {"probe(name)", &probes.Shape}, {"judge(name)", &judges.Shape},
		{"asks(turn)[i]", &asks.Shape}, {"headings(text)[i]", &headings.Shape}, {"links(text)[i]", &links.Shape}, {"cell(glob, address)", &cells.Shape}, {"select(html, css)[i]", &elements.Shape},
	} {
		for _, f := range owner.shape.Fields {
			row(owner.name+"."+f.Name, f.Type, f.Doc)
		}
	}
	out.WriteString("\n## Functions\n\n| Function | Type | Gives |\n|---|---|---|\n")
	for _, f := range Functions(noBindings{}) {
		row(f.Signature(), f.Result, f.Doc)
	}
	return out.String()
}

func TestTheManualHasTheReference(t *testing.T) {
	const path, marker = "../../../docs/language.md", "<!-- The rest is written by: go test ./rules/internal/vocabulary -update -->\n"
	manual, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	head, got, found := strings.Cut(string(manual), marker)
	if *update && found {
		got = reference()
		if err := os.WriteFile(path, []byte(head+marker+got), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	if got != reference() {
		t.Errorf("%s is out of date; run this test with -update", path)
	}
}
