package values

import (
	"encoding/json"
	"errors"
	"strings"
	"unicode/utf8"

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
	return requireCollection(resolveNumbers(value))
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

func resolveNumbers(value any) any {
	switch value := value.(type) {
	case json.Number:
		return decimal(string(value))
	case []any:
		for i, item := range value {
			value[i] = resolveNumbers(item)
		}
	case map[string]any:
		for key, item := range value {
			value[key] = resolveNumbers(item)
		}
	}
	return value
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
