package reports

import (
	"cmp"
	"slices"

	"github.com/rescore/rescore/cmd/rescore/internal/reports/doc"
	"github.com/rescore/rescore/engine"
	"github.com/rescore/rescore/internal/analysis"
	"github.com/rescore/rescore/internal/lists"
	"github.com/rescore/rescore/rules"
	"github.com/rescore/rescore/transcripts"
)

// rowLimit is how many cases or runs a table shows unless all are asked for.
const rowLimit = 200

// sheet makes the table of some runs, which are usually an iteration's.
type sheet struct {
	*checkReport
	runs []*engine.Run
	arms []engine.Group
}

func (c *checkReport) sheetOf(runs []*engine.Run) sheet {
	return sheet{c, runs, armsInOrder(c.Arms, runs)}
}

func (c *checkReport) addTables() {
	by := cmp.Or(c.By, "rule")
	add := map[string]func(sheet){"rule": sheet.byRule, "case": sheet.byCase, "group": sheet.byGroup, "run": sheet.byRun}[by]
	iterations := engine.Iterations(c.All())
	isSummedUp := func(iteration engine.Group) bool {
		return by == "rule" && !c.showsAll() && c.IsEarlier(iteration.Label)
	}
	earlier := lists.Map(lists.Where(iterations, isSummedUp), func(iteration engine.Group) []*engine.Run { return iteration.Runs })
	c.sheetOf(slices.Concat(earlier...)).byIteration()
	for _, iteration := range lists.Without(iterations, isSummedUp) {
		if len(iterations) > 1 {
			c.Heading(cmp.Or(iteration.Label, "no iteration"))
		}
		add(c.sheetOf(iteration.Runs))
	}
}

// byIteration gives each earlier iteration one row, with the cases that still gate because they were not run again.
func (s sheet) byIteration() {
	table := s.Table("earlier iteration").Words(s.armTitles()...).Words("not run again, so still checked")
	for _, iteration := range engine.Iterations(s.runs) {
		gating := engine.GroupBy(lists.Where(iteration.Runs, func(run *engine.Run) bool { return s.Gates(analysis.PlaceOf(run)) }), engine.ByCase)
		s.addRates(table, doc.Plain.Text(iteration.Label), iteration.Runs, lists.Map(gating, func(c engine.Group) string { return c.Label }))
	}
}

func (s sheet) armTitles() []string {
	if len(s.arms) == 1 && s.arms[0].Label == transcripts.DefaultArm {
		return []string{"passed"}
	}
	return lists.Map(s.arms, func(arm engine.Group) string { return armTitle(s.Arms, arm.Label) })
}

// failingTone is the tone of a run's failures. A baseline is expected to fail, and is left plain.
func (s sheet) failingTone(run *engine.Run, otherwise doc.Tone) doc.Tone {
	if s.InBaseline(run) {
		return doc.Plain
	}
	return otherwise
}

// addRates adds a row with the pass rate of some runs in each arm, and then a few names.
func (s sheet) addRates(table *doc.Table, title doc.Text, runs []*engine.Run, names []string) {
	row, ran := []doc.Text{title}, lists.Group(runs, engine.ByArm)
	for _, arm := range s.arms {
		cell := doc.Dim.Text("no run")
		if i := slices.IndexFunc(ran, func(runs []*engine.Run) bool { return runs[0].Arm == arm.Label }); i >= 0 {
			cell = rateCell(analysis.RateOf(s.Results, ran[i]), s.failingTone(ran[i][0], doc.Bad))
		}
		row = append(row, cell)
	}
	table.Row(append(row, doc.Plain.Text(threeOf(names)))...)
}

// addTotal gives each arm's pass rate. It says that this is a mean, since the counts above it do not add up to it, and
// whether a case counts towards the rate of one arm and not that of another.
func (s sheet) addTotal(table *doc.Table) {
	s.addRates(table, doc.Text{doc.Strong.Span("pass rate"), doc.Dim.Span(" (mean of cases)")}, s.runs, nil)
	if len(s.arms) < 2 {
		return
	}
	scored := lists.Where(s.runs, func(run *engine.Run) bool { return s.Scored(run).Decided() > 0 })
	if len(lists.Set(scored, analysis.PlaceOf)) < len(lists.Set(scored, engine.ByArm))*len(lists.Set(scored, engine.ByCase)) {
		s.Aside("These pass rates are over different cases. rescore compare sets the arms side by side on those they share.")
	}
}

func (s sheet) byCase() {
	table := s.Table("case").Words(s.armTitles()...).Words("failed")
	for _, c := range s.worst(engine.GroupBy(s.runs, engine.ByCase)) {
		s.addRates(table, doc.Plain.Text(c.Label), c.Runs, analysis.FailedRules(s.Results, lists.Without(c.Runs, s.InBaseline)...))
	}
	s.addTotal(table)
}

func (s sheet) byGroup() {
	groups := lists.Group(upTo(len(s.Rules)), s.groupOf)
	table, groupOf := s.Table("case"), partOf(groups)
	table.Keys = 1
	if len(s.arms) > 1 {
		table.Keys = 2
		table.Words("arm")
	}
	table.Words(lists.Distinct(upTo(len(s.Rules)), s.groupOf)...)
	addRows := func(name doc.Text, runs []*engine.Run) {
		for _, arm := range armsInOrder(s.Arms, runs) {
			table.Row(append([]doc.Text{name, doc.Plain.Text(arm.Label)}[:table.Keys], s.sumCells(arm.Runs, len(groups), groupOf)...)...)
			name = nil
		}
	}
	for _, c := range s.worst(engine.GroupBy(s.runs, engine.ByCase)) {
		addRows(doc.Plain.Text(c.Label), c.Runs)
	}
	addRows(doc.Strong.Text("all cases"), s.runs)
}

func (s sheet) byRun() {
	table := s.Table("run", "status", "score", "failed")
	for _, one := range s.worst(lists.Map(s.runs, func(run *engine.Run) engine.Group { return engine.Group{Runs: []*engine.Run{run}} })) {
		run := one.Runs[0]
		status := statusTone[run.Status].Text(string(run.Status))
		if s.InBaseline(run) {
			status = doc.Text{doc.Plain.Span(string(run.Status)), doc.Dim.Span(" (baseline)")}
		}
		failed := doc.Plain.Text(threeOf(analysis.FailedRules(s.Results, run)))
		table.Row(doc.Plain.Text(run.ID), status, tallyCell(s.Scored(run), s.failingTone(run, doc.Bad)), failed)
	}
}

var worstFirst = []rules.Status{rules.Fail, rules.Unknown, rules.Pass, rules.Skip}

// worst keeps groups within the rowLimit, and says below their table how many it left out.
func (s sheet) worst(groups []engine.Group) []engine.Group {
	if len(groups) > s.limit(rowLimit) {
		s.Aside("%d more rows are left out. None did worse than those shown. --findings all shows every row.", len(groups)-rowLimit)
	}
	return mostUrgent(groups, s.limit(rowLimit), func(group engine.Group) int {
		status := rules.Skip
		for _, run := range lists.Without(group.Runs, s.InBaseline) {
			status = rules.Worst(status, run.Status)
		}
		return slices.Index(worstFirst, status)
	})
}
