package lists

import (
	"encoding/json"
	"slices"
	"testing"
)

func TestListsKeepTheirOrderAndAreNeverNull(t *testing.T) {
	size, isLong := func(word string) int { return len(word) }, func(word string) bool { return len(word) > 1 }
	for want, words := range map[string][]string{
		`[[2,1,2,1],["bb","aa"],["c","c"],["bb"],[["bb","aa"],["c","c"]],[2,1],["c","c","bb","aa"],["aa","bb","c"],{"1":2,"2":2}]`: {"bb", "c", "aa", "c"},
		`[[],[],[],[],[],[],[],[],{}]`: nil,
	} {
		before := slices.Clone(words)
		got, err := json.Marshal([]any{
			Map(words, size), Where(words, isLong), Without(words, isLong), First(words, 1),
			Group(words, size), Distinct(words, size), SortedBy(words, size), SortedSet(words), Counts(words, size),
		})
		if err != nil || string(got) != want || !slices.Equal(words, before) {
			t.Errorf("%q gave %s and %v, and became %q; want %s", before, got, err, words, want)
		}
	}
}
