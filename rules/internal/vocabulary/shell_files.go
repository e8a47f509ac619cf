package vocabulary

import (
	"path"
	"strings"

	"github.com/rescore/rescore/rules/internal/lang"
)

// mayBeWritten returns an unknown value if a shell command may have written a file that matches, and otherwise nil.
func (s *Subject) mayBeWritten(matches func(name string) bool) *lang.Unknown {
	for _, name := range s.Run.ShellFiles {
		if !matches(name) {
			continue
		}
		if isPattern(name) {
			name = "files named " + name
		}
		return &lang.Unknown{Why: "a shell command may have written " + name + ", and the recording does not show whether it did"}
	}
	return nil
}

func isPattern(name string) bool { return strings.ContainsAny(name, "*?{[") }

// mayMatchPath is matchesPath for a name that may be a pattern itself. Two patterns may match one file unless their
// extensions differ.
func (g glob) mayMatchPath(name string) bool {
	wanted, written := path.Base(string(g)), path.Base(name)
	switch {
	case g.matchesPath(name):
		return true
	case !isPattern(written):
		return false
	case !isPattern(wanted):
		return glob(written).matchesName(wanted)
	}
	a, b := path.Ext(wanted), path.Ext(written)
	return a == b || a == "" || b == "" || isPattern(a) || isPattern(b) || strings.Contains(a, "}")
}
