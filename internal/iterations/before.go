package iterations

import "slices"

// Before returns those of the sorted labels that are earlier than one, the nearest first. Where the label is
// iteration-2/opus, an earlier round of opus is nearer than any of another model.
func Before(label string, sorted []string) []string {
	var own, others []string
	later := split(label)
	for _, other := range slices.Backward(sorted) {
		switch earlier := split(other); {
		case !IsLater(label, other):
		case earlier.above == later.above && earlier.below == later.below:
			own = append(own, other)
		default:
			others = append(others, other)
		}
	}
	return append(own, others...)
}
