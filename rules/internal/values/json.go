package values

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"gopkg.in/yaml.v3"

	"github.com/rescore/rescore/internal/textfile"
)

// JSON reads an object or an array. As in other JSON parsers, the last of two equal keys wins.
func JSON(text string) (any, error) {
	text = textfile.TrimMark(text)
	if strings.TrimSpace(text) == "" {
		return requireCollection(nil)
	}
	if err := checkJSON(text); err != nil {
		return nil, err
	}
	var value any
	if err := newJSONDecoder(text).Decode(&value); err != nil {
		return nil, err
	}
	value, _ = plain(value, 0) // its depth was checked
	return requireCollection(value)
}

// AsJSON writes plain data, which always encodes.
func AsJSON(data any) string {
	text, _ := json.Marshal(data)
	return string(text)
}

func newJSONDecoder(text string) *json.Decoder {
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	return decoder
}

// checkJSON reports whether text is one valid value within the limits, before any of it is built.
func checkJSON(text string) error {
	if len(text) > maxDataBytes {
		return tooLarge("JSON", maxDataBytes)
	}
	data := []byte(text)
	if json.Valid(data) {
		return checkJSONShape(text)
	}
	err := json.Unmarshal(data, new(json.RawMessage))
	syntax, ok := errors.AsType[*json.SyntaxError](err)
	if !ok || strings.HasSuffix(syntax.Error(), "exceeded max depth") {
		return tooDeep("JSON")
	}
	at := cursor{text: text}
	line, column := at.advance(max(int(syntax.Offset)-1, 0))
	return &NodeError{Line: line, Column: column, Message: syntax.Error()}
}

// checkJSONShape measures the depth and the number of values of valid JSON.
func checkJSONShape(text string) error {
	depth, count := 0, 1
	for i := 0; i < len(text); i++ {
		switch text[i] {
		case '"':
			for i++; text[i] != '"'; i++ {
				if text[i] == '\\' {
					i++
				}
			}
		case '[', '{':
			count++
			if depth++; depth > maxDepth {
				return tooDeep("JSON")
			}
		case ']', '}':
			depth--
		case ',':
			count++
		}
	}
	if count > maxDataValues {
		return tooMany("JSON", maxDataValues)
	}
	return nil
}

// jsonNodes builds YAML nodes from valid JSON, some of which yaml.v3 refuses: surrogate pairs, \/ and tabs.
type jsonNodes struct {
	decoder *json.Decoder
	at      cursor
	count   int
}

func (b *jsonNodes) next() (*yaml.Node, error) {
	if b.count++; b.count > maxYAMLValues {
		return nil, tooMany("JSON", maxYAMLValues)
	}
	node := &yaml.Node{Kind: yaml.ScalarNode}
	rest := strings.TrimLeft(b.at.text[b.decoder.InputOffset():], " \t\r\n,:")
	node.Line, node.Column = b.at.advance(len(b.at.text) - len(rest))
	token, err := b.decoder.Token()
	switch token := token.(type) {
	case json.Delim:
		if node.Kind, node.Style = yaml.SequenceNode, yaml.FlowStyle; token == '{' {
			node.Kind = yaml.MappingNode
		}
		for b.decoder.More() {
			child, err := b.next()
			if err != nil {
				return nil, err
			}
			node.Content = append(node.Content, child)
		}
		_, err = b.decoder.Token() // the closing bracket
	case string:
		node.Style, node.Value = yaml.DoubleQuotedStyle, token
	case nil:
		node.Value = "null"
	default:
		node.Value = fmt.Sprint(token)
	}
	return node, err
}

// cursor turns ascending byte offsets into lines and columns, reading the text once.
type cursor struct {
	text                 string
	offset, line, column int
}

func (c *cursor) advance(offset int) (line, column int) {
	passed := c.text[c.offset:offset]
	if last := strings.LastIndexByte(passed, '\n'); last >= 0 {
		c.line += strings.Count(passed, "\n")
		c.column, passed = 0, passed[last+1:]
	}
	c.column += utf8.RuneCountInString(passed)
	c.offset = offset
	return c.line + 1, c.column + 1
}
