package reports

import (
	"github.com/rescore/rescore/cmd/rescore/internal/reports/doc"
	"github.com/rescore/rescore/engine"
	"github.com/rescore/rescore/internal/analysis"
	"github.com/rescore/rescore/internal/arms"
	"github.com/rescore/rescore/internal/lists"
	"github.com/rescore/rescore/internal/wording"
	"github.com/rescore/rescore/rules"
)

// noRate stands where a percentage would, and noNumber where any other number would.
var noRate, noNumber = doc.Dim.Text("   -"), doc.Dim.Text("-")

// rateCell writes a mean such as "67% n=12", with the unknown verdicts that it leaves out. It is "-" where none applied.
// Failing is its tone where anything failed.
func rateCell(rate analysis.Rate, failing doc.Tone) doc.Text {
	return verdictsCell(rate.PassRate, rate.Verdicts, failing, doc.Dim.Spanf(" n=%d", rate.Verdicts.Decided()))
}

// tallyCell is like rateCell, and writes "67% 2/3".
func tallyCell(tally engine.Tally, failing doc.Tone) doc.Text {
	rate, _ := tally.Rate()
	return verdictsCell(&rate, tally, failing, doc.Dim.Spanf(" %d/%d", tally.Pass, tally.Decided()))
}

func verdictsCell(rate *float64, tally engine.Tally, tone doc.Tone, basis doc.Span) doc.Text {
	switch {
	case tally.Decided()+tally.Unknown == 0:
		return noRate
	case tally.Decided() == 0:
		return doc.Warn.Textf("%d unknown", tally.Unknown)
	case tally.Fail == 0:
		tone = doc.Good
	}
	return withUnknown(doc.Text{tone.Spanf("%4s", wording.Percent(*rate)), basis}, tally.Unknown)
}

func withUnknown(cell doc.Text, unknown int) doc.Text {
	if unknown == 0 {
		return cell
	}
	return append(cell, doc.Warn.Spanf(" +%d unknown", unknown))
}

// countCell writes a count, and then what it counts. It is dim for none.
func countCell(n int, tone doc.Tone, suffix string) doc.Text {
	if n == 0 {
		tone = doc.Dim
	}
	return tone.Textf("%d%s", n, suffix)
}

var statusTone = map[rules.Status]doc.Tone{rules.Pass: doc.Good, rules.Fail: doc.Bad, rules.Unknown: doc.Warn, rules.Skip: doc.Dim}

// gist is the start of a text, on one line.
func gist(text string, limit int) string { return wording.Clip(wording.OneLine(text), limit) }

// threeOf names a few rules, cases or skills, where there is little room.
func threeOf(names []string) string { return wording.FirstFew(names, 3) }

// armRank puts the candidate first and baselines last.
func armRank(roles rules.Arms, arm string) int {
	switch {
	case roles.IsBaseline(arm):
		return 2
	case arm == roles.Candidate, roles.Candidate == "" && arms.RoleOf(arm) == arms.Candidate:
		return 0
	}
	return 1
}

func armsInOrder(roles rules.Arms, runs []*engine.Run) []engine.Group {
	return lists.SortedBy(engine.GroupBy(runs, engine.ByArm), func(arm engine.Group) int { return armRank(roles, arm.Label) })
}

// armTitle marks a baseline whose name does not say so.
func armTitle(roles rules.Arms, arm string) string {
	if roles.IsBaseline(arm) && arms.RoleOf(arm) != arms.Baseline {
		return arm + " (baseline)"
	}
	return arm
}
