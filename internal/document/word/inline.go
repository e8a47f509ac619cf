package word

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/rescore/rescore/internal/document/markdown"
	"github.com/rescore/rescore/internal/document/office"
	"github.com/rescore/rescore/internal/wording"
)

// content is what one paragraph holds.
type content struct {
	text       []byte
	hasPlain   bool           // some of its text is not bold
	floats     []*office.Node // the text boxes and charts that are anchored in it
	endsRaised bool           // its last run so far is a superscript
	// A field is a code and then a result, spread over several runs. These describe the last one begun.
	fieldCode   []byte
	fieldResult int
}

// isBoldLine reports whether the paragraph is short and wholly bold, which is how many writers make a heading.
func (c *content) isBoldLine() bool {
	const longestTitle = 80
	text := strings.TrimSpace(string(c.text))
	return !c.hasPlain && text != "" && utf8.RuneCountInString(text) <= longestTitle && !strings.Contains(text, "\n")
}

// inline joins the runs of a paragraph, which Word splits wherever spelling was checked or a change was made.
func (r *reader) inline(paragraph *office.Node) *content {
	c := &content{}
	r.appendInline(c, paragraph, false)
	return c
}

func (r *reader) appendInline(c *content, parent *office.Node, bold bool) {
	for _, node := range shown(parent) {
		start := len(c.text)
		switch node.Name {
		case "r":
			r.appendRun(c, node)
		case "t":
			c.text = append(c.text, strings.ReplaceAll(node.Text(), "\n", " ")...)
			c.hasPlain = c.hasPlain || !bold && strings.TrimSpace(node.Text()) != ""
		case "tab", "ptab":
			c.text = append(c.text, ' ')
		case "br", "cr":
			c.text = append(c.text, '\n')
		case "noBreakHyphen":
			c.text = append(c.text, '-')
		case "sym": // a character such as ☒. Those of picture fonts have private codes, which mean nothing as text.
			if code, err := strconv.ParseUint(node.Attr("char"), 16, 16); err == nil && unicode.IsSymbol(rune(code)) {
				c.text = utf8.AppendRune(c.text, rune(code))
			}
		case "oMath":
			c.text, c.hasPlain = append(c.text, office.Equation(node)...), true
		case "footnoteReference", "endnoteReference":
			r.notes = append(r.notes, note{strings.TrimSuffix(node.Name, "Reference"), node.Attr("id")})
			c.text = append(c.text, noteLabel(len(r.notes))...)
		case "hyperlink":
			r.appendInline(c, node, bold)
			c.text = markdown.MarkLink(c.text, start, r.part.URL(node.Relation("id")))
		case "fldSimple":
			r.appendInline(c, node, bold)
			c.text = markdown.MarkLink(c.text, start, fieldURL(node.Attr("instr")))
		case "instrText":
			c.fieldCode = append(c.fieldCode, node.Text()...)
		case "fldChar":
			if node.Attr("fldCharType") == "end" {
				c.text = markdown.MarkLink(c.text, c.fieldResult, fieldURL(string(c.fieldCode)))
				c.fieldCode = nil
			}
			c.fieldResult = len(c.text)
		case "txbxContent":
			c.floats = append(c.floats, node)
		case "graphicData":
			if node.Child("chart") != nil || node.Child("relIds") != nil {
				c.floats = append(c.floats, node)
			}
			r.appendInline(c, node, bold)
		default:
			r.appendInline(c, node, bold)
		}
	}
}

func (r *reader) appendRun(c *content, run *office.Node) {
	properties, start := run.Child("rPr"), len(c.text)
	if isOn(properties.Child("vanish")) {
		return
	}
	if r.appendInline(c, run, isOn(properties.Child("b"))); len(c.text) == start {
		return
	}
	raised := properties.Child("vertAlign").Attr("val") == "superscript"
	if raised && !c.endsRaised {
		c.text = markdown.MarkRaised(c.text, start)
	}
	c.endsRaised = raised
}

func noteLabel(number int) string { return "[^" + strconv.Itoa(number) + "]" }

// fieldURL returns the address in a code such as HYPERLINK "https://example.com", or "".
func fieldURL(code string) string {
	if parts := strings.Split(wording.OneLine(code), `"`); len(parts) > 1 && parts[0] == "HYPERLINK " {
		return parts[1]
	}
	return ""
}

// isOn reads a property such as <w:b/>, which is true unless its value says otherwise.
func isOn(property *office.Node) bool {
	value := property.Attr("val")
	return property != nil && value != "0" && value != "false" && value != "off"
}
