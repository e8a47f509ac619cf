package reports

import (
	"encoding/xml"
	"fmt"
	"io"
	"strings"

	"github.com/rescore/rescore/cmd/rescore/internal/reports/doc"
	"github.com/rescore/rescore/engine"
	"github.com/rescore/rescore/internal/analysis"
	"github.com/rescore/rescore/internal/lists"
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

// writeJUnit writes a suite for each arm of each iteration, with a test for each rule that applied to a run, and
// a last suite for the gate. Only what fails the gate is a failure; what is excused is skipped, saying why.
func (c *checkReport) writeJUnit(w io.Writer) error {
	all := junitReport{junitCounts: junitCounts{Name: "rescore"}}
	add := func(name string, suite junitSuite) {
		suite.Name = doc.OneLine(name)
		all.Suites = append(all.Suites, suite)
		all.Tests, all.Failures, all.Errors = all.Tests+suite.Tests, all.Failures+suite.Failures, all.Errors+suite.Errors
	}
	misses := lists.Index(c.Misses, func(cell analysis.Cell) ruleAt { return ruleAt{cell.Place, "", cell.Rule.Name} })
	for _, iteration := range engine.Iterations(c.All()) {
		for _, arm := range armsInOrder(c.Arms, iteration.Runs) {
			var suite junitSuite
			for _, run := range arm.Runs {
				for i, verdict := range run.EachVerdict() {
					if verdict.Status != rules.Skip {
						suite.add(c.verdictCase(run, i, misses[ruleAt{analysis.PlaceOf(run), "", verdict.Rule}]))
					}
				}
			}
			if suite.Tests > 0 {
				add(strings.TrimPrefix(iteration.Label+"/"+armTitle(c.Arms, arm.Label), "/"), suite)
			}
		}
	}
	add("gate", c.gateSuite(all.Failures))
	text, err := xml.MarshalIndent(all, "", "  ")
	if err == nil {
		_, err = fmt.Fprintf(w, "%s%s\n", xml.Header, text)
	}
	return err
}

// verdictCase is told whether the run's repeats miss the rule's min_pass_rate.
func (c *checkReport) verdictCase(run *engine.Run, index int, misses []analysis.Cell) junitCase {
	verdict := run.Verdict(index)
	test := junitCase{Class: run.ID, Name: verdict.Rule}
	message, evidence := wording.OneLine(firstFinding(verdict.Findings).Message), plainFindings(verdict.Findings)
	switch {
	case verdict.Status == rules.Pass:
	case verdict.Status == rules.Unknown:
		test.Skipped = newJUnitMessage("unknown: "+message, "")
	case misses == nil:
		test.Skipped, test.Output = newJUnitMessage("failed ("+c.excuse(run, &c.Rules[index])+"): "+message, ""), evidence
	case c.Rules[index].MinPassRate < 1:
		test.Failure = newJUnitMessage(message, misses[0].Reason()+"\n"+evidence)
	default:
		test.Failure = newJUnitMessage(message, evidence)
	}
	return test
}

// excuse says why a failed verdict is no failed test.
func (c *checkReport) excuse(run *engine.Run, rule *rules.Rule) string {
	switch {
	case c.InBaseline(run):
		return "a baseline arm is only there for comparison"
	case c.IsRetired(run):
		return "a later iteration has this case"
	case !rule.Gates():
		return "only a warning"
	case c.isRegression(run, rule.Name):
		return "the gate suite has the regression"
	case c.Baseline != nil:
		return "not a regression"
	case c.FailUnder != nil:
		return "--fail-under checks the pass rate instead"
	case c.Shard.Count > 1:
		return "min_pass_rate is left to the merge of the shards"
	}
	return "within min_pass_rate"
}

// gateSuite holds what is not about one verdict. Its last test is the outcome, which is red whenever nothing else is.
func (c *checkReport) gateSuite(failures int) (suite junitSuite) {
	for _, arm := range c.Shortfalls {
		suite.add(junitCase{Class: "pass rate", Name: strings.TrimPrefix(arm.Iteration+"/"+arm.Arm, "/"), Failure: newJUnitMessage(arm.Reason, arm.Reason)})
	}
	for _, change := range c.Difference.Changes {
		if change.Gates {
			message := fmt.Sprintf("regressed: %s → %s (%s)", change.From, change.To, causeText[change.Cause])
			name := strings.TrimSpace(change.Rule + " " + changeSubject(change))
			suite.add(junitCase{Class: "regression", Name: name, Failure: newJUnitMessage(message, message+"\n"+plainFindings(change.Findings))})
		}
	}
	for _, problem := range c.Problems {
		suite.add(junitCase{Class: "could not be read", Name: problem.Position.String(), Error: newJUnitMessage(problem.Message, problem.String())})
	}
	for _, id := range c.CasesWithoutRuns {
		suite.add(junitCase{Class: "case", Name: id, Skipped: newJUnitMessage("the case has no run", "")})
	}
	last := junitCase{Class: "rescore", Name: "outcome", Output: strings.Join(c.Outcome.Reasons, "\n")}
	switch reason := newJUnitMessage(strings.Join(c.Outcome.Reasons, " "), last.Output); {
	case c.Outcome.Exit == analysis.Failed && failures+suite.Failures == 0:
		last.Failure = reason
	case c.Outcome.Exit == analysis.NotJudged, c.Outcome.Exit == analysis.Incomplete:
		last.Error = reason
	}
	suite.add(last)
	return suite
}
