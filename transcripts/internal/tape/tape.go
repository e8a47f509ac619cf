// Package tape is the former name of jsonindex, kept until its last importers have moved.
package tape

import "github.com/rescore/rescore/transcripts/internal/jsonindex"

// The types of jsonindex.
type (
	Value  = jsonindex.Value
	Tape   = jsonindex.Index
	Digest = jsonindex.Digest
)

// The functions of jsonindex.
var (
	Parse   = jsonindex.Parse
	Unquote = jsonindex.Unquote
)
