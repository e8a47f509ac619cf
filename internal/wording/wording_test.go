package wording_test

import (
	"testing"

	"github.com/rescore/rescore/internal/wording"
)

func TestWording(t *testing.T) {
	for _, c := range [][2]string{
		{wording.Count(1, "run"), "1 run"},
		{wording.Count(0, "run"), "0 runs"},
		{wording.FirstFew([]string{"a", "b", "c"}, 2), "a, b and 1 more"},
		{wording.Percent(0.999), ">99%"},
		{wording.Percent(0.001), "<1%"},
		{wording.Percent(1), "100%"},
		{wording.Clip("你好", 4), "你…"},
		{wording.Clip("你好", 6), "你好"},
		{wording.OneLine(" a\n\tb "), "a b"},
	} {
		if c[0] != c[1] {
			t.Errorf("got %q, want %q", c[0], c[1])
		}
	}
}
