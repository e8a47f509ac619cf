// Package learn writes a rule for each assertion that a model has graded, or that a file of cases lists. The user's
// model proposes the checks, and this package keeps those that hold up.
//
// Start with [Read], which gathers each case's current assertions (gather.go). [Plan.Ask] puts a question about each
// case to the model (question.md, ask.go, reply.go). [Plan.Write] tries what was proposed (trial.go), or what follows
// exactly from the wording (exact.go), and adds the rules that the suite lacks (update.go) to its text (write.go, insert.go).
package learn

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/rescore/rescore/cmd/rescore/internal/record"
	"github.com/rescore/rescore/engine"
	"github.com/rescore/rescore/internal/lists"
	"github.com/rescore/rescore/internal/secrets"
	"github.com/rescore/rescore/rules"
	"github.com/rescore/rescore/transcripts"
)

// Options say what to learn from, and which suite to add to.
type Options struct {
	// Reading selects the runs. One of its paths may be an evals.json or a promptfoo configuration. With none, the suite's
	// runs are read, or the working folder if it has neither runs nor cases.
	Reading engine.Options
	Layout  string
	// Path is the suite's file, and Text what it holds so far.
	Path, Text string
}

// Plan is what there is to learn.
type Plan struct {
	// Runs counts those that were read, and Graded says whether any has a grade.
	Runs     int
	Graded   bool
	Problems []transcripts.Problem
	// Notes say what was left out, and why.
	Notes []string
	// Retired describes the suite's rules whose assertions are gone.
	Retired []string
	// Replaying names those of the others that only replay a grade.
	Replaying []string

	path, text string
	reveal     bool
	suite      *rules.Suite
	// names counts the uses of each name of a rule.
	names map[string]int
	tasks []*task
	// byLabel finds the tasks by all that a rule may know them by.
	byLabel map[string][]*task
	arms    []string
	blinder blinder
}

// task is one case.
type task struct {
	// name is what a rule lists under `cases`.
	name string
	// prompt is the one that the case lists, if any.
	prompt string
	// runs are those that were graded or reviewed, and a few others, from the earliest iteration to the latest.
	runs       []*transcripts.Run
	assertions []*assertion
}

// assertion is a sentence of one case: what a grader decides, or a reviewer's complaint.
type assertion struct {
	task *task
	text string
	// also are the other words in which some runs were graded on it.
	also      []string
	complaint bool
	// everyCase is set where it holds for cases that are yet to be written too.
	everyCase bool
	// settled is set where no model need be asked.
	settled  bool
	proposal proposal
}

// proposal is a way to decide an assertion. With neither a check nor a judge, the rule replays its grade.
type proposal struct {
	check, judge string
	examples     []example
	unsure       bool
	origin       origin
	// rule tells the rules of one reply apart, counting from 1.
	rule int
	// fault says why it cannot be used. It never rests on a grade, so the model may be told.
	fault string
}

type origin int

const (
	fromWording origin = iota
	fromModel
	fromPromptfoo
)

// Read gathers the assertions that the suite has no rule for.
func Read(ctx context.Context, options Options) (*Plan, error) {
	p := &Plan{path: options.Path, text: options.Text, reveal: options.Reading.RevealSecrets, names: map[string]int{}, byLabel: map[string][]*task{}}
	recordings, cases, err := splitPaths(options.Reading.Paths)
	if err != nil {
		return nil, err
	}
	if p.text == "" {
		p.text, cases = start(p.path, recordings, options.Layout), cmp.Or(cases, findEvals(cmp.Or(recordings...)))
	}
	listed, err := p.readCases(cases, options.Layout)
	if err != nil {
		return nil, err
	}
	switch {
	case len(recordings) > 0, record.IsAwaited(p.suite):
		options.Reading.Paths = recordings
	case cases == "" && len(p.suite.Archive.Paths)+len(p.suite.Cases) == 0:
		options.Reading.Paths = []string{"."}
	default:
		options.Reading.Paths = p.suite.Archive.Paths
	}
	if err := p.gather(ctx, options.Reading, listed); err != nil {
		return nil, err
	}
	return p, p.reconcile()
}

// Askable reports whether there is anything to ask a model.
func (p *Plan) Askable() bool {
	return slices.ContainsFunc(p.tasks, func(t *task) bool { return len(t.open()) > 0 })
}

// Records reports whether the suite is one that `rescore record` makes runs for.
func (p *Plan) Records() bool { return p.suite.SkillPath != "" }

func (t *task) add(a *assertion) { a.task, t.assertions = t, append(t.assertions, a) }

func (t *task) open() []*assertion {
	return lists.Without(t.assertions, func(a *assertion) bool { return a.settled })
}

func (p *Plan) note(format string, args ...any) {
	if note := fmt.Sprintf(format, args...); !slices.Contains(p.Notes, note) {
		p.Notes = append(p.Notes, note)
	}
}

// masked hides the credentials in a text that names something, in the way that [rules.FindGrade] sees through.
func (p *Plan) masked(text string) string { return secrets.For(nil, p.reveal).MaskName(text) }
