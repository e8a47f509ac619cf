package analysis

import (
	"math"

	"github.com/rescore/rescore/engine"
	"github.com/rescore/rescore/internal/analysis/stats"
	"github.com/rescore/rescore/internal/lists"
)

// Rate is a pass rate, and the verdicts that it rests on.
type Rate struct {
	// PassRate is nil where nothing was decided.
	PassRate *float64     `json:"pass_rate"`
	Verdicts engine.Tally `json:"verdicts"`
}

// RateOf is the pass rate of some runs over the scored rules, in which each case weighs the same.
func RateOf(results *engine.Results, runs []*engine.Run) Rate {
	rate, verdicts, decided := results.PassRate(runs)
	return Rate{ifDefined(rate, decided), verdicts}
}

// ifDefined returns nil for a number that is not defined, or that overflowed.
func ifDefined(value float64, defined bool) *float64 {
	if !defined || math.IsNaN(value) || math.IsInf(value, 0) {
		return nil
	}
	return &value
}

// share is nil where the whole is nothing.
func share(part, whole int) *float64 { return ifDefined(float64(part)/float64(whole), whole > 0) }

// fallsShort allows for the rounding in a mean of fractions.
func fallsShort(rate, least float64) bool { return rate < least-stats.Tolerance }

// countVerdicts tallies the runs' verdicts on the rule at an index.
func countVerdicts(runs []*engine.Run, rule int) (tally engine.Tally) {
	for _, run := range runs {
		tally.Add(run.Verdict(rule).Status)
	}
	return tally
}

func countStatuses(runs []*engine.Run) (tally engine.Tally) {
	for _, run := range runs {
		tally.Add(run.Status)
	}
	return tally
}

// FailedRules names the rules that any of the runs failed.
func FailedRules(results *engine.Results, runs ...*engine.Run) []string {
	failed := lists.Where(engine.RulesOf(runs), func(rule int) bool { return countVerdicts(runs, rule).Fail > 0 })
	return lists.Map(failed, func(rule int) string { return results.Rules[rule].Name })
}
