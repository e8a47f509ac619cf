package wording

import (
	"fmt"
	"math"
)

// SignedPoints writes a difference of two rates in percentage points, as in "+12". Only no difference at all is "0".
func SignedPoints(difference float64) string {
	switch size := math.Abs(difference); {
	case size < 1e-9:
		return "0"
	case size < 0.01:
		return fmt.Sprintf("%+.1g", difference*100)
	}
	return fmt.Sprintf("%+.0f", math.Round(difference*100))
}
