package lang

import (
	"strings"
	"testing"
)

func TestAPanicIsABugEvenWhereAnotherOperandDecides(t *testing.T) {
	broken := &Function{Name: "broken", Result: TypeBool, Call: func(_ *Machine, args []Value) Value { return args[3] }}
	program, mistakes := Compile("broken() or true", &Scope{Root: &Shape{}, Constants: &ConstantBudget{}, Functions: []*Function{broken}})
	if len(mistakes) > 0 {
		t.Fatal(mistakes)
	}
	var m Machine
	if _, unknown := m.Run(program).(*Unknown); !unknown || !strings.Contains(m.Bug, "index out of range") {
		t.Errorf("the bug is %q", m.Bug)
	}
}
