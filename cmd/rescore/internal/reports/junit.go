package reports

import (
	"encoding/xml"
	"fmt"
	"io"
	"strings"

	"github.com/rescore/rescore/cmd/rescore/internal/reports/doc"
	"github.com/rescore/rescore/engine"
	"github.com/rescore/rescore/internal/analysis"
	"github.com/rescore/rescore/internal/wording"
	"github.com/rescore/rescore/rules"
)

// junitCounts has a time because some readers insist on one. It is always 0, to keep the bytes the same.
type junitCounts struct {
	Name     string `xml:"name,attr"`
	Tests    int    `xml:"tests,attr"`
	Failures int    `xml:"failures,attr"`
	Errors   int    `xml:"errors,attr"`
	Time     int    `xml:"time,attr"`
}

type junitReport struct {
	XMLName xml.Name `xml:"testsuites"`
	junitCounts
	Suites []junitSuite `xml:"testsuite"`
}

type junitSuite struct {
	junitCounts
	Skipped int         `xml:"skipped,attr"`
	Cases   []junitCase `xml:"testcase"`
}

type junitCase struct {
	Class   string        `xml:"classname,attr"`
	Name    string        `xml:"name,attr"`
	Time    int           `xml:"time,attr"`
	Failure *junitMessage `xml:"failure"`
	Error   *junitMessage `xml:"error"`
	Skipped *junitMessage `xml:"skipped"`
	Output  string        `xml:"system-out,omitempty"`
}

