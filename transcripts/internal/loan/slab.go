package loan

// Slab hands out lists of one type from memory that is used again after Reset. The zero value is ready for use.
type Slab[T any] struct{ taken []T }

// Make returns an empty list with room for n zero items.
func (s *Slab[T]) Make(n int) []T {
	if len(s.taken)+n > cap(s.taken) || s.taken == nil {
		s.taken = make([]T, 0, max(n, 2*cap(s.taken))) // The earlier lists keep the memory that they have.
	}
	start := len(s.taken)
	s.taken = s.taken[:start+n]
	return s.taken[start : start : start+n]
}

// Reset takes back all the lists, which must not be used again.
func (s *Slab[T]) Reset() {
	clear(s.taken)
	s.taken = s.taken[:0]
}
