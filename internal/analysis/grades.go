package analysis

import (
	"maps"
	"slices"

	"github.com/rescore/rescore/engine"
	"github.com/rescore/rescore/internal/gradenames"
	"github.com/rescore/rescore/internal/lists"
	"github.com/rescore/rescore/internal/wording"
	"github.com/rescore/rescore/rules"
	"github.com/rescore/rescore/transcripts"
)

// fromGrades turns what an earlier grader recorded into rules and verdicts, for results scored with no suite.
// Each text of a grade is a rule. A run with a score and no grades is scored by the rule "the score is 1".
// A run with neither is unknown on all that its case was graded on.
// Results that have rules, or nothing recorded, are returned as they are.
func fromGrades(results *engine.Results) *engine.Results {
	if len(results.Rules) > 0 {
		return results
	}
	var list []rules.Rule
	index := map[string]int{}
	// gradesOf has each run's grades by the index of their rule, and expected the rules of each iteration and case.
	gradesOf, expected := make([]map[int]transcripts.Grade, len(results.Runs)), map[[2]string][]int{}
	for i, run := range results.All() {
		grades, place := gradenames.OrScore(run.Grades, run.Score), [2]string{run.Iteration, run.Case}
		gradesOf[i] = map[int]transcripts.Grade{}
		for position, name := range gradenames.Of(grades) {
			if _, known := index[name]; !known {
				index[name] = len(list)
				list = append(list, rules.Rule{Name: name, Severity: rules.SeverityFail, Each: rules.EachRun, Scored: true, MinPassRate: 1})
			}
			gradesOf[i][index[name]], expected[place] = grades[position], append(expected[place], index[name])
		}
	}
	if len(list) == 0 {
		return results
	}
	for place, indexes := range expected {
		expected[place] = slices.Compact(slices.Sorted(slices.Values(indexes)))
	}
	sparse := *results // Every run may have texts of its own.
	sparse.Sparse = true
	return sparse.WithRules(list, func(i int, run *engine.Run) (indexes []int, verdicts []rules.Verdict) {
		indexes, run.Status = slices.Sorted(maps.Keys(gradesOf[i])), rules.Skip
		ungraded := len(indexes) == 0 && run.Triggered == nil // a trigger test has nothing to grade
		if ungraded {
			indexes = expected[[2]string{run.Iteration, run.Case}]
		}
		if ungraded || run.Damaged {
			run.Status = rules.Unknown
		}
		for _, rule := range indexes {
			verdict := gradeVerdict(list[rule].Name, gradesOf[i][rule], run)
			verdicts, run.Status = append(verdicts, verdict), rules.Worst(run.Status, verdict.Status)
		}
		return indexes, verdicts
	})
}

func gradeVerdict(rule string, grade transcripts.Grade, run *engine.Run) rules.Verdict {
	switch {
	case grade.Passed == nil:
		return rules.Verdict{Rule: rule, Status: rules.Unknown}
	case *grade.Passed:
		return rules.Verdict{Rule: rule, Status: rules.Pass}
	}
	finding := rules.Finding{Position: run.Position, Message: "the grader failed it", Excerpt: wording.OneLine(grade.Evidence)}
	return rules.Verdict{Rule: rule, Status: rules.Fail, Findings: []rules.Finding{finding}}
}

// pairByPrompt makes one case of the unlabelled runs of a prompt that several arms were given, so that the arms can be
// compared. The case is named after one of those runs. It also returns how many cases it made.
func pairByPrompt(results *engine.Results) (*engine.Results, int) {
	if !slices.ContainsFunc(results.All(), func(run *engine.Run) bool { return run.PromptHash != "" }) {
		return results, 0
	}
	paired, cases := *results, 0
	paired.Runs = slices.Clone(results.Runs)
	for _, runs := range lists.Group(paired.All(), func(run *engine.Run) string { return run.PromptHash }) {
		if runs[0].PromptHash == "" || len(lists.Set(runs, engine.ByArm)) < 2 {
			continue
		}
		namesake := runs[slices.IndexFunc(runs, func(run *engine.Run) bool { return run.Iteration == runs[len(runs)-1].Iteration })]
		for _, run := range runs {
			run.Case = namesake.ID
		}
		cases++
	}
	return &paired, cases
}
