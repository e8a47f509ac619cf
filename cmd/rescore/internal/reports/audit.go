package reports

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/rescore/rescore/cmd/rescore/internal/reports/doc"
	"github.com/rescore/rescore/internal/analysis"
	"github.com/rescore/rescore/internal/lists"
	"github.com/rescore/rescore/internal/wording"
)

// Audit writes an audit as a table, as JSON or as Markdown.
func Audit(w io.Writer, auditing *analysis.Auditing, opts Options) error {
	return writeAnalysis(w, auditing, &auditing.Basis, opts, func(r *report) {
		kinds := lists.Group(auditing.Findings, func(f analysis.AuditFinding) analysis.Weakness { return f.Kind })
		totals := lists.Map(kinds, func(findings []analysis.AuditFinding) string {
			return fmt.Sprintf("%d %s", len(findings), findings[0].Kind)
		})
		if len(totals) > 0 {
			r.Paragraph(doc.Strong.Span(wording.Count(len(auditing.Findings), "finding")+": "), doc.Plain.Span(strings.Join(totals, ", ")+"."))
		}
		for _, findings := range kinds {
			r.Heading(fmt.Sprintf("%s (%d)", findings[0].Kind, len(findings)))
			for _, alike := range lists.Group(findings, func(f analysis.AuditFinding) string { return f.Next }) {
				r.addWeaknesses(alike)
			}
		}
		r.addSection("Limits of this audit", lists.Map(auditing.Warnings, doc.Plain.Text))
	})
}

// addWeaknesses adds findings that share their next step. What else they all share is said once, and those that differ
// only in their rule or case make one entry.
func (r *report) addWeaknesses(findings []analysis.AuditFinding) {
	shareMessage := len(findings) > 1 && len(lists.Set(findings, func(f analysis.AuditFinding) string { return f.Message })) == 1
	if shareMessage {
		r.Paragraph(doc.Plain.Span(findings[0].Message))
	}
	entries := lists.Group(findings, func(f analysis.AuditFinding) string { return fmt.Sprintf("%q %q", f.Message, f.Evidence) })
	if len(entries) > listLimit+1 {
		entries = entries[:listLimit]
	}
	for _, entry := range entries {
		first, lines := entry[0], lists.Map(entry[0].Evidence, doc.Dim.Text)
		if first.Kind == analysis.RepeatedWork {
			r.Finding(doc.Warn.Span("work"), doc.Plain.Text(first.Message), lines...)
			continue
		}
		label := "case"
		if first.Rule != "" {
			label = "rule"
		}
		if !shareMessage {
			lines = slices.Insert(lines, 0, doc.Plain.Text(first.Message))
		}
		names := lists.Map(entry, func(f analysis.AuditFinding) string { return gist(cmp.Or(f.Rule, f.Case), nameLimit) })
		r.Finding(doc.Warn.Span(label), doc.Strong.Text(wording.FirstFew(names, listLimit)), lines...)
	}
	if hidden := len(findings) - len(slices.Concat(entries...)); hidden > 0 {
		r.Aside(moreInJSON, hidden)
	}
	r.Paragraph(doc.Strong.Span("Next: "), doc.Plain.Span(findings[0].Next))
}
