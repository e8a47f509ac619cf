package slides

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/rescore/rescore/internal/document/markdown"
	"github.com/rescore/rescore/internal/document/office"
	"github.com/rescore/rescore/internal/document/office/officetest"
)

func paragraph(properties, text string) string {
	return "<p>" + properties + "<r><t>" + text + "</t></r></p>"
}

func inRole(role, paragraphs string) string {
	return `<sp><nvSpPr><nvPr><ph type="` + role + `"/></nvPr></nvSpPr><txBody>` + paragraphs + "</txBody></sp>"
}

func box(top, points int, text string) string {
	return fmt.Sprintf(`<sp><spPr><xfrm><off y="%d"/></xfrm></spPr><txBody><p><r><rPr sz="%d"/><t>%s</t></r></p></txBody></sp>`, top, 100*points, text)
}

func graphic(content string) string {
	return "<graphicFrame><graphic><graphicData>" + content + "</graphicData></graphic></graphicFrame>"
}

func cell(text string) string { return "<tc><txBody>" + paragraph("", text) + "</txBody></tc>" }

// withShapes returns a presentation of one slide, which may refer to a link as r1 and to a chart as r2.
func withShapes(shapes string) officetest.Parts {
	parts := officetest.Slides(shapes)
	parts["ppt/_rels/slide1.xml.rels"] = officetest.Relations("hyperlink", "https://a.test", "chart", "chart.xml")
	parts["ppt/chart.xml"] = `<chartSpace><title><t>Sales</t></title><ser><tx><v>2025</v></tx><cat><pt idx="0"><v>Q1</v></pt><pt idx="1"><v>Q2</v></pt></cat>` +
		`<val><pt idx="1"><v>2.5</v></pt></val></ser><ser><tx><v>Plan</v></tx><val><pt idx="1"><v>3</v></pt></val></ser>` +
		`<ser><tx><v>Other</v></tx><xVal><pt idx="1"><v>7</v></pt></xVal><yVal><pt idx="1"><v>9</v></pt></yVal></ser></chartSpace>`
	return parts
}

func read(data []byte) (*markdown.Writer, error) {
	main, err := office.Open(data, "presentation")
	if err != nil {
		return nil, err
	}
	out := &markdown.Writer{}
	Write(out, main)
	return out, main.Err()
}

func pages(t *testing.T, parts officetest.Parts) []string {
	t.Helper()
	out, err := read(parts.Zip())
	if err != nil {
		t.Fatal(err)
	}
	return out.Pages()
}

const numbered = `<pPr lvl="1"><buAutoNum/></pPr>`

var shapeCases = map[string]struct{ shapes, want string }{
	"the title comes first":               {inRole("body", paragraph("", "point")) + inRole("title", paragraph("", "回顾")) + inRole("sldNum", paragraph("", "7")), "# 回顾\n\n- point"},
	"without one, the topmost large text": {box(900, 60, "$4M") + box(100, 28, "Review") + box(0, 10, "small"), "# Review\n\n$4M\n\nsmall"},
	"lists": {
		inRole("obj", paragraph("", "a")+paragraph(numbered, "b")+paragraph(numbered, "c")+paragraph("<pPr><buNone/></pPr>", "d")),
		"- a\n    1. b\n    2. c\n\nd",
	},
	"split runs, an exponent and a link": {
		`<grpSp><sp><txBody><p><r><t>1</t></r><r><t>0</t></r><r><rPr baseline="30000"/><t>6</t></r><br/><r><rPr><hlinkClick r:id="r1"/></rPr><t>site</t></r></p></txBody></sp></grpSp>`,
		"10^6\n[site](https://a.test)",
	},
	"a hidden shape": {`<sp><nvSpPr><cNvPr hidden="1"/></nvSpPr><txBody>` + paragraph("", "unseen") + "</txBody></sp>", ""},
	"a table":        {graphic("<tbl><tr>" + cell("A") + cell("B") + "</tr><tr>" + cell("1") + cell("") + "</tr></tbl>"), "| A | B |\n|---|---|\n| 1 |  |"},
	"a chart":        {graphic(`<chart r:id="r2"/>`), "Sales\n\n|  | 2025 | Plan | Other |\n|---|---|---|---|\n| Q2 | 2.5 | 3 |  |\n| 7 |  |  | 9 |"},
}

func TestShapes(t *testing.T) {
	for name, c := range shapeCases {
		if got := pages(t, withShapes(c.shapes))[0]; strings.TrimSuffix(got, "\n") != c.want {
			t.Errorf("%s:\n got %q\nwant %q", name, got, c.want)
		}
	}
}

func TestSlidesComeInTheOrderOfTheShow(t *testing.T) {
	if got := pages(t, officetest.Slides(box(0, 12, "one"), "", box(0, 12, "three"))); !slices.Equal(got, []string{"one\n", "", "three\n"}) {
		t.Errorf("got %q", got)
	}
}

func TestALayoutAddsItsFixedTextAndNotesComeLast(t *testing.T) {
	parts := officetest.Slides(box(0, 12, "own"))
	parts["ppt/_rels/slide1.xml.rels"] = officetest.Relations("notesSlide", "notes.xml", "slideLayout", "layout.xml")
	parts["ppt/notes.xml"] = "<notes><cSld><spTree>" + inRole("body", paragraph("", "Say hello.")) + inRole("sldNum", paragraph("", "1")) + "</spTree></cSld></notes>"
	parts["ppt/layout.xml"] = "<sldLayout><cSld><spTree>" + inRole("title", paragraph("", "Click to edit")) + box(0, 9, "Confidential") + "</spTree></cSld></sldLayout>"
	if got := pages(t, parts)[0]; got != "own\n\nConfidential\n\n> Say hello.\n" {
		t.Errorf("got %q", got)
	}
}

func TestALayoutMayTakeTheBulletsAway(t *testing.T) {
	parts := officetest.Slides(inRole("body", paragraph("", "plain")+paragraph(`<pPr lvl="1"/>`, "item")))
	parts["ppt/_rels/slide1.xml.rels"] = officetest.Relations("slideLayout", "layout.xml")
	parts["ppt/layout.xml"] = "<sldLayout><cSld><spTree>" + inRole("body", "<lstStyle><lvl1pPr><buNone/></lvl1pPr></lstStyle>") + "</spTree></cSld></sldLayout>"
	if got := pages(t, parts)[0]; got != "plain\n\n- item\n" {
		t.Errorf("got %q", got)
	}
}

func FuzzRead(f *testing.F) {
	for _, c := range shapeCases {
		f.Add(c.shapes)
	}
	f.Fuzz(func(t *testing.T, shapes string) {
		if out, err := read(withShapes(shapes).Zip()); err == nil {
			text, err := out.Text()
			officetest.CheckText(t, text, err)
		}
	})
}
