package values

import (
	"errors"
	"io"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/rescore/rescore/internal/textfile"
)

// YAML reads a mapping or a list. Several documents give a list of them; empty ones are passed over.
func YAML(text string) (any, error) {
	roots, err := parseDocuments(text)
	if err != nil {
		return nil, err
	}
	documents := make([]any, len(roots))
	for i, root := range roots {
		if documents[i], err = FromNode(root); err != nil {
			return nil, err
		}
		if _, err := requireCollection(documents[i]); err != nil {
			return nil, errorAt(root, "%v", err)
		}
	}
	switch len(documents) {
	case 0:
		return requireCollection(nil)
	case 1:
		return documents[0], nil
	}
	return documents, nil
}

// ParseNode returns the root of a YAML or JSON document, or nil if it is empty. Aliases, and the mappings that << merges
// in, are written out. Every error is a *NodeError.
func ParseNode(text string) (*yaml.Node, error) {
	roots, err := parseDocuments(text)
	if err != nil || len(roots) == 0 {
		return nil, err
	}
	if len(roots) > 1 {
		return nil, errorAt(roots[1], "a second document starts here: remove the --- above it")
	}
	return roots[0], nil
}

// parseDocuments returns the root of each document that is not empty.
func parseDocuments(text string) ([]*yaml.Node, error) {
	text = textfile.TrimMark(text)
	if start := strings.TrimSpace(text); strings.HasPrefix(start, "{") || strings.HasPrefix(start, "[") {
		switch err := checkJSON(text); {
		case err == nil:
			root, err := (&jsonNodes{decoder: newJSONDecoder(text), at: cursor{text: text}}).next()
			return []*yaml.Node{root}, err
		case errors.Is(err, ErrLimit):
			return nil, err
		}
	}
	if len(text) > maxYAMLBytes {
		return nil, tooLarge("YAML", maxYAMLBytes)
	}
	// The parser cannot be stopped midway, and flow style packs a large node into a byte or two.
	if strings.Count(text, ",")+strings.Count(text, "[") > maxYAMLValues {
		return nil, tooMany("YAML", maxYAMLValues)
	}
	roots, err := decodeDocuments(text)
	if err != nil {
		return nil, locateSyntaxError(text, err)
	}
	var size expansion
	for _, root := range roots {
		if err := size.expand(root, nil); err != nil {
			return nil, err
		}
	}
	return roots, nil
}

func decodeDocuments(text string) ([]*yaml.Node, error) {
	decoder := yaml.NewDecoder(strings.NewReader(text))
	var roots []*yaml.Node
	for {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			return roots, nil
		} else if err != nil {
			return nil, err
		}
		if root := document.Content[0]; root.Tag != "!!null" || root.Value != "" {
			roots = append(roots, root)
		}
	}
}
