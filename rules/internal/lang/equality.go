package lang

import (
	"maps"
	"slices"

	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/vm/runtime"
	"github.com/rescore/rescore/internal/suggest"
)

// checkChoices refuses a comparison that can never hold, such as .kind == "shel". Where the choices are open, it notes the name.
func (l *lowerer) checkChoices(typ Type, other *term) {
	l.seek(typ.topic, other, asWritten)
	for _, value := range itemsOrSelf(other.value) {
		if text, ok := value.(string); ok && typ.choices != nil && !slices.Contains(typ.choices, text) {
			l.fail(other.node, "this is never %q; %s", text, suggest.Choices(text, typ.choices))
		}
	}
}

// equality is nil for values of different types, so that "10%" != 0.1 is no pass.
func equality(want bool) operation {
	return func(m *Machine, operands []Value) Value {
		a, b := operands[0], operands[1]
		if !sameKind(a, b) {
			if wrong := lookAlike(a, b); wrong != nil {
				return wrong
			}
			return Nothing("%s cannot be compared with %s", describe(a), describe(b))
		}
		same := m.equal(a, b)
		if decided, ok := same.(bool); ok {
			return decided == want
		}
		return same
	}
}

// lookAlike is wrong for a number and the same digits as text, such as ticker 600519, which YAML reads either way.
// Were it nil, none(tickers, # == "600519") would hold of that very ticker.
func lookAlike(a, b Value) *Absent {
	if _, swapped := b.(string); swapped {
		a, b = b, a
	}
	text, _ := a.(string)
	if _, isNumber := Number(b); !isNumber || text == "" || text[0] > '9' || text != Show(b) {
		return nil
	}
	return Wrong("%s cannot be compared with %s; make both text with string()", describe(a), describe(b))
}

func sameKind(a, b Value) bool {
	x, y := kindOf(a), kindOf(b)
	mappingAndRecord := min(x, y) == kindMapping && max(x, y) == kindRecord
	return x == y || mappingAndRecord
}

func (m *Machine) equal(a, b Value) Value {
	if kindOf(a).hasParts() {
		a, b = m.expand(a, 0, false), m.expand(b, 0, false)
		if value := blocker(a, b); value != nil {
			return value
		}
	} else {
		m.spendOn(a, bytesRead)
	}
	return deepEqual(a, b)
}

// Includes reports whether data equals a part, but for further keys in its mappings.
func (m *Machine) Includes(data, part Value) bool {
	m.Spend(1)
	switch wanted := asData(part).(type) {
	case map[string]Value:
		mapping, ok := data.(map[string]Value)
		for _, key := range sortedKeys(wanted) {
			ok = ok && m.Includes(mapping[key], wanted[key])
		}
		return ok
	case []Value:
		list, ok := data.([]Value)
		return ok && slices.EqualFunc(list, wanted, m.Includes)
	}
	return deepEqual(data, part)
}

// deepEqual differs from reflect's in that 1 equals 1.0 at any depth.
func deepEqual(a, b Value) bool {
	switch x := a.(type) {
	case []Value:
		y, ok := b.([]Value)
		return ok && slices.EqualFunc(x, y, deepEqual)
	case map[string]Value:
		y, ok := b.(map[string]Value)
		return ok && maps.EqualFunc(x, y, deepEqual)
	}
	return sameKind(a, b) && runtime.Equal(a, b)
}

// membership is `in`.
func (l *lowerer) membership(n *ast.BinaryNode, left, right *term) operation {
	if right.typ.kind == kindList && !left.typ.MayBe(right.typ.item()) {
		l.fail(n, "%s is never in %s; compare a field instead, as in any(calls, .name == \"Bash\")", left.typ, right.typ)
	}
	l.checkChoices(left.typ, right)
	l.checkChoices(right.typ.item(), left)
	span, isRange := n.Right.(*ast.BinaryNode)
	isRange = isRange && span.Operator == ".."
	items, spelledOut := n.Right.(*ast.ArrayNode)
	// As in SQL, `x not in [config.a, config.b]` is nil where config has no a. A nil that the user typed means no such gap.
	mayHaveGaps := spelledOut && !slices.ContainsFunc(items.Nodes, func(n ast.Node) bool { _, isNil := n.(*ast.NilNode); return isNil })
	return func(m *Machine, operands []Value) Value {
		item := operands[0]
		switch container := asData(operands[1]).(type) {
		case map[string]Value, Record:
			_, found := element(container, item)
			return found
		case []Value:
			if _, whole := wholeNumber(item); isRange && !whole && kindOf(item) == kindNumber {
				return Wrong("a range holds only whole numbers, and this is %s; write low <= x <= high", Show(item))
			}
			found := m.lookFor(container, item, right.constant)
			if found == false && mayHaveGaps && slices.ContainsFunc(container, IsNil) {
				return Nothing("an item of %s is nil", n.Right)
			}
			return found
		}
		return Wrong("in looks in a list or a mapping, not in %s", describe(operands[1]))
	}
}

// lookFor looks for an item in a list. A constant list says what type is expected, so an item of another is nil, as for ==.
func (m *Machine) lookFor(list []Value, item Value, constant bool) Value {
	m.Spend(len(list) / 4)
	compared := len(list) == 0
	var wrong *Absent
	for _, candidate := range list {
		if sameKind(item, candidate) {
			compared = true
			if same := m.equal(item, candidate); same != false {
				return same
			}
		} else if wrong == nil {
			wrong = lookAlike(item, candidate)
		}
	}
	switch {
	case wrong != nil:
		return wrong
	case constant && !compared:
		return Nothing("%s cannot be compared with %s", describe(item), Show(list))
	}
	return false
}
