package engine

import (
	"math/rand"
	"reflect"
	"testing"
	"testing/quick"

	"github.com/rescore/rescore/rules"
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
	var run Run
	check := func(lastSet string) {
		run.Verdicts = []rules.Verdict{}
		var ours, theirs lineWriter
		ours.runs([]Run{run}, runForm{})
		if theirs.value(run); ours.String() != "\n "+theirs.String() {
			t.Fatalf("with %s set:\n%s\nwant\n%s", lastSet, &ours, &theirs)
		}
	}
	check("nothing")
	run.Skills = []string{}
	check("an empty list of skills")
	random := rand.New(rand.NewSource(1))
	for field, value := range reflect.ValueOf(&run).Elem().Fields() {
		for field.IsExported() && (value.IsZero() || field.Name == "Skills" && value.Len() == 0) {
			filled, _ := quick.Value(field.Type, random)
			value.Set(filled)
		}
		check(field.Name)
	}
}
