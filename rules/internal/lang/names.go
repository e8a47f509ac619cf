package lang

import (
	"slices"
	"strings"

	"github.com/expr-lang/expr/ast"

	"github.com/rescore/rescore/internal/lists"
	"github.com/rescore/rescore/internal/suggest"
)

func (l *lowerer) declare(n *ast.VariableDeclaratorNode) *term {
	value := l.lower(n.Value)
	variable := l.newTerm(n, value.typ, nil)
	l.locals = append(l.locals, variable)
	inner := l.lower(n.Expr)
	l.locals = l.locals[:len(l.locals)-1]
	body := *inner
	body.code = func(m *Machine) Value {
		m.trace[variable.slot] = value.eval(m)
		return inner.code(m)
	}
	return &body
}

func (l *lowerer) name(n *ast.IdentifierNode) *term {
	for _, local := range slices.Backward(l.locals) {
		if local.node.(*ast.VariableDeclaratorNode).Name == n.Value {
			return l.newTerm(n, local.typ, func(m *Machine) Value { return m.trace[local.slot] })
		}
	}
	index := l.scope.Root.index(n.Value)
	switch let := l.scope.Let(n.Value); {
	case let != nil:
		return l.let(n, let)
	case n.Value == "$env":
		l.Uses.Paths = slices.Concat(l.Uses.Paths, []string{n.Value}, l.scope.Root.names())
		return l.newTerm(n, l.scope.Root.Type(), func(m *Machine) Value { return m.Root })
	case index < 0:
		return l.unknownName(n)
	}
	field := l.scope.Root.Fields[index]
	if !l.visible(field) {
		return l.fail(n, "%s exists only in the when and check of a rule with `each: %s`", n.Value, field.Each[0])
	}
	l.Uses.Paths = append(l.Uses.Paths, n.Value)
	if n.Value == "vars" {
		l.lastPath = l.constant(n, l.scope.Vars)
	} else {
		l.lastPath = l.newTerm(n, field.Type, func(m *Machine) Value { return named(m.Root.Field(index), n.String) })
	}
	return l.lastPath
}

func (l *lowerer) visible(field Field) bool {
	return len(field.Each) == 0 || l.scope.Each == AnyScope || slices.Contains(field.Each, l.scope.Each)
}

func (l *lowerer) let(n *ast.IdentifierNode, let *Let) *term {
	l.Uses.Lets = append(l.Uses.Lets, let)
	typ := TypeAny
	if let.Program != nil {
		if root := let.Program.root; root.constant {
			return l.constant(n, root.value)
		}
		typ = let.Program.Type
	}
	return l.newTerm(n, typ, func(m *Machine) Value { return named(m.Recall(&let.Memo), n.String) })
}

// named gives nil the path by which the rule reached it, keeping the first reason for it.
func named(value Value, path func() string) Value {
	switch v := value.(type) {
	case nil:
		return &Absent{Path: path()}
	case *Absent:
		if !v.Wrong {
			return &Absent{Path: path(), Why: v.Why}
		}
	}
	return value
}

func (l *lowerer) unknownName(n *ast.IdentifierNode) *term {
	var item Type
	if len(l.loops) > 0 {
		item = l.loops[len(l.loops)-1].list.typ.item()
	}
	_, isVar := l.scope.Vars[n.Value]
	switch lower := strings.ToLower(n.Value); {
	case item.shape != nil && item.shape.index(n.Value) >= 0:
		return l.fail(n, "unknown name %s; for the item's field, write .%s", n.Value, n.Value)
	case isVar:
		return l.fail(n, "unknown name %s; did you mean vars.%s?", n.Value, n.Value)
	case l.function(n.Value) != nil:
		return l.fail(n, "%s is a function; call it, as in %s", n.Value, l.function(n.Value).Signature())
	case lower == "true" || lower == "false":
		return l.fail(n, "unknown name %s; write %s", n.Value, lower)
	case lower == "null" || lower == "none":
		return l.fail(n, "unknown name %s; write nil", n.Value)
	}
	visible := Shape{Fields: lists.Where(l.scope.Root.Fields, l.visible)}
	names := addOnce(slices.Clone(l.scope.LetNames), visible.names()...)
	return l.fail(n, "unknown name %s; %s", n.Value, suggest.Choices(n.Value, names))
}
