package reports

import (
	"cmp"
	"io"
	"slices"
	"strings"

	"github.com/rescore/rescore/engine/analysis"
	"github.com/rescore/rescore/reports/internal/doc"
	"github.com/rescore/rescore/transcripts"
)

// DiffOptions say how a difference is written.
type DiffOptions struct {
	Options
	// Findings is how many changes to show for each rule, regressions first. A negative number shows all.
	Findings int
}

// Diff writes a difference as Table, JSON or Markdown.
func Diff(w io.Writer, difference *analysis.Difference, opts DiffOptions) error {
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
	addShiftTables(d, difference)
	changes := changesByRule(difference)
	hidden := 0
	if cases := changes[""]; len(cases) > 0 {
		d.Heading("Cases")
		hidden += addChanges(d, cases, opts.Findings, false)
	}
	for _, shift := range difference.Rules {
		if opts.Findings != 0 || shiftState(&shift) != "" {
			addRuleShift(d, &shift)
		}
		hidden += addChanges(d, changes[shift.Name], opts.Findings, false)
	}
	addHiddenChanges(d, hidden)
	addProblems(d, difference.After.Problems)
	addClosing(d, difference.Outcome)
	return render(w, d, opts.Options)
}

// addBaselineChanges is the part of a check's report that compares it with its baseline.
func addBaselineChanges(d *doc.Document, difference *analysis.Difference, limit int) {
	if len(difference.Changes)+len(difference.Rules) == 0 {
		return
	}
	d.Heading("Since the baseline")
	changes := changesByRule(difference)
	hidden := addChanges(d, changes[""], limit, true)
	for _, shift := range difference.Rules {
		if state := shiftState(&shift); state != "" {
			d.Finding(doc.Finding{Label: doc.Dim.Span("RULE  "), Title: doc.Plain.Text(shift.Name + " was " + state)})
		}
		hidden += addChanges(d, changes[shift.Name], limit, true)
	}
	addHiddenChanges(d, hidden)
}

func addHiddenChanges(d *doc.Document, hidden int) {
	if hidden > 0 {
		d.Paragraph(doc.Dim.Spanf("%s. See them with --findings all.", count(hidden, "more change")))
	}
}

// addShiftTables gives each arm a table of the rules that changed, with their pass rates on both sides.
func addShiftTables(d *doc.Document, difference *analysis.Difference) {
	order := make([]int, len(difference.Arms))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(i, j int) int {
		a, b, arms := &difference.Arms[i], &difference.Arms[j], difference.After.Arms
		return cmp.Or(transcripts.CompareNames(a.Iteration, b.Iteration), armRank(arms, a.Arm)-armRank(arms, b.Arm))
	})
	effects := countEffects(difference.Changes)
	for _, i := range order {
		arm := &difference.Arms[i]
		if title := armShiftTitle(difference, arm); title != "" {
			d.Heading(title)
		}
		table := doc.Table{Columns: []doc.Column{{Title: "rule"}, {Title: "before"}, {Title: "after"}, {Title: "changes"}}}
		for _, shift := range difference.Rules {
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
			{Key: "when", To: shift.After.When}, {Key: "check", To: shift.After.Check}, {Key: "judge", To: shift.After.Judge}, {Key: "replaces", To: shift.After.Replaces},
		}
	case shift.After == nil:
		edits = []analysis.RuleEdit{
			{Key: "when", From: shift.Before.When}, {Key: "check", From: shift.Before.Check}, {Key: "judge", From: shift.Before.Judge}, {Key: "replaces", From: shift.Before.Replaces},
		}
	}
	d.Heading(shift.Name)
	side := func(label doc.Span, key, value string) {
		if value != "" {
			d.Finding(doc.Finding{Label: label, Title: doc.Text{doc.Plain.Span(key + ": "), doc.Code.Span(squeeze(value))}})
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

// changesByRule puts what gates first, then other regressions, then fixes. Cases that came or went are under "".
func changesByRule(difference *analysis.Difference) map[string][]*analysis.Change {
	rank := func(c *analysis.Change) int {
		if c.Gates {
			return -1
		}
		return slices.Index([]analysis.Effect{analysis.Regression, analysis.Fix, analysis.Neutral}, c.Effect)
	}
	byRule := map[string][]*analysis.Change{}
	for i := range difference.Changes {
		change := &difference.Changes[i]
		byRule[change.Rule] = append(byRule[change.Rule], change)
	}
	arms := difference.After.Arms
	for _, changes := range byRule {
		slices.SortStableFunc(changes, func(a, b *analysis.Change) int {
			return cmp.Or(rank(a)-rank(b), armRank(arms, a.Arm)-armRank(arms, b.Arm))
		})
	}
	return byRule
}

// addChanges shows up to limit changes, and returns how many it left out. Unless all are asked for, each has one
// finding, and a fix has none if it is not the first change.
func addChanges(d *doc.Document, changes []*analysis.Change, limit int, named bool) int {
	shown := changes
	if limit >= 0 {
		shown = changes[:min(limit, len(changes))]
	}
	for n, change := range shown {
		finding := doc.Finding{Label: changeLabel(change)}
		if named && change.Rule == "" {
			finding.Title = doc.Plain.Text("case ")
		} else if named {
			finding.Title = doc.Plain.Text(change.Rule + "  ")
		}
		finding.Title = append(finding.Title, doc.Code.Span(changeSubject(change)),
			doc.Plain.Span("  "+change.From+" → "+change.To))
		if change.Rule != "" {
			finding.Title = append(finding.Title, doc.Dim.Span("  ("+causeText(change.Cause)+")"))
		}
		evidence := change.Findings
		if limit >= 0 && n > 0 && change.Effect == analysis.Fix {
			evidence = nil
		} else if limit >= 0 {
			evidence = evidence[:min(1, len(evidence))]
		}
		for i := range evidence {
			place := findingPlace(&evidence[i], "")
			if change.Effect == analysis.Fix {
				place = append(doc.Dim.Text("before: "), place...)
			}
			finding.Lines = append(append(finding.Lines, place), findingEvidence(&evidence[i])...)
		}
		d.Finding(finding)
	}
	return len(changes) - len(shown)
}

// changeLabel is in capitals for a regression only if that gates.
func changeLabel(change *analysis.Change) doc.Span {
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
func changeSubject(change *analysis.Change) string {
	if change.Run != "" {
		return change.Run
	}
	labels := []string{change.Iteration, change.Case, change.Arm}
	return strings.Join(slices.DeleteFunc(labels, func(label string) bool { return label == "" || label == transcripts.DefaultArm }), "/")
}

func causeText(cause analysis.Cause) string {
	switch cause {
	case analysis.CauseRule:
		return "the rule changed"
	case analysis.CauseRecording:
		return "the recordings changed"
	case analysis.CauseBoth:
		return "the rule and the recordings changed"
	case analysis.CauseObservation:
		return "an observation changed"
	}
	return "same rule and recording: rescore itself changed"
}
