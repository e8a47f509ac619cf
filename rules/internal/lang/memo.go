package lang

import (
	"fmt"
	"slices"
)

// Steps pay for the memory that values take, so these two limits bound the memory of a whole run.
const (
	// maxStepsWithLets bounds one rule together with all the lets that it reaches.
	maxStepsWithLets = 2 * MaxSteps
	// maxStepsKept bounds the lets that are kept from one rule for the next.
	maxStepsKept = MaxSteps / 2
)

var errStepsWithLets = fmt.Errorf("with the lets that it uses, it took more than %d steps; make them smaller", maxStepsWithLets)

// Memo is a value that is usually computed once a run.
type Memo struct{ Compute func(*Machine) Value }

type memoised struct {
	value Value
	notes Notes
	// steps leaves out those of the memos that it recalled.
	steps    int
	recalled []*memoised
	// paidBy is the number of the last rule that paid for it.
	paidBy int
}

// Recall returns a memo's value. Each rule pays for the memos that it reaches, whether or not an earlier rule computed
// them, so that no verdict depends on which rule ran first.
func (m *Machine) Recall(memo *Memo) Value {
	known := m.memos[memo]
	if known == nil {
		known = m.compute(memo)
	}
	m.payFor(known)
	if m.steps+m.otherSteps > maxStepsWithLets {
		return &Unknown{Why: errStepsWithLets.Error()}
	}
	if m.computing != nil && !slices.Contains(m.computing.recalled, known) {
		m.computing.recalled = append(m.computing.recalled, known)
	}
	m.add(&known.notes)
	return known.value
}

func (m *Machine) compute(memo *Memo) *memoised {
	known := &memoised{}
	notes, steps, outer := m.Notes, m.steps, m.computing
	m.Notes, m.steps, m.otherSteps, m.computing = Notes{}, 0, m.otherSteps+steps, known
	known.value = memo.Compute(m)
	known.notes, known.steps = m.Notes, min(m.steps, MaxSteps)
	stoppedForRule := known.steps+m.otherSteps > maxStepsWithLets
	m.Notes, m.steps, m.otherSteps, m.computing = notes, steps, m.otherSteps-steps, outer
	// A memo that was stopped by this rule's total may still be computed for another rule.
	if !stoppedForRule {
		if m.memos == nil {
			m.memos = map[*Memo]*memoised{}
		}
		m.memos[memo] = known
		m.keptSteps += known.steps
	}
	return known
}

func (m *Machine) payFor(known *memoised) {
	if known.paidBy == m.rule+1 {
		return
	}
	known.paidBy = m.rule + 1
	m.otherSteps += known.steps
	for _, recalled := range known.recalled {
		m.payFor(recalled)
	}
}

func (m *Machine) forgetMemos() {
	clear(m.memos)
	m.keptSteps = 0
}
