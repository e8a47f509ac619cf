package vocabulary

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rescore/rescore/rules/internal/lang"
)

// Functions returns the functions of the language.
func Functions() []*lang.Function {
	return slices.Concat(conversationFunctions, textFunctions, markdownFunctions, fileFunctions, documentFunctions, htmlFunctions,
		dataFunctions, callFunctions, recordingFunctions, observationFunctions)
}

// These are the bytes of text that one step pays for, by the work that is done on them.
const bytesOfProse, bytesOfMarkdown, bytesOfPattern, bytesOfHTML, bytesParsed = 128, 32, 16, 16, 8

// implementation is what a function does with its arguments.
type implementation = func(m *lang.Machine, args []lang.Value) lang.Value

var textParam, globParam = param("text", text), prepared("glob", compileGlob)

func param(name string, types ...lang.Type) lang.Param { return lang.Param{Name: name, Types: types} }

func optional(name string, typ lang.Type) lang.Param {
	return lang.Param{Name: name, Types: []lang.Type{typ}, Optional: true}
}

// written is a parameter that names something of the suite, and is resolved when that is loaded.
func written(name string) lang.Param {
	return lang.Param{Name: name, Types: []lang.Type{text}, Literal: true}
}

// prepared is a text parameter that is compiled before use.
func prepared[T any](name string, prepare func(string) (T, error)) lang.Param {
	return lang.Param{Name: name, Types: []lang.Type{text}, Prepare: func(arg lang.Value) (lang.Value, error) { return prepare(arg.(string)) }}
}

// phraseList is a parameter that takes a phrase or a list of them, and compiles them before use.
func phraseList[T any](name string, compile func([]string) T) lang.Param {
	return lang.Param{Name: name, Types: []lang.Type{text, number, lang.TypeList(anything)}, Prepare: func(arg lang.Value) (lang.Value, error) {
		list, isList := arg.([]lang.Value)
		if !isList {
			list = []lang.Value{arg}
		}
		phrases := make([]string, len(list))
		for i, item := range list {
			phrase, isText := item.(string)
			if _, isNumber := lang.Number(item); isNumber { // YAML makes a number of a ticker such as 600519.
				phrase = lang.Show(item)
			} else if !isText {
				return nil, fmt.Errorf("the list holds %s, which is not text", lang.Show(item))
			}
			if phrases[i] = phrase; strings.Trim(phrase, " \t\r\n\u3000*_~`") == "" {
				return nil, fmt.Errorf("the phrase %q is empty, since mentions ignores spacing and emphasis; to find such marks, use contains", phrase)
			}
		}
		return compile(phrases), nil
	}}
}

// listing is a function that finds things in a text, and pays for each.
func listing[T any](find func(string) []T, list func([]T) []lang.Value) implementation {
	return func(m *lang.Machine, args []lang.Value) lang.Value {
		found := find(args[0].(string))
		m.Spend(len(found))
		return list(found)
	}
}
