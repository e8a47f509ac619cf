// Package values reads YAML, JSON, TOML and CSV into plain data, and checks it against JSON Schemas.
//
// Plain data is nil, bool, int, finite float64, string, []any and map[string]any, and nothing else.
package values

import (
	"errors"
	"fmt"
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
