package vocabulary

import (
	"github.com/rescore/rescore/rules/internal/lang"
	"github.com/rescore/rescore/rules/internal/prose"
)

func markdownFunctions() []*lang.Function {
	return []*lang.Function{{
		Name: "code", Params: []lang.Param{param("text", text), param("language", text)}, Result: text,
		Doc:  "the last fenced block in that language (`yml` is `yaml`, `py` is `python`; `\"\"` is any); else nil",
		Call: part(prose.Code, "there is no code block in %s"),
	}, {
		Name: "section", Params: []lang.Param{param("text", text), param("heading", text)}, Result: text, BytesPerStep: bytesOfProse,
		Doc:  "the body of the Markdown section with that heading, whatever its case, numbering or emoji; else nil",
		Call: part(prose.Section, "there is no section %s"),
	}}
}

// part makes a function that gives a named part of a text, or nil.
func part(find func(text, name string) (string, bool), missing string) func(*lang.Machine, []lang.Value) lang.Value {
	return func(m *lang.Machine, args []lang.Value) lang.Value {
		found, ok := find(args[0].(string), args[1].(string))
		if !ok {
			return lang.Nothing(missing, lang.Show(args[1]))
		}
		if s := subjectOf(m); m.Clue.Position.Source == "" || m.Clue.Position == s.Run.Position {
			s.pointAt(found)
		}
		return found
	}
}
