package lang

import (
	"slices"

	"github.com/rescore/rescore/transcripts"
)

// Clue is a place in a recording that a finding can point at, with the texts there that matter.
type Clue struct {
	Position transcripts.Position
	Turn     int
	Texts    []string
	// Key is the last key that was found in the data parsed from the last of the texts.
	Key string
	// Call and File are the call or the file that the clue is about, if any.
	Call *transcripts.Call
	File *transcripts.File
	// OfItem is set for the clue of an item as a whole, whose text the check may never have read.
	OfItem bool
}

// Notes are what evaluation met on its way.
type Notes struct {
	// Absent are paths into the user's data that were read and not found.
	Absent []string
	// Observed identify the observations that were read.
	Observed []string
	// Clue is the last one met.
	Clue Clue
}

// Observe notes that an observation was read.
func (n *Notes) Observe(identity string) { n.Observed = addOnce(n.Observed, identity) }

func addOnce[T comparable](list []T, items ...T) []T {
	for _, item := range items {
		if !slices.Contains(list, item) {
			list = append(list, item)
		}
	}
	return list
}

// Machine evaluates programs on one run. It is not safe for concurrent use.
type Machine struct {
	// Root gives the names of the language their values.
	Root Record
	// account is that of the rule or the memo that is being computed.
	account
	// Resolved are the paths into the user's data that were read and found.
	Resolved []string
	// Bug describes the first panic, or is empty. The value that it spoiled is unknown.
	Bug string

	// rule counts the calls of Begin, and ruleSteps is all that this rule has paid for.
	rule, ruleSteps int
	memos           map[*Memo]*memoised
	keptSteps       int

	// stack holds the traces and the operands of the running programs, so that a call allocates nothing.
	stack []Value
	// trace has the value of each term of the running program, and lastTrace those of the one that ended last.
	trace, lastTrace []Value
	search           search
}

// account is what one rule or one memo has met and spent.
type account struct {
	Notes
	// dataSteps are for the memory of the data that it parsed. Neither count includes the memos that it recalled.
	steps, dataSteps int
	// exhausted is set once it has asked for more steps than it had, so that the rest of its items stop too.
	exhausted bool
	recalled  []*memoised
}

// Fresh returns a new machine that takes over this one's stack, which spares growing it again.
func (m *Machine) Fresh() Machine { return Machine{stack: m.stack[:0]} }

// Begin starts a rule: no notes, and a full allowance of steps.
func (m *Machine) Begin() {
	m.account, m.ruleSteps = account{}, 0
	if m.rule++; m.keptSteps > maxStepsKept {
		m.memos, m.keptSteps = nil, 0
	}
}

// Run evaluates a program. Hitting a limit gives an *Unknown.
func (m *Machine) Run(program *Program) Value {
	base, outer := len(m.stack), m.trace
	m.stack = append(m.stack, make([]Value, program.slots)...)
	m.trace = m.stack[base:]
	value := m.protect(program.Source, program.root.eval)
	m.stack, m.trace, m.lastTrace = m.stack[:base], outer, m.trace
	return value
}

// Memo is a value that is usually computed once a run.
type Memo struct{ Compute func(*Machine) Value }

type memoised struct {
	value Value
	account
	// paidBy is the number of the last rule that paid for it.
	paidBy int
}

// Recall returns a memo's value. Each rule pays for the memos that it reaches, whether or not an earlier rule computed
// them, so that no verdict depends on which rule ran first.
func (m *Machine) Recall(memo *Memo) Value {
	known := m.memos[memo]
	if known == nil {
		outer := m.account
		m.account = account{}
		known = &memoised{value: memo.Compute(m), paidBy: m.rule}
		known.account, m.account = m.account, outer
	}
	m.payFor(known)
	if m.ruleSteps > maxStepsWithLets {
		return &Unknown{Why: string(tooManyWithLets)} // It is not kept, since another rule may have the steps for it.
	}
	if m.memos == nil {
		m.memos = map[*Memo]*memoised{}
	}
	if m.memos[memo] == nil {
		m.memos[memo] = known
		m.keptSteps += known.steps + known.dataSteps
	}
	m.recalled = addOnce(m.recalled, known)
	m.Absent, m.Observed = addOnce(m.Absent, known.Absent...), addOnce(m.Observed, known.Observed...)
	if known.Clue.Position.Source != "" {
		m.Clue = known.Clue
	}
	return known.value
}

func (m *Machine) payFor(known *memoised) {
	if known.paidBy == m.rule {
		return
	}
	known.paidBy = m.rule
	m.ruleSteps += known.steps + known.dataSteps
	for _, recalled := range known.recalled {
		m.payFor(recalled)
	}
}
