package lang

import (
	"math"
	"reflect"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/builtin"

	"github.com/rescore/rescore/internal/lists"
	"github.com/rescore/rescore/rules/internal/values"
)

func (l *lowerer) builtin(n *ast.BuiltinNode) *term {
	if it := iterations[n.Name]; it != nil {
		return l.iterate(n, it)
	}
	if namesZone := n.Name == "date" && len(n.Arguments) > 2; namesZone || n.Name == "now" || n.Name == "timezone" {
		return l.fail(n, "this call of %s would read the clock or the time zones of the machine, and a score must be the same everywhere", n.Name)
	}
	operands := l.lowerAll(n.Arguments)
	typ, ok := l.check(n, n.Name, &ast.BuiltinNode{Name: n.Name, Arguments: lists.Map(operands, (*term).sample)}, operands...)
	if !ok {
		return l.newTerm(n, TypeAny, nil)
	}
	// expr's checker forgets the type of a list's items, and with it the chance to catch a misspelt field.
	switch n.Name {
	case "first", "last", "get":
		typ = operands[0].typ.item()
	case "take", "reverse", "uniq", "sort":
		typ = TypeList(operands[0].typ.item())
	case "concat":
		typ = TypeList(operands[0].typ.item())
		for _, operand := range operands[1:] {
			typ = either(typ, operand.typ)
		}
	}
	if n.Name == "len" || n.Name == "uniq" {
		return l.pure(n, typ, growing(0, builtinNamed(n.Name)), operands...)
	}
	return l.pure(n, typ, strict(builtinNamed(n.Name)), operands...)
}

// exprBuiltin calls expr's own implementation, within the limit on steps.
func exprBuiltin(name string) operation {
	function := builtin.Builtins[builtin.Index[name]]
	keepsRecords := name == "take" || name == "reverse" || name == "concat"
	aggregates := name == "mean" || name == "median" || name == "min" || name == "max"
	refusesNil := aggregates || name == "sort" || name == "join"
	budgetPerStep := 1 // expr's memory budget counts the items of a list, but the bytes of a text
	if slices.Contains([]string{"replace", "repeat", "join", "toJSON", "toBase64"}, name) {
		budgetPerStep = bytesMade
	}
	return func(m *Machine, operands []Value) Value {
		args := slices.Clone(operands)
		for i, arg := range args {
			if !keepsRecords && kindOf(arg).hasParts() {
				args[i] = m.expand(arg, 0, false)
			}
			m.spendOn(arg, bytesRead)
			if list, ok := args[i].([]Value); ok && refusesNil && slices.ContainsFunc(list, IsNil) {
				return Nothing("%s was given a list that holds nil", name)
			} else if ok && aggregates && len(list) == 0 {
				return Nothing("%s was given an empty list", name)
			}
		}
		if value := blocker(args...); value != nil {
			return value
		}
		if name == "date" {
			args = slices.Insert(args, 0, Value(time.UTC))
		}
		value := attempt(name, operands, func() (any, error) {
			switch {
			case function.Fast != nil:
				return function.Fast(args[0]), nil
			case function.Safe != nil:
				result, _, err := function.Safe(uint((MaxSteps-m.steps)*budgetPerStep), args...)
				if err != nil && strings.Contains(err.Error(), "memory budget") {
					panic(tooManySteps)
				}
				return result, err
			}
			return function.Func(args...)
		})
		m.spendOn(value, bytesMade)
		return value
	}
}

