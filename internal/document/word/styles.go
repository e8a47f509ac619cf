package word

import (
	"strconv"
	"strings"

	"github.com/rescore/rescore/internal/document/office"
)

const listLevels = 9

// look is the part that a paragraph plays in the document.
type look struct {
	heading int    // its level, or 0
	list    string // the id of its list, or ""
	depth   int    // its level in that list
	indent  int    // further depth from a style such as "List Bullet 2", which is a list of its own
	quote   bool
	code    bool
}

// with returns the look as a paragraph's or a style's own properties change it.
func (l look) with(properties *office.Node) look {
	if outline := properties.Child("outlineLvl"); outline != nil {
		l.heading = (outline.Int("val", listLevels) + 1) % (listLevels + 1) // level 9 is body text
	}
	if id := properties.Child("numPr", "numId"); id != nil {
		l.list = id.Attr("val")
	}
	l.depth = min(max(properties.Child("numPr", "ilvl").Int("val", l.depth), 0), listLevels-1)
	return l
}

// named returns the look as the name of a built-in style changes it. Those names are English in every language.
func (l look) named(name string) look {
	name = strings.ToLower(strings.ReplaceAll(name, " ", ""))
	family := strings.TrimRight(name, "123456789")
	level, _ := strconv.Atoi(name[len(family):])
	switch family {
	case "title", "heading":
		l.heading = max(level, 1)
	case "listbullet", "listnumber":
		l.indent = max(level, 1) - 1
	case "quote", "intensequote", "blocktext", "quotations":
		l.quote = true
	case "code", "codeblock", "sourcecode", "htmlpreformatted", "preformattedtext":
		l.code = true
	}
	return l
}

// styles has the look of each style, by its id.
type styles map[string]look

func readStyles(root *office.Node) styles {
	nodes, all := map[string]*office.Node{}, styles{}
	for _, node := range root.All("style") {
		nodes[node.Attr("styleId")] = node
	}
	var resolve func(id string, depth int) look
	resolve = func(id string, depth int) look {
		const longestChain = 10 // which also ends a cycle
		node := nodes[id]
		if node == nil || depth > longestChain {
			return look{}
		}
		return resolve(node.Child("basedOn").Attr("val"), depth+1).with(node.Child("pPr")).named(node.Child("name").Attr("val"))
	}
	for id := range nodes {
		all[id] = resolve(id, 0)
	}
	return all
}

func (s styles) of(properties *office.Node) look {
	id := properties.Child("pStyle").Attr("val")
	base, defined := s[id]
	if !defined {
		base = base.named(id)
	}
	return base.with(properties)
}
