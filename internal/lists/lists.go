// Package lists adds to package slices the few ways of picking from a list that leave the list as it is.
// No function returns nil, so what they make is never null in JSON.
package lists

import (
	"cmp"
	"maps"
	"slices"
)

// Map converts each item.
func Map[T, U any](list []T, convert func(T) U) []U {
	converted := make([]U, len(list))
	for i, item := range list {
		converted[i] = convert(item)
	}
	return converted
}

// Where returns the items of which something is true.
func Where[T any](list []T, holds func(T) bool) []T {
	kept := []T{}
	for _, item := range list {
		if holds(item) {
			kept = append(kept, item)
		}
	}
	return kept
}

// Without returns the items of which something is false.
func Without[T any](list []T, holds func(T) bool) []T {
	return Where(list, func(item T) bool { return !holds(item) })
}

// First returns up to n items. Appending to them does not change the list.
func First[T any](list []T, n int) []T { return append([]T{}, list[:min(len(list), n)]...) }

// Group gathers the items that share a key. The groups are in the order of their first items.
func Group[T any, K comparable](list []T, key func(T) K) [][]T {
	groups, index := [][]T{}, map[K]int{}
	// Items of one key are often neighbours, and are then taken together.
	for len(list) > 0 {
		k, alike := key(list[0]), 1
		for alike < len(list) && key(list[alike]) == k {
			alike++
		}
		i, seen := index[k]
		if !seen {
			i, index[k], groups = len(groups), len(groups), append(groups, nil)
		}
		groups[i], list = append(groups[i], list[:alike]...), list[alike:]
	}
	return groups
}

// Index gathers the items under their keys.
func Index[T any, K comparable](list []T, key func(T) K) map[K][]T {
	index := map[K][]T{}
	for _, item := range list {
		k := key(item)
		index[k] = append(index[k], item)
	}
	return index
}

// Set holds the key of each item.
func Set[T any, K comparable](list []T, key func(T) K) map[K]bool {
	set := map[K]bool{}
	for _, item := range list {
		set[key(item)] = true
	}
	return set
}

// Counts says how many of the items have each key.
func Counts[T any, K comparable](list []T, key func(T) K) map[K]int {
	counts := map[K]int{}
	for _, item := range list {
		counts[key(item)]++
	}
	return counts
}

// Distinct lists the items' keys, each once, in the order in which they first come up.
func Distinct[T any, K comparable](list []T, key func(T) K) []K {
	keys, seen := []K{}, map[K]bool{}
	for _, item := range list {
		if k := key(item); !seen[k] {
			keys, seen[k] = append(keys, k), true
		}
	}
	return keys
}

// SortedBy returns the items from the lowest rank to the highest. Those of one rank keep their order. No rank may be NaN.
func SortedBy[T any, Rank cmp.Ordered](list []T, rank func(T) Rank) []T {
	byRank, sorted := Index(list, rank), make([]T, 0, len(list))
	for _, each := range slices.Sorted(maps.Keys(byRank)) {
		sorted = append(sorted, byRank[each]...)
	}
	return sorted
}

// SortedSet sorts names, and keeps one of each.
func SortedSet(names []string) []string {
	return append([]string{}, slices.Compact(slices.Sorted(slices.Values(names)))...)
}
