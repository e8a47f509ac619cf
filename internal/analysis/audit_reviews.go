package analysis

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rescore/rescore/engine"
	"github.com/rescore/rescore/internal/gradenames"
	"github.com/rescore/rescore/internal/wording"
	"github.com/rescore/rescore/rules"
	"github.com/rescore/rescore/transcripts"
)

// findDisagreements sets the rules against earlier graders and reviewers: first where the rules may miss a fault.
func (a *auditor) findDisagreements() {
	a.findDisagreement(rules.Pass, "The rules pass %s that a grader failed or a reviewer commented on.",
		"Write a rule for what they saw, unless they were wrong.")
	a.findDisagreement(rules.Fail, "The rules fail %s that a grader or a reviewer was content with.",
		"Read the failure. Loosen the rule if it is too strict; if it is right, the grader or reviewer missed a fault.")
}

func (a *auditor) findDisagreement(status rules.Status, message, next string) {
	for _, group := range a.cases {
		var evidence sentences
		for _, run := range group.Runs {
			switch complaint, praise := recordedOpinion(run); {
			case complaint+praise == "", a.quality(run) != status:
			case status == rules.Pass && complaint != "":
				evidence.add("%s: %s", run.ID, complaint)
			case status == rules.Fail && praise != "":
				evidence.add("%s: fails %s, but %s", run.ID, someOf(FailedRules(a.Results, run)), praise)
			}
		}
		if evidence != nil {
			a.add(AuditFinding{Kind: Disagrees, Case: group.Label, Evidence: evidence, Next: next, Message: fmt.Sprintf(message, wording.Count(len(evidence), "run"))})
		}
	}
}

// recordedOpinion says what was held against a run, and what for it. A reviewer and a grader may differ, giving both.
func recordedOpinion(run *engine.Run) (complaint, praise string) {
	grades := gradenames.OrScore(run.Grades, run.Score)
	failed := slices.IndexFunc(grades, func(grade transcripts.Grade) bool { return grade.Passed != nil && !*grade.Passed })
	switch {
	case failed >= 0 && len(run.Grades) == 0:
		complaint = grades[failed].Evidence
	case failed >= 0:
		complaint = "the grader failed " + quoted(grades[failed].Text)
	case len(grades) > 0 && !slices.ContainsFunc(grades, func(grade transcripts.Grade) bool { return grade.Passed == nil }):
		praise = "the grader passed it"
	}
	switch {
	case run.Feedback == nil:
	case strings.TrimSpace(*run.Feedback) == "":
		praise = "the reviewer was satisfied"
	default:
		complaint, praise = "the reviewer wrote "+quoted(*run.Feedback), ""
	}
	return complaint, praise
}

// quality is the worst of a run's verdicts on the rules that gate and are scored: those that any arm can pass.
func (a *auditor) quality(run *engine.Run) rules.Status {
	status := rules.Skip
	if run.Damaged {
		status = rules.Unknown
	}
	for i, verdict := range run.EachVerdict() {
		if rule := &a.Results.Rules[i]; rule.Gates() && rule.Scored {
			status = rules.Worst(status, verdict.Status)
		}
	}
	return status
}
