package reports

import (
	"cmp"
	"slices"

	"github.com/rescore/rescore/cmd/rescore/internal/reports/doc"
	"github.com/rescore/rescore/engine"
	"github.com/rescore/rescore/internal/iterations"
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

// failureList chooses the findings that a check shows.
type failureList struct {
	results *engine.Results
	opts    checkOptions
	// byRule has the failures that may be shown, and byGround the same again by what they have in common.
	byRule   [][]failure
	byGround map[ground][]failure
	isShown  map[*rules.Finding]bool
	// total counts them with those that their verdicts did not keep. inBaseline counts those that wait to be asked for.
	total, inBaseline int
}

// addFailures shows the first few findings of each row of the table, from as many runs as it can. A baseline arm is
// expected to fail, so its findings wait until all are asked for, or only one rule is.
func addFailures(d *doc.Document, results *engine.Results, runs []*engine.Run, opts checkOptions) {
	l := listFailures(results, runs, opts)
	all := make([]int, len(results.Rules))
	for i := range all {
		all[i] = i
	}
	rows := ruleRows(results.Rules, all, opts.Findings < 0)
	rank := func(row ruleRow) int { // What gates comes first, so that it is not crowded out.
		if slices.ContainsFunc(row.rules, func(i int) bool { return results.Rules[i].Gates() && len(l.byRule[i]) > 0 }) {
			return 0
		}
		return 1
	}
	var shown []doc.Finding
	var ofCases []ruleRow
	for _, row := range rows {
		if opts.Findings >= 0 && engine.IsLimited(&results.Rules[row.rules[0]]) {
			ofCases = append(ofCases, row)
		} else {
			shown = append(shown, l.sample(row)...)
		}
	}
	slices.SortStableFunc(ofCases, func(a, b ruleRow) int { return rank(a) - rank(b) })
	for n, withFindings := 0, 0; n < len(ofCases) && withFindings < caseRowsWithFindings; n++ {
		sample := l.sample(ofCases[n])
		shown, withFindings = append(shown, sample...), withFindings+min(len(sample), 1)
	}
	if len(shown) > 0 && opts.Baseline != nil && opts.Findings >= 0 {
		d.Heading("Failures that are not regressions")
	} else if len(shown) > 0 {
		d.Heading("Findings")
	}
	for _, finding := range shown {
		d.Finding(finding)
	}
	l.addRemainder(d)
}

func listFailures(results *engine.Results, runs []*engine.Run, opts checkOptions) *failureList {
	l := &failureList{results: results, opts: opts, byRule: make([][]failure, len(results.Rules)),
		byGround: map[ground][]failure{}, isShown: map[*rules.Finding]bool{}}
	slices.SortStableFunc(runs, func(a, b *engine.Run) int {
		return cmp.Or(armRank(results.Arms, a.Arm)-armRank(results.Arms, b.Arm), iterations.Compare(b.Iteration, a.Iteration))
	})
	regressed, isBrief := regressionsIn(opts.Baseline), opts.Findings >= 0
	for _, run := range runs {
		for i, verdict := range run.EachVerdict() {
			switch {
			case verdict.Status != rules.Fail:
			case isBrief && regressed.covers(run, verdict.Rule):
			case isBrief && results.Arms.IsBaseline(run.Arm) && len(results.Rules) > 1:
				l.inBaseline += len(verdict.Findings) + verdict.Omitted
			default:
				l.total += len(verdict.Findings) + verdict.Omitted
				for n := range verdict.Findings {
					f := failure{&verdict.Findings[n], &results.Rules[i], run, n}
					l.byRule[i] = append(l.byRule[i], f)
					if common := l.groundOf(f); common != (ground{}) {
						l.byGround[common] = append(l.byGround[common], f)
					}
				}
			}
		}
	}
	return l
}

func (l *failureList) groundOf(f failure) ground {
	switch {
	case f.Cause != "" && l.opts.Findings >= 0:
		return ground{cause: f.Cause, inBaseline: l.results.Arms.IsBaseline(f.run.Arm)}
	case f.Excerpt != "" && f.Turn > 0:
		return ground{excerpt: f.Excerpt, run: f.run, at: f.Position}
	}
	return ground{}
}

// sample takes the first finding of each verdict before the second of any, and what gates before what warns.
func (l *failureList) sample(row ruleRow) []doc.Finding {
	var candidates []failure
	for _, i := range row.rules {
		candidates = append(candidates, l.byRule[i]...)
	}
	limit := l.opts.Findings
	if limit >= 0 {
		slices.SortStableFunc(candidates, func(a, b failure) int { return cmp.Or(gatingFirst(a, b), a.nth-b.nth) })
	}
	var sample []doc.Finding
	for _, f := range candidates {
		if len(sample) == limit {
			break
		}
		if !l.isShown[f.Finding] {
			sample = append(sample, l.show(f))
		}
	}
	return sample
}

func gatingFirst(a, b failure) int { return cmp.Compare(a.rule.Severity, b.rule.Severity) } // "fail" is before "warn"

// show makes one finding of a failure and of those of other rules on the same ground.
func (l *failureList) show(first failure) doc.Finding {
	together, common := []failure{first}, l.groundOf(first)
	if slices.ContainsFunc(l.byGround[common], func(f failure) bool { return f.rule != first.rule }) {
		together = l.byGround[common]
	}
	delete(l.byGround, common)
	slices.SortStableFunc(together, gatingFirst)
	first = together[0]
	var names []string
	isNamed, runs := map[*rules.Rule]bool{}, map[*engine.Run]bool{}
	for _, f := range together {
		if !isNamed[f.rule] {
			names = append(names, f.rule.Name)
		}
		l.isShown[f.Finding], isNamed[f.rule], runs[f.run] = true, true, true
	}
	finding := doc.Finding{
		Label: findingLabel(first.rule, rules.Fail), Lines: findingEvidence(first.Finding),
		Title: append(doc.Plain.Text(someRules(names)+"  "), findingPlace(first.Finding, first.run.ID)...),
	}
	// An assertion reads better than a check of several lines.
	if isLong := len(first.Message) > longestCheck && first.Cause == ""; isLong && len(first.rule.Replaces) > 0 && l.opts.Findings >= 0 {
		finding.Lines[0] = doc.Text{doc.Dim.Span("not so: "), doc.Plain.Span(gist(first.rule.Replaces[0], proseLimit))}
	}
	switch {
	case len(names) == 1:
	case common.cause != "":
		finding.Lines = []doc.Text{{doc.Plain.Span(wording.OneLine(first.Cause)),
			doc.Dim.Spanf("  (%s, in %s)", wording.Count(len(names), "rule"), wording.Count(len(runs), "run"))}}
	default:
		for _, other := range together[1:] { // The excerpt stays last.
			evidence := findingEvidence(other.Finding)
			finding.Lines = slices.Insert(finding.Lines, len(finding.Lines)-1, evidence[:len(evidence)-1]...)
		}
	}
	if l.results.Arms.IsBaseline(first.run.Arm) {
		finding.Label.Tone, finding.Title = doc.Dim, append(finding.Title, doc.Dim.Span("  (baseline)"))
	}
	return finding
}

func someRules(names []string) string { return wording.FirstFew(names, 3) }

func (l *failureList) addRemainder(d *doc.Document) {
	const advice = "See them with --findings all, one rule's with --only RULE, or a run's in place with rescore show PATH."
	switch hidden := l.total - len(l.isShown); {
	case hidden > 0 && l.opts.Findings < 0:
		d.Paragraph(doc.Dim.Spanf("%s could not be shown, because a verdict keeps only its first few.", wording.Count(hidden, "more finding")))
	case hidden > 0 && l.inBaseline > 0:
		d.Paragraph(doc.Dim.Spanf("%s, and %d in the baseline arm. %s", wording.Count(hidden, "more finding"), l.inBaseline, advice))
	case hidden > 0:
		d.Paragraph(doc.Dim.Spanf("%s. %s", wording.Count(hidden, "more finding"), advice))
	case l.inBaseline > 0:
		d.Paragraph(doc.Dim.Spanf("--findings all shows the baseline arm's %s.", wording.Count(l.inBaseline, "finding")))
	}
}
