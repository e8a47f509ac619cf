package reports

import (
	"cmp"
	"slices"

	"github.com/rescore/rescore/engine"
	"github.com/rescore/rescore/internal/wording"
	"github.com/rescore/rescore/reports/internal/doc"
	"github.com/rescore/rescore/rules"
)

// caseRuleRows is how many rules that are limited to some cases get a row of their own, unless all are asked for.
const caseRuleRows = 30

// byRule has a row for each rule. The rules that it folds share one row in each group.
func (s *sheet) byRule() doc.Table {
	table := doc.Table{Columns: append([]doc.Column{{Title: "rule"}}, s.armColumns()...)}
	tallies := make([][]engine.Tally, len(s.arms))
	for i, arm := range s.arms {
		tallies[i] = s.results.Tallies(arm.Runs)
	}
	addRow := func(name doc.Text, indexes ...int) {
		row := []doc.Text{name}
		for n, arm := range s.arms {
			var sum ruleSum
			for _, i := range indexes {
				sum.add(&s.results.Rules[i], tallies[n][i])
			}
			row = append(row, s.sumCell(sum, arm.Runs))
		}
		table.Rows = append(table.Rows, row)
	}
	groups, folded := ruleGroups(s.results.Rules), s.foldedRules()
	var ofFoldedGroups []int
	for _, group := range groups {
		shown := slices.DeleteFunc(slices.Clone(group.rules), func(i int) bool { return folded[i] })
		if len(shown) == 0 {
			ofFoldedGroups = append(ofFoldedGroups, group.rules...)
			continue
		}
		indent := ""
		if len(groups) > 1 {
			table.Rows, indent = append(table.Rows, []doc.Text{doc.Strong.Text(group.name)}), "  "
		}
		for _, i := range shown {
			addRow(append(doc.Plain.Text(indent+s.results.Rules[i].Name), ruleTraits(&s.results.Rules[i])...), i)
		}
		if rest := slices.DeleteFunc(group.rules, func(i int) bool { return !folded[i] }); len(rest) > 0 {
			addRow(doc.Dim.Text(indent+wording.Count(len(rest), "other case rule")), rest...)
		}
	}
	if len(ofFoldedGroups) > 0 {
		addRow(doc.Dim.Text(wording.Count(len(ofFoldedGroups), "other case rule")), ofFoldedGroups...)
	}
	if s.folded = len(folded); len(groups) > 0 {
		table.Rows = append(table.Rows, s.totalRow())
	}
	return table
}

// foldedRules chooses the rules that get no row of their own. Where many rules are limited to some cases, only the
// first few that failed or were unknown in an arm that gates keep one.
func (s *sheet) foldedRules() map[int]bool {
	var limited []int
	for i := range s.results.Rules {
		if engine.IsLimited(&s.results.Rules[i]) {
			limited = append(limited, i)
		}
	}
	if s.all || len(limited) <= caseRuleRows {
		return nil
	}
	tallies := s.results.Tallies(slices.DeleteFunc(slices.Clone(s.runs), func(run *engine.Run) bool { return s.results.Arms.IsBaseline(run.Arm) }))
	urgency := func(i int) int {
		switch gates := s.results.Rules[i].Gates(); {
		case gates && tallies[i].Fail > 0:
			return 3
		case gates && tallies[i].Unknown > 0:
			return 2
		}
		return min(tallies[i].Fail+tallies[i].Unknown, 1)
	}
	slices.SortStableFunc(limited, func(a, b int) int { return urgency(b) - urgency(a) })
	folded := map[int]bool{}
	for n, i := range limited {
		if n >= caseRuleRows || urgency(i) == 0 {
			folded[i] = true
		}
	}
	return folded
}

// ruleTraits say how a rule differs from one that always gates and counts.
func ruleTraits(rule *rules.Rule) doc.Text {
	var traits doc.Text
	if !rule.Gates() {
		traits = append(traits, doc.Dim.Span(" (warn)"))
	} else if rule.MinPassRate < 1 {
		traits = append(traits, doc.Dim.Span(" (min "+wording.Percent(rule.MinPassRate)+")"))
	}
	if !rule.Scored {
		traits = append(traits, doc.Dim.Span(" (unscored)"))
	}
	return traits
}

// ruleGroup is the indexes of the rules in a group.
type ruleGroup struct {
	name  string
	rules []int
}

// ruleGroups keeps the suite's order.
func ruleGroups(list []rules.Rule) []ruleGroup {
	var groups []ruleGroup
	index := map[string]int{}
	for i := range list {
		name := cmp.Or(list[i].Group, "ungrouped")
		if _, seen := index[name]; !seen {
			index[name] = len(groups)
			groups = append(groups, ruleGroup{name: name})
		}
		groups[index[name]].rules = append(groups[index[name]].rules, i)
	}
	return groups
}
