package engine

import (
	"math/rand"
	"testing"
	"testing/quick"

	"github.com/rescore/rescore/rules"
	"github.com/rescore/rescore/transcripts"
)

// quick fills every field, so one that is added to Verdict and not to its writer fails here.
func TestAVerdictIsWrittenAsEncodingJSONWould(t *testing.T) {
	same := func(verdict rules.Verdict) bool {
		var ours, theirs lineWriter
		ours.verdict(&verdict)
		theirs.value(verdict)
		return ours.String() == theirs.String()
	}
	if err := quick.Check(same, &quick.Config{Rand: rand.New(rand.NewSource(1)), MaxCount: 20}); err != nil {
		t.Error(err)
	}
	for c := range 256 {
		if text := string([]byte{'a', byte(c)}); !same(rules.Verdict{Rule: text, Findings: []rules.Finding{{}}}) {
			t.Errorf("%q is written differently", text)
		}
	}
}

func TestARunIsWrittenAsEncodingJSONWould(t *testing.T) {
	same := func(grades []transcripts.Grade, feedback *string, notes, resolved []string) bool {
		run := Run{Score: new(0.5), Grades: grades, Feedback: feedback, Notes: notes, Resolved: resolved, Verdicts: []rules.Verdict{}}
		var ours, theirs lineWriter
		ours.runs([]Run{run}, runForm{})
		theirs.value(run)
		return ours.String() == "\n "+theirs.String()
	}
	if err := quick.Check(same, &quick.Config{Rand: rand.New(rand.NewSource(1)), MaxCount: 20}); err != nil {
		t.Error(err)
	}
	if !same(nil, nil, nil, nil) {
		t.Error("a run with none of the last keys is written differently")
	}
}
