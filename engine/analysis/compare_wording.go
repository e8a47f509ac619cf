package analysis

import (
	"fmt"
	"math"
	"strconv"
)

// inPoints writes a rate, or a difference of rates, in hundredths, to one decimal at most.
func inPoints(value float64) string {
	rounded := math.Round(value*1000) / 10
	if rounded == 0 {
		return "0" // and never "-0"
	}
	return strconv.FormatFloat(rounded, 'f', -1, 64)
}

// gapText writes the size of a difference between two rates, as in "12.5 points".
func gapText(difference float64) string {
	switch size := inPoints(math.Abs(difference)); size {
	case "0":
		return "less than 0.1 points"
	case "1":
		return "1 point"
	default:
		return size + " points"
	}
}

func pText(p float64) string {
	if p < 0.001 {
		return "p < 0.001"
	}
	return fmt.Sprintf("p = %.3g", p)
}
