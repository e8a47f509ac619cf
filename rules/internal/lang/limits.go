package lang

import (
	"cmp"
	"fmt"

	"github.com/rescore/rescore/internal/wording"
)

// Counting steps, not time, keeps results the same everywhere. Steps also pay for the memory that values take.
const (
	// MaxSteps bounds the work of one rule, or one let, on one run.
	MaxSteps = 5_000_000
	// maxStepsWithLets bounds one rule together with all the lets that it reaches.
	maxStepsWithLets = 2 * MaxSteps
	// maxStepsKept bounds the lets that are kept from one rule for the next.
	maxStepsKept = MaxSteps / 2
	// maxDepth bounds the nesting of a value that a rule builds.
	maxDepth = 500

	// StepsForMapping pays for making a mapping. Even a small one takes a few hundred bytes.
	StepsForMapping = 10
	// stepsToPrepare pays for compiling a pattern or a phrase list while a rule runs, beside its length.
	stepsToPrepare = 50
)

// The bytes that one step pays for. Text that is made costs more than text that is read.
const (
	bytesRead    = 256
	bytesMade    = 32
	bytesMatched = 16
)

// limit is the panic that stops a program on purpose, and makes its value unknown.
type limit string

var (
	tooManySteps    = limit(fmt.Sprintf("it took more than %d steps; simplify it, or move a repeated part into a let", MaxSteps))
	tooManyWithLets = limit(fmt.Sprintf("with the lets that it uses, it took more than %d steps; make them smaller", maxStepsWithLets))
	tooDeep         = limit(fmt.Sprintf("a value is nested more than %d deep", maxDepth))
)

// protect runs code, whose value is unknown if it reaches a limit or panics.
func (m *Machine) protect(source string, code func(*Machine) Value) (value Value) {
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case limit:
			value = &Unknown{Why: string(cause)}
		default:
			source = wording.Clip(wording.OneLine(source), shownBytes)
			bug := fmt.Sprintf("rescore itself failed while evaluating %s (%v); please report this as a bug", source, cause)
			value, m.Bug = &Unknown{Why: bug}, cmp.Or(m.Bug, bug)
		}
	}()
	return code(m)
}

// Spend counts steps, and past the limit stops the program that is running. Only a Function may call it.
func (m *Machine) Spend(steps int) {
	if left := MaxSteps - m.steps; steps > left {
		steps, m.exhausted = left, true
	}
	m.steps += steps
	m.ruleSteps += steps
	if m.exhausted {
		panic(tooManySteps)
	}
	if m.ruleSteps > maxStepsWithLets {
		panic(tooManyWithLets)
	}
}

// spendOn counts the work of looking through a value once, without going into its elements.
func (m *Machine) spendOn(value Value, bytesPerStep int) {
	switch v := asData(value).(type) {
	case string:
		m.Spend(len(v) / bytesPerStep)
	case []Value:
		m.Spend(len(v))
	case map[string]Value:
		m.Spend(len(v))
	}
}

// PayForData counts the memory of parsed data, which can be fifty times that of its text. It counts only towards the
// rule's total, since the reading was paid for already. Only a Function may call it.
func (m *Machine) PayForData(data Value) {
	steps := stepsToHold(data)
	m.dataSteps += steps
	m.ruleSteps += steps
	m.Spend(0)
}

func stepsToHold(data Value) int {
	steps := 1
	switch v := asData(data).(type) {
	case []Value:
		for _, item := range v {
			steps += stepsToHold(item)
		}
	case map[string]Value:
		steps = StepsForMapping
		for _, item := range v {
			steps += stepsToHold(item)
		}
	}
	return steps
}

// ConstantBudget bounds the large values that are computed when a suite is loaded, and then held as long as the suite.
// Past it, they are computed for each run, within the limits of a run.
type ConstantBudget struct{ steps int }

func (b *ConstantBudget) admit(steps int) bool {
	const small = 1000
	if steps <= small {
		return true
	}
	b.steps += steps
	return b.steps <= MaxSteps
}
