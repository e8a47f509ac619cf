package rules

import (
	"bytes"
	"encoding/json"
	"strings"

	"github.com/rescore/rescore/rules/internal/lang"
	"github.com/rescore/rescore/rules/internal/suitefile"
)

// template is text with {{ expressions }} in it.
type template []templatePart

// templatePart is literal text, then the value of a program if it has one.
type templatePart struct {
	text    string
	program *lang.Program
}

func (c *compiler) template(text *suitefile.Text, each Scope) template {
	var parts template
	faulty := 0
	for at := 0; at < len(text.String()); {
		before, after, opens := strings.Cut(text.Value[at:], "{{")
		if !opens {
			return append(parts, templatePart{text: before})
		}
		from, length := at+len(before)+2, strings.Index(after, "}}")
		if length < 0 {
			open := len([]rune(text.Value[:from]))
			c.mistakes = append(c.mistakes, text.MistakeAt(open-2, open, "this {{ has no }}"))
			break
		}
		known := len(c.mistakes)
		parts = append(parts, templatePart{before, c.expression(text, from, from+length, each)})
		if faulty += len(c.mistakes) - known; faulty >= suitefile.MostMistakesShown {
			break // locating each one walks the whole text
		}
		at = from + length + 2
	}
	return parts
}

// fill returns the text, or else the first value that is absent or unknown. It writes a value that is not text as JSON.
func (t template) fill(m *lang.Machine) (text string, blocked lang.Value) {
	var out strings.Builder
	for _, part := range t {
		out.WriteString(part.text)
		if part.program == nil {
			continue
		}
		value := m.Run(part.program)
		if lang.IsNil(value) {
			return "", lang.Truth(value)
		}
		if _, isText := value.(string); !isText {
			value = m.Plain(value)
		}
		switch v := value.(type) {
		case *lang.Unknown:
			return "", v
		case string:
			out.WriteString(v)
		default:
			out.Write(unescapedJSON(v))
		}
	}
	return out.String(), nil
}

// unescapedJSON writes plain data, which always encodes, and leaves <, > and & as they are.
func unescapedJSON(data any) []byte {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(data)
	return bytes.TrimSpace(out.Bytes())
}

// show returns the text with each value as a finding shows it.
func (t template) show(m *lang.Machine) string {
	var out strings.Builder
	for _, part := range t {
		out.WriteString(part.text)
		if part.program != nil {
			value := m.Run(part.program)
			if text, ok := value.(string); ok {
				out.WriteString(excerpt([]string{text}))
			} else {
				out.WriteString(lang.Show(value))
			}
		}
	}
	return strings.TrimSpace(out.String())
}

func (t template) identity(canonical func(*lang.Program) string) string {
	var parts []string
	for _, part := range t {
		parts = append(parts, part.text, canonical(part.program))
	}
	return digest(shortHash, parts...)
}
