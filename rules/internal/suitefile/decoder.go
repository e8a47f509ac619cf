package suitefile

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/rescore/rescore/internal/lists"
	"github.com/rescore/rescore/internal/suggest"
	"github.com/rescore/rescore/rules/internal/lang"
	"github.com/rescore/rescore/rules/internal/values"
)

const (
	quoteAdvice = "put the whole expression in single quotes, or on its own line after `|`"
	// oddSpaces come from web pages and Chinese input methods. YAML takes them for letters.
	oddSpaces      = "\u00a0\u3000"
	oddSpaceAdvice = "; this line has a no-break or full-width space, where YAML needs a plain one"
)

// decoder reads the nodes of one file, and carries on past each mistake.
type decoder struct {
	source *Source
	suite  *Suite
	// These are what a suite file says of rules, which can only be merged once all of it is read.
	guard    *Text
	ownRules []*Rule
	ownCases []*Case
}

// key is one key that a mapping may have.
type key struct {
	name string
	read func(*yaml.Node)
}

func (d *decoder) fail(node *yaml.Node, format string, args ...any) {
	width := len([]rune(node.Value))
	if node.Style&(yaml.SingleQuotedStyle|yaml.DoubleQuotedStyle) != 0 {
		width += 2
	}
	d.suite.Mistakes = append(d.suite.Mistakes, d.source.mistake(node.Line, node.Column, width, fmt.Sprintf(format, args...)))
}

func (d *decoder) failWith(err error) {
	cause, ok := errors.AsType[*values.NodeError](err)
	if !ok {
		cause = &values.NodeError{Message: err.Error()}
	}
	message, line := cause.Message, d.source.line(cause.Line)
	name, value, _ := strings.Cut(strings.TrimLeft(line, " -"), ":")
	switch {
	case strings.HasPrefix(line, "```"):
		message += "; take out the Markdown fence"
	case strings.HasPrefix(strings.TrimSpace(d.source.line(1)), "//") || strings.HasPrefix(strings.TrimSpace(line), "//"):
		message += "; // starts no comment in JSON or YAML"
	case strings.HasPrefix(strings.TrimLeft(line, " -"), "\t"):
		message += "; indent with spaces, not tabs"
	case strings.ContainsAny(line, oddSpaces):
		message += oddSpaceAdvice
	case strings.HasPrefix(message, "unknown anchor"):
		message += "; put text that starts with * in quotes"
	case strings.HasPrefix(message, "mapping values are not allowed") && !strings.Contains(value+" ", ": "):
		message += "; check the indentation, and that the line before has its colon"
	case name == "check" || name == "when":
		message += "; check the indentation, or " + quoteAdvice
	case strings.Contains(name, "："):
		message += "; end a key with an ASCII colon and a space, not ："
	}
	d.suite.Mistakes = append(d.suite.Mistakes, d.source.mistake(max(cause.Line, 1), max(cause.Column, 1), 1, message))
}

func isNull(node *yaml.Node) bool { return node.Kind == yaml.ScalarNode && node.ShortTag() == "!!null" }

// entries visits a mapping's pairs. Nothing at all is an empty mapping.
func (d *decoder) entries(node *yaml.Node, what string, visit func(name, value *yaml.Node)) bool {
	if node.Kind != yaml.MappingNode && !isNull(node) {
		d.fail(node, "%s must be a mapping of `key: value`, with an ASCII colon and a space", what)
	}
	seen := map[string]int{}
	for name, value := range values.Pairs(node) {
		switch line, twice := seen[name.Value]; {
		case values.IsMerge(name):
			d.entries(value, what, visit) // which is nothing, or a mistake
		case twice:
			d.fail(name, "%s is set twice; the first is on line %d", name.Value, line)
		default:
			seen[name.Value] = name.Line
			visit(name, value)
		}
	}
	return node.Kind == yaml.MappingNode
}

// mapping reads a mapping with fixed keys.
func (d *decoder) mapping(node *yaml.Node, what string, keys []key) bool {
	return d.entries(node, what, func(name, value *yaml.Node) {
		if i := slices.IndexFunc(keys, func(k key) bool { return k.name == name.Value }); i >= 0 {
			keys[i].read(value)
		} else if strings.ContainsAny(name.Value, oddSpaces) {
			d.fail(name, "%s has no key %s%s", what, name.Value, oddSpaceAdvice)
		} else {
			d.fail(name, "%s has no key %s; %s", what, name.Value, suggest.Choices(name.Value, namesOf(keys)))
		}
	})
}

