package webpage

import (
	"cmp"
	"strconv"
	"strings"
	"sync"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/andybalholm/cascadia"

	"github.com/rescore/rescore/internal/document/markdown"
)

// renderer turns elements into blocks of Markdown.
type renderer struct {
	out     markdown.Writer
	hidden  map[*html.Node]bool // by a style sheet
	text    []byte              // of the block being gathered
	heading int                 // the level of the heading being gathered, or 0
	quoted  bool
	url     string // of the enclosing link
	linked  int    // where in text the link's words begin
	lists   int    // how many are open
	marker  string // that the next block takes, as the first in its list item
	next    int    // the number of the next item, or 0 in a list with bullets
	// inCell is set while the text of a table cell is gathered, where blocks can only be lines.
	inCell bool
	// plain is set to gather text as it stands, with no links and no fields, and with a line break around each block.
	plain bool
}

func plainText(node *html.Node, hidden map[*html.Node]bool) string {
	r := renderer{hidden: hidden, plain: true}
	r.children(node)
	return string(r.text)
}

var sourceBreaks = strings.NewReplacer("\n", " ", "\r", " ")

func (r *renderer) children(parent *html.Node) {
	for node := range parent.ChildNodes() {
		switch {
		case node.Type == html.TextNode && r.plain:
			r.text = append(r.text, node.Data...)
		case node.Type == html.TextNode:
			r.text = append(r.text, sourceBreaks.Replace(node.Data)...)
		case node.Type != html.ElementNode || r.isHidden(node):
		case !isBlock(node):
			r.inline(node)
		case r.plain || r.inCell || r.heading > 0:
			r.text = append(r.text, '\n')
			r.children(node)
			r.text = append(r.text, '\n')
		default:
			r.endBlock()
			r.block(node)
		}
	}
}

func (r *renderer) inline(node *html.Node) {
	switch kind, start := node.DataAtom, len(r.text); {
	case kind == atom.Br:
		r.text = append(r.text, '\n')
	case kind == atom.Sup:
		r.children(node)
		r.text = markdown.MarkRaised(r.text, start)
	case r.plain:
		r.children(node)
	case kind == atom.Button, kind == atom.Label, kind == atom.Textarea: // each is drawn apart from its neighbours
		r.text = append(r.text, ' ')
		r.children(node)
		r.text = append(r.text, ' ')
	case kind == atom.Input:
		r.text = append(r.text, inputText(node)...)
	case kind == atom.A:
		r.url, r.linked = attribute(node, "href"), start
		r.children(node)
		r.endLink()
	default:
		r.children(node)
	}
}

// inputText returns the words on a button or in a field, set apart from their neighbours.
func inputText(node *html.Node) string {
	switch strings.ToLower(attribute(node, "type")) {
	case "hidden", "password", "checkbox", "radio", "range", "color", "file", "image":
		return ""
	}
	return " " + cmp.Or(attribute(node, "value"), attribute(node, "placeholder")) + " "
}

// endLink makes a link of the words gathered since it began. One that spans blocks links the first with any words.
func (r *renderer) endLink() {
	r.text, r.url = markdown.MarkLink(r.text, r.linked, r.url), ""
}

func (r *renderer) block(node *html.Node) {
	heading, quoted, lists, next := r.heading, r.quoted, r.lists, r.next
	switch node.DataAtom {
	case atom.Pre:
		r.out.Code(codeLanguage(node), plainText(node, r.hidden))
		return
	case atom.Table:
		if rows := r.tableRows(node); !isLayout(node, rows) {
			r.table(node, rows)
			return
		}
	case atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6:
		r.heading = int(node.Data[1] - '0')
	case atom.Blockquote:
		r.quoted = true
	case atom.Ul, atom.Menu:
		r.lists, r.next = r.lists+1, 0
	case atom.Ol:
		r.lists, r.next = r.lists+1, number(node, "start")
	case atom.Li:
		if r.marker = "-"; r.next > 0 {
			r.marker, next = strconv.Itoa(r.next)+".", r.next+1
		}
		defer func() { r.marker = "" }()
	}
	r.children(node)
	r.endBlock()
	r.heading, r.quoted = heading, quoted
	if r.lists != lists || node.DataAtom == atom.Li {
		r.lists, r.next = lists, next
	}
}

func (r *renderer) endBlock() {
	if strings.TrimSpace(string(r.text)) != "" {
		r.endLink()
		switch text := string(r.text); {
		case r.heading > 0:
			r.out.Heading(r.heading, text)
		case r.marker != "":
			r.out.Item(r.lists-1, r.marker, text)
		case r.quoted:
			r.out.Quote(text)
		default:
			r.out.Paragraph(text)
		}
		r.marker = ""
	}
	r.text, r.linked = r.text[:0], 0
}

func (r *renderer) table(table *html.Node, rows []*html.Node) {
	const widest = 100
	for node := range table.ChildNodes() {
		if node.DataAtom == atom.Caption {
			r.block(node)
		}
	}
	var grid [][]string
	var coveredUntil [widest]int // for each column, the first row that no cell from above reaches into
	for y, row := range rows {
		var cells []string
		for node := range row.ChildNodes() {
			if isCell := node.DataAtom == atom.Td || node.DataAtom == atom.Th; !isCell || r.isHidden(node) {
				continue
			}
			for len(cells) < widest && coveredUntil[len(cells)] > y {
				cells = append(cells, "")
			}
			cell := renderer{hidden: r.hidden, inCell: true}
			cell.children(node)
			first := len(cells)
			cells = append(cells, string(cell.text))
			for x := first; x < min(first+number(node, "colspan"), widest); x++ {
				if coveredUntil[x] = y + number(node, "rowspan"); x > first {
					cells = append(cells, "")
				}
			}
		}
		grid = append(grid, cells)
	}
	r.out.Table(grid)
}

func (r *renderer) tableRows(parent *html.Node) []*html.Node {
	var rows []*html.Node
	for node := range parent.ChildNodes() {
		switch {
		case r.isHidden(node):
		case node.DataAtom == atom.Tr:
			rows = append(rows, node)
		case node.DataAtom == atom.Thead, node.DataAtom == atom.Tbody, node.DataAtom == atom.Tfoot:
			rows = append(rows, r.tableRows(node)...)
		}
	}
	return rows
}

// isLayout tells a table that only arranges the page, as in an e-mail, from one that holds data.
func isLayout(table *html.Node, rows []*html.Node) bool {
	return attribute(table, "role") == "presentation" || len(rows) == 0 || cascadia.Query(table, pageParts()) != nil
}

// number reads an attribute that is a count from 1.
func number(node *html.Node, name string) int {
	n, _ := strconv.ParseInt(attribute(node, name), 10, 24)
	return max(int(n), 1)
}

func codeLanguage(pre *html.Node) string {
	if pre.FirstChild == nil {
		return ""
	}
	for class := range strings.FieldsSeq(attribute(pre.FirstChild, "class")) {
		if language, found := strings.CutPrefix(class, "language-"); found && !strings.Contains(language, "`") {
			return language
		}
	}
	return ""
}

// pageParts selects what only a table that lays out a page holds.
var pageParts = sync.OnceValue(func() cascadia.Selector { return cascadia.MustCompile("table, h1, h2") })
