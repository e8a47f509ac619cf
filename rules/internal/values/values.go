// Package values reads YAML, JSON, TOML and CSV into plain data, and checks it against JSON Schemas.
//
// Plain data is nil, bool, int, finite float64, string, []any and map[string]any, and nothing else.
package values

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"strings"
	"time"
)

// ErrLimit is wrapped by the error for input that is too large or deep to read. Such input may well be valid.
var ErrLimit = errors.New("past a limit")

const (
	maxDepth      = 200
	maxYAMLBytes  = 4 << 20
	maxYAMLValues = 1_000_000
	maxDataBytes  = 32 << 20 // JSON, CSV, and YAML once its aliases are expanded
	maxDataValues = 2_000_000
)

// NodeError is a mistake in a document. Line and Column count from 1, and are 0 where unknown.
type NodeError struct {
	Line, Column int
	Message      string
	cause        error
}

func (e *NodeError) Error() string {
	if e.Line == 0 {
		return e.Message
	}
	return fmt.Sprintf("line %d: %s", e.Line, e.Message)
}

// Unwrap returns ErrLimit if a limit was the cause.
func (e *NodeError) Unwrap() error { return e.cause }

func tooLarge(format string, limit int) error {
	return &NodeError{Message: fmt.Sprintf("the %s is larger than the limit of %d MiB", format, limit>>20), cause: ErrLimit}
}

func tooMany(format string, limit int) error {
	return &NodeError{Message: fmt.Sprintf("the %s holds more than the limit of %d values", format, limit), cause: ErrLimit}
}

func tooDeep(format string) error {
	return &NodeError{Message: fmt.Sprintf("the %s is nested deeper than the limit of %d levels", format, maxDepth), cause: ErrLimit}
}

// requireCollection refuses a scalar: nearly any prose is a valid YAML string.
func requireCollection(value any) (any, error) {
	var found string
	switch value.(type) {
	case map[string]any, []any:
		return value, nil
	case nil:
		found = "nothing"
	case string:
		found = "plain text"
	default:
		found = fmt.Sprint(value)
	}
	return nil, &NodeError{Message: "expected a mapping or a list, found " + found}
}

// plain turns what the JSON or the TOML library decoded into plain data, in place. Only TOML can still be too deep.
func plain(value any, depth int) (_ any, err error) {
	if depth > maxDepth {
		return nil, tooDeep("TOML")
	}
	switch v := value.(type) {
	case map[string]any:
		for key := range v {
			if v[key], err = plain(v[key], depth+1); err != nil {
				return nil, err
			}
		}
	case []any:
		for i := range v {
			if v[i], err = plain(v[i], depth+1); err != nil {
				return nil, err
			}
		}
	case json.Number:
		return decimal(string(v)), nil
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
