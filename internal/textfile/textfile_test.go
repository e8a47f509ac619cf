package textfile_test

import (
	"io"
	"strings"
	"testing"

	"github.com/rescore/rescore/internal/textfile"
)

func TestAMarkChangesNothing(t *testing.T) {
	for _, saved := range []string{"a好", "\ufeffa好", "\xff\xfea\x00\x7d\x59"} {
		if got, err := io.ReadAll(textfile.NewReader(strings.NewReader(saved))); string(got) != "a好" || err != nil {
			t.Errorf("%q gave %q, %v", saved, got, err)
		}
	}
}
