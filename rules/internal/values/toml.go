package values

import (
	"errors"
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/pelletier/go-toml/v2"

	"github.com/rescore/rescore/internal/textfile"
)

// maxTOMLBytes is small because the parser compares each key with those before it.
const maxTOMLBytes = 1 << 20

// TOML reads a mapping. Dates, times, inf and nan become text.
func TOML(text string) (any, error) {
	if len(text) > maxTOMLBytes {
		return nil, tooLarge("TOML", maxTOMLBytes)
	}
	table := map[string]any{}
	if err := toml.Unmarshal([]byte(textfile.TrimMark(text)), &table); err != nil {
		fault := &NodeError{Message: strings.TrimPrefix(err.Error(), "toml: ")}
		if located, ok := errors.AsType[*toml.DecodeError](err); ok {
			fault.Line, fault.Column = located.Position()
		}
		return nil, fault
	}
	return plainTOML(table, 0)
}

func plainTOML(value any, depth int) (_ any, err error) {
	if depth > maxDepth {
		return nil, tooDeep("TOML")
	}
	switch v := value.(type) {
	case map[string]any:
		for key := range v {
			if v[key], err = plainTOML(v[key], depth+1); err != nil {
				return nil, err
			}
		}
	case []any:
		for i := range v {
			if v[i], err = plainTOML(v[i], depth+1); err != nil {
				return nil, err
			}
		}
	case int64:
		return int(v), nil
	case float64:
		if math.IsNaN(v) || math.IsInf(v, 0) {
			return strings.ToLower(strings.TrimPrefix(fmt.Sprint(v), "+")), nil
		}
	case time.Time:
		return v.Format(time.RFC3339Nano), nil
	case fmt.Stringer: // a date or a time with no zone
		return v.String(), nil
	}
	return value, nil
}
