package page

import (
	"cmp"
	"slices"

	"github.com/rescore/rescore/engine"
	"github.com/rescore/rescore/internal/lists"
	"github.com/rescore/rescore/rules"
)

// manyRules is the most rules that each get a column whatever they apply to.
const manyRules = 30

// column heads the verdicts of one rule, of all the rules that belong to a single case, or of the recorded grades.
type column struct{ Name, Description string }

// columns are those of one iteration's matrix.
type columns struct {
	// shown also counts the rules that applied and have no column.
	shown capped[column]
	// ofRule gives the column of each rule that has one. The grades, if there are any, are in the first.
	ofRule map[int]int
}

// ruleUse is where a rule applied in one iteration.
type ruleUse struct {
	firstCase    string
	severalCases bool
	urgency      urgency
}

// columnsOf leaves out the rules that applied nowhere. Where many are left, those that applied to one case share a
// column: a suite can have hundreds of them, and each would fill one cell of its own column.
func columnsOf(results *engine.Results, runs []*engine.Run) columns {
	uses := usesOf(runs)
	var common, own []int
	for rule := range results.Rules {
		switch use := uses[rule]; {
		case use == nil:
		case use.severalCases || len(uses) <= manyRules:
			common = append(common, rule)
		default:
			own = append(own, rule)
		}
	}
	var heads []column
	ofRule := map[int]int{}
	add := func(name, description string, rules ...int) {
		for _, rule := range rules {
			ofRule[rule] = len(heads)
		}
		heads = append(heads, column{name, description})
	}
	if slices.ContainsFunc(runs, isGraded) {
		add("recorded grades", "The grades that came with the runs. They do not change the exit status.")
	}
	if len(own) > 0 {
		add("the case’s own rules", "All the rules that apply to one case only.", own...)
	}
	chosen := first(ranked(common, func(rule int) urgency { return uses[rule].urgency }), maxColumns)
	for _, index := range slices.Sorted(slices.Values(chosen.Items)) {
		rule := &results.Rules[index]
		add(clip(rule.Name), cmp.Or(rule.Description, rule.Check), index)
	}
	return columns{capped[column]{heads, chosen.More}, ofRule}
}

func usesOf(runs []*engine.Run) map[int]*ruleUse {
	uses := map[int]*ruleUse{}
	for _, run := range runs {
		for rule, verdict := range run.EachVerdict() {
			if verdict.Status == rules.Skip {
				continue
			}
			if uses[rule] == nil {
				uses[rule] = &ruleUse{firstCase: run.Case, urgency: untroubled}
			}
			use := uses[rule]
			use.severalCases = use.severalCases || run.Case != use.firstCase
			if verdict.Status == rules.Fail {
				use.urgency = failing
			}
		}
	}
	return uses
}

// cells counts the runs' verdicts and grades in each column.
func (c columns) cells(results *engine.Results, runs []*engine.Run) []cell {
	cells := lists.Map(c.shown.Items, func(head column) cell { return cell{Name: head.Name, Look: looks[0]} })
	for _, run := range runs {
		for _, grade := range run.Grades {
			cells[0].add(gradeStatus(grade), true, run, "")
		}
		for rule, verdict := range run.EachVerdict() {
			if i, shown := c.ofRule[rule]; shown {
				cells[i].add(verdict.Status, results.Rules[rule].Gates(), run, verdict.Rule)
			}
		}
	}
	return cells
}
