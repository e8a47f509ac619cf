package analysis

import (
	"fmt"
	"slices"

	"github.com/rescore/rescore/engine"
	"github.com/rescore/rescore/internal/analysis/design"
	"github.com/rescore/rescore/internal/lists"
	"github.com/rescore/rescore/internal/wording"
)

// Weakness is a kind of finding of an audit.
type Weakness string

// The kinds of finding, in the order in which an audit lists them: first those that make the numbers wrong.
const (
	AbsentPath        Weakness = "absent_path"
	NeverApplies      Weakness = "never_applies"
	AlwaysFails       Weakness = "always_fails"
	Hurts             Weakness = "hurts"
	Disagrees         Weakness = "disagrees"
	Flaky             Weakness = "flaky"
	NonDiscriminating Weakness = "non_discriminating"
	TooEasy           Weakness = "too_easy"
	EasyNegative      Weakness = "easy_negative"
	TooFewRepeats     Weakness = "too_few_repeats"
	RepeatedWork      Weakness = "repeated_work"
	WastedSteps       Weakness = "wasted_steps"
)

// auditEvidence is how many lines of evidence a finding keeps.
const auditEvidence = 3

// Auditing lists what is weak in an evaluation. Its findings never gate.
type Auditing struct {
	// Findings of one kind are adjacent.
	Findings []AuditFinding `json:"findings"`
	Basis
}

// AuditFinding is one weakness, of a rule or of a case.
type AuditFinding struct {
	Kind Weakness `json:"kind"`
	// One of Rule and Case is set. For work repeated across cases, Case is the first of them.
	Rule     string   `json:"rule,omitempty"`
	Case     string   `json:"case,omitempty"`
	Message  string   `json:"message"`
	Evidence []string `json:"evidence"`
	// Next says what to do about it.
	Next string `json:"next"`
}

// auditor is an audit under way.
type auditor struct {
	*Auditing
	design.Stage
	// runs holds the runs of every arm in the iteration. skillRuns leaves out the arms known to be baselines, unless there are
	// no others: their work is not the skill's to mend.
	runs, skillRuns []*engine.Run
	cases           []auditedCase
}

// auditedCase is the runs of a case, and the same again by arm.
type auditedCase struct {
	engine.Group
	arms []engine.Group
}

// Audit looks for weak rules, weak cases and wasted work in the latest iteration.
// Results with no rules are scored by their recorded grades.
func Audit(results *engine.Results) *Auditing {
	results, _ = pairByPrompt(fromGrades(results))
	audit := &Auditing{Findings: []AuditFinding{}, Basis: newBasis(results)}
	stages, err := design.Stages(results)
	if err != nil {
		audit.unchecked.add("Nothing was audited: %v.", err)
	}
	if len(stages) > 0 {
		a := auditor{Auditing: audit, Stage: stages[len(stages)-1]}
		audit.Iteration, a.runs = a.Iteration, design.Runs(a.Arms)
		a.cases = lists.Map(engine.GroupBy(a.runs, engine.ByCase), func(group engine.Group) auditedCase {
			return auditedCase{group, engine.GroupBy(group.Runs, engine.ByArm)}
		})
		a.skillRuns = lists.Without(a.runs, func(run *engine.Run) bool { return results.Arms.IsBaseline(run.Arm) })
		if len(a.skillRuns) == 0 {
			a.skillRuns = a.runs
		}
		for _, find := range [...]func(){
			a.findAbsentPaths, a.findUnusedRules, a.findAlwaysFailingRules, a.findHarmedRules, a.findDisagreements, a.findFlakyCases,
			a.findAlwaysPassingRules, a.findEasyCases, a.findEasyNegatives, a.findFewRepeats, a.findRepeatedWork, a.findWastedSteps,
		} {
			find()
		}
		a.warnOfBlindSpots(len(stages))
	}
	audit.finish(wording.Count(len(audit.Findings), "finding") + ". An audit only advises, so findings never fail it.")
	return audit
}

func (a *auditor) add(findings ...AuditFinding) {
	for _, finding := range findings {
		if more := len(finding.Evidence) - auditEvidence; more > 0 {
			finding.Evidence = append(finding.Evidence[:auditEvidence], fmt.Sprintf("and %d more", more))
		}
		finding.Evidence = append([]string{}, finding.Evidence...)
		a.Findings = append(a.Findings, finding)
	}
}

// warnOfBlindSpots says what could not be looked for, so that having no findings is not taken to mean that all is well.
func (a *auditor) warnOfBlindSpots(iterations int) {
	a.Warnings = append(a.Warnings, a.Assumptions...)
	if iterations > 1 {
		a.Warnings.add("The findings are of %s, the latest of %d. Pick another with --where.", design.Title(a.Iteration), iterations)
	}
	if len(a.Results.Rules) == 0 {
		a.Warnings.add("There are no rules and no recorded grades, so no verdict was audited. Give a suite with --rules.")
	} else if !a.IsPaired() {
		a.Warnings.add("Without both a candidate arm and a baseline arm, non_discriminating, hurts and too_easy cannot be found.")
	}
	if undecided := countStatuses(a.runs).Unknown; undecided > 0 {
		a.Warnings.add("%d of %s could not be decided, and unknown verdicts are no evidence either way.", undecided, wording.Count(len(a.runs), "run"))
	}
	if !slices.ContainsFunc(a.runs, func(run *engine.Run) bool { return run.Work != nil && run.Work.Calls != nil }) {
		a.Warnings.add("No run recorded its tool calls, so wasted_steps cannot be found, and repeated_work only among output files.")
	}
}
