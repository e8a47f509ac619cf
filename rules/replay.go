package rules

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/rescore/rescore/internal/gradenames"
	"github.com/rescore/rescore/internal/secrets"
	"github.com/rescore/rescore/internal/wording"
	"github.com/rescore/rescore/transcripts"
)

// Wordings are the texts that one assertion has had. As JSON, a single one is a string.
type Wordings []string

// String joins the wordings for a reader.
func (w Wordings) String() string { return strings.Join(w, " | ") }

// MarshalJSON implements json.Marshaler.
func (w Wordings) MarshalJSON() ([]byte, error) {
	if len(w) <= 1 {
		return unescapedJSON(w.String()), nil
	}
	return unescapedJSON([]string(w)), nil
}

// UnmarshalJSON implements json.Unmarshaler.
func (w *Wordings) UnmarshalJSON(data []byte) error {
	if bytes.HasPrefix(data, []byte(`"`)) {
		data = slices.Concat([]byte("["), data, []byte("]"))
	}
	err := json.Unmarshal(data, (*[]string)(w))
	*w = slices.DeleteFunc(*w, func(text string) bool { return text == "" })
	return err
}

// assertion is some wordings, made ready to be compared with grades.
type assertion struct {
	// keys are sorted.
	keys []string
	// masked is set where one has a placeholder for a credential, as in a suite that rescore wrote.
	masked bool
	// numbered is set where one may name a grade by its place.
	numbered bool
}

func newAssertion(wordings []string) (a assertion) {
	for _, text := range wordings {
		key := wording.Key(text)
		a.keys = append(a.keys, key)
		a.masked = a.masked || len(secrets.Find(key)) > 0
		a.numbered = a.numbered || strings.Contains(key, " (#") || strings.HasPrefix(key, "expectation ")
	}
	slices.Sort(a.keys)
	return a
}

func (a assertion) is(text string) bool {
	isMasked := a.masked && slices.Contains(a.keys, wording.Key(secrets.MaskName(text)))
	return isMasked || slices.Contains(a.keys, wording.Key(text))
}

// FindGrade returns the grade of an assertion, under any of its wordings. Spacing and the way that accents are stored
// make no difference. Where the assertion was graded twice with different outcomes, the grade has no Passed;
// "TEXT (#1)" and "TEXT (#2)" tell the two apart. A third grade with no text is "expectation 3".
func FindGrade(grades []transcripts.Grade, wordings ...string) (grade transcripts.Grade, found bool) {
	return newAssertion(wordings).find(grades)
}

func (a assertion) find(grades []transcripts.Grade) (grade transcripts.Grade, found bool) {
	var names []string
	if a.numbered {
		names = gradenames.Of(grades)
	}
	for i, other := range grades {
		isNamed := a.numbered && (a.is(names[i]) || a.is(gradenames.Nth(names[i], 1)))
		switch {
		case !isNamed && !a.is(other.Text):
		case !found || grade.Passed == nil:
			grade, found = other, true
		case other.Passed != nil && *other.Passed != *grade.Passed:
			return transcripts.Grade{Text: grade.Text, Evidence: "it was graded more than once, as passed and as failed"}, true
		}
	}
	return grade, found
}

// replay takes a rule's verdict from the recorded grade of the assertion that it replaces.
func (j *scoring) replay() {
	grade, found := j.body.replaces.find(gradenames.OrScore(j.Run.Grades.Value, j.Run.Score.Pointer()))
	needsNoMore := len(j.Run.Grades.Value) > 0 || j.Run.Triggered.Known // a trigger test has nothing to grade
	switch {
	case !found && needsNoMore:
	case !found:
		j.undecided("this run was not graded; to decide it without a grade, give the rule a `check` or a `judge`")
	case grade.Passed == nil:
		j.undecided("the grader did not decide: " + excerpt([]string{grade.Text + ":", grade.Evidence}))
	default:
		// A run can be graded again without being recorded again, so the grade counts as an observation.
		j.machine.Observe(fmt.Sprint("grade ", *grade.Passed))
		j.takeOutcome(*grade.Passed, "graded as failed: "+wording.OneLine(grade.Text), grade.Evidence)
	}
}

// takeOutcome records what a grader or a judge decided, with its own words as the evidence for a failure.
func (j *scoring) takeOutcome(passed bool, message, evidence string) {
	if passed {
		j.verdict.Status = Pass
		return
	}
	if j.body.message != nil {
		message = j.body.message.show(&j.machine)
	}
	j.verdict.Status = Fail
	j.verdict.Findings = []Finding{{Position: j.Run.Position, Message: message, Excerpt: excerpt([]string{evidence})}}
}
