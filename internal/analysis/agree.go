package analysis

import (
	"cmp"
	"fmt"
	"maps"

	"github.com/rescore/rescore/engine"
	"github.com/rescore/rescore/internal/lists"
	"github.com/rescore/rescore/internal/wording"
	"github.com/rescore/rescore/rules"
	"github.com/rescore/rescore/transcripts"
)

// AgreeOptions are the gate of an agreement.
type AgreeOptions struct {
	// MinAgreement is the least share, from 0 to 1, of its grades that each rule must match. Nil sets no gate.
	MinAgreement *float64
	// AllowUnknown lets the gate hold although some rules could not be compared on some graded runs, or on any.
	AllowUnknown bool
}

// Agreement sets the rules that replace assertions against the grades that were recorded for those assertions.
type Agreement struct {
	Rules []RuleAgreement `json:"rules"`
	// Total adds up the rules. Its Guess is what guessing each rule's commoner grade would get.
	Total Matches `json:"total"`
	// Replayed names the rules that only repeat their grade. They always agree, and so are not counted.
	Replayed []string `json:"replayed"`
	// Unreplaced lists the assertions that were graded in the latest graded iteration, and that no rule replaces.
	Unreplaced []string `json:"unreplaced"`
	Basis
}

// Matches counts runs by what a rule and the grader said of them.
type Matches struct {
	BothPass int `json:"both_pass"`
	BothFail int `json:"both_fail"`
	// FalsePass counts the runs that the rule passes and the grader failed, and FalseFail the reverse.
	FalsePass int `json:"false_pass"`
	FalseFail int `json:"false_fail"`
	// Unknown and Skipped count the graded runs on which the rule was unknown or did not apply.
	// Ungraded counts the runs to which it applied and which have no decided grade. None of these is compared.
	Unknown  int `json:"unknown"`
	Skipped  int `json:"skipped"`
	Ungraded int `json:"ungraded"`
	// Agreement is the share of the compared runs on which both said the same. Guess is the share that always guessing
	// the commoner grade would get. They are nil where no run was compared.
	Agreement *float64 `json:"agreement"`
	Guess     *float64 `json:"guess"`
}

// Compared counts the runs that both the rule and the grader decided.
func (m Matches) Compared() int { return m.Agreed() + m.FalsePass + m.FalseFail }

// Agreed counts the runs on which both said the same.
func (m Matches) Agreed() int { return m.BothPass + m.BothFail }

func (m Matches) commonerGrades() int { return max(m.BothPass+m.FalseFail, m.BothFail+m.FalsePass) }

// RuleAgreement is how well one rule matches the grades of its assertion.
type RuleAgreement struct {
	Name     string         `json:"name"`
	Replaces rules.Wordings `json:"replaces"`
	// Check is empty for a rule that asks a judge.
	Check string `json:"check,omitempty"`
	Matches
	Mismatches []Mismatch `json:"mismatches"`
}

// Mismatch is a run on which a rule and the grader differ. Either may be the one that is wrong.
type Mismatch struct {
	Run string `json:"run"`
	transcripts.Position
	// Status is the rule's verdict, pass or fail. The grader said the other.
	Status rules.Status `json:"status"`
	// Findings are the rule's reasons for a fail, and Evidence is the grader's reason.
	Findings []rules.Finding `json:"findings"`
	Evidence string          `json:"evidence"`
}

// Agree compares each rule that replaces an assertion, and decides it by itself, with the recorded grades.
// It counts every arm and iteration, since each graded run is a test of the rule.
func Agree(results *engine.Results, opts AgreeOptions) *Agreement {
	a := &Agreement{Rules: []RuleAgreement{}, Replayed: []string{}, Unreplaced: unreplacedAssertions(results), Basis: newBasis(results)}
	guessed := 0
	for i, runs := range results.RunsByRule(results.All()) {
		switch rule := &results.Rules[i]; {
		case rule.Replays():
			a.Replayed = append(a.Replayed, rule.Name)
		case len(rule.Replaces) > 0:
			guessed += a.addRule(i, runs)
		}
	}
	a.Total.setShares(guessed)
	a.warnOfWeakEvidence()
	a.gate(opts)
	return a
}

// unreplacedAssertions goes by the latest iteration with grades, since earlier ones hold assertions that were dropped.
func unreplacedAssertions(results *engine.Results) []string {
	seen, texts := map[string]bool{"": true}, []string{}
	for _, rule := range results.Rules {
		maps.Copy(seen, lists.Set(rule.Replaces, wording.Key))
	}
	iterations := engine.Iterations(lists.Where(results.All(), func(run *engine.Run) bool { return len(run.Grades) > 0 }))
	if len(iterations) == 0 {
		return texts
	}
	for _, run := range iterations[len(iterations)-1].Runs {
		for _, grade := range run.Grades {
			if text := wording.Key(grade.Text); !seen[text] {
				seen[text], texts = true, append(texts, grade.Text)
			}
		}
	}
	return texts
}

