package lang

import (
	"cmp"
	"slices"
	"strings"

	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/builtin"

	"github.com/rescore/rescore/internal/lists"
	"github.com/rescore/rescore/internal/suggest"
)

// Function is a function of the rule language. It is absent or unknown wherever an argument is.
type Function struct {
	Name   string
	Params []Param
	Result Type
	Doc    string
	// BytesPerStep is how much of a text argument one step pays for, where the function is slower than a plain scan.
	BytesPerStep int
	// Grows says that more text in the first argument can only add to the result, so a partial text gives a lower bound.
	Grows bool
	// Call receives arguments of the parameters' types, or what Prepare made of them.
	Call func(m *Machine, args []Value) Value
	// Remark, if set, adds a few words to the function's value in a finding. It receives what Call did.
	Remark func(args []Value) string
	// Locate, if set, says where in its first argument a function that was true found something. It receives what Call did.
	Locate func(args []Value) (start, end int)

	// fromStart limits Grows to a text that lacks only its end.
	fromStart bool
}

// Param is a parameter of a Function.
type Param struct {
	Name string
	// Types are those it takes. A list's items are left to Prepare.
	Types    []Type
	Optional bool
	// Literal requires a text that is known when the suite is loaded, and passes what the scope resolves it to.
	Literal bool
	// Prepare, if set, compiles the argument: once where it is constant, else at each call.
	Prepare func(Value) (Value, error)
}

// Signature shows how the function is called.
func (f *Function) Signature() string {
	params := ""
	for i, param := range f.Params {
		switch {
		case param.Optional:
			params += "[, " + param.Name + "]"
		case i > 0:
			params += ", " + param.Name
		default:
			params += param.Name
		}
	}
	return f.Name + "(" + params + ")"
}

// takes tests a value as a rule runs, which is far more often than a type is tested.
func (p *Param) takes(value Value) bool {
	kind := kindOf(value)
	for i := range p.Types {
		switch wanted := &p.Types[i]; {
		case wanted.kind == kindAny:
			return true
		case wanted.kind == kind && (kind != kindRecord || wanted.shape == value.(Record).Shape()):
			return true
		}
	}
	return false
}

func (p *Param) wanted() string { return strings.Join(lists.Map(p.Types, Type.String), " or ") }

func (l *lowerer) function(name string) *Function {
	if i := slices.IndexFunc(l.scope.Functions, func(f *Function) bool { return f.Name == name }); i >= 0 {
		return l.scope.Functions[i]
	}
	return nil
}

func (l *lowerer) call(n *ast.CallNode) *term {
	operands := l.lowerAll(n.Arguments)
	if member, ok := n.Callee.(*ast.MemberNode); ok {
		return l.method(n, member, operands)
	}
	name := n.Callee.String()
	f := l.function(name)
	if f == nil {
		names := lists.Map(l.scope.Functions, func(f *Function) string { return f.Name })
		if near := suggest.Nearest(name, slices.Concat(names, builtin.Names)); near != "" {
			names = addOnce(names, near)
		}
		return l.fail(n, "unknown function %s; %s, and expr's own", name, suggest.Choices(name, names))
	}
	tooFew := len(operands) < len(f.Params) && !f.Params[len(operands)].Optional
	if tooFew || len(operands) > len(f.Params) {
		return l.fail(n, "wrong number of arguments; write %s", f.Signature())
	}
	argument := ""
	if len(operands) > 0 {
		argument, _ = operands[0].value.(string)
	}
	l.Uses.Paths = append(l.Uses.Paths, name+"("+argument+")")
	c := l.newCall(f, operands)
	t := l.apply(n, f.Result, c.run, operands...)
	t.call, l.HasRemarks = c, l.HasRemarks || f.Remark != nil
	return t
}

// call is a Function at one place in an expression.
type call struct {
	*Function
	// prepared has each constant argument that is ready for Call, and nil for the others.
	prepared []Value
}

// search is one call that looked for something in a text. Only a failure pays for finding out where.
type search struct {
	by           *call
	text, wanted Value
	found        bool
}

func (l *lowerer) newCall(f *Function, operands []*term) *call {
	c := &call{f, make([]Value, len(operands))}
	for i, operand := range operands {
		c.prepared[i] = l.prepare(f, &f.Params[i], operand)
	}
	return c
}

// prepare checks an argument, and compiles it if it is constant.
func (l *lowerer) prepare(f *Function, param *Param, operand *term) (prepared Value) {
	l.seek(param.Types[0].topic, operand, asWritten)
	var err error
	text, isText := operand.value.(string)
	switch isWritten := operand.constant && blocker(operand.value) == nil; {
	case !slices.ContainsFunc(param.Types, operand.typ.MayBe):
		l.fail(operand.node, "%s needs %s here, and this is %s", f.Signature(), param.wanted(), operand.typ)
	case param.Literal && !isWritten:
		l.fail(operand.node, "%s needs its %s written out, in quotes", f.Signature(), param.Name)
	case param.Literal && l.scope.Resolve != nil:
		prepared, err = l.scope.Resolve(f.Name, text)
		l.Uses.Bound = append(l.Uses.Bound, prepared)
	case param.Prepare != nil && isWritten:
		prepared, err = param.Prepare(operand.value)
	case isText && len(text) < cmp.Or(f.BytesPerStep, bytesRead):
		prepared = text // It costs no step, so no call need look at it again.
	}
	if err != nil {
		l.fail(operand.node, "%v", err)
		return nil
	}
	return prepared
}

// run is the call's operation. It leaves a search with the machine, for the loop that it is in. One that found something
// says more than a later one that did not.
func (c *call) run(m *Machine, args []Value) Value {
	if c.Locate == nil {
		return c.invoke(m, args)
	}
	made := search{by: c, text: args[0], wanted: args[1]}
	value := c.invoke(m, args)
	if made.found, _ = value.(bool); made.found || !m.search.found {
		m.search = made
	}
	return value
}

func (c *call) invoke(m *Machine, args []Value) Value {
	if blocked := blocker(args...); blocked != nil {
		if partial, ok := asPartial(args[0]); ok && c.Grows && (partial.isStart || !c.fromStart) {
			return Bound(c.invoke(m, withSeen(args, 0)), partial.Why)
		}
		return blocked
	}
	if wrong := c.bind(m, args); wrong != nil {
		return wrong
	}
	return c.Call(m, args)
}

// rebind makes the arguments of an earlier call what Call received, and reports whether it got that far.
func (c *call) rebind(args []Value) bool {
	args[0], _ = lowerBound(args[0])
	return blocker(args...) == nil && c.bind(&Machine{}, args) == nil
}

// bind checks the arguments of one call, pays for them, and puts their prepared forms in their place.
func (c *call) bind(m *Machine, args []Value) *Absent {
	for i, arg := range args {
		param := &c.Params[i]
		if c.prepared[i] != nil {
			args[i] = c.prepared[i]
			continue
		}
		if !param.takes(arg) {
			return Wrong("%s needs %s, not %s", c.Name, param.wanted(), describe(arg))
		}
		m.spendOn(arg, cmp.Or(c.BytesPerStep, bytesRead))
		if param.Prepare != nil {
			m.Spend(stepsToPrepare)
			m.spendOn(arg, 1)
			var err error
			if args[i], err = param.Prepare(arg); err != nil {
				return Wrong("%v", err)
			}
		}
	}
	return nil
}
