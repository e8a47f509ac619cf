package suitefile

import (
	"fmt"
	"path/filepath"
	"strings"
	"unicode"

	"gopkg.in/yaml.v3"
)

// Source is one file of a suite.
type Source struct {
	// Name is its path as the user would type it, or "builtin:NAME".
	Name    string
	Builtin bool
	text    string
	lines   []string
	order   int
	// decoded is the last line that characters was asked for: a suite written as JSON may be one long line.
	decoded     []rune
	decodedLine int
}

// Resolve makes a path that is written in the file usable from the working folder.
func (s *Source) Resolve(path string) string {
	path = filepath.FromSlash(strings.ReplaceAll(path, `\`, "/"))
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(filepath.Dir(s.Name), path)
}

func (s *Source) line(number int) string {
	if number < 1 || number > len(s.lines) {
		return ""
	}
	return s.lines[number-1]
}

func (s *Source) characters(number int) []rune {
	if number != s.decodedLine {
		s.decoded, s.decodedLine = []rune(s.line(number)), number
	}
	return s.decoded
}

func (s *Source) mistake(line, column, width int, message string) Mistake {
	return Mistake{File: s.Name, Line: line, Column: column, Width: max(width, 1), Message: message, Text: s.line(line), order: s.order}
}

// Text is a scalar and where it was written.
type Text struct {
	Value  string
	Source *Source
	node   *yaml.Node
}

// String returns the value, or "" for a key that was not set.
func (t *Text) String() string {
	if t == nil {
		return ""
	}
	return t.Value
}

// Mistake underlines the whole text.
func (t *Text) Mistake(format string, args ...any) Mistake {
	return t.MistakeAt(0, len([]rune(t.Value)), fmt.Sprintf(format, args...))
}

// MistakeAt underlines the characters from one index of the value to another. YAML's quoting and folding only add or change
// characters, so the value's are found by walking through the file and passing over those that do not match.
func (t *Text) MistakeAt(from, to int, message string) Mistake {
	value := []rune(t.Value)
	line, column := t.node.Line, t.node.Column-1
	switch {
	case t.node.Style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0:
		line, column = line+1, 0
	case t.node.Style&(yaml.SingleQuotedStyle|yaml.DoubleQuotedStyle) != 0:
		column++
	}
	characters := t.Source.characters(line)
	for i, want := range value {
		if unicode.IsSpace(want) {
			continue
		}
		for column >= len(characters) || characters[column] != want {
			if column++; column < len(characters) {
				continue
			}
			if line, column = line+1, 0; line > t.node.Line+len(value) {
				return t.Source.mistake(t.node.Line, t.node.Column, 1, message) // an escape such as \u4e2d hid it
			}
			characters = t.Source.characters(line)
		}
		if i >= from {
			break
		}
		column++
	}
	return t.Source.mistake(line, column+1, min(to-from, len(characters)-column), message)
}

// CutByComment reports whether YAML took the end of the text's line for a comment.
func (t *Text) CutByComment() bool {
	return t.node.Style == 0 && strings.Contains(t.Source.line(t.node.Line), t.Value+" #")
}