// addRule compares the rule at an index on some runs. It returns how many of them have the commoner grade.
func (a *Agreement) addRule(index int, runs []*engine.Run) (guessed int) {
	rule := &a.Results.Rules[index]
	row := RuleAgreement{Name: rule.Name, Replaces: rule.Replaces, Check: rule.Check, Mismatches: []Mismatch{}}
	for _, run := range runs {
		verdict := run.Verdict(index)
		if verdict.Status == rules.Skip && !reaches(rule, run) {
			continue
		}
		grade, _ := rules.FindGrade(run.Grades, rule.Replaces...)
		a.Total.count(verdict.Status, grade.Passed)
		if row.count(verdict.Status, grade.Passed) {
			row.Mismatches = append(row.Mismatches, Mismatch{run.ID, run.Position, verdict.Status, append([]rules.Finding{}, verdict.Findings...), grade.Evidence})
		}
	}
	row.setShares(row.commonerGrades())
	a.Rules = append(a.Rules, row)
	return row.commonerGrades()
}

// count adds one run, and reports whether it is a mismatch. Passed is nil where the run has no decided grade.
func (m *Matches) count(status rules.Status, passed *bool) (mismatch bool) {
	switch {
	case passed == nil && status == rules.Skip:
	case passed == nil:
		m.Ungraded++
	case status == rules.Skip:
		m.Skipped++
	case status == rules.Unknown:
		m.Unknown++
	case status == rules.Pass && *passed:
		m.BothPass++
	case status == rules.Fail && !*passed:
		m.BothFail++
	case status == rules.Pass:
		m.FalsePass++
		return true
	default:
		m.FalseFail++
		return true
	}
	return false
}

func (m *Matches) setShares(guessed int) {
	m.Agreement, m.Guess = share(m.Agreed(), m.Compared()), share(guessed, m.Compared())
}

// warnOfWeakEvidence says where a high agreement shows less than it seems to.
func (a *Agreement) warnOfWeakEvidence() {
	namesOf := func(holds func(RuleAgreement) bool) []string {
		return lists.Map(lists.Where(a.Rules, holds), func(r RuleAgreement) string { return r.Name })
	}
	a.Warnings.list(namesOf(func(r RuleAgreement) bool { return r.Compared()+r.Unknown+r.Skipped == 0 }), "rule",
		"No run has a grade for %s: %s. Either the assertion was never graded, or `replaces` does not have its exact text.")
	a.Warnings.list(namesOf(func(r RuleAgreement) bool { return r.Compared() > 0 && r.commonerGrades() == r.Compared() }), "rule",
		"The grader gave every run the same grade for %s, so agreeing with it proves little: %s.")
	a.Warnings.count(a.Total.Skipped, "run", "%s had a grade but no verdict, because the rule's `when` left the run out: %s.",
		someOf(namesOf(func(r RuleAgreement) bool { return r.Skipped > 0 })))
}

func (a *Agreement) gate(opts AgreeOptions) {
	agreed := fmt.Sprintf("agree with %d of %s", a.Total.Agreed(), wording.Count(a.Total.Compared(), "grade"))
	switch {
	case len(a.Rules) == 0 && len(a.Replayed) > 0:
		a.unchecked.add("Every rule with `replaces` only repeats its grade. Give one a `check` or a `judge`.")
	case len(a.Rules) == 0:
		a.unchecked.add("No rule has `replaces`. Give a rule the text of the assertion that it stands for, or write such rules with `rescore learn`.")
	case a.Total.Compared() == 0 && a.Total.Unknown > 0:
		a.incomplete.add("The rules are unknown on every graded run, so nothing was compared. `rescore check` says why.")
	case a.Total.Compared() == 0:
		a.unchecked.add("No run has both a verdict and a grade, so nothing was compared.")
	default:
		a.notes.count(a.Total.Ungraded, "verdict", "Not counted: %s where the run has no grade with the exact text of `replaces`.")
		if least := opts.MinAgreement; least != nil {
			a.gateShares(*least, opts.AllowUnknown)
			a.passed.add("Every rule that was compared meets --min-agreement %s. Together they %s.", exactShare(*least), agreed)
		}
	}
	if len(a.Rules) > 0 {
		a.notes.list(a.Replayed, "rule", "Not counted: %s with no check or judge, where the recorded grade is simply repeated: %s.")
		a.notes.count(len(a.Unreplaced), "graded assertion", "These rules leave out %s, such as %s.", quoted(cmp.Or(a.Unreplaced...)))
	}
	a.noteTypos(a.Results)
	a.finish("The rules " + agreed + ". To require a share, pass --min-agreement.")
}

func (a *Agreement) gateShares(least float64, allowUnknown bool) {
	var short, untested sentences
	for _, rule := range a.Rules {
		if !allowUnknown {
			a.unknown.add(rule.Name, rule.Unknown)
		}
		if rule.Agreement == nil {
			untested = append(untested, rule.Name)
		} else if fallsShort(*rule.Agreement, least) {
			short.add("%s (%d of %d)", rule.Name, rule.Agreed(), rule.Compared())
		}
	}
	a.failed.count(len(short), "rule", "%s fell below --min-agreement %s: %s.", exactShare(least), someOf(short))
	if !allowUnknown {
		a.incomplete.list(untested, "rule", "%s could not be compared on any run: %s. To go by the rest, pass --allow-unknown.")
	}
}
