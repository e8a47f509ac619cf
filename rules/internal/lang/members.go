package lang

import (
	"strings"
	"sync"

	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/vm/runtime"

	"github.com/rescore/rescore/internal/suggest"
	"github.com/rescore/rescore/internal/wording"
)

func (l *lowerer) member(n *ast.MemberNode) *term {
	base, key := l.lower(n.Node), l.lower(n.Property)
	name, byName := key.value.(string)
	path := sync.OnceValue(n.String)
	if n.Optional {
		l.Uses.Sought[topicOptional] = append(l.Uses.Sought[topicOptional], path())
	}
	if root, ok := n.Node.(*ast.IdentifierNode); ok && root.Value == "vars" && base.constant && key.literal && byName {
		return l.variable(n, base, name)
	}
	typ := TypeAny
	switch base.typ.kind {
	case kindRecord:
		if byName {
			return l.field(n, base, name)
		}
	case kindList:
		if !key.typ.MayBe(TypeNumber) {
			return l.fail(n, "%s is %s, which has no fields; use map(%[1]s, .%[3]s), or an index as in %[1]s[0]", base.text(), base.typ, name)
		}
		typ = base.typ.item()
	case kindAny, kindMapping:
	default:
		return l.fail(n, "%s is %s, which has no fields or items", base.text(), base.typ)
	}
	return l.pure(n, typ, func(m *Machine, operands []Value) Value {
		if n.Optional && testsAsNil(operands[0]) {
			return named(excused(operands[0]), path)
		}
		operands = withinStart(operands, false)
		if value := blocker(operands...); value != nil {
			return named(value, path)
		}
		value, found := element(operands[0], operands[1])
		switch {
		case !found:
			if byName {
				m.Absent = addOnce(m.Absent, path())
			}
			absent := missing(base.text(), operands[0], operands[1])
			if absent.Path = path(); n.Optional {
				return excused(absent)
			}
			return absent
		case byName:
			m.Resolved, m.Clue.Key = addOnce(m.Resolved, path()), name
		}
		return named(value, path)
	}, base, key)
}

// variable lowers vars.name. One that does not exist is a mistake, unless the rule tests for it.
func (l *lowerer) variable(n *ast.MemberNode, base *term, name string) *term {
	l.extendPath(base, name)
	vars, _ := base.value.(map[string]Value)
	value, found := vars[name]
	if !found && !l.guarded[n] && !n.Optional {
		return l.fail(n, "vars has no %s; %s", name, suggest.Choices(name, sortedKeys(vars)))
	}
	return l.constant(n, named(value, n.String))
}

// extendPath notes that only one field is read of a name of the language.
func (l *lowerer) extendPath(base *term, field string) {
	if base == l.lastPath {
		l.Uses.Paths[len(l.Uses.Paths)-1] += "." + field
	}
}

func (l *lowerer) field(n *ast.MemberNode, base *term, name string) *term {
	shape := base.typ.shape
	index := shape.index(name)
	if index < 0 {
		return l.fail(n, "%s has no field %s; %s", base.typ, name, suggest.Choices(name, shape.names()))
	}
	l.extendPath(base, name)
	path := sync.OnceValue(n.String)
	unset := sync.OnceValue(func() Value { return named(nil, path) }) // Most calls have no command, and none should allocate for that.
	return l.newTerm(n, shape.Fields[index].Type, func(m *Machine) Value {
		value := base.eval(m)
		if record, ok := value.(Record); ok {
			value = record.Field(index)
		}
		if value == nil {
			return unset()
		}
		return named(value, path)
	})
}

// element looks a key or an index up in any value. A negative index counts from the end.
func element(container, key Value) (Value, bool) {
	switch c := asData(container).(type) {
	case map[string]Value:
		value, found := c[keyText(key)]
		return value, found
	case []Value:
		index, ok := wholeNumber(key)
		if index < 0 {
			index += len(c)
		}
		if ok && 0 <= index && index < len(c) {
			return c[index], true
		}
	case Record:
		if index := c.Shape().index(keyText(key)); index >= 0 {
			return c.Field(index), true
		}
	}
	return nil, false
}

