// Package slides reads a .pptx file as Markdown, with a page for each slide in the order of the show. A slide's title
// comes first as a heading, and its speaker notes come last as a block quote. Start at Write.
package slides

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/rescore/rescore/internal/document/markdown"
	"github.com/rescore/rescore/internal/document/office"
	"github.com/rescore/rescore/internal/document/unreadable"
	"github.com/rescore/rescore/internal/lists"
)

const listLevels = 9

// Write writes the presentation whose main part is given.
func Write(out *markdown.Writer, main *office.Part) {
	order, hasPictures := main.Child("sldIdLst").All("sldId"), false
	main.Fail(markdown.CheckPages(len(order), "slides"))
	for _, entry := range order {
		slide := main.Related(entry.Relation("id"))
		writeSlide(out, slide)
		hasPictures = hasPictures || len(slide.All("blip")) > 0
	}
	if out.IsEmpty() && hasPictures {
		main.Fail(unreadable.Because("it has pictures and no text"))
	}
}

func writeSlide(out *markdown.Writer, slide *office.Part) {
	out.NewPage()
	own := shapes(slide.Child("cSld", "spTree"))
	title := findTitle(own)
	out.Heading(1, bodyText(slide, title))
	layout := map[string]*office.Node{}
	for _, shape := range shapes(slide.First("slideLayout").Child("cSld", "spTree")) {
		layout[placeholderID(shape)] = shape
	}
	for _, shape := range own {
		if shape != title {
			writeShape(out, slide, shape, layout[placeholderID(shape)])
		}
	}
	// A layout and its master add fixed text, such as a footer. Their placeholders are only prompts for the author.
	part := slide
	for _, kind := range []string{"slideLayout", "slideMaster"} {
		if show := part.Attr("showMasterSp"); show == "0" || show == "false" {
			break
		}
		part = part.First(kind)
		for _, shape := range shapes(part.Child("cSld", "spTree")) {
			if placeholder(shape) == "" {
				writeShape(out, part, shape, nil)
			}
		}
	}
	notes := slide.First("notesSlide")
	for _, shape := range shapes(notes.Child("cSld", "spTree")) {
		if placeholder(shape) == "body" {
			out.Quote(bodyText(notes, shape))
		}
	}
}

// shapes returns the text boxes, tables and charts under a node, with groups taken apart.
func shapes(parent *office.Node) []*office.Node {
	var all []*office.Node
	for _, node := range parent.Children() {
		switch node.Name {
		case "sp", "graphicFrame":
			if !node.Child("nvSpPr", "cNvPr").Is("hidden") {
				all = append(all, node)
			}
		case "grpSp":
			all = append(all, shapes(node)...)
		case "AlternateContent":
			all = append(all, shapes(node.Child("Choice"))...)
		}
	}
	return all
}

// placeholder returns the role that the layout gives a shape, such as "title" or "body", or "" for a free shape.
func placeholder(shape *office.Node) string {
	node := shape.Child("nvSpPr", "nvPr", "ph")
	if role := node.Attr("type"); node == nil || role != "" && role != "obj" {
		return role
	}
	return "body"
}

func placeholderID(shape *office.Node) string { return shape.Child("nvSpPr", "nvPr", "ph").Attr("idx") }

// findTitle returns the shape that is marked as the title. Programs often build a slide from free text boxes alone,
// and then it is the topmost one in large type.
func findTitle(all []*office.Node) *office.Node {
	isMarked := func(s *office.Node) bool { return placeholder(s) == "title" || placeholder(s) == "ctrTitle" }
	if i := slices.IndexFunc(all, isMarked); i >= 0 && len(all[i].All("t")) > 0 {
		return all[i]
	}
	const largeType, mostLines = 2000, 2 // in hundredths of a point
	var title *office.Node
	top := math.MaxInt
	for _, shape := range all {
		first := shape.Child("txBody", "p")
		size := first.Child("r", "rPr").Int("sz", first.Child("pPr", "defRPr").Int("sz", 0))
		y := shape.Child("spPr", "xfrm", "off").Int("y", math.MaxInt)
		if size >= largeType && y < top && len(shape.All("p")) <= mostLines && bullet(first, false) == "" && len(first.All("t")) > 0 {
			title, top = shape, y
		}
	}
	return title
}

// writeShape writes a shape. The model is the layout's shape that a placeholder takes its look from, or nil.
func writeShape(out *markdown.Writer, part *office.Part, shape, model *office.Node) {
	graphic := shape.Child("graphic", "graphicData")
	part.WriteGraphic(out, graphic)
	textOf := func(cell *office.Node) string { return bodyText(part, cell) }
	out.Table(lists.Map(graphic.Child("tbl").All("tr"), func(row *office.Node) []string { return lists.Map(row.All("tc"), textOf) }))

	role := placeholder(shape)
	if role == "sldNum" {
		return
	}
	var counts [listLevels]int
	for _, paragraph := range shape.Child("txBody").All("p") {
		text, depth := paragraphText(part, paragraph), min(max(paragraph.Child("pPr").Int("lvl", 0), 0), listLevels-1)
		if strings.TrimSpace(text) == "" {
			continue
		}
		clear(counts[depth+1:])
		inherited := model.Child("txBody", "lstStyle", "lvl"+strconv.Itoa(depth+1)+"pPr")
		switch bullet(paragraph, role == "body" && inherited.Child("buNone") == nil) {
		case "buAutoNum":
			out.Item(depth, strconv.Itoa(paragraph.Child("pPr", "buAutoNum").Int("startAt", 1)+counts[depth])+".", text)
			counts[depth]++
		case "":
			counts[depth] = 0
			out.Paragraph(text)
		default:
			counts[depth] = 0
			out.Item(depth, "-", text)
		}
	}
}

// bullet returns the name of the element that gives a paragraph its bullet, or "" if it has none.
func bullet(paragraph *office.Node, byDefault bool) string {
	for _, property := range paragraph.Child("pPr").Children() {
		switch property.Name {
		case "buNone":
			return ""
		case "buChar", "buBlip", "buAutoNum":
			return property.Name
		}
	}
	if byDefault {
		return "buChar"
	}
	return ""
}

// bodyText returns the paragraphs of a shape or a table cell as lines.
func bodyText(part *office.Part, shape *office.Node) string {
	var text strings.Builder
	for _, paragraph := range shape.Child("txBody").All("p") {
		if text.Len() <= markdown.MaxBytes {
			text.WriteString(paragraphText(part, paragraph) + "\n")
		}
	}
	return text.String()
}

func paragraphText(part *office.Part, paragraph *office.Node) string {
	var text []byte
	wasRaised := false
	for _, node := range paragraph.Children() {
		switch start := len(text); {
		case node.Name == "br":
			text = append(text, '\n')
		case node.Name == "m":
			text = append(text, office.Equation(node)...)
		case node.Name == "r", node.Name == "fld" && node.Attr("type") != "slidenum":
			text = markdown.MarkLink(append(text, node.Child("t").Text()...), start, part.URL(node.Child("rPr", "hlinkClick").Relation("id")))
			raised := node.Child("rPr").Int("baseline", 0) > 0
			if raised && !wasRaised {
				text = markdown.MarkRaised(text, start)
			}
			wasRaised = raised
		}
	}
	return string(text)
}
