package lang

import (
	"github.com/expr-lang/expr/ast"
)

// Truth returns true, false, or what keeps a value from being either.
func Truth(value Value) Value {
	if _, ok := value.(bool); ok {
		return value
	}
	if blocked := blocker(value); blocked != nil {
		return blocked
	}
	return Wrong("%s is neither true nor false; to test that it is there, write != nil", describe(value))
}

// connective lowers `or`, which true decides, and `and`, which false decides, even beside an absent or unknown operand.
func (l *lowerer) connective(n *ast.BinaryNode, decisive bool) *term {
	left, right := l.lower(n.Left), l.lower(n.Right)
	l.checkBinary(n, left, right)
	t := l.newTerm(n, TypeBool, func(m *Machine) Value {
		a := Truth(left.eval(m))
		if truth, ok := a.(bool); ok && truth == decisive {
			return a
		}
		b := Truth(right.eval(m))
		if value := blocker(a, b); value != nil && b != decisive {
			return value
		}
		return b
	})
	t.operands = []*term{left, right}
	return t
}

// guard marks an operand as tested for nil, and returns it. The test excuses a var that is not set only where it is of
// that var: in `file(vars.x) == nil` it would hide a misspelt name.
func (l *lowerer) guard(node ast.Node) ast.Node {
	switch n := node.(type) {
	case *ast.MemberNode:
		l.guarded[n] = true
		l.guard(n.Node)
	case *ast.ChainNode:
		l.guard(n.Node)
	case *ast.BinaryNode:
		if n.Operator == "??" {
			l.guard(n.Right)
		}
	}
	return node
}

func (l *lowerer) coalesce(n *ast.BinaryNode) *term {
	left, right := l.lower(l.guard(n.Left)), l.lower(n.Right)
	switch {
	case left.constant && testsAsNil(left.value):
		return right
	case left.constant:
		return left
	}
	return l.newTerm(n, either(left.typ, right.typ), func(m *Machine) Value {
		first := left.eval(m)
		if !testsAsNil(first) {
			return first
		}
		second := right.eval(m)
		a, leftAbsent := first.(*Absent)
		b, rightAbsent := second.(*Absent)
		if leftAbsent && rightAbsent && !b.Wrong && a.Why != "" && b.Why != "" && len(a.Why) < 4*shownBytes {
			return Nothing("%s, and %s", a.Why, b.Why)
		}
		return second
	})
}

// nilTest lowers `x == nil` and `x != nil`.
func (l *lowerer) nilTest(n *ast.BinaryNode, operand ast.Node) *term {
	if _, isPath := operand.(*ast.MemberNode); isPath {
		l.Uses.Sought[topicOptional] = append(l.Uses.Sought[topicOptional], operand.String())
	}
	return l.pure(n, TypeBool, func(_ *Machine, operands []Value) Value {
		isNil := testsAsNil(operands[0])
		if _, seen := asPartial(operands[0]); isDoubt(operands[0]) && !seen && !isNil {
			return operands[0]
		}
		return isNil == (n.Operator == "==")
	}, l.lower(l.guard(operand)))
}

func (l *lowerer) conditional(n *ast.ConditionalNode) *term {
	condition, yes, no := l.lower(n.Cond), l.lower(n.Exp1), l.lower(n.Exp2)
	if !condition.typ.MayBe(TypeBool) {
		l.fail(n.Cond, "a condition must be true or false, and this is %s", condition.typ)
	}
	t := l.newTerm(n, either(yes.typ, no.typ), func(m *Machine) Value {
		switch value := Truth(condition.eval(m)); value {
		case true:
			return yes.eval(m)
		case false:
			return no.eval(m)
		default:
			return value
		}
	})
	t.operands = []*term{condition, yes, no}
	return t
}
