package lang

import (
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/checker"
	"github.com/expr-lang/expr/conf"
	"github.com/expr-lang/expr/parser"

	"github.com/rescore/rescore/internal/lists"
)

// `a < b < c` and `a ?: b` share a node, so a short expression can lower to a great many terms.
const maxTerms = 20_000

// Writing an expression out, for its hash or a finding, is quadratic in its depth.
const maxTermDepth = 300

// term is one lowered part of an expression.
type term struct {
	node ast.Node // as the user wrote it
	code func(*Machine) Value
	text func() string
	typ  Type
	// slot is the term's place in the trace, from which a finding is explained.
	slot     int
	constant bool
	value    Value
	// possible are the values that an item can have, where its list is a constant.
	possible []Value
	// literal is a constant that the reader can see, which no explanation repeats.
	literal  bool
	operands []*term
	// call is set for a term that calls a Function.
	call *call
	// loop is set for a builtin with a predicate. Its value is the *loop that ran.
	loop *term
}

func (t *term) eval(m *Machine) Value {
	if t.constant {
		return t.value
	}
	value := t.code(m)
	m.trace[t.slot] = traceable(value)
	return value
}

// traceable tells a value that is nil from one that was never computed.
func traceable(value Value) Value {
	if value == nil {
		return &Absent{}
	}
	return value
}

// operation computes a term from its operands. The slice is only valid during the call.
type operation func(m *Machine, operands []Value) Value

// lowerer builds a Program.
type lowerer struct {
	*Program
	scope        *Scope
	mistakes     []Mistake
	terms, depth int
	// locals are the variables that `let x = …;` has declared, the innermost last. The trace holds their values.
	locals []*term
	loops  []loopScope
	// guarded holds the paths that are tested for nil.
	guarded map[*ast.MemberNode]bool
	// lastPath is the name that was added to the paths in Uses last.
	lastPath *term
}

func (l *lowerer) lower(node ast.Node) *term {
	l.depth++
	defer func() { l.depth-- }()
	if l.terms++; l.terms > maxTerms || l.depth > maxTermDepth {
		if len(l.mistakes) == 0 {
			l.fail(node, "the expression is too large; split it into lets")
		}
		return l.literal(node, nil)
	}
	switch n := node.(type) {
	case *ast.NilNode:
		return l.literal(n, nil)
	case *ast.BoolNode:
		return l.literal(n, n.Value)
	case *ast.IntegerNode:
		return l.literal(n, n.Value)
	case *ast.FloatNode:
		return l.literal(n, n.Value)
	case *ast.StringNode:
		return l.literal(n, n.Value)
	case *ast.ArrayNode:
		return l.list(n)
	case *ast.MapNode:
		return l.mapping(n)
	case *ast.IdentifierNode:
		return l.name(n)
	case *ast.VariableDeclaratorNode:
		return l.declare(n)
	case *ast.SequenceNode:
		return l.lowerAll(n.Nodes)[len(n.Nodes)-1] // expressions have no effects, so only the last matters
	case *ast.ChainNode:
		return l.lower(n.Node)
	case *ast.MemberNode:
		return l.member(n)
	case *ast.SliceNode:
		return l.slice(n)
	case *ast.UnaryNode:
		return l.unary(n)
	case *ast.BinaryNode:
		return l.binary(n)
	case *ast.ConditionalNode:
		return l.conditional(n)
	case *ast.PointerNode:
		return l.pointer(n)
	case *ast.BuiltinNode:
		return l.builtin(n)
	case *ast.CallNode:
		return l.call(n)
	}
	return l.fail(node, "rules have no values of this kind; use text")
}

func (l *lowerer) lowerAll(nodes []ast.Node) []*term { return lists.Map(nodes, l.lower) }

// fail notes a mistake and returns a term of any type, so that it causes no others.
func (l *lowerer) fail(node ast.Node, format string, args ...any) *term {
	mistake := Mistake{From: node.Location().From, To: node.Location().To, Message: fmt.Sprintf(format, args...)}
	l.mistakes = addOnce(l.mistakes, mistake)
	return l.newTerm(node, TypeAny, nil)
}

