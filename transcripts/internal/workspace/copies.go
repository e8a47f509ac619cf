package workspace

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"

	"github.com/rescore/rescore/internal/iterations"
	"github.com/rescore/rescore/internal/lists"
	"github.com/rescore/rescore/transcripts/internal/records"
	"github.com/rescore/rescore/transcripts/internal/workspace/names"
)

// This file finds the runs that are stored twice.

// lookalikeKey is equal for the runs of one iteration and role that have the same evidence, or else the same timing.
type lookalikeKey struct {
	iteration *folder
	role      string
	hash      uint64
}

type caseInRound struct {
	round         *folder
	variant, name string
}

func caseOf(run *draft) caseInRound {
	return caseInRound{run.place.round, run.place.Variant, run.place.Case}
}

// lookalikeKeyOf returns a key whose hash is 0 where nothing could show the run to be a copy.
func lookalikeKeyOf(run *draft) lookalikeKey {
	spent := run.spend()
	key := lookalikeKey{cmp.Or(run.place.iterationFolder, run.place.round), run.role(), uint64(cmp.Or(spent.Total, spent.Seconds+0.5))}
	if hasOwnEvidence(run) {
		key.hash = run.grading.EvidenceHash()
	}
	return key
}

// hasOwnEvidence reports a grading with so much evidence that a grader must have written it about this very run.
func hasOwnEvidence(d *draft) bool {
	const enough = 30 // A script writes "found" or "3 matches" of any run.
	return d.isGraded() && d.grading.HasEvidence(enough)
}

// mergeIfOne makes one run of two drafts of the same role, if they are two halves of one run or one is a copy of the other.
func (j *joining) mergeIfOne(earlier, later *draft) {
	a, b := earlier.place, later.place
	isSameRun := earlier.identity().is(later.identity()) && names.Folded(a.Arm) == names.Folded(b.Arm) &&
		earlier.repeat() == later.repeat() && scopeOf(a) == scopeOf(b)
	if earlier.mergedInto != nil || earlier.answer != nil || later.answer != nil {
		return
	}
	if !isSameRun && !isCopy(earlier, later) {
		return
	}
	switch found := compare(earlier, later); {
	case found == different:
		if a.Case != b.Case && a.round == b.round {
			later.note(fmt.Sprintf("%s and %s seem to be one case, but their runs differ, so they count as two cases.", a.Case, b.Case))
		}
	case j.originals[caseOf(later)] == caseOf(earlier): // All the runs of a case must go by one name.
		j.merge(earlier, later, found)
	case j.originals[caseOf(earlier)] == caseOf(later), worth(later) > worth(earlier):
		j.merge(later, earlier, found)
	default:
		j.merge(earlier, later, found)
	}
}

func (j *joining) merge(original, duplicate *draft, found likeness) {
	if areHalves := found == unknown; !areHalves {
		original.note(copyNote(duplicate, original))
	}
	if caseOf(duplicate) != caseOf(original) {
		j.originals[caseOf(duplicate)] = caseOf(original)
	}
	original.absorb(duplicate)
}

// isCopy is asked of runs whose labels differ. The more they differ, the more proof it takes.
func isCopy(x, y *draft) bool {
	if !x.isGraded() || !y.isGraded() {
		return false
	}
	a, b, one, other := x.place, y.place, x.identity(), y.identity()
	// Cases may be numbered twice in different ways, so one name makes up for two ids.
	isOtherCase := !one.mayBe(other) && (one.name == "" || one.name != other.name)
	isSameRound := scopeOf(a) == scopeOf(b)
	armsMatch := strings.Contains(a.Arm, b.Arm) || strings.Contains(b.Arm, a.Arm)
	isTied := one.is(other) || hasOwnEvidence(x)
	labelsFit := isSameRound && armsMatch && x.repeat() == y.repeat() && !isOtherCase && isTied
	// Repeats and models can agree in everything else by chance, but not in the time and tokens that they took.
	if !labelsFit && compareTiming(x, y) != same {
		return false
	}
	areRepeats := isSameRound && a.Case == b.Case && a.Arm == b.Arm
	if isUnevenRepeat := areRepeats && x.hasOutputs() != y.hasOutputs(); isUnevenRepeat || compare(x, y) == different {
		return false
	}
	isShownByGrading := !isOtherCase && x.grading.HasEvidence(1)
	return isShownByGrading || compareWork(x, y) == same
}

