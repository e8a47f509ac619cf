package rules

import (
	"slices"
	"sync"

	"github.com/rescore/rescore/rules/internal/lang"
	"github.com/rescore/rescore/rules/internal/suitefile"
	"github.com/rescore/rescore/rules/internal/vocabulary"
	"github.com/rescore/rescore/transcripts"
)

// Judgement is a suite's verdicts on one run. It shares no memory with the run's text.
type Judgement struct {
	// Status is the worst verdict of the gating rules. A damaged run is never pass or skip.
	Status Status
	// Verdicts are in the order of the suite's rules.
	Verdicts []Verdict
	// Rules gives, for each verdict, the index of its rule in Suite.Rules. Runs share it, so it must not be changed.
	Rules []int
	// Case is the suite's case that the run matched, or nil.
	Case *Case
	// CaseLabel is the run's own case, or Case's id for a run that nothing labelled.
	CaseLabel string
	// Resolved lists the paths into the user's data that a rule read and found.
	Resolved []string
	// Bug describes a panic in rescore's own code, which made a verdict unknown. It is empty where there was none.
	Bug string
}

// scoring is the state of scoring one run. It is the root record of the language.
type scoring struct {
	vocabulary.Subject
	machine      lang.Machine
	observations Observations
	matched      *suitefile.Case
	// material is what the built-in judge is shown, once a rule has asked.
	material lang.Value
	// verdict is that of the rule whose body is being decided.
	body    *body
	verdict Verdict
}

var idle = sync.Pool{New: func() any { return new(scoring) }}

// begin readies the state for one run.
func (s *Suite) begin(run *transcripts.Run, observations Observations) *scoring {
	j := idle.Get().(*scoring)
	*j = scoring{machine: j.machine.Fresh()}
	if j.observations = observations; observations == nil {
		j.observations = exampleObservations{}
	}
	j.Run, j.Vars, j.Skill, j.Notes = s.Priced(run), s.written.Vars, s.Skill, &j.machine.Notes
	var matched *suitefile.Case
	matched, j.CaseLabel = s.cases.find(run)
	j.setCase(matched)
	j.machine.Root = j
	return j
}

func (j *scoring) setCase(c *suitefile.Case) {
	if j.matched = c; c != nil {
		j.Case = vocabulary.Case{ID: c.ID, Prompt: c.Prompt, ShouldTrigger: c.ShouldTrigger, Tags: c.Tags, Vars: c.Vars}
	}
}

// Score gives a run a verdict from each rule that applies to its case. The rules of other cases cost nothing, and are
// left out. Observations may be nil, and then rules that need one are unknown.
func (s *Suite) Score(run *transcripts.Run, observations Observations) Judgement {
	j := s.begin(run, observations)
	defer idle.Put(j)
	applying := s.reach.rulesFor(j.Case.ID, j.CaseLabel)
	judgement := Judgement{Status: Skip, Verdicts: make([]Verdict, len(applying)), Rules: applying, CaseLabel: j.CaseLabel}
	if j.matched != nil {
		judgement.Case = new(j.matched.CaseInfo)
	}
	if run.Damaged {
		judgement.Status = Unknown
	}
	for i, index := range applying {
		rule := s.rules[index]
		judgement.Verdicts[i] = j.score(rule.Name, rule.bodyFor(j.Case.ID))
		if rule.Gates() {
			judgement.Status = Worst(judgement.Status, judgement.Verdicts[i].Status)
		}
	}
	judgement.Resolved, judgement.Bug = j.machine.Resolved, j.machine.Bug
	slices.Sort(judgement.Resolved)
	return judgement
}

// score gives the run the verdict of one rule. The body is nil where the run's case switches the rule off.
func (j *scoring) score(name string, b *body) Verdict {
	j.body, j.verdict, j.Item = b, Verdict{Rule: name, Status: Skip}, nil
	if b == nil {
		return j.verdict
	}
	j.machine.Begin()
	// A grade that was read stands, whatever happened to the rest of the recording.
	stands := false
	applies := j.holds(b.guard) && (b.whenPerItem || j.holds(b.when))
	switch {
	case !applies:
	case b.question != "":
		j.askJudge()
	case b.check == nil:
		j.replay()
		stands = j.verdict.Status == Pass
	case b.each != EachRun:
		j.checkItems()
	case j.holds(b.check):
		j.verdict.Status = Pass
	}
	if j.Run.Damaged && !stands {
		j.undecided("part of the recording is damaged")
	}
	j.verdict.Absent = j.machine.Absent
	if len(j.machine.Observed) > 0 {
		j.verdict.Observed = digest(shortHash, j.machine.Observed...)
	}
	return j.verdict
}

func (j *scoring) checkItems() {
	items := j.Items(string(j.body.each))
	if unknown, ok := items.(*lang.Unknown); ok {
		j.undecided(unknown.Why)
		items = unknown.Seen // An item that a partial recording shows can still fail the rule.
	}
	list, _ := items.([]lang.Value)
	for _, item := range list {
		j.Item, j.machine.Clue = item.(lang.Record), lang.Clue{}
		if applies := !j.body.whenPerItem || j.holds(j.body.when); applies && j.holds(j.body.check) {
			j.verdict.Status = Worst(j.verdict.Status, Pass)
		}
	}
}

// holds evaluates a check or a condition, of which there may be none. Unknown and a value of the wrong type go into the
// verdict. False and nil fail a check, and only keep a condition from applying.
func (j *scoring) holds(program *lang.Program) bool {
	if program == nil {
		return true
	}
	value := lang.Truth(j.machine.Run(program))
	absent, _ := value.(*lang.Absent)
	truth, _ := value.(bool)
	switch unknown, isUnknown := value.(*lang.Unknown); {
	case truth:
		return true
	case isUnknown:
		j.undecided(unknown.Why)
	case program == j.body.check, absent != nil && absent.Wrong:
		j.fail(program, absent)
	}
	return false
}
