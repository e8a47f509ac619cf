package lang

import (
	"cmp"
	"fmt"
	"math"
	"reflect"
	"strings"
	"time"

	"github.com/rescore/rescore/internal/lists"
)

// Plain returns a value as data: records become mappings, absent becomes nil, and dates and durations text.
// It is an *Unknown if any part is, or if it is too large.
func (m *Machine) Plain(value Value) Value {
	return m.protect("a value", func(m *Machine) Value { return m.expand(value, 0, true) })
}

// expand copies a value with its records as mappings. It pays for every part, so whatever walks the copy is bounded too.
func (m *Machine) expand(value Value, depth int, timesAsText bool) Value {
	if depth > maxDepth {
		panic(tooDeep)
	}
	m.Spend(1)
	var unknown Value
	part := func(v Value) Value {
		v = m.expand(v, depth+1, timesAsText)
		if _, ok := v.(*Unknown); ok && unknown == nil {
			unknown = v
		}
		return v
	}
	switch v := asData(value).(type) {
	case *Absent:
		return nil
	case *Unknown:
		return v.bare()
	case string:
		m.spendOn(v, bytesMade)
	case time.Time:
		if timesAsText {
			return v.Format(time.RFC3339)
		}
	case time.Duration:
		if timesAsText {
			return v.String()
		}
	case []Value:
		list := make([]Value, len(v))
		for i := range v {
			list[i] = part(v[i])
		}
		value = list
	case map[string]Value:
		mapping := make(map[string]Value, len(v))
		for _, key := range sortedKeys(v) { // the first unknown part gives the reason
			mapping[key] = part(v[key])
		}
		value = mapping
	case Record:
		mapping := map[string]Value{}
		for i, field := range v.Shape().Fields {
			if !field.ByNameOnly {
				mapping[field.Name] = part(v.Field(i))
			}
		}
		value = mapping
	}
	if unknown != nil {
		return unknown
	}
	return value
}

// adopt turns what one of expr's own functions returned into a Value.
func adopt(result any) Value {
	switch v := result.(type) {
	case nil, bool, int, string, []Value, map[string]Value, time.Time, time.Duration, Record, *row:
		return v
	case float64:
		if math.IsNaN(v) || math.IsInf(v, 0) {
			return Nothing("the result is not a number")
		}
		return v
	case []string:
		return ListOf(v)
	case map[any]any:
		mapping := make(map[string]Value, len(v))
		for key, value := range v {
			if _, clash := mapping[fmt.Sprint(key)]; clash {
				return Wrong("two keys are the same as text")
			}
			mapping[fmt.Sprint(key)] = value
		}
		return mapping
	}
	if number := reflect.ValueOf(result); number.CanInt() {
		return int(number.Int())
	}
	return Wrong("the result has no type that a rule can use")
}

// attempt calls into expr's runtime, which panics on operands of the wrong type.
func attempt(name string, operands []Value, call func() (any, error)) (value Value) {
	failed := true
	defer func() {
		if reached, ok := recover().(limit); ok {
			panic(reached)
		}
		if failed {
			value = Wrong("%s cannot take %s", name, joinAnd(lists.Map(operands, describe)))
		}
	}()
	result, err := call()
	failed = err != nil
	return adopt(result)
}

func joinAnd(names []string) string {
	if last := len(names) - 1; last > 0 {
		return strings.Join(names[:last], ", ") + " and " + names[last]
	}
	return cmp.Or(strings.Join(names, ""), "nothing")
}
