package jsonindex

import "golang.org/x/sys/cpu"

// Where hasAVX2 is false, the two functions below stop at once, and so leave all the work to the parser.
var hasAVX2 = cpu.X86.HasAVX2 && cpu.X86.HasBMI1

// skipOrdinary passes over the content of a string from i, many bytes at a time, for as long as it holds no escapes but
// \", \n and \t. It never stops inside an escape, and may stop early. It may set hasHighByte for bytes beyond the end.
//
//go:noescape
func skipOrdinary(s string, i int) (end int, flags uint32)

// addPlainMembers is the quick way through the commonest members of an object: a plain key with a plain string, a whole
// number, true, false or null, and then a comma. Plain means printable ASCII with no escape. It adds the nodes that
// parseKey and parseValue would, and leaves to them whatever else it meets. It stops before a key, or before the value
// of a key that it added.
//
//go:noescape
func addPlainMembers(t *Index, i int) (end int, keyBits uint32, beforeValue bool)
