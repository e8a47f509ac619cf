package reports

import (
	"cmp"
	"io"
	"maps"
	"math"
	"slices"

	"github.com/rescore/rescore/cmd/rescore/internal/reports/doc"
	"github.com/rescore/rescore/internal/analysis"
	"github.com/rescore/rescore/internal/lists"
	"github.com/rescore/rescore/internal/wording"
)

// breakdownArms is how many arms a table by rule or by case shows.
const breakdownArms = 6

// compareReport is the report of a comparison.
type compareReport struct {
	*report
	*analysis.Comparison
}

// Compare writes a comparison as a table, as JSON, as Markdown or as skill-creator's benchmark.json.
func Compare(w io.Writer, comparison *analysis.Comparison, opts Options) error {
	if opts.Format == Benchmark {
		return writeBenchmark(w, comparison)
	}
	return writeAnalysis(w, comparison, &comparison.Basis, opts, func(r *report) {
		c := compareReport{r, comparison}
		c.Paragraph(doc.Strong.Span(c.Conclusion))
		c.addSection("Warnings", lists.Map(c.Warnings, doc.Warn.Text))
		if slices.ContainsFunc(c.Arms, func(arm analysis.ArmSummary) bool { return applied(arm.Rate) }) {
			c.addPassRates()
		}
		c.addReliability()
		c.addSpending()
		c.addBreakdown("rule", c.Rules)
		c.addBreakdown("case", c.Cases)
		c.addTrend()
		c.addSection("Notes", lists.Map(c.Notes, doc.Plain.Text))
	})
}

// applied reports a rate that rests on anything but skips.
func applied(rate analysis.Rate) bool { return rate.Verdicts.Decided()+rate.Verdicts.Unknown > 0 }

// anyApplied reports rates that would not all be dashes.
func anyApplied(byArm map[string]analysis.Rate) bool {
	return slices.ContainsFunc(slices.Collect(maps.Values(byArm)), applied)
}

// addPassRates adds a row for each arm. The deltas are in the arms' order, and the baseline, which has none, is last.
func (c compareReport) addPassRates() {
	if len(c.Trend) > 0 {
		c.Heading("Pass rate in " + c.Iteration)
	} else {
		c.Heading("Pass rate")
	}
	table := c.Table("arm").Numbers("cases", "runs passed").Words("pass rate").Numbers("delta", "p").Words("on new cases")
	for i, arm := range c.Arms {
		row := []doc.Text{
			doc.Plain.Text(arm.Name), doc.Plain.Textf("%d", arm.Cases),
			doc.Plain.Textf("%d/%d", arm.Statuses.Pass, arm.Statuses.Decided()), rateCell(arm.Rate, doc.Bad),
		}
		switch {
		case i < len(c.Deltas):
			row = append(row, deltaCells(&c.Deltas[i])...)
		case arm.Iteration != c.Iteration:
			row[0] = append(row[0], doc.Dim.Spanf(" (baseline, %s)", arm.Iteration))
		case len(c.Deltas) > 0:
			row[0] = append(row[0], doc.Dim.Span(" (baseline)"))
		}
		table.Row(row...)
	}
	legend := "The pass rate is the share of its rules that a run passes, with each case weighing the same; n counts the verdicts."
	if len(c.Deltas) > 0 {
		legend += " The delta is in percentage points; p is how often luck alone would give one as large."
	}
	if slices.ContainsFunc(c.Deltas, func(delta analysis.Delta) bool { return delta.Low != nil }) {
		legend += " The last column is a rough 95% range for the delta over other cases of this kind."
	}
	c.Aside("%s", legend)
}

// deltaCells are the delta, its p and its interval.
func deltaCells(delta *analysis.Delta) []doc.Text {
	if delta.P == nil {
		return []doc.Text{noNumber, noNumber}
	}
	cells := []doc.Text{pointsCell(delta.PassRate), doc.Plain.Textf("%.3g", *delta.P), nil}
	if *delta.P < 0.001 {
		cells[1] = doc.Plain.Text("<0.001")
	}
	if delta.Low != nil {
		cells[2] = doc.Plain.Textf("%s to %s", wording.SignedPoints(*delta.Low), wording.SignedPoints(*delta.High))
	}
	return cells
}

