package workspace

import (
	"cmp"
	"slices"
	"strings"

	"github.com/rescore/rescore/transcripts/internal/jsonindex"
)

// keyLabels is what the keys around a list of verdicts say about its run.
type keyLabels struct {
	id, name, arm, repeat, variant string
	// other is the innermost key that is no usual word. It may name the case or the arm.
	other string
	// guessed is set where the case is only the id or the name of an item, which may as well be a section of one grading.
	guessed bool
}

var armKeys = []string{"configuration", "config", "arm", "variant", "run_type", "condition", "mode"}

// with adds the labels that an object's own keys give.
func (k keyLabels) with(v jsonindex.Value) keyLabels {
	for key, member := range v.Members() {
		if member.IsObject() || member.IsArray() || !member.IsSet() {
			continue
		}
		switch label := member.Label(); key {
		case "eval_id", "evalId", "case_id", "caseId", "eval", "case", "test_case", "scenario":
			k = k.withCase(label)
		case "eval_name", "evalName", "case_name", "caseName":
			k.name = label
		case "run_number", "runNumber", "run", "trial", "repeat", "rep", "attempt", "run_id":
			k = k.withRun(label, key != "run_id")
		case "model":
			k.variant = label
		case "iteration":
			k.variant = cmp.Or(k.variant, "iteration-"+strings.TrimPrefix(label, "iteration-"))
		case "with_skill", "withSkill":
			if isFlag := len(armVerdicts(v)) == 1; isFlag && member.IsTrue() {
				k.arm = cmp.Or(k.arm, "with_skill")
			} else if isFlag && member.IsFalse() {
				k.arm = cmp.Or(k.arm, "without_skill")
			}
		case "group", "setting", "setup", "type":
			if k.arm == "" && isArmName(label) {
				k.arm = label
			}
		default:
			if member.IsString() && slices.Contains(armKeys, key) && !isArmName(k.arm) {
				k.arm = label
			}
		}
	}
	return k
}

func (k keyLabels) withCase(label string) keyLabels {
	id, name := splitEvalName(label)
	if number := numbered(label, ""); number != "" {
		id, name = number, ""
	}
	k.id, k.name = cmp.Or(id, k.id), cmp.Or(name, k.name)
	return k
}

// withRun reads a run's number, or a name such as "eval-1-with_skill".
func (k keyLabels) withRun(label string, mayBeNumber bool) keyLabels {
	if number := numbered(label, ""); number != "" && mayBeNumber {
		k.repeat = number
	} else if n := parseName(strings.ReplaceAll(label, "/", "-"), nil); n.arm != "" || n.repeat != "" {
		k.arm, k.repeat = cmp.Or(k.arm, n.arm), cmp.Or(k.repeat, n.repeat)
		if k.id+k.name == "" {
			k = k.withCase(n.rest)
		}
	}
	return k
}

// withItem adds the labels that only an item of a list can have. At the top of a file, these keys mean other things.
func (k keyLabels) withItem(item jsonindex.Value) keyLabels {
	if version := item.Get("version"); version.IsString() {
		k.arm = cmp.Or(k.arm, version.Text())
	}
	if own := k.with(item); own.id+own.name != "" {
		return k
	}
	id, name := item.Any("id", "task_id", "test_id"), item.Any("name", "test_name")
	if !id.Exists() && !name.Exists() {
		name = item.Any("task", "test")
	}
	for _, label := range []string{id.Label(), name.Label()} {
		if k.arm == "" && parseName(label, nil).arm != "" {
			k = k.withRun(label, false)
		} else if label != "" {
			k = k.withCase(label)
			k.guessed = !isEvalName(label)
		}
	}
	return k
}

// under adds the label that a member's key gives.
func (k keyLabels) under(key string) keyLabels {
	switch n := parseName(key, wrapperKeys); {
	case n.arm != "" || n.repeat != "":
		k.arm, k.repeat = cmp.Or(n.arm, k.arm), cmp.Or(n.repeat, k.repeat)
		if n.rest != "" {
			k = k.withCase(n.rest)
		}
	case isEvalName(key):
		k = k.withCase(key)
	case isIteration(key):
		k.variant = key
	case n.rest != "" && !isOneOf(key, wrapperKeys):
		if k.other != "" && k.id+k.name == "" {
			k = k.withCase(k.other)
			k.guessed = true
		}
		k.other = key
	}
	return k
}

// caseLabel returns the name of the case, else one made from its id, else "".
func (k keyLabels) caseLabel() string {
	if k.name == "" && k.id != "" {
		return "eval-" + k.id
	}
	return k.name
}
