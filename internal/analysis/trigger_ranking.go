package analysis

import (
	"cmp"
	"slices"

	"github.com/rescore/rescore/engine"
	"github.com/rescore/rescore/internal/analysis/stats"
	"github.com/rescore/rescore/internal/lists"
)

// Ranking orders arms that each ran one version of the skill's description.
type Ranking struct {
	Winner string `json:"winner"`
	// Arms are the best first, by F1 and then by accuracy, on the training queries.
	Arms []RankedArm `json:"arms"`
	// TrainingQueries and HeldOutQueries count the two parts of the queries that every arm ran.
	TrainingQueries int `json:"training_queries"`
	HeldOutQueries  int `json:"held_out_queries"`
	// HeldOut is the winner's score on the queries that had no part in choosing it. It is nil where there are none.
	HeldOut *Confusion `json:"held_out"`
}

// RankedArm is an arm's score on the training queries.
type RankedArm struct {
	Name string `json:"name"`
	Confusion
	// runs and cases are of all its queries.
	runs  []*engine.Run
	cases []TriggerCase
}

// on returns the arm with its score on a part of the queries.
func (a RankedArm) on(part map[string]bool) RankedArm {
	a.Confusion = newConfusion(lists.Where(a.cases, func(c TriggerCase) bool { return part[c.key] }))
	return a
}

func queryKey(c TriggerCase) string { return c.key }

// rank sets the ranking, and returns the arm to report: the candidate if one is named, else the best that is no baseline.
func (t *Triggering) rank(arms []RankedArm, holdout float64) RankedArm {
	shared := t.sharedQueries(arms)
	strata := lists.Group(shared, func(c TriggerCase) bool { return c.ShouldTrigger })
	held := stats.HoldOut(holdout, lists.Map(strata, func(stratum []TriggerCase) []string { return lists.Map(stratum, queryKey) })...)
	training := lists.Set(lists.Without(shared, func(c TriggerCase) bool { return held[c.key] }), queryKey)
	ranked := lists.Map(arms, func(arm RankedArm) RankedArm { return arm.on(training) })
	slices.SortStableFunc(ranked, compareRanks)
	if len(shared) > 0 {
		t.Ranking = &Ranking{Winner: ranked[0].Name, Arms: ranked, TrainingQueries: len(training), HeldOutQueries: len(held)}
		if compareRanks(ranked[0], ranked[1]) == 0 {
			t.Warnings.add("%s and %s tie on the training queries, so the first by name was taken. Harder queries would tell them apart.", ranked[0].Name, ranked[1].Name)
		}
		if len(held) > 0 {
			t.Ranking.HeldOut = new(ranked[0].on(held).Confusion)
		} else {
			t.Warnings.add("No query was held out, so the winner's score is flattered by its having been picked. Use --holdout, with two or more queries of each kind.")
		}
	}
	best := append(lists.Without(ranked, t.isBaseline), ranked[0])[0]
	return arms[slices.IndexFunc(arms, func(arm RankedArm) bool { return arm.Name == cmp.Or(t.Results.Arms.Candidate, best.Name) })]
}

// sharedQueries lists the queries that every arm ran.
func (t *Triggering) sharedQueries(arms []RankedArm) []TriggerCase {
	armsOf := lists.Counts(slices.Concat(lists.Map(arms, func(arm RankedArm) []TriggerCase { return arm.cases })...), queryKey)
	shared := lists.Where(arms[0].cases, func(c TriggerCase) bool { return armsOf[c.key] == len(arms) })
	if len(shared) == 0 {
		t.Warnings.add("No query was run in all %d arms, so they cannot be ranked and only one is counted. Pick it with --candidate-arm.", len(arms))
	} else if len(shared) < len(armsOf) {
		t.Warnings.add("Only %d of the %d queries were run in every arm. The ranking leaves out the rest.", len(shared), len(armsOf))
	}
	return shared
}

// compareRanks puts the better arm first, and an undefined rate below any other.
func compareRanks(a, b RankedArm) int {
	worst := new(-1.0)
	return cmp.Or(
		cmp.Compare(*cmp.Or(b.F1, worst), *cmp.Or(a.F1, worst)),
		cmp.Compare(*cmp.Or(b.Accuracy, worst), *cmp.Or(a.Accuracy, worst)),
	)
}
