package reports

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/rescore/rescore/cmd/rescore/internal/reports/doc"
	"github.com/rescore/rescore/engine"
	"github.com/rescore/rescore/internal/analysis"
	"github.com/rescore/rescore/internal/wording"
	"github.com/rescore/rescore/rules"
	"github.com/rescore/rescore/transcripts"
)

// rowLimit is how many cases or runs a table shows unless all are asked for.
const rowLimit = 200

// sheet makes the tables of one iteration.
type sheet struct {
	results *engine.Results
	runs    []*engine.Run
	arms    []engine.Group
	// all lifts the rowLimit, and left counts the cases or runs that it kept out.
	all  bool
	left int
	// folded counts the rules that share a row with others.
	folded int
}

func addResultTables(d *doc.Document, results *engine.Results, opts checkOptions) error {
	by := cmp.Or(opts.By, "rule")
	build := map[string]func(*sheet) doc.Table{
		"rule": (*sheet).byRule, "case": (*sheet).byCase, "group": (*sheet).byGroup, "run": (*sheet).byRun,
	}[by]
	if build == nil {
		return fmt.Errorf("cannot arrange a table by %q: choose rule, case, group or run", by)
	}
	iterations, retired := engine.Iterations(results.All()), analysis.Retire(results)
	isSummedUp := func(iteration engine.Group) bool {
		return by == "rule" && opts.Findings >= 0 && retired.IsEarlier(iteration.Label)
	}
	addEarlierIterations(d, results, slices.DeleteFunc(slices.Clone(iterations), func(g engine.Group) bool { return !isSummedUp(g) }), retired)
	for _, iteration := range iterations {
		if isSummedUp(iteration) {
			continue
		}
		if len(iterations) > 1 {
			d.Heading(cmp.Or(iteration.Label, "no iteration"))
		}
		s := &sheet{results: results, runs: iteration.Runs, arms: armsInOrder(results.Arms, iteration.Runs), all: opts.Findings < 0}
		d.Table(build(s))
		if (by == "rule" || by == "case") && s.armsDifferInCases() {
			d.Paragraph(doc.Dim.Span("These pass rates are over different cases. rescore compare sets the arms side by side on those they share."))
		}
		if s.folded > 0 {
			d.Paragraph(doc.Dim.Spanf("%s of particular cases share rows. --findings all gives each its own.", wording.Count(s.folded, "rule")))
		}
		if s.left > 0 {
			d.Paragraph(doc.Dim.Spanf("%d more rows are left out. None did worse than those shown. --findings all shows every row.", s.left))
		}
	}
	return nil
}

// addEarlierIterations gives each of them one row, with the cases that still gate because they were not run again.
func addEarlierIterations(d *doc.Document, results *engine.Results, iterations []engine.Group, retired analysis.Retirement) {
	if len(iterations) == 0 {
		return
	}
	var runs []*engine.Run
	for _, iteration := range iterations {
		runs = append(runs, iteration.Runs...)
	}
	s := &sheet{results: results, arms: armsInOrder(results.Arms, runs)}
	table, anyGates := doc.Table{Columns: append([]doc.Column{{Title: "earlier iteration"}}, s.armColumns()...)}, false
	for _, iteration := range iterations {
		var gating []string
		for _, c := range engine.GroupBy(iteration.Runs, engine.ByCase) {
			if slices.ContainsFunc(c.Runs, func(run *engine.Run) bool { return !retired.Covers(run) && !results.Arms.IsBaseline(run.Arm) }) {
				gating, anyGates = append(gating, c.Label), true
			}
		}
		table.Rows = append(table.Rows, append(s.rateRow(iteration), doc.Plain.Text(wording.FirstFew(gating, 3))))
	}
	if anyGates {
		table.Columns = append(table.Columns, doc.Column{Title: "not run again, so still checked"})
	}
	d.Table(table)
}

