package vocabulary

import (
	"encoding/json"
	"errors"

	"github.com/rescore/rescore/rules/internal/lang"
	"github.com/rescore/rescore/transcripts"
)

var toolParam = lang.Param{Name: "name or glob", Types: []lang.Type{text.About(toolNames)}, Prepare: globParam.Prepare}

var callFunctions = []*lang.Function{{
	Name: "called", Params: []lang.Param{toolParam, optional("args", lang.TypeMapping)}, Result: boolean,
	Doc: "whether a tool with that name was called, with at least these arguments",
	Call: overCalls(func(m *lang.Machine, made []transcripts.Call, args []lang.Value) lang.Value {
		wanted := wantedCall{name: args[0].(glob)}
		if len(args) > 1 {
			wanted.args = args[1]
		}
		return madeInOrder(m, made, []wantedCall{wanted})
	}),
}, {
	Name: "in_order", Params: []lang.Param{{Name: "calls", Types: []lang.Type{lang.TypeList(anything).About(toolNames)}, Prepare: wantedCalls}}, Result: boolean,
	Doc: "whether these calls occur in this order; others may come between. Each is a name, a glob, or `{name, args}` as for `called`.",
	Call: overCalls(func(m *lang.Machine, made []transcripts.Call, args []lang.Value) lang.Value {
		return madeInOrder(m, made, args[0].([]wantedCall))
	}),
}, {
	Name: "max_identical_calls", Result: number,
	Doc:  "the most times that one tool was called with the same arguments",
	Call: overCalls(mostIdentical),
}}

// overCalls makes a function of the run's calls, whose result more calls could only add to.
func overCalls(compute func(*lang.Machine, []transcripts.Call, []lang.Value) lang.Value) implementation {
	return func(m *lang.Machine, args []lang.Value) lang.Value {
		s := subjectOf(m)
		if !s.Run.Calls.Known {
			return s.allCalls()
		}
		m.Spend(len(s.Run.Calls.Value))
		return s.atLeast(transcripts.FactCalls|transcripts.FactStart, compute(m, s.Run.Calls.Value, args))
	}
}

func mostIdentical(m *lang.Machine, made []transcripts.Call, _ []lang.Value) lang.Value {
	type identity struct{ name, args string }
	counts, most := map[identity]int{}, 0
	for i := range made {
		key := identity{made[i].Name, made[i].Args.String()}
		m.Spend(len(key.args) / bytesOfProse)
		// Spacing and the order of keys make no other call.
		if args, isMapping := decodeArgs(key.args).(map[string]lang.Value); isMapping {
			if canonical, err := json.Marshal(args); err == nil {
				key.args = string(canonical)
			}
		}
		if counts[key]++; counts[key] > most {
			most = counts[key]
			m.Clue = calls.clue(&call{Call: &made[i]})
		}
	}
	return most
}

// wantedCall is a call that a rule looks for. Its args are nil where any will do.
type wantedCall struct {
	name glob
	args lang.Value
}

// wantedCalls reads a list of names, and of mappings with a name and args.
func wantedCalls(arg lang.Value) (lang.Value, error) {
	var wanted []wantedCall
	for _, item := range arg.([]lang.Value) {
		mapping, isMapping := item.(map[string]lang.Value)
		if !isMapping {
			mapping = map[string]lang.Value{"name": item}
		}
		name, named := mapping["name"].(string)
		keys := 1
		if _, hasArgs := mapping["args"].(map[string]lang.Value); hasArgs {
			keys++
		}
		if !named || len(mapping) > keys {
			return nil, errors.New(`write a call as "Read" or as {name: "Read", args: {limit: 5}}, not as ` + lang.Show(item))
		}
		pattern, err := compileGlob(name)
		if err != nil {
			return nil, err
		}
		wanted = append(wanted, wantedCall{pattern, mapping["args"]})
	}
	return wanted, nil
}

// madeInOrder reports whether the wanted calls were made in their order. A finding points at the last that was found.
func madeInOrder(m *lang.Machine, made []transcripts.Call, wanted []wantedCall) lang.Value {
	var otherwise lang.Value = false
	for i := 0; i < len(made) && len(wanted) > 0; i++ {
		if !wanted[0].name.matchesName(made[i].Name) {
			continue
		}
		if wanted[0].args != nil {
			recorded := made[i].Args.String()
			m.Spend(len(recorded) / bytesOfProse)
			args := decodeArgs(recorded)
			if unknown, ok := args.(*lang.Unknown); ok {
				otherwise = unknown
			}
			if !m.Includes(args, wanted[0].args) {
				continue
			}
		}
		m.Clue, wanted = calls.clue(&call{Call: &made[i]}), wanted[1:]
	}
	if len(wanted) > 0 {
		return otherwise
	}
	return true
}
