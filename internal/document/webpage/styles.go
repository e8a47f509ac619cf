package webpage

import (
	"slices"
	"strings"

	"github.com/andybalholm/cascadia"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/rescore/rescore/internal/document/unreadable"
	"github.com/rescore/rescore/internal/lazy"
)

// declaration sets display or visibility.
type declaration struct {
	property, value string
	important       bool
}

func (d declaration) hides() bool {
	return slices.Contains([]string{"display:none", "visibility:hidden"}, d.property+":"+d.value)
}

func readDeclarations(block string) (all []declaration) {
	for text := range strings.SplitSeq(block, ";") {
		text, important := strings.CutSuffix(strings.ToLower(strings.Join(strings.Fields(text), "")), "!important")
		if property, value, _ := strings.Cut(text, ":"); property == "display" || property == "visibility" {
			all = append(all, declaration{property, value, important})
		}
	}
	return all
}

// styleRule is a declaration with one of its selectors.
type styleRule struct {
	declaration
	selector cascadia.Sel
	// isConditional is set where it holds only on some screens, or after something that the reader does.
	isConditional bool
}

// outranks reports whether a rule wins over an earlier one.
func (r *styleRule) outranks(earlier *styleRule) bool {
	if earlier == nil || r.important != earlier.important {
		return earlier == nil || r.important
	}
	return !r.selector.Specificity().Less(earlier.selector.Specificity())
}

type styleSheet []styleRule

var (
	cssComment = lazy.Regexp(`(?s)/\*.*?\*/`)
	// cssPiece is the text up to a brace, and that brace.
	cssPiece = lazy.Regexp(`([^{}]*)([{}])`)
	// readersDoing matches the states that a reader brings about.
	readersDoing = lazy.Regexp(`:(hover|active|focus[\w-]*|checked|target)|\[open\]`)
)

// readStyles returns the rules of the page's style elements, in order.
func readStyles(root *html.Node) (sheet styleSheet) {
	for node := range root.Descendants() {
		if node.DataAtom != atom.Style || node.FirstChild == nil {
			continue
		}
		var open []string // what stands before each brace that is not yet closed
		if media := attribute(node, "media"); !slices.Contains([]string{"", "all", "screen"}, media) {
			open = append(open, "@media "+media)
		}
		for _, piece := range cssPiece().FindAllStringSubmatch(cssComment().ReplaceAllString(node.FirstChild.Data, ""), -1) {
			declarations, selectors := piece[1], ""
			if piece[2] == "{" {
				at := strings.LastIndexByte(declarations, ';') + 1
				declarations, selectors = declarations[:at], declarations[at:]
			}
			if len(open) > 0 {
				sheet = sheet.add(open[len(open)-1], declarations, len(open) > 1)
			}
			if piece[2] == "{" {
				open = append(open, selectors)
			} else {
				open = open[:max(len(open)-1, 0)]
			}
		}
	}
	return sheet
}

func (s styleSheet) add(selectors, block string, isNested bool) styleSheet {
	declarations := readDeclarations(block)
	if len(declarations) == 0 {
		return s
	}
	for text := range strings.SplitSeq(selectors, ",") {
		atRest := readersDoing().ReplaceAllString(text, "")
		// What does not parse here, such as ::before, selects no element of the page.
		if selector, err := cascadia.Parse(strings.TrimSpace(atRest)); err == nil {
			for _, d := range declarations {
				s = append(s, styleRule{d, selector, isNested || atRest != text})
			}
		}
	}
	return s
}

// findHidden returns the elements that are hidden when the page opens, and reports whether their text may yet be shown.
func (s styleSheet) findHidden(root *html.Node, hasScript bool) (found map[*html.Node]bool, mayShow bool, err error) {
	const mostMatches = 20_000_000
	if !slices.ContainsFunc(s, styleRule.hides) {
		return nil, false, nil
	}
	found, nodes := map[*html.Node]bool{}, slices.Collect(root.Descendants())
	if len(nodes)*len(s) > mostMatches {
		return nil, false, unreadable.Because("its elements times its style rules are past the limit of %d", mostMatches)
	}
	for _, node := range slices.Backward(nodes) { // From the inside out, so that each text is read once.
		if node.Type != html.ElementNode {
			continue
		}
		if isHidden, isShownSometimes := s.hides(node); isHidden {
			found[node] = true
			if hasScript || isShownSometimes {
				mayShow = mayShow || strings.TrimSpace(plainText(node, found)) != ""
			}
		}
	}
	return found, mayShow, nil
}

func (s styleSheet) hides(node *html.Node) (isHidden, isShownSometimes bool) {
	winners := map[string]*styleRule{}
	for i := range s {
		switch rule := &s[i]; {
		case !rule.selector.Match(node):
		case rule.isConditional:
			isShownSometimes = isShownSometimes || !rule.hides()
		case rule.outranks(winners[rule.property]):
			winners[rule.property] = rule
		}
	}
	style := attribute(node, "style")
	for _, winner := range winners {
		isOverridden := !winner.important && slices.ContainsFunc(readDeclarations(style), func(own declaration) bool { return own.property == winner.property })
		if winner.hides() && !isOverridden {
			return true, isShownSometimes
		}
	}
	return false, false
}
