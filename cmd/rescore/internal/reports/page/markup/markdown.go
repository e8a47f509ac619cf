package markup

import (
	"html"
	"strconv"
	"strings"

	"github.com/yuin/goldmark/ast"
	gfm "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/text"

	"github.com/rescore/rescore/internal/lazy"
)

// mostNested is how deep elements go. Those below add their text to their parent.
const mostNested = 32

var (
	frontMatter = lazy.Regexp(`^---\r?\n[\w-]+:(?s:.*?)\n---\r?\n`)
	// escape matches an entity, a backslash before a mark, or a Windows path, whose backslashes all stay.
	escape = lazy.Regexp(`&#?\w+;|\\[-+*_~#|<>$&()[\]\x60]|\b[A-Z]:\\[^\s&]*`)
)

// Markdown reads CommonMark with GitHub's tables, task lists and strikethrough. HTML in it stays text.
// It returns nil for a text that has nothing to format.
func Markdown(source string) Tree {
	if !strings.ContainsAny(source, "\n*_`#[~\\&") {
		return nil
	}
	start := len(frontMatter().FindString(source))
	end := start + safeLength(source[start:])
	m := markdown{writer: newWriter(source), base: start, body: []byte(source[start:end])}
	m.source(0, start)
	m.children(markdownParser().Parse(text.NewReader(m.body)), 0)
	return m.finish(end)
}

// markdown writes goldmark's syntax tree of body, which starts at base in the text.
type markdown struct {
	*writer
	base int
	body []byte
}

func (m markdown) children(parent ast.Node, depth int) {
	for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
		tag, note := elementOf(node)
		if tag == "" || depth == mostNested {
			m.content(node, depth)
			continue
		}
		m.open(tag, note)
		m.content(node, depth+1)
		m.close()
	}
}

// tags are those of the nodes that are always the same element.
var tags = map[ast.NodeKind]string{
	ast.KindParagraph: "p", ast.KindTextBlock: "div", ast.KindBlockquote: "blockquote", ast.KindList: "ul",
	ast.KindCodeBlock: "pre", ast.KindFencedCodeBlock: "pre", ast.KindThematicBreak: "hr", ast.KindCodeSpan: "code",
	gfm.KindStrikethrough: "del", gfm.KindTable: "table", gfm.KindTableHeader: "tr", gfm.KindTableRow: "tr",
}

// elementOf returns no tag for a node whose content belongs to its parent.
func elementOf(node ast.Node) (tag, note string) {
	switch node := node.(type) {
	case *ast.Heading:
		return "h" + strconv.Itoa(node.Level), ""
	case *ast.List:
		if node.IsOrdered() {
			return "ol", ""
		}
	case *ast.ListItem:
		number, _ := node.AttributeString("number")
		return "li", number.(string)
	case *ast.Emphasis:
		if node.Level > 1 {
			return "strong", ""
		}
		return "em", ""
	case *ast.Link:
		return "link", string(node.Destination)
	case *ast.Image:
		return "image", string(node.Destination)
	case *gfm.TableCell:
		if node.Alignment == gfm.AlignRight || node.Alignment == gfm.AlignCenter {
			note = node.Alignment.String()
		}
		if node.Parent().Kind() == gfm.KindTableHeader {
			return "th", note
		}
		return "td", note
	}
	return tags[node.Kind()], ""
}

func (m markdown) content(node ast.Node, depth int) {
	switch node := node.(type) {
	case *ast.Text:
		m.words(node)
	case *ast.CodeBlock, *ast.FencedCodeBlock:
		for i := range node.Lines().Len() {
			line := node.Lines().At(i)
			m.stretch(m.base+line.Start, m.base+line.Stop)
		}
	case *ast.RawHTML:
		for i := range node.Segments.Len() {
			m.tag(node.Segments.At(i))
		}
	case *ast.Link:
		if at := node.Pos(); at > 0 && isAlphanumeric(rune(m.body[at-1])) { // It may be code, as in handlers[0](event).
			m.literal("[")
			m.children(node, depth)
			m.literal("](" + string(node.Destination) + ")")
		} else {
			m.children(node, depth)
		}
	case *gfm.TableRow:
		m.children(node, depth)
		m.surplus(node)
	case *gfm.TaskCheckBox:
		if node.IsChecked {
			m.literal("☑ ")
		} else {
			m.literal("☐ ")
		}
	default:
		m.children(node, depth)
	}
}

// surplus writes, as it stands, what a row has beyond the columns of its header. The parser drops that.
func (m markdown) surplus(row *gfm.TableRow) {
	last := row.LastChild().Lines()
	if last.Len() == 0 {
		return
	}
	start := m.base + last.At(0).Stop
	rest, _, _ := strings.Cut(m.text[start:], "\n")
	if cells := strings.Trim(rest, "| \t\r"); cells != "" {
		start += strings.Index(rest, cells)
		m.leaf("td", "", start, start+len(cells))
	}
}

// words writes a piece of text without its backslashes, and with its entities decoded.
func (m markdown) words(node *ast.Text) {
	start, end := m.base+node.Segment.Start, m.base+node.Segment.Stop
	if written, from := m.text[start:end], start; !node.IsRaw() && strings.ContainsAny(written, `\&`) {
		for _, match := range escape().FindAllStringIndex(written, -1) {
			switch written[match[0]] {
			case '\\':
				m.stretch(start, from+match[0])
				start = from + match[0] + 1
			case '&':
				m.stretch(start, from+match[0])
				m.literal(html.UnescapeString(written[match[0]:match[1]]))
				start = from + match[1]
			}
		}
	}
	m.stretch(start, end)
	switch {
	case node.HardLineBreak():
		m.leaf("br", "", 0, 0)
	case node.SoftLineBreak() && strings.HasPrefix(m.text[end:], "\n"):
		m.stretch(end, end+1)
	case node.SoftLineBreak():
		m.literal("\n")
	}
}

// tag shows HTML as it is written, except for the line break that a table's cell cannot have in any other way.
func (m markdown) tag(segment text.Segment) {
	if strings.EqualFold(strings.Trim(string(segment.Value(m.body)), "</ >"), "br") {
		m.leaf("br", "", 0, 0)
	} else {
		m.stretch(m.base+segment.Start, m.base+segment.Stop)
	}
}
