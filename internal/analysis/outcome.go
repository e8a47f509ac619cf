package analysis

import (
	"slices"

	"github.com/rescore/rescore/engine"
	"github.com/rescore/rescore/internal/wording"
	"github.com/rescore/rescore/rules"
	"github.com/rescore/rescore/transcripts"
)

// Exit is a command's exit status.
type Exit int

// The exit statuses.
const (
	// Held means that everything that was required passed.
	Held Exit = 0
	// Failed means that a rule failed, a threshold was missed or something regressed.
	Failed Exit = 1
	// NotJudged means that nothing could be checked.
	NotJudged Exit = 2
	// Incomplete means that nothing failed, but a recording was damaged or a gating rule was unknown.
	Incomplete Exit = 3
)

// Outcome is an exit status and why it is what it is.
type Outcome struct {
	Exit Exit `json:"exit"`
	// Reasons are short sentences, the deciding one first. There is always at least one.
	Reasons []string `json:"reasons"`
	// Ungated reports that the status is Held only because nothing was required.
	Ungated bool `json:"-"`
}

// ruling is an outcome in the making. Each check adds its reasons to the list for the exit status that they call for.
type ruling struct {
	// empty says that there was nothing to check, which overrules everything else.
	empty string
	// These hold the reasons for the exit statuses 1, 2, 3 and 0. The first list that has any decides.
	failed, unchecked, incomplete, passed sentences
	// unknown has the unknown verdicts that could have changed the outcome.
	unknown ruleCounts
	// notes follow the reasons, and do not change the exit status.
	notes sentences
}

// orAllowUnknown ends the advice on unknown verdicts, in the commands that have the flag.
const orAllowUnknown = ", or pass --allow-unknown"

func (r *ruling) outcome(moreAdvice string) Outcome {
	r.incomplete.count(len(r.unknown), "verdict", "%s could not be decided: %s. Record what the rules need%s.", someOf(r.unknown.each("run")), moreAdvice)
	exit, reasons := Incomplete, slices.Concat(r.failed, r.unchecked, r.incomplete)
	switch {
	case r.empty != "":
		return Outcome{Exit: NotJudged, Reasons: append([]string{r.empty}, r.incomplete...)}
	case len(r.failed) > 0:
		exit = Failed
	case len(r.unchecked) > 0:
		exit = NotJudged
	case len(r.incomplete) == 0:
		exit, reasons = Held, r.passed
	}
	return Outcome{Exit: exit, Reasons: append(reasons, r.notes...)}
}

// requireRuns refuses to call it a success when nothing was checked. A shard may well hold nothing.
func (r *ruling) requireRuns(s Scope) {
	applied := slices.ContainsFunc(s.gating, func(run *engine.Run) bool {
		return slices.ContainsFunc(run.Verdicts, func(v rules.Verdict) bool { return v.Status != rules.Skip })
	})
	switch {
	case applied, s.isShard():
	case len(s.Runs) == 0 && s.Where != "":
		r.empty = "No run matches --where " + s.Where + "."
	case len(s.Runs) == 0 && s.PassedOver > 0:
		r.empty = "No runs were found, because none of the files is a recording or a grading. " +
			"If text files hold the answers, say where with --layout, as in '{arm}/{case}.md'."
	case len(s.Runs) == 0:
		r.empty = "No runs were found. Name a recording, or a folder that holds some."
	case len(s.gating) == 0:
		r.unchecked.add("Every run is in a baseline arm, which is only there for comparison. To check it, pass --candidate-arm %s.", s.Runs[0].Arm)
	case len(s.Rules) == 0:
		r.unchecked.add("The suite has no rules. Add one, or include a built-in pack.")
	default:
		r.unchecked.add("No rule applied to any run. Try each rule's `when` with `rescore query`.")
	}
}

// requireNoProblems applies to baseline arms too, since a file that could not be read has no arm.
func (r *ruling) requireNoProblems(s Scope) {
	if problems := s.currentProblems(); len(problems) > 0 {
		const longest = 300
		r.incomplete.count(len(problems), "problem", "%s left the results incomplete, starting at %s: %s",
			problems[0].Position, wording.Clip(wording.OneLine(problems[0].Message), longest))
	}
}

// Basis is what an agreement, a comparison, a trigger test and an audit have in common.
type Basis struct {
	// Results are those that were analysed.
	Results *engine.Results `json:"-"`
	// Iteration is the latest, which the analysis is of. It is empty where nothing labels it.
	Iteration string `json:"iteration,omitempty"`
	// Warnings say what was assumed, and what may make the numbers mislead.
	Warnings sentences             `json:"warnings"`
	Problems []transcripts.Problem `json:"problems"`
	Outcome  Outcome               `json:"outcome"`
	ruling
}

func newBasis(results *engine.Results) Basis {
	return Basis{Results: results, Warnings: sentences{}, Problems: append([]transcripts.Problem{}, results.Problems...)}
}

// finish adds the checks that every analysis needs, and sets the outcome. Otherwise is the reason for exit 0 where
// there was no threshold.
func (b *Basis) finish(otherwise string) {
	s := NewScope(b.Results)
	if len(s.Runs) == 0 {
		b.requireRuns(s)
	}
	b.requireNoProblems(s)
	isUngated := len(b.passed) == 0
	if isUngated {
		b.passed = sentences{otherwise}
	}
	b.Outcome = b.outcome(orAllowUnknown)
	b.Outcome.Ungated = isUngated && b.Outcome.Exit == Held
}
