package jsonindex

// skipOrdinary passes over the content of a string from i, many bytes at a time, for as long as it holds no escapes but
// \", \n and \t. It never stops inside an escape, and may stop early. It may set hasHighByte for bytes beyond the end.
//
//go:noescape
func skipOrdinary(s string, i int) (end int, flags uint32)

// addPlainMembers is the quick way through the commonest members of an object: plain keys with plain strings, where plain
// means printable ASCII with no escape. It adds the nodes that parseKey and parseValue would, and leaves to them
// whatever else it meets. It stops before a key, or before the value of a key that it added.
//
//go:noescape
func addPlainMembers(t *Index, i int) (end int, keyBits uint32, beforeValue bool)
