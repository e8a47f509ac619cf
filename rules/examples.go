package rules

import (
	"cmp"
	"maps"

	"github.com/rescore/rescore/internal/suggest"
	"github.com/rescore/rescore/rules/internal/suitefile"
	"github.com/rescore/rescore/rules/internal/vocabulary"
	"github.com/rescore/rescore/transcripts"
)

// TestReport is the outcome of running the examples of a suite's rules.
type TestReport struct {
	Rules []RuleTest `json:"rules"`
}

// RuleTest is the outcome of one rule's examples.
type RuleTest struct {
	Rule     string          `json:"rule"`
	Examples []ExampleResult `json:"examples"`
	// HasPassing and HasFailing report whether an example wants that verdict. Without both, a rule may be vacuous.
	HasPassing bool `json:"has_passing"`
	HasFailing bool `json:"has_failing"`
}

// ExampleResult is one example. It is right where Got equals Want.
type ExampleResult struct {
	// Position is where the example is written.
	transcripts.Position
	Name string `json:"name,omitempty"`
	Want Status `json:"want"`
	Got  Status `json:"got"`
	// Findings explain a Got of fail or unknown.
	Findings []Finding `json:"findings,omitempty"`
}

// Test scores each rule's examples with that rule. The error is [Mistakes], for examples that cannot be run.
func (s *Suite) Test() (*TestReport, error) {
	report := &TestReport{Rules: []RuleTest{}}
	var mistakes Mistakes
	for _, rule := range s.rules {
		test := RuleTest{Rule: rule.Name, Examples: []ExampleResult{}}
		seen := map[*suitefile.Example]bool{}
		for _, caseID := range append([]string{""}, sortedNames(rule.byCase)...) {
			b := rule.bodyFor(caseID)
			if b == nil {
				continue
			}
			for _, example := range b.written.Examples {
				if seen[example] {
					continue
				}
				seen[example] = true
				verdict, found := s.scoreExample(b, example, caseID)
				mistakes = append(mistakes, found...)
				want := Status(example.Want)
				test.HasPassing, test.HasFailing = test.HasPassing || want == Pass, test.HasFailing || want == Fail
				test.Examples = append(test.Examples, ExampleResult{example.Position, example.Name, want, verdict.Status, verdict.Findings})
			}
		}
		report.Rules = append(report.Rules, test)
	}
	return report, mistakes.Err()
}

// scoreExample scores an example of a rule that is written in the case with this id, or outside any.
func (s *Suite) scoreExample(b *body, example *suitefile.Example, caseID string) (Verdict, Mistakes) {
	vars := s.written.Vars
	if len(example.Vars) > 0 { // vars are compiled in, so the example needs its own programs
		vars = maps.Clone(vars)
		maps.Copy(vars, example.Vars)
		c := newCompiler(s.written, vars)
		if b = c.compileBody(b.written); len(c.mistakes) > 0 {
			return Verdict{}, c.mistakes
		}
	}
	id := cmp.Or(example.CaseID.String(), caseID)
	kase := cmp.Or(example.Case, lookUp(s.cases.byID, id))
	if kase == nil && id != "" {
		return Verdict{}, Mistakes{example.CaseID.Mistake("the suite has no case %s; %s", id, suggest.Choices(id, sortedNames(s.cases.byID)))}
	}
	run, mistakes := example.Run()
	if mistakes != nil {
		return Verdict{}, mistakes
	}
	j := s.begin(run, exampleObservations{example.Probes, example.Judges})
	j.Vars, j.Skill = vars, cmp.Or(example.Skill, s.Skill)
	if kase != nil {
		j.setCase(kase)
		j.CaseLabel = kase.ID
	}
	return j.score(b.written.Name.Value, b), nil
}

// exampleObservations answer by the probe's or the judge's name, so that an example needs no store.
type exampleObservations struct {
	probes map[string]vocabulary.ProbeOutcome
	judges map[string]vocabulary.JudgeReply
}

func (e exampleObservations) Probe(request *ProbeRequest) (ProbeResult, bool) {
	outcome, found := e.probes[request.Name]
	return ProbeResult(outcome), found
}

func (e exampleObservations) Judge(request *JudgeRequest) (JudgeResult, bool) {
	reply, found := e.judges[request.Name]
	return JudgeResult(reply), found
}
