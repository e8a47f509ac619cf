package analysis

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/rescore/rescore/engine"
	"github.com/rescore/rescore/internal/analysis/design"
	"github.com/rescore/rescore/internal/analysis/topic"
	"github.com/rescore/rescore/internal/lists"
	"github.com/rescore/rescore/internal/wording"
	"github.com/rescore/rescore/rules"
	"github.com/rescore/rescore/transcripts"
)

const (
	// enoughRepeats is how many repeats it takes to see whether a case is stable.
	enoughRepeats = 3
	// A negative query is too easy if at most this share of its terms occurs in the positive queries.
	maxEasyOverlap = 0.05
)

// findFlakyCases leaves the cases in which only the baseline varies for last.
func (a *auditor) findFlakyCases() {
	var ofBaselines []AuditFinding
	for _, group := range a.cases {
		var arms, evidence sentences
		for _, arm := range group.arms {
			if split := a.splitRules(arm.Runs); len(split) > 0 {
				arms, evidence = append(arms, arm.Label), append(evidence, arm.Label+": "+someOf(split))
			}
		}
		finding := AuditFinding{Kind: Flaky, Case: group.Label, Evidence: evidence, Message: "Repeats disagree in " + someOf(arms) + "."}
		if len(arms) == 1 && a.isBaseline(arms[0]) {
			finding.Next = "Only the baseline varies, which blurs the delta: give the case more repeats."
			ofBaselines = append(ofBaselines, finding)
		} else if len(arms) > 0 {
			finding.Next = "Set a passing repeat beside a failing one with `rescore show`. Tighten the prompt, the rule or the skill where they part."
			a.add(finding)
		}
	}
	a.add(ofBaselines...)
}

func (a *auditor) isBaseline(arm string) bool { return a.Baseline != nil && arm == a.Baseline.Name }

// splitRules says on which gating rules repeats disagree. Repeats that all fail alike are hard, and not flaky.
func (a *auditor) splitRules(repeats []*engine.Run) []string {
	var split []string
	for _, i := range engine.RulesOf(repeats) {
		rule := &a.Results.Rules[i]
		if verdicts := countVerdicts(repeats, i); rule.Gates() && verdicts.Pass > 0 && verdicts.Fail > 0 {
			name := rule.Name
			if strings.Contains(name, " ") {
				name = quoted(name)
			}
			split = append(split, passedText(name, verdicts))
		}
	}
	if statuses := countStatuses(repeats); split == nil && statuses.Pass > 0 && statuses.Fail > 0 {
		return []string{passedText("the runs", statuses)}
	}
	return split
}

func (a *auditor) findEasyCases() {
	for _, group := range a.cases {
		if len(group.arms) < max(len(a.Arms), 2) || slices.ContainsFunc(group.Runs, a.rulesOutEasy) {
			continue
		}
		passes := lists.Map(group.arms, func(arm engine.Group) string { return passedText(arm.Label, engine.Tally{Pass: len(arm.Runs)}) })
		a.add(AuditFinding{
			Kind: TooEasy, Case: group.Label, Evidence: []string{someOf(passes)},
			Message: "Every arm passes every time, which cannot show that the skill helps.",
			Next:    "Make it harder: ask for what the model gets wrong without the skill.",
		})
	}
}

// rulesOutEasy reports a run that keeps its case from being called easy. A case in which the skill should not load is
// never easy, since every arm is meant to pass it.
func (a *auditor) rulesOutEasy(run *engine.Run) bool {
	scored := a.Results.Scored(run)
	failsGate := run.Status == rules.Fail && !a.isBaseline(run.Arm)
	return scored.Pass == 0 || scored.Fail+scored.Unknown > 0 || run.Damaged || failsGate || isNearMiss(run)
}

func (a *auditor) findFewRepeats() {
	for _, group := range a.cases {
		var thin sentences
		for _, arm := range group.arms {
			if len(arm.Runs) < enoughRepeats {
				thin.count(len(arm.Runs), "run", "%s in %s", arm.Label)
			}
		}
		if thin == nil {
			continue
		}
		next := fmt.Sprintf("Run each case at least %d times in each arm.", enoughRepeats)
		if group.Runs[0].Unlabelled() {
			next += " If other runs are its repeats, say so with --layout."
		}
		a.add(AuditFinding{
			Kind: TooFewRepeats, Case: group.Label, Evidence: []string{someOf(thin)}, Next: next,
			Message: "Too few repeats to tell a stable result from luck.",
		})
	}
}

// triggerQueries lists the suite's trigger cases, whether or not they ran, and the queries that only recordings hold.
func (a *auditor) triggerQueries() []TriggerCase {
	queries := queriesOf(a.Results, lists.Where(a.runs, isTriggerTest))
	ran := lists.Set(queries, func(query TriggerCase) string { return query.Case })
	for _, c := range a.Results.Cases {
		if c.ShouldTrigger != nil && !ran[c.ID] {
			queries = append(queries, TriggerCase{Case: c.ID, Prompt: c.Prompt, Skill: design.BareName(a.Results.Skill), ShouldTrigger: *c.ShouldTrigger})
		}
	}
	slices.SortStableFunc(queries, func(a, b TriggerCase) int {
		return cmp.Or(strings.Compare(a.Skill, b.Skill), transcripts.CompareNames(a.Case, b.Case))
	})
	return queries
}

func (a *auditor) findEasyNegatives() {
	// A negative that fooled any version of the skill is not easy, whatever its words.
	everTriggered := lists.Where(queriesOf(a.Results, lists.Where(a.Results.All(), isTriggerTest)), func(q TriggerCase) bool { return q.Triggered > 0 })
	fooled := lists.Set(everTriggered, func(q TriggerCase) [2]string { return [2]string{q.Skill, q.Prompt} })
	worded := lists.Where(a.triggerQueries(), func(q TriggerCase) bool { return q.Prompt != "" })
	for _, queries := range lists.Group(worded, func(q TriggerCase) string { return q.Skill }) {
		positives := lists.Where(queries, func(q TriggerCase) bool { return q.ShouldTrigger })
		positiveTerms := topic.Terms(strings.Join(lists.Map(positives, func(q TriggerCase) string { return q.Prompt }), "\n"))
		for _, query := range queries {
			if query.ShouldTrigger || fooled[[2]string{query.Skill, query.Prompt}] || len(positives) == 0 {
				continue
			}
			terms := topic.Terms(query.Prompt)
			if shared := topic.Shared(terms, positiveTerms); float64(shared) <= maxEasyOverlap*float64(len(terms)) {
				a.add(AuditFinding{
					Kind: EasyNegative, Case: query.Case,
					Message:  "Has almost no words in common with the queries that should trigger, so any description would leave it alone.",
					Evidence: []string{fmt.Sprintf("%s shares %d of its %s", quoted(query.Prompt), shared, wording.Count(len(terms), "term"))},
					Next:     "Replace it with a near miss: the same subject and words, but a need that the skill does not serve.",
				})
			}
		}
	}
}
