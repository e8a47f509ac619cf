package suitefile

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/rescore/rescore/internal/suggest"
	"github.com/rescore/rescore/internal/wording"
	"github.com/rescore/rescore/rules/internal/values"
)

// This file reads what is particular to files of cases that were written for other tools.

// queries makes a case of each item of a list that says for them all whether they should trigger.
func (d *decoder) queries(list *yaml.Node, shouldTrigger bool) (cases []*yaml.Node) {
	for _, item := range d.items(list) {
		content := item.Content
		if item.Kind != yaml.MappingNode {
			content = []*yaml.Node{cell("query", item.Line), item}
		}
		if field(item, "should_trigger") == nil {
			content = append(slices.Clip(content), cell("should_trigger", item.Line), cell(strconv.FormatBool(shouldTrigger), item.Line))
		}
		cases = append(cases, &yaml.Node{Kind: yaml.MappingNode, Content: content, Line: item.Line, Column: item.Column})
	}
	return cases
}

// field returns the value of the first of these keys that a mapping has and does not leave empty, or nil.
func field(mapping *yaml.Node, names ...string) *yaml.Node {
	for _, name := range names {
		for key, value := range values.Pairs(mapping) {
			if key.Value == name && !isEmpty(value) {
				return value
			}
		}
	}
	return nil
}

func isEmpty(node *yaml.Node) bool { return isNull(node) || len(node.Content)+len(node.Value) == 0 }

// assertions reads sentences, or mappings that have one. Any other mapping is spelled out, so that none goes missing.
func (d *decoder) assertions(list *yaml.Node) (sentences []string) {
	for _, item := range d.items(list) {
		item = cmp.Or(field(item, "text", "expectation", "assertion", "description", "check", "name"), item)
		if sentence := wording.Key(spelledOut(item)); !isEmpty(item) && sentence != "" {
			sentences = append(sentences, sentence)
		}
	}
	return sentences
}

func spelledOut(node *yaml.Node) string {
	var parts []string
	for i, child := range node.Content {
		if isValue := node.Kind == yaml.MappingNode && i%2 == 1; isValue {
			parts[len(parts)-1] += ": " + spelledOut(child)
		} else {
			parts = append(parts, spelledOut(child))
		}
	}
	return node.Value + strings.Join(parts, ", ")
}

// foreignFiles reads the inputs that another tool lists: paths, or mappings that have one. skill-creator's are relative
// to the skill, which is the folder above its evals.json, though people also write them as relative to that file.
func (d *decoder) foreignFiles(node *yaml.Node, c *Case) {
	for _, item := range d.items(node) {
		path := item.Value
		for key, value := range values.Pairs(item) {
			if key.Value == "path" || path == "" {
				path = value.Value
			}
		}
		c.Files = append(c.Files, path)
	}
	isBeside := func(path string) bool { return exists(d.source.Resolve(path)) }
	if len(c.Files) > 0 && !slices.ContainsFunc(c.Files, isBeside) {
		c.Dir = d.source.Resolve("..")
	}
}

// foreignKeys adds other tools' keys to those of a case. It passes over an item's keys that rescore has no use for, except
// what looks like a slip for one that matters.
func (d *decoder) foreignKeys(c *Case, item *yaml.Node) []key {
	files := func(node *yaml.Node) { d.foreignFiles(node, c) }
	assertions := func(node *yaml.Node) { c.Assertions = append(c.Assertions, d.assertions(node)...) }
	keys := append([]key{
		{"files", files}, {"input_files", files}, {"expectations", assertions}, {"assertions", assertions},
		set("eval_id", &c.ID, d.label), set("eval_name", &c.Name, d.label), set("shouldTrigger", &c.ShouldTrigger, d.boolean),
	}, d.caseKeys(c)...)
	known := namesOf(keys)
	for name := range values.Pairs(item) {
		if !slices.Contains(known, name.Value) && suggest.Nearest(name.Value, []string{"should_trigger"}) == "" {
			keys = append(keys, key{name.Value, func(*yaml.Node) {}})
		}
	}
	return keys
}
