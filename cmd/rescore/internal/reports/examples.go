package reports

import (
	"io"
	"slices"

	"github.com/rescore/rescore/cmd/rescore/internal/reports/doc"
	"github.com/rescore/rescore/internal/analysis"
	"github.com/rescore/rescore/internal/lists"
	"github.com/rescore/rescore/rules"
)

// Tests writes how a suite's examples came out, as Table, JSON or Markdown.
func Tests(w io.Writer, tests *rules.TestReport, outcome analysis.Outcome, opts Options) error {
	value := struct {
		Outcome analysis.Outcome `json:"outcome"`
		*rules.TestReport
	}{outcome, tests}
	return write(w, value, opts, func(r *report) {
		if slices.ContainsFunc(tests.Rules, func(rule rules.RuleTest) bool { return len(rule.Examples) > 0 }) {
			table := r.Table("rule").Numbers("right").Words("lacks")
			for _, rule := range tests.Rules {
				table.Row(doc.Plain.Text(rule.Rule), r.addWrongExamples(rule), doc.Warn.Text(missingExamples(rule)))
			}
		}
		r.addClosing(outcome)
	})
}

// addWrongExamples returns the rule's score.
func (r *report) addWrongExamples(rule rules.RuleTest) doc.Text {
	if len(rule.Examples) == 0 {
		return noNumber
	}
	right, tone := len(rule.Examples), doc.Good
	for _, example := range rule.Examples {
		if example.Got != example.Want {
			right, tone = right-1, doc.Bad
			title := doc.Text{doc.Plain.Span(rule.Rule + "  "), doc.Code.Spanf("%s", example.Position), doc.Dim.Span("  " + example.Name)}
			evidence := slices.Concat(lists.Map(example.Findings, findingEvidence)...)
			r.Finding(doc.Bad.Span("WRONG"), title, slices.Insert(evidence, 0, doc.Plain.Textf("wanted %s, got %s", example.Want, example.Got))...)
		}
	}
	return tone.Textf("%d/%d", right, len(rule.Examples))
}

func missingExamples(rule rules.RuleTest) string {
	switch {
	case !rule.HasPassing && !rule.HasFailing:
		return "a passing and a failing example"
	case !rule.HasPassing:
		return "a passing example"
	case !rule.HasFailing:
		return "a failing example"
	}
	return ""
}
