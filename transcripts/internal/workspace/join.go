package workspace

import (
	"cmp"
	"slices"
	"strings"

	"github.com/rescore/rescore/internal/lists"
	"github.com/rescore/rescore/transcripts/internal/workspace/names"
)

// joining merges the drafts that share iteration, case, arm and repeat.
type joining struct {
	*gathering
	runs []*draft
	// byCase lists each run under the id of its case, and under its name.
	byCase map[caseKey][]*draft
	// lookalikes lists runs by their grades or their timing, which alone can show that "eval-3" is a copy of "invoice".
	lookalikes map[lookalikeKey][]*draft
	// originals maps a case, one of whose runs was a copy, to the case of the original.
	originals map[caseInRound]caseInRound
}

// caseKey is the id or the name of a case, in one round and for one role of an arm.
// Its repeat is "" where any will do.
type caseKey struct{ scope, role, repeat, id, name string }

// join turns the drafts into runs.
func join(g *gathering) *joining {
	j := &joining{gathering: g, byCase: map[caseKey][]*draft{}, lookalikes: map[lookalikeKey][]*draft{}, originals: map[caseInRound]caseInRound{}}
	waiting := g.addOthers()
	for _, run := range g.folderRuns {
		j.admit(run)
	}
	// A file that names no repeat can be placed only once all the repeats are known.
	namesRepeat := func(loose *draft) bool { return loose.place.Repeat != "" }
	for _, loose := range append(lists.Where(g.looseRuns, namesRepeat), lists.Without(g.looseRuns, namesRepeat)...) {
		j.place(loose)
	}
	j.mergeRestOfCases()
	j.addSummaries()
	for _, group := range waiting { // These lie apart from their runs, as in a folder of transcripts.
		repeats := j.repeatsOf(group)
		if target := repeatFor(group, repeats); target != nil && !areSeveralCases(repeats) {
			sortOthers(group, target.recording == nil && !target.hasOutputs())
			chooseRecording(group, target)
			target.absorb(group)
		}
	}
	j.runs = slices.DeleteFunc(j.runs, func(run *draft) bool { return run.mergedInto != nil })
	return j
}

// admit adds a run, unless it is a copy or the other half of one that is there.
func (j *joining) admit(run *draft) {
	kin, look := j.kin(run, run.repeat()), lookalikeKeyOf(run)
	if areSeveralCases(kin) {
		kin = nil
	}
	for _, other := range slices.Concat(kin, j.lookalikes[look]) {
		j.mergeIfOne(other, run)
		if run.mergedInto != nil {
			return
		}
	}
	for _, repeat := range []string{"", run.repeat()} {
		for _, key := range keysOf(run, scopeOf(run.place), repeat) {
			j.byCase[key] = append(j.byCase[key], run)
		}
	}
	const most = 16 // This keeps the work linear where a script gives every run the same evidence.
	if look.hash != 0 && len(j.lookalikes[look]) < most {
		j.lookalikes[look] = append(j.lookalikes[look], run)
	}
	j.runs = append(j.runs, run)
	for f := run.dir; f.firstRun == nil && f.depth >= 0; f = f.parent {
		f.firstRun = run
	}
}

func keysOf(run *draft, scope, repeat string) (keys []caseKey) {
	role, own := run.role(), run.identity()
	if own.id != "" {
		keys = append(keys, caseKey{scope, role, repeat, own.id, ""})
	}
	if own.name != "" {
		keys = append(keys, caseKey{scope, role, repeat, "", own.name})
	}
	return keys
}

// scopeOf is the path of a place's round without folders such as "transcripts", so that parallel trees of one round meet.
func scopeOf(p *Place) string {
	if p.round.scope == "" {
		for f := p.round; f != f.parent; f = f.parent {
			if !names.IsSorting(f.name) {
				p.round.scope = f.name + "/" + p.round.scope
			}
		}
	}
	return p.round.scope + p.Variant
}

var sameRoles = strings.NewReplacer("no-skill", "baseline", "without-skill", "baseline", "new-skill", "with-skill")

// role is equal for the names of arms that may be one, such as "old_skill" and "z_old_skill".
func (d *draft) role() string {
	if d.knownRole == "" {
		d.knownRole = sameRoles.Replace(names.Folded(cmp.Or(names.Parse(d.place.Arm).Arm, d.place.Arm)))
	}
	return d.knownRole
}

// kin returns the runs of the same round and role whose case has this one's id or name, and differs in neither.
func (j *joining) kin(run *draft, repeat string) (found []*draft) {
	own := run.identity()
	for _, key := range keysOf(run, scopeOf(run.place), repeat) {
		for _, other := range j.byCase[key] {
			theirs := other.identity()
			isListed := key.id == "" && own.id != "" && own.id == theirs.id
			if other.mergedInto == nil && !isListed && own.mayBe(theirs) {
				found = append(found, other)
			}
		}
	}
	return found
}

// areSeveralCases reports runs such as eval-1-wine and eval-1-tea, neither of which can be what "eval-1" means.
func areSeveralCases(runs []*draft) bool {
	return slices.ContainsFunc(runs, func(run *draft) bool { return !run.identity().mayBe(runs[0].identity()) })
}

