package suitefile

import (
	"cmp"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"gopkg.in/yaml.v3"

	"github.com/rescore/rescore/rules/internal/suggest"
)

// Case is one task that runs attempt.
type Case struct {
	// ID is the case's position, from 1, where Numbered is set.
	ID, Name, Prompt string
	Numbered         bool
	ShouldTrigger    *bool
	Tags             []string
	Vars             map[string]any
	Rules            []*Rule
}

func (d *decoder) caseKeys(c *Case) []key {
	c.Vars = map[string]any{}
	return []key{
		set("id", &c.ID, d.label),
		set("name", &c.Name, d.label),
		{"prompt", func(node *yaml.Node) { c.Prompt = cmp.Or(d.plain(node), c.Prompt) }},
		{"query", func(node *yaml.Node) { c.Prompt = cmp.Or(c.Prompt, d.plain(node)) }},
		set("should_trigger", &c.ShouldTrigger, d.boolean),
		{"tags", func(node *yaml.Node) {
			d.checkCommas(node)
			for _, tag := range d.texts(node) {
				c.Tags = append(c.Tags, tag.Value)
			}
		}},
		{"vars", func(node *yaml.Node) { d.dataMapping(node, "vars", c.Vars) }},
		set("rules", &c.Rules, d.rules),
	}
}

// cases reads a list in place, or the file that node names.
func (d *decoder) cases(node *yaml.Node) []*Case {
	if node.Kind != yaml.ScalarNode || isNull(node) {
		return d.caseList(node, false)
	}
	before := len(d.suite.Mistakes)
	name := d.source.Resolve(node.Value)
	text, err := d.suite.read(name)
	if err != nil {
		d.fail(node, "%v", err)
		return nil
	}
	file := d.suite.newDecoder(name, text)
	extension := strings.ToLower(filepath.Ext(name))
	if extension == ".csv" || extension == ".tsv" {
		if !utf8.ValidString(text) {
			d.fail(node, "%s is not UTF-8; save it again as \"CSV UTF-8\"", node.Value)
			return nil
		}
		return file.caseTable(text)
	}
	root := file.parse(text)
	if root == nil && len(d.suite.Mistakes) == before {
		d.fail(node, "%s is empty; it must hold a list of cases", node.Value)
	}
	if root == nil {
		return nil
	}
	foreign := extension == ".json"
	if root.Kind != yaml.MappingNode {
		return file.caseList(root, foreign)
	}
	var cases []*Case
	found := false
	file.entries(root, "a file of cases", func(name, value *yaml.Node) {
		switch name.Value {
		case "evals", "cases", "queries":
			cases, found = file.caseList(value, foreign || name.Value == "evals"), true
		case "skill_name":
			d.suite.Skill = cmp.Or(d.suite.Skill, file.label(value))
		}
	})
	if !found {
		file.fail(root, "a file of cases is a list, or a mapping with that list under `cases` or `evals`")
	}
	return cases
}

// caseList reads cases. Those of a foreign file, written for another tool, may have that tool's keys as well.
func (d *decoder) caseList(node *yaml.Node, foreign bool) []*Case {
	var cases []*Case
	lines := map[string]int{}
	for i, item := range d.items(node) {
		c := &Case{}
		keys := d.caseKeys(c)
		if foreign {
			keys = append(keys, set("eval_id", &c.ID, d.label), set("eval_name", &c.Name, d.label))
			keys = append(keys, foreignKeys(item, keys)...)
		}
		if !d.mapping(item, "a case", keys) {
			continue
		}
		if c.ID == "" && c.Name == "" && c.Prompt == "" {
			d.fail(item, "this case has no id, name or prompt, so no run could find it")
		}
		if c.ID == "" {
			c.ID, c.Numbered = strconv.Itoa(i+1), true
		}
		if line, twice := lines[c.ID]; twice {
			d.fail(item, "there is already a case %s, on line %d; give each its own id", c.ID, line)
		}
		lines[c.ID] = item.Line
		cases = append(cases, c)
	}
	return cases
}

// foreignKeys passes over the keys that rescore has no use for, except what looks like a slip for one that matters.
func foreignKeys(item *yaml.Node, known []key) []key {
	var keys []key
	for pair := range slices.Chunk(item.Content, 2) {
		name := pair[0].Value
		if near := suggest.Nearest(name, []string{"should_trigger"}); near == "" && !slices.Contains(namesOf(known), name) {
			keys = append(keys, key{name, func(*yaml.Node) {}})
		}
	}
	return keys
}

// addCases puts a file's cases after the included ones, or in place of those with the same ids.
func (d *decoder) addCases(cases []*Case) {
	index := map[string]int{}
	for i, c := range d.suite.Cases {
		index[c.ID] = i
	}
	included := len(d.suite.Cases)
	for i, c := range cases {
		if c.Numbered {
			c.ID = strconv.Itoa(included + i + 1)
		}
		if at, overrides := index[c.ID]; overrides {
			d.suite.Cases[at] = c
		} else {
			d.suite.Cases = append(d.suite.Cases, c)
		}
	}
}