type junitMessage struct {
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

func newJUnitMessage(message, text string) *junitMessage {
	return &junitMessage{Message: doc.OneLine(message), Text: doc.Sanitize(text)}
}

func (s *junitSuite) add(c junitCase) {
	c.Class, c.Name, c.Output = doc.OneLine(c.Class), doc.OneLine(c.Name), doc.Sanitize(c.Output)
	s.Cases = append(s.Cases, c)
	s.Tests++
	switch {
	case c.Failure != nil:
		s.Failures++
	case c.Error != nil:
		s.Errors++
	case c.Skipped != nil:
		s.Skipped++
	}
}

func (r *junitReport) add(name string, suite junitSuite) {
	suite.Name = doc.OneLine(name)
	r.Suites = append(r.Suites, suite)
	r.Tests, r.Failures, r.Errors = r.Tests+suite.Tests, r.Failures+suite.Failures, r.Errors+suite.Errors
}

// writeJUnit writes a suite for each arm of each iteration, with a test for each rule that applied to a run, and
// a last suite for the gate. Only what fails the gate is a failure; what is excused is skipped, saying why.
func writeJUnit(w io.Writer, results *engine.Results, outcome analysis.Outcome, opts checkOptions) error {
	gate := newJUnitGate(results, outcome, opts)
	report := junitReport{junitCounts: junitCounts{Name: "rescore"}}
	for _, iteration := range engine.Iterations(results.All()) {
		for _, arm := range armsInOrder(results.Arms, iteration.Runs) {
			var suite junitSuite
			for _, run := range arm.Runs {
				for i, verdict := range run.EachVerdict() {
					if verdict.Status != rules.Skip {
						suite.add(gate.verdictCase(run, i))
					}
				}
			}
			if suite.Tests > 0 {
				report.add(strings.TrimPrefix(iteration.Label+"/"+armTitle(results.Arms, arm.Label), "/"), suite)
			}
		}
	}
	report.add("gate", gate.suite(outcome, report.Failures))
	if _, err := io.WriteString(w, xml.Header); err != nil {
		return err
	}
	encoder := xml.NewEncoder(w)
	encoder.Indent("", "  ")
	if err := encoder.Encode(report); err != nil {
		return err
	}
	_, err := io.WriteString(w, "\n")
	return err
}

// junitGate knows which failures gate.
type junitGate struct {
	results *engine.Results
	opts    checkOptions
	// misses are the cases under a min_pass_rate, and armMisses the arms under --fail-under.
	misses    map[regressionKey]analysis.Miss
	armMisses []analysis.Miss
	regressed regressions
	retired   analysis.Retirement
}

func newJUnitGate(results *engine.Results, outcome analysis.Outcome, opts checkOptions) *junitGate {
	g := &junitGate{results: results, opts: opts, misses: map[regressionKey]analysis.Miss{}, regressed: regressionsIn(opts.Baseline), retired: analysis.Retire(results)}
	if outcome.Exit != analysis.Failed {
		return g
	}
	var misses []analysis.Miss
	switch {
	case opts.Baseline != nil:
		misses = opts.Baseline.NewFailures
	case opts.FailUnder == nil:
		misses = analysis.Misses(results, nil)
	}
	for _, miss := range misses {
		g.misses[regressionKey{miss.Iteration, miss.Case, miss.Arm, "", miss.Rule}] = miss
	}
	if opts.FailUnder != nil {
		g.armMisses = analysis.Misses(results, opts.FailUnder)
	}
	return g
}

func (g *junitGate) verdictCase(run *engine.Run, index int) junitCase {
	verdict := run.Verdict(index)
	c := junitCase{Class: run.ID, Name: verdict.Rule}
	if verdict.Status == rules.Pass {
		return c
	}
	message, evidence := wording.OneLine(firstMessage(verdict)), plainFindings(verdict.Findings)
	miss, missed := g.misses[regressionKey{run.Iteration, run.Case, run.Arm, "", verdict.Rule}]
	switch {
	case verdict.Status == rules.Unknown:
		c.Skipped = newJUnitMessage("unknown: "+message, "")
	case missed && miss.Least < 1:
		c.Failure = newJUnitMessage(message, miss.String()+"\n"+evidence)
	case missed:
		c.Failure = newJUnitMessage(message, evidence)
	default:
		c.Skipped, c.Output = newJUnitMessage("failed ("+g.excuse(run, index)+"): "+message, ""), evidence
	}
	return c
}

// excuse says why a failed verdict is no failed test.
func (g *junitGate) excuse(run *engine.Run, index int) string {
	switch rule := &g.results.Rules[index]; {
	case g.results.Arms.IsBaseline(run.Arm):
		return "a baseline arm is only there for comparison"
	case g.retired.Covers(run):
		return "a later iteration has this case"
	case !rule.Gates():
		return "only a warning"
	case g.regressed.covers(run, rule.Name):
		return "the gate suite has the regression"
	case g.opts.Baseline != nil:
		return "not a regression"
	case g.opts.FailUnder != nil:
		return "--fail-under checks the pass rate instead"
	case g.results.Shard.Count > 1:
		return "min_pass_rate is left to the merge of the shards"
	}
	return "within min_pass_rate"
}

// suite holds what is not about one verdict. Its last test is the outcome, which is red whenever nothing else is.
func (g *junitGate) suite(outcome analysis.Outcome, failures int) junitSuite {
	var suite junitSuite
	for _, miss := range g.armMisses {
		name := strings.TrimPrefix(miss.Iteration+"/"+miss.Arm, "/")
		suite.add(junitCase{Class: "pass rate", Name: name, Failure: newJUnitMessage(miss.String(), miss.String())})
	}
	if g.opts.Baseline != nil {
		for _, change := range g.opts.Baseline.Changes {
			if change.Gates {
				message := fmt.Sprintf("regressed: %s → %s (%s)", change.From, change.To, causeText(change.Cause))
				name := strings.TrimSpace(change.Rule + " " + changeSubject(&change))
				suite.add(junitCase{Class: "regression", Name: name, Failure: newJUnitMessage(message, message+"\n"+plainFindings(change.Findings))})
			}
		}
	}
	for _, problem := range g.results.Problems {
		suite.add(junitCase{Class: "could not be read", Name: problem.Position.String(), Error: newJUnitMessage(problem.Message, problem.String())})
	}
	for _, id := range analysis.CasesWithoutRuns(g.results) {
		suite.add(junitCase{Class: "case", Name: id, Skipped: newJUnitMessage("the case has no run", "")})
	}
	last := junitCase{Class: "rescore", Name: "outcome", Output: strings.Join(outcome.Reasons, "\n")}
	switch reason := newJUnitMessage(strings.Join(outcome.Reasons, " "), last.Output); {
	case outcome.Exit == analysis.Failed && failures+suite.Failures == 0:
		last.Failure = reason
	case outcome.Exit == analysis.NotJudged, outcome.Exit == analysis.Incomplete:
		last.Error = reason
	}
	suite.add(last)
	return suite
}

// plainFindings writes findings as the terminal does, less labels and colour.
func plainFindings(findings []rules.Finding) string {
	var lines []string
	for i := range findings {
		lines = append(lines, findingPlace(&findings[i], "").String())
		for _, line := range findingEvidence(&findings[i]) {
			lines = append(lines, "  "+line.String())
		}
	}
	return strings.Join(lines, "\n")
}
