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
	"github.com/rescore/rescore/internal/wording"
	"github.com/rescore/rescore/rules"
)

// checkOptions add what the gate was given, so that the report can agree with it.
type checkOptions struct {
	Options
	Baseline  *analysis.Difference
	FailUnder *float64
}

// Check writes results and their outcome as Table, Markdown or JUnit.
func Check(w io.Writer, checking *analysis.Checking, options Options) error {
	results, outcome, opts := checking.Results, checking.Outcome, checkOptions{options, checking.Difference, checking.FailUnder}
	if opts.Format == JUnit {
		return writeJUnit(w, results, outcome, opts)
	}
	limit := listLimit
	if opts.Findings < 0 {
		limit = -1
	}
	d := &doc.Document{}
	addOpening(d, results)
	addSection(d, "Reviewers' comments", reviewComments(results), limit)
	if err := addResultTables(d, results, opts); err != nil {
		return err
	}
	current := results.All()
	if opts.Findings >= 0 {
		current = slices.DeleteFunc(current, analysis.Retire(results).Covers)
	}
	addFailures(d, results, slices.Clone(current), opts)
	if opts.Baseline != nil {
		addBaselineChanges(d, opts.Baseline, opts.Findings)
	}
	addSection(d, "Unknown", unknownReasons(current), limit)
	addSection(d, "Notes", recordingNotes(current), limit)
	addSection(d, problemsTitle, problemItems(results.Problems, limit), limit)
	if ids := analysis.CasesWithoutRuns(results); len(ids) > 0 {
		if limit < 0 {
			limit = len(ids)
		}
		d.Heading("Cases with no run")
		d.Paragraph(doc.Plain.Span(wording.FirstFew(ids, limit)))
	}
	addClosing(d, outcome)
	return render(w, d, options)
}

// proseLimit is how many bytes of a comment or a reason a summary shows.
const proseLimit = 400

func reviewComments(results *engine.Results) []doc.Text {
	var items []doc.Text
	for _, run := range results.All() {
		if run.Feedback != nil && strings.TrimSpace(*run.Feedback) != "" {
			items = append(items, doc.Text{doc.Code.Span(run.ID), doc.Plain.Span(": " + gist(*run.Feedback, proseLimit))})
		}
	}
	return items
}

// remark is something said of some runs, by some rules or by none.
type remark struct {
	text string
	// varies is set where other runs or rules quote something else in it.
	varies      bool
	rules       []string
	isSaidBy    map[string]bool
	runs        int
	first, last *engine.Run
}

// remarks gathers what is said more than once, in the order in which it first came up.
type remarks struct {
	list    []*remark
	byCause map[string]*remark
}

// quotation matches what differs between remarks of one cause: a command, an assertion or a file's name.
var quotation = lazy.Regexp("`[^`]*`|" + `"(?:[^"\\]|\\.)*"`)

// add expects the remarks of one run to come together.
func (r *remarks) add(text, rule string, run *engine.Run) {
	if r.byCause == nil {
		r.byCause = map[string]*remark{}
	}
	cause := quotation().ReplaceAllString(text, "")
	said := r.byCause[cause]
	if said == nil {
		said = &remark{text: text, first: run, isSaidBy: map[string]bool{}}
		r.list, r.byCause[cause] = append(r.list, said), said
	}
	said.varies = said.varies || text != said.text
	if said.last != run {
		said.runs, said.last = said.runs+1, run
	}
	if rule != "" && !said.isSaidBy[rule] {
		said.rules, said.isSaidBy[rule] = append(said.rules, rule), true
	}
}

func (r *remarks) items() []doc.Text {
	items := make([]doc.Text, len(r.list))
	for i, said := range r.list {
		which := said.first.ID
		if said.runs > 1 {
			which = fmt.Sprintf("%d runs, such as %s", said.runs, which)
		}
		if said.varies {
			which = "and the like, in " + which
		}
		if len(said.rules) > 0 {
			items[i] = doc.Text{doc.Warn.Span(someRules(said.rules)), doc.Plain.Span(": ")}
		}
		items[i] = append(items[i], doc.Plain.Span(gist(said.text, proseLimit)), doc.Dim.Span(" ("+which+")"))
	}
	return items
}

func unknownReasons(runs []*engine.Run) []doc.Text {
	var reasons remarks
	for _, run := range runs {
		for i := range run.Verdicts {
			if verdict := &run.Verdicts[i]; verdict.Status == rules.Unknown {
				reasons.add(firstMessage(verdict), verdict.Rule, run)
			}
		}
	}
	return reasons.items()
}

func firstMessage(verdict *rules.Verdict) string {
	if len(verdict.Findings) == 0 {
		return "no reason was saved"
	}
	return verdict.Findings[0].Message
}

func recordingNotes(runs []*engine.Run) []doc.Text {
	var notes remarks
	for _, run := range runs {
		for _, note := range run.Notes {
			notes.add(note, "", run)
		}
	}
	return notes.items()
}
