package lang

import (
	"slices"
	"testing"
)

// Steps pay for memory, so the steps of the lets that a machine holds bound the memory of a run.
func TestARunHoldsABoundedAmountHoweverManyLetsItHas(t *testing.T) {
	var m Machine
	for range 50 {
		m.Begin()
		m.Recall(&Memo{Compute: func(m *Machine) Value {
			m.Spend(MaxSteps / 3)
			return "large"
		}})
		held := 0
		for _, let := range m.memos {
			held += let.steps
		}
		if held == 0 || held > maxStepsKept+maxStepsWithLets {
			t.Fatalf("the machine holds lets of %d steps", held)
		}
	}
}

func TestParsedDataCountsTowardsTheTotalOfARule(t *testing.T) {
	rows := slices.Repeat([]Value{map[string]Value{"a": 1}}, 400_000)
	parse := &Function{Name: "parse", Result: TypeBool, Call: func(m *Machine, _ []Value) Value {
		m.PayForData(rows)
		return true
	}}
	program, _ := Compile("parse()", &Scope{Root: &Shape{}, Functions: []*Function{parse}})
	var m Machine
	for i, fits := range []bool{true, true, false} {
		if got := m.Recall(&Memo{Compute: func(m *Machine) Value { return m.Run(program) }}); (got == true) != fits {
			t.Errorf("let %d is %v", i+1, got)
		}
	}
}

func TestASuiteHoldsABoundedAmountOfConstants(t *testing.T) {
	scope := &Scope{Root: &Shape{}, Constants: &ConstantBudget{}}
	for i, held := range []bool{true, true, false} {
		program, _ := Compile("len(1..2000000)", scope)
		if got := new(Machine).Run(program); got != 2_000_000 || program.root.constant != held {
			t.Errorf("expression %d is %v, and constant is %v", i+1, got, program.root.constant)
		}
	}
}