func namesOf(keys []key) []string { return lists.Map(keys, func(k key) string { return k.name }) }

// items returns a list's nodes. One value stands for a list of it, and nothing for an empty list.
func (d *decoder) items(node *yaml.Node) []*yaml.Node {
	switch {
	case isNull(node):
		return nil
	case node.Kind == yaml.SequenceNode:
		return node.Content
	}
	return []*yaml.Node{node}
}

// written returns a node's text and its place, and checks nothing.
func (d *decoder) written(node *yaml.Node) *Text {
	return &Text{Value: node.Value, Source: d.source, node: node}
}

// text returns a scalar as it was written, whatever type YAML would give it. It is nil for nothing.
func (d *decoder) text(node *yaml.Node) *Text {
	if node.Kind != yaml.ScalarNode {
		d.fail(node, "this must be text; if it starts with [ or {, or holds a colon and a space, put it in quotes")
		return nil
	}
	if isNull(node) {
		return nil
	}
	return d.written(node)
}

func (d *decoder) texts(node *yaml.Node) []*Text {
	var all []*Text
	for _, item := range d.items(node) {
		if text := d.text(item); text != nil {
			all = append(all, text)
		}
	}
	return all
}

// expression is text that YAML has left as it was written. After a mistake it returns a stand-in that causes no other.
func (d *decoder) expression(node *yaml.Node) *Text {
	written := d.source.characters(node.Line)
	switch {
	case node.Kind != yaml.ScalarNode:
		d.fail(node, "YAML reads this as a list or a mapping, not as an expression; %s", quoteAdvice)
	case 0 < node.Column && node.Column <= len(written) && written[node.Column-1] == '!':
		d.suite.Mistakes = append(d.suite.Mistakes, d.source.mistake(node.Line, node.Column, 1,
			"YAML takes a leading ! for a tag and drops it; write `not`, or "+quoteAdvice))
	case strings.TrimSpace(node.Value) == "":
		d.fail(node, "the expression is empty")
	default:
		return d.written(node)
	}
	return &Text{Value: "nil", Source: d.source, node: node}
}

func (d *decoder) choice(node *yaml.Node, what string, choices ...string) *Text {
	text := d.text(node)
	if text != nil && !slices.Contains(choices, text.Value) {
		d.fail(node, "%s cannot be %s; %s", what, text.Value, suggest.Choices(text.Value, choices))
		return nil
	}
	return text
}

func (d *decoder) boolean(node *yaml.Node) *bool {
	switch strings.ToLower(node.Value) {
	case "true", "yes", "on":
		return new(true)
	case "false", "no", "off":
		return new(false)
	}
	if !isNull(node) {
		d.fail(node, "this must be true or false")
	}
	return nil
}

// number is NaN after a mistake, which no test of its range then reports again.
func (d *decoder) number(node *yaml.Node) float64 {
	if number, ok := lang.Number(d.data(node)); ok {
		return number
	}
	d.fail(node, "this must be a number")
	return math.NaN()
}

func (d *decoder) data(node *yaml.Node) any {
	value, err := values.FromNode(node)
	if err != nil {
		d.failWith(err)
	}
	return value
}

func set[T any](name string, target *T, read func(*yaml.Node) T) key {
	return key{name, func(node *yaml.Node) { *target = read(node) }}
}

// into is the key of a mapping whose entries are added to a map, in place of those with the same names.
func into[T any](d *decoder, name string, target map[string]T, read func(name, value *yaml.Node) T) key {
	return key{name, func(node *yaml.Node) {
		d.entries(node, name, func(name, value *yaml.Node) { target[name.Value] = read(name, value) })
	}}
}

func (d *decoder) plain(node *yaml.Node) string { return d.text(node).String() }

func (d *decoder) plainList(node *yaml.Node) []string {
	var all []string
	for _, text := range d.texts(node) {
		all = append(all, text.Value)
	}
	return all
}

// label is a name that is compared with those in recordings, where space around it would only keep it from matching.
func (d *decoder) label(node *yaml.Node) string { return strings.TrimSpace(d.plain(node)) }
