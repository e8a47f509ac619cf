package lang

import (
	"sort"

	"github.com/expr-lang/expr/ast"

	"github.com/rescore/rescore/internal/lists"
)

// iteration is how a builtin with a predicate goes through its list.
type iteration struct {
	run func(*loop) Value
	// gives is the type of the result. Where that depends on the arguments, it is only the kind.
	gives Type
	// tests is set where the predicate is true or false, and nil is no match.
	tests bool
	// grows is set where more items could only add to the result.
	grows    bool
	backward bool
}

var iterations = map[string]*iteration{
	"all":           {tests: true, gives: TypeBool, run: func(l *loop) Value { return !l.seek(false) }},
	"any":           {tests: true, gives: TypeBool, run: func(l *loop) Value { return l.seek(true) }},
	"none":          {tests: true, gives: TypeBool, run: func(l *loop) Value { return !l.seek(true) }},
	"one":           {tests: true, gives: TypeBool, run: func(l *loop) Value { return l.count(2) == 1 }},
	"count":         {tests: true, gives: TypeNumber, grows: true, run: func(l *loop) Value { return l.count(len(l.items) + 1) }},
	"filter":        {tests: true, gives: TypeList(TypeAny), grows: true, run: (*loop).filter},
	"find":          {tests: true, run: (*loop).find},
	"findLast":      {tests: true, backward: true, run: (*loop).find},
	"findIndex":     {tests: true, gives: TypeNumber, run: (*loop).findIndex},
	"findLastIndex": {tests: true, gives: TypeNumber, backward: true, run: (*loop).findIndex},
	"map":           {gives: TypeList(TypeAny), grows: true, run: func(l *loop) Value { return collect(l.m, l.outcomes()) }},
	"sum":           {gives: TypeNumber, run: (*loop).sum},
	"groupBy":       {gives: TypeMapping, run: (*loop).groupBy},
	"sortBy":        {gives: TypeList(TypeAny), run: (*loop).sortBy},
	"reduce":        {run: (*loop).reduce},
}

// loopScope is what the pointers mean inside a predicate.
type loopScope struct {
	list    *term
	reduces bool
	// slot is where the trace holds the running loop.
	slot int
}

// loop is an iteration, part of the way through a list.
type loop struct {
	*iteration
	m         *Machine
	predicate *term
	items     []Value
	// partial is the list, where items are only the part of it that was seen.
	partial *Unknown
	// visited counts the items so far, and index is the place of the last.
	visited, index int
	// extra is the third argument, if hasExtra: sortBy's order, or reduce's accumulator.
	extra    Value
	hasExtra bool
	// doubt is an unknown or wrong outcome, which stands unless another item decides the answer.
	doubt Value
	// stopped reports that the item at index decided the answer.
	stopped bool
	// witness is the item that a finding points at, and search is the one that was made for it, else for the last item.
	witness Value
	search  search
}

// iterate lowers a builtin with a predicate. The loop stays in the trace, for the pointers and for an explanation.
func (l *lowerer) iterate(n *ast.BuiltinNode, it *iteration) *term {
	list, extra := l.lower(n.Arguments[0]), l.literal(n, nil)
	if n.Name == "count" && list.typ.kind == kindText {
		l.fail(n, "count takes a list, and %s is text; to count in text, use occurrences(text, part)", list.text())
	} else if !list.typ.MayBe(TypeList(TypeAny)) {
		l.fail(n, "%s takes a list, and %s is %s", n.Name, list.text(), list.typ)
	}
	if len(n.Arguments) == 3 {
		extra = l.lower(n.Arguments[2])
	}
	var body ast.Node = &ast.PointerNode{}
	if len(n.Arguments) > 1 {
		body = n.Arguments[1].(*ast.PredicateNode).Node
	}
	state := l.newTerm(n, TypeAny, nil)
	l.loops = append(l.loops, loopScope{list: list, reduces: n.Name == "reduce", slot: state.slot})
	predicate := l.lower(body)
	l.loops = l.loops[:len(l.loops)-1]
	typ, isOutermost := it.gives, len(l.loops) == 0
	switch {
	case it.tests && !predicate.typ.MayBe(TypeBool):
		l.fail(n, "%s needs a condition that is true or false, and %s is %s", n.Name, predicate.text(), predicate.typ)
	case n.Name == "sum" && !predicate.typ.MayBe(TypeNumber):
		l.fail(n, "sum adds numbers, and %s is %s", predicate.text(), predicate.typ)
	case n.Name == "map":
		typ = TypeList(predicate.typ)
	case typ.kind == kindList:
		typ = TypeList(list.typ.item())
	case n.Name == "find" || n.Name == "findLast":
		typ = list.typ.item()
	}
	t := l.newTerm(n, typ, func(m *Machine) Value {
		running := &loop{iteration: it, m: m, predicate: predicate, hasExtra: len(n.Arguments) == 3}
		items := list.eval(m)
		running.extra, m.trace[state.slot] = extra.eval(m), running
		value := running.over(n.Name, items)
		if record, ok := running.witness.(Record); ok && isOutermost && record.Clue().Position.Source != "" {
			m.Clue = record.Clue()
			m.Clue.OfItem = true
		}
		return value
	})
	t.loop = state
	return t
}

