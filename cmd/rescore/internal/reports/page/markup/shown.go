package markup

import (
	"encoding/json"
	"strings"
	"unicode/utf16"
)

// around has what stands before and after an element of a document, where that is written as lines.
var around = map[string][2]string{
	"h1": {"# ", "\n"}, "h2": {"## ", "\n"}, "h3": {"### ", "\n"}, "h4": {"#### ", "\n"}, "h5": {"##### ", "\n"}, "h6": {"###### ", "\n"},
	"p": {"", "\n"}, "pre": {"", "\n"}, "table": {"", "\n"},
	"tr": {"|", "\n"}, "th": {" ", " |"}, "td": {" ", " |"}, "small": {" (", ")"},
}

// Shown writes a tree from [Document] as lines that can be compared: each cell in its format, and with its formula.
func Shown(text string, tree Tree) string {
	var nodes []any
	_ = json.Unmarshal(tree, &nodes) // This package wrote it.
	var out strings.Builder
	writeShown(&out, utf16.Encode([]rune(text)), nodes)
	return out.String()
}

func writeShown(out *strings.Builder, text []uint16, nodes []any) {
	for _, node := range nodes {
		list, isList := node.([]any)
		if !isList {
			out.WriteString(node.(string))
			continue
		}
		switch tag, isElement := list[0].(string); {
		case !isElement:
			start, end := int(list[0].(float64)), int(list[1].(float64))
			out.WriteString(string(utf16.Decode(text[start:end])))
		case tag == "value" && list[1] != "": // The value follows, since a format may round a change away.
			out.WriteString(list[1].(string) + " (")
			writeShown(out, text, list[2:])
			out.WriteString(")")
		default:
			out.WriteString(around[tag][0])
			writeShown(out, text, list[2:])
			out.WriteString(around[tag][1])
		}
	}
}
