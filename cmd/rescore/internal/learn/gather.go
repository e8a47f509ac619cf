package learn

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/rescore/rescore/cmd/rescore/internal/learn/promptfoo"
	"github.com/rescore/rescore/engine"
	"github.com/rescore/rescore/internal/gradenames"
	"github.com/rescore/rescore/internal/iterations"
	"github.com/rescore/rescore/internal/lists"
	"github.com/rescore/rescore/internal/wording"
	"github.com/rescore/rescore/rules"
	"github.com/rescore/rescore/transcripts"
)

// found is a run, with its label and the id of the suite's case that it matched, if any.
type found struct {
	run       *transcripts.Run
	label, id string
}

// gather makes a task of each case that has runs, or that is listed.
func (p *Plan) gather(ctx context.Context, reading engine.Options, listed map[string][]*assertion) error {
	runs, err := p.readRuns(ctx, reading)
	if err != nil {
		return err
	}
	byName, names := map[string]*task{}, p.caseNames(runs)
	taskFor := func(name string, labels ...string) *task {
		if byName[name] == nil {
			byName[name] = &task{name: name}
			p.tasks = append(p.tasks, byName[name])
		}
		for _, label := range append(labels, name) {
			if !slices.Contains(p.byLabel[label], byName[name]) && label != "" {
				p.byLabel[label] = append(p.byLabel[label], byName[name])
			}
		}
		return byName[name]
	}
	for _, r := range runs {
		t := taskFor(cmp.Or(names[r.id], r.label), r.label, r.id)
		t.runs = append(t.runs, r.run)
	}
	slices.SortFunc(p.tasks, func(a, b *task) int { return transcripts.CompareNames(a.name, b.name) })
	for _, t := range p.tasks {
		p.addGraded(t)
	}
	for _, c := range p.suite.Cases {
		if names[c.ID] != "" {
			t := taskFor(names[c.ID], c.ID)
			t.prompt = c.Prompt
			p.addListed(t, listed[c.ID])
		}
	}
	if defaults := listed[""]; defaults != nil && len(runs) == 0 { // promptfoo's, where it has no tests
		p.addListed(taskFor(""), defaults)
	}
	p.Graded = slices.ContainsFunc(runs, func(r found) bool { return isGraded(r.run) })
	for _, t := range p.tasks {
		// Beside graded runs, one with only a score would otherwise drop out of the pass rates.
		if p.Graded && slices.ContainsFunc(t.runs, func(run *transcripts.Run) bool { return run.Score.Known && !isGraded(run) }) {
			t.add(&assertion{text: gradenames.FullScore, settled: true, proposal: proposal{fault: "some runs have only a score"}})
		}
		t.addComplaints()
	}
	return nil
}

func (p *Plan) readRuns(ctx context.Context, reading engine.Options) (runs []found, err error) {
	const mostUnassessed = 8 // of one case: they only show what its output is like
	if len(reading.Paths) == 0 {
		return nil, nil
	}
	unassessed := map[string]int{}
	summary, err := engine.Walk(ctx, p.suite, reading, func(recording *transcripts.Run) found {
		slim, matched := *recording, p.suite.Score(recording, nil)
		if slim.Format != promptfoo.Format {
			slim.Record = transcripts.Text{}
		}
		r := found{run: slim.Clone(), label: norm.NFC.String(strings.Clone(matched.CaseLabel))}
		if matched.Case != nil {
			if r.id = matched.Case.ID; !slim.Prompt.Known {
				r.run.Prompt = transcripts.Known(matched.Case.Prompt)
			}
		}
		return r
	}, func(r found) error {
		if p.Runs++; !slices.Contains(p.arms, r.run.Arm) {
			p.arms = append(p.arms, r.run.Arm)
		}
		if !isGraded(r.run) && !r.run.Feedback.Known {
			if unassessed[r.label]++; unassessed[r.label] > mostUnassessed {
				return nil
			}
		}
		runs = append(runs, r)
		return nil
	})
	p.Problems = summary.Problems
	slices.SortStableFunc(runs, func(a, b found) int { return iterations.Compare(a.run.Iteration, b.run.Iteration) })
	return runs, err
}

func isGraded(run *transcripts.Run) bool { return len(run.Grades.Value) > 0 }

// caseNames gives, by id, the most readable label that finds each of the suite's cases. It is better than a folder's name,
// which may change from one iteration to the next. Where two folders of one iteration match a case, that is not to be trusted.
func (p *Plan) caseNames(runs []found) map[string]string {
	names, uses, folders := map[string]string{}, map[string]int{}, map[[2]string]string{}
	for _, c := range p.suite.Cases {
		uses[c.ID]++
		uses[c.Name]++
	}
	for _, c := range p.suite.Cases {
		names[c.ID] = c.ID
		if c.Name != "" && uses[c.Name] == 1 {
			names[c.ID] = c.Name
		}
	}
	for _, r := range runs {
		place := [2]string{r.run.Iteration, r.id}
		if other, seen := folders[place]; seen && other != r.label {
			delete(names, r.id)
		}
		folders[place] = r.label
	}
	return names
}

