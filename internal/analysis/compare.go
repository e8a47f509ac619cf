package analysis

import (
	"fmt"
	"math"
	"slices"

	"github.com/rescore/rescore/engine"
	"github.com/rescore/rescore/internal/analysis/design"
	"github.com/rescore/rescore/internal/lists"
)

// CompareOptions are the gates of a comparison. A nil one is not applied.
type CompareOptions struct {
	// MinDelta is the least that the candidate's pass rate must exceed the baseline's by, from -1 to 1.
	MinDelta *float64
	// MaxTokenRatio is the most tokens that the candidate may use for each that the baseline does.
	MaxTokenRatio *float64
	// AllowUnknown lets a gate hold although some of the verdicts or token counts behind it are unknown.
	AllowUnknown bool
}

// Comparison sets the arms side by side, in the latest iteration that has a decided verdict.
type Comparison struct {
	// Conclusion says in plain words what the numbers show.
	Conclusion string `json:"conclusion"`
	// Skill is the skill under test, or empty.
	Skill string `json:"skill,omitempty"`
	// Arms start with the candidate and end with the baseline.
	Arms []ArmSummary `json:"arms"`
	// Delta is the candidate's. It is nil unless there are a candidate and a baseline.
	Delta *Delta `json:"delta"`
	// Deltas has one entry for each arm beside the baseline, the candidate's first.
	Deltas []Delta     `json:"deltas"`
	Rules  []Breakdown `json:"rules"`
	Cases  []Breakdown `json:"cases"`
	// Trend has every iteration, the latest last. It is empty where there is only one.
	Trend []TrendPoint `json:"trend"`
	// Notes are caveats about how the numbers were recorded or counted.
	Notes sentences `json:"notes"`
	Basis

	stage design.Stage
	// ungraded has the titles of the later iterations, which were passed over.
	ungraded []string
}

// TrendPoint is one iteration's part of a trend.
type TrendPoint struct {
	Iteration string `json:"iteration"`
	// Arm is the candidate, or the first of the arms where there is none.
	Arm string `json:"arm"`
	// Arms holds the pass rate of each arm that the iteration ran.
	Arms  map[string]Rate `json:"arms"`
	Delta *Delta          `json:"delta"`
}

// Compare tells whether the candidate arm does better than the baseline, and at what cost.
// Results with no rules are scored by their recorded grades.
func Compare(results *engine.Results, opts CompareOptions) (*Comparison, error) {
	if ratio := opts.MaxTokenRatio; ratio != nil && (*ratio <= 0 || math.IsNaN(*ratio)) {
		return nil, fmt.Errorf("--max-token-ratio is %g, and must be above 0: write 1.5 to allow 50%% more tokens", *ratio)
	}
	results, pairedCases := pairByPrompt(fromGrades(results))
	stages, err := design.Stages(results)
	if err != nil {
		return nil, err
	}
	c := &Comparison{Skill: results.Skill, Deltas: []Delta{}, Trend: []TrendPoint{}, Notes: sentences{}, Basis: newBasis(results)}
	c.chooseStage(stages)
	c.Arms, c.Rules, c.Cases = lists.Map(c.stage.Arms, c.summarise), c.breakDownByRule(), c.breakDownByCase()
	for _, arm := range c.stage.Arms {
		if c.stage.Baseline != nil && arm != c.stage.Baseline {
			c.Deltas = append(c.Deltas, c.newDelta(arm, c.stage.Baseline))
		}
	}
	if c.stage.IsPaired() {
		c.Delta = &c.Deltas[0]
	}
	if c.Skill == "" && c.stage.Candidate != nil {
		c.Skill = c.stage.Candidate.Runs[0].Skill
	}
	if len(stages) > 1 {
		c.Trend = lists.Map(stages, c.trendPoint)
	}
	c.Conclusion = c.conclude()
	c.noteCaveats()
	c.Notes.count(pairedCases, "case", "Some runs name no case, so those with the same prompt were taken for one. That made %s.")
	c.warnOfFlaws()
	c.gate(opts)
	return c, nil
}

// chooseStage takes the last stage that is graded, or else the last of all.
func (c *Comparison) chooseStage(stages []design.Stage) {
	chosen := len(stages) - 1
	for i, stage := range stages {
		if c.isGraded(stage) {
			chosen = i
		}
	}
	if chosen >= 0 {
		c.stage, c.Iteration = stages[chosen], stages[chosen].Iteration
	}
	c.ungraded = lists.Map(stages[chosen+1:], func(later design.Stage) string { return design.Title(later.Iteration) })
}

// isGraded reports whether a stage's arms under test have a decided verdict.
func (c *Comparison) isGraded(stage design.Stage) bool {
	tested := stage.Contenders
	if len(tested) == 0 {
		tested = stage.Arms
	}
	return slices.ContainsFunc(design.Runs(tested), func(run *engine.Run) bool {
		return run.Iteration == stage.Iteration && c.Results.Scored(run).Decided() > 0
	})
}

func (c *Comparison) trendPoint(stage design.Stage) TrendPoint {
	point := TrendPoint{Iteration: stage.Iteration, Arm: stage.Arms[0].Name, Arms: map[string]Rate{}}
	for _, arm := range stage.Arms {
		if arm.Iteration == stage.Iteration {
			point.Arms[arm.Name] = RateOf(c.Results, arm.Runs)
		}
	}
	if stage.Iteration == c.Iteration {
		point.Delta = c.Delta
	} else if stage.IsPaired() {
		point.Delta = new(c.newDelta(stage.Candidate, stage.Baseline))
	}
	return point
}