// mergeRestOfCases finds the copies that prove too little on their own, as that of a crashed run does, from the other
// runs of their cases.
func (j *joining) mergeRestOfCases() {
	if len(j.originals) == 0 {
		return
	}
	type slot struct {
		caseInRound
		arm, repeat string
	}
	bySlot := map[slot]*draft{}
	for _, run := range j.runs {
		bySlot[slot{caseOf(run), run.place.Arm, run.repeat()}] = run
	}
	for _, run := range j.runs {
		original := bySlot[slot{j.originals[caseOf(run)], run.place.Arm, run.repeat()}].final()
		if original == nil || original == run || run.mergedInto != nil {
			continue
		}
		if bothCrashed := original.isEmpty() && run.isEmpty(); bothCrashed || compare(original, run) == same {
			original.note(copyNote(run, original))
			original.absorb(run)
		}
	}
}

// mergeSharers makes one run of those that took the very same grading, as a folder and its outputs do where a glob names both.
func (j *joining) mergeSharers() {
	owners := map[*sheet]*draft{}
	for _, run := range lists.SortedBy(j.runs, func(run *draft) int { return run.dir.depth }) {
		if outer := owners[run.grading]; outer != nil {
			outer.absorb(run)
		} else if run.grading != nil {
			owners[run.grading] = run
		}
	}
	j.runs = slices.DeleteFunc(j.runs, func(run *draft) bool { return run.mergedInto != nil })
}

// worth orders two copies. The one that holds more is kept, and then the one with the plainer arm and the fuller name.
func worth(d *draft) (worth int) {
	_, name := names.SplitEval(d.place.Case)
	isSetAside := iterations.IsSetAside(d.id())
	for _, has := range []bool{!isSetAside, d.place.Variant == "", d.isFolder, d.hasOutputs(), d.grading != nil, d.recording != nil, d.timing != nil,
		names.IsArm(d.place.Arm), names.HasWord(d.place.Arm, "with"), name != ""} {
		if worth *= 2; has {
			worth++
		}
	}
	return worth
}

func copyNote(duplicate, original *draft) string {
	return fmt.Sprintf("%s is a copy of %s, so they count as one run.", duplicate.id(), original.id())
}

// likeness is how two runs compare. That of several parts is the greatest of theirs.
type likeness int

const (
	// unknown is where either run lacks the part.
	unknown likeness = iota
	same
	different
)

func likenessOf(isComparable, isEqual bool) likeness {
	switch {
	case !isComparable:
		return unknown
	case isEqual:
		return same
	}
	return different
}

// compare looks at the work last, because that has to be read from disk.
func compare(a, b *draft) likeness {
	grades := unknown
	if a.isGraded() && b.isGraded() {
		grades = likenessOf(true, a.grading.Equals(b.grading.Sheet))
	}
	if grades == different || compareTiming(a, b) == different {
		return different
	}
	return max(grades, compareTiming(a, b), compareWork(a, b))
}

// compareWork compares the outputs and the recordings. A copy that was made for a viewer may hold only the main outputs.
func compareWork(a, b *draft) likeness {
	x, y := hashOutputs(a), hashOutputs(b)
	oneHoldsAll := len(lists.SortedSet(slices.Concat(x, y))) == max(len(x), len(y))
	outputs := likenessOf(len(x) > 0 && len(y) > 0, oneHoldsAll)
	if outputs == different {
		return different // The recordings need not be read.
	}
	return max(outputs, sameBytes(a.recording, b.recording))
}

func compareTiming(a, b *draft) likeness { return likenessOf(a.spend().Compare(b.spend())) }

func sameBytes(a, b *file) likeness {
	if a == nil || b == nil {
		return unknown
	}
	x, _, _ := a.folder.tree.Disk.ReadBytes(a.path, records.MaxRecord)
	y, _, _ := b.folder.tree.Disk.ReadBytes(b.path, records.MaxRecord)
	return likenessOf(true, x != nil && bytes.Equal(x, y))
}

// hashOutputs returns the hashes of what the outputs hold, whatever they are called and however they were saved.
func hashOutputs(d *draft) []string {
	if len(d.outputHashes) == 0 && d.hasOutputs() {
		outputs, _ := readOutputs(d)
		own := lists.Where(outputs, func(o output) bool { return o.role == outputOwn })
		d.outputHashes = lists.Distinct(own, func(o output) string { return fmt.Sprint(xxhash.Sum64String(strings.TrimSpace(o.hashed))) })
	}
	return d.outputHashes
}
