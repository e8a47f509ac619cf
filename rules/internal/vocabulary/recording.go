package vocabulary

import (
	"fmt"
	"maps"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/rescore/rescore/internal/suggest"
	"github.com/rescore/rescore/rules/internal/lang"
)

var recordingFunctions = []*lang.Function{{
	Name: "raw", Params: []lang.Param{param("gjson path", text)}, Result: anything,
	Doc:  "a value from the recording as it was written, by its path in a data set's row or in the list of a log's lines",
	Call: raw,
}, {
	Name: "recorded", Params: []lang.Param{prepared("name", factNamed)}, Result: boolean,
	Doc:  "whether the recording carries one of the names, such as `\"calls\"` or `\"tokens.input\"`, or the run's `\"score\"`, `\"model\"` or `\"failed\"`",
	Call: func(m *lang.Machine, args []lang.Value) lang.Value { return args[0].(fact)(subjectOf(m)) },
}, {
	Name: "unknown", Params: []lang.Param{param("reason", text)}, Result: anything,
	Doc:  "an unknown value, for a run that the rule cannot decide",
	Call: func(_ *lang.Machine, args []lang.Value) lang.Value { return &lang.Unknown{Why: args[0].(string)} },
}}

func raw(m *lang.Machine, args []lang.Value) lang.Value {
	const bytesSearched = 256
	s := subjectOf(m)
	source := cached(&s.record, func() lang.Value { return s.Run.Record.String() }).(string)
	if source == "" {
		return s.notKept("a JSON record")
	}
	m.Spend(len(source) / bytesSearched)
	found := gjson.Get(source, args[0].(string))
	if !found.Exists() {
		return lang.Nothing("the record has no %s", args[0])
	}
	m.Spend(len(found.Raw) / bytesOfPattern)
	switch wrapped := decodeArgs("[" + found.Raw + "]").(type) {
	case []lang.Value:
		return wrapped[0]
	case *lang.Unknown:
		return &lang.Unknown{Why: fmt.Sprintf("the record's %s is too large to read", args[0])}
	}
	return lang.Nothing("the record's %s is NaN or holds one", args[0])
}

// fact reports whether a run's recording carries something.
type fact func(*Subject) bool

func factNamed(name string) (fact, error) {
	if known, ok := facts[name]; ok {
		return known, nil
	}
	return nil, fmt.Errorf("recorded does not know %q; %s", name, suggest.Choices(name, slices.Sorted(maps.Keys(facts))))
}

var facts = map[string]fact{
	"turns":           func(s *Subject) bool { return s.Run.Turns.Known },
	"replies":         func(s *Subject) bool { return s.Run.Turns.Known },
	"prompt":          func(s *Subject) bool { return s.Run.Prompt.Known && !s.lacksStart() },
	"answer":          func(s *Subject) bool { return s.Run.Answer.Known },
	"calls":           func(s *Subject) bool { return s.Run.Calls.Known },
	"skills":          func(s *Subject) bool { return s.Run.Skills.Known },
	"files":           func(s *Subject) bool { return s.Run.Files.Known },
	"tokens":          func(s *Subject) bool { return s.Run.Tokens.Total.Known },
	"tokens.total":    func(s *Subject) bool { return s.Run.Tokens.Total.Known },
	"tokens.input":    func(s *Subject) bool { return s.Run.Tokens.Input.Known },
	"tokens.cached":   func(s *Subject) bool { return s.Run.Tokens.Cached.Known },
	"tokens.output":   func(s *Subject) bool { return s.Run.Tokens.Output.Known },
	"tokens.written":  func(s *Subject) bool { return s.Run.Tokens.Written.Known },
	"tokens.by_model": func(s *Subject) bool { return s.Run.TokensByModel != nil },
	"seconds":         func(s *Subject) bool { return s.Run.Seconds.Known },
	"cost":            func(s *Subject) bool { return s.Run.Cost.Known },
	"steps":           func(s *Subject) bool { return s.Run.Steps.Known },
	"grades":          func(s *Subject) bool { return s.Run.Grades.Known },
	"feedback":        func(s *Subject) bool { return !lang.IsNil(s.feedback()) },
	"score":           func(s *Subject) bool { return s.Run.Score.Known },
	"model":           func(s *Subject) bool { return s.Run.Model != "" },
	"failed":          func(s *Subject) bool { return s.Run.Failed.Known },
}
