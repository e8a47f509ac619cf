// Package formula calculates spreadsheet formulas. Start at Parse and Calculator.Evaluate.
//
// It covers the operators and the functions in common use, and refuses all else. It does not use excelize, which gets
// ordinary cases silently wrong: in version 2.11 a blank cell differs from "", NPV reads one cell of its range,
// ROUNDDOWN(1, 2) is 0.99 and ISEVEN(7) is true. The tests compare it with values that LibreOffice calculated.
package formula

import (
	"slices"
	"strconv"
	"strings"

	"github.com/xuri/efp"
)

// Formula is a parsed formula.
type Formula struct {
	// References are the cells, ranges and defined names in it, as written.
	References []string
	// Volatile names a function in it that reads the clock, a random number or the machine, if there is one.
	Volatile string

	root       *node  // nil if it is not understood
	unprefixed string // a function that lacks the prefix it needs
}

// node is a constant, a reference, or an operator or a function with its operands.
type node struct {
	constant  Value
	reference string
	operator  string
	function  string
	operands  []*node
}

var volatileFunctions = []string{"NOW", "TODAY", "RAND", "RANDBETWEEN", "RANDARRAY", "INFO", "CELL"}

// needsPrefix reports whether a function is newer than the file format, in which it must be written as _xlfn.NAME.
func needsPrefix(name string) bool {
	switch name {
	case "CONCAT", "DAYS", "IFNA", "IFS", "MAXIFS", "MINIFS", "SWITCH", "TEXTJOIN", "XLOOKUP":
		return true
	}
	return strings.Contains(name, ".")
}

// MayBeVolatile is a quick test that spares parsing most formulas.
func MayBeVolatile(text string) bool {
	text = strings.ToUpper(text)
	return slices.ContainsFunc(volatileFunctions, func(name string) bool { return strings.Contains(text, name+"(") })
}

// Parse reads a formula. One that is not understood is refused when it is evaluated.
func Parse(text string) *Formula {
	f, p := &Formula{}, parser{tokens: tokenize(text)}
	for _, token := range p.tokens {
		if token.TSubType == efp.TokenSubTypeRange {
			f.References = append(f.References, token.TValue)
		} else if name := functionName(token); slices.Contains(volatileFunctions, name) {
			f.Volatile = name
		} else if len(name) == len(token.TValue) && needsPrefix(name) {
			f.unprefixed = name
		}
	}
	if root := p.expression(0); !p.failed && len(p.tokens) == 0 {
		f.root = root
	}
	return f
}

func tokenize(text string) []efp.Token {
	const longest = 4 * 8192 // Excel's limit is in characters
	if len(text) > longest {
		return nil
	}
	defer func() { _ = recover() }() // a panic in the library leaves no tokens, as for any formula that is not understood
	tokenizer := efp.ExcelParser()
	return tokenizer.Parse(text)
}

func functionName(token efp.Token) string {
	if token.TType != efp.TokenTypeFunction || token.TSubType != efp.TokenSubTypeStart {
		return ""
	}
	return strings.TrimPrefix(strings.ToUpper(token.TValue), "_XLFN.")
}

type parser struct {
	tokens []efp.Token
	depth  int
	failed bool
}

func (p *parser) peek() efp.Token {
	if len(p.tokens) == 0 || p.failed {
		return efp.Token{}
	}
	return p.tokens[0]
}

func (p *parser) take() efp.Token {
	token := p.peek()
	if p.failed = token.TType == ""; !p.failed {
		p.tokens = p.tokens[1:]
	}
	return token
}

// precedence is 0 for what is not an operator between two values.
func precedence(token efp.Token) int {
	if token.TType == efp.TokenTypeOperatorInfix {
		switch token.TValue {
		case "=", "<>", "<", "<=", ">", ">=":
			return 1
		case "&":
			return 2
		case "+", "-":
			return 3
		case "*", "/":
			return 4
		case "^":
			return 5
		}
	}
	return 0
}

// expression reads operands that are joined by operators above a precedence. All of them group from the left.
func (p *parser) expression(above int) *node {
	left := p.operand()
	for precedence(p.peek()) > above {
		operator := p.take()
		left = &node{operator: operator.TValue, operands: []*node{left, p.expression(precedence(operator))}}
	}
	return left
}

func (p *parser) operand() *node {
	const mostBrackets = 100
	p.depth++
	defer func() { p.depth-- }()
	p.failed = p.failed || p.depth > mostBrackets
	n := &node{}
	switch token := p.take(); {
	case token.TType == efp.TokenTypeOperand:
		n = p.leaf(token)
	case token.TValue == "-" && token.TType == efp.TokenTypeOperatorPrefix: // it binds first, so that -2^2 is 4
		n = &node{operator: "-", operands: []*node{{constant: 0.0}, p.operand()}}
	case token.TValue == "+" && token.TType == efp.TokenTypeOperatorInfix:
		n = p.operand()
	case token.TSubType == efp.TokenSubTypeStart:
		if n.function, n.operands = functionName(token), p.arguments(); n.function == "" {
			p.failed = p.failed || len(n.operands) != 1
			n = append(n.operands, n)[0]
		}
	default:
		p.failed = true
	}
	for p.peek().TType == efp.TokenTypeOperatorPostfix {
		p.take()
		n = &node{operator: "/", operands: []*node{n, {constant: 100.0}}}
	}
	return n
}

// arguments reads up to and including a closing bracket. An argument that is left out is blank.
func (p *parser) arguments() []*node {
	var all []*node
	if p.peek().TSubType == efp.TokenSubTypeStop {
		p.take()
		return nil
	}
	for !p.failed {
		argument := &node{}
		if next := p.peek(); next.TType != efp.TokenTypeArgument && next.TSubType != efp.TokenSubTypeStop {
			argument = p.expression(0)
		}
		all = append(all, argument)
		separator := p.take()
		if separator.TSubType == efp.TokenSubTypeStop {
			break
		}
		p.failed = separator.TType != efp.TokenTypeArgument
	}
	return all
}

func (p *parser) leaf(token efp.Token) *node {
	switch text := token.TValue; {
	case token.TSubType == efp.TokenSubTypeText:
		return &node{constant: text}
	case token.TSubType == efp.TokenSubTypeError:
		return &node{constant: Error(text)}
	case token.TSubType == efp.TokenSubTypeNumber:
		number, _ := strconv.ParseFloat(text, 64)
		return &node{constant: finite(number)}
	case strings.EqualFold(text, "TRUE"), strings.EqualFold(text, "FALSE"):
		return &node{constant: strings.EqualFold(text, "TRUE")}
	}
	return &node{reference: token.TValue}
}
