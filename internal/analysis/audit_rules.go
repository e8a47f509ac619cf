package analysis

import (
	"fmt"

	"github.com/rescore/rescore/engine"
	"github.com/rescore/rescore/internal/analysis/design"
	"github.com/rescore/rescore/internal/analysis/stats"
	"github.com/rescore/rescore/internal/lists"
	"github.com/rescore/rescore/internal/wording"
	"github.com/rescore/rescore/rules"
)

const (
	// The skill hurts a rule if the drop in its pass rate has at most this p, or is at least this large. Three repeats
	// that all pass in one arm and all fail in the other give this p.
	harmP, harmDrop = 0.1, 0.5
	// minFailures is how many runs must fail a rule, with none passing, before that says something of the rule.
	minFailures = 2
)

func (a *auditor) findAbsentPaths() {
	for _, absent := range pathsNeverFound(a.Results) {
		verdicts := countVerdicts(absent.runs, absent.rule)
		outcome := fmt.Sprintf("without it the rule came to %d pass, %d fail and %d skip", verdicts.Pass, verdicts.Fail, verdicts.Skip)
		a.add(AuditFinding{
			Kind: AbsentPath, Rule: a.Results.Rules[absent.rule].Name,
			Message:  fmt.Sprintf("%s was looked for in %s and found in none, so it may be a typo.", absent.path, wording.Count(len(absent.runs), "run")),
			Evidence: append([]string{outcome}, firstFailure(absent.runs, absent.rule)...),
			Next:     "Check the spelling against what the runs hold: `rescore query` prints the value that the path starts from.",
		})
	}
}

// findUnusedRules looks at every iteration: a rule that guards against a fault since mended has done its job.
func (a *auditor) findUnusedRules() {
	all := a.Results.All()
	for i, verdicts := range a.Results.Tallies(all) {
		rule := &a.Results.Rules[i]
		if verdicts.Skip < len(all) {
			continue
		}
		var evidence sentences
		if rule.When != "" {
			evidence.add("when: %s", rule.When)
		}
		if rule.Case != "" {
			evidence.add("only for the case %s", rule.Case)
		}
		evidence.name(rule.Cases, "cases: %s")
		if rule.Each != rules.EachRun {
			evidence.add("each: %s", rule.Each)
		}
		a.add(AuditFinding{
			Kind: NeverApplies, Rule: rule.Name, Evidence: evidence,
			Message: fmt.Sprintf("The rule applied to none of %s, so it tests nothing.", wording.Count(len(all), "run")),
			Next:    "Try its `when` with `rescore query`, add a case that reaches it, or remove it.",
		})
	}
}

func (a *auditor) findAlwaysFailingRules() {
	reached, withSkill := a.Results.RunsByRule(a.runs), a.Results.Tallies(a.skillRuns)
	for i, rule := range a.Results.Rules {
		verdicts := countVerdicts(reached[i], i)
		if verdicts.Pass > 0 || verdicts.Fail < min(minFailures, len(a.runs)) || withSkill[i].Fail == 0 {
			continue
		}
		a.add(AuditFinding{
			Kind: AlwaysFails, Rule: rule.Name, Evidence: append(armTallies(a.Arms, i), firstFailure(reached[i], i)...),
			Message: "No run passes.",
			Next:    "Read a failure. Either the rule asks for what no run could do, or the skill has a real gap.",
		})
	}
}

func (a *auditor) findHarmedRules() {
	if a.Baseline == nil {
		return
	}
	for i, rule := range a.Results.Rules {
		for _, arm := range a.Contenders {
			pairs := design.RulePairs(i, arm, a.Baseline)
			difference, _ := stats.MeanDifference(pairs)
			if difference >= 0 {
				continue
			}
			p, _ := stats.PermutationP(pairs)
			if p > harmP && fallsShort(-difference, harmDrop) {
				continue
			}
			doubt := " (" + pText(p) + ")"
			if p >= stats.Alpha {
				doubt = ", though with so few runs that could be chance"
			}
			a.add(AuditFinding{
				Kind: Hurts, Rule: rule.Name, Evidence: append([]string{armTally(arm, i) + "; " + armTally(a.Baseline, i)}, firstFailure(arm.ReachedBy(i).Runs, i)...),
				Message: fmt.Sprintf("%s does %s worse on it than %s%s.", arm.Name, gapText(difference), a.Baseline.Name, doubt),
				Next:    "Read the failing runs beside the baseline's, and find the instruction of the skill that leads there.",
			})
		}
	}
}

func (a *auditor) findAlwaysPassingRules() {
	if !a.IsPaired() {
		return
	}
	verdicts := a.Results.Tallies(a.runs)
	for i, rule := range a.Results.Rules {
		if !rule.Scored || verdicts[i].Fail > 0 || design.RulePairs(i, a.Candidate, a.Baseline) == nil {
			continue
		}
		a.add(AuditFinding{
			Kind: NonDiscriminating, Rule: rule.Name, Evidence: armTallies(a.Arms, i),
			Message: "The rule passes in every arm, which lifts the pass rates and says nothing of the skill.",
			Next:    "Make it ask for what only the skill gives. If it is a guard against regressions, keep it with `scored: false`.",
		})
	}
}

// armTallies is one line on how the first few arms did on a rule.
func armTallies(arms []*design.Arm, rule int) []string {
	return []string{someOf(lists.Map(arms, func(arm *design.Arm) string { return armTally(arm, rule) }))}
}

func armTally(arm *design.Arm, rule int) string {
	return passedText(arm.Name, arm.Tally(rule))
}

func passedText(subject string, tally engine.Tally) string {
	text := fmt.Sprintf("%s passed %d of %d", subject, tally.Pass, tally.Decided())
	if tally.Unknown > 0 {
		text += fmt.Sprintf(" (%d more unknown)", tally.Unknown)
	}
	return text
}

// firstFailure is a line on the first of the runs to fail a rule, or none.
func firstFailure(runs []*engine.Run, rule int) []string {
	return lists.Map(firstFindings(runs, rule, rules.Fail, 1), func(finding rules.Finding) string {
		if finding.Excerpt != "" {
			finding.Message += " " + quoted(finding.Excerpt)
		}
		return finding.String() + ": " + finding.Message
	})
}
