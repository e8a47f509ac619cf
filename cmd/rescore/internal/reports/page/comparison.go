package page

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/rescore/rescore/engine"
	"github.com/rescore/rescore/internal/analysis"
	"github.com/rescore/rescore/internal/lists"
	"github.com/rescore/rescore/internal/wording"
)

// comparison is what `rescore compare` says, drawn as bars.
type comparison struct {
	Iteration, Conclusion string
	Warnings              []string
	// Rows has one row of charts for each arm that is set against the baseline, or one for all where there is no baseline.
	Rows [][]chart
}

// chart is one measure, with a bar for each arm.
type chart struct {
	Title string
	// Change is the first arm's difference from the baseline, and Basis says what the numbers rest on.
	Change, Basis string
	Bars          []bar
}

// bar is drawn only where it is Known.
type bar struct {
	Arm             string
	Baseline, Known bool
	// Length is a percentage of the chart's width.
	Length       float64
	Value, Basis string
}

// measure is something that a run spends.
type measure struct {
	name   string
	format func(float64) string
}

var measures = analysis.Expenses[measure]{
	Tokens: measure{"Tokens", whole}, Seconds: measure{"Time", seconds}, Steps: measure{"Steps", tenths}, Cost: measure{"Cost", dollars},
}

func comparisonOf(results *engine.Results) comparison {
	compared, err := analysis.Compare(results, analysis.CompareOptions{})
	if err != nil {
		return comparison{Conclusion: "The arms cannot be compared: " + err.Error()}
	}
	c := comparison{Iteration: iterationName(compared.Iteration), Conclusion: compared.Conclusion, Warnings: compared.Warnings}
	deltas := first(compared.Deltas, maxCohorts).Items
	// The deltas are in the order of the arms, and the baseline is the last arm.
	for i := range deltas {
		c.Rows = append(c.Rows, pairedCharts(compared, &deltas[i], [2]*analysis.ArmSummary{&compared.Arms[i], &compared.Arms[len(compared.Arms)-1]}))
	}
	if len(deltas) == 0 {
		c.Rows = append(c.Rows, unpairedCharts(first(compared.Arms, maxCohorts).Items))
	}
	return c
}

// pairedCharts draws an arm beside the baseline over the cases that both have, as the delta is.
func pairedCharts(compared *analysis.Comparison, delta *analysis.Delta, arms [2]*analysis.ArmSummary) []chart {
	var charts []chart
	add := func(title, change string, cases int, ours, theirs bar) {
		ours.Arm, theirs.Arm, theirs.Baseline = clip(arms[0].Name), clip(arms[1].Name), true
		if arms[1].Iteration != arms[0].Iteration {
			theirs.Arm += ", " + iterationName(arms[1].Iteration)
		}
		charts = append(charts, chart{title, change, "on " + wording.Count(cases, "shared case"), []bar{ours, theirs}})
	}
	if delta.PassRate != nil {
		ours, theirs := sharedRates(compared.Cases, delta)
		add("Pass rate", wording.SignedPoints(*delta.PassRate)+" points", delta.Cases, rateBar(ours), rateBar(theirs))
	}
	if grades, cases := sharedGrades(compared.Results, arms); cases > 0 {
		add("Recorded grades", "", cases, tallyBar(grades[0]), tallyBar(grades[1]))
	}
	for i, m := range measures.All() {
		if growth := delta.All()[i]; growth != nil {
			change, longest := "", max(growth.Candidate, growth.Baseline)
			if growth.Ratio != nil {
				change = wording.SignedPoints(*growth.Ratio-1) + "%"
			}
			add(m.name, change, growth.Cases, m.bar(growth.Candidate, longest), m.bar(growth.Baseline, longest))
		}
	}
	return charts
}

// sharedRates returns the two pass rates whose difference is the delta.
func sharedRates(cases []analysis.Breakdown, delta *analysis.Delta) (ours, theirs float64) {
	shared := 0.0
	for _, c := range cases {
		if a, b := c.Arms[delta.Candidate].PassRate, c.Arms[delta.Baseline].PassRate; a != nil && b != nil {
			ours, theirs, shared = ours+*a, theirs+*b, shared+1
		}
	}
	return ours / max(shared, 1), theirs / max(shared, 1)
}

// sharedGrades counts each arm's recorded grades over the cases on which both were graded.
func sharedGrades(results *engine.Results, arms [2]*analysis.ArmSummary) (grades [2]engine.Tally, cases int) {
	var graded [2][]*engine.Run
	for i, arm := range arms {
		graded[i] = lists.Where(results.All(), func(run *engine.Run) bool {
			return isGraded(run) && run.Arm == arm.Name && run.Iteration == arm.Iteration
		})
	}
	for i := range arms {
		theirCases := lists.Set(graded[1-i], engine.ByCase)
		shared := lists.Where(graded[i], func(run *engine.Run) bool { return theirCases[run.Case] })
		grades[i], cases = gradesOf(shared), len(lists.Set(shared, engine.ByCase))
	}
	return grades, cases
}

// unpairedCharts draws what each arm spent over its own runs. A measure that no run recorded has no chart.
func unpairedCharts(arms []analysis.ArmSummary) []chart {
	var charts []chart
	for i, m := range measures.All() {
		means := lists.Map(arms, func(arm analysis.ArmSummary) float64 { return *cmp.Or(arm.All()[i].Mean, new(0.0)) })
		bars := lists.Map(arms, func(arm analysis.ArmSummary) bar {
			b, spread := bar{Value: "not recorded"}, arm.All()[i]
			if spread.Mean != nil {
				b = m.bar(*spread.Mean, slices.Max(means))
			}
			b.Arm = fmt.Sprintf("%s, %d of %s", clip(arm.Name), spread.N, wording.Count(arm.Runs, "run"))
			return b
		})
		if slices.ContainsFunc(bars, func(b bar) bool { return b.Known }) {
			charts = append(charts, chart{Title: m.name, Basis: "mean of a run", Bars: bars})
		}
	}
	return charts
}

func (m measure) bar(value, longest float64) bar {
	b := bar{Known: true, Value: m.format(value)}
	if longest > 0 {
		b.Length = 100 * max(value, 0) / longest
	}
	return b
}

func rateBar(rate float64) bar {
	return bar{Known: true, Length: 100 * rate, Value: wording.Percent(rate)}
}

func tallyBar(tally engine.Tally) bar {
	rate, decided := tally.Rate()
	return bar{Known: decided, Length: 100 * rate, Value: fmt.Sprintf("%d/%d", tally.Pass, tally.Decided())}
}
