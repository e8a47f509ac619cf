package analysis

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/rescore/rescore/engine"
	"github.com/rescore/rescore/internal/analysis/design"
	"github.com/rescore/rescore/internal/arms"
	"github.com/rescore/rescore/internal/lists"
)

// TriggerOptions are the gates of a trigger test, of which a nil one is not applied, and how it ranks arms.
type TriggerOptions struct {
	MinRecall, MinPrecision *float64
	// Holdout is the share of the queries, from 0 and under 1, that is kept out of the ranking of several arms.
	Holdout float64
	// AllowUnknown lets a gate hold although some runs are unknown.
	AllowUnknown bool
}

// Triggering is how well a skill loads when it should, and only then.
type Triggering struct {
	// Skill is the skill under test. It is empty where the runs test several, or a record does not name it.
	Skill string `json:"skill,omitempty"`
	// Arm is the arm that the counts and Cases are of, over all its queries.
	Arm string `json:"arm"`
	Confusion
	// Cases has the misses and false triggers first.
	Cases []TriggerCase `json:"cases"`
	// Ranking is nil unless several arms ran with the skill.
	Ranking *Ranking `json:"ranking"`
	Basis
}

// Trigger measures, on the runs of the latest iteration that say whether the skill should load, whether it did.
func Trigger(results *engine.Results, opts TriggerOptions) (*Triggering, error) {
	if opts.Holdout >= 1 {
		return nil, fmt.Errorf("--holdout is %g, and must be at least 0 and under 1: write 0.4 to hold out 40%% of the queries", opts.Holdout)
	}
	if err := design.CheckRoles(results.Arms, engine.GroupBy(results.All(), engine.ByArm)); err != nil {
		return nil, err
	}
	t := &Triggering{Skill: results.Skill, Cases: []TriggerCase{}, Basis: newBasis(results)}
	if len(results.Runs) == 0 {
		t.finish("")
		return t, nil
	}
	runs, err := t.selectRuns()
	if err != nil {
		return nil, err
	}
	arms := t.armsWithSkill(runs)
	chosen := arms[0]
	if len(arms) > 1 {
		chosen = t.rank(arms, opts.Holdout)
	}
	t.Arm, t.Confusion, t.Cases = chosen.Name, chosen.Confusion, chosen.cases
	if skills := lists.Distinct(chosen.runs, func(run *engine.Run) string { return run.Skill }); t.Skill == "" && len(skills) == 1 {
		t.Skill = skills[0]
	}
	t.warnOfGaps(chosen.runs)
	t.warnIfPooled(chosen.runs)
	rivals := lists.Without(arms, t.isBaseline)
	t.gate(opts, results.Arms.Candidate == "" && len(rivals) > 1)
	return t, nil
}

// selectRuns returns the runs of the latest iteration that are trigger tests of the skill.
func (t *Triggering) selectRuns() ([]*engine.Run, error) {
	results := t.Results
	tests := lists.Where(results.All(), isTriggerTest)
	if len(tests) == 0 {
		return nil, errors.New("no run says whether the skill should trigger: give the suite cases with should_trigger, " +
			"each with the id or the exact prompt of its runs, or name the results of skill-creator's run_eval")
	}
	isOfOtherSkill := func(run *engine.Run) bool {
		return run.Skills == nil && run.Skill != "" && design.BareName(run.Skill) != design.Skill(results, run)
	}
	iterations := engine.Iterations(lists.Without(tests, isOfOtherSkill))
	if len(iterations) == 0 {
		others := lists.Map(tests, func(run *engine.Run) string { return run.Skill })
		return nil, fmt.Errorf("no trigger test is of the skill %q; set --skill to one of: %s", results.Skill, someOf(lists.SortedSet(others)))
	}
	latest := iterations[len(iterations)-1]
	if t.Iteration = latest.Label; len(iterations) > 1 {
		t.Warnings.add("Only %s is counted, the latest of %d. Pick another with --where.", design.Title(latest.Label), len(iterations))
	}
	if slices.ContainsFunc(latest.Runs, func(run *engine.Run) bool { return design.Skill(results, run) == "" && run.Triggered == nil }) {
		return nil, fmt.Errorf("no skill is named: pass --skill NAME, or set skill in the suite (the skills that loaded: %s)",
			cmp.Or(someOf(design.SkillsLoaded(latest.Runs)), "none"))
	}
	if named := results.Arms.Candidate; named != "" && !lists.Set(latest.Runs, engine.ByArm)[named] {
		return nil, fmt.Errorf("the candidate arm %q has no trigger test in the latest iteration; pick another with --candidate-arm or --where", named)
	}
	return latest.Runs, nil
}

func (t *Triggering) isBaseline(arm RankedArm) bool { return t.Results.Arms.IsBaseline(arm.Name) }

// armsWithSkill scores each arm on all its queries. It leaves out the baselines that ran without the skill, whose every
// run would count as a miss.
func (t *Triggering) armsWithSkill(runs []*engine.Run) []RankedArm {
	all := lists.Map(engine.GroupBy(runs, engine.ByArm), func(arm engine.Group) RankedArm {
		cases := queriesOf(t.Results, arm.Runs)
		return RankedArm{arm.Label, newConfusion(cases), arm.Runs, cases}
	})
	kept := lists.Without(all, func(arm RankedArm) bool {
		if arms.RoleOf(arm.Name) == arms.NoSkill {
			return arm.Name != t.Results.Arms.Candidate
		}
		return t.isBaseline(arm) && arms.RoleOf(arm.Name) != arms.OldVersion && arm.TP+arm.FP == 0
	})
	if len(kept) == 0 {
		t.Warnings.add("Every run is in a baseline arm, where the skill may not have been installed.")
		return all
	}
	return kept
}
