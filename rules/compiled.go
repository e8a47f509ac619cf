package rules

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/rescore/rescore/internal/lists"
	"github.com/rescore/rescore/internal/suggest"
	"github.com/rescore/rescore/internal/wording"
	"github.com/rescore/rescore/rules/internal/lang"
	"github.com/rescore/rescore/rules/internal/suitefile"
)

// compiledRule is one name in the results. Cases may each give it their own expressions.
type compiledRule struct {
	Rule
	// general is nil for a rule that is written only inside cases.
	general *body
	// byCase holds nil for a case that switches the rule off.
	byCase map[string]*body
	// programs are all those that decide it in any case.
	programs []*lang.Program
}

// body is the expressions of a rule.
type body struct {
	written            *suitefile.Rule
	each               Scope
	guard, when, check *lang.Program
	message            template
	// question is set for a rule with `judge`. A rule with neither that nor a check replays the grade of what it replaces.
	question string
	replaces assertion
	// whenPerItem is set where `when` looks at the turn, call or file, and so cannot be settled for the run.
	whenPerItem bool
	// checkText is on one line.
	checkText string
}

func (r *compiledRule) bodyFor(caseID string) *body {
	if own, overridden := r.byCase[caseID]; overridden {
		return own
	}
	return r.general
}

// compileBody returns nil for a rule that is switched off.
func (c *compiler) compileBody(rule *suitefile.Rule) *body {
	if rule.Enabled != nil && !*rule.Enabled {
		return nil
	}
	b := &body{
		written: rule, each: Scope(cmp.Or(rule.Each.String(), string(EachRun))),
		replaces: newAssertion(rule.Replaces), checkText: wording.OneLine(rule.Check.String()),
	}
	if _, done := c.guards[rule.Guard]; !done {
		c.guards[rule.Guard] = c.typed(rule.Guard, EachRun, lang.TypeBool)
	}
	b.guard, b.when, b.check = c.guards[rule.Guard], c.typed(rule.When, b.each, lang.TypeBool), c.typed(rule.Check, b.each, lang.TypeBool)
	b.whenPerItem = b.when != nil && slices.ContainsFunc(b.when.Uses.Paths, func(path string) bool {
		name, _, _ := strings.Cut(path, ".")
		return name == "turn" || name == "call" || name == "artifact"
	})
	b.message = c.template(rule.Message, b.each)
	if rule.Judge != nil {
		b.question = c.question(rule.Judge)
	}
	if rule.Check == nil && b.each != EachRun {
		c.fail(rule.Each, "a judge or a recorded grade is about a whole run; take `each` out, or give the rule a check")
	}
	return b
}

func describe(b *body) Rule {
	w := b.written
	return Rule{
		Name: w.Name.Value, Severity: Severity(cmp.Or(w.Severity.String(), string(SeverityFail))),
		Group: w.Group.String(), Description: wording.OneLine(w.Description.String()), Each: b.each, When: wording.OneLine(w.When.String()), Check: b.checkText,
		Judge: wording.OneLine(w.Judge.String()), Replaces: w.Replaces,
		Scored: *cmp.Or(w.Scored, new(true)), MinPassRate: *cmp.Or(w.MinPassRate, new(1.0)),
	}
}

func (c *compiler) compileRules(cases caseIndex) []*compiledRule {
	var all []*compiledRule
	byName, general := map[string]*compiledRule{}, map[string]*suitefile.Rule{}
	add := func(written *suitefile.Rule, caseID string) {
		name, b := written.Name.Value, c.compileBody(written)
		rule := byName[name]
		switch {
		case rule == nil && b == nil:
			return
		case rule == nil:
			rule = &compiledRule{Rule: describe(b), byCase: map[string]*body{}}
			rule.Case, byName[name], all = caseID, rule, append(all, rule)
		case b != nil && caseID != "":
			rule.Case = ""
			if own := describe(b); own.Severity != rule.Severity || own.Scored != rule.Scored || own.MinPassRate != rule.MinPassRate {
				c.fail(written.Name, "the rule %s has another severity, scored or min_pass_rate elsewhere; make them the same, or rename this one", name)
			} else if !slices.Equal(own.Replaces, rule.Replaces) || own.Replays() != rule.Replays() {
				c.fail(written.Name, "the rule %s replaces another assertion elsewhere, or only replays its grade in one of the two places; rename this one", name)
			}
		}
		if caseID == "" {
			rule.general, rule.Cases = b, append(rule.Cases, lists.Distinct(written.Cases, cases.resolve)...)
		} else {
			rule.byCase[caseID] = b
		}
	}
	for _, written := range c.suite.Rules {
		general[written.Name.Value] = written
		add(written, "")
	}
	for _, kase := range c.suite.Cases {
		for _, written := range kase.Rules {
			if base := general[written.Name.Value]; base != nil {
				written = written.Over(base)
			}
			add(written, kase.ID)
		}
	}
	if len(c.mistakes) == 0 {
		hasher := hasher{suite: c.suite, cases: sync.OnceValue(func() string { return casesDigest(c.suite.Cases) })}
		for _, rule := range all {
			hasher.rule(rule)
			rule.ByCase = rule.Case == "" && len(rule.byCase) > 0
		}
	}
	return all
}

// keepOnly drops the rules that have none of these names and are in none of these groups.
func (s *Suite) keepOnly(names []string) error {
	if len(names) == 0 {
		return nil
	}
	choices := lists.Map(s.rules, func(rule *compiledRule) string { return rule.Name })
	for _, rule := range s.rules {
		if rule.Group != "" && !slices.Contains(choices, rule.Group) {
			choices = append(choices, rule.Group)
		}
	}
	for _, name := range names {
		if !slices.Contains(choices, name) {
			return fmt.Errorf("the suite has no rule or group %s; %s", name, suggest.Choices(name, choices))
		}
	}
	s.rules = slices.DeleteFunc(s.rules, func(rule *compiledRule) bool {
		return !slices.Contains(names, rule.Name) && !slices.Contains(names, rule.Group)
	})
	return nil
}
