package reports

import (
	"cmp"
	"slices"

	"github.com/rescore/rescore/cmd/rescore/internal/reports/doc"
	"github.com/rescore/rescore/engine"
	"github.com/rescore/rescore/internal/analysis"
	"github.com/rescore/rescore/internal/lists"
)

// diffReport is a difference, or the part of a check's report that is one.
type diffReport struct {
	*report
	*analysis.Difference
	// changes are by rule: what gates, then other regressions, then fixes. Cases that came or went are under "".
	changes map[string][]analysis.Change
	// shifts are the rules to show: those that apply to every case, and the most urgent few case rules.
	shifts []analysis.RuleShift
}

var effectOrder = []analysis.Effect{analysis.Regression, analysis.Fix, analysis.Neutral}

func (r *report) newDiffReport(difference *analysis.Difference) *diffReport {
	d := &diffReport{report: r, Difference: difference, changes: lists.Index(difference.Changes, func(c analysis.Change) string { return c.Rule })}
	for _, changes := range d.changes {
		slices.SortStableFunc(changes, func(a, b analysis.Change) int {
			return cmp.Or(changeRank(a)-changeRank(b), armRank(d.After.Arms, a.Arm)-armRank(d.After.Arms, b.Arm))
		})
	}
	isLimited := func(shift analysis.RuleShift) bool { return engine.IsLimited(cmp.Or(shift.After, shift.Before)) }
	urgent := mostUrgent(lists.Where(d.Rules, isLimited), r.limit(caseRuleRows), d.rank)
	isUrgent := lists.Set(urgent, func(shift analysis.RuleShift) string { return shift.Name })
	d.shifts = lists.Where(d.Rules, func(shift analysis.RuleShift) bool { return !isLimited(shift) || isUrgent[shift.Name] })
	return d
}

func changeRank(change analysis.Change) int {
	if change.Gates {
		return -1
	}
	return slices.Index(effectOrder, change.Effect)
}

// rank puts first the rules with a regression that gates, and last those that were only edited.
func (d *diffReport) rank(shift analysis.RuleShift) int {
	switch changes := d.changes[shift.Name]; {
	case len(changes) == 0:
		return 2
	case changes[0].Gates:
		return 0
	}
	return 1
}

// addAllChanges shows the cases that came or went, and then each rule's introduction and changes. It counts what it
// leaves out, where an edit to a rule is one change. Named makes each change say which rule it is of.
func (d *diffReport) addAllChanges(named bool, introduce func(analysis.RuleShift)) {
	hidden := len(d.Changes) - d.addChanges("", named)
	for _, shift := range d.shifts {
		introduce(shift)
		hidden -= d.addChanges(shift.Name, named)
	}
	onlyEdited := func(shift analysis.RuleShift) bool { return len(d.changes[shift.Name]) == 0 }
	hidden += len(lists.Where(d.Rules, onlyEdited)) - len(lists.Where(d.shifts, onlyEdited))
	d.addCount(hidden, "more change", "%s. See them with --findings all.")
}

// addChanges shows the first few changes of a rule, and returns how many. Unless all are asked for, each has one
// finding, and a fix has none if it is not the first change.
func (d *diffReport) addChanges(rule string, named bool) int {
	shown := lists.First(d.changes[rule], d.limit(d.Findings))
	for n, change := range shown {
		title := doc.Text{doc.Code.Span(changeSubject(change)), doc.Plain.Span("  " + change.From + " → " + change.To)}
		if named && rule == "" {
			title = slices.Insert(title, 0, doc.Plain.Span("case "))
		} else if named {
			title = slices.Insert(title, 0, doc.Plain.Span(rule+"  "))
		}
		if rule != "" {
			title = append(title, doc.Dim.Span("  ("+causeText[change.Cause]+")"))
		}
		findings, when := 1, ""
		if change.Effect == analysis.Fix {
			findings, when = max(1-n, 0), "before: "
		}
		var lines []doc.Text
		for _, finding := range lists.First(change.Findings, d.limit(findings)) {
			lines = append(append(lines, append(doc.Dim.Text(when), findingPlace(finding, "")...)), findingEvidence(finding)...)
		}
		d.Finding(changeLabel(change), title, lines...)
	}
	return len(shown)
}

// changeLabel is in capitals for a regression only if that gates.
func changeLabel(change analysis.Change) doc.Span {
	switch {
	case change.Gates:
		return doc.Bad.Span("WORSE ")
	case change.Effect == analysis.Regression:
		return doc.Warn.Span("worse ")
	case change.Effect == analysis.Fix:
		return doc.Good.Span("better")
	case change.Rule == "":
		return doc.Plain.Span("new   ")
	}
	return doc.Plain.Span("other ")
}

// changeSubject is the run, or else the case with its arm and iteration.
func changeSubject(change analysis.Change) string { return cmp.Or(change.Run, change.Path()) }

var causeText = map[analysis.Cause]string{
	analysis.CauseRule:        "the rule changed",
	analysis.CauseRecording:   "the recordings changed",
	analysis.CauseBoth:        "the rule and the recordings changed",
	analysis.CauseObservation: "an observation changed",
	analysis.CauseEngine:      "same rule and recording: rescore itself changed",
}