func pointsCell(difference *float64) doc.Text {
	if difference == nil {
		return noNumber
	}
	text := wording.SignedPoints(*difference)
	return map[byte]doc.Tone{'+': doc.Good, '-': doc.Bad, '0': doc.Dim}[text[0]].Text(text)
}

func (c compareReport) addBreakdown(noun string, rows []analysis.Breakdown) {
	rows = lists.Where(rows, func(row analysis.Breakdown) bool { return anyApplied(row.Arms) })
	if len(rows) < 2 {
		return // it would repeat the arms' pass rates
	}
	arms := c.Arms
	if len(arms) > breakdownArms {
		arms = append(lists.First(arms, breakdownArms-1), arms[len(arms)-1])
	}
	c.Heading("By " + noun)
	table := c.Table(noun).Words(lists.Map(arms, func(arm analysis.ArmSummary) string { return arm.Name })...)
	if c.Delta != nil {
		table.Numbers(c.whose("delta", c.Delta))
	}
	if len(rows) > breakdownRows {
		c.Aside("These are the %d of %s that differ most, or pass least; --format json has them all.", breakdownRows, wording.Count(len(rows), noun))
		slices.SortStableFunc(rows, c.mostTellingFirst)
	}
	for _, row := range lists.First(rows, breakdownRows) {
		cells := []doc.Text{doc.Plain.Text(gist(row.Name, nameLimit))}
		if row.Unscored {
			cells[0] = append(cells[0], doc.Dim.Span(" (unscored)"))
		}
		for _, arm := range arms {
			cells = append(cells, rateCell(row.Arms[arm.Name], doc.Bad))
		}
		table.Row(append(cells, pointsCell(row.Delta))...)
	}
	if len(arms) < len(c.Arms) {
		c.Aside("These are %d of %d arms; --format json has them all.", len(arms), len(c.Arms))
	}
}

// whose names the arm that something is of, where several have a delta.
func (c compareReport) whose(thing string, delta *analysis.Delta) string {
	if len(c.Deltas) > 1 {
		return thing + " of " + delta.Candidate
	}
	return thing
}

// mostTellingFirst goes by the largest deltas, then by the first arm's lowest rates.
func (c compareReport) mostTellingFirst(a, b analysis.Breakdown) int {
	none, all, arm := new(0.0), new(1.0), c.Arms[0].Name
	x, y := *cmp.Or(a.Delta, none), *cmp.Or(b.Delta, none)
	return cmp.Or(
		cmp.Compare(math.Abs(y), math.Abs(x)), cmp.Compare(x, y),
		cmp.Compare(*cmp.Or(a.Arms[arm].PassRate, all), *cmp.Or(b.Arms[arm].PassRate, all)),
	)
}

func (c compareReport) addTrend() {
	if !slices.ContainsFunc(c.Trend, func(point analysis.TrendPoint) bool { return anyApplied(point.Arms) }) {
		return
	}
	c.Heading("Trend")
	table := c.Table("iteration", "arm", "pass rate", "baseline").Numbers("delta", "p")
	table.Keys = 2
	for _, point := range c.Trend[max(len(c.Trend)-breakdownRows, 0):] {
		row := []doc.Text{doc.Plain.Text(cmp.Or(point.Iteration, "(none)")), doc.Plain.Text(point.Arm), rateCell(point.Arms[point.Arm], doc.Bad)}
		if delta := point.Delta; delta != nil {
			baseline := doc.Dim.Text("as before")
			if rate, ran := point.Arms[delta.Baseline]; ran {
				baseline = rateCell(rate, doc.Bad)
			}
			row = append(append(row, baseline), deltaCells(delta)...)
		}
		table.Row(row...)
	}
}
