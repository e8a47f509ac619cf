// Package unreadable has the error for a document that may be sound, but whose content rescore cannot get at.
// A rule on such a document is unknown, whereas any other error makes it fail.
package unreadable

import (
	"errors"
	"fmt"
)

type reason struct{ error }

// Because returns an error that says why a document cannot be read.
func Because(format string, args ...any) error { return reason{fmt.Errorf(format, args...)} }

// Is reports whether an error came from Because.
func Is(err error) bool { return errors.As(err, new(reason)) }