// latest returns the runs that are wanted, of the last iteration that has any.
func (t *task) latest(wanted func(*transcripts.Run) bool) []*transcripts.Run {
	runs := lists.Where(t.runs, wanted)
	return lists.Where(runs, func(run *transcripts.Run) bool { return run.Iteration == runs[len(runs)-1].Iteration })
}

func (t *task) find(text string) *assertion {
	key := wording.Key(text)
	if i := slices.IndexFunc(t.assertions, func(a *assertion) bool { return a.text == key }); i >= 0 {
		return t.assertions[i]
	}
	return nil
}

// addGraded adds the assertions of the case's latest gradings. A baseline that was not run again is still compared
// with, so its grades must go on counting, though no check is written for what the case has since dropped.
func (p *Plan) addGraded(t *task) {
	isBaseline := func(run *transcripts.Run) bool { return isGraded(run) && p.suite.Arms.IsBaseline(run.Arm) }
	tested := t.latest(func(run *transcripts.Run) bool { return isGraded(run) && !isBaseline(run) })
	for _, run := range slices.Concat(tested, t.latest(isBaseline)) {
		translations := promptfoo.OfResult(run)
		for i, name := range gradenames.Of(run.Grades.Value) {
			if t.find(name) != nil {
				continue
			}
			a := &assertion{text: name}
			switch translation, isPromptfoo := translations[name]; {
			case len(tested) > 0 && iterations.Compare(run.Iteration, tested[0].Iteration) < 0:
				a.settle(onlyInBaseline)
			case name != wording.Key(run.Grades.Value[i].Text):
				a.settle(ambiguous)
			case isPromptfoo:
				a = p.translated(translation)
			}
			t.add(a)
		}
	}
	for _, a := range t.assertions {
		if t.find(gradenames.Nth(a.text, 2)) != nil {
			a.text = gradenames.Nth(a.text, 1)
			a.settle(ambiguous)
		}
	}
}

const (
	ambiguous      = "its text does not tell it from the run's other grades"
	onlyInBaseline = "it is retired, but a baseline that was not run again is still scored on it"
)

// settle leaves an assertion to its recorded grade.
func (a *assertion) settle(why string) { a.settled, a.proposal = true, proposal{fault: why} }

// addListed adds the assertions that were written since the case was last graded. Where the list and the gradings have
// none in common, the grader reworded them, and a rule needs the grader's words to find its grade.
func (p *Plan) addListed(t *task, listed []*assertion) {
	inCommon := slices.ContainsFunc(listed, func(a *assertion) bool { return t.find(a.text) != nil })
	if slices.ContainsFunc(t.runs, isGraded) && len(listed) > 0 && !inCommon {
		p.note("Where the latest gradings of a case have none of the assertions that it lists, the rules follow the gradings.")
		return
	}
	for _, a := range listed {
		isAnother := a.proposal.check != "" // promptfoo's text leaves out a threshold
		if isNew := isAnother || t.find(a.text) == nil; isNew && !slices.ContainsFunc(t.runs, a.isGradedIn) {
			t.add(a)
		}
	}
}

func (a *assertion) wordings() []string { return append([]string{a.text}, a.also...) }

func (a *assertion) isGradedIn(run *transcripts.Run) bool {
	_, found := rules.FindGrade(run.Grades.Value, a.wordings()...)
	return found
}

// mergeWordings makes one assertion of those that the model gave one rule, since two rules would count it twice.
// Graders do reword an assertion, but two texts that one run was graded on are two assertions.
func (t *task) mergeWordings() {
	var merged []*assertion
	for _, a := range t.assertions {
		at := slices.IndexFunc(merged, func(other *assertion) bool {
			sameRule := a.proposal.rule > 0 && a.proposal.rule == other.proposal.rule && a.proposal.check == other.proposal.check
			return sameRule && t.gradedApart(a, other)
		})
		if at < 0 {
			merged = append(merged, a)
		} else {
			merged[at].also = append(merged[at].also, a.text)
		}
	}
	t.assertions = merged
}

// gradedApart reports whether some run was graded on one of two assertions, and none on both.
func (t *task) gradedApart(a, b *assertion) bool {
	ofA, ofB := lists.Where(t.runs, a.isGradedIn), lists.Where(t.runs, b.isGradedIn)
	return len(ofA)+len(ofB) > 0 && !slices.ContainsFunc(ofA, b.isGradedIn)
}

func (t *task) addComplaints() {
	for _, run := range t.runs {
		if text := wording.Key(run.Feedback.Value); text != "" && t.find(text) == nil {
			t.add(&assertion{text: text, complaint: true})
		}
	}
}
