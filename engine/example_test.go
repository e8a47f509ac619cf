package engine_test

import (
	"context"
	"fmt"
	"log"

	"github.com/rescore/rescore/engine"
	"github.com/rescore/rescore/engine/analysis"
	"github.com/rescore/rescore/engine/observe"
	"github.com/rescore/rescore/rules"
)

// Load a suite, score its runs, and gate on the result.
func Example() {
	suite, err := rules.Load("../examples/strategy-builder", rules.Options{})
	if err != nil {
		log.Fatal(err)
	}
	observations, err := observe.Open("../examples/strategy-builder/observations.jsonl")
	if err != nil {
		log.Fatal(err)
	}
	results, err := engine.Score(context.Background(), suite, engine.Options{Observations: observations})
	if err != nil {
		log.Fatal(err)
	}
	for _, arm := range engine.GroupBy(results.All(), engine.ByArm) {
		if rate, verdicts, ok := results.PassRate(arm.Runs); ok {
			fmt.Printf("%s: %.1f%% of %d verdicts\n", arm.Label, 100*rate, verdicts.Decided())
		}
	}
	fmt.Println("exit status", analysis.Gate(results, analysis.GateOptions{}).Exit)
	// Output:
	// with_skill: 99.6% of 247 verdicts
	// without_skill: 87.1% of 226 verdicts
	// exit status 0
}
