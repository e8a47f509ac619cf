package page

import (
	"github.com/rescore/rescore/engine"
	"github.com/rescore/rescore/internal/lists"
	"github.com/rescore/rescore/rules"
	"github.com/rescore/rescore/transcripts"
)

const maxCohorts = 40

// cohort is the runs of one arm in one iteration. No number of the overview is taken over more than that.
type cohort struct {
	Iteration, Arm string
	Baseline       bool
	runs           []*engine.Run
}

// cohortsOf splits the runs of one iteration by arm, with the baselines last.
func cohortsOf(results *engine.Results, runs []*engine.Run) []cohort {
	cohorts := lists.Map(engine.GroupBy(runs, engine.ByArm), func(arm engine.Group) cohort {
		return cohort{iterationName(runs[0].Iteration), clip(arm.Label), results.Arms.IsBaseline(arm.Label), arm.Runs}
	})
	return toEnd(cohorts, func(c cohort) bool { return c.Baseline })
}

func isGraded(run *engine.Run) bool { return len(run.Grades) > 0 }

// gradesOf counts the grades that an earlier grader recorded.
func gradesOf(runs []*engine.Run) (tally engine.Tally) {
	for _, run := range runs {
		for _, grade := range run.Grades {
			tally.Add(gradeStatus(grade))
		}
	}
	return tally
}

func gradeStatus(grade transcripts.Grade) rules.Status {
	switch {
	case grade.Passed == nil:
		return rules.Unknown
	case *grade.Passed:
		return rules.Pass
	}
	return rules.Fail
}
