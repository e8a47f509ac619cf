package reports

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/rescore/rescore/cmd/rescore/internal/reports/doc"
	"github.com/rescore/rescore/engine"
	"github.com/rescore/rescore/internal/analysis"
	"github.com/rescore/rescore/internal/lazy"
	"github.com/rescore/rescore/internal/lists"
	"github.com/rescore/rescore/internal/wording"
	"github.com/rescore/rescore/rules"
)

// checkReport is the report of a check.
type checkReport struct {
	report
	*analysis.Checking
	// regressed has the changes that gate.
	regressed map[ruleAt]bool
}

// ruleAt is a rule on one run, or, with no run, on the repeats of a case.
type ruleAt struct {
	analysis.Place
	run, rule string
}

// Check writes results and their outcome as Table, Markdown or JUnit.
func Check(w io.Writer, checking *analysis.Checking, opts Options) error {
	c := &checkReport{report: report{Options: opts}, Checking: checking}
	regressions := lists.Where(c.Difference.Changes, func(change analysis.Change) bool { return change.Gates })
	c.regressed = lists.Set(regressions, func(change analysis.Change) ruleAt { return ruleAt{change.Place, change.Run, change.Rule} })
	if opts.Format == JUnit {
		return c.writeJUnit(w)
	}
	c.Paragraph(whatWasRead(c.Results)...)
	c.addComments()
	c.addTables()
	current := slices.DeleteFunc(c.All(), func(run *engine.Run) bool { return !c.showsAll() && c.IsRetired(run) })
	c.addFailures(current)
	c.addBaselineChanges(&c.Difference)
	c.addRemarks(current)
	c.addProblems(c.Problems)
	if len(c.CasesWithoutRuns) > 0 {
		c.Heading("Cases with no run")
		c.Paragraph(doc.Plain.Span(wording.FirstFew(c.CasesWithoutRuns, c.limit(listLimit))))
	}
	c.addClosing(c.Outcome)
	return c.render(w)
}

// isRegression reports whether a rule's failure on a run is part of a regression that gates.
func (c *checkReport) isRegression(run *engine.Run, rule string) bool {
	return c.regressed[ruleAt{analysis.PlaceOf(run), run.ID, rule}] || c.regressed[ruleAt{analysis.PlaceOf(run), "", rule}]
}

func (c *checkReport) addComments() {
	commented := lists.Where(c.All(), func(run *engine.Run) bool { return run.Feedback != nil && strings.TrimSpace(*run.Feedback) != "" })
	c.addSection("Reviewers' comments", lists.Map(commented, func(run *engine.Run) doc.Text {
		return doc.Text{doc.Code.Span(run.ID), doc.Plain.Span(": " + gist(*run.Feedback, proseLimit))}
	}))
}

// remark is something said of a run, by a rule or by none.
type remark struct{ text, rule, run string }

// quotation matches what differs between remarks of one cause: a command, an assertion or a file's name.
var quotation = lazy.Regexp("`[^`]*`|" + `"(?:[^"\\]|\\.)*"`)

// addRemarks gives the reasons for unknown verdicts, and then the recordings' notes, with an item for each cause.
func (c *checkReport) addRemarks(runs []*engine.Run) {
	var reasons, notes []remark
	for _, run := range runs {
		for _, verdict := range run.EachVerdict() {
			if verdict.Status == rules.Unknown {
				reasons = append(reasons, remark{firstFinding(verdict.Findings).Message, verdict.Rule, run.ID})
			}
		}
		for _, note := range run.Notes {
			notes = append(notes, remark{note, "", run.ID})
		}
	}
	cause := func(said remark) string { return quotation().ReplaceAllString(said.text, "") }
	c.addSection("Unknown", lists.Map(lists.Group(reasons, cause), sumUp))
	c.addSection("Notes", lists.Map(lists.Group(notes, cause), sumUp))
}

// sumUp makes one item of the remarks of one cause.
func sumUp(alike []remark) (item doc.Text) {
	which := alike[0].run
	if runs := len(lists.Set(alike, func(said remark) string { return said.run })); runs > 1 {
		which = fmt.Sprintf("%d runs, such as %s", runs, which)
	}
	if slices.ContainsFunc(alike, func(said remark) bool { return said.text != alike[0].text }) {
		which = "and the like, in " + which
	}
	if names := threeOf(lists.Distinct(alike, func(said remark) string { return said.rule })); names != "" {
		item = doc.Text{doc.Warn.Span(names), doc.Plain.Span(": ")}
	}
	return append(item, doc.Plain.Span(gist(alike[0].text, proseLimit)), doc.Dim.Span(" ("+which+")"))
}
