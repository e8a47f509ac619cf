package office

import (
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/rescore/rescore/internal/document/unreadable"
	"github.com/rescore/rescore/internal/lists"
	"github.com/rescore/rescore/internal/textfile"
)

const (
	maxDepth    = 200
	maxElements = 1_000_000 // that are held in memory at once
)

// Node is an XML element, named without its namespace. Every method takes a nil node as one with nothing in it.
type Node struct {
	Name     string
	attrs    []xml.Attr
	children []*Node
	text     []byte
}

// Children returns the elements directly inside the node.
func (n *Node) Children() []*Node {
	if n == nil {
		return nil
	}
	return n.children
}

// Child follows a path of names, taking the first child of each name.
func (n *Node) Child(names ...string) *Node {
	if len(names) == 0 {
		return n
	}
	for _, child := range n.Children() {
		if child.Name == names[0] {
			return child.Child(names[1:]...)
		}
	}
	return nil
}

// All returns the elements of a name at any depth, without looking inside those that it finds.
func (n *Node) All(name string) []*Node { return n.appendAll(nil, name) }

func (n *Node) appendAll(found []*Node, name string) []*Node {
	for _, child := range n.Children() {
		if child.Name == name {
			found = append(found, child)
		} else {
			found = child.appendAll(found, name)
		}
	}
	return found
}

// Text returns the text directly inside the node.
func (n *Node) Text() string {
	if n == nil {
		return ""
	}
	return string(n.text)
}

// Joined returns the text of all the elements of a name.
func (n *Node) Joined(name string) string {
	return strings.Join(lists.Map(n.All(name), (*Node).Text), "")
}

// Attr returns the value of an attribute, or "".
func (n *Node) Attr(name string) string { return n.attr(name, false) }

// Relation returns the value of an attribute such as r:id, which may stand beside a plain id.
func (n *Node) Relation(name string) string { return n.attr(name, true) }

func (n *Node) attr(name string, relation bool) string {
	if n == nil {
		return ""
	}
	for _, attr := range n.attrs {
		if attr.Name.Local == name && strings.HasSuffix(attr.Name.Space, "/relationships") == relation {
			return attr.Value
		}
	}
	return ""
}

// Int returns an attribute as a number, or otherwise where it is none.
func (n *Node) Int(name string, otherwise int) int {
	if number, err := strconv.ParseInt(n.Attr(name), 10, 32); err == nil {
		return int(number)
	}
	return otherwise
}

// Is reports whether an attribute is true.
func (n *Node) Is(name string) bool { return n.Attr(name) == "1" || n.Attr(name) == "true" }

// parse reads a part. If visit is set, the elements named streamed go to it, and not into the tree.
func (f *File) parse(name, streamed string, visit func(*Node)) (root *Node) {
	entry := f.find(name)
	if entry == nil {
		return nil
	}
	content, err := entry.Open()
	if err == nil {
		defer content.Close()
		root, err = f.decode(content, streamed, visit)
	}
	if err != nil {
		f.Fail(fmt.Errorf("its part %.80s is damaged: %w", name, err))
	}
	return root
}

func (f *File) decode(content io.Reader, streamed string, visit func(*Node)) (*Node, error) {
	decoder := xml.NewDecoder(textfile.NewReader(content))
	// A part is in UTF-8, or in UTF-16 with a byte-order mark, which is UTF-8 by now.
	decoder.CharsetReader = func(_ string, input io.Reader) (io.Reader, error) { return input, nil }
	top := &Node{}
	open := []*Node{top}
	heldBefore := 0 // the number of elements when the last streamed one began
	for f.err == nil {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) && len(top.children) > 0 {
			return top.children[0], nil
		} else if err != nil {
			return nil, err
		}
		current := open[len(open)-1]
		switch t := token.(type) {
		case xml.StartElement:
			node := &Node{Name: t.Name.Local, attrs: t.Attr}
			if node.Name == streamed {
				heldBefore = f.elements
			} else {
				current.children = append(current.children, node)
			}
			if f.elements++; f.elements > maxElements || len(open) > maxDepth {
				f.Fail(unreadable.Because("its XML is past the limit of %d elements or %d levels", maxElements, maxDepth))
			}
			open = append(open, node)
		case xml.EndElement:
			if open = open[:len(open)-1]; current.Name == streamed {
				visit(current)
				f.elements = heldBefore
			}
		case xml.CharData:
			current.text = append(current.text, t...)
		}
	}
	return nil, nil
}