// builtinNamed returns expr's builtin, or a replacement where that follows map order, counts bytes or does not know records.
func builtinNamed(name string) operation {
	general := exprBuiltin(name)
	switch name {
	case "len":
		return length
	case "first":
		return func(_ *Machine, operands []Value) Value { return lookUp(operands[0], 0) }
	case "last":
		return func(_ *Machine, operands []Value) Value { return lookUp(operands[0], -1) }
	case "get":
		return func(_ *Machine, operands []Value) Value { return lookUp(operands[0], operands[1]) }
	case "keys":
		return entries(name, func(key string, _ Value) Value { return key })
	case "values":
		return entries(name, func(_ string, value Value) Value { return value })
	case "toPairs":
		return entries(name, func(key string, value Value) Value { return []Value{key, value} })
	case "uniq":
		return unique
	case "int":
		return func(m *Machine, operands []Value) Value {
			if f, ok := operands[0].(float64); ok && math.Abs(f) >= math.MaxInt {
				return f // It is whole already, and Go's conversion differs by processor.
			}
			return general(m, operands)
		}
	case "flatten":
		return func(m *Machine, operands []Value) Value {
			return attempt(name, operands, func() (any, error) { return m.flatten([]Value{}, operands[0].([]Value), 0), nil })
		}
	case "indexOf", "lastIndexOf":
		return func(m *Machine, operands []Value) Value {
			value := general(m, operands)
			if index, ok := value.(int); ok && index > 0 {
				return utf8.RuneCountInString(operands[0].(string)[:index])
			}
			return value
		}
	}
	return general
}

func length(m *Machine, operands []Value) Value {
	switch v := asData(operands[0]).(type) {
	case string:
		m.spendOn(v, bytesRead)
		return utf8.RuneCountInString(v)
	case []Value:
		return len(v)
	case map[string]Value:
		return len(v)
	}
	return Wrong("len cannot take %s", describe(operands[0]))
}

func lookUp(container, key Value) Value {
	if value, found := element(container, key); found {
		return value
	}
	return missing("the value", container, key)
}

func entries(name string, entry func(key string, value Value) Value) operation {
	return func(m *Machine, operands []Value) Value {
		value := asData(operands[0])
		if _, ok := value.(Record); ok {
			value = m.expand(value, 0, false)
		}
		mapping, ok := value.(map[string]Value)
		if isDoubt(value) {
			return value
		} else if !ok {
			return Wrong("%s takes a mapping, not %s", name, describe(value))
		}
		m.Spend(2 * len(mapping))
		return lists.Map(sortedKeys(mapping), func(key string) Value { return entry(key, mapping[key]) })
	}
}

// unique takes linear time, where expr's compares every pair.
func unique(m *Machine, operands []Value) Value {
	list, ok := operands[0].([]Value)
	if !ok {
		return Wrong("uniq takes a list, not %s", describe(operands[0]))
	}
	kept, seen := []Value{}, map[string]bool{}
	for _, item := range list {
		plain := m.expand(item, 0, true)
		if isDoubt(plain) {
			return plain
		}
		if key := values.AsJSON(plain); !seen[key] {
			seen[key], kept = true, append(kept, item)
		}
	}
	return kept
}

func (m *Machine) flatten(flat, list []Value, depth int) []Value {
	if depth > maxDepth {
		panic(tooDeep)
	}
	m.Spend(len(list))
	for _, item := range list {
		if inner, ok := item.([]Value); ok {
			flat = m.flatten(flat, inner, depth+1)
		} else {
			flat = append(flat, item)
		}
	}
	return flat
}

// method lowers a call of one of the methods of dates and durations that do not read the machine's time zone.
func (l *lowerer) method(n *ast.CallNode, member *ast.MemberNode, operands []*term) *term {
	methods := strings.Fields("Year Month Day Hour Minute Second Weekday YearDay Unix Format Before After Equal Sub Add AddDate UTC " +
		"Hours Minutes Seconds Milliseconds String")
	receiver, name := l.lower(member.Node), keyText(l.lower(member.Property).value)
	hasMethods := slices.Contains([]kind{kindAny, kindTime, kindDuration}, receiver.typ.kind)
	if !hasMethods || !slices.Contains(methods, name) {
		return l.fail(n, "%s has no method %s; call a function instead, as in lower(text) or len(list)", receiver.text(), name)
	}
	return l.pure(n, TypeAny, strict(func(_ *Machine, operands []Value) Value {
		return attempt(name, operands, func() (any, error) {
			args := lists.Map(operands[1:], reflect.ValueOf)
			return reflect.ValueOf(operands[0]).MethodByName(name).Call(args)[0].Interface(), nil
		})
	}), append([]*term{receiver}, operands...)...)
}
