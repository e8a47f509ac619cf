package lang

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"regexp/syntax"
	"strings"

	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/vm/runtime"

	"github.com/rescore/rescore/internal/wording"
)

func (l *lowerer) unary(n *ast.UnaryNode) *term {
	operand := l.lower(n.Node)
	typ, ok := l.check(n, n.Operator, &ast.UnaryNode{Operator: n.Operator, Node: operand.sample()}, operand)
	if !ok {
		return l.newTerm(n, TypeAny, nil)
	}
	return l.pure(n, typ, strict(func(_ *Machine, operands []Value) Value {
		if n.Operator == "-" || n.Operator == "+" {
			return attempt(n.Operator, operands, func() (any, error) {
				if negated := runtime.Negate(operands[0]); n.Operator == "-" {
					return negated, nil
				}
				return operands[0], nil
			})
		}
		if truth, ok := operands[0].(bool); ok {
			return !truth
		}
		return Truth(operands[0])
	}), operand)
}

func (l *lowerer) binary(n *ast.BinaryNode) *term {
	switch n.Operator {
	case "and", "&&":
		return l.connective(n, false)
	case "or", "||":
		return l.connective(n, true)
	case "??":
		return l.coalesce(n)
	case "==", "!=":
		if _, ok := n.Right.(*ast.NilNode); ok {
			return l.nilTest(n, n.Left)
		}
		if _, ok := n.Left.(*ast.NilNode); ok {
			return l.nilTest(n, n.Right)
		}
	}
	left, right := l.lower(n.Left), l.lower(n.Right)
	typ, ok := l.checkBinary(n, left, right)
	if !ok {
		return l.newTerm(n, TypeAny, nil)
	}
	var test *call
	var op operation
	switch f := textOperators[n.Operator]; {
	case f != nil:
		l.seekPattern(n.Operator, left, right)
		test = l.newCall(f, []*term{left, right})
		op = test.run
	case n.Operator == "in":
		op = growing(1, l.membership(n, left, right))
	case n.Operator == "..":
		op = strict(numberRange)
	case n.Operator == "==" || n.Operator == "!=":
		l.checkChoices(left.typ, right)
		l.checkChoices(right.typ, left)
		op = onBounds(n.Operator, equality(n.Operator == "=="))
	default:
		op = onBounds(n.Operator, arithmetic(n.Operator))
	}
	t := l.pure(n, typ, op, left, right)
	t.call = test
	return t
}

func (l *lowerer) checkBinary(n *ast.BinaryNode, left, right *term) (Type, bool) {
	return l.check(n, n.Operator, &ast.BinaryNode{Operator: n.Operator, Left: left.sample(), Right: right.sample()}, left, right)
}

var (
	aText    = Param{Types: []Type{TypeText}}
	aPattern = Param{Types: aText.Types, Prepare: func(source Value) (Value, error) { return CompilePattern(source.(string)) }}
)

// textOperators are functions that are written between their two arguments.
var textOperators = map[string]*Function{
	"startsWith": {Name: "startsWith", Params: []Param{aText, aText}, Call: textTest(strings.HasPrefix), Grows: true, fromStart: true},
	"endsWith":   {Name: "endsWith", Params: []Param{aText, aText}, Call: textTest(strings.HasSuffix)},
	"contains": {
		Name: "contains", Params: []Param{aText, aText}, Call: textTest(strings.Contains), Grows: true,
		Locate: func(args []Value) (start, end int) {
			start = strings.Index(args[0].(string), args[1].(string))
			return start, start + len(args[1].(string))
		},
	},
	"matches": {
		Name: "matches", Params: []Param{aText, aPattern}, BytesPerStep: bytesMatched,
		Call: func(_ *Machine, args []Value) Value { return args[1].(*regexp.Regexp).MatchString(args[0].(string)) },
		Locate: func(args []Value) (start, end int) {
			found := args[1].(*regexp.Regexp).FindStringIndex(args[0].(string))
			return found[0], found[1]
		},
	},
}

func textTest(test func(text, part string) bool) operation {
	return func(_ *Machine, args []Value) Value { return test(args[0].(string), args[1].(string)) }
}

// CompilePattern compiles a regular expression. In quotes, \b is a backspace, with which it would silently never match.
func CompilePattern(source string) (*regexp.Regexp, error) {
	if strings.Contains(source, "\b") {
		return nil, errors.New("in quotes \\b is a backspace, not the edge of a word; write the pattern between backticks, and use no double quotes around it in YAML")
	}
	pattern, err := regexp.Compile(source)
	if fault, ok := errors.AsType[*syntax.Error](err); ok {
		fault.Expr = wording.Clip(fault.Expr, 100) // The pattern may be a whole recorded text.
	}
	return pattern, err
}

func numberRange(m *Machine, operands []Value) Value {
	from, ok := wholeNumber(operands[0])
	to, toOK := wholeNumber(operands[1])
	if !ok || !toOK {
		return Wrong("a range cannot take %s and %s", describe(operands[0]), describe(operands[1]))
	}
	if to < from {
		return []Value{}
	}
	m.Spend(int(min(float64(to)-float64(from), MaxSteps+1)))
	return ListOf(runtime.MakeRange(from, to))
}

var exprOperators = map[string]func(a, b any) any{
	"+": runtime.Add, "-": runtime.Subtract, "*": runtime.Multiply, "/": toAny(runtime.Divide), "%": toAny(runtime.Modulo),
	"**": toAny(runtime.Exponent), "^": toAny(runtime.Exponent),
	"<": toAny(runtime.Less), ">": toAny(runtime.More), "<=": toAny(runtime.LessOrEqual), ">=": toAny(runtime.MoreOrEqual),
}

func toAny[T any](compute func(a, b any) T) func(a, b any) any {
	return func(a, b any) any { return compute(a, b) }
}

func arithmetic(operator string) operation {
	compute := exprOperators[operator]
	return func(m *Machine, operands []Value) Value {
		a, b := operands[0], operands[1]
		x, leftNumber := Number(a)
		y, rightNumber := Number(b)
		switch {
		case !leftNumber || !rightNumber:
			m.spendOn(a, bytesMade)
			m.spendOn(b, bytesMade)
		case y == 0 && (operator == "/" || operator == "%"):
			return Nothing("%s is divided by zero", Show(a))
		case operator == "%":
			return remainder(a, b)
		case operator == "+" || operator == "-" || operator == "*":
			approximate := compute(x, y).(float64)
			// Whole numbers are exact as long as they do not wrap round, which moves a result by 2^64 or more.
			if whole, ok := compute(a, b).(int); ok && math.Abs(float64(whole)-approximate) < 1<<62 {
				return whole
			}
			if cancels := max(math.Abs(x), math.Abs(y)) >= exactBelow && math.Abs(approximate) < exactBelow; cancels && operator != "*" {
				return &Unknown{Why: fmt.Sprintf("%s %s %s depends on digits that were rounded off", Show(a), operator, Show(b))}
			}
			return adopt(approximate)
		default:
			return adopt(compute(a, b))
		}
		return attempt(operator, operands, func() (any, error) { return compute(a, b), nil })
	}
}

// exactBelow is where a float64 stops holding every whole number.
const exactBelow = 1 << 53

func remainder(a, b Value) Value {
	x, leftWhole := wholeNumber(a)
	y, rightWhole := wholeNumber(b)
	if !leftWhole || !rightWhole {
		return Wrong("%% takes whole numbers that are known exactly, not %s and %s", Show(a), Show(b))
	}
	return x % y
}
