package values

import (
	"errors"
	"slices"

	"gopkg.in/yaml.v3"

	"github.com/rescore/rescore/internal/wording"
)

const mergeTag = "!!merge"

// expansion replaces each alias by what it refers to, and each << by the pairs that it merges in. It counts what it
// passes, since a few aliases can stand for a vast tree.
type expansion struct{ values, bytes int }

// expand locates a limit at the outermost alias that passed it, else at the node that did.
func (e *expansion) expand(node *yaml.Node, enclosing []*yaml.Node) error {
	line, column, isAlias := node.Line, node.Column, node.Kind == yaml.AliasNode
	if isAlias {
		if slices.Contains(enclosing, node.Alias) {
			return errorAt(node, "the alias *%s refers to a value that contains it", wording.Clip(node.Value, 60))
		}
		*node = *node.Alias
		node.Anchor = ""
	}
	err := e.expandContent(node, enclosing)
	if limit, ok := errors.AsType[*NodeError](err); ok && limit.cause != nil && (limit.Line == 0 || isAlias) {
		limit.Line, limit.Column = line, column
	}
	return err
}

func (e *expansion) expandContent(node *yaml.Node, enclosing []*yaml.Node) error {
	e.values++
	e.bytes += len(node.Value)
	switch {
	case len(enclosing) >= maxDepth && node.Kind != yaml.ScalarNode:
		return tooDeep("YAML")
	case e.values > maxYAMLValues:
		return tooMany("YAML", maxYAMLValues)
	case e.bytes > maxDataBytes:
		return tooLarge("YAML, with its aliases expanded,", maxDataBytes)
	}
	enclosing = append(enclosing, node)
	for _, child := range node.Content {
		if err := e.expand(child, enclosing); err != nil {
			return err
		}
	}
	merge(node)
	return nil
}

// merge puts the pairs that << brings in before a mapping's own. Of two with one key, its own counts, else the first.
// A << of anything but a mapping stays, and so does a key that one mapping repeats, for the reader to judge.
func merge(mapping *yaml.Node) {
	if mapping.Kind != yaml.MappingNode || !slices.ContainsFunc(mapping.Content, IsMerge) {
		return
	}
	var own, merged, sources []*yaml.Node
	setBy := map[string]*yaml.Node{}
	for key, value := range Pairs(mapping) {
		switch {
		case !IsMerge(key):
			own, setBy[key.Value] = append(own, key, value), mapping
		case value.Kind == yaml.SequenceNode:
			sources = append(sources, value.Content...)
		default:
			sources = append(sources, value)
		}
	}
	for _, source := range sources {
		if source.Kind != yaml.MappingNode {
			merged = append(merged, &yaml.Node{Kind: yaml.ScalarNode, Tag: mergeTag, Value: "<<"}, source)
		}
		for key, value := range Pairs(source) {
			if by := setBy[key.Value]; by == nil || by == source {
				merged, setBy[key.Value] = append(merged, key, value), source
			}
		}
	}
	mapping.Content = slices.Concat(merged, own)
}

// IsMerge reports whether a key is <<.
func IsMerge(key *yaml.Node) bool { return key.Tag == mergeTag }
