package suitefile

import (
	"cmp"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/rescore/rescore/internal/lists"
	"github.com/rescore/rescore/internal/suggest"
	"github.com/rescore/rescore/rules/internal/lang"
)

// Rule is a rule as written. A nil field is a key that was not set.
type Rule struct {
	Name, Description, Group, Each, Severity, Message *Text
	// Guard is the `when` of the file that says how the rule is decided.
	Guard, When, Check *Text
	// Judge is an assertion for a model to decide, in place of Check.
	Judge *Text
	// Replaces are the wordings of a recorded assertion. A rule with neither Check nor Judge replays its grade.
	Replaces []string
	// Cases are the only cases to which the rule applies. Nil means all of them.
	Cases           []*Text
	Enabled, Scored *bool
	MinPassRate     *float64
	Examples        []*Example
}

// Over returns base with the keys that r sets in place of its own.
func (r *Rule) Over(base *Rule) *Rule {
	merged := &Rule{
		Name: r.Name, Description: cmp.Or(r.Description, base.Description), Group: cmp.Or(r.Group, base.Group),
		Each: cmp.Or(r.Each, base.Each), Severity: cmp.Or(r.Severity, base.Severity), Message: cmp.Or(r.Message, base.Message),
		Guard: base.Guard, When: cmp.Or(r.When, base.When), Check: base.Check, Judge: base.Judge,
		Replaces: r.Replaces, Cases: r.Cases,
		Enabled: cmp.Or(r.Enabled, base.Enabled), Scored: cmp.Or(r.Scored, base.Scored),
		MinPassRate: cmp.Or(r.MinPassRate, base.MinPassRate), Examples: r.Examples,
	}
	decides := r.Check != nil || r.Judge != nil
	if decides {
		merged.Guard, merged.Check, merged.Judge = r.Guard, r.Check, r.Judge
	}
	if r.Replaces == nil {
		merged.Replaces = base.Replaces
	}
	if r.Cases == nil {
		merged.Cases = base.Cases
	}
	// Examples of the old expressions say nothing about new ones.
	if r.Examples == nil && !decides && r.When == nil {
		merged.Examples = base.Examples
	}
	return merged
}

func (d *decoder) ruleKeys(r *Rule) []key {
	return []key{
		set("name", &r.Name, d.text),
		set("description", &r.Description, d.text),
		set("group", &r.Group, d.text),
		{"each", func(node *yaml.Node) {
			if r.Each = d.choice(node, "each", "run", "turn", "call", "artifact"); r.Each == nil && !isNull(node) {
				r.Each = &Text{Value: lang.AnyScope, Source: d.source, node: node}
			}
		}},
		set("when", &r.When, d.expression),
		set("check", &r.Check, d.expression),
		set("judge", &r.Judge, d.assertion),
		set("replaces", &r.Replaces, d.wordings),
		{"cases", func(node *yaml.Node) {
			d.checkCommas(node)
			if r.Cases = d.texts(node); len(d.items(node)) == 0 {
				d.fail(node, "this list of cases is empty; name a case, or switch the rule off with `enabled: false`")
			}
		}},
		set("message", &r.Message, d.text),
		{"severity", func(node *yaml.Node) { r.Severity = d.choice(node, "severity", "fail", "warn") }},
		set("enabled", &r.Enabled, d.boolean),
		set("scored", &r.Scored, d.boolean),
		{"min_pass_rate", func(node *yaml.Node) {
			if r.MinPassRate = new(d.number(node)); *r.MinPassRate < 0 || *r.MinPassRate > 1 {
				d.fail(node, "min_pass_rate is a share from 0 to 1, such as 0.8")
			}
		}},
		set("examples", &r.Examples, d.examples),
	}
}

// assertion reads the sentence of `judge` or `replaces`.
func (d *decoder) assertion(node *yaml.Node) *Text {
	saysNothing := isNull(node) || strings.TrimSpace(node.Value) == "" || node.ShortTag() == "!!bool"
	if node.Kind == yaml.ScalarNode && saysNothing {
		d.fail(node, "this must be the assertion itself, such as \"Sets a stop loss\"")
		return d.written(node)
	}
	return d.text(node)
}

func (d *decoder) wordings(node *yaml.Node) []string {
	items := d.items(node)
	if len(items) == 0 {
		items = []*yaml.Node{{Kind: yaml.ScalarNode, Line: node.Line, Column: node.Column}} // which is no assertion
	}
	return lists.Map(items, func(item *yaml.Node) string { return strings.TrimSpace(d.assertion(item).String()) })
}

func (d *decoder) rules(node *yaml.Node) []*Rule {
	if node.Kind == yaml.MappingNode {
		d.fail(node, "rules must be a list: start each rule with `- name:`")
		return nil
	}
	var rules []*Rule
	lines := map[string]int{}
	for _, item := range d.items(node) {
		rule := &Rule{}
		if !d.mapping(item, "a rule", d.ruleKeys(rule)) {
			continue
		}
		if rule.Name.String() == "" {
			d.fail(item, "this rule has no name")
			rule.Name = &Text{Source: d.source, node: item}
		} else if line, twice := lines[rule.Name.Value]; twice {
			d.fail(rule.Name.node, "there is already a rule %s, on line %d; give each its own name", rule.Name.Value, line)
		}
		if rule.Check != nil && rule.Judge != nil {
			d.fail(rule.Judge.node, "a rule has either a check or a judge; take one out, or make two rules")
		}
		lines[rule.Name.Value] = rule.Name.node.Line
		rules = append(rules, rule)
	}
	return rules
}

// addRules puts a file's rules after the included ones, or over those with the same names.
func (d *decoder) addRules() {
	s := d.suite
	included := len(s.Rules)
	index := map[string]int{}
	for i, rule := range s.Rules {
		index[rule.Name.Value] = i
	}
	for _, rule := range d.ownRules {
		rule.Guard = d.guard
		if i, known := index[rule.Name.Value]; known && i < included {
			s.Rules[i] = rule.Over(s.Rules[i])
		} else if d.standsAlone(rule, s.Rules[:included]) {
			index[rule.Name.Value], s.Rules = len(s.Rules), append(s.Rules, rule)
		}
	}
	for _, c := range d.ownCases {
		c.Rules = slices.DeleteFunc(c.Rules, func(rule *Rule) bool {
			if len(rule.Cases) > 0 {
				d.fail(rule.Cases[0].node, "a rule inside a case applies to that case alone; take `cases` out, or move the rule to the suite's rules")
			}
			rule.Guard = d.guard
			_, overrides := index[rule.Name.Value]
			return !overrides && !d.standsAlone(rule, s.Rules)
		})
	}
	d.addCases(d.ownCases)
}

// standsAlone reports whether a rule that overrides no other says how it is decided, and adds a mistake if not.
func (d *decoder) standsAlone(rule *Rule, others []*Rule) bool {
	if rule.Check != nil || rule.Judge != nil || rule.Replaces != nil {
		return true
	}
	mistake := rule.Name.Mistake("the rule %s has no check", rule.Name.Value)
	if names := lists.Map(others, func(other *Rule) string { return other.Name.Value }); len(names) > 0 {
		mistake.Message += ", and overrides no other; " + suggest.Choices(rule.Name.Value, names)
	}
	d.suite.Mistakes = append(d.suite.Mistakes, mistake)
	return false
}
