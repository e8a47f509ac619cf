package office

import (
	"cmp"
	"strings"
	"unicode"
)

// Equation returns an equation as one would type it, as in x^2+(a+b)/c. Its characters alone would read "x2+a+bc".
func Equation(n *Node) string {
	var text strings.Builder
	for _, child := range n.Children() {
		inner := Equation(child)
		switch {
		case child.Name == "t":
			inner = child.Text()
		case child.Name == "nary": // a sum or an integral
			inner = cmp.Or(child.Child("naryPr", "chr").Attr("val"), "∫") + inner
		case inner == "" || child.Name == "del":
			continue
		case child.Name == "num":
			inner = operand(inner) + "/"
		case child.Name == "den":
			inner = operand(inner)
		case child.Name == "sup":
			inner = "^" + operand(inner)
		case child.Name == "sub", child.Name == "lim":
			inner = "_" + operand(inner)
		case child.Name == "d":
			inner = cmp.Or(child.Child("dPr", "begChr").Attr("val"), "(") + inner + cmp.Or(child.Child("dPr", "endChr").Attr("val"), ")")
		case child.Name == "e" && n.Name == "rad":
			inner = "√" + operand(inner)
		case child.Name == "e" && text.Len() > 0, child.Name == "mr" && text.Len() > 0: // a further cell, row or argument
			inner = " " + inner
		}
		text.WriteString(inner)
	}
	return text.String()
}

func operand(text string) string {
	if strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		return "(" + text + ")"
	}
	return text
}
