// Package iterations knows what the labels of iterations look like, so that every command agrees on which is the latest.
//
// A label is a name such as iteration-2. Where several folders hold the same cases, it is the path of the folder, as in
// iteration-2/opus or old/iteration-1. Start with [Compare].
package iterations

import (
	"cmp"
	"slices"
	"strings"

	"github.com/rescore/rescore/internal/lazy"
	"github.com/rescore/rescore/transcripts"
)

var (
	numbered = lazy.Regexp(`(?i)^(?:iteration[-_ ]*(?:\d|final$)|(?:iter|迭代)[-_ ]*\d+$)`)
	counted  = lazy.Regexp(`(?i)^(?:(?:v|version|round|run|batch|pass)?[-_ ]?\d[\d.]*|第.+[轮次])$`)
	dated    = lazy.Regexp(`(?:^|\D)20\d\d[-_.]?(?:0[1-9]|1[0-2])[-_.]?[0-3]\d`)
	aside    = lazy.Regexp(`(?i)(?:(?:^|[^a-z])(?:old|bak|backups?|archived?|previous|prev|copy|orig|discarded|stale)(?:[-_ ](?:runs?|results?|iterations?))?|备份|副本|归档|旧版?|\(\d+\))[^\pL/]*(?:$|/)`)
	// earlier has words that may as well name a group of cases, so they only order folders that are iterations already.
	earlier = lazy.Regexp(`(?i)(?:^|[^a-z])(?:history|legacy|earlier|snapshots?|superseded|deprecated|obsolete|failed|aborted|invalid|trash)[^\pL/]*(?:$|/)|历史|旧`)
)

// IsNumbered reports a folder's name that is an iteration's wherever it lies: iteration-2, iter3, iteration-7-rerun or
// iteration-final.
func IsNumbered(name string) bool { return numbered().MatchString(name) }

// IsDated reports a name that holds a date, such as 2026-06-28T10-25 or nightly_20260628.
func IsDated(name string) bool { return strings.Contains(name, "20") && dated().MatchString(name) }

// IsCounted reports a name such as v2 or round-3. It is an iteration's only beside folders that hold the same cases.
func IsCounted(name string) bool { return counted().MatchString(name) }

// IsSetAside reports a name or a path such as previous-runs or iteration-2.bak, which says that its runs are superseded.
func IsSetAside(label string) bool { return aside().MatchString(label) }

// Compare orders labels from the earliest to the latest. Numbered iterations come after dated ones, and a folder that
// merely repeats their cases comes before both. Only equal labels tie.
func Compare(a, b string) int {
	if a == b {
		return 0
	}
	x, y := split(a), split(b)
	return cmp.Or(cmp.Compare(x.standing, y.standing),
		outermostLast(x.above, y.above), transcripts.CompareNames(x.name, y.name), outermostLast(x.below, y.below))
}

// IsLater reports whether a label's number or date puts it after another. Folders for two models are in no such order.
func IsLater(a, b string) bool {
	x, y := split(a), split(b)
	isOtherRound := x.standing > 0 && x.name != y.name
	return Compare(a, b) > 0 && (isOtherRound || x.standing != y.standing)
}

// label is the name that dates an iteration, with the folders above and below it.
type label struct {
	above, name, below string
	// standing is higher the more surely the label marks a present iteration.
	standing int
}

func split(text string) label {
	folders := strings.Split(text, "/")
	at, standing := 0, 0
	if i := slices.IndexFunc(folders, IsNumbered); i >= 0 {
		at, standing = i, 2
	} else if i := slices.IndexFunc(folders, func(name string) bool { return IsDated(name) || IsCounted(name) }); i >= 0 {
		at, standing = i, 1
	}
	if IsSetAside(text) || earlier().MatchString(text) {
		standing -= 3
	}
	return label{strings.Join(folders[:at], "/"), folders[at], strings.Join(folders[at+1:], "/"), standing}
}

// outermostLast orders paths by name, except that the empty one is last.
func outermostLast(a, b string) int {
	if a == "" || b == "" {
		return cmp.Compare(len(b), len(a))
	}
	return transcripts.CompareNames(a, b)
}
