package word

import (
	"fmt"
	"strings"
	"testing"

	"github.com/rescore/rescore/internal/document/markdown"
	"github.com/rescore/rescore/internal/document/office"
	"github.com/rescore/rescore/internal/document/office/officetest"
)

func run(text string) string { return "<r><t>" + text + "</t></r>" }

func formatted(property, text string) string {
	return "<r><rPr>" + property + "</rPr><t>" + text + "</t></r>"
}

func paragraph(content string) string { return "<p>" + content + "</p>" }

func plain(text string) string { return paragraph(run(text)) }

func styled(style, text string) string {
	return paragraph(`<pPr><pStyle val="` + style + `"/></pPr>` + run(text))
}

func item(list, depth int, text string) string {
	return paragraph(fmt.Sprintf(`<pPr><numPr><ilvl val="%d"/><numId val="%d"/></numPr></pPr>`, depth, list) + run(text))
}

// withBody returns a document whose other parts are the same for every test.
func withBody(body string) []byte {
	parts := officetest.Word(body)
	parts["word/_rels/document.xml.rels"] = officetest.Relations("hyperlink", "https://a.test", "header", "header.xml", "footer", "footer.xml",
		"styles", "styles.xml", "numbering", "numbering.xml", "footnotes", "footnotes.xml", "endnotes", "endnotes.xml")
	parts["word/header.xml"], parts["word/footer.xml"] = "<hdr>"+plain("机密")+"</hdr>", "<ftr>"+plain("Foot")+"</ftr>"
	parts["word/footnotes.xml"] = `<footnotes><footnote id="5">` + plain("Unaudited.") + `</footnote><footnote id="6">` + plain("Unused.") + "</footnote></footnotes>"
	parts["word/endnotes.xml"] = `<endnotes><endnote id="5">` + plain("Source.") + "</endnote></endnotes>"
	parts["word/styles.xml"] = `<styles><style styleId="2"><name val="heading 2"/></style><style styleId="Own"><basedOn val="2"/></style>` +
		`<style styleId="Loop"><basedOn val="Loop"/></style></styles>`
	parts["word/numbering.xml"] = `<numbering><abstractNum abstractNumId="0"><lvl ilvl="0"><numFmt val="bullet"/></lvl></abstractNum>` +
		`<abstractNum abstractNumId="1"><lvl ilvl="0"><numFmt val="decimal"/></lvl><lvl ilvl="1"><numFmt val="lowerLetter"/></lvl></abstractNum>` +
		`<num numId="1"><abstractNumId val="0"/></num><num numId="2"><abstractNumId val="1"/></num>` +
		`<num numId="3"><abstractNumId val="1"/><lvlOverride ilvl="0"><startOverride val="7"/></lvlOverride></num></numbering>`
	return parts.Zip()
}

func read(data []byte) (string, error) {
	main, err := office.Open(data, "document")
	if err != nil {
		return "", err
	}
	var out markdown.Writer
	if Write(&out, main); main.Err() != nil {
		return "", main.Err()
	}
	return out.Text()
}

const raised = `<vertAlign val="superscript"/>`

var bodies = map[string]struct{ body, want string }{
	"split runs are joined": {paragraph(run("Dear {{NA") + "<proofErr/>" + formatted("<b/>", "ME}}") + "<r><tab/><t>你好</t><br/><t>next</t></r>"), "Dear {{NAME}} 你好\nnext"},
	"headings by the style's name, its base or its id": {
		styled("2", "标题") + styled("Own", "Derived") + styled("Heading3", "Undefined") + styled("Loop", "Body"),
		"## 标题\n\n## Derived\n\n### Undefined\n\nBody",
	},
	"a bold line":              {paragraph(formatted("<b/>", "Terms")) + paragraph(formatted(`<b val="0"/>`, "Not bold")), "**Terms**\n\nNot bold"},
	"lists count by level":     {item(1, 0, "a") + item(2, 0, "b") + item(2, 1, "c") + item(2, 0, "d") + item(2, 1, "e"), "- a\n1. b\n    1. c\n2. d\n    1. e"},
	"a restart is counted on":  {item(2, 0, "a") + item(3, 0, "b") + item(3, 0, "c") + item(2, 0, "d"), "1. a\n7. b\n8. c\n9. d"},
	"quotes and lines of code": {styled("IntenseQuote", "Said.") + styled("SourceCode", "if a:") + styled("SourceCode", "  # b"), "> Said.\n\n```\nif a:\n  # b\n```"},
	"tracked changes are accepted": {
		paragraph(`<pPr><rPr><del/></rPr></pPr>`+run("Pay in ")+"<del><r><delText>30</delText></r></del><ins>"+run("60")+"</ins>") +
			paragraph("<moveFrom>"+run(" old")+"</moveFrom><moveTo>"+run(" days")+"</moveTo>"),
		"Pay in 60 days",
	},
	"a table with a merged cell and a deleted row": {
		`<tbl><tr><tc><tcPr><gridSpan val="2"/></tcPr>` + plain("A") + "</tc><tc>" + plain("B") + "</tc></tr><tr><trPr><del/></trPr><tc>" + plain("gone") +
			`</tc></tr><tr><trPr><gridBefore val="1"/></trPr><tc>` + plain("1") + plain("2") + "</tc><tc>" + plain("3") + "</tc></tr></tbl>",
		"| A |  | B |\n|---|---|---|\n|  | 1 2 | 3 |",
	},
	"headers, notes and footers, each once": {
		paragraph(run("Text")+`<r><footnoteReference id="5"/><endnoteReference id="5"/></r>`) +
			`<sectPr><headerReference r:id="r2"/><headerReference r:id="r2"/><footerReference r:id="r3"/></sectPr>`,
		"机密\n\nText[^1][^2]\n\n[^1]: Unaudited.\n\n[^2]: Source.\n\nFoot",
	},
	"links of both kinds": {
		paragraph(`<hyperlink r:id="r1">` + run("one ") + `</hyperlink><r><fldChar fldCharType="begin"/><instrText> HYPERLINK "https://b.test"</instrText>` +
			`<fldChar fldCharType="separate"/><t>two</t><fldChar fldCharType="end"/></r>`),
		"[one](https://a.test) [two](https://b.test)",
	},
	"a text box is read once, and hidden text never": {
		paragraph(formatted("<vanish/>", "hidden") + "<r><AlternateContent><Choice><txbxContent>" + plain("Box") + "</txbxContent></Choice><Fallback><txbxContent>" +
			plain("Box") + "</txbxContent></Fallback></AlternateContent></r>"),
		"Box",
	},
	"an exponent": {paragraph(run("10") + formatted(raised, "1") + formatted(raised, "2") + run(" on the 1") + formatted(raised, "st")), "10^12 on the 1st"},
	"an equation": {paragraph("<oMath><f><num>" + run("a+b") + "</num><den><sSup><e>" + run("c") + "</e><sup>" + run("2") + "</sup></sSup></den></f></oMath>"), "(a+b)/(c^2)"},
}

func TestRead(t *testing.T) {
	for name, c := range bodies {
		if got, err := read(withBody(c.body)); strings.TrimSuffix(got, "\n") != c.want || err != nil {
			t.Errorf("%s:\n got %q (%v)\nwant %q", name, got, err, c.want)
		}
	}
}

func FuzzRead(f *testing.F) {
	for _, c := range bodies {
		f.Add(c.body)
	}
	f.Fuzz(func(t *testing.T, body string) {
		text, err := read(withBody(body))
		officetest.CheckText(t, text, err)
	})
}
