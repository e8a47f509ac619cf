package workspace

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

// index finds runs by their round, the role of their arm, and the id or the name of their case.
type index struct {
	runs   map[indexKey][]*draft
	scopes map[*folder]string
	roles  map[string]string
}

type indexKey struct{ scope, variant, role, id, name string }

func newIndex() *index {
	return &index{runs: map[indexKey][]*draft{}, scopes: map[*folder]string{}, roles: map[string]string{}}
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

func (x *index) keysOf(run *draft) (byID, byName, bySpend indexKey) {
	base, eval := indexKey{scope: x.scopeOf(run.place.round), variant: run.place.Variant, role: x.roleOf(run.place.Arm)}, run.eval()
	byID, byName, bySpend = base, base, base
	byID.id, byName.name = eval.id, eval.name
	// Only their figures can show that "eval-3" is a copy of "invoice", where no metadata ties the two.
	if total := run.spend().total; total > 0 && (eval.id == "") != (eval.name == "") {
		bySpend.id, bySpend.name = "tokens", strconv.Itoa(int(total))
	}
	return byID, byName, bySpend
}

func (x *index) add(run *draft) {
	byID, byName, bySpend := x.keysOf(run)
	for _, key := range []indexKey{byID, byName, bySpend} {
		if key.id != "" || key.name != "" {
			x.runs[key] = append(x.runs[key], run)
		}
	}
}

// kin returns the runs that may be of the same case and arm as this one.
func (x *index) kin(run *draft) (found []*draft) {
	byID, byName, bySpend := x.keysOf(run)
	own := run.eval()
	const mostBySpend = 16
	alike := x.runs[bySpend]
	for i, others := range [][]*draft{x.runs[byID], x.runs[byName], alike[:min(len(alike), mostBySpend)]} {
		for _, other := range others {
			eval := other.eval()
			listed := i > 0 && own.id != "" && eval.id == own.id || i > 1 && own.name != "" && eval.name == own.name
			if other.mergedInto == nil && !listed && own.mayBe(&eval) {
				found = append(found, other)
			}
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
