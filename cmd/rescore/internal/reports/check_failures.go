package reports

import (
	"cmp"
	"maps"
	"slices"

	"github.com/rescore/rescore/cmd/rescore/internal/reports/doc"
	"github.com/rescore/rescore/engine"
	"github.com/rescore/rescore/internal/iterations"
	"github.com/rescore/rescore/internal/lists"
	"github.com/rescore/rescore/internal/wording"
	"github.com/rescore/rescore/rules"
	"github.com/rescore/rescore/transcripts"
)

// caseRowsWithFindings is how many rows of case rules have their findings shown, unless all are asked for.
const caseRowsWithFindings = 10

// longestCheck is how many bytes of a check a summary shows, where it could show the assertion instead.
const longestCheck = 110

// failure is a finding of a rule on a run.
type failure struct {
	*rules.Finding
	rule *rules.Rule
	run  *engine.Run
	// nth is its place among the findings of its verdict.
	nth int
}

// ground is what the findings of several rules can have in common: something absent, or one passage of one run.
type ground struct {
	cause, excerpt string
	inBaseline     bool
	run            *engine.Run
	at             transcripts.Position
}

// addFailures shows the first few findings of each row of the table, from as many runs as it can.
func (c *checkReport) addFailures(runs []*engine.Run) {
	failures, total, inBaseline := c.listFailures(runs)
	shown := c.sample(failures)
	if len(shown) > 0 && c.Baseline != nil && !c.showsAll() {
		c.Heading("Failures that are not regressions")
	} else if len(shown) > 0 {
		c.Heading("Findings")
	}
	for _, together := range shown {
		c.addFailure(together)
	}
	const advice = "See them with --findings all, one rule's with --only RULE, or a run's in place with rescore show PATH."
	switch hidden := total - len(slices.Concat(shown...)); {
	case hidden == 0:
		c.addCount(inBaseline, "finding", "--findings all shows the baseline arm's %s.")
	case c.showsAll():
		c.addCount(hidden, "more finding", "%s could not be shown, because a verdict keeps only its first few.")
	case inBaseline > 0:
		c.Aside("%s, and %d in the baseline arm. %s", wording.Count(hidden, "more finding"), inBaseline, advice)
	default:
		c.addCount(hidden, "more finding", "%s. "+advice)
	}
}

// listFailures returns the failures that may be shown, and counts them with those that their verdicts did not keep.
// A baseline arm is expected to fail, so its findings are counted apart until all are asked for, or only one rule is.
func (c *checkReport) listFailures(runs []*engine.Run) (failures []failure, total, inBaseline int) {
	runs = slices.Clone(runs)
	slices.SortStableFunc(runs, func(a, b *engine.Run) int {
		return cmp.Or(armRank(c.Arms, a.Arm)-armRank(c.Arms, b.Arm), iterations.Compare(b.Iteration, a.Iteration))
	})
	for _, run := range runs {
		for i, verdict := range run.EachVerdict() {
			switch {
			case verdict.Status != rules.Fail, !c.showsAll() && c.isRegression(run, verdict.Rule):
			case !c.showsAll() && c.InBaseline(run) && len(c.Rules) > 1:
				inBaseline += len(verdict.Findings) + verdict.Omitted
			default:
				total += len(verdict.Findings) + verdict.Omitted
				for n := range verdict.Findings {
					failures = append(failures, failure{&verdict.Findings[n], &c.Rules[i], run, n})
				}
			}
		}
	}
	return failures, total, inBaseline
}

func (c *checkReport) groundOf(f failure) ground {
	switch {
	case f.Cause != "" && !c.showsAll():
		return ground{cause: f.Cause, inBaseline: c.InBaseline(f.run)}
	case f.Excerpt != "" && f.Turn > 0:
		return ground{excerpt: f.Excerpt, run: f.run, at: f.Position}
	}
	return ground{}
}

func severityOf(f failure) rules.Severity { return f.rule.Severity } // "fail" sorts before "warn"

func ruleOf(f failure) string { return f.rule.Name }

// sample chooses the failures to show, each with those of other rules on the same ground.
func (c *checkReport) sample(failures []failure) (shown [][]failure) {
	byRule := lists.Index(failures, ruleOf)
	byGround := lists.Index(lists.Where(failures, func(f failure) bool { return c.groundOf(f) != ground{} }), c.groundOf)
	maps.DeleteFunc(byGround, func(_ ground, alike []failure) bool { return len(lists.Set(alike, ruleOf)) < 2 })
	// Rules of every case come first, and then the cases that fail the check, so that they are not crowded out.
	rows := lists.SortedBy(c.ruleRows(upTo(len(c.Rules))), func(row []int) int {
		switch {
		case !c.mayBeLeftOut(row):
			return 0
		case slices.ContainsFunc(row, func(i int) bool { return c.Rules[i].Gates() && byRule[c.Rules[i].Name] != nil }):
			return 1
		}
		return 2
	})
	isShown, caseRows := map[failure]bool{}, 0
	for _, row := range rows {
		if caseRows == caseRowsWithFindings {
			break
		}
		taken := 0
		for _, f := range c.candidates(row, byRule) {
			if isShown[f] || taken == c.Findings {
				continue
			}
			together := []failure{f}
			if alike := byGround[c.groundOf(f)]; alike != nil {
				together = lists.SortedBy(alike, severityOf)
			}
			for _, other := range together {
				isShown[other] = true
			}
			shown, taken = append(shown, together), taken+1
		}
		if taken > 0 && c.mayBeLeftOut(row) {
			caseRows++
		}
	}
	return shown
}

// candidates puts a row's failures in the order in which they are taken: what gates before what warns, and the first
// finding of each verdict before the second of any.
func (c *checkReport) candidates(row []int, byRule map[string][]failure) []failure {
	failures := slices.Concat(lists.Map(row, func(rule int) []failure { return byRule[c.Rules[rule].Name] })...)
	if !c.showsAll() {
		slices.SortStableFunc(failures, func(a, b failure) int { return cmp.Or(cmp.Compare(severityOf(a), severityOf(b)), a.nth-b.nth) })
	}
	return failures
}

// addFailure makes one finding of failures on the same ground.
func (c *checkReport) addFailure(together []failure) {
	first, names := together[0], lists.Distinct(together, ruleOf)
	label, lines := findingLabel(first.rule, rules.Fail), findingEvidence(*first.Finding)
	title := append(doc.Plain.Text(threeOf(names)+"  "), findingPlace(*first.Finding, first.run.ID)...)
	// An assertion reads better than a check of several lines.
	if len(first.Message) > c.limit(longestCheck) && first.Cause == "" && len(first.rule.Replaces) > 0 {
		lines[0] = doc.Text{doc.Dim.Span("not so: "), doc.Plain.Span(gist(first.rule.Replaces[0], proseLimit))}
	}
	if len(names) > 1 && c.groundOf(first).cause != "" {
		runs := lists.Set(together, func(f failure) *engine.Run { return f.run })
		lines = []doc.Text{{doc.Plain.Span(wording.OneLine(first.Cause)), doc.Dim.Spanf("  (%d rules, in %s)", len(names), wording.Count(len(runs), "run"))}}
	} else {
		for _, other := range together[1:] { // The excerpt stays last.
			evidence := findingEvidence(*other.Finding)
			lines = slices.Insert(lines, len(lines)-1, evidence[:len(evidence)-1]...)
		}
	}
	if c.InBaseline(first.run) {
		label.Tone, title = doc.Dim, append(title, doc.Dim.Span("  (baseline)"))
	}
	c.Finding(label, title, lines...)
}
