package jsonindex

import "testing"

func TestOlderProcessorsReadTheSame(t *testing.T) {
	defer func(had bool) { hasAVX2 = had }(hasAVX2)
	hasAVX2 = false
	TestLongStringsAgreeWithTheStandardLibrary(t)
	TestObjectsAgreeWithTheStandardLibrary(t)
}