// rateRow is a group's label, and its pass rate in each arm.
func (s *sheet) rateRow(group engine.Group) []doc.Text {
	row := slices.Repeat([]doc.Text{doc.Dim.Text("no run")}, len(s.arms)+1)
	row[0] = doc.Plain.Text(group.Label)
	for _, arm := range engine.GroupBy(group.Runs, engine.ByArm) {
		row[1+slices.IndexFunc(s.arms, func(column engine.Group) bool { return column.Label == arm.Label })] = s.rate(arm.Runs)
	}
	return row
}

// armsDifferInCases reports whether a case counts towards the pass rate of one arm and not that of another.
func (s *sheet) armsDifferInCases() bool {
	if len(s.arms) < 2 {
		return false
	}
	scored := slices.DeleteFunc(slices.Clone(s.runs), func(run *engine.Run) bool { return s.results.Scored(run).Decided() == 0 })
	arms := len(armsInOrder(s.results.Arms, scored))
	return slices.ContainsFunc(engine.GroupBy(scored, engine.ByCase), func(c engine.Group) bool {
		return len(armsInOrder(s.results.Arms, c.Runs)) < arms
	})
}

func (s *sheet) armColumns() []doc.Column {
	if len(s.arms) == 1 && s.arms[0].Label == transcripts.DefaultArm {
		return []doc.Column{{Title: "passed"}}
	}
	columns := make([]doc.Column, len(s.arms))
	for i, arm := range s.arms {
		columns[i].Title = armTitle(s.results.Arms, arm.Label)
	}
	return columns
}

// ruleSum adds up the verdicts on one or more rules.
type ruleSum struct {
	engine.Tally
	gatingFailure bool
}

func (r *ruleSum) add(rule *rules.Rule, tally engine.Tally) {
	r.Pass, r.Fail, r.Unknown = r.Pass+tally.Pass, r.Fail+tally.Fail, r.Unknown+tally.Unknown
	r.gatingFailure = r.gatingFailure || tally.Fail > 0 && rule.Gates()
}

// sumCell is red only for failures that could gate.
func (s *sheet) sumCell(sum ruleSum, runs []*engine.Run) doc.Text {
	if sum.gatingFailure {
		return s.toned(tallyCell(sum.Tally), runs, doc.Bad)
	}
	return s.toned(tallyCell(sum.Tally), runs, doc.Warn)
}

func (s *sheet) rate(runs []*engine.Run) doc.Text {
	return s.toned(rateCell(s.results.PassRate(runs)), runs, doc.Bad)
}

// toned gives a failing cell its tone. A baseline is expected to fail, and is left plain.
func (s *sheet) toned(cell doc.Text, runs []*engine.Run, tone doc.Tone) doc.Text {
	if cell[0].Tone == doc.Bad {
		if cell[0].Tone = tone; s.results.Arms.IsBaseline(runs[0].Arm) {
			cell[0].Tone = doc.Plain
		}
	}
	return cell
}

// totalRow gives each arm's pass rate. It says that this is a mean, since the counts above it do not add up to it.
func (s *sheet) totalRow() []doc.Text {
	row := []doc.Text{{doc.Strong.Span("pass rate"), doc.Dim.Span(" (mean of cases)")}}
	for _, arm := range s.arms {
		row = append(row, s.rate(arm.Runs))
	}
	return row
}

func (s *sheet) byCase() doc.Table {
	table := doc.Table{Columns: append([]doc.Column{{Title: "case"}}, s.armColumns()...)}
	failing := false
	for _, c := range s.cases() {
		row := s.rateRow(c)
		failed := s.failedRules(slices.DeleteFunc(c.Runs, func(run *engine.Run) bool { return s.results.Arms.IsBaseline(run.Arm) }))
		table.Rows, failing = append(table.Rows, append(row, doc.Plain.Text(failed))), failing || failed != ""
	}
	if failing {
		table.Columns = append(table.Columns, doc.Column{Title: "failed"})
	}
	table.Rows = append(table.Rows, s.totalRow())
	return table
}

