package suitefile

import (
	"errors"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/rescore/rescore/internal/delimited"
	"github.com/rescore/rescore/internal/suggest"
)

// caseColumns gives the key of a case that each usual column heading stands for. Other columns become the case's vars.
var caseColumns = map[string]string{
	"id": "id", "case": "id", "case_id": "id", "eval_id": "id", "编号": "id",
	"name": "name", "eval_name": "name", "名称": "name",
	"prompt": "prompt", "提示词": "prompt", "query": "query", "question": "query", "问题": "query",
	"should_trigger": "should_trigger", "tags": "tags", "标签": "tags",
}

// caseTable reads cases from CSV or TSV. It rewrites each row as a YAML mapping, so that they get the same checks as any other cases.
func (d *decoder) caseTable() []*Case {
	table, err := delimited.Parse(d.source.text)
	if fault, ok := errors.AsType[*delimited.Error](err); ok {
		d.fail(cell("", max(fault.Line, 1)), "%s", fault.Cause)
		return nil
	}
	keys, usable := d.columnKeys(table.Header)
	if !usable {
		return nil
	}
	var list []*yaml.Node
	for _, row := range table.Rows {
		item := &yaml.Node{Kind: yaml.MappingNode, Line: row.Line, Column: 1}
		vars := &yaml.Node{Kind: yaml.MappingNode, Line: row.Line, Column: 1}
		for i, value := range row.Cells {
			value = strings.TrimSpace(value)
			switch name := table.Header.Cells[i]; {
			case value == "" || name == "":
			case keys[i] == "":
				vars.Content = append(vars.Content, cell(name, row.Line), cell(value, row.Line))
			default:
				item.Content = append(item.Content, cell(keys[i], row.Line), caseCell(keys[i], value, row.Line))
			}
		}
		if len(item.Content)+len(vars.Content) > 0 {
			item.Content = append(item.Content, cell("vars", row.Line), vars)
			list = append(list, item)
		}
	}
	return d.caseList(list, false)
}

// columnKeys returns the key of each column, or "" for one that is a var.
func (d *decoder) columnKeys(header delimited.Row) (keys []string, usable bool) {
	before := len(d.suite.Mistakes)
	at := cell("", header.Line)
	for i, name := range header.Cells {
		plain := strings.NewReplacer(" ", "_", "-", "_").Replace(strings.ToLower(name))
		key := caseColumns[plain]
		switch {
		case key != "" && slices.Contains(keys, key), name != "" && slices.Contains(header.Cells[:i], name):
			d.fail(at, "the column %s repeats an earlier one; rename it or take it out", name)
		case key == "" && suggest.Nearest(plain, []string{"should_trigger"}) != "":
			d.fail(at, "a case has no key %s; did you mean should_trigger?", name)
		}
		keys = append(keys, key)
	}
	if !slices.ContainsFunc(keys, func(key string) bool { return key == "id" || key == "name" || key == "prompt" || key == "query" }) {
		d.fail(at, "the first row must name the columns, and one of them must be id, name or prompt")
	}
	return keys, len(d.suite.Mistakes) == before
}

// cell is a value whose type follows from how it is written, as in YAML.
func cell(value string, line int) *yaml.Node {
	return &yaml.Node{Kind: yaml.ScalarNode, Value: value, Line: line, Column: 1}
}

func caseCell(key, value string, line int) *yaml.Node {
	node := cell(value, line)
	node.Tag = "!!str"
	switch key {
	case "tags":
		node.Kind, node.Tag, node.Value = yaml.SequenceNode, "", ""
		for tag := range strings.FieldsFuncSeq(value, func(r rune) bool { return strings.ContainsRune(",;|，；、", r) }) {
			if tag = strings.TrimSpace(tag); tag != "" {
				node.Content = append(node.Content, caseCell("", tag, line))
			}
		}
	case "should_trigger":
		if word, known := map[string]string{"1": "true", "0": "false", "是": "true", "否": "false"}[value]; known {
			node.Value = word
		}
	}
	return node
}
