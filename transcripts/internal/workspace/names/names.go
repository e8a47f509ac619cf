// Package names knows what the name of a file, a folder or a JSON key says about runs, with nothing else to go by.
//
// Start with [Parse], which takes the labels out of a name. files.go tells what a file is for, and folders.go a folder.
package names

import (
	"cmp"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/rescore/rescore/internal/arms"
	"github.com/rescore/rescore/internal/lazy"
)

// Labels is what a name such as "eval-3-with_skill-run-2-grading" says of a run.
type Labels struct {
	// Rest is what is left of the name, which may be the case.
	Rest, Arm, Repeat string
}

// Parse takes the repeat, a usual arm name and any of these words off both ends of a name, in any order.
func Parse(name string, words ...string) Labels {
	n := Labels{Rest: strings.Trim(norm.NFC.String(name), separators)}
	for took := true; took && n.Rest != ""; {
		took = n.take(cutEnd, 2, words) || n.take(cutEnd, 1, words) || n.take(cutStart, 2, words) || n.take(cutStart, 1, words)
	}
	return n
}

// take cuts so many words off the rest, if they are a label or one of the given words.
func (n *Labels) take(cut func(name string, count int) (piece, rest string), count int, words []string) bool {
	piece, rest := cut(n.Rest, count)
	switch {
	case n.Repeat == "" && Repeat(piece) != "":
		n.Repeat = Repeat(piece)
	case n.Arm == "" && IsArm(piece):
		n.Arm = piece
	case !IsOneOf(piece, words...):
		return false
	}
	n.Rest = rest
	return true
}

func cutEnd(name string, count int) (piece, rest string) {
	at := len(name)
	for range count {
		at = strings.LastIndexAny(strings.TrimRight(name[:at], separators), separators) + 1
	}
	return name[at:], strings.TrimRight(name[:at], separators)
}

func cutStart(name string, count int) (piece, rest string) {
	rest = name
	for range count {
		rest = strings.TrimLeft(strings.TrimLeftFunc(rest, func(r rune) bool { return !isSeparator(r) }), separators)
	}
	return strings.TrimRight(name[:len(name)-len(rest)], separators), rest
}

// Loosely also takes a word such as "skill" or "control" for the arm, and the end of "login-control-2" or
// "baseline-login-r2" for the repeat. Only a name beside it, with another arm in the same place, can bear that out.
func (n Labels) Loosely() Labels {
	last, rest := cutEnd(n.Rest, 1)
	if number := Number(last, "", "r"); number != "" && n.Repeat == "" {
		shorter := Parse(rest)
		shorter.Arm, shorter.Repeat = cmp.Or(n.Arm, shorter.Arm), number
		shorter = shorter.Loosely()
		followsArm := n.Arm == "" && strings.HasSuffix(rest, shorter.Arm) // Any other bare number may be the case's own.
		if isRepeat := followsArm || Number(last, "r") != ""; isRepeat && shorter.Arm != "" && shorter.Rest != "" {
			return shorter
		}
	}
	first, afterFirst := cutStart(n.Rest, 1)
	switch lastTwo, beforeThose := cutEnd(n.Rest, 2); {
	case n.Arm != "":
	case IsOneOf(last, shortArms...):
		n.Rest, n.Arm = rest, last
	case beforeThose != "" && Switched(lastTwo) != "":
		n.Rest, n.Arm = beforeThose, lastTwo
	case IsOneOf(last, "on", "off", "before", "after"):
		n.Rest, n.Arm = rest, last
	case IsOneOf(first, shortArms...) && Switched(n.Rest) == "":
		n.Rest, n.Arm = afterFirst, first
	}
	return n
}

var (
	repeatWords = []string{"run", "trial", "repeat", "rep", "attempt", "seed", "运行"}
	// shortArms are too common as words to be arms, unless a name beside them has another arm in the same place.
	shortArms = []string{"none", "vanilla", "noskill", "without", "with", "skill", "control", "treatment", "candidate"}
)

// IsArm reports one of the usual arm names, with nothing before it.
func IsArm(name string) bool { return arms.RoleOf(name) != arms.Unnamed && arms.Prefix(name) == "" }

// IsWeakArm reports an arm from [Labels.Loosely], such as "off", in which the names of cases may well end too.
func IsWeakArm(arm string) bool { return !IsArm(arm) && !IsOneOf(arm, shortArms...) }

// Switched returns what a name such as "with-mcp" or "no-mcp" turns on or off, or "".
func Switched(name string) string {
	if first, rest := cutStart(name, 1); IsOneOf(first, "with", "without", "no") {
		return rest
	}
	return ""
}

// MayHoldArm is a quick test that spares most names being parsed.
func MayHoldArm(name string) bool {
	return HasWord(name, shortArms...) || HasWord(name, "baseline", "skills", "withSkill", "withoutSkill")
}

// Repeat returns the number in a name such as "run-2" or "第2次", or "".
func Repeat(name string) string {
	if counted, isChinese := strings.CutSuffix(name, "次"); isChinese {
		return Number(counted, "第")
	}
	return Number(name, repeatWords...)
}

// IsTurn reports a name such as "turn-2", which is a part of a run.
func IsTurn(name string) bool { return Number(name, "turn") != "" }

// Number returns the number after one of these words, without leading zeros, or "" if the name is not of that form.
func Number(name string, words ...string) string {
	word := strings.TrimRight(name, digits)
	if word == name || !IsOneOf(strings.TrimRight(word, "-_ "), words...) {
		return ""
	}
	return cmp.Or(strings.TrimLeft(name[len(word):], "0"), "0")
}

// IsEval reports a name such as "eval-3" or "eval-invoice".
func IsEval(name string) bool { return strings.HasPrefix(name, "eval-") || Number(name, "eval") != "" }

var evalLabel = lazy.Regexp(`(?is)^eval(?:[-_. ]*(\d+)(?:[-_. ]+|$)|[-_. ]+)(.*)`)

// SplitEval returns the id and the name in a case's label. Either may be "", as in "eval-3" and "invoice".
func SplitEval(label string) (id, name string) {
	if parts := evalLabel().FindStringSubmatch(label); parts != nil {
		return Number(parts[1], ""), parts[2]
	}
	return "", label
}

// EvalID returns the number in a name such as "eval-3" or "eval-3-invoice", and "" for a date such as "eval-2026-03-01".
func EvalID(label string) string {
	id, name := SplitEval(label)
	if len(id) >= len("260301") || len(id) >= len("2026") && name != "" {
		return ""
	}
	return id
}

const (
	separators = "-_. "
	digits     = "0123456789"
)

func isSeparator(r rune) bool { return r == '-' || r == '_' || r == '.' || r == ' ' }

// Words splits a name at its separators.
func Words(name string) []string { return strings.FieldsFunc(name, isSeparator) }

// IsOneOf ignores letter case.
func IsOneOf(name string, names ...string) bool {
	return slices.ContainsFunc(names, func(other string) bool { return len(other) == len(name) && strings.EqualFold(other, name) })
}

// HasWord reports a name that holds one of these words.
func HasWord(name string, words ...string) bool {
	for word := range strings.FieldsFuncSeq(name, isSeparator) {
		if IsOneOf(word, words...) {
			return true
		}
	}
	return false
}

// Folded returns a name in the form in which two spellings of it are equal.
func Folded(name string) string {
	return strings.Map(func(r rune) rune {
		if isSeparator(r) {
			return '-'
		}
		return r
	}, strings.ToLower(norm.NFC.String(name)))
}
