// Package arms knows the usual names of the arms of an experiment, so that every command agrees on which arm is under
// test and which is there for comparison. Start with [RoleOf].
package arms

import (
	"slices"
	"strings"

	"github.com/rescore/rescore/internal/lists"
)

// Role is what an arm's name says about its part in an experiment.
type Role int

// The roles.
const (
	// Unnamed is the role of a name that says nothing certain.
	Unnamed Role = iota
	// Candidate runs the skill under test.
	Candidate
	// OldVersion is a baseline that runs an earlier version of the skill.
	OldVersion
	// Baseline is a baseline whose name does not say what it runs.
	Baseline
	// NoSkill is a baseline that runs without the skill.
	NoSkill
)

type usualName struct {
	name string
	role Role
}

// usual lists the names that settle an arm's role. Where an experiment has several candidates, the first listed leads.
var usual = []usualName{
	{"with_skill", Candidate}, {"without_skill", NoSkill}, {"old_skill", OldVersion},
	{"new_skill", Candidate}, {"no_skill", NoSkill}, {"baseline", Baseline},
	{"with_skills", Candidate}, {"without_skills", NoSkill}, {"no_skills", NoSkill},
}

// Names returns the names that are arms wherever they are found.
func Names() []string { return lists.Map(usual, func(arm usualName) string { return arm.name }) }

// RoleOf returns the role of a usual name, in any letter case and with a hyphen or a space for the underscore,
// or written as in withSkill. A name of two words may have a prefix, as in gemini_with_skill.
func RoleOf(name string) Role {
	if i := indexOf(name); i >= 0 {
		return usual[i].role
	}
	return Unnamed
}

// indexOf allocates nothing, because it is asked about every run many times.
func indexOf(name string) int {
	return slices.IndexFunc(usual, func(arm usualName) bool {
		// The last letter, in either case, rules out most names.
		return name != "" && name[len(name)-1]|0x20 == arm.name[len(arm.name)-1] && endsIn(name, arm.name)
	})
}

// endsIn reports whether a name is some spelling of a usual one.
func endsIn(name, usual string) bool {
	first, second, twoWords := strings.Cut(usual, "_")
	if !twoWords {
		return strings.EqualFold(name, usual)
	}
	start := len(name) - len(usual)
	if start == -1 { // There is no room for a separator, as in withSkill.
		return name[len(first)] == 'S' && strings.EqualFold(name[:len(first)], first) && name[len(first)+1:] == second[1:]
	}
	if start < 0 || start > 0 && !isSeparator(name[start-1]) {
		return false
	}
	end := name[start:]
	return strings.EqualFold(end[:len(first)], first) && isSeparator(end[len(first)]) && strings.EqualFold(end[len(first)+1:], second)
}

func isSeparator(c byte) bool { return c == '_' || c == '-' || c == ' ' }

// Prefix returns what stands in front of a usual name, such as "gemini_", or "".
func Prefix(name string) string {
	if i := indexOf(name); i >= 0 {
		return name[:max(0, len(name)-len(usual[i].name))]
	}
	return ""
}

// IsBaseline reports whether a name marks an arm that is there for comparison, and so never gates.
func IsBaseline(name string) bool { return RoleOf(name) >= OldVersion }

// Leader returns the name that most surely marks the arm under test, or "" where none does.
func Leader(names []string) string {
	leader := ""
	for _, name := range names {
		if RoleOf(name) == Candidate && (leader == "" || indexOf(name) < indexOf(leader)) {
			leader = name
		}
	}
	return leader
}

// HintsAtBaseline reports whether a name holds a word such as "control". That is enough to choose the side of a
// comparison, with a warning, but not to excuse an arm from the gate.
func HintsAtBaseline(name string) bool {
	words := strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return strings.ContainsRune("_-. ", r) })
	return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(baselineWords, word) })
}

var baselineWords = []string{
	"base", "baseline", "control", "vanilla", "plain", "without", "no", "none", "noskill", "off", "old", "before", "previous",
	"基线", "对照", "对照组", "无技能", "无skill", "不带技能", "不使用skill", "不使用技能", "旧版",
}
