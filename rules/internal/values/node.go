package values

import (
	"fmt"
	"strconv"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/rescore/rescore/internal/wording"
)

// FromNode turns a node into plain data. Keys, dates, .nan, .inf and digits with a leading zero stay text as written.
// A nil node is nil. Every error is a *NodeError.
func FromNode(n *yaml.Node) (any, error) {
	if n == nil {
		return nil, nil
	}
	if err := new(expansion).check(n, 0); err != nil {
		return nil, err
	}
	return nodeValue(n)
}

func errorAt(node *yaml.Node, format string, args ...any) error {
	return &NodeError{Line: node.Line, Column: node.Column, Message: fmt.Sprintf(format, args...)}
}

func followAlias(node *yaml.Node) *yaml.Node {
	if node.Kind == yaml.AliasNode {
		return node.Alias
	}
	return node
}

// nodeValue converts a node whose expansion has been checked.
func nodeValue(node *yaml.Node) (any, error) {
	switch node = followAlias(node); node.Kind {
	case yaml.MappingNode:
		mapping := make(map[string]any, len(node.Content)/2)
		if err := addEntries(mapping, node); err != nil {
			return nil, err
		}
		return mapping, nil
	case yaml.SequenceNode:
		list := make([]any, len(node.Content))
		for i, child := range node.Content {
			var err error
			if list[i], err = nodeValue(child); err != nil {
				return nil, err
			}
		}
		return list, nil
	default:
		return scalar(node), nil
	}
}

// addEntries adds the keys that the mapping lacks: first the node's own, then those it merges in with <<.
func addEntries(mapping map[string]any, node *yaml.Node) error {
	lines := make(map[string]int, len(node.Content)/2)
	var merged []*yaml.Node
	for i := 0; i+1 < len(node.Content); i += 2 {
		at, child := node.Content[i], node.Content[i+1]
		key := followAlias(at)
		if key.Kind != yaml.ScalarNode {
			return errorAt(at, "a key cannot be a mapping or a list: put quotes around text that starts with { or [")
		}
		if key.Tag == "!!merge" {
			if child = followAlias(child); child.Kind == yaml.SequenceNode {
				merged = append(merged, child.Content...)
			} else {
				merged = append(merged, child)
			}
			continue
		}
		if line, seen := lines[key.Value]; seen {
			return errorAt(at, "the key %q is already set on line %d", wording.Clip(key.Value, 60), line)
		}
		lines[key.Value] = at.Line
		value, err := nodeValue(child)
		if err != nil {
			return err
		}
		if _, set := mapping[key.Value]; !set {
			mapping[key.Value] = value
		}
	}
	for _, source := range merged {
		if followAlias(source).Kind != yaml.MappingNode {
			return errorAt(source, "<< takes a mapping or a list of mappings")
		}
		if err := addEntries(mapping, followAlias(source)); err != nil {
			return err
		}
	}
	return nil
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
