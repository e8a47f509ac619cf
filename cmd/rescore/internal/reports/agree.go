package reports

import (
	"cmp"
	"io"

	"github.com/rescore/rescore/cmd/rescore/internal/reports/doc"
	"github.com/rescore/rescore/engine"
	"github.com/rescore/rescore/internal/analysis"
	"github.com/rescore/rescore/internal/lists"
	"github.com/rescore/rescore/internal/wording"
	"github.com/rescore/rescore/rules"
)

// Agree writes how well rules match recorded grades, as Table, JSON or Markdown.
func Agree(w io.Writer, agreement *analysis.Agreement, opts Options) error {
	return writeAnalysis(w, agreement, &agreement.Basis, opts, func(r *report) {
		// A rule with no grade to compare would be a row of zeros. The warnings name those.
		compared := lists.Where(agreement.Rules, func(rule analysis.RuleAgreement) bool { return r.showsAll() || rule.Compared()+rule.Unknown > 0 })
		shown := mostUrgent(compared, r.limit(breakdownRows), func(rule analysis.RuleAgreement) float64 { return *cmp.Or(rule.Agreement, new(1.0)) })
		table := r.Table("rule", "agreement").Numbers("guess", "both pass", "both fail", "false pass", "false fail")
		for _, rule := range shown {
			addMatches(table, doc.Plain.Text(rule.Name), rule.Matches)
		}
		if len(shown) > 1 {
			addMatches(table, doc.Strong.Text("all rules"), agreement.Total)
		}
		if len(shown) > 0 {
			r.Aside("A false pass is a run that the rule passes and the grader failed; a false fail is the reverse. " +
				"The guess is the agreement that always giving the commoner grade would get, so a useful rule beats it.")
		}
		if len(shown) < len(compared) {
			r.Aside("These are the %d of %d rules that agree least. --findings all shows every rule.", len(shown), len(compared))
		}
		hidden := agreement.Total.FalsePass + agreement.Total.FalseFail
		for _, rule := range shown {
			hidden -= r.addMismatches(rule)
		}
		r.addCount(hidden, "more run", "--findings all shows %s where a rule and the grader differ.")
		r.addSection("Warnings", lists.Map(agreement.Warnings, doc.Warn.Text))
	})
}

func addMatches(table *doc.Table, name doc.Text, m analysis.Matches) {
	guess := noNumber
	if m.Guess != nil {
		guess = doc.Plain.Text(wording.Percent(*m.Guess))
	}
	table.Row(name, tallyCell(engine.Tally{Pass: m.Agreed(), Fail: m.FalsePass + m.FalseFail, Unknown: m.Unknown}, doc.Bad), guess,
		countCell(m.BothPass, doc.Plain, ""), countCell(m.BothFail, doc.Plain, ""), countCell(m.FalsePass, doc.Bad, ""), countCell(m.FalseFail, doc.Bad, ""))
}

// addMismatches sets the rule's reason beside the grader's, and returns how many mismatches it showed.
func (r *report) addMismatches(rule analysis.RuleAgreement) int {
	shown := lists.First(rule.Mismatches, r.limit(r.Findings))
	if len(shown) > 0 {
		r.Heading(rule.Name)
		r.Paragraph(doc.Dim.Span("replaces: "), doc.Plain.Span(gist(rule.Replaces.String(), proseLimit)))
	}
	for _, mismatch := range shown {
		label, graded := "FALSE PASS", "the grader failed it: "
		lines := []doc.Text{{doc.Strong.Span("the rule passes it: "), doc.Code.Span(gist(cmp.Or(rule.Check, "its judge said so"), proseLimit))}}
		if mismatch.Status == rules.Fail {
			label, graded, lines = "FALSE FAIL", "the grader passed it: ", findingEvidence(firstFinding(mismatch.Findings))
			lines[0] = append(doc.Strong.Text("the rule fails it: "), lines[0]...)
		}
		evidence := gist(cmp.Or(mismatch.Evidence, "it gave no evidence"), r.limit(proseLimit))
		r.Finding(doc.Bad.Span(label), doc.Code.Text(mismatch.Run), append(lines, doc.Text{doc.Strong.Span(graded), doc.Plain.Span(evidence)})...)
	}
	return len(shown)
}
