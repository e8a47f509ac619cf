// Package webpage reads HTML as a person sees it in a browser, and finds its elements by CSS selector. Start at Parse.
//
// No script runs and no other file is read. An element is hidden by its kind, by the hidden attribute, or by
// display: none or visibility: hidden, in its own style attribute or in the page's style sheets (styles.go).
package webpage

import (
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/andybalholm/cascadia"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/rescore/rescore/internal/document/unreadable"
	"github.com/rescore/rescore/internal/textfile"
	"github.com/rescore/rescore/internal/wording"
)

// MaxBytes is the size of the largest page that is read.
const MaxBytes = 16 << 20

// Page is parsed HTML.
type Page struct{ root *html.Node }

// Parse reads a page or a fragment. Any text is HTML, so an error is always about a limit.
func Parse(source string) (*Page, error) {
	if len(source) > MaxBytes {
		return nil, unreadable.Because("it is larger than the limit of %d MiB", MaxBytes>>20)
	}
	root, err := html.Parse(strings.NewReader(textfile.TrimMark(source)))
	if err != nil {
		return nil, unreadable.Because("%v", err)
	}
	return &Page{root}, nil
}

// Visible returns what a reader sees, as Markdown. Where the style sheets hide text that a script, a pointer or the size
// of the screen may show, mayShowMore is set.
func (p *Page) Visible() (text string, mayShowMore bool, err error) {
	hasScript := cascadia.Query(p.root, cascadia.MustCompile("script:not([type*=json])")) != nil
	var r renderer
	if r.hidden, mayShowMore, err = readStyles(p.root).findHidden(p.root, hasScript); err != nil {
		return "", false, err
	}
	r.children(p.root)
	r.endBlock()
	if text, err = r.out.Text(); text == "" && err == nil && hasScript {
		err = unreadable.Because("it has no text until its scripts run")
	}
	return text, mayShowMore, err
}

// Selector is a compiled CSS selector.
type Selector struct{ group cascadia.SelectorGroup }

// Compile reads a CSS selector, or several separated by commas.
func Compile(css string) (Selector, error) {
	group, err := cascadia.ParseGroup(css)
	if err != nil {
		return Selector{}, fmt.Errorf("%q is not a CSS selector: %w", css, err)
	}
	return Selector{group}, nil
}

// Element is an element of a page.
type Element struct{ node *html.Node }

// Select yields the matching elements in the order of the page, hidden ones included.
func (p *Page) Select(selector Selector) iter.Seq[Element] {
	return func(yield func(Element) bool) {
		for node := range p.root.Descendants() {
			if node.Type == html.ElementNode && selector.group.Match(node) && !yield(Element{node}) {
				return
			}
		}
	}
}

// Text returns the words inside the element on one line, without those of its hidden parts.
func (e Element) Text() string { return wording.OneLine(plainText(e.node, nil)) }

// Attributes yields the names and values of the element's attributes.
func (e Element) Attributes(yield func(name, value string) bool) {
	for _, attr := range slices.Backward(e.node.Attr) { // of two with one name, a browser takes the first
		if !yield(attr.Key, attr.Val) {
			return
		}
	}
}

func attribute(node *html.Node, name string) string {
	for _, attr := range node.Attr {
		if attr.Key == name {
			return attr.Val
		}
	}
	return ""
}

// isHidden reports an element that is hidden by its kind, by its own attributes or by a style sheet.
func (r *renderer) isHidden(node *html.Node) bool {
	switch node.DataAtom {
	case atom.Head, atom.Title, atom.Script, atom.Style, atom.Template, atom.Noscript, atom.Iframe, atom.Datalist, atom.Desc, atom.Annotation,
		atom.Canvas, atom.Video, atom.Audio: // the text inside these three is for browsers that lack them
		return true
	}
	isMarked := slices.ContainsFunc(node.Attr, func(attr html.Attribute) bool { return attr.Key == "hidden" })
	return r.hidden[node] || isMarked || slices.ContainsFunc(readDeclarations(attribute(node, "style")), declaration.hides)
}

func isBlock(node *html.Node) bool {
	switch node.DataAtom {
	case atom.Address, atom.Article, atom.Aside, atom.Blockquote, atom.Caption, atom.Center, atom.Dd, atom.Details, atom.Dialog,
		atom.Div, atom.Dl, atom.Dt, atom.Fieldset, atom.Figcaption, atom.Figure, atom.Footer, atom.Form, atom.H1, atom.H2, atom.H3,
		atom.H4, atom.H5, atom.H6, atom.Header, atom.Hgroup, atom.Hr, atom.Legend, atom.Li, atom.Main, atom.Menu, atom.Nav, atom.Ol,
		atom.Option, atom.P, atom.Pre, atom.Section, atom.Summary, atom.Table, atom.Td, atom.Th, atom.Tr, atom.Ul:
		return true
	}
	return node.Namespace == "svg" && node.Data == "text"
}
