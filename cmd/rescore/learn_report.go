package main

import (
	"github.com/rescore/rescore/cmd/rescore/internal/learn"
	"github.com/rescore/rescore/internal/wording"
)

func (a *app) reportLearned(f *learning, plan *learn.Plan, counts map[learn.Kind]int, updated bool) {
	report := a.print
	switch {
	case f.path == "-":
		report = a.say
	case !updated && plan.Runs == 0:
		report("Wrote %s.\n", f.path)
	case !updated:
		report("Wrote %s from %s.\n", f.path, wording.Count(plan.Runs, "run"))
	case len(counts) > min(counts[learn.PassedOver], 1): // A comment that was passed over is no rule.
		report("Added to %s:\n", f.path)
	default:
		report("%s has a rule for each current assertion.", f.path)
	}
	for kind, what := range []string{
		learn.Gates:      "with a check that gates",
		learn.Warns:      "with a check that only warns",
		learn.Judged:     "with a judge, and unknown until you run `rescore judge run`",
		learn.Replayed:   "replaying the recorded grade, and unknown on a run that nobody graded",
		learn.Complaint:  "from reviewers' comments, as warnings",
		learn.PassedOver: "of the reviewers' comments gave no rule",
	} {
		if n := counts[learn.Kind(kind)]; n > 0 {
			report("%6d  %s", n, what)
		}
	}
	if len(plan.Retired) > 0 {
		report("\nThese rules stand for retired assertions. Delete each, or add its new wording to `replaces` and delete the rule for that:")
	}
	for _, retired := range plan.Retired {
		report("  %s", retired)
	}
	if len(plan.Notes) > 0 {
		report("")
	}
	for _, note := range plan.Notes {
		report("%s", note)
	}
	if len(plan.Replaying) > 0 && f.asking.Command != nil {
		report("\n--update rewrites no rule. To have your model try those that only replay a grade, delete them and run this again: %s",
			wording.FirstFew(plan.Replaying, 5))
	}
	if f.asking.Command == nil && plan.Askable() && counts[learn.Replayed] > 0 {
		report("\nYour model can write more checks. Delete the rules that replay, and run this again with: --update -- claude -p")
	}
	if len(counts) > 0 && f.path != "-" {
		report("\nNext, read the rules and their comments, and run: %s", afterLearning(plan, counts, suiteFlag("-r", f.path)))
	}
}

// afterLearning is the command that has something to say of the new rules.
func afterLearning(plan *learn.Plan, counts map[learn.Kind]int, suite string) string {
	switch {
	case plan.Runs == 0 && plan.Records():
		return "rescore record" + suite + " -- claude"
	case plan.Runs == 0:
		return "rescore check PATH" + suite
	case plan.Graded && counts[learn.Gates]+counts[learn.Warns] > 0:
		return "rescore agree" + suite
	}
	return "rescore check" + suite
}
