// Package unreadable has the error for a document that may be sound, but whose content rescore cannot get at.
// A rule on such a document is unknown, whereas any other error makes it fail.
package unreadable

import "fmt"

// Error says why a document cannot be read.
type Error struct{ why string }

func (e *Error) Error() string { return e.why }

// Because returns an *Error.
func Because(format string, args ...any) error { return &Error{fmt.Sprintf(format, args...)} }
