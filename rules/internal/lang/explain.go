package lang

import (
	"slices"

	"github.com/rescore/rescore/transcripts"
)

// role says how a term takes part in an explanation.
type role int

const (
	// roleValue is shown with its value.
	roleValue role = iota
	// roleOperator is explained by its operands.
	roleOperator
	// roleLogic is explained by the operands that decided it.
	roleLogic
	// roleQuantifier is explained by the item that decided it, else by its value.
	roleQuantifier
)

const mostParts = 8

// Part is a part of an expression and what it came to.
type Part struct {
	Expr  string
	Value Value
	// Remark is a few words more, such as the phrase that was found.
	Remark string
}

// Explanation is what decided the value of a program.
type Explanation struct {
	Parts []Part
	// Searched is the first text in which a search among the parts succeeded, if any, and Found is where.
	Searched string
	Found    transcripts.Span
}

// Explain explains the value of the program that the machine ran last. The parts are valid until its next call.
func (m *Machine) Explain(program *Program) Explanation {
	e := explainer{trace: m.frames[m.depth].trace}
	e.Parts = m.parts[:0]
	e.visit(program.root)
	return e.Explanation
}

type explainer struct {
	trace []Value
	Explanation
}

// valueOf returns nil for a term that was not evaluated.
func (e *explainer) valueOf(t *term) Value {
	if t.slot >= 0 {
		return e.trace[t.slot]
	}
	return t.value
}

func (e *explainer) visit(t *term) {
	value := e.valueOf(t)
	if held, _ := value.(bool); held && t.locate != nil && e.Searched == "" {
		e.locate(t)
	}
	switch {
	case t.literal || value == nil || len(e.Parts) == mostParts:
	case t.role == roleLogic:
		decided, isBool := value.(bool)
		for _, operand := range t.operands {
			if own, ok := e.valueOf(operand).(bool); !ok || isBool && own == decided {
				e.visit(operand)
			}
		}
	case t.role == roleOperator:
		for _, operand := range t.operands {
			e.visit(operand)
		}
	case t.role == roleQuantifier && e.valueOf(t.operands[0]) != nil:
		e.visit(t.operands[0])
	case !slices.ContainsFunc(e.Parts, func(p Part) bool { return p.Expr == t.text() }):
		part := Part{Expr: t.text(), Value: value}
		if t.remark != nil {
			part.Remark = t.remark(e.operandsOf(t))
		}
		e.Parts = append(e.Parts, part)
	}
}

func (e *explainer) locate(t *term) {
	operands := e.operandsOf(t)
	if text, isText := operands[0].(string); isText {
		if start, end := t.locate(operands); start < end {
			e.Searched, e.Found = text, transcripts.Span{Start: start, End: end}
		}
	}
}

func (e *explainer) operandsOf(t *term) []Value {
	operands := make([]Value, len(t.operands))
	for i, operand := range t.operands {
		operands[i] = e.valueOf(operand)
	}
	return operands
}
