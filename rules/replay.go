package rules

import (
	"fmt"

	"github.com/rescore/rescore/internal/wording"
	"github.com/rescore/rescore/rules/internal/lang"
	"github.com/rescore/rescore/transcripts"
)

// FindGrade returns the grade of an assertion. Spacing and the way that accents are stored make no difference.
// Where the assertion was graded twice with different outcomes, the grade has no Passed.
func FindGrade(grades []transcripts.Grade, assertion string) (grade transcripts.Grade, found bool) {
	wanted := wording.Key(assertion)
	for _, other := range grades {
		switch {
		case other.Text != assertion && wording.Key(other.Text) != wanted:
		case !found || grade.Passed == nil:
			grade, found = other, true
		case other.Passed != nil && *other.Passed != *grade.Passed:
			return transcripts.Grade{Text: grade.Text, Evidence: "it was graded more than once, as passed and as failed"}, true
		}
	}
	return grade, found
}

// replay takes a rule's verdict from the recorded grade of the assertion that it replaces.
func (j *scoring) replay(verdict *Verdict, b *body) {
	grade, found := FindGrade(j.Run.Grades.Value, b.written.Replaces.Value)
	switch {
	case !found:
		j.undecided(verdict, &lang.Unknown{Why: "this run has no grade for the assertion; to decide it without one, give the rule a `check` or a `judge`"})
	case grade.Passed == nil:
		j.undecided(verdict, &lang.Unknown{Why: "the grader did not decide: " + excerpt([]string{grade.Text + ":", grade.Evidence})})
	default:
		// A run can be graded again without being recorded again, so the grade counts as an observation.
		j.machine.Observe(fmt.Sprint("grade ", *grade.Passed))
		j.takeOutcome(verdict, b, *grade.Passed, "graded as failed: "+wording.OneLine(b.written.Replaces.Value), grade.Evidence)
	}
}

// takeOutcome records what a grader or a judge decided, with its own words as the evidence for a failure.
func (j *scoring) takeOutcome(verdict *Verdict, b *body, passed bool, message, evidence string) {
	if passed {
		verdict.Status = Worst(verdict.Status, Pass)
		return
	}
	if b.message != nil {
		message = b.message.show(&j.machine)
	}
	verdict.Status = Fail
	verdict.Findings = []Finding{{Position: j.Run.Position, Message: message, Excerpt: excerpt([]string{evidence})}}
}
