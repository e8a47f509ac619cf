package rules

import (
	"slices"
	"strings"

	"github.com/rescore/rescore/internal/lazy"
	"github.com/rescore/rescore/rules/internal/lang"
	"github.com/rescore/rescore/rules/internal/values"
	"github.com/rescore/rescore/rules/internal/vocabulary"
)

// programs returns those that decide the rule in any case.
func (r *compiledRule) programs() []*lang.Program {
	var programs []*lang.Program
	for _, id := range append(sortedNames(r.byCase), "") {
		if b := r.bodyFor(id); b != nil {
			programs = append(programs, b.guard, b.when, b.check)
		}
	}
	return withLets(programs)
}

func soughtBy(programs []*lang.Program) map[string][]string {
	byTopic := map[string][]string{}
	for _, program := range programs {
		for _, sought := range program.Uses.Sought {
			byTopic[sought.Topic] = append(byTopic[sought.Topic], sought.Name)
		}
	}
	for topic, names := range byTopic {
		slices.Sort(names)
		byTopic[topic] = slices.Compact(names)
	}
	return byTopic
}

// Lookups returns LooksFor. For results that were saved without it, it compiles what they keep of the rule.
func (r Rule) Lookups() map[string][]string {
	if r.LooksFor != nil {
		return r.LooksFor
	}
	scope := &lang.Scope{Root: vocabulary.Root(), Each: lang.AnyScope, Vars: map[string]any{}, Functions: functions(), Constants: &lang.ConstantBudget{}}
	lets, sources := map[string]*lang.Let{}, []string{r.When, r.Check}
	scope.Let = func(name string) *lang.Let {
		if source, defined := r.Uses["let "+name]; defined && lets[name] == nil {
			lets[name] = &lang.Let{}
			lets[name].Program, _ = lang.Compile(source, scope)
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
	programs := make([]*lang.Program, len(sources))
	for i, source := range sources {
		programs[i], _ = lang.Compile(source, scope)
	}
	return soughtBy(withLets(programs))
}

// LabelRead returns something that the named rule reads, itself or through a let, and that tells how a run was labelled or
// graded rather than what it did, such as "run.arm". It is empty where there is none.
func (s *Suite) LabelRead(name string) string {
	at := slices.IndexFunc(s.rules, func(rule *compiledRule) bool { return rule.Name == name })
	if at < 0 {
		return ""
	}
	for _, program := range s.rules[at].programs() {
		if i := slices.IndexFunc(program.Uses.Paths, isLabel().MatchString); i >= 0 {
			return program.Uses.Paths[i]
		}
	}
	return ""
}

var isLabel = lazy.Regexp(`^(\$env|run(\.(id|case|arm|repeat|iteration|model|format|score))?|case(\.id)?|grades|feedback|` +
	`raw\((?s:.*)|recorded\((|grades|feedback|score)\))$`)

// withLets returns the programs that are not nil, and those of all the lets that they reach, each once.
func withLets(programs []*lang.Program) []*lang.Program {
	var all []*lang.Program
	seen := map[*lang.Program]bool{nil: true}
	for i := 0; i < len(programs); i++ {
		if program := programs[i]; !seen[program] {
			seen[program], all = true, append(all, program)
			for _, let := range program.Uses.Lets {
				programs = append(programs, let.Program)
			}
		}
	}
	return all
}
