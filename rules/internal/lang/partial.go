package lang

import "slices"

// Partial returns the unknown value of something that a recording shows only a part of. What was seen is a lower bound:
// a number may have been higher, a list may have had more items, and a text may have gone on.
//
// Most operations treat it as any other unknown value. Those in this file, the loops and the functions that grow give an
// answer where the missing part could not change it.
func Partial(seen Value, why string) *Unknown { return &Unknown{Why: why, Seen: seen} }

// Start is Partial for a list or a text whose missing part would all have come after what was seen.
func Start(seen Value, why string) *Unknown { return &Unknown{Why: why, Seen: seen, isStart: true} }

// bare forgets what was seen, which says nothing of a value that is computed from it.
func (u *Unknown) bare() *Unknown {
	if u.Seen == nil {
		return u
	}
	return &Unknown{Why: u.Why}
}

func asPartial(value Value) (*Unknown, bool) {
	u, ok := value.(*Unknown)
	return u, ok && u.Seen != nil
}

// Bound takes the result of a computation on what was seen, where more input could only add to that result.
// True stays true, a number or a list becomes a lower bound, and all else is unknown.
func Bound(result Value, why string) Value {
	switch v := result.(type) {
	case bool:
		if v {
			return true
		}
	case int, float64, []Value:
		return Partial(result, why)
	}
	return &Unknown{Why: why}
}

// growing is strict, for an operation whose result can only grow as the operand with this index does.
func growing(index int, op operation) operation {
	exact := strict(op)
	return func(m *Machine, operands []Value) Value {
		if partial, ok := asPartial(operands[index]); ok {
			return Bound(exact(m, withSeen(operands, index)), partial.Why)
		}
		return exact(m, operands)
	}
}

func withSeen(operands []Value, index int) []Value {
	operands = slices.Clone(operands)
	operands[index] = operands[index].(*Unknown).Seen
	return operands
}

// onBounds is strict, except where a lower bound on a number is enough to say something of an operator's result.
func onBounds(operator string, op operation) operation {
	return func(m *Machine, operands []Value) Value {
		blocked := blocker(operands...)
		if blocked == nil {
			return op(m, operands)
		}
		left, leftOpen := lowerBound(operands[0])
		right, rightOpen := lowerBound(operands[1])
		x, leftNumber := Number(left)
		y, rightNumber := Number(right)
		if !leftNumber || !rightNumber {
			return blocked
		}
		switch operator {
		case "+", "-", "*", "/":
			growsWithLeft := !rightOpen && (operator == "-" || y > 0)
			growsWithRight := !leftOpen && operator == "*" && x > 0
			if operator == "+" || growsWithLeft || growsWithRight {
				return Bound(op(m, []Value{left, right}), blocked.(*Unknown).Why)
			}
		case "<", "<=", ">", ">=", "==", "!=":
			// The side that may be higher is ahead already, or is level and the comparison says the same once it is ahead.
			leftLeads, rightLeads := x > y, y > x
			if x == y {
				leftLeads, rightLeads = operator == ">=" || operator == "<", operator == "<=" || operator == ">"
			}
			leftLeads, rightLeads = leftLeads && !rightOpen, rightLeads && !leftOpen
			if leftLeads || rightLeads {
				return op(m, []Value{left, right})
			}
		}
		return blocked
	}
}

// lowerBound returns what was seen of a partial value, which is open, and any other value as it is.
func lowerBound(value Value) (bound Value, open bool) {
	if partial, ok := asPartial(value); ok {
		return partial.Seen, true
	}
	return value, false
}

// withinStart replaces a partial list by what was seen of it, where the positions that the other operands name were all seen.
// An index must be below the length, and the ends of a slice may equal it.
func withinStart(operands []Value, isSlice bool) []Value {
	partial, ok := asPartial(operands[0])
	if !ok || !partial.isStart {
		return operands
	}
	list, isList := partial.Seen.([]Value)
	last := len(list) - 1
	if isSlice {
		last++
	}
	for _, operand := range operands[1:] {
		if position, ok := wholeNumber(operand); !ok || !isList || position < 0 || position > last {
			return operands
		}
	}
	return withSeen(operands, 0)
}