// keyText is a key as mappings hold it: their keys are always text.
func keyText(key Value) string {
	if text, ok := key.(string); ok {
		return text
	}
	return Show(key)
}

// missing is the value of a key or an index that a container lacks.
func missing(path string, container, key Value) *Absent {
	const mostKeys = 12
	switch c := container.(type) {
	case *row:
		return &Absent{Why: "the table has no column " + Show(keyText(key)) + ", only " + c.columns, Wrong: true, column: true}
	case map[string]Value:
		absent := Nothing("%s has no %s", path, wording.Clip(keyText(key), shownBytes))
		if 0 < len(c) && len(c) <= mostKeys {
			absent.Why += ", only " + wording.Clip(strings.Join(sortedKeys(c), ", "), shownBytes)
		}
		return absent
	case []Value:
		return Nothing("%s is a list of %d", path, len(c))
	}
	return Nothing("%s is %s", path, describe(container))
}

// excused makes plain nil of a missing column, as `?.` asks.
func excused(value Value) Value {
	if absent, ok := value.(*Absent); ok && absent.column {
		return &Absent{Path: absent.Path, Why: absent.Why}
	}
	return value
}

// slice counts characters where expr counts bytes, so that it agrees with len and never cuts a character in two.
func (l *lowerer) slice(n *ast.SliceNode) *term {
	const end = 1 << 30
	base, from, to := l.lower(n.Node), l.literal(n, 0), l.literal(n, end)
	if n.From != nil {
		from = l.lower(n.From)
	}
	if n.To != nil {
		to = l.lower(n.To)
	}
	l.check(n, "a slice", &ast.SliceNode{Node: base.sample(), From: from.sample(), To: to.sample()}, base, from, to)
	cut := strict(func(m *Machine, operands []Value) Value {
		return attempt("a slice", operands, func() (any, error) {
			text, ok := operands[0].(string)
			if !ok {
				return runtime.Slice(operands[0], operands[1], operands[2]), nil
			}
			m.spendOn(text, bytesMade)
			return string(runtime.Slice([]rune(text), operands[1], operands[2]).([]rune)), nil
		})
	})
	return l.pure(n, base.typ, func(m *Machine, operands []Value) Value { return cut(m, withinStart(operands, true)) }, base, from, to)
}

func (l *lowerer) list(n *ast.ArrayNode) *term {
	items, typ := l.lowerAll(n.Nodes), TypeAny
	for i, item := range items {
		if i == 0 {
			typ = item.typ
		}
		typ = either(typ, item.typ)
	}
	return l.pure(n, TypeList(typ), collect, items...)
}

// collect copies values into a list, which holds plain nils and nothing in doubt.
func collect(m *Machine, values []Value) Value {
	m.Spend(len(values))
	if value := blocker(values...); isDoubt(value) {
		return value
	}
	list := make([]Value, len(values))
	for i, value := range values {
		if !IsNil(value) {
			list[i] = value
		}
	}
	return list
}

func (l *lowerer) mapping(n *ast.MapNode) *term {
	var parts []*term
	for _, node := range n.Pairs {
		pair := node.(*ast.PairNode)
		parts = append(parts, l.lower(pair.Key), l.lower(pair.Value))
	}
	return l.pure(n, TypeMapping, func(m *Machine, operands []Value) Value {
		m.Spend(StepsForMapping)
		collected := collect(m, operands)
		list, ok := collected.([]Value)
		if !ok {
			return collected
		}
		mapping := make(map[string]Value, len(list)/2)
		for i := 0; i < len(list); i += 2 {
			mapping[keyText(list[i])] = list[i+1]
		}
		return mapping
	}, parts...)
}
