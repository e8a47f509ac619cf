package learn

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/parser"

	"github.com/rescore/rescore/internal/secrets"
	"github.com/rescore/rescore/internal/wording"
	"github.com/rescore/rescore/rules"
	"github.com/rescore/rescore/transcripts"
)

// Kind is what became of an assertion.
type Kind int

// The kinds.
const (
	Gates Kind = iota
	Warns
	Judged
	Replayed
	// Complaint is a rule for a reviewer's comment, which only warns. PassedOver is a comment that got none.
	Complaint
	PassedOver
)

// compile makes a suite of one check. It goes through the text that would be written, so that is what is tried.
func (p *Plan) compile(proposed proposal) (*rules.Suite, error) {
	text := inBlock([]entry{{value: rule{Name: "rule", Check: proposed.check, Examples: proposed.examples}}}, "  ", false)
	return rules.Parse("rule", "rules:\n"+text, rules.Options{Skill: p.suite.Skill})
}

// vet returns the fault of a model's check, or "". It looks at no run.
func (p *Plan) vet(proposed proposal) string {
	if callsSchema(proposed.check) {
		return "the check calls schema, which reads a local file"
	}
	if !p.reveal && len(secrets.Find(proposed.check)) > 0 {
		return "the check holds a credential, or the placeholder of one"
	}
	suite, err := p.compile(proposed)
	var report *rules.TestReport
	if err == nil {
		report, err = suite.Test()
	}
	if mistakes, ok := errors.AsType[rules.Mistakes](err); ok {
		return "the rule does not compile: " + mistakes[0].Message
	} else if err != nil {
		return "its examples cannot be run: " + err.Error()
	}
	if label := suite.LabelRead("rule"); label != "" {
		return "the check reads " + label + ", which is not what the agent did"
	}
	if p.blinder.anywhere.MatchString(proposed.check) {
		return "the check names an arm of the experiment"
	}
	for i, result := range report.Rules[0].Examples {
		if result.Got != result.Want {
			return fmt.Sprintf("the check gives %s for its own example %s%s", result.Got, asJSON(proposed.examples[i]), reasons(result.Findings))
		}
	}
	if !report.Rules[0].HasPassing || !report.Rules[0].HasFailing {
		return lacksExamples
	}
	return ""
}

const lacksExamples = "the check lacks a passing or a failing example"

func (p proposal) isUsable() bool {
	isSound := p.fault == "" || p.fault == lacksExamples
	return isSound && p.check+p.judge != ""
}

// callsSchema is asked before a check is compiled, since compiling opens the file.
func callsSchema(check string) bool {
	tree, err := parser.Parse(check)
	return err == nil && ast.Find(tree.Node, func(node ast.Node) bool {
		call, isCall := node.(*ast.CallNode)
		return isCall && call.Callee.String() == "schema"
	}) != nil
}

func reasons(findings []rules.Finding) (text string) {
	for _, finding := range findings {
		for _, value := range finding.Values {
			text += "; " + value.Expr + " is " + value.Value
		}
		if len(finding.Values) == 0 || finding.Cause != "" {
			text += "; " + finding.Message
		}
	}
	return text
}

// trial is how a check came out on the graded runs. Its figures are those that `rescore agree` gives.
type trial struct {
	grades, failures, agreed int
	// undecided counts the runs where the check is unknown, and absent those where it fails for want of what it reads.
	undecided, absent int
}

func try(suite *rules.Suite, a *assertion, runs []*transcripts.Run) (t trial) {
	for _, run := range runs {
		passed, graded := a.outcome(run)
		if !graded {
			continue
		}
		if t.grades++; !passed {
			t.failures++
		}
		verdict := suite.Score(run, nil).Verdicts[0]
		switch {
		case verdict.Status != rules.Pass && verdict.Status != rules.Fail:
			t.undecided++
		case passed == (verdict.Status == rules.Pass):
			t.agreed++
		}
		if verdict.Status == rules.Fail && verdict.Findings[0].Cause != "" {
			t.absent++
		}
	}
	return t
}

// outcome returns a run's grade. For a complaint, its own run fails, and one that satisfied the reviewer passes.
func (a *assertion) outcome(run *transcripts.Run) (passed, graded bool) {
	if a.complaint {
		comment := wording.Key(run.Feedback.Value)
		return comment == "", run.Feedback.Known && (comment == "" || comment == a.text)
	}
	grade, _ := rules.FindGrade(run.Grades.Value, a.wordings()...)
	return grade.Passed != nil && *grade.Passed, grade.Passed != nil
}

// decide says how far a proposal can be trusted, and why.
func (p *Plan) decide(a *assertion, runs []*transcripts.Run) (kind Kind, why string) {
	proposed := a.proposal
	switch {
	case !proposed.isUsable() && proposed.origin == fromWording:
		return Replayed, cmp.Or(proposed.fault, "no check follows exactly from its wording")
	case !proposed.isUsable():
		return Replayed, cmp.Or(proposed.fault, "the model proposed nothing")
	case proposed.judge != "":
		return Judged, "it takes understanding"
	}
	suite, err := p.compile(proposed)
	if err != nil {
		return Replayed, "its check does not compile"
	}
	t, noun := try(suite, a, runs), "grade"
	if a.complaint {
		noun = "review"
	}
	agreement := fmt.Sprintf("the check agrees with %d of %s", t.agreed, wording.Count(t.grades, noun))
	// A warning counts in pass rates, so one that is mostly wrong is worse than the grade.
	mostlyWrong := 2*t.agreed < t.grades
	switch {
	case t.grades > 0 && t.undecided == t.grades:
		return Replayed, "a check was found, but the graded runs do not record what it reads"
	case mostlyWrong, t.agreed < t.grades && proposed.origin != fromModel:
		return Replayed, fmt.Sprintf("a check was found, but it agrees with only %d of %s", t.agreed, wording.Count(t.grades, noun))
	case t.undecided > 0:
		return Warns, fmt.Sprintf("%s, and cannot decide %d", agreement, t.undecided)
	case t.agreed < t.grades:
		return Warns, agreement + "; `rescore agree` shows where they differ"
	case proposed.origin == fromPromptfoo && proposed.unsure:
		return Warns, "its test has a threshold, so promptfoo lets it fail"
	case proposed.origin == fromPromptfoo:
		return Gates, "it is an exact translation of promptfoo's assertion"
	case t.grades == 0:
		return Warns, "there is no grade to try the check on; to let it gate, delete its severity"
	case proposed.fault != "":
		return Warns, proposed.fault
	case proposed.unsure:
		return Warns, agreement + ", but the model was unsure of it"
	case t.absent == t.grades:
		return Warns, agreement + ", but only because no run has what it reads"
	case t.failures == 0:
		return Gates, agreement + ", of which none is a failure"
	case t.failures == t.grades:
		return Gates, agreement + ", of which none is a pass"
	}
	return Gates, agreement
}
