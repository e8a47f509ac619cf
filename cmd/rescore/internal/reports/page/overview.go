package page

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/rescore/rescore/engine"
	"github.com/rescore/rescore/internal/analysis"
	"github.com/rescore/rescore/internal/lists"
	"github.com/rescore/rescore/internal/wording"
	"github.com/rescore/rescore/rules"
	"github.com/rescore/rescore/transcripts"
)

const maxListItems = 200

// overview is the part of the page that needs no script. Its numbers cover every run, listed or not.
type overview struct {
	Skill    string
	Outcome  analysis.Outcome
	Headline string
	Look     rules.Status
	// Read says what was scored.
	Read string

	// Iterations has the latest first.
	Iterations []iterationSummary
	// Failures are those of them that have failing runs, where there are several.
	Failures []iterationSummary

	Comments   capped[link]
	Problems   capped[transcripts.Problem]
	Comparison comparison
	Cohorts    capped[cohortSummary]
	// Graded reports that some run has recorded grades.
	Graded   bool
	Matrices capped[matrix]
}

// iterationSummary counts an iteration's failing runs, and those of them that a later iteration keeps from gating.
type iterationSummary struct {
	Label, Name      string
	Failing, Retired int
}

// link opens a run, at the first finding of a rule if it names one.
type link struct{ Text, Run, Rule string }

// cohortSummary is how one arm did in one iteration, over all of its cases.
type cohortSummary struct {
	cohort
	PassRate bar
	Statuses engine.Tally
	Grades   engine.Tally
}

func overviewOf(results *engine.Results, outcome analysis.Outcome) overview {
	runs := results.All()
	iterations := engine.Iterations(runs)
	o := overview{Skill: clip(results.Skill), Outcome: outcome, Read: describe(results, runs, len(iterations)), Comparison: comparisonOf(results)}
	switch outcome.Exit {
	case analysis.Held:
		o.Headline, o.Look = "Passed", rules.Pass
	case analysis.Failed:
		o.Headline, o.Look = "Failed", rules.Fail
	case analysis.Incomplete:
		o.Headline, o.Look = "Incomplete", rules.Unknown
	case analysis.NotJudged:
		o.Headline, o.Look = "Nothing could be judged", rules.Unknown
	}
	comments := lists.Map(lists.Where(runs, hasComment), func(run *engine.Run) link { return link{Text: commentOf(run), Run: run.ID} })
	o.Comments, o.Problems, o.Graded = first(comments, maxListItems), first(results.Problems, maxListItems), slices.ContainsFunc(runs, isGraded)

	var cohorts []cohort
	scope := analysis.NewScope(results)
	slices.Reverse(iterations)
	for _, iteration := range iterations {
		cohorts = append(cohorts, cohortsOf(results, iteration.Runs)...)
		summary := iterationSummary{Label: iteration.Label, Name: cmp.Or(iterationName(iteration.Label), "no iteration")}
		for _, run := range failures(results, iteration.Runs) {
			if summary.Failing++; scope.IsRetired(run) {
				summary.Retired++
			}
		}
		if o.Iterations = append(o.Iterations, summary); summary.Failing > 0 && len(iterations) > 1 {
			o.Failures = append(o.Failures, summary)
		}
	}
	o.Cohorts = convert(first(cohorts, maxCohorts), func(c cohort) cohortSummary { return summarise(results, c) })
	cells := maxCells / max(1, min(len(iterations), maxMatrices))
	o.Matrices = convert(first(iterations, maxMatrices), func(iteration engine.Group) matrix { return matrixOf(results, iteration, cells) })
	return o
}

// failures leaves out the baselines, which never gate.
func failures(results *engine.Results, runs []*engine.Run) []*engine.Run {
	return lists.Where(runs, func(run *engine.Run) bool { return run.Status == rules.Fail && !results.Arms.IsBaseline(run.Arm) })
}

func summarise(results *engine.Results, group cohort) cohortSummary {
	s := cohortSummary{cohort: group, Grades: gradesOf(group.runs), PassRate: bar{Value: "nothing decided"}}
	rate, verdicts, decided := results.PassRate(group.runs)
	if decided {
		s.PassRate = rateBar(rate)
	}
	s.PassRate.Basis = wording.Count(verdicts.Decided(), "verdict") + " on " + wording.Count(len(engine.GroupBy(group.runs, engine.ByCase)), "case")
	if verdicts.Unknown > 0 {
		s.PassRate.Basis += fmt.Sprintf(", %d unknown", verdicts.Unknown)
	}
	for _, run := range group.runs {
		s.Statuses.Add(run.Status)
	}
	return s
}

func describe(results *engine.Results, runs []*engine.Run, iterations int) string {
	parts := []string{
		wording.Count(len(runs), "run"),
		wording.Count(len(engine.GroupBy(runs, engine.ByCase)), "case"),
		wording.Count(len(engine.GroupBy(runs, engine.ByArm)), "arm"),
	}
	if iterations > 1 {
		parts = append(parts, wording.Count(iterations, "iteration"))
	}
	parts = append(parts, wording.Count(len(results.Rules), "rule"))
	if results.Where != "" {
		parts = append(parts, "only where "+results.Where)
	}
	if results.Shard.Count > 1 {
		parts = append(parts, fmt.Sprintf("shard %d of %d", results.Shard.Index, results.Shard.Count))
	}
	if results.PassedOver > 0 {
		parts = append(parts, wording.Count(results.PassedOver, "other file")+" passed over")
	}
	return strings.Join(parts, " · ")
}
