package lang

import (
	"slices"
	"strings"

	"github.com/expr-lang/expr/ast"

	"github.com/rescore/rescore/internal/lists"
	"github.com/rescore/rescore/transcripts"
)

const mostParts = 8

// Part is a part of an expression and what it came to.
type Part struct {
	Expr  string
	Value Value
	// Remark is a few words more, such as the phrase that was found.
	Remark string
	// OnlyPresence is set where all that matters is whether the value is nil.
	OnlyPresence bool
}

// Explanation is what decided the value of a program.
type Explanation struct {
	Parts []Part
	// Searched is the first text in which a search among the parts succeeded, if any, and Found is where.
	Searched string
	Found    transcripts.Span
	// Lacks is set where only things that are not there decided the value, and Missed where those are all phrases.
	Lacks, Missed bool
	// LacksInPart is set where such a thing is among those that decided it.
	LacksInPart bool
}

// Explain explains the value of the program that the machine ran last.
func (m *Machine) Explain(program *Program) Explanation {
	e := explainer{trace: m.lastTrace}
	e.Parts = make([]Part, 0, 2) // A comparison has two.
	e.visit(program.root)
	e.Missed = e.misses > 0 && e.absences+e.others == 0
	e.LacksInPart = e.misses+e.absences > 0
	e.Lacks = e.LacksInPart && e.others == 0
	return e.Explanation
}

type explainer struct {
	trace []Value
	Explanation
	// These count what decided the value: searches that failed, other things that are not there, and all else.
	misses, absences, others int
}

// valueOf returns nil for a term that was not evaluated.
func (e *explainer) valueOf(t *term) Value {
	if t.constant {
		return t.value
	}
	return e.trace[t.slot]
}

// visit explains an operator by its operands, and any other term by its value.
func (e *explainer) visit(t *term) {
	value := e.valueOf(t)
	decided, isBool := value.(bool)
	switch operator := operatorOf(t.node); {
	case t.literal || value == nil:
	case operator == "and" || operator == "&&" || operator == "or" || operator == "||":
		for _, operand := range t.operands {
			own, ownIsBool := e.valueOf(operand).(bool)
			if agrees := isBool && own == decided; agrees || !ownIsBool {
				e.visit(operand)
			}
		}
	case t.call != nil && t.call.Locate != nil && isBool && !t.constant:
		e.visitSearch(t, decided)
	case t.loop != nil:
		e.visitLoop(t, value)
	case operator == "in" && t.operands[0].constant && value == false:
		e.absences++
		e.add(t.operands[0])
		e.add(t.operands[1])
	case operator == "?" && isSwitch(t.operands[0]):
		e.visit(t.operands[1])
		e.visit(t.operands[2])
	case operator != "" && operator != "??":
		before := len(e.Parts)
		for _, operand := range t.operands {
			e.visit(operand)
		}
		if comparesWithNil := len(t.operands) == 1 && strings.HasSuffix(operator, "="); comparesWithNil && len(e.Parts) > before {
			e.Parts[before].OnlyPresence = true
		}
	case IsNil(value):
		e.absences++
		e.add(t)
	default:
		e.others++
		e.add(t)
	}
}

// isSwitch reports a let that is true or false whatever the run holds. It picks a form of the check, and explains nothing.
func isSwitch(t *term) bool {
	_, isName := t.node.(*ast.IdentifierNode)
	_, isBool := t.value.(bool)
	return isName && isBool && t.constant
}

func operatorOf(node ast.Node) string {
	switch n := node.(type) {
	case *ast.UnaryNode:
		return n.Operator
	case *ast.BinaryNode:
		return n.Operator
	case *ast.ConditionalNode:
		return "?"
	}
	return ""
}

// visitSearch leaves out the text that was searched, since its start says nothing, unless it is a short field.
func (e *explainer) visitSearch(t *term, found bool) {
	operands := lists.Map(t.operands, e.valueOf)
	e.note(search{t.call, operands[0], operands[1], found})
	if operatorOf(t.node) == "" {
		e.add(t)
		return
	}
	_, isField := t.operands[0].node.(*ast.MemberNode)
	if text, _ := operands[0].(string); isField && len(text) <= shownBytes && !strings.Contains(text, "\n") {
		e.add(t.operands[0])
	}
	e.add(t.operands[1])
}

// visitLoop shows the item that decided a loop, else its value.
func (e *explainer) visitLoop(t *term, value Value) {
	state := e.valueOf(t.loop).(*loop)
	hasWitness, lacking := state.decided(), state.iteration == iterations["any"] && value == false
	count, _ := value.(int)
	explains := hasWitness || lacking
	if state.search.found {
		explains = hasWitness || count > 0
	}
	switch {
	case state.search.by != nil && explains:
		e.note(state.search)
	case lacking:
		e.absences++
	default:
		e.others++
	}
	if hasWitness {
		t = &term{text: func() string { return "the item that decided it" }, constant: true, value: state.witness}
	}
	e.add(t)
}

func (e *explainer) note(made search) {
	if !made.found {
		e.misses++
		return
	}
	e.others++
	if args := []Value{made.text, made.wanted}; e.Searched == "" && made.by.rebind(args) {
		if start, end := made.by.Locate(args); start < end {
			e.Searched, e.Found = args[0].(string), transcripts.Span{Start: start, End: end}
		}
	}
}

// add makes a term one of the parts, once.
func (e *explainer) add(t *term) {
	part := Part{Expr: t.text(), Value: e.valueOf(t)}
	isKnown := slices.ContainsFunc(e.Parts, func(p Part) bool { return p.Expr == part.Expr })
	if t.literal || part.Value == nil || isKnown || len(e.Parts) == mostParts {
		return
	}
	if t.call != nil && t.call.Remark != nil {
		if args := lists.Map(t.operands, e.valueOf); t.call.rebind(args) {
			part.Remark = t.call.Remark(args)
		}
	}
	e.Parts = append(e.Parts, part)
}
