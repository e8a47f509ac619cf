package reports

import (
	"cmp"
	"io"
	"slices"
	"strconv"

	"github.com/rescore/rescore/cmd/rescore/internal/reports/doc"
	"github.com/rescore/rescore/engine"
	"github.com/rescore/rescore/internal/analysis"
	"github.com/rescore/rescore/internal/wording"
	"github.com/rescore/rescore/rules"
)

// Agree writes how well rules match recorded grades, as Table, JSON or Markdown.
func Agree(w io.Writer, agreement *analysis.Agreement, opts Options) error {
	if opts.Format == JSON {
		return writeJSON(w, agreement)
	}
	d := &doc.Document{}
	addOpening(d, agreement.Results)
	// A rule with no grade to compare would be a row of zeros. The warnings name those.
	shown := slices.DeleteFunc(slices.Clone(agreement.Rules), func(rule analysis.RuleAgreement) bool {
		return opts.Findings >= 0 && rule.Compared()+rule.Unknown == 0
	})
	compared := len(shown)
	if opts.Findings >= 0 && len(shown) > breakdownRows {
		shown = slices.SortedStableFunc(slices.Values(shown), func(a, b analysis.RuleAgreement) int {
			return cmp.Compare(*cmp.Or(a.Agreement, new(1.0)), *cmp.Or(b.Agreement, new(1.0)))
		})[:breakdownRows]
	}
	if len(shown) > 0 {
		addAgreementTable(d, agreement, shown)
	}
	if len(shown) < compared {
		d.Paragraph(doc.Dim.Spanf("These are the %d of %d rules that agree least. --findings all shows every rule.", len(shown), compared))
	}
	hidden := agreement.Total.FalsePass + agreement.Total.FalseFail
	for i := range shown {
		hidden -= addMismatches(d, &shown[i], opts.Findings)
	}
	if hidden > 0 {
		d.Paragraph(doc.Dim.Spanf("--findings all shows %s where a rule and the grader differ.", wording.Count(hidden, "more run")))
	}
	addSentences(d, "Warnings", doc.Warn, agreement.Warnings)
	addProblems(d, agreement.Problems)
	addClosing(d, agreement.Outcome)
	return render(w, d, opts)
}

func addAgreementTable(d *doc.Document, agreement *analysis.Agreement, shown []analysis.RuleAgreement) {
	table := doc.Table{Columns: []doc.Column{{Title: "rule"}, {Title: "agreement"}}}
	for _, title := range []string{"guess", "both pass", "both fail", "false pass", "false fail"} {
		table.Columns = append(table.Columns, doc.Column{Title: title, Right: true})
	}
	for _, rule := range shown {
		table.Rows = append(table.Rows, matchesRow(doc.Plain.Text(rule.Name), rule.Matches))
	}
	if len(shown) > 1 {
		table.Rows = append(table.Rows, matchesRow(doc.Strong.Text("all rules"), agreement.Total))
	}
	d.Table(table)
	d.Paragraph(doc.Dim.Span("A false pass is a run that the rule passes and the grader failed; a false fail is the reverse. " +
		"The guess is the agreement that always giving the commoner grade would get, so a useful rule beats it."))
}

func matchesRow(name doc.Text, m analysis.Matches) []doc.Text {
	guess := doc.Dim.Text("-")
	if m.Guess != nil {
		guess = doc.Plain.Text(wording.Percent(*m.Guess))
	}
	number := func(n int, tone doc.Tone) doc.Text {
		if n == 0 {
			tone = doc.Dim
		}
		return tone.Text(strconv.Itoa(n))
	}
	return []doc.Text{
		name, tallyCell(engine.Tally{Pass: m.Agreed(), Fail: m.FalsePass + m.FalseFail, Unknown: m.Unknown}), guess,
		number(m.BothPass, doc.Plain), number(m.BothFail, doc.Plain), number(m.FalsePass, doc.Bad), number(m.FalseFail, doc.Bad),
	}
}

// addMismatches sets the rule's reason beside the grader's, and returns how many mismatches it showed.
func addMismatches(d *doc.Document, rule *analysis.RuleAgreement, limit int) int {
	shown := rule.Mismatches
	if limit >= 0 {
		shown = shown[:min(limit, len(shown))]
	}
	if len(shown) == 0 {
		return 0
	}
	d.Heading(rule.Name)
	d.Paragraph(doc.Dim.Span("replaces: "), doc.Plain.Span(gist(rule.Replaces.String(), proseLimit)))
	for _, mismatch := range shown {
		label, graded := "FALSE PASS", "the grader failed it: "
		lines := []doc.Text{{doc.Strong.Span("the rule passes it: "), doc.Code.Span(gist(cmp.Or(rule.Check, "its judge said so"), proseLimit))}}
		if mismatch.Status == rules.Fail {
			label, graded = "FALSE FAIL", "the grader passed it: "
			lines = []doc.Text{doc.Plain.Text("no reason was saved")}
			if len(mismatch.Findings) > 0 {
				lines = findingEvidence(&mismatch.Findings[0])
			}
			lines[0] = append(doc.Strong.Text("the rule fails it: "), lines[0]...)
		}
		evidence := wording.OneLine(cmp.Or(mismatch.Evidence, "it gave no evidence"))
		if limit >= 0 {
			evidence = wording.Clip(evidence, proseLimit)
		}
		lines = append(lines, doc.Text{doc.Strong.Span(graded), doc.Plain.Span(evidence)})
		d.Finding(doc.Finding{Label: doc.Bad.Span(label), Title: doc.Code.Text(mismatch.Run), Lines: lines})
	}
	return len(shown)
}
