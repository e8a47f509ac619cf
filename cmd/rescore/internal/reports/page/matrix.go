package page

import (
	"fmt"
	"slices"

	"github.com/rescore/rescore/engine"
	"github.com/rescore/rescore/internal/lists"
	"github.com/rescore/rescore/rules"
	"github.com/rescore/rescore/transcripts"
)

// The most that the matrices show. The cells are shared among the iterations.
const (
	maxMatrices = 20
	maxColumns  = 60
	maxCells    = 12000
	maxRows     = 400
	maxTied     = 5
)

// matrix is one iteration's cases against the rules.
type matrix struct {
	Iteration string
	// Columns also counts the rules that applied and have no column.
	Columns capped[column]
	// columnOf gives the column of each rule that has one. The grades, if there are any, are in the first.
	columnOf map[int]int
	// Totals has a row for each arm, over all cases, shown or not.
	Totals []row
	Cases  capped[caseRows]
	// WorstRule and WorstCase failed most often, without the warnings and the baselines.
	WorstRule, WorstCase tie
	// ShowArms is false where there is only the default arm.
	ShowArms bool
}

// tie is all that failed equally often. It has no links where nothing failed.
type tie struct {
	Links  capped[link]
	Failed int
}

type caseRows struct {
	Name string
	Rows []row
}

type row struct {
	cohort
	Cells []cell
}

// cell counts the verdicts of one column on some runs.
type cell struct {
	engine.Tally
	Name string
	// Run and Rule lead to the first of the worst verdicts.
	Run, Rule string
	// Look is the style of that verdict.
	Look string
}

// looks are the styles of verdicts, the worst last. A failure that does not gate is only a warning.
var looks = []string{"skip", "pass", "unknown", "warn", "fail"}

// Description spells the cell out.
func (c cell) Description() string {
	return fmt.Sprintf("%s: %d passed, %d failed, %d unknown", c.Name, c.Pass, c.Fail, c.Unknown)
}

func (c *cell) add(status rules.Status, gates bool, run *engine.Run, rule string) {
	c.Add(status)
	look := string(status)
	if status == rules.Fail && !gates {
		look = "warn"
	}
	if slices.Index(looks, look) > slices.Index(looks, c.Look) {
		c.Look, c.Run, c.Rule = look, run.ID, rule
	}
}

func matrixOf(results *engine.Results, iteration engine.Group, cells int) matrix {
	m := matrix{Iteration: iterationName(iteration.Label), columnOf: map[int]int{}}
	m.addColumns(results, iteration.Runs)
	rowsOf := func(runs []*engine.Run) []row {
		return lists.Map(first(cohortsOf(results, runs), maxCohorts).Items, func(c cohort) row { return row{c, m.cells(results, c.runs)} })
	}
	m.Totals = rowsOf(iteration.Runs)
	m.ShowArms = len(m.Totals) > 1 || m.Totals[0].Arm != transcripts.DefaultArm
	m.WorstRule = worst(results, iteration.Runs, func(_ *engine.Run, rule string) string { return rule })
	m.WorstCase = worst(results, iteration.Runs, func(run *engine.Run, _ string) string { return run.Case })

	room := max(1, min(maxRows, cells/max(1, len(m.Columns.Items)))/len(m.Totals))
	cases := first(lists.SortedBy(engine.GroupBy(iteration.Runs, engine.ByCase), func(c engine.Group) urgency {
		most := untroubled
		for _, run := range c.Runs {
			if !results.Arms.IsBaseline(run.Arm) {
				most = min(most, urgencyOf(run))
			}
		}
		return most
	}), room)
	slices.SortFunc(cases.Items, func(a, b engine.Group) int { return transcripts.CompareNames(a.Label, b.Label) })
	m.Cases = convert(cases, func(c engine.Group) caseRows { return caseRows{clip(c.Label), rowsOf(c.Runs)} })
	return m
}

// Failing reports that a rule or a grade failed in an arm that is no baseline.
func (c caseRows) Failing() bool {
	return slices.ContainsFunc(c.Rows, func(r row) bool {
		return !r.Baseline && slices.ContainsFunc(r.Cells, func(c cell) bool { return c.Fail > 0 })
	})
}

// worst groups the failures of gating rules by a name, and links to the first failure of each of the largest groups.
func worst(results *engine.Results, runs []*engine.Run, nameOf func(run *engine.Run, rule string) string) tie {
	var links []link
	counts, most := map[string]int{}, 0
	for _, run := range failures(results, runs) {
		for index, verdict := range run.EachVerdict() {
			if verdict.Status == rules.Fail && results.Rules[index].Gates() {
				name := nameOf(run, verdict.Rule)
				if counts[name]++; counts[name] == 1 {
					links = append(links, link{name, run.ID, verdict.Rule})
				}
				most = max(most, counts[name])
			}
		}
	}
	return tie{first(lists.Where(links, func(l link) bool { return counts[l.Text] == most }), maxTied), most}
}
