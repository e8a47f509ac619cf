package vocabulary

import (
	"errors"
	"fmt"
	"math"
	"path"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/rescore/rescore/rules/internal/lang"
	"github.com/rescore/rescore/rules/internal/values"
)

// Validator checks plain data against a schema. It gives up once its steps pass the limit.
type Validator interface {
	ValidateWithin(value any, limit int) (steps int, err error)
}

var dataFunctions = []*lang.Function{
	parser("yaml", "YAML", values.YAML, "a mapping or a list, or nil with the reason if the text is neither. Digits with a leading zero, such as `000001`, stay text."),
	parser("json", "JSON", values.JSON, "a mapping or a list, or nil with the reason if the text is neither"),
	parser("toml", "TOML", values.TOML, "a mapping, or nil with the reason if the text does not parse. Dates are text."),
	parser("csv", "CSV", csvRows, "a list of mappings keyed by the header row; an empty cell is nil. Commas, semicolons or tabs may separate the cells."),
	{
		Name: "schema", Params: []lang.Param{param("value", anything), written("path")}, Result: boolean,
		Doc: "whether the value fits the JSON Schema in a local JSON or YAML file",
		Call: func(m *lang.Machine, args []lang.Value) lang.Value {
			plain := m.Plain(args[0])
			if _, unknown := plain.(*lang.Unknown); unknown {
				return plain
			}
			steps, err := args[1].(Validator).ValidateWithin(plain, lang.MaxSteps)
			m.Spend(steps)
			return err == nil
		},
		Remark: func(args []lang.Value) string {
			if _, err := args[1].(Validator).ValidateWithin(new(lang.Machine).Plain(args[0]), lang.MaxSteps); err != nil {
				return err.Error()
			}
			return ""
		},
	}, {
		Name: "near", Params: []lang.Param{param("a", number), param("b", number), optional("tolerance", number)}, Result: boolean, Call: near,
		Doc: "whether two numbers differ by at most the tolerance, which is 1e-6 by default",
	},
}

func csvRows(source string) (any, error) {
	rows, err := values.CSV(source)
	return lang.Table(rows), err
}

func parser(name, format string, parse func(string) (any, error), doc string) *lang.Function {
	return &lang.Function{
		Name: name, Params: []lang.Param{textParam}, Result: anything, Doc: doc, BytesPerStep: bytesParsed,
		Call: func(m *lang.Machine, args []lang.Value) lang.Value { return parsed(m, format, parse, args[0].(string)) },
	}
}

// parsed returns the data in a text. It is nil if the text is at fault, and unknown if it is past a limit.
func parsed(m *lang.Machine, format string, parse func(string) (any, error), source string) lang.Value {
	value, err := parse(source)
	switch {
	case errors.Is(err, values.ErrLimit):
		return &lang.Unknown{Why: fmt.Sprintf("the %s was not read: %v", format, err)}
	case err != nil:
		return lang.Nothing("the %s does not parse: %v", format, err)
	}
	m.PayForData(value)
	return value
}

func near(_ *lang.Machine, args []lang.Value) lang.Value {
	a, _ := lang.Number(args[0])
	b, _ := lang.Number(args[1])
	tolerance := 1e-6
	if len(args) == 3 {
		tolerance, _ = lang.Number(args[2])
	}
	const rounding = 1e-15 // so that near(1.1, 1.0, 0.1) holds
	return math.Abs(a-b) <= tolerance+rounding*max(math.Abs(a), math.Abs(b))
}

// glob is a pattern for paths, or for the names of tools.
type glob string

func compileGlob(pattern string) (glob, error) {
	if !doublestar.ValidatePattern(pattern) {
		return "", fmt.Errorf("%q is no valid pattern; it may use *, **, ?, [a-z] and {a,b}", pattern)
	}
	return glob(pattern), nil
}

func (g glob) matchesName(name string) bool { return doublestar.MatchUnvalidated(string(g), name) }

func (g glob) matchesPath(recorded string) bool {
	recorded = strings.ReplaceAll(recorded, `\`, "/")
	if !strings.Contains(string(g), "/") {
		return g.matchesName(path.Base(recorded))
	}
	return g.matchesName(recorded) || glob("**/"+strings.TrimPrefix(string(g), "./")).matchesName(recorded)
}
