package reports

import (
	"cmp"
	"slices"

	"github.com/rescore/rescore/cmd/rescore/internal/reports/doc"
	"github.com/rescore/rescore/engine"
	"github.com/rescore/rescore/internal/lists"
	"github.com/rescore/rescore/internal/wording"
	"github.com/rescore/rescore/rules"
)

// caseRuleRows is how many rows the rules that are limited to some cases get, unless all are asked for.
const caseRuleRows = 30

// upTo lists the numbers from 0 that are under n.
func upTo(n int) []int {
	numbers := make([]int, n)
	for i := range numbers {
		numbers[i] = i
	}
	return numbers
}

// onlyCase is the one case to which a rule is limited, or empty.
func onlyCase(rule *rules.Rule) string {
	if len(rule.Cases) == 1 {
		return rule.Cases[0]
	}
	return rule.Case
}

func (c *checkReport) groupOf(rule int) string { return cmp.Or(c.Rules[rule].Group, "ungrouped") }

// ruleRows puts the rules at some indexes in rows. The rules of one case share a row, unless all are asked for.
func (c *checkReport) ruleRows(indexes []int) [][]int {
	type key struct{ ofCase, rule string }
	return lists.Group(indexes, func(i int) key {
		if name := onlyCase(&c.Rules[i]); name != "" && !c.showsAll() {
			return key{ofCase: name}
		}
		return key{rule: c.Rules[i].Name}
	})
}

// mayBeLeftOut reports a row of rules that are limited to some cases, unless all is asked for.
func (c *checkReport) mayBeLeftOut(row []int) bool {
	return !c.showsAll() && engine.IsLimited(&c.Rules[row[0]])
}

// byRule has a row for each rule, except that the rules of one case share theirs.
func (s sheet) byRule() {
	groups := lists.Group(upTo(len(s.Rules)), s.groupOf)
	rows, rest := s.rowsThatFit(slices.Concat(lists.Map(groups, s.ruleRows)...))
	parts := append(slices.Clip(rows), rest)
	columns := lists.Map(s.arms, func(arm engine.Group) []doc.Text { return s.sumCells(arm.Runs, len(parts), partOf(parts)) })
	table := s.Table("rule").Words(s.armTitles()...)
	addRow := func(n int, name doc.Text) {
		cells := lists.Map(columns, func(column []doc.Text) doc.Text { return column[n] })
		table.Row(slices.Insert(cells, 0, name)...)
	}
	labels := map[string]string{} // Findings name a case as its runs do.
	for _, run := range s.runs {
		labels[run.SuiteCase] = run.Case
	}
	heading, indent := "", ""
	for n, row := range rows {
		if group := s.groupOf(row[0]); len(groups) > 1 && group != heading {
			heading, indent = group, "  "
			table.Row(doc.Strong.Text(heading))
		}
		if rule := &s.Rules[row[0]]; len(row) == 1 {
			addRow(n, doc.Text{doc.Plain.Span(indent + rule.Name), doc.Dim.Span(ruleTraits(rule))})
		} else {
			name := cmp.Or(labels[onlyCase(rule)], onlyCase(rule))
			addRow(n, doc.Text{doc.Plain.Span(indent + "case " + name), doc.Dim.Spanf(" (%d rules)", len(row))})
		}
	}
	if len(rest) > 0 {
		addRow(len(rows), doc.Dim.Text(wording.Count(len(rest), "other case rule")+", none worse"))
	}
	if len(s.Rules) > 0 {
		s.addTotal(table)
	}
	shared := lists.Where(parts, func(part []int) bool { return len(part) > 1 })
	s.addCount(len(slices.Concat(shared...)), "rule", "%s of particular cases share rows. --findings all gives each its own.")
}

// The ranks of a rule, from the one that matters most.
const (
	withGatingFailure = iota
	withGatingUnknown
	withWarning
	allFine
)

func rankOf(rule *rules.Rule, tally engine.Tally) int {
	switch {
	case rule.Gates() && tally.Fail > 0:
		return withGatingFailure
	case rule.Gates() && tally.Unknown > 0:
		return withGatingUnknown
	case tally.Fail+tally.Unknown > 0:
		return withWarning
	}
	return allFine
}

// rowsThatFit also returns the rules that there is no room for. Where many rows are limited to some cases, only the first
// few that failed or were unknown in an arm that gates stay.
func (s sheet) rowsThatFit(rows [][]int) (kept [][]int, rest []int) {
	limited := lists.Where(rows, s.mayBeLeftOut)
	if len(limited) <= caseRuleRows {
		return rows, nil
	}
	tallies := s.Tallies(lists.Without(s.runs, s.InBaseline))
	rank := func(row []int) int {
		return slices.Min(lists.Map(row, func(i int) int { return rankOf(&s.Rules[i], tallies[i]) }))
	}
	troubled := lists.Where(limited, func(row []int) bool { return rank(row) != allFine })
	urgent := lists.Set(mostUrgent(troubled, caseRuleRows, rank), func(row []int) int { return row[0] })
	stays := func(row []int) bool { return !s.mayBeLeftOut(row) || urgent[row[0]] }
	return lists.Where(rows, stays), slices.Concat(lists.Without(rows, stays)...)
}

// ruleTraits say how a rule differs from one that always gates and counts.
func ruleTraits(rule *rules.Rule) (traits string) {
	if !rule.Gates() {
		traits = " (warn)"
	} else if rule.MinPassRate < 1 {
		traits = " (min " + wording.Percent(rule.MinPassRate) + ")"
	}
	if !rule.Scored {
		traits += " (unscored)"
	}
	return traits
}

// partOf gives, for each rule, the index of the part that holds it.
func partOf(parts [][]int) []int {
	index := make([]int, len(slices.Concat(parts...)))
	for n, part := range parts {
		for _, rule := range part {
			index[rule] = n
		}
	}
	return index
}

// sumCells adds up the verdicts of one arm's runs, in a cell for each part of the rules. A cell is red only for failures
// that could gate.
func (s sheet) sumCells(runs []*engine.Run, parts int, partOf []int) []doc.Text {
	sums, tones := make([]engine.Tally, parts), slices.Repeat([]doc.Tone{doc.Warn}, parts)
	for _, run := range runs {
		for i, verdict := range run.EachVerdict() {
			sums[partOf[i]].Add(verdict.Status)
			if verdict.Status == rules.Fail && s.Rules[i].Gates() {
				tones[partOf[i]] = doc.Bad
			}
		}
	}
	return lists.Map(upTo(parts), func(n int) doc.Text { return tallyCell(sums[n], s.failingTone(runs[0], tones[n])) })
}