func (s *sheet) byGroup() doc.Table {
	table := doc.Table{Columns: []doc.Column{{Title: "case"}}}
	if len(s.arms) > 1 {
		table.Columns = append(table.Columns, doc.Column{Title: "arm"})
	}
	table.Keys = len(table.Columns)
	groups, groupOf := ruleGroups(s.results.Rules), make([]int, len(s.results.Rules))
	for n, group := range groups {
		table.Columns = append(table.Columns, doc.Column{Title: group.name})
		for _, i := range group.rules {
			groupOf[i] = n
		}
	}
	addRows := func(name doc.Text, runs []*engine.Run) {
		for _, arm := range armsInOrder(s.results.Arms, runs) {
			row := []doc.Text{name, doc.Plain.Text(arm.Label)}[:table.Keys]
			sums := make([]ruleSum, len(groups))
			for _, run := range arm.Runs {
				for i, verdict := range run.EachVerdict() {
					var one engine.Tally
					one.Add(verdict.Status)
					sums[groupOf[i]].add(&s.results.Rules[i], one)
				}
			}
			for _, sum := range sums {
				row = append(row, s.sumCell(sum, arm.Runs))
			}
			table.Rows, name = append(table.Rows, row), nil
		}
	}
	for _, c := range s.cases() {
		addRows(doc.Plain.Text(c.Label), c.Runs)
	}
	addRows(doc.Strong.Text("all cases"), s.runs)
	return table
}

func (s *sheet) byRun() doc.Table {
	table := doc.Table{Columns: []doc.Column{{Title: "run"}, {Title: "status"}, {Title: "score"}}}
	each := make([]engine.Group, len(s.runs))
	for i := range s.runs {
		each[i].Runs = s.runs[i : i+1]
	}
	failing := false
	for _, one := range s.worst(each) {
		run, failed := one.Runs[0], s.failedRules(one.Runs)
		status := statusTone(run.Status).Text(string(run.Status))
		if s.results.Arms.IsBaseline(run.Arm) {
			status = doc.Text{doc.Plain.Span(string(run.Status)), doc.Dim.Span(" (baseline)")}
		}
		score := s.toned(tallyCell(s.results.Scored(run)), one.Runs, doc.Bad)
		table.Rows, failing = append(table.Rows, []doc.Text{doc.Plain.Text(run.ID), status, score, doc.Plain.Text(failed)}), failing || failed != ""
	}
	if failing {
		table.Columns = append(table.Columns, doc.Column{Title: "failed"})
	}
	return table
}

func (s *sheet) failedRules(runs []*engine.Run) string {
	var names []string
	for _, i := range engine.RulesOf(runs) {
		if slices.ContainsFunc(runs, func(run *engine.Run) bool { return run.Verdict(i).Status == rules.Fail }) {
			names = append(names, s.results.Rules[i].Name)
		}
	}
	return wording.FirstFew(names, 3)
}

func (s *sheet) cases() []engine.Group {
	return s.worst(engine.GroupBy(s.runs, engine.ByCase))
}

// worst keeps groups within the rowLimit: those that failed, then the unknown, then the rest.
func (s *sheet) worst(groups []engine.Group) []engine.Group {
	if s.all || len(groups) <= rowLimit {
		return groups
	}
	byStatus := map[rules.Status][]engine.Group{}
	for _, group := range groups {
		status := rules.Skip
		for _, run := range group.Runs {
			if !s.results.Arms.IsBaseline(run.Arm) {
				status = rules.Worst(status, run.Status)
			}
		}
		byStatus[status] = append(byStatus[status], group)
	}
	s.left = len(groups) - rowLimit
	return slices.Concat(byStatus[rules.Fail], byStatus[rules.Unknown], byStatus[rules.Pass], byStatus[rules.Skip])[:rowLimit]
}
