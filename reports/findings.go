package reports

import (
	"cmp"
	"slices"
	"strings"

	"github.com/rescore/rescore/engine"
	"github.com/rescore/rescore/engine/analysis"
	"github.com/rescore/rescore/internal/wording"
	"github.com/rescore/rescore/reports/internal/doc"
	"github.com/rescore/rescore/rules"
	"github.com/rescore/rescore/transcripts"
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
func findingPlace(finding *rules.Finding, run string) doc.Text {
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
func findingEvidence(finding *rules.Finding) []doc.Text {
	const short = 66
	lines := []doc.Text{doc.Plain.Text(wording.OneLine(finding.Message))}
	var values doc.Text
	for _, value := range finding.Values {
		values = append(values, doc.Plain.Span(", "), doc.Code.Span(wording.OneLine(value.Expr)+" = "+value.Value))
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

func ruleFinding(label doc.Span, rule string, finding *rules.Finding, run string) doc.Finding {
	title := append(doc.Plain.Text(rule+"  "), findingPlace(finding, run)...)
	return doc.Finding{Label: label, Title: title, Lines: findingEvidence(finding)}
}

// addFailures shows each rule's first few findings, from as many runs as it can. A baseline arm is expected to
// fail, so its findings wait until all are asked for, or only one rule is. So do those of case rules past the first few.
func addFailures(d *doc.Document, results *engine.Results, opts CheckOptions) {
	runs := results.All()
	slices.SortStableFunc(runs, func(a, b *engine.Run) int {
		return cmp.Or(armRank(results.Arms, a.Arm)-armRank(results.Arms, b.Arm), transcripts.CompareNames(b.Iteration, a.Iteration))
	})
	regressed := regressionsIn(opts.Baseline)
	var shown []doc.Finding
	hidden, inBaseline, caseRules := 0, 0, 0
	for i, reached := range results.RunsByRule(runs) {
		var failing []*engine.Run
		for _, run := range reached {
			switch verdict := run.Verdict(i); {
			case verdict.Status != rules.Fail || opts.Findings >= 0 && regressed.covers(run, verdict.Rule):
			case results.Arms.IsBaseline(run.Arm) && opts.Findings >= 0 && len(results.Rules) > 1:
				inBaseline += len(verdict.Findings) + verdict.Omitted
			default:
				failing = append(failing, run)
				hidden += len(verdict.Findings) + verdict.Omitted
			}
		}
		if len(failing) > 0 && opts.Findings >= 0 && engine.IsLimited(&results.Rules[i]) {
			if caseRules++; caseRules > caseRuleRows {
				continue
			}
		}
		shown = append(shown, sampleFindings(results, failing, i, opts.Findings)...)
	}
	hidden -= len(shown)
	if len(shown) > 0 && opts.Baseline != nil && opts.Findings >= 0 {
		d.Heading("Failures that are not regressions")
	} else if len(shown) > 0 {
		d.Heading("Findings")
	}
	for _, finding := range shown {
		d.Finding(finding)
	}
	const advice = "See them with --findings all, one rule's with --only RULE, or a run's in place with rescore show PATH."
	switch {
	case hidden > 0 && opts.Findings < 0:
		d.Paragraph(doc.Dim.Spanf("%s could not be shown, because a verdict keeps only its first few.", wording.Count(hidden, "more finding")))
	case hidden > 0 && inBaseline > 0:
		d.Paragraph(doc.Dim.Spanf("%s, and %d in the baseline arm. %s", wording.Count(hidden, "more finding"), inBaseline, advice))
	case hidden > 0:
		d.Paragraph(doc.Dim.Spanf("%s. %s", wording.Count(hidden, "more finding"), advice))
	case inBaseline > 0:
		d.Paragraph(doc.Dim.Spanf("--findings all shows the baseline arm's %s.", wording.Count(inBaseline, "finding")))
	}
}

// sampleFindings shares a limit between the runs that failed the rule at an index. A negative limit is none.
func sampleFindings(results *engine.Results, failing []*engine.Run, index, limit int) []doc.Finding {
	rule := &results.Rules[index]
	var sample []doc.Finding
	for n, run := range failing {
		findings := run.Verdict(index).Findings
		if limit >= 0 {
			room := limit - len(sample)
			findings = findings[:min(len(findings), room, max(1, room-(len(failing)-n-1)))]
		}
		for i := range findings {
			finding := ruleFinding(findingLabel(rule, rules.Fail), rule.Name, &findings[i], run.ID)
			if results.Arms.IsBaseline(run.Arm) {
				finding.Label.Tone, finding.Title = doc.Dim, append(finding.Title, doc.Dim.Span("  (baseline)"))
			}
			sample = append(sample, finding)
		}
	}
	return sample
}

// regressionKey is a rule on one run, or, with no run, on the repeats of a case.
type regressionKey struct{ iteration, name, arm, run, rule string }

type regressions map[regressionKey]bool

// regressionsIn indexes the changes that gate. There are none without a difference.
func regressionsIn(difference *analysis.Difference) regressions {
	found := regressions{}
	if difference != nil {
		for _, c := range difference.Changes {
			if c.Gates {
				found[regressionKey{c.Iteration, c.Case, c.Arm, c.Run, c.Rule}] = true
			}
		}
	}
	return found
}

func (r regressions) covers(run *engine.Run, rule string) bool {
	return r[regressionKey{run.Iteration, run.Case, run.Arm, run.ID, rule}] || r[regressionKey{run.Iteration, run.Case, run.Arm, "", rule}]
}
