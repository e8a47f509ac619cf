package values

import (
	"errors"
	"slices"

	"gopkg.in/yaml.v3"

	"github.com/rescore/rescore/internal/wording"
)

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
	return merge(node)
}

// merge puts the pairs that << brings in before a mapping's own. Of two with one key, its own counts, else the first.
func merge(mapping *yaml.Node) error {
	if mapping.Kind != yaml.MappingNode || !slices.ContainsFunc(mapping.Content, isMerge) {
		return nil
	}
	var own, merged, sources []*yaml.Node
	isSet := map[string]bool{}
	for key, value := range Pairs(mapping) {
		switch {
		case !isMerge(key):
			own, isSet[key.Value] = append(own, key, value), true
		case value.Kind == yaml.SequenceNode:
			sources = append(sources, value.Content...)
		default:
			sources = append(sources, value)
		}
	}
	for _, source := range sources {
		if source.Kind != yaml.MappingNode {
			return errorAt(source, "<< takes a mapping or a list of mappings")
		}
		for key, value := range Pairs(source) {
			if !isSet[key.Value] {
				merged, isSet[key.Value] = append(merged, key, value), true
			}
		}
	}
	mapping.Content = slices.Concat(merged, own)
	return nil
}

func isMerge(key *yaml.Node) bool { return key.Tag == "!!merge" }
