package suitefile

import (
	"cmp"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"gopkg.in/yaml.v3"

	"github.com/rescore/rescore/internal/lists"
	"github.com/rescore/rescore/rules/internal/values"
)

// CaseInfo describes a case of a suite.
type CaseInfo struct {
	ID            string   `json:"id"`
	Prompt        string   `json:"prompt,omitempty"`
	ShouldTrigger *bool    `json:"should_trigger,omitempty"`
	Tags          []string `json:"tags,omitempty"`
	// Then are the user's later messages. They are not saved with results, and neither are the fields below.
	Then []string `json:"-"`
	// Name is another label for the case, and Assertions are those that its evals.json lists.
	Name       string   `json:"-"`
	Assertions []string `json:"-"`
	// Files are the inputs that a run starts with, as written. They are relative to Dir, which is usable from the working folder.
	Files []string `json:"-"`
	Dir   string   `json:"-"`
	// TriggerOnly is set for a case that asks only whether the skill loads, and so needs no baseline.
	TriggerOnly bool `json:"-"`
}

// Case is one task that runs attempt.
type Case struct {
	CaseInfo
	// Numbered is set where ID is the case's position, from 1.
	Numbered bool
	Vars     map[string]any
	Rules    []*Rule
}

func (d *decoder) caseKeys(c *Case) []key {
	c.Vars = map[string]any{}
	return []key{
		set("id", &c.ID, d.label),
		set("name", &c.Name, d.label),
		{"prompt", func(node *yaml.Node) { c.Prompt = cmp.Or(d.plain(node), c.Prompt) }},
		{"query", func(node *yaml.Node) { c.Prompt = cmp.Or(c.Prompt, d.plain(node)) }},
		set("then", &c.Then, d.plainList),
		set("files", &c.Files, d.plainList),
		set("should_trigger", &c.ShouldTrigger, d.boolean),
		{"tags", func(node *yaml.Node) {
			d.checkCommas(node)
			c.Tags = d.plainList(node)
		}},
		into(d, "vars", c.Vars, d.variable),
		set("rules", &c.Rules, d.rules),
	}
}

// cases reads a list of cases and of files that hold cases. Those written in place come first.
func (d *decoder) cases(node *yaml.Node) []*Case {
	isFile := func(item *yaml.Node) bool { return item.Kind == yaml.ScalarNode && !isNull(item) }
	files, inPlace := lists.Where(d.items(node), isFile), lists.Without(d.items(node), isFile)
	if len(files) == 1 && len(inPlace) == 0 {
		return d.caseFile(files[0])
	}
	cases := d.caseList(inPlace, false)
	taken := lists.Set(cases, func(c *Case) string { return c.ID })
	for _, file := range files {
		// A position counts within its own file, so that a case added to one file renames none in another.
		base := filepath.Base(d.source.Resolve(file.Value))
		for _, c := range d.caseFile(file) {
			if c.Numbered || taken[c.ID] {
				c.ID, c.Numbered = strings.TrimSuffix(base, filepath.Ext(base))+"-"+c.ID, false
			}
			if taken[c.ID] {
				d.fail(file, "there is already a case %s; give each its own id, or rename this file", c.ID)
			}
			taken[c.ID], cases = true, append(cases, c)
		}
	}
	return cases
}

// caseFile reads the file of cases that node names.
func (d *decoder) caseFile(node *yaml.Node) []*Case {
	file, err := d.suite.read(d.source.Resolve(node.Value))
	if err != nil {
		d.fail(node, "%v", err)
		return nil
	}
	extension := strings.ToLower(filepath.Ext(file.source.Name))
	if extension == ".csv" || extension == ".tsv" {
		if !utf8.ValidString(file.source.text) {
			d.fail(node, "%s is not UTF-8; save it again as \"CSV UTF-8\"", node.Value)
			return nil
		}
		return file.caseTable()
	}
	switch root, err := values.ParseNode(file.source.text); {
	case err != nil:
		file.failWith(err)
	case root == nil:
		d.fail(node, "%s is empty; it must hold a list of cases", node.Value)
	case root.Kind == yaml.MappingNode:
		return file.casesUnderKeys(root, extension == ".json")
	default:
		return file.caseList(file.items(root), extension == ".json")
	}
	return nil
}

func (d *decoder) casesUnderKeys(root *yaml.Node, foreign bool) []*Case {
	var list, otherList *yaml.Node
	var queries []*yaml.Node
	d.entries(root, "a file of cases", func(name, value *yaml.Node) {
		switch name.Value {
		case "evals", "cases", "queries":
			list, foreign = value, foreign || name.Value == "evals"
		case "should_trigger", "should_not_trigger":
			queries = append(queries, d.queries(value, name.Value == "should_trigger")...)
		case "skill_name":
			d.suite.Skill = cmp.Or(d.suite.Skill, d.label(value))
		default:
			if value.Kind == yaml.SequenceNode && len(value.Content) > 0 && field(value.Content[0], "prompt", "query") != nil {
				otherList = cmp.Or(otherList, value)
			}
		}
	})
	if list == nil && queries == nil && foreign {
		list = otherList
	}
	if list == nil && queries == nil {
		d.fail(root, "a file of cases is a list, or a mapping with that list under `cases` or `evals`")
		return nil
	}
	if list != nil {
		queries = slices.Concat(d.items(list), queries)
	}
	return d.caseList(queries, foreign)
}

// caseList reads cases. Those of a foreign file, written for another tool, may have that tool's keys as well.
func (d *decoder) caseList(items []*yaml.Node, foreign bool) []*Case {
	var cases []*Case
	lines := map[string]int{}
	for i, item := range items {
		c := &Case{CaseInfo: CaseInfo{Dir: d.source.Resolve(".")}}
		keys := d.caseKeys(c)
		if foreign {
			keys = d.foreignKeys(c, item)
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
		lines[c.ID], c.TriggerOnly = item.Line, onlyTestsTriggering(c, item, foreign)
		cases = append(cases, c)
	}
	return cases
}

// onlyTestsTriggering recognises an entry of a trigger list. A suite's own case with a prompt that should trigger is
// none, since the suite's rules are there to check its work.
func onlyTestsTriggering(c *Case, item *yaml.Node, foreign bool) bool {
	if c.ShouldTrigger == nil || len(c.Rules)+len(c.Then)+len(c.Assertions) > 0 || field(item, "expected_output") != nil {
		return false
	}
	return foreign || !*c.ShouldTrigger || field(item, "query") != nil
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