func (l *lowerer) constant(node ast.Node, value Value) *term {
	return &term{node: node, text: sync.OnceValue(node.String), typ: typeOf(value), constant: true, value: value}
}

func (l *lowerer) literal(node ast.Node, value Value) *term {
	t := l.constant(node, value)
	t.literal = true
	return t
}

func (l *lowerer) newTerm(node ast.Node, typ Type, code func(*Machine) Value) *term {
	l.slots++
	return &term{node: node, code: code, text: sync.OnceValue(node.String), typ: typ, slot: l.slots - 1}
}

// apply returns a term that calls op on its operands, whatever they come to.
func (l *lowerer) apply(node ast.Node, typ Type, op operation, operands ...*term) *term {
	t := l.newTerm(node, typ, func(m *Machine) Value {
		base := len(m.stack)
		for _, operand := range operands {
			value := operand.eval(m)
			m.stack = append(m.stack, value)
		}
		value := op(m, slices.Clip(m.stack[base:]))
		m.stack = m.stack[:base]
		return value
	})
	t.operands = operands
	return t
}

// pure is apply for an op that depends on its operands alone. On constants it is computed now.
func (l *lowerer) pure(node ast.Node, typ Type, op operation, operands ...*term) *term {
	t := l.apply(node, typ, op, operands...)
	if slices.ContainsFunc(operands, func(t *term) bool { return !t.constant }) {
		return t
	}
	var m Machine
	value := m.protect(l.Source, t.code)
	if m.Bug != "" || !l.scope.Constants.admit(m.steps) {
		return t
	}
	if absent, ok := value.(*Absent); ok && absent.Wrong {
		return l.fail(node, "%s", absent.Reason())
	}
	t.constant, t.value, t.literal = true, value, !slices.ContainsFunc(operands, func(t *term) bool { return !t.literal })
	if typ.kind != kindList {
		t.typ = typeOf(value)
	}
	return t
}

// strict makes op pass on an unknown or absent operand instead of running.
func strict(op operation) operation {
	return func(m *Machine, operands []Value) Value {
		if value := blocker(operands...); value != nil {
			return value
		}
		return op(m, operands)
	}
}

// check asks expr's checker whether one of its operators or builtins takes operands of these types, and what it gives.
// The trial is that operation on a sample of each operand.
func (l *lowerer) check(node ast.Node, name string, trial ast.Node, operands ...*term) (Type, bool) {
	result, err := checker.Check(&parser.Tree{Node: trial}, &conf.Config{ShortCircuit: true})
	if err != nil {
		types := lists.Map(operands, func(t *term) string { return t.typ.String() })
		l.fail(node, "%s cannot take %s%s", name, joinAnd(types), typeHint(name, operands))
		return TypeAny, false
	}
	return fromGo(result), true
}

// sample stands for the term's type before expr's checker.
func (t *term) sample() ast.Node {
	if t.typ.kind == kindAny {
		return &ast.IdentifierNode{Value: "anything"}
	}
	samples := [...]Value{nil, true, 1, "", []Value{}, map[string]Value{}, map[string]Value{}, time.Time{}, time.Duration(0)}
	return &ast.ConstantNode{Value: samples[t.typ.kind]}
}

func typeHint(name string, operands []*term) string {
	setElsewhere := slices.IndexFunc(operands, func(t *term) bool { return t.constant && !t.literal && t.typ.kind == kindText })
	switch {
	case len(operands) == 0:
	case name == "contains" && operands[0].typ.kind == kindList:
		return "; to look in a list, write: item in list"
	case name == "in" && operands[1].typ.kind == kindText:
		return "; to look in text, write: text contains part"
	case name == "not" || name == "!":
		return "; it binds tighter than a comparison, so write: not (a == b)"
	case setElsewhere >= 0:
		return fmt.Sprintf("; %s is %s", operands[setElsewhere].text(), describe(operands[setElsewhere].value))
	}
	return ""
}
