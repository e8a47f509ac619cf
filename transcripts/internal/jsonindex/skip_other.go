//go:build !amd64

package jsonindex

// skipOrdinary leaves all the work to scanString.
func skipOrdinary(_ string, i int) (end int, flags uint32) { return i, 0 }
