package reports

import (
	"io"
	"slices"
	"strings"

	"github.com/rescore/rescore/cmd/rescore/internal/reports/doc"
	"github.com/rescore/rescore/engine"
	"github.com/rescore/rescore/internal/analysis"
	"github.com/rescore/rescore/internal/lists"
	"github.com/rescore/rescore/internal/wording"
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
