// Package word reads a .docx file as Markdown: headers, then the body, then footnotes, endnotes and footers.
// Tracked changes are accepted. Comments, hidden text and pictures are left out. Start at Write.
package word

import (
	"cmp"
	"slices"
	"strings"

	"github.com/rescore/rescore/internal/document/markdown"
	"github.com/rescore/rescore/internal/document/office"
	"github.com/rescore/rescore/internal/document/unreadable"
	"github.com/rescore/rescore/internal/wording"
)

// widestTable is the most columns that Word gives a table.
const widestTable = 63

type reader struct {
	out    *markdown.Writer
	part   *office.Part // the one being read, whose relationships its links name
	styles styles
	lists  lists
	notes  []note // those that the text has referred to so far
	// joined is text that begins the next paragraph: earlier lines of code, or a paragraph whose end was deleted in a
	// tracked change.
	joined strings.Builder
}

// note identifies a footnote or an endnote.
type note struct{ kind, id string }

// Write writes the document whose main part is given.
func Write(out *markdown.Writer, main *office.Part) {
	r := &reader{out: out, part: main, styles: readStyles(main.First("styles").Node), lists: readLists(main.First("numbering").Node)}
	r.margins(main, "headerReference")
	r.part = main
	r.blocks(main.Child("body"))
	r.noteTexts(main)
	r.margins(main, "footerReference")
	if out.IsEmpty() && len(main.Child("body").All("blip")) > 0 {
		main.Fail(unreadable.Because("it has pictures and no text"))
	}
}

// margins writes the headers or the footers. Each is written once, however many sections repeat it.
func (r *reader) margins(main *office.Part, reference string) {
	written := map[string]bool{}
	for _, node := range main.All(reference) {
		r.part = main.Related(node.Relation("id"))
		if text := r.flatten(r.part.Node); !written[text] {
			written[text] = true
			r.out.Paragraph(text)
		}
	}
}

func (r *reader) noteTexts(main *office.Part) {
	parts, bodies := map[string]*office.Part{}, map[note]*office.Node{}
	for _, kind := range []string{"footnote", "endnote"} {
		parts[kind] = main.First(kind + "s")
		for _, node := range parts[kind].All(kind) {
			bodies[note{kind, node.Attr("id")}] = node
		}
	}
	for i, n := range r.notes {
		if body := bodies[n]; body != nil {
			delete(bodies, n)
			r.part = parts[n.kind]
			r.out.Paragraph(noteLabel(i+1) + ": " + r.flatten(body))
		}
	}
}

func (r *reader) blocks(parent *office.Node) {
	children := shown(parent)
	for i, node := range children {
		switch node.Name {
		case "p":
			var next *office.Node
			if i+1 < len(children) && children[i+1].Name == "p" {
				next = children[i+1]
			}
			r.paragraph(node, next)
		case "tbl":
			r.table(node)
		case "altChunk":
			r.part.Fail(unreadable.Because("part of it is in another format, which Word converts on opening"))
		default:
			r.blocks(node)
		}
	}
}

// paragraph writes a paragraph. The next one is nil if something else follows.
func (r *reader) paragraph(node, next *office.Node) {
	content, properties := r.inline(node), node.Child("pPr")
	r.joined.Write(content.text)
	if lostItsEnd := properties.Child("rPr", "del") != nil || properties.Child("rPr", "moveFrom") != nil; lostItsEnd && next != nil {
		return
	}
	look := r.styles.of(properties)
	if look.code && next != nil && r.styles.of(next.Child("pPr")).code && len(content.floats) == 0 {
		r.joined.WriteByte('\n')
		return
	}
	text := r.joined.String()
	r.joined.Reset()
	marker := r.lists.next(look.list, look.depth)
	switch {
	case look.code:
		r.out.Code("", text)
	case look.heading > 0:
		r.out.Heading(look.heading, text)
	case marker != "":
		r.out.Item(look.depth+look.indent, marker, text)
	case look.quote:
		r.out.Quote(text)
	case content.isBoldLine():
		r.out.Paragraph("**" + wording.OneLine(text) + "**")
	default:
		r.out.Paragraph(text)
	}
	for _, float := range content.floats {
		if float.Name == "txbxContent" {
			r.blocks(float)
		} else {
			r.part.WriteGraphic(r.out, float)
		}
	}
}

func (r *reader) table(node *office.Node) {
	var rows [][]string
	for _, row := range node.All("tr") {
		if isDeleted(row) {
			continue
		}
		cells := make([]string, min(max(row.Child("trPr", "gridBefore").Int("val", 0), 0), widestTable))
		for _, cell := range row.All("tc") {
			span := min(max(cell.Child("tcPr", "gridSpan").Int("val", 1), 1), widestTable)
			cells = append(append(cells, r.flatten(cell)), make([]string, span-1)...)
		}
		rows = append(rows, cells)
	}
	r.out.Table(rows)
}

// flatten returns the paragraphs under a node as lines, for places that cannot hold blocks.
func (r *reader) flatten(parent *office.Node) string {
	return string(r.appendLines(nil, shown(parent)))
}

func (r *reader) appendLines(text []byte, nodes []*office.Node) []byte {
	for _, node := range nodes {
		if node.Name == "p" {
			content := r.inline(node)
			text = r.appendLines(append(append(text, content.text...), '\n'), content.floats)
		} else {
			text = r.appendLines(text, shown(node))
		}
	}
	return text
}

// shown returns the children that Word shows once tracked changes are accepted.
func shown(parent *office.Node) []*office.Node {
	if form := cmp.Or(parent.Child("Choice"), parent.Child("Fallback")); form != nil { // the same content in several forms
		return []*office.Node{form}
	}
	return slices.DeleteFunc(slices.Clone(parent.Children()), func(node *office.Node) bool {
		return slices.Contains([]string{"del", "moveFrom", "pPr", "rPr", "sectPr", "rt"}, node.Name) || isDeleted(node)
	})
}

func isDeleted(row *office.Node) bool { return row.Child("trPr", "del") != nil }
