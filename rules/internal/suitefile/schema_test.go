package suitefile

import (
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/rescore/rescore/rules/internal/values"
	"github.com/rescore/rescore/rules/internal/vocabulary"
	"github.com/rescore/rescore/transcripts"
)

const schemaPath = "../../../docs/rescore.schema.json"

func TestSchemaHasTheLoadersKeys(t *testing.T) {
	schema, err := os.ReadFile(schemaPath)
	if err != nil {
		t.Fatal(err)
	}
	d := &decoder{suite: New()}
	for path, keys := range map[string][]key{
		"":               d.suiteKeys(),
		"$defs.rule.":    d.ruleKeys(&Rule{}),
		"$defs.case.":    d.caseKeys(&Case{}),
		"$defs.arms.":    d.armKeys(),
		"$defs.fields.":  d.fieldKeys(),
		"$defs.price.":   d.priceKeys(&Price{}),
		"$defs.probe.":   d.probeKeys(&Probe{}),
		"$defs.judge.":   d.judgeKeys(&Judge{}),
		"$defs.example.": d.exampleKeys(&Example{}),
		"$defs.turn.":    d.turnKeys(&transcripts.Turn{}),
		"$defs.call.":    d.callKeys(&transcripts.Call{}),
		"$defs.outcome.": d.outcomeKeys(&vocabulary.ProbeOutcome{}),
		"$defs.reply.":   d.replyKeys(&vocabulary.JudgeReply{}),
	} {
		got := slices.Sorted(maps.Keys(gjson.GetBytes(schema, path+"properties").Map()))
		if want := slices.Sorted(slices.Values(namesOf(keys))); !slices.Equal(got, want) {
			t.Errorf("the schema's %sproperties are %v, and the loader's keys %v", path, got, want)
		}
	}
}

func TestShippedSuitesFitTheSchema(t *testing.T) {
	schema, err := values.LoadSchema(schemaPath)
	if err != nil {
		t.Fatal(err)
	}
	paths, _ := filepath.Glob("packs/*.yaml")
	for _, path := range append(paths, "../../../examples/strategy-builder/rescore.yaml") {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		suite, err := values.YAML(string(text))
		if err == nil {
			_, err = schema.ValidateWithin(suite, math.MaxInt)
		}
		if err != nil {
			t.Errorf("%s: %v", path, err)
		}
	}
	if _, err := schema.ValidateWithin(map[string]any{"rules": []any{map[string]any{"name": "a", "sevrity": "warn"}}}, math.MaxInt); err == nil {
		t.Error("the schema accepts a misspelt key")
	}
}
