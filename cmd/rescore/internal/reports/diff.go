package reports

import (
	"cmp"
	"io"
	"slices"
	"strings"

	"github.com/rescore/rescore/cmd/rescore/internal/reports/doc"
	"github.com/rescore/rescore/engine"
	"github.com/rescore/rescore/internal/analysis"
	"github.com/rescore/rescore/internal/iterations"
	"github.com/rescore/rescore/internal/wording"
	"github.com/rescore/rescore/transcripts"
)

// Diff writes a difference as Table, JSON or Markdown.
func Diff(w io.Writer, difference *analysis.Difference, opts Options) error {
	if opts.Format == JSON {
		return writeJSON(w, difference)
	}
	d := &doc.Document{}
	if n := difference.SameRecordings; n == len(difference.Before.Runs) && n == len(difference.After.Runs) {
		d.Paragraph(append(whatWasRead(difference.After), doc.Plain.Span(", the same on both sides"))...)
	} else {
		d.Finding(doc.Finding{Label: doc.Dim.Span("old"), Title: whatWasRead(difference.Before)})
		d.Finding(doc.Finding{Label: doc.Dim.Span("new"), Title: whatWasRead(difference.After)})
	}
	changes := changesByRule(difference)
	shifts, hidden := shiftsToShow(difference, changes, opts.Findings)
	addShiftTables(d, difference, shifts)
	if cases := changes[""]; len(cases) > 0 {
		d.Heading("Cases")
		hidden += addChanges(d, cases, opts.Findings, false)
	}
	for _, shift := range shifts {
		if opts.Findings != 0 || shiftState(&shift) != "" {
			addRuleShift(d, &shift)
		}
		hidden += addChanges(d, changes[shift.Name], opts.Findings, false)
	}
	addHiddenChanges(d, hidden)
	addProblems(d, difference.After.Problems)
	addClosing(d, difference.Outcome)
	return render(w, d, opts)
}

// addBaselineChanges is the part of a check's report that compares it with its baseline.
func addBaselineChanges(d *doc.Document, difference *analysis.Difference, limit int) {
	if len(difference.Changes)+len(difference.Rules) == 0 {
		return
	}
	d.Heading("Since the baseline")
	changes := changesByRule(difference)
	shifts, hidden := shiftsToShow(difference, changes, limit)
	hidden += addChanges(d, changes[""], limit, true)
	for _, shift := range shifts {
		if state := shiftState(&shift); state != "" {
			d.Finding(doc.Finding{Label: doc.Dim.Span("RULE  "), Title: doc.Plain.Text(shift.Name + " was " + state)})
		}
		hidden += addChanges(d, changes[shift.Name], limit, true)
	}
	addHiddenChanges(d, hidden)
}

// shiftsToShow keeps the rules that apply to every case, and the first few case rules, those that regressed first.
// It counts the changes of the others, where an edit to a rule is one. A negative limit keeps all.
func shiftsToShow(difference *analysis.Difference, changes map[string][]*analysis.Change, limit int) (shown []analysis.RuleShift, hidden int) {
	var limited []string
	for _, shift := range difference.Rules {
		if limit >= 0 && engine.IsLimited(cmp.Or(shift.After, shift.Before)) {
			limited = append(limited, shift.Name)
		}
	}
	urgency := func(name string) int {
		if len(changes[name]) > 0 && changes[name][0].Gates {
			return 2
		}
		return min(len(changes[name]), 1)
	}
	slices.SortStableFunc(limited, func(a, b string) int { return urgency(b) - urgency(a) })
	left := map[string]bool{}
	for _, name := range limited[min(len(limited), caseRuleRows):] {
		left[name], hidden = true, hidden+max(len(changes[name]), 1)
	}
	return slices.DeleteFunc(slices.Clone(difference.Rules), func(shift analysis.RuleShift) bool { return left[shift.Name] }), hidden
}

func addHiddenChanges(d *doc.Document, hidden int) {
	if hidden > 0 {
		d.Paragraph(doc.Dim.Spanf("%s. See them with --findings all.", wording.Count(hidden, "more change")))
	}
}

