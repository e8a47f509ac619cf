package rules

import (
	"errors"
	"path/filepath"
	"strings"

	"github.com/rescore/rescore/internal/lists"
	"github.com/rescore/rescore/rules/internal/lang"
	"github.com/rescore/rescore/rules/internal/suitefile"
	"github.com/rescore/rescore/rules/internal/vocabulary"
	"github.com/rescore/rescore/transcripts"
)

// Expression is an expression about a whole run. It may use its suite's lets, vars, probes and judges.
type Expression struct {
	suite   *Suite
	program *lang.Program
}

// Compile compiles an expression. The name stands in for a file in its [Mistakes]. Unlike the suite's other methods,
// it must not be called concurrently.
func (s *Suite) Compile(name, source string) (*Expression, error) {
	program, found := lang.Compile(source, s.compiler.scope(&suitefile.Source{Name: filepath.Base(name)}, EachRun))
	if len(found) == 0 {
		return &Expression{s, program}, nil
	}
	return nil, Mistakes(lists.Map(found, func(m lang.Mistake) Mistake {
		return Mistake{File: name, Line: 1, Column: m.From + 1, Width: m.To - m.From, Message: m.Message, Text: strings.ReplaceAll(source, "\n", " ")}
	}))
}

// Evaluate returns nil, a bool, an int, a float64, a string, a []any or a map[string]any, which may share memory with the run.
// Of a partial recording it gives what was seen. The error says why the value is unknown.
func (e *Expression) Evaluate(run *transcripts.Run, observations Observations) (any, error) {
	evaluate := func(filesAsSeen bool) (any, error) {
		state := e.suite.begin(run, observations)
		state.AsSeen, state.FilesAsSeen = true, filesAsSeen
		return e.run(state, state.machine.Plain)
	}
	value, err := evaluate(true)
	// No note says that a log's files may be partial, so a yes or a no must hold for those that it does not show too.
	if _, isAnswer := value.(bool); isAnswer && run.Unlisted != "" {
		return evaluate(false)
	}
	return value, err
}

// Holds reports whether the expression is true of a run; nil is not. The error says why that cannot be decided.
func (e *Expression) Holds(run *transcripts.Run, observations Observations) (bool, error) {
	value, err := e.run(e.suite.begin(run, observations), lang.Truth)
	if absent, ok := value.(*lang.Absent); ok && absent.Wrong {
		return false, errors.New(strings.Clone(absent.Reason()))
	}
	return value == true, err
}

// run gives the expression's value as convert makes it, or the reason why that is unknown.
func (e *Expression) run(state *scoring, convert func(lang.Value) lang.Value) (lang.Value, error) {
	state.machine.Begin()
	value := convert(state.machine.Run(e.program))
	if unknown, ok := value.(*lang.Unknown); ok {
		return nil, errors.New(strings.Clone(unknown.Why))
	}
	return value, nil
}

// Reference lists the names, functions and fields of the rule language, each with its type and meaning.
func Reference() string {
	return lang.Reference(vocabulary.Root(), functions())
}
