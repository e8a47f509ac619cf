package rules_test

import (
	"math"
	"strings"
	"testing"

	"github.com/rescore/rescore/rules"
	"github.com/rescore/rescore/transcripts"
)

const pricedSuite = `
prices:
  big*: {input: 3, output: 15, cached: 0.3, written: 3.75}
  big-mini*: {input: 1, output: 2}
  "*/odd[1m]": {input: 10, output: 10}
rules: [{name: cheap, check: cost < 100}]
`

// usage takes millions of tokens, and -1 for a count that was not recorded.
func usage(input, output, cached, written int) transcripts.Usage {
	count := func(n int) transcripts.Maybe[int] {
		return transcripts.Maybe[int]{Value: max(n, 0) * 1e6, Known: n >= 0}
	}
	return transcripts.Usage{Input: count(input), Output: count(output), Cached: count(cached), Written: count(written), Total: count(input + output)}
}

func TestPrices(t *testing.T) {
	suite := parse(t, pricedSuite)
	for _, test := range []struct {
		run  transcripts.Run
		cost float64
		note string
	}{
		{run: transcripts.Run{Model: "big-1", Tokens: usage(10, 1, 6, 2)}, cost: 2*3 + 15 + 6*0.3 + 2*3.75},
		{run: transcripts.Run{Model: "Big-Mini", Tokens: usage(1, 1, -1, -1)}, cost: 3},
		{run: transcripts.Run{Model: "a/b/odd[1m]", Tokens: usage(1, 1, 0, 0)}, cost: 20},
		{run: transcripts.Run{Model: "big", Tokens: usage(1, 1, 0, 0), Cost: transcripts.Known(0.5)}, cost: 0.5},
		{run: transcripts.Run{Model: "big", Tokens: usage(2, 2, 0, 0), TokensByModel: map[string]transcripts.Usage{
			"big": usage(1, 1, 0, 0), "big-mini": usage(1, 1, 0, 0), "unused": usage(0, 0, 0, 0),
		}}, cost: 21},
		{run: transcripts.Run{Model: "other", Tokens: usage(1, 1, 0, 0)}, note: "no price for other"},
		{run: transcripts.Run{Model: "big-mini", Tokens: usage(2, 1, 1, 0)}, note: "has no `cached`"},
		{run: transcripts.Run{Model: "big", Tokens: usage(2, 1, -1, 0)}, note: "does not count them"},
		{run: transcripts.Run{Model: "big", Tokens: usage(2, -1, 0, 0)}, note: "does not tell input"},
	} {
		priced := suite.Priced(suite.Priced(&test.run))
		switch {
		case test.note == "" && (!priced.Cost.Known || math.Abs(priced.Cost.Value-test.cost) > 1e-9):
			t.Errorf("%s: the cost is %v, not %g: %v", test.run.Model, priced.Cost, test.cost, priced.Notes)
		case test.note != "" && (priced.Cost.Known || len(priced.Notes) != 1 || !strings.Contains(priced.Notes[0], test.note)):
			t.Errorf("%s: the cost is %v, with the notes %q", test.run.Model, priced.Cost, priced.Notes)
		}
		if got := suite.Score(&test.run, nil).Status; (got == rules.Pass) != (test.note == "") {
			t.Errorf("%s: a rule on the cost gives %s", test.run.Model, got)
		}
	}
}

func TestAGapInTokensIsAGapInTheirCost(t *testing.T) {
	run := &transcripts.Run{Model: "big", Tokens: usage(1, 1, 0, 0)}
	run.AddGap(transcripts.FactTokens, "A subagent's log is missing.")
	if _, found := parse(t, pricedSuite).Priced(run).Gap(transcripts.FactCost); !found {
		t.Error("the cost is taken for exact")
	}
	if _, found := run.Gap(transcripts.FactCost); found || run.Cost.Known {
		t.Error("the original run was changed")
	}
}