// addShiftTables gives each arm a table of the rules that changed, with their pass rates on both sides.
func addShiftTables(d *doc.Document, difference *analysis.Difference, shifts []analysis.RuleShift) {
	order := make([]int, len(difference.Arms))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(i, j int) int {
		a, b, arms := &difference.Arms[i], &difference.Arms[j], difference.After.Arms
		return cmp.Or(iterations.Compare(a.Iteration, b.Iteration), armRank(arms, a.Arm)-armRank(arms, b.Arm))
	})
	effects := countEffects(difference.Changes)
	for _, i := range order {
		arm := &difference.Arms[i]
		if title := armShiftTitle(difference, arm); title != "" {
			d.Heading(title)
		}
		table := doc.Table{Columns: []doc.Column{{Title: "rule"}, {Title: "before"}, {Title: "after"}, {Title: "changes"}}}
		for _, shift := range shifts {
			name := doc.Plain.Text(shift.Name)
			summary := effects[regressionKey{iteration: arm.Iteration, arm: arm.Arm, rule: shift.Name}].text()
			if state := shiftState(&shift); state != "" {
				name = append(name, doc.Dim.Span(" ("+state+")"))
			} else if summary == nil {
				continue
			}
			table.Rows = append(table.Rows, []doc.Text{name, tallyCell(shift.Arms[i].Before.Verdicts), tallyCell(shift.Arms[i].After.Verdicts), summary})
		}
		table.Rows = append(table.Rows, []doc.Text{doc.Strong.Text("pass rate"), sideCell(arm.Before), sideCell(arm.After)})
		d.Table(table)
	}
}

func armShiftTitle(difference *analysis.Difference, arm *analysis.ArmShift) string {
	var parts []string
	if arm.Arm != transcripts.DefaultArm {
		parts = append(parts, armTitle(difference.After.Arms, arm.Arm))
	}
	if arm.OldIteration != arm.Iteration {
		parts = append(parts, cmp.Or(arm.OldIteration, "old")+" → "+cmp.Or(arm.Iteration, "new"))
	} else if arm.Iteration != "" {
		parts = append(parts, arm.Iteration)
	}
	return strings.Join(parts, ", ")
}

func sideCell(side analysis.SideRate) doc.Text {
	if side.Rate == nil {
		return rateCell(0, side.Verdicts, false)
	}
	return rateCell(*side.Rate, side.Verdicts, true)
}

type effectCounts map[analysis.Effect]int

// countEffects counts the changes of each iteration, arm and rule.
func countEffects(changes []analysis.Change) map[regressionKey]effectCounts {
	counts := map[regressionKey]effectCounts{}
	for i := range changes {
		key := regressionKey{iteration: changes[i].Iteration, arm: changes[i].Arm, rule: changes[i].Rule}
		if counts[key] == nil {
			counts[key] = effectCounts{}
		}
		counts[key][changes[i].Effect]++
	}
	return counts
}

// text is like "2 worse, 1 better".
func (c effectCounts) text() doc.Text {
	var text doc.Text
	add := func(effect analysis.Effect, tone doc.Tone, word string) {
		if c[effect] > 0 && text != nil {
			text = append(text, doc.Plain.Span(", "))
		}
		if c[effect] > 0 {
			text = append(text, tone.Spanf("%d %s", c[effect], word))
		}
	}
	add(analysis.Regression, doc.Bad, "worse")
	add(analysis.Fix, doc.Good, "better")
	add(analysis.Neutral, doc.Plain, "other")
	return text
}

// shiftState is empty for a rule that is as it was.
func shiftState(shift *analysis.RuleShift) string {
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
func addRuleShift(d *doc.Document, shift *analysis.RuleShift) {
	edits := shift.Edits
	switch {
	case shift.Before == nil:
		edits = []analysis.RuleEdit{
			{Key: "when", To: shift.After.When}, {Key: "check", To: shift.After.Check}, {Key: "judge", To: shift.After.Judge}, {Key: "replaces", To: shift.After.Replaces.String()},
		}
	case shift.After == nil:
		edits = []analysis.RuleEdit{
			{Key: "when", From: shift.Before.When}, {Key: "check", From: shift.Before.Check}, {Key: "judge", From: shift.Before.Judge}, {Key: "replaces", From: shift.Before.Replaces.String()},
		}
	}
	d.Heading(shift.Name)
	side := func(label doc.Span, key, value string) {
		if value != "" {
			d.Finding(doc.Finding{Label: label, Title: doc.Text{doc.Plain.Span(key + ": "), doc.Code.Span(wording.OneLine(value))}})
		}
	}
	for _, edit := range edits {
		side(doc.Dim.Span("was   "), edit.Key, edit.From)
		side(doc.Dim.Span("now   "), edit.Key, edit.To)
	}
	for i := range shift.Findings {
		label := findingLabel(shift.After, "")
		label.Text += "  "
		d.Finding(doc.Finding{Label: label, Title: findingPlace(&shift.Findings[i], ""), Lines: findingEvidence(&shift.Findings[i])})
	}
}
