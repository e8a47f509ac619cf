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

func (c *checkReport) ruleRows() [][]int {
	return lists.Group(upTo(len(c.Rules)), func(i int) [3]string {
		if name := onlyCase(&c.Rules[i]); name != "" && !c.showsAll() {
			return [3]string{c.groupOf(i), name}
		}
		return [3]string{2: c.Rules[i].Name}
	})
}

// byRule has a row for each rule, except that the rules of one case share theirs.
func (s sheet) byRule() {
	rows, rest := s.rowsThatFit()
	groups := lists.Group(rows, func(row []int) string { return s.groupOf(row[0]) })
	rows = append(slices.Concat(groups...), rest)
	cells := lists.Map(s.arms, func(arm engine.Group) []doc.Text { return s.sumCells(arm.Runs, len(rows), partOf(rows)) })
	table, added, folded := s.Table("rule").Words(s.armTitles()...), 0, 0
	addRow := func(name ...doc.Span) {
		table.Row(append([]doc.Text{name}, lists.Map(cells, func(column []doc.Text) doc.Text { return column[added] })...)...)
		if len(rows[added]) > 1 {
			folded += len(rows[added])
		}
		added++
	}
	labels := map[string]string{} // Findings name a case as its runs do.
	for _, run := range s.runs {
		labels[run.SuiteCase] = run.Case
	}
	indent := ""
	for _, group := range groups {
		if len(groups) > 1 {
			indent = "  "
			table.Row(doc.Strong.Text(s.groupOf(group[0][0])))
		}
		for _, row := range group {
			if rule := &s.Rules[row[0]]; len(row) == 1 {
				addRow(doc.Plain.Span(indent+rule.Name), doc.Dim.Span(ruleTraits(rule)))
			} else {
				addRow(doc.Plain.Span(indent+"case "+cmp.Or(labels[onlyCase(rule)], onlyCase(rule))), doc.Dim.Spanf(" (%d rules)", len(row)))
			}
		}
	}
	if len(rest) > 0 {
		addRow(doc.Dim.Span(wording.Count(len(rest), "other case rule") + ", none worse"))
	}
	if added > 0 {
		s.addTotal(table)
	}
	s.addCount(folded, "rule", "%s of particular cases share rows. --findings all gives each its own.")
}

// The ranks of a row, from the one that matters most.
const (
	ofEveryCase = iota
	withGatingFailure
	withGatingUnknown
	withWarning
	allFine
)

// ranker ranks rows by how their rules did on some runs, outside baseline arms. Where all is asked for, they tie.
func (c *checkReport) ranker(runs []*engine.Run) func(row []int) int {
	tallies := c.Tallies(lists.Without(runs, c.InBaseline))
	rankOfRule := func(i int) int {
		switch gates := c.Rules[i].Gates(); {
		case !engine.IsLimited(&c.Rules[i]), c.showsAll():
			return ofEveryCase
		case gates && tallies[i].Fail > 0:
			return withGatingFailure
		case gates && tallies[i].Unknown > 0:
			return withGatingUnknown
		case tallies[i].Fail+tallies[i].Unknown > 0:
			return withWarning
		}
		return allFine
	}
	return func(row []int) int { return slices.Min(lists.Map(row, rankOfRule)) }
}

// rowsThatFit also returns the rules that there is no room for. Where many rows are limited to some cases, only the first
// few that failed or were unknown in an arm that gates stay.
func (s sheet) rowsThatFit() (rows [][]int, rest []int) {
	rank := s.ranker(s.runs)
	limited := lists.Where(s.rows, func(row []int) bool { return rank(row) != ofEveryCase })
	if len(limited) <= caseRuleRows {
		return s.rows, nil
	}
	urgent := lists.Set(mostUrgent(limited, caseRuleRows, rank), func(row []int) int { return row[0] })
	stays := func(row []int) bool { return rank(row) == ofEveryCase || urgent[row[0]] && rank(row) != allFine }
	return lists.Where(s.rows, stays), slices.Concat(lists.Without(s.rows, stays)...)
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
func partOf(parts [][]int) map[int]int {
	index := map[int]int{}
	for n, part := range parts {
		for _, rule := range part {
			index[rule] = n
		}
	}
	return index
}

// sumCells adds up the verdicts of one arm's runs, in a cell for each part of the rules. A cell is red only for failures
// that could gate.
func (s sheet) sumCells(runs []*engine.Run, parts int, partOf map[int]int) []doc.Text {
	sums, tones := make([]engine.Tally, parts), slices.Repeat([]doc.Tone{doc.Warn}, parts)
	for _, run := range runs {
		for i, verdict := range run.EachVerdict() {
			if sums[partOf[i]].Add(verdict.Status); verdict.Status == rules.Fail && s.Rules[i].Gates() {
				tones[partOf[i]] = doc.Bad
			}
		}
	}
	return lists.Map(upTo(parts), func(n int) doc.Text { return tallyCell(sums[n], s.failingTone(runs[0], tones[n])) })
}
