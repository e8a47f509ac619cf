package rules

import (
	"slices"
	"strings"

	"github.com/rescore/rescore/internal/lazy"
	"github.com/rescore/rescore/internal/lists"
	"github.com/rescore/rescore/rules/internal/lang"
	"github.com/rescore/rescore/rules/internal/values"
	"github.com/rescore/rescore/rules/internal/vocabulary"
)

func soughtBy(programs []*lang.Program) map[string][]string {
	byTopic := map[string][]string{}
	for _, program := range programs {
		for topic, names := range program.Uses.Sought {
			byTopic[topic] = append(byTopic[topic], names...)
		}
	}
	for topic, names := range byTopic {
		byTopic[topic] = lists.SortedSet(names)
	}
	return byTopic
}

// Lookups returns LooksFor. For results that were saved without it, it compiles what they keep of the rule.
func (r Rule) Lookups() map[string][]string {
	if r.LooksFor != nil {
		return r.LooksFor
	}
	scope := &lang.Scope{Root: vocabulary.Root(), Each: lang.AnyScope, Vars: map[string]any{}, Functions: functions(), Constants: &lang.ConstantBudget{}}
	var programs []*lang.Program
	compile := func(source string) *lang.Program {
		program, _ := lang.Compile(source, scope)
		if program != nil {
			programs = append(programs, program)
		}
		return program
	}
	lets, sources := map[string]*lang.Let{}, []string{r.When, r.Check}
	scope.Let = func(name string) *lang.Let {
		if source, defined := r.Uses["let "+name]; defined && lets[name] == nil {
			lets[name] = &lang.Let{}
			lets[name].Program = compile(source)
		}
		return lets[name]
	}
	for key, shown := range r.Uses {
		if name, isVar := strings.CutPrefix(key, "vars."); isVar {
			scope.Vars[name] = nil // a long value is shown as a hash
			if list, err := values.JSON("[" + shown + "]"); err == nil && shown != "" {
				scope.Vars[name] = list.([]any)[0]
			}
		} else if strings.HasPrefix(key, "in case ") {
			sources = append(sources, shown)
		}
	}
	for _, source := range sources {
		compile(source)
	}
	return soughtBy(programs)
}

// LabelRead returns something that the named rule reads, itself or through a let, and that tells how a run was labelled or
// graded rather than what it did, such as "run.arm". It is empty where there is none.
func (s *Suite) LabelRead(name string) string {
	for _, rule := range s.rules {
		if rule.Name != name {
			continue
		}
		for _, program := range rule.programs {
			if i := slices.IndexFunc(program.Uses.Paths, isLabel().MatchString); i >= 0 {
				return program.Uses.Paths[i]
			}
		}
	}
	return ""
}

var isLabel = lazy.Regexp(`^(\$env|run(\.(id|case|arm|repeat|iteration|model|format|score))?|case(\.id)?|grades|feedback|` +
	`raw\((?s:.*)|recorded\((|grades|feedback|score)\))$`)
