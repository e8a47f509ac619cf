package reports

import (
	"cmp"
	"io"
	"slices"
	"strings"

	"github.com/rescore/rescore/cmd/rescore/internal/reports/doc"
	"github.com/rescore/rescore/internal/analysis"
	"github.com/rescore/rescore/internal/iterations"
	"github.com/rescore/rescore/internal/lists"
	"github.com/rescore/rescore/internal/wording"
	"github.com/rescore/rescore/rules"
	"github.com/rescore/rescore/transcripts"
)

// Diff writes a difference as Table, JSON or Markdown.
func Diff(w io.Writer, difference *analysis.Difference, opts Options) error {
	return write(w, difference, opts, func(r *report) {
		if n := difference.SameRecordings; n == len(difference.Before.Runs) && n == len(difference.After.Runs) {
			r.Paragraph(append(whatWasRead(difference.After.Results), doc.Plain.Span(", the same on both sides"))...)
		} else {
			r.Finding(doc.Dim.Span("old"), whatWasRead(difference.Before.Results))
			r.Finding(doc.Dim.Span("new"), whatWasRead(difference.After.Results))
		}
		d := r.newDiffReport(difference)
		d.addShiftTables()
		if len(d.changes[""]) > 0 {
			r.Heading("Cases")
		}
		d.addAllChanges(false, d.addRuleShift)
		r.addProblems(difference.After.Problems)
		r.addClosing(difference.Outcome)
	})
}

// addBaselineChanges is the part of a check's report that compares it with its baseline.
func (r *report) addBaselineChanges(difference *analysis.Difference) {
	if len(difference.Changes)+len(difference.Rules) == 0 {
		return
	}
	r.Heading("Since the baseline")
	r.newDiffReport(difference).addAllChanges(true, func(shift analysis.RuleShift) {
		if state := shiftState(shift); state != "" {
			r.Finding(doc.Dim.Span("RULE  "), doc.Plain.Text(shift.Name+" was "+state))
		}
	})
}

// addShiftTables gives each arm a table of the rules that changed, with their pass rates on both sides.
func (d *diffReport) addShiftTables() {
	order := upTo(len(d.Arms))
	slices.SortStableFunc(order, func(i, j int) int {
		a, b := d.Arms[i], d.Arms[j]
		return cmp.Or(iterations.Compare(a.Iteration, b.Iteration), armRank(d.After.Arms, a.Arm)-armRank(d.After.Arms, b.Arm))
	})
	for _, i := range order {
		arm := d.Arms[i]
		if title := d.titleOf(arm); title != "" {
			d.Heading(title)
		}
		table := d.Table("rule", "before", "after", "changes")
		for _, shift := range d.shifts {
			name, effects := doc.Plain.Text(shift.Name), effectsCell(d.changes[shift.Name], arm)
			if state := shiftState(shift); state != "" {
				name = append(name, doc.Dim.Span(" ("+state+")"))
			} else if len(effects) == 0 {
				continue
			}
			table.Row(name, tallyCell(shift.Arms[i].Before.Verdicts, doc.Bad), tallyCell(shift.Arms[i].After.Verdicts, doc.Bad), effects)
		}
		table.Row(doc.Strong.Text("pass rate"), rateCell(arm.Before, doc.Bad), rateCell(arm.After, doc.Bad))
	}
}

func (d *diffReport) titleOf(arm analysis.ArmShift) string {
	var parts []string
	if arm.Arm != transcripts.DefaultArm {
		parts = append(parts, armTitle(d.After.Arms, arm.Arm))
	}
	if arm.OldIteration != arm.Iteration {
		parts = append(parts, cmp.Or(arm.OldIteration, "old")+" → "+cmp.Or(arm.Iteration, "new"))
	} else if arm.Iteration != "" {
		parts = append(parts, arm.Iteration)
	}
	return strings.Join(parts, ", ")
}

// effectsCell counts the changes that are in an arm, as in "2 worse, 1 better".
func effectsCell(changes []analysis.Change, arm analysis.ArmShift) (cell doc.Text) {
	inArm := lists.Where(changes, func(c analysis.Change) bool { return c.Iteration == arm.Iteration && c.Arm == arm.Arm })
	counts := lists.Counts(inArm, func(c analysis.Change) analysis.Effect { return c.Effect })
	for i, word := range (doc.Text{doc.Bad.Span("worse"), doc.Good.Span("better"), doc.Plain.Span("other")}) {
		if n := counts[effectOrder[i]]; n > 0 {
			cell = append(cell, doc.Plain.Span(", "), word.Tone.Spanf("%d %s", n, word.Text))
		}
	}
	return cell[min(len(cell), 1):]
}

// shiftState is empty for a rule that is as it was.
func shiftState(shift analysis.RuleShift) string {
	switch {
	case shift.Before == nil:
		return "added"
	case shift.After == nil:
		return "removed"
	case len(shift.Edits) > 0:
		return "edited"
	}
	return ""
}

// addRuleShift says what a rule was and is.
func (d *diffReport) addRuleShift(shift analysis.RuleShift) {
	if d.Findings != 0 || shiftState(shift) != "" {
		d.Heading(shift.Name)
	}
	if was, now := cmp.Or(shift.Before, &rules.Rule{}), cmp.Or(shift.After, &rules.Rule{}); shift.Before == nil || shift.After == nil {
		shift.Edits = []analysis.RuleEdit{
			{Key: "when", From: was.When, To: now.When}, {Key: "check", From: was.Check, To: now.Check},
			{Key: "judge", From: was.Judge, To: now.Judge}, {Key: "replaces", From: was.Replaces.String(), To: now.Replaces.String()},
		}
	}
	side := func(label, key, value string) {
		if value != "" {
			d.Finding(doc.Dim.Span(label), doc.Text{doc.Plain.Span(key + ": "), doc.Code.Span(wording.OneLine(value))})
		}
	}
	for _, edit := range shift.Edits {
		side("was   ", edit.Key, edit.From)
		side("now   ", edit.Key, edit.To)
	}
	for _, finding := range shift.Findings {
		label := findingLabel(shift.After, rules.Fail)
		d.Finding(label.Tone.Span(label.Text+"  "), findingPlace(finding, ""), findingEvidence(finding)...)
	}
}
