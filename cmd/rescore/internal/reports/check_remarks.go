package reports

import (
	"fmt"

	"github.com/rescore/rescore/cmd/rescore/internal/reports/doc"
	"github.com/rescore/rescore/engine"
	"github.com/rescore/rescore/internal/lazy"
	"github.com/rescore/rescore/internal/lists"
	"github.com/rescore/rescore/rules"
)

// remarks are what was said of runs for one cause, by rules or by none.
type remarks struct {
	text, firstRun, lastRun string
	runs                    int
	rules                   []string
	// vary is set where some are worded otherwise than the first.
	vary bool
}

// causes gathers remarks, in the order in which their causes come up.
type causes struct {
	all []*remarks
	// byText spares working out the cause of a text again.
	byText, byCause map[string]*remarks
}

// quotation matches what differs between remarks of one cause: a command, an assertion or a file's name.
var quotation = lazy.Regexp("`[^`]*`|" + `"(?:[^"\\]|\\.)*"`)

func newCauses() *causes {
	return &causes{byText: map[string]*remarks{}, byCause: map[string]*remarks{}}
}

func (c *causes) add(text, rule, run string) {
	if c.byText[text] == nil {
		cause := quotation().ReplaceAllString(text, "")
		if c.byCause[cause] == nil {
			c.byCause[cause] = &remarks{text: text, firstRun: run, lastRun: run, runs: 1}
			c.all = append(c.all, c.byCause[cause])
		}
		c.byText[text] = c.byCause[cause]
	}
	r := c.byText[text]
	if run != r.lastRun {
		r.runs, r.lastRun = r.runs+1, run
	}
	r.rules, r.vary = append(r.rules, rule), r.vary || text != r.text
}

// addRemarks gives the reasons for unknown verdicts, and then the recordings' notes, with an item for each cause.
func (c *checkReport) addRemarks(runs []*engine.Run) {
	reasons, notes := newCauses(), newCauses()
	for _, run := range runs {
		for _, verdict := range run.EachVerdict() {
			if verdict.Status == rules.Unknown {
				reasons.add(firstFinding(verdict.Findings).Message, verdict.Rule, run.ID)
			}
		}
		for _, note := range run.Notes {
			notes.add(note, "", run.ID)
		}
	}
	c.addSection("Unknown", lists.Map(reasons.all, (*remarks).item))
	c.addSection("Notes", lists.Map(notes.all, (*remarks).item))
}

func (r *remarks) item() (item doc.Text) {
	which := r.firstRun
	if r.runs > 1 {
		which = fmt.Sprintf("%d runs, such as %s", r.runs, which)
	}
	if r.vary {
		which = "and the like, in " + which
	}
	if names := threeOf(lists.Distinct(r.rules, func(rule string) string { return rule })); names != "" {
		item = doc.Text{doc.Warn.Span(names), doc.Plain.Span(": ")}
	}
	return append(item, doc.Plain.Span(gist(r.text, proseLimit)), doc.Dim.Span(" ("+which+")"))
}
