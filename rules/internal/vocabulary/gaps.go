package vocabulary

import (
	"slices"
	"strings"

	"github.com/rescore/rescore/rules/internal/lang"
	"github.com/rescore/rescore/transcripts"
)

// gap reports whether a rule must take these facts to be incomplete, and why.
func (s *Subject) gap(facts transcripts.Facts) (why string, found bool) {
	if why, found = s.Run.Gap(facts); !found || s.AsSeen {
		return "", false
	}
	return "the missing part of the recording could change this: " + strings.TrimSuffix(why, "."), true
}

// atLeast takes a value that the missing part of a recording could only add to. Where these facts are incomplete, true
// stays true, a number, list or text becomes a lower bound, and all else is unknown.
func (s *Subject) atLeast(facts transcripts.Facts, value lang.Value) lang.Value {
	why, incomplete := s.gap(facts)
	if !incomplete {
		return value
	}
	switch v := value.(type) {
	case *lang.Unknown:
		return v
	case string, []lang.Value:
		// Files move when they change again, so their order is never settled.
		if facts != transcripts.FactFiles && s.lacksOnlyItsEnd(facts) && !s.lacksStart() {
			return lang.Start(v, why)
		}
		return lang.Partial(v, why)
	}
	return lang.Bound(value, why)
}

func (s *Subject) lacksStart() bool {
	_, lacks := s.gap(transcripts.FactStart)
	return lacks
}

// lacksOnlyItsEnd tells a recording that stops early from one that lacks work in its middle, such as a subagent's.
func (s *Subject) lacksOnlyItsEnd(facts transcripts.Facts) bool {
	return !slices.ContainsFunc(s.Run.Gaps, func(gap transcripts.Gap) bool { return gap.Facts&facts != 0 && gap.Facts&transcripts.FactTurns == 0 })
}

// atLeast is the subject's, for a value of this turn. A recording that stops early has all of its earlier turns.
func (t *turn) atLeast(facts transcripts.Facts, value lang.Value) lang.Value {
	s := t.subject
	switch {
	case t.Number == 1 && s.lacksStart():
		return s.atLeast(facts|transcripts.FactStart, value)
	case t.Number < len(s.Run.Turns.Value) && s.lacksOnlyItsEnd(facts):
		return value
	}
	return s.atLeast(facts, value)
}

// seen returns what the recording shows of a value that may be partial.
func seen(value lang.Value) lang.Value {
	if partial, ok := value.(*lang.Unknown); ok && partial.Seen != nil {
		return partial.Seen
	}
	return value
}
