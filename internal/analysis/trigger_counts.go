package analysis

import (
	"cmp"
	"slices"

	"github.com/rescore/rescore/engine"
	"github.com/rescore/rescore/internal/analysis/design"
	"github.com/rescore/rescore/internal/analysis/stats"
	"github.com/rescore/rescore/internal/lists"
	"github.com/rescore/rescore/rules"
)

// Confusion counts runs by whether the skill should have loaded and whether it did. A rate of no runs is nil.
type Confusion struct {
	TP      int `json:"tp"`
	FP      int `json:"fp"`
	TN      int `json:"tn"`
	FN      int `json:"fn"`
	Unknown int `json:"unknown"`
	// Precision is the share of loads that were wanted, and Recall the share of wanted loads that happened.
	Precision *float64 `json:"precision"`
	Recall    *float64 `json:"recall"`
	F1        *float64 `json:"f1"`
	// Accuracy is the share of the decided runs that did as they should.
	Accuracy          *float64  `json:"accuracy"`
	PrecisionInterval *Interval `json:"precision_interval"`
	RecallInterval    *Interval `json:"recall_interval"`
	AccuracyInterval  *Interval `json:"accuracy_interval"`
}

// Interval is a 95% Wilson interval for a rate.
type Interval struct {
	Low  float64 `json:"low"`
	High float64 `json:"high"`
}

// TriggerCase is one query, over its repeats.
type TriggerCase struct {
	Case   string `json:"case"`
	Prompt string `json:"prompt"`
	// Skill is the skill that the query tests.
	Skill         string `json:"skill,omitempty"`
	ShouldTrigger bool   `json:"should_trigger"`
	// Status is fail where any repeat missed or triggered falsely.
	Status rules.Status `json:"status"`
	// Runs includes the Unknown ones, which TriggerRate leaves out.
	Runs        int      `json:"runs"`
	Triggered   int      `json:"triggered"`
	Unknown     int      `json:"unknown"`
	TriggerRate *float64 `json:"trigger_rate"`
	// Instead lists the skills that loaded in the runs where this one did not.
	Instead []string `json:"instead"`
	// key is the same for the query in every arm.
	key string
}

func isTriggerTest(run *engine.Run) bool { return run.ShouldTrigger != nil }

// isNearMiss reports a run in which the skill should not load.
func isNearMiss(run *engine.Run) bool { return isTriggerTest(run) && !*run.ShouldTrigger }

// didTrigger reports whether a run loaded its skill. One that broke off, or was recorded only in part, might have
// loaded it unseen, so only a load decides it.
func didTrigger(results *engine.Results, run *engine.Run) (triggered, known bool) {
	if skill := design.Skill(results, run); skill != "" && run.Skills != nil {
		triggered, known = design.Loaded(run, skill), true
	} else if run.Triggered != nil {
		triggered, known = *run.Triggered, true
	}
	isWhole := !run.Damaged && !endedInError(run) && run.Exact("skills")
	return triggered, known && (triggered || isWhole)
}

func newConfusion(cases []TriggerCase) (c Confusion) {
	for _, query := range cases {
		quiet := query.Runs - query.Triggered - query.Unknown
		c.Unknown += query.Unknown
		if query.ShouldTrigger {
			c.TP, c.FN = c.TP+query.Triggered, c.FN+quiet
		} else {
			c.FP, c.TN = c.FP+query.Triggered, c.TN+quiet
		}
	}
	c.Precision, c.PrecisionInterval = estimateRate(c.TP, c.FP)
	c.Recall, c.RecallInterval = estimateRate(c.TP, c.FN)
	c.Accuracy, c.AccuracyInterval = estimateRate(c.TP+c.TN, c.FP+c.FN)
	c.F1 = share(2*c.TP, 2*c.TP+c.FP+c.FN)
	return c
}

func estimateRate(right, wrong int) (*float64, *Interval) {
	if right+wrong == 0 {
		return nil, nil
	}
	low, high := stats.Wilson(right, right+wrong)
	return share(right, right+wrong), &Interval{low, high}
}

// queriesOf lists the queries that trigger tests are of: misses, then false triggers, each the worst first, then the rest.
func queriesOf(results *engine.Results, runs []*engine.Run) []TriggerCase {
	prompts := map[string]string{}
	for _, c := range results.Cases {
		prompts[c.ID] = c.Prompt
	}
	// A query is the suite's case, else the prompt: the ids of trigger records differ from file to file.
	key := func(run *engine.Run) string {
		query := suiteCase(run)
		if _, listed := prompts[query]; !listed {
			query = cmp.Or(run.Prompt, query)
		}
		if *run.ShouldTrigger {
			return design.Skill(results, run) + "\n+" + query
		}
		return design.Skill(results, run) + "\n-" + query
	}
	cases := lists.Map(engine.GroupBy(runs, key), func(query engine.Group) TriggerCase {
		first := query.Runs[0]
		c := TriggerCase{
			Case: suiteCase(first), Prompt: cmp.Or(prompts[suiteCase(first)], first.Prompt), Skill: design.Skill(results, first),
			ShouldTrigger: *first.ShouldTrigger, Status: rules.Pass, Runs: len(query.Runs), key: query.Label,
		}
		c.count(results, query.Runs)
		return c
	})
	slices.SortStableFunc(cases, func(a, b TriggerCase) int { return cmp.Compare(b.urgency(), a.urgency()) })
	return cases
}

func (c *TriggerCase) count(results *engine.Results, repeats []*engine.Run) {
	var quiet []*engine.Run
	for _, run := range repeats {
		triggered, known := didTrigger(results, run)
		switch {
		case !known:
			c.Unknown, c.Status = c.Unknown+1, rules.Worst(c.Status, rules.Unknown)
		case triggered:
			c.Triggered++
		default:
			quiet = append(quiet, run)
		}
		if known && triggered != c.ShouldTrigger {
			c.Status = rules.Fail
		}
	}
	c.TriggerRate, c.Instead = share(c.Triggered, c.Triggered+len(quiet)), design.SkillsLoaded(quiet)
}

func (c TriggerCase) urgency() float64 {
	switch {
	case c.Status == rules.Fail && c.ShouldTrigger:
		return 6 - *c.TriggerRate
	case c.Status == rules.Fail:
		return 3 + *c.TriggerRate
	case c.Status == rules.Unknown:
		return 2
	case c.ShouldTrigger:
		return 1
	}
	return 0
}
