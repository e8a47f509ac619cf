package analysis

import (
	"github.com/rescore/rescore/internal/lists"
	"github.com/rescore/rescore/rules"
)

// TestOutcome decides the exit status of a run of a suite's examples. A rule that lacks one does not gate.
func TestOutcome(report *rules.TestReport) Outcome {
	var wrong ruleCounts
	var lacking []string
	examples := 0
	for _, rule := range report.Rules {
		examples += len(rule.Examples)
		wrong.add(rule.Rule, len(lists.Where(rule.Examples, func(e rules.ExampleResult) bool { return e.Got != e.Want })))
		if !rule.HasPassing || !rule.HasFailing {
			lacking = append(lacking, rule.Rule)
		}
	}
	var r ruling
	if examples == 0 {
		r.empty = "No rule has examples. Add some to a rule, as in `examples: [{want: fail, turns: [{user: hi, reply: hello}]}]`."
	}
	r.failed.count(len(wrong), "example", "%s did not give the verdict wanted: %s. Fix the rule or the example.", someOf(wrong.each("example")))
	r.passed.count(examples, "example", "%s gave the verdict wanted.")
	r.notes.list(lacking, "rule", "A passing or a failing example is missing for %s: %s.")
	return r.outcome("")
}
