package digest

import (
	"cmp"
	"strings"

	"github.com/cespare/xxhash/v2"

	"github.com/rescore/rescore/internal/wording"
	"github.com/rescore/rescore/transcripts"
)

const (
	// minLoop is how often a call must give the same result to be a loop.
	minLoop = 3
	// A call that fails twice unchanged was retried in vain. With changes, it takes minFailures.
	minUnchangedFailures, minFailures = 2, 3
	// maxDescription is in bytes.
	maxDescription = 80
)

// streak is a call and how many times it was made. The zero value is none.
type streak struct {
	first *transcripts.Call
	times int
}

func (s *streak) keepLonger(other streak, least int) {
	if other.times >= least && other.times > s.times {
		*s = other
	}
}

// addWaste counts the failed calls, and finds the longest loop and the longest series of failed attempts.
// A call made again after a human spoke, or after a new command or edit, may learn something new, and is no waste.
func (w *Work) addWaste(calls []transcripts.Call) {
	type sighting struct {
		streak
		changes int
	}
	seen := map[uint64]sighting{}
	var loop, retry, failures streak
	changes := 0
	for i := range calls {
		call := &calls[i]
		if i > 0 && call.Turn != calls[i-1].Turn {
			changes++
			failures = streak{}
		}
		key := signature(call)
		same, repeated := seen[key]
		if !repeated && mayChangeThings(call) {
			changes++
		}
		if !repeated || same.changes != changes || !sameResult(same.first, call) {
			same = sighting{streak{first: call}, changes}
		}
		same.times++
		seen[key] = same
		if !call.Failed {
			loop.keepLonger(same.streak, minLoop)
			if failures.first != nil && (sameAim(failures.first, call) || mayMend(call)) {
				failures = streak{}
			}
			continue
		}
		if failures.first == nil || !sameAim(failures.first, call) {
			failures = streak{first: call}
		}
		*w.Failed++
		failures.times++
		retry.keepLonger(same.streak, minUnchangedFailures)
		retry.keepLonger(failures, minFailures)
	}
	w.Loop, w.Retry = loop.describe(), retry.describe()
}

// signature tells calls apart. A shell call is its command, since agents reword the description beside it.
// Each subagent log counts apart, since one subagent cannot know what another has read.
func signature(call *transcripts.Call) uint64 {
	input := call.Command
	if input == "" {
		input = call.Args.Raw()
	}
	var key uint64
	for _, part := range [...]string{call.Position.Source, call.Name, input} {
		key = key*31 + xxhash.Sum64String(part)
	}
	return key
}

func mayChangeThings(call *transcripts.Call) bool {
	switch call.Kind {
	case transcripts.KindRead, transcripts.KindSearch, transcripts.KindWeb:
		return false
	default:
		return !call.Failed
	}
}

// mayMend reports a call after which a failed one deserves another try. Reading or thinking in between mends nothing.
func mayMend(call *transcripts.Call) bool {
	return call.Kind == transcripts.KindWrite || call.Kind == transcripts.KindEdit || call.Kind == transcripts.KindShell
}

func sameResult(a, b *transcripts.Call) bool {
	return a.Failed == b.Failed && (a.Failed || a.Output.String() == b.Output.String())
}

// sameAim reports whether two calls use one tool on one file, or start with one program.
func sameAim(a, b *transcripts.Call) bool {
	first, _, _ := strings.Cut(a.Command, " ")
	second, _, _ := strings.Cut(b.Command, " ")
	return a.Name == b.Name && a.Path == b.Path && first == second
}

// describe names the call in one short line. It returns nil where there is no streak.
func (s streak) describe() *Repetition {
	if s.first == nil {
		return nil
	}
	input, position := cmp.Or(s.first.Command, s.first.Path, s.first.Args.String()), s.first.Position
	position.Source = strings.Clone(position.Source)
	return &Repetition{description(wording.OneLine(s.first.Name + " " + input[:min(len(input), 4*maxDescription)])), s.times, position}
}

// description shortens a text and copies it, since a digest outlives the recording that the text points into.
func description(text string) string { return strings.Clone(wording.Clip(text, maxDescription)) }
