package rules

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/rescore/rescore/internal/suggest"
	"github.com/rescore/rescore/rules/internal/lang"
	"github.com/rescore/rescore/rules/internal/suitefile"
	"github.com/rescore/rescore/rules/internal/values"
	"github.com/rescore/rescore/rules/internal/vocabulary"
)

const maxLetDepth = 100

// functions are those of the language. The compiler resolves the names that they take.
var functions = sync.OnceValue(vocabulary.Functions)

// compiler compiles a suite's expressions.
type compiler struct {
	suite       *suitefile.Suite
	vars        map[string]any
	letNames    []string
	definitions map[string]*definition
	// pending are the definitions that are being compiled, each named by the one before it.
	pending   []string
	schemas   map[string]*values.Schema
	guards    map[*suitefile.Text]*lang.Program
	constants lang.ConstantBudget
	mistakes  Mistakes
	// files are the schemas and the probes' copies that were read.
	files []string
}

// definition is a let, a probe or a judge. It is compiled when first named, so that they may come in any order.
type definition struct {
	lang.Let
	// depth is the length of the longest chain of definitions that starts here.
	depth int
	// identity is what a probe or a judge adds to the hash of a rule.
	identity func(canonical func(*lang.Program) string) string
}

// Observe implements vocabulary.Observer.
func (d *definition) Observe(m *lang.Machine) lang.Value { return m.Recall(&d.Memo) }

func newCompiler(suite *suitefile.Suite, vars map[string]any) *compiler {
	return &compiler{
		suite: suite, vars: vars, letNames: sortedNames(suite.Lets),
		definitions: map[string]*definition{}, schemas: map[string]*values.Schema{}, guards: map[*suitefile.Text]*lang.Program{},
	}
}

func (c *compiler) fail(at *suitefile.Text, format string, args ...any) {
	c.mistakes = append(c.mistakes, at.Mistake(format, args...))
}

func sortedNames[T any](byName map[string]T) []string { return slices.Sorted(maps.Keys(byName)) }

// compileAll compiles the rules, and what no rule names too, so that no mistake waits to be found.
func (c *compiler) compileAll(cases caseIndex) []*compiledRule {
	for _, name := range c.letNames {
		c.let(name, false)
	}
	for _, name := range sortedNames(c.suite.Probes) {
		c.probe(name)
	}
	for _, name := range sortedNames(c.suite.Judges) {
		c.judge(name)
	}
	return c.compileRules(cases)
}

func (c *compiler) scope(source *suitefile.Source, each Scope) *lang.Scope {
	return &lang.Scope{
		Root: vocabulary.Root(), Each: string(each), Vars: c.vars, LetNames: c.letNames, Functions: functions(), Constants: &c.constants,
		Let:     func(name string) *lang.Let { return c.let(name, source.Builtin) },
		Resolve: func(function, name string) (lang.Value, error) { return c.resolve(source, function, name) },
	}
}

// expression compiles the part of a text from one byte to another. It returns nil after a mistake.
func (c *compiler) expression(text *suitefile.Text, from, to int, each Scope) *lang.Program {
	program, mistakes := lang.Compile(text.Value[from:to], c.scope(text.Source, each))
	for _, mistake := range mistakes {
		offset := utf8.RuneCountInString(text.Value[:from])
		if mistake.Syntax && text.CutByComment() {
			mistake.Message = "YAML took the rest of this line, from \" #\", for a comment; put the whole expression in single quotes"
		}
		c.mistakes = append(c.mistakes, text.MistakeAt(offset+mistake.From, offset+mistake.To, mistake.Message))
	}
	return program
}

// typed compiles a whole text, which must be able to give the wanted type. A key that is not set gives nil.
func (c *compiler) typed(text *suitefile.Text, each Scope, want lang.Type) *lang.Program {
	if text == nil {
		return nil
	}
	program := c.expression(text, 0, len(text.Value), each)
	if program != nil && !program.Type.MayBe(want) {
		c.fail(text, "this must be %s, and it is %s", want, program.Type)
	}
	return program
}

// define returns a definition, which it compiles the first time. After a mistake it is an empty one.
func (c *compiler) define(name string, at *suitefile.Text, compile func(*definition)) *definition {
	const tooDeep = "lets depend on each other more than %d deep; join some of them"
	d := c.definitions[name]
	switch i := slices.Index(c.pending, name); {
	case i >= 0:
		c.fail(at, "%s depends on itself: %s -> %s", name, strings.Join(c.pending[i:], " -> "), name)
		return &definition{}
	case d == nil && len(c.pending) == maxLetDepth:
		c.fail(at, tooDeep, maxLetDepth)
		return &definition{}
	case d == nil:
		d = &definition{Let: lang.Let{Name: name}, depth: 1}
		c.definitions[name], c.pending = d, append(c.pending, name)
		compile(d)
		c.pending = c.pending[:len(c.pending)-1]
		if d.depth == maxLetDepth+1 { // A chain that is compiled from its far end never has more than two links pending.
			c.fail(at, tooDeep, maxLetDepth)
		}
	}
	if len(c.pending) > 0 {
		user := c.definitions[c.pending[len(c.pending)-1]]
		user.depth = max(user.depth, d.depth+1)
	}
	return d
}

// let returns nil for a name that is no let. A let hides a built-in name, except from a pack, and from itself: in
// `answer: lower(answer)`, the name on the right is the built-in one.
func (c *compiler) let(name string, inPack bool) *lang.Let {
	text, inItself := c.suite.Lets[name], len(c.pending) > 0 && c.pending[len(c.pending)-1] == name
	keepsBuiltIn := (inPack || inItself) && slices.ContainsFunc(vocabulary.Root().Fields, func(f lang.Field) bool { return f.Name == name })
	if text == nil || keepsBuiltIn {
		return nil
	}
	return &c.define(name, text, func(d *definition) {
		d.Program = c.typed(text, EachRun, lang.TypeAny)
		d.Memo.Compute = func(m *lang.Machine) lang.Value { return m.Run(d.Program) }
	}).Let
}

type namedSchema struct {
	*values.Schema
	path string
}

// resolve returns the probe, the judge or the schema that an expression in a file names.
func (c *compiler) resolve(source *suitefile.Source, function, name string) (_ lang.Value, err error) {
	switch {
	case function == "probe" && c.suite.Probes[name] == nil:
		return nil, fmt.Errorf("the suite has no probe %s; %s", name, suggest.Choices(name, sortedNames(c.suite.Probes)))
	case function == "judge" && c.suite.Judges[name] == nil:
		return nil, fmt.Errorf("the suite has no judge %s; %s", name, suggest.Choices(name, sortedNames(c.suite.Judges)))
	case function == "probe":
		return c.probe(name), nil
	case function == "judge":
		return c.judge(name), nil
	}
	path := source.Resolve(name)
	if c.schemas[path] == nil {
		c.schemas[path], err = values.LoadSchema(path)
		c.files = append(c.files, path)
	}
	return namedSchema{c.schemas[path], name}, err
}