// repeatsOf returns the runs of the case and arm that loose files name. Another usual name for the arm will do, if it must.
func (j *joining) repeatsOf(loose *draft) []*draft {
	found, arm := j.kin(loose, ""), loose.place.Arm
	exact := lists.Where(found, func(run *draft) bool { return names.Folded(run.place.Arm) == names.Folded(arm) })
	if len(exact) > 0 || !names.IsArm(arm) || loose.dir.place().armFolder == loose.dir {
		return exact
	}
	return lists.Where(found, func(run *draft) bool { return names.IsArm(run.place.Arm) && run.isFolder })
}

// place joins loose files to the run that they describe, or makes a run of them.
func (j *joining) place(loose *draft) {
	repeats := j.repeatsOf(loose)
	target := repeatFor(loose, repeats)
	gradedAlike := firstOf(repeats, func(run *draft) bool {
		return loose.isGraded() && run.isGraded() && run.grading.Repeats(loose.grading.Sheet)
	})
	namesRepeat := loose.place.Repeat != ""
	mayBeFirst := !namesRepeat && !slices.ContainsFunc(repeats, func(run *draft) bool { return run.repeat() == "1" })
	hasOwnRepeat := namesRepeat || mayBeFirst
	switch {
	case loose.answer != nil:
		j.admit(loose)
	case areSeveralCases(repeats):
		j.leaveUnplaced(loose)
	case mayBeFirst && isFirstOf(repeats, loose, target):
		j.admit(loose)
	case target != nil:
		addsNothing := !loose.isGraded() || gradedAlike != nil
		if addsNothing && loose.place.isStray && !target.isEmpty() {
			target.note(copyNote(loose, target))
		}
		chooseRecording(loose, target)
		target.absorb(loose)
	case loose.isOutside:
	case !namesRepeat && gradedAlike != nil: // An arm repeats the grading of one of its runs.
		gradedAlike.rivals = append(gradedAlike.rivals, loose.grading)
	case hasOwnRepeat && canBeRun(loose, len(repeats) > 0):
		j.admit(loose)
	default:
		j.leaveUnplaced(loose)
	}
}

// leaveUnplaced reports the gradings among loose files that belong to no run. Their recording is left to be read alone.
func (j *joining) leaveUnplaced(loose *draft) {
	for _, s := range append(loose.rivals, loose.grading) {
		switch {
		case s == nil:
		case s.file.fault != nil:
			s.file.use, j.Problems = useProblem, append(j.Problems, *s.file.fault)
		case len(s.Grades.Value) > 0:
			j.reject(s.file, ofNoRun)
		}
	}
}

// isFirstOf reports the first run of an arm, which may lie in the arm itself where only later ones were given folders.
func isFirstOf(repeats []*draft, loose, target *draft) bool {
	if !loose.isGraded() || loose.isOutside || len(repeats) == 0 {
		return false
	}
	if target != nil && !target.isGraded() {
		return compareTiming(loose, target) == different
	}
	return !slices.ContainsFunc(repeats, func(run *draft) bool { return run.isGraded() && compare(loose, run) != different })
}

// repeatFor returns the repeat that loose files belong to, or nil. Files that name no repeat belong to the only one.
func repeatFor(loose *draft, repeats []*draft) *draft {
	own := loose.place.Repeat
	if own == "" && len(repeats) == 1 {
		only := repeats[0].dir
		isOther := func(f *folder) bool { return f != only && isRepeatFolder(f) }
		if !loose.isOutside || !isRepeatFolder(only) || !slices.ContainsFunc(only.parent.list().folders, isOther) {
			return repeats[0]
		}
	}
	return firstOf(repeats, func(run *draft) bool { return run.place.Repeat == own || run.repeat() == own })
}

// canBeRun reports loose files that say enough to be a run on their own.
func canBeRun(d *draft, hasOtherRepeats bool) bool {
	p := d.place
	switch {
	case d.recording == nil && d.dir.hasSeveralRecordings():
		return d.isGraded() // The files are about one of the folder's recordings, and nothing says which.
	case !p.isLabelled() && p.caseFolder != nil && p.caseFolder.firstRun != nil:
		return false // They lie above other runs, and sum those up.
	case d.recording != nil:
		return true
	case !d.isGraded() && p.caseFolder != nil && d.dir.firstRun != nil && d.dir.firstRun.place.Case != p.Case:
		return false // They lie in an arm, above its cases.
	case d.grading == nil:
		isOwnRepeat := p.Repeat != "" || !hasOtherRepeats
		return p.Arm != "" && d.hasOutputs() && isOwnRepeat
	}
	file, isInCase := d.grading.file, p.certainty > caseByDefault
	liesAboveFolders := d.dir.firstRun != nil && d.dir.firstRun.isFolder
	switch {
	case file.varies.Several && !names.SaysGrades(file.name) && !names.IsArm(p.Arm) && liesAboveFolders:
		return false // The file analyses the runs around it, and its keys are no arms.
	case !d.isGraded():
		isArmOfCase := p.Arm != "" && isInCase
		return isArmOfCase || d.hasOutputs()
	}
	namesCase := names.IsEval(p.Case) || d.grading.Keys.Case() != "" || isInCase && p.Iteration != ""
	return p.Arm != "" || namesCase || d.hasOutputs() || file.varies.Several || file.named
}

// chooseRecording gives a run the fuller of its own recording and a loose one. If they are equally full and differ, the
// loose one is of another run.
func chooseRecording(loose, run *draft) {
	switch own, other := run.recording, loose.recording; {
	case own == nil || other == nil || loose.place.isStray:
	case other.rank() > own.rank():
		run.recording, loose.recording = other, own
	case other.rank() == own.rank() && sameBytes(own, other) != same:
		loose.recording = nil
	}
}
