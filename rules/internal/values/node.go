package values

import (
	"fmt"
	"iter"
	"slices"
	"strconv"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/rescore/rescore/internal/wording"
)

func errorAt(node *yaml.Node, format string, args ...any) error {
	return &NodeError{Line: node.Line, Column: node.Column, Message: fmt.Sprintf(format, args...)}
}

// Pairs yields the keys and the values of a mapping, and nothing for any other node.
func Pairs(node *yaml.Node) iter.Seq2[*yaml.Node, *yaml.Node] {
	return func(yield func(key, value *yaml.Node) bool) {
		for pair := range slices.Chunk(node.Content, 2) {
			if node.Kind != yaml.MappingNode || !yield(pair[0], pair[1]) {
				return
			}
		}
	}
}

// FromNode turns a part of what [ParseNode] returned into plain data. Keys, dates, .nan, .inf and digits with a leading
// zero stay text as written. Every error is a *NodeError.
func FromNode(node *yaml.Node) (_ any, err error) {
	switch node.Kind {
	case yaml.MappingNode:
		mapping, lines := make(map[string]any, len(node.Content)/2), map[string]int{}
		for key, value := range Pairs(node) {
			switch line, seen := lines[key.Value]; {
			case key.Kind != yaml.ScalarNode:
				return nil, errorAt(key, "a key cannot be a mapping or a list: put quotes around text that starts with { or [")
			case IsMerge(key):
				return nil, errorAt(value, "<< takes a mapping or a list of mappings")
			case seen:
				return nil, errorAt(key, "the key %q is already set on line %d", wording.Clip(key.Value, 60), line)
			}
			lines[key.Value] = key.Line
			if mapping[key.Value], err = FromNode(value); err != nil {
				return nil, err
			}
		}
		return mapping, nil
	case yaml.SequenceNode:
		list := make([]any, len(node.Content))
		for i, child := range node.Content {
			if list[i], err = FromNode(child); err != nil {
				return nil, err
			}
		}
		return list, nil
	}
	return scalar(node), nil
}

func scalar(node *yaml.Node) any {
	switch node.ShortTag() {
	case "!!null":
		return nil
	case "!!bool":
		if truth, err := strconv.ParseBool(node.Value); err == nil {
			return truth
		}
	case "!!int", "!!float":
		digits := strings.ReplaceAll(node.Value, "_", "")
		if strings.ContainsAny(digits, "xXoObB") {
			if n, err := strconv.ParseInt(digits, 0, 0); err == nil {
				return int(n)
			}
		}
		if number := decimal(digits); number != digits {
			return number
		}
	}
	return node.Value
}

// decimal reads a number in decimal notation, and leaves anything else as the text it is: that includes digits with
// a leading zero, which are codes such as ticker 000001, and what float64 cannot hold.
func decimal(text string) any {
	unsigned := strings.TrimLeft(text, "+-")
	padded := len(unsigned) > 1 && unsigned[0] == '0' && '0' <= unsigned[1] && unsigned[1] <= '9'
	if padded || strings.Trim(unsigned, "0123456789.eE+-") != "" {
		return text
	}
	if n, err := strconv.Atoi(text); err == nil {
		return n
	}
	if f, err := strconv.ParseFloat(text, 64); err == nil {
		return f
	}
	return text
}
