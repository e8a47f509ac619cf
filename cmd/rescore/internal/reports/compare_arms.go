package reports

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/rescore/rescore/cmd/rescore/internal/reports/doc"
	"github.com/rescore/rescore/internal/analysis"
	"github.com/rescore/rescore/internal/lists"
	"github.com/rescore/rescore/internal/wording"
)

// mostKs is how many values of k the reliability table shows.
const mostKs = 5

// addReliability shows what repeats tell, where some case has them.
func (c compareReport) addReliability() {
	if !slices.ContainsFunc(c.Arms, func(arm analysis.ArmSummary) bool { return arm.Score.BetweenRepeats != nil }) {
		return
	}
	most := slices.Max(lists.Map(c.Arms, func(arm analysis.ArmSummary) int { return len(arm.PassHatK) }))
	ks := lists.Where(upTo(most + 1)[1:], func(k int) bool { return k < mostKs || k == most })
	c.Heading("Reliability")
	table := c.Table("arm").Numbers(lists.Map(ks, func(k int) string { return fmt.Sprint("k=", k) })...).Numbers("± repeats", "± cases")
	for _, arm := range c.Arms {
		row := []doc.Text{doc.Plain.Text(arm.Name)}
		for _, k := range ks {
			cell := noNumber
			if k <= len(arm.PassHatK) {
				cell = doc.Plain.Textf("%s / %s", wording.Percent(arm.PassHatK[k-1]), wording.Percent(arm.PassAtK[k-1]))
			}
			row = append(row, cell)
		}
		table.Row(append(row, deviationCell(arm.Score.BetweenRepeats), deviationCell(arm.Score.BetweenCases))...)
	}
	c.Aside("Each pair is the chance that all of k tries at a case pass (pass^k), and that at least one does (pass@k). " +
		"The last two columns are the standard deviation of scores, in points, between the repeats of a case and between cases.")
}

func deviationCell(deviation *float64) doc.Text {
	if deviation == nil {
		return noNumber
	}
	return doc.Plain.Textf("%.0f", *deviation*100)
}

// addSpending adds a column for each expense that some run recorded. Changes have rows of their own, with the means
// that they come from: an arm's own mean may cover cases that the other lacks.
func (c compareReport) addSpending() {
	titles := [...]string{"tokens", "seconds", "steps", "dollars"}
	recorded := lists.Where(upTo(len(titles)), func(e int) bool {
		return slices.ContainsFunc(c.Arms, func(arm analysis.ArmSummary) bool { return arm.All()[e].N > 0 })
	})
	if len(recorded) == 0 {
		return
	}
	c.Heading("Cost of a run")
	table := c.Table("arm").Words(lists.Map(recorded, func(e int) string { return titles[e] })...)
	addRow := func(name doc.Text, cell func(expense int) doc.Text) {
		table.Row(append([]doc.Text{name}, lists.Map(recorded, cell)...)...)
	}
	for _, arm := range c.Arms {
		addRow(doc.Plain.Text(arm.Name), func(e int) doc.Text { return spendingCell(arm.All()[e], arm.Runs) })
	}
	legend := "Mean ± standard deviation."
	for i, delta := range c.Deltas {
		// The deltas are in the arms' order, and the baseline is the last arm.
		cases := max(c.Arms[i].Cases, c.Arms[len(c.Arms)-1].Cases)
		addRow(doc.Strong.Text(c.whose("change", &delta)), func(e int) doc.Text { return growthCell(delta.All()[e], cases) })
		legend = "Mean ± standard deviation over an arm's runs. The change counts only the cases that have the number in both arms."
	}
	c.Aside("%s", legend)
}

func spendingCell(spread analysis.Spread, runs int) doc.Text {
	if spread.Mean == nil {
		return doc.Dim.Text("not recorded")
	}
	cell := doc.Plain.Text(amount(*spread.Mean, *spread.Mean))
	if spread.StdDev != nil {
		cell = append(cell, doc.Dim.Span(" ±"+amount(*spread.StdDev, *spread.Mean)))
	}
	if spread.N < runs {
		cell = append(cell, doc.Warn.Spanf(" (%d of %d runs)", spread.N, runs))
	}
	return cell
}

// growthCell is like "+14% (76803 → 87423)". It counts its cases where an arm has more, since the means then differ from
// those above it.
func growthCell(growth *analysis.Growth, cases int) doc.Text {
	if growth == nil {
		return noNumber
	}
	size := max(growth.Baseline, growth.Candidate)
	means := amount(growth.Baseline, size) + " → " + amount(growth.Candidate, size)
	if growth.Cases < cases {
		means += " on " + wording.Count(growth.Cases, "case")
	}
	if growth.Ratio == nil {
		return doc.Dim.Text(means)
	}
	return doc.Text{doc.Strong.Span(wording.SignedPoints(*growth.Ratio-1) + "%"), doc.Dim.Span(" (" + means + ")")}
}

// amount writes a value with the decimals that suit a number of this size.
func amount(value, size float64) string {
	decimals := 0
	if size > 0 {
		decimals = min(max(2-int(math.Floor(math.Log10(size))), 0), 5)
	}
	return strconv.FormatFloat(value, 'f', decimals, 64)
}
