package workspace

import (
	"cmp"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"
)

// index finds runs by their round, the role of their arm, and the id or the name of their case.
type index struct {
	runs map[indexKey][]*draft
	// lookalikes lists the runs of an iteration by their grades, which alone can show that "eval-3" is a copy of "invoice".
	lookalikes map[lookalikeKey][]*draft
	scopes     map[*folder]string
	roles      map[string]string
}

type indexKey struct{ scope, variant, role, id, name string }

// lookalikeKey is equal for the runs of one iteration and role that have the same evidence, or else the same tokens.
type lookalikeKey struct {
	iteration *folder
	role      string
	hash      uint64
}

func newIndex(runs int) *index {
	return &index{
		runs: map[indexKey][]*draft{}, lookalikes: make(map[lookalikeKey][]*draft, runs),
		scopes: map[*folder]string{}, roles: map[string]string{},
	}
}

// scopeOf is a round's path without folders such as "transcripts", so that parallel trees of one round meet.
func (x *index) scopeOf(round *folder) string {
	if round == nil || round == round.parent {
		return ""
	}
	scope, known := x.scopes[round]
	if !known {
		if scope = x.scopeOf(round.parent); !isOneOf(round.name, collectionFolders) {
			scope += "/" + round.name
		}
		x.scopes[round] = scope
	}
	return scope
}

// roleOf is equal for the names of arms that may be one, such as "old_skill" and "z_old_skill".
func (x *index) roleOf(arm string) string {
	role, known := x.roles[arm]
	if !known {
		role = folded(cmp.Or(parseName(arm, nil).arm, arm))
		role = strings.NewReplacer("no-skill", "baseline", "without-skill", "baseline", "new-skill", "with-skill").Replace(role)
		x.roles[arm] = role
	}
	return role
}

func (x *index) keysOf(run *draft) (byID, byName indexKey) {
	base, eval := indexKey{scope: x.scopeOf(run.place.round), variant: run.place.Variant, role: x.roleOf(run.place.Arm)}, run.eval()
	byID, byName = base, base
	byID.id, byName.name = eval.id, eval.name
	return byID, byName
}

// lookalikeKeyOf returns a key whose hash is 0 where nothing could show the run to be a copy.
func (x *index) lookalikeKeyOf(run *draft) lookalikeKey {
	key := lookalikeKey{iteration: cmp.Or(run.place.iterationFolder, run.place.round), role: x.roleOf(run.place.Arm), hash: uint64(run.spend().total)}
	if run.hasOwnEvidence() {
		key.hash = run.grading.hashEvidence()
	}
	return key
}

// hashEvidence remembers its result, so that it can be worked out on many cores while the files are classified.
func (s *sheet) hashEvidence() uint64 {
	if s.evidenceHash == 0 {
		for _, grade := range s.grades.Value {
			s.evidenceHash = 31*s.evidenceHash + xxhash.Sum64String(strings.TrimSpace(grade.Evidence))
		}
	}
	return s.evidenceHash
}

func (x *index) add(run *draft) {
	byID, byName := x.keysOf(run)
	for _, key := range []indexKey{byID, byName} {
		if key.id != "" || key.name != "" {
			x.runs[key] = append(x.runs[key], run)
		}
	}
	const most = 16 // This keeps the work linear where a script gives every run the same evidence.
	if key := x.lookalikeKeyOf(run); key.hash != 0 && len(x.lookalikes[key]) < most {
		x.lookalikes[key] = append(x.lookalikes[key], run)
	}
}

// kin returns the runs of the same round and role whose case has this one's id or name.
func (x *index) kin(run *draft) (found []*draft) {
	byID, byName := x.keysOf(run)
	own := run.eval()
	for i, others := range [][]*draft{x.runs[byID], x.runs[byName]} {
		for _, other := range others {
			eval := other.eval()
			if listed := i > 0 && own.id != "" && eval.id == own.id; other.mergedInto == nil && !listed && own.mayBe(&eval) {
				found = append(found, other)
			}
		}
	}
	return found
}

// possibleCopies returns a run's kin, and the runs that look like it whatever their labels.
func (x *index) possibleCopies(run *draft) []*draft {
	found := x.kin(run)
	for _, other := range x.lookalikes[x.lookalikeKeyOf(run)] {
		if other.mergedInto == nil && other.place.Variant == run.place.Variant && !slices.Contains(found, other) {
			found = append(found, other)
		}
	}
	return found
}

// repeatsOf returns the runs of the case and arm that loose files name. Another name for the arm will do, if it must.
func (x *index) repeatsOf(loose *draft) []*draft {
	own := loose.eval()
	found := slices.DeleteFunc(x.kin(loose), func(run *draft) bool { return !own.is(new(run.eval())) })
	isOtherArm := func(run *draft) bool { return folded(run.place.Arm) != folded(loose.place.Arm) }
	if exact := slices.DeleteFunc(slices.Clone(found), isOtherArm); len(exact) > 0 || !isArmName(loose.place.Arm) || loose.dir.isAnyArm() {
		return exact
	}
	return slices.DeleteFunc(found, func(run *draft) bool { return !isArmName(run.place.Arm) || !run.isFolder })
}
