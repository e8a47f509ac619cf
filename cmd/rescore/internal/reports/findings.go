package reports

import (
	"slices"
	"strings"

	"github.com/rescore/rescore/cmd/rescore/internal/reports/doc"
	"github.com/rescore/rescore/internal/lists"
	"github.com/rescore/rescore/internal/wording"
	"github.com/rescore/rescore/rules"
)

// findingLabel is the word in front of a rule's finding.
func findingLabel(rule *rules.Rule, status rules.Status) doc.Span {
	switch {
	case status == rules.Unknown:
		return doc.Warn.Span("UNKNOWN")
	case !rule.Gates():
		return doc.Warn.Span("WARN")
	}
	return doc.Bad.Span("FAIL")
}

// findingPlace is like "a.jsonl:14  turn 2". It names the run too where the source does not.
func findingPlace(finding rules.Finding, run string) doc.Text {
	place := doc.Code.Textf("%s", finding.Position)
	if !strings.HasPrefix(finding.Source, run) {
		place = append(place, doc.Dim.Span("  run "+strings.TrimPrefix(run, finding.Source)))
	}
	if finding.Turn > 0 {
		place = append(place, doc.Dim.Spanf("  turn %d", finding.Turn))
	}
	return place
}

// findingEvidence is the message, the values that decided it (beside it, if both are short), then the excerpt.
func findingEvidence(finding rules.Finding) []doc.Text {
	const short = 66
	lines := []doc.Text{doc.Plain.Text(wording.OneLine(finding.Message))}
	var values doc.Text
	for _, value := range finding.Values {
		if saysNothingMore := value.Expr == finding.Message && value.Value == "false"; !saysNothingMore {
			values = append(values, doc.Plain.Span(", "), doc.Code.Span(wording.OneLine(value.Expr)+" = "+value.Value))
		}
	}
	switch {
	case len(values) == 0:
	case len(finding.Message)+len(values.String()) <= short:
		lines[0] = slices.Concat(lines[0], doc.Plain.Text("    "), values[1:])
	default:
		lines = append(lines, values[1:])
	}
	if finding.Excerpt != "" {
		lines = append(lines, doc.Dim.Text(`"`+finding.Excerpt+`"`))
	}
	return lines
}

// firstFinding stands in for the findings of a verdict that has none.
func firstFinding(findings []rules.Finding) rules.Finding {
	if len(findings) == 0 {
		return rules.Finding{Message: "no reason was saved"}
	}
	return findings[0]
}

// plainFindings writes findings as the terminal does, less labels and colour.
func plainFindings(findings []rules.Finding) string {
	return strings.Join(lists.Map(findings, func(finding rules.Finding) string {
		return findingPlace(finding, "").String() + "\n  " + strings.Join(lists.Map(findingEvidence(finding), doc.Text.String), "\n  ")
	}), "\n")
}
