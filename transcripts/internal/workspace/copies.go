package workspace

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"

	"github.com/rescore/rescore/transcripts"
	"github.com/rescore/rescore/transcripts/internal/records"
)

// likeness is how one part of two runs compares.
type likeness int

const (
	// unknown is where either run lacks the part.
	unknown likeness = iota
	same
	different
)

func likenessOf(equal bool) likeness {
	if equal {
		return same
	}
	return different
}

// comparison is how all the parts of two runs compare.
type comparison struct{ grades, timing, outputs, recording likeness }

// compare stops at the first part that differs, because the later ones have to be read from disk.
func compare(a, b *draft) (c comparison, agree bool) {
	if c.timing = a.spend().compare(b.spend()); c.timing == different {
		return c, false
	}
	if a.isGraded() && b.isGraded() {
		if c.grades = likenessOf(slices.EqualFunc(a.grading.grades.Value, b.grading.grades.Value, sameGrade)); c.grades == different {
			return c, false
		}
	}
	if x, y := a.hashOutputs(), b.hashOutputs(); len(x) > 0 && len(y) > 0 {
		// A copy that was made for a viewer may hold only the main outputs.
		if c.outputs = likenessOf(isSubset(x, y) || isSubset(y, x)); c.outputs == different {
			return c, false
		}
	}
	c.recording = sameBytes(a.recording, b.recording)
	return c, c.recording != different
}

// merge makes one run of two drafts with the same case and the same role, if that is what they are.
func (j *joining) merge(earlier, later *draft) bool {
	sameArm, sameRepeat := earlier.place.Arm == later.place.Arm || folded(earlier.place.Arm) == folded(later.place.Arm), earlier.repeat() == later.repeat()
	sameCase := new(earlier.eval()).is(new(later.eval()))
	sameRun := sameCase && sameArm && sameRepeat
	// Repeats can agree in everything else by chance, but not in the time and tokens that they took.
	needsTiming := !sameCase || !sameRepeat
	if earlier.answer != nil || later.answer != nil || !sameRun && !(earlier.isGraded() && later.isGraded()) || //nolint:staticcheck // It reads better so.
		needsTiming && earlier.spend().compare(later.spend()) != same {
		return false
	}
	c, agree := compare(earlier, later)
	if !agree {
		if sameRun && earlier.place.Case != later.place.Case && earlier.place.round == later.place.round {
			later.note(fmt.Sprintf("%s and %s seem to be one case, but their runs differ, so they count as two cases.", earlier.place.Case, later.place.Case))
		}
		return false
	}
	telling := c.outputs == same || c.recording == same ||
		earlier.isGraded() && slices.ContainsFunc(earlier.grading.grades.Value, func(grade transcripts.Grade) bool { return grade.Evidence != "" })
	switch oneArmNamesOther := strings.Contains(earlier.place.Arm, later.place.Arm) || strings.Contains(later.place.Arm, earlier.place.Arm); {
	case sameRun:
	case !telling, c.timing != same && !oneArmNamesOther:
		return false
	case earlier.place.Case == later.place.Case && sameArm && earlier.hasOutputs() != later.hasOutputs():
		return false
	}
	original, duplicate := earlier, later
	if later.worth() > earlier.worth() {
		original, duplicate = later, earlier
	}
	if c != (comparison{}) {
		original.note(copyNote(duplicate, original))
	}
	original.absorb(duplicate)
	return true
}

// worth orders two copies. The one that holds more is kept, and then the one with the plainer arm and the fuller name.
func (d *draft) worth() (worth int) {
	_, name := splitEvalName(d.place.Case)
	for _, has := range []bool{d.isFolder, d.hasOutputs(), d.grading != nil, d.recording != nil, d.timing != nil, isArmName(d.place.Arm), name != ""} {
		if worth *= 2; has {
			worth++
		}
	}
	return worth
}

func sameGrade(a, b transcripts.Grade) bool {
	return sameVerdict(a, b) && strings.TrimSpace(a.Text) == strings.TrimSpace(b.Text) && strings.TrimSpace(a.Evidence) == strings.TrimSpace(b.Evidence)
}

func sameVerdict(a, b transcripts.Grade) bool {
	return (a.Passed == nil) == (b.Passed == nil) && (a.Passed == nil || *a.Passed == *b.Passed)
}

func sameBytes(a, b *file) likeness {
	if a == nil || b == nil {
		return unknown
	}
	x, _, _ := a.folder.tree.Disk.ReadBytes(a.path, records.MaxRecord)
	y, _, _ := b.folder.tree.Disk.ReadBytes(b.path, records.MaxRecord)
	return likenessOf(x != nil && bytes.Equal(x, y))
}

// hashOutputs returns the sorted hashes of what the outputs hold, whatever they are called and however they were saved.
func (d *draft) hashOutputs() []uint64 {
	if d.outputHashes == nil && d.hasOutputs() {
		outputs, _ := d.readOutputs()
		for _, output := range outputs {
			if !output.isHarness {
				d.outputHashes = append(d.outputHashes, xxhash.Sum64String(strings.TrimSpace(output.hashed)))
			}
		}
		slices.Sort(d.outputHashes)
	}
	return d.outputHashes
}

func isSubset(some, sorted []uint64) bool {
	return !slices.ContainsFunc(some, func(hash uint64) bool {
		_, found := slices.BinarySearch(sorted, hash)
		return !found
	})
}