func (l *lowerer) pointer(n *ast.PointerNode) *term {
	scope := l.loops[len(l.loops)-1]
	reading := func(typ Type, read func(*loop) Value) *term {
		return l.newTerm(n, typ, func(m *Machine) Value { return read(m.trace[scope.slot].(*loop)) })
	}
	switch {
	case n.Name == "":
		t := reading(scope.list.typ.item(), (*loop).item)
		t.possible, _ = scope.list.value.([]Value)
		return t
	case n.Name == "index":
		return reading(TypeNumber, (*loop).position)
	case n.Name == "acc" && scope.reduces:
		return reading(TypeAny, func(running *loop) Value { return running.extra })
	}
	return l.fail(n, "unknown pointer #%s; the choices are #, #index and, in reduce, #acc", n.Name)
}

func (l *loop) item() Value { return l.items[l.index] }

// decided reports that one item has settled whether the loop is true or false, whatever the others are.
func (l *loop) decided() bool { return l.stopped && l.gives.kind == kindBool }

func (l *loop) position() Value {
	if l.partial != nil && !l.partial.isStart {
		return l.partial.bare() // items that were not seen may have come before this one
	}
	return l.index
}

// over runs the loop. Of a partial list, it gives what the missing items could not change.
func (l *loop) over(name string, list Value) Value {
	if partial, ok := asPartial(list); ok && name != "reduce" {
		l.partial, list = partial, partial.Seen
	}
	if value := blocker(list); value != nil {
		return value
	}
	var isList bool
	if l.items, isList = list.([]Value); !isList {
		return Wrong("%s takes a list, not %s", name, describe(list))
	}
	result := l.run(l)
	switch {
	case l.decided():
		l.witness = traceable(l.item())
		return result
	case l.doubt != nil:
		l.witness, l.search = nil, search{}
		return l.doubt
	case l.partial == nil, l.stopped && l.partial.isStart && !l.backward:
		return result
	case !l.grows:
		return l.partial.bare()
	}
	bound := Bound(result, l.partial.Why).(*Unknown)
	bound.isStart = l.partial.isStart
	return bound
}

// next returns the predicate's value for the next item.
func (l *loop) next() Value {
	if l.index = l.visited; l.backward {
		l.index = len(l.items) - 1 - l.visited
	}
	l.visited++
	l.m.search = search{}
	l.m.Spend(1)
	outcome := l.predicate.eval(l.m)
	if l.witness == nil {
		l.search = l.m.search
	}
	return outcome
}

// seek goes on to the next item of which the predicate is as wanted, and reports whether there is one.
func (l *loop) seek(want bool) bool {
	for l.stopped = false; !l.stopped && l.visited < len(l.items); {
		if outcome := Truth(l.next()); !isDoubt(outcome) {
			l.stopped = (outcome == true) == want
		} else if _, isUnknown := l.doubt.(*Unknown); !isUnknown {
			l.doubt = outcome
		}
	}
	return l.stopped
}

func (l *loop) count(most int) (matches int) {
	for matches < most && l.seek(true) {
		if matches++; matches == 1 {
			l.witness = traceable(l.item())
		}
	}
	return matches
}

func (l *loop) filter() Value {
	var kept []Value
	for l.seek(true) {
		kept = append(kept, l.item())
	}
	return collect(l.m, kept)
}

func (l *loop) findIndex() Value {
	if !l.seek(true) {
		return Nothing("no item matches")
	}
	return l.index
}

func (l *loop) find() Value {
	if index := l.findIndex(); IsNil(index) {
		return index
	}
	return l.item()
}

func (l *loop) outcomes() []Value { return lists.Map(l.items, func(Value) Value { return l.next() }) }

func (l *loop) reduce() Value {
	if !l.hasExtra {
		if len(l.items) == 0 {
			return Nothing("reduce was given an empty list and no first value")
		}
		l.extra, l.visited = l.items[0], 1
	}
	for l.visited < len(l.items) {
		l.extra = l.next()
	}
	return l.extra
}

// sum is nil where an item is: missing is not zero.
func (l *loop) sum() Value {
	outcomes := l.outcomes()
	if value := blocker(outcomes...); value != nil {
		return value
	}
	add, pair := strict(arithmetic("+")), []Value{0, nil}
	for _, pair[1] = range outcomes {
		pair[0] = add(l.m, pair)
	}
	return pair[0]
}

func (l *loop) groupBy() Value {
	keys := l.outcomes()
	if value := blocker(keys...); isDoubt(value) {
		return value
	}
	groups := map[string]Value{}
	for i, key := range keys {
		group, _ := groups[keyText(key)].([]Value)
		groups[keyText(key)] = append(group, l.items[i])
	}
	return groups
}

func (l *loop) sortBy() Value {
	keys := l.outcomes()
	if value := blocker(keys...); value != nil {
		return value
	}
	operator, ok := map[string]string{"nil": "<", "asc": "<", "desc": ">"}[keyText(l.extra)]
	if !ok {
		return Wrong(`sortBy's order is "asc" or "desc", not %s`, describe(l.extra))
	}
	pairs := make([][2]Value, len(keys))
	for i, key := range keys {
		pairs[i] = [2]Value{key, l.items[i]}
	}
	compare := arithmetic(operator)
	sort.SliceStable(pairs, func(i, j int) bool {
		l.m.Spend(1)
		before := compare(l.m, []Value{pairs[i][0], pairs[j][0]})
		if isDoubt(before) && l.doubt == nil {
			l.doubt = before
		}
		return before == true
	})
	return lists.Map(pairs, func(pair [2]Value) Value { return pair[1] })
}
