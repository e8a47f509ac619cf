package jsonindex

// skipOrdinary passes over the content of a string from i, many bytes at a time, for as long as it holds no escapes but
// \" and \n. It never stops inside an escape, and may stop early. It may set hasHighByte for bytes beyond the end.
//
//go:noescape
func skipOrdinary(s string, i int) (end int, flags uint32)
