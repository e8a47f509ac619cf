// Package design works out the experiment behind a set of results: its iterations, its arms and their roles.
// Start with [Stages].
package design

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/rescore/rescore/engine"
	"github.com/rescore/rescore/internal/arms"
	"github.com/rescore/rescore/internal/lists"
	"github.com/rescore/rescore/rules"
)

// Stage is one iteration of an experiment.
type Stage struct {
	Iteration string
	// Arms start with the candidate and end with the baseline.
	Arms []*Arm
	// Candidate and Baseline may be nil. A stage with no baseline of its own has the nearest earlier one's.
	Candidate, Baseline *Arm
	// Contenders are the arms that gates apply to: the candidate where one was named, else all but baselines.
	Contenders []*Arm
	// Assumptions are sentences on how the baseline was chosen, where the user did not choose it.
	Assumptions []string
}

// IsPaired reports whether the stage has both a candidate and a baseline.
func (s Stage) IsPaired() bool { return s.Candidate != nil && s.Baseline != nil }

// Stages splits results into their iterations, the latest last.
func Stages(results *engine.Results) ([]Stage, error) {
	runs, roles := results.All(), results.Arms
	groups := engine.GroupBy(runs, engine.ByArm)
	if err := CheckRoles(roles, groups); err != nil {
		return nil, err
	}
	var assumptions []string
	if len(groups) > 1 && !slices.ContainsFunc(labels(groups), roles.IsBaseline) {
		var why string
		roles.Baseline, why = guessBaseline(groups, roles.Candidate)
		assumptions = []string{fmt.Sprintf("No arm is known as the baseline, so %s was taken for it, %s. Choose with --baseline-arm NAME.", roles.Baseline, why)}
	}
	var stages []Stage
	var earlier *Arm
	for _, iteration := range engine.Iterations(runs) {
		stage := newStage(results, iteration, roles, earlier)
		stage.Assumptions = slices.Concat(assumptions, stage.Assumptions)
		stages, earlier = append(stages, stage), stage.Baseline
	}
	return stages, nil
}

// CheckRoles refuses a role given to an arm that is not among the arms, and one arm in both roles.
func CheckRoles(roles rules.Arms, groups []engine.Group) error {
	names := labels(groups)
	for _, role := range [...]struct{ title, arm string }{{"candidate", roles.Candidate}, {"baseline", roles.Baseline}} {
		if role.arm != "" && len(names) > 0 && !slices.Contains(names, role.arm) {
			return fmt.Errorf("the %s arm %q has no runs; set --%[1]s-arm to one of: %[3]s", role.title, role.arm, strings.Join(names, ", "))
		}
	}
	if roles.Candidate != "" && roles.Candidate == roles.Baseline {
		return fmt.Errorf("the arm %q cannot be both the candidate and the baseline; the arms are: %s", roles.Candidate, strings.Join(names, ", "))
	}
	return nil
}

func labels(groups []engine.Group) []string {
	return lists.Map(groups, func(group engine.Group) string { return group.Label })
}

// guessBaseline picks one of two or more arms, and says why.
func guessBaseline(groups []engine.Group, candidate string) (name, why string) {
	candidate = cmp.Or(candidate, arms.Leader(labels(groups)))
	others := lists.Without(groups, func(arm engine.Group) bool { return arm.Label == candidate })
	if len(others) == 1 {
		return others[0].Label, "as the only arm beside " + candidate
	}
	if hinted := lists.Where(labels(others), arms.HintsAtBaseline); len(hinted) > 0 {
		return hinted[0], "going by its name"
	}
	bare := lists.Without(others, func(arm engine.Group) bool {
		return slices.ContainsFunc(arm.Runs, func(run *engine.Run) bool { return run.Skills == nil || len(run.Skills) > 0 })
	})
	if len(bare) == 1 {
		return bare[0].Label, "as the only arm that loaded no skill"
	}
	return others[0].Label, "as the first by name"
}

func newStage(results *engine.Results, iteration engine.Group, roles rules.Arms, earlier *Arm) Stage {
	stage, groups := Stage{Iteration: iteration.Label}, engine.GroupBy(iteration.Runs, engine.ByArm)
	candidate := cmp.Or(roles.Candidate, arms.Leader(labels(groups)))
	all := lists.Map(groups, func(group engine.Group) *Arm { return newArm(results, iteration.Label, group) })
	isBaseline := func(arm *Arm) bool { return roles.IsBaseline(arm.Name) }
	isCandidate := func(arm *Arm) bool { return arm.Name == candidate }
	baselines, others := lists.Where(all, isBaseline), lists.Without(all, isBaseline)
	stage.Arms = slices.Concat(lists.Where(others, isCandidate), lists.Without(others, isCandidate))
	stage.Contenders = lists.Where(stage.Arms, func(arm *Arm) bool { return roles.Candidate == "" || isCandidate(arm) })
	if len(stage.Contenders) > 0 {
		stage.Candidate = stage.Contenders[0]
	}
	if len(baselines) == 0 && earlier != nil {
		baselines = []*Arm{earlier}
		stage.Assumptions = []string{fmt.Sprintf("%s has no baseline arm, so it is compared with %s of %s.",
			Title(iteration.Label), earlier.Name, Title(earlier.Iteration))}
	}
	if len(baselines) > 0 {
		slices.SortStableFunc(baselines, func(a, b *Arm) int { return preference(a.Name, candidate) - preference(b.Name, candidate) })
		stage.Baseline = baselines[len(baselines)-1]
	}
	if len(baselines) > 1 {
		stage.Assumptions = []string{fmt.Sprintf("Several arms are baselines, and %s was taken. Choose with --baseline-arm NAME.", stage.Baseline.Name)}
	}
	stage.Arms = append(stage.Arms, baselines...)
	return stage
}

// preference ranks a baseline, the best highest. One that shares the candidate's prefix, such as the name of a model,
// is best. After that, one that runs without the skill is.
func preference(baseline, candidate string) int {
	roles := []arms.Role{arms.Unnamed, arms.Baseline, arms.OldVersion, arms.NoSkill}
	rank := slices.Index(roles, arms.RoleOf(baseline))
	if arms.Prefix(baseline) == arms.Prefix(candidate) {
		rank += len(roles)
	}
	return rank
}

// Title names an iteration in a sentence.
func Title(iteration string) string {
	switch {
	case iteration == "":
		return "the runs of no iteration"
	case strings.HasPrefix(strings.ToLower(iteration), "iter"):
		return iteration
	}
	return "iteration " + iteration
}

// Runs lists the runs of some arms.
func Runs(list []*Arm) []*engine.Run {
	return slices.Concat(lists.Map(list, func(arm *Arm) []*engine.Run { return arm.Runs })...)
}
