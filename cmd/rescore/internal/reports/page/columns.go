package page

import (
	"cmp"
	"slices"
	"sync"

	"github.com/rescore/rescore/engine"
	"github.com/rescore/rescore/internal/lists"
	"github.com/rescore/rescore/rules"
)

// manyRules is the most rules that each get a column whatever they apply to.
const manyRules = 30

// column heads the verdicts of one rule, of all the rules that belong to a single case, or of the recorded grades.
type column struct{ Name, Description string }

// addColumns leaves out the rules that applied nowhere. Where many are left, those that applied to one case share a
// column: a suite can have hundreds of them, and each would fill one cell of its own column.
func (m *matrix) addColumns(results *engine.Results, runs []*engine.Run) {
	tallies, byRule := results.Tallies(runs), sync.OnceValue(func() [][]*engine.Run { return results.RunsByRule(runs) })
	applied := lists.Where(engine.RulesOf(runs), func(rule int) bool { return tallies[rule].Skip < len(runs) })
	isOwn := func(rule int) bool {
		applies := func(run *engine.Run) bool { return run.Verdict(rule).Status != rules.Skip }
		return len(applied) > manyRules && len(lists.Set(lists.Where(byRule()[rule], applies), engine.ByCase)) == 1
	}
	add := func(name, description string, rules ...int) {
		for _, rule := range rules {
			m.columnOf[rule] = len(m.Columns.Items)
		}
		m.Columns.Items = append(m.Columns.Items, column{name, description})
	}
	if slices.ContainsFunc(runs, isGraded) {
		add("recorded grades", "The grades that came with the runs. They do not change the exit status.")
	}
	if own := lists.Where(applied, isOwn); len(own) > 0 {
		add("the case’s own rules", "All the rules that apply to one case only.", own...)
	}
	chosen := first(toEnd(lists.Without(applied, isOwn), func(rule int) bool { return tallies[rule].Fail == 0 }), maxColumns)
	for _, index := range slices.Sorted(slices.Values(chosen.Items)) {
		rule := &results.Rules[index]
		add(clip(rule.Name), cmp.Or(rule.Description, rule.Check), index)
	}
	m.Columns.More = chosen.More
}

// cells counts the runs' verdicts and grades in each column.
func (m *matrix) cells(results *engine.Results, runs []*engine.Run) []cell {
	cells := lists.Map(m.Columns.Items, func(head column) cell { return cell{Name: head.Name, Look: looks[0]} })
	for _, run := range runs {
		for _, grade := range run.Grades {
			cells[0].add(gradeStatus(grade), true, run, "")
		}
		for rule, verdict := range run.EachVerdict() {
			if i, shown := m.columnOf[rule]; shown {
				cells[i].add(verdict.Status, results.Rules[rule].Gates(), run, verdict.Rule)
			}
		}
	}
	return cells
}
