package rules_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/rescore/rescore/rules"
)

func TestSchemaIsCountedInSteps(t *testing.T) {
	// Each level tries the next one twice, so a value that fits none takes 2^40 tries.
	schema := "$ref: '#/$defs/0'\n$defs:\n  '40': {required: [absent]}\n"
	for level := range 40 {
		schema += fmt.Sprintf("  '%d': {anyOf: [{$ref: '#/$defs/%d'}, {$ref: '#/$defs/%[2]d'}]}\n", level, level+1)
	}
	suite := load(t, `rules: [{name: a, check: 'not schema({n: len(turns)}, "s.yaml")'}]`, "s.yaml", schema)
	verdict := suite.Score(recordedRun(t), nil).Verdicts[0]
	if verdict.Status != rules.Unknown || !strings.Contains(asJSON(verdict), "steps") {
		t.Errorf("got %s", asJSON(verdict))
	}
}

func TestOnceARuleHasUsedUpItsStepsItsLaterItemsAreUnknown(t *testing.T) {
	suite := load(t, `rules: [{name: a, each: turn, check: 'turn.number == 1 and len(turn.number..9000000) > 0 or turn.user == ""'}]`)
	if verdict := suite.Score(recordedRun(t), nil).Verdicts[0]; verdict.Status != rules.Unknown {
		t.Errorf("got %s", asJSON(verdict))
	}
}
