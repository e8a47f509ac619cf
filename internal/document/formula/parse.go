// Package formula calculates spreadsheet formulas. Start at Parse and Calculator.Evaluate.
//
// It covers the operators and the functions in common use, and refuses all else. It does not use excelize, which gets
// ordinary cases silently wrong: in version 2.11 a blank cell differs from "", NPV reads one cell of its range,
// ROUNDDOWN(1, 2) is 0.99 and ISEVEN(7) is true. The tests compare it with values that LibreOffice calculated.
package formula

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/rescore/rescore/internal/lazy"
)

// Formula is a parsed formula.
type Formula struct {
	// References are the cells, ranges and defined names in it, as written.
	References []string
	// Volatile names a function in it that reads the clock, a random number or the machine, if there is one.
	Volatile string

	root    *node
	problem error // why it cannot be evaluated
}

// node is a constant, a reference, or a function with its arguments. An operator is a function of two.
type node struct {
	constant  Value
	reference string
	function  string
	args      []*node
}

var errSyntax = errors.New("is not understood")

var (
	volatileFunctions = []string{"NOW", "TODAY", "RAND", "RANDBETWEEN", "RANDARRAY", "INFO", "CELL"}
	// newerFunctions, and those with a dot, are newer than the file format, in which they must be written as _xlfn.NAME.
	newerFunctions = []string{"CONCAT", "DAYS", "IFNA", "IFS", "MAXIFS", "MINIFS", "SWITCH", "TEXTJOIN", "XLOOKUP"}
	// precedence has the operators that stand between two values. All of them group from the left.
	precedence = map[string]int{"=": 1, "<>": 1, "<": 1, "<=": 1, ">": 1, ">=": 1, "&": 2, "+": 3, "-": 3, "*": 4, "/": 4, "^": 5}
)

// The forms that a token takes. A quote or a bracket that is never closed takes the rest, which is then not searched again.
const (
	signs = `"(),%^*/&=<>+-` // any of which ends a word

	quotedText    = `(?:"[^"]*"?)+`                  // "a ""quoted"" word"
	hasSignInside = `#DIV/0!|#N/A|[\d.]+[eE][-+]\d+` // two of the errors, and 1.5E+6
	quotedSheet   = `'[^']*'?`                       // 'Q4 sales'
	tableColumns  = `\[(?:[^\[\]]|\[[^\]]*\]?)*\]?`  // [Unit price] or [[#This Row],[Unit price]]
	arrayConstant = `\{[^}]*\}?`                     // {1,2,3}

	// word is a number, a name or a reference, or a function with the bracket that opens its call.
	word = `(?:` + quotedSheet + `|` + tableColumns + `|` + arrayConstant + `|[^\s` + signs + `])+\(?`
)

var token = lazy.Regexp(quotedText + `|` + hasSignInside + `|` + word + `|<=|>=|<>|\S`)

// MayBeVolatile is a quick test that spares parsing most formulas.
func MayBeVolatile(text string) bool {
	text = strings.ToUpper(text)
	return slices.ContainsFunc(volatileFunctions, func(name string) bool { return strings.Contains(text, name+"(") })
}

// Parse reads a formula. One that is not understood is refused when it is evaluated.
func Parse(text string) *Formula {
	const longest = 4 * 8192 // Excel's limit is in characters
	if len(text) > longest {
		return &Formula{problem: errSyntax}
	}
	f := &Formula{}
	p := parser{tokens: token().FindAllString(strings.TrimPrefix(text, "="), -1)}
	for _, token := range p.tokens {
		switch name, isPrefixed := functionName(token); {
		case slices.Contains(volatileFunctions, name):
			f.Volatile = name
		case !isPrefixed && (slices.Contains(newerFunctions, name) || strings.Contains(name, ".")):
			f.problem = fmt.Errorf("writes %s without the prefix _xlfn., so a spreadsheet program may show #NAME? there", name)
		case name == "" && isReference(token):
			f.References = append(f.References, token)
		}
	}
	if f.root = p.expression(0); p.failed || len(p.tokens) > 0 {
		f.problem = errSyntax
	}
	return f
}

// functionName returns the function that a token such as SUM( opens, or "".
func functionName(token string) (name string, isPrefixed bool) {
	if name, opensCall := strings.CutSuffix(token, "("); opensCall && token[0] != '"' {
		return strings.CutPrefix(strings.ToUpper(name), "_XLFN.")
	}
	return "", false
}

func isReference(token string) bool {
	return !strings.ContainsAny(token[:1], signs) && constant(token) == nil
}

// constant returns the value that a token spells out, or nil.
func constant(token string) Value {
	switch upper := strings.ToUpper(token); upper {
	case "TRUE", "FALSE":
		return upper == "TRUE"
	case "#DIV/0!", "#N/A", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#VALUE!":
		return Error(upper)
	}
	if token[0] == '"' && strings.Count(token, `"`)%2 == 0 {
		return strings.ReplaceAll(token[1:len(token)-1], `""`, `"`)
	}
	if number, isNumber := ParseDecimal(token); isNumber {
		return number
	}
	return nil
}

// ParseDecimal reads a finite number. It takes none of the other forms that Go knows, such as Inf, 0x1p4 and 1_000.
func ParseDecimal(text string) (float64, bool) {
	if strings.Trim(text, "0123456789.eE+-") != "" {
		return 0, false
	}
	number, err := strconv.ParseFloat(text, 64)
	return number, err == nil
}

// parser makes a tree of tokens. Once failed is set, the tree means nothing.
type parser struct {
	tokens []string
	depth  int
	failed bool
}

// accept takes the next token if it is the one wanted.
func (p *parser) accept(wanted string) bool {
	if p.peek() != wanted {
		return false
	}
	p.tokens = p.tokens[1:]
	return true
}

func (p *parser) peek() string {
	if len(p.tokens) == 0 || p.failed {
		return ""
	}
	return p.tokens[0]
}

// expression reads operands that are joined by operators above a precedence.
func (p *parser) expression(above int) *node {
	left := p.operand()
	for operator := p.peek(); precedence[operator] > above; operator = p.peek() {
		p.accept(operator)
		left = &node{function: operator, args: []*node{left, p.expression(precedence[operator])}}
	}
	return left
}

func (p *parser) operand() (n *node) {
	const mostBrackets = 100
	token := p.peek()
	if token == "" || p.depth == mostBrackets {
		p.failed = true
		return nil
	}
	p.accept(token)
	p.depth++
	switch name, _ := functionName(token); {
	case token == "-": // it binds first, so that -2^2 is 4
		n = &node{function: "-", args: []*node{{constant: 0.0}, p.operand()}}
	case token == "+":
		n = p.operand()
	case token == "(":
		n = p.expression(0)
		p.failed = !p.accept(")")
	case name != "":
		n = &node{function: name, args: p.arguments()}
	case isReference(token):
		n = &node{reference: token}
	default:
		n = &node{constant: constant(token)}
		p.failed = n.constant == nil
	}
	p.depth--
	for p.accept("%") {
		n = &node{function: "/", args: []*node{n, {constant: 100.0}}}
	}
	return n
}

// arguments reads up to and including a closing bracket. An argument that is left out is blank.
func (p *parser) arguments() (all []*node) {
	for !p.accept(")") {
		if len(all) > 0 && !p.accept(",") {
			p.failed = true
			break
		}
		argument := &node{}
		if p.peek() != "," && p.peek() != ")" {
			argument = p.expression(0)
		}
		all = append(all, argument)
	}
	return all
}
