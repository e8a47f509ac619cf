package workspace

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/rescore/rescore/internal/lists"
	"github.com/rescore/rescore/internal/wording"
	"github.com/rescore/rescore/transcripts/internal/workspace/names"
)

// addSummaries reads the files that grade many cases at once, for the runs that have nothing better.
// Those nearest to their runs go first, and a benchmark.json, which is made from other gradings, goes after its neighbours.
func (j *joining) addSummaries() {
	order := func(f *file) int {
		if names.SaysBenchmark(f.name) {
			return 1 - 2*f.folder.depth
		}
		return -2 * f.folder.depth
	}
	for _, summary := range lists.SortedBy(j.summaries, order) {
		j.addSummary(summary)
	}
}

// addSummary must never count a run twice, though a summary often calls its runs by other names than their folders do.
func (j *joining) addSummary(summary *file) {
	c := clues{name: names.OfFile(summary.name), varies: summary.varies}
	c.name.Rest, c.varies.Several, c.varies.Cases = "", true, c.varies.Cases || !isInOneCase(summary.folder)
	entries := draftsOf(summary, summary.folder, c)
	m := newMatching(j.runs, entries)
	for _, match := range []func(entry *draft) *draft{m.byLabelsAndGrades, m.byGrades, m.byLabels} {
		entries = slices.DeleteFunc(entries, func(entry *draft) bool {
			run := match(entry)
			if run == nil {
				return false
			}
			isDamaged := run.grading != nil && run.grading.file.fault != nil
			if m.matched[run] = true; !run.isGraded() && !isDamaged {
				run.take(entry.grading)
			}
			return true
		})
	}
	fresh, assumed, lost := m.sortRest(entries)
	for _, entry := range fresh {
		j.admit(entry)
	}
	if run := nearestRun(summary.folder); assumed > 0 && run != nil && !names.SaysBenchmark(summary.name) {
		run.note(fmt.Sprintf("%s has verdicts on %s under other names. They are taken for runs that are graded already, and left out.",
			j.Root.Source(summary.path), wording.Count(assumed, "run")))
	}
	if summary.use = useSummary; lost > 0 {
		j.reject(summary, fmt.Sprintf("it grades %s that cannot be matched with the run folders beside it; "+
			"give each case an eval_metadata.json with its eval_id, and name the arms alike", wording.Count(lost, "run")))
	}
}

// matching pairs the entries of one summary with the runs that are known already.
type matching struct {
	// below are the runs in and under the summary's folder, and byCase lists them under the ids and the names of their cases.
	below   []*draft
	byCase  map[caseKey][]*draft
	matched map[*draft]bool
	// graded lists runs by their role and their verdicts. Outside an iteration a summary may repeat the grades of any run.
	graded map[[2]string][]*draft
	// isRenumbered is set where the summary numbers the cases in its own way, as skill-creator may from 0.
	isRenumbered bool
	// roles are those of the summary's arms.
	roles map[string]bool
}

func newMatching(runs, entries []*draft) *matching {
	m := &matching{byCase: map[caseKey][]*draft{}, matched: map[*draft]bool{}, graded: map[[2]string][]*draft{}, roles: lists.Set(entries, (*draft).role)}
	dir := entries[0].dir
	isAboutAny := dir.place().Iteration == "" && dir.firstRun == nil
	for _, run := range runs {
		isBelow := run.mergedInto == nil && dir.contains(run.dir)
		if isCovered := isBelow || isAboutAny; isCovered && run.isGraded() {
			key := verdictsOf(run)
			m.graded[key] = append(m.graded[key], run)
		}
		if isBelow {
			m.below = append(m.below, run)
			for _, key := range keysOf(run, "", "") {
				m.byCase[key] = append(m.byCase[key], run)
			}
		}
	}
	idOf := func(d *draft) string { return d.identity().id }
	theirIDs := lists.Set(m.below, idOf)
	hasOtherID := slices.ContainsFunc(entries, func(entry *draft) bool { return idOf(entry) != "" && !theirIDs[idOf(entry)] })
	m.isRenumbered = hasOtherID && lists.Set(entries, idOf)["0"] != theirIDs["0"]
	return m
}

// verdictsOf is equal for the graded runs of one role that have the same verdicts on the same texts.
func verdictsOf(d *draft) [2]string { return [2]string{d.role(), d.grading.Fingerprint()} }

func (m *matching) byLabelsAndGrades(entry *draft) *draft {
	if run := m.byLabels(entry); run != nil && hasVerdictsOf(run, entry) {
		return run
	}
	return nil
}

func hasVerdictsOf(run, entry *draft) bool {
	return run.isGraded() && verdictsOf(run) == verdictsOf(entry)
}

// byGrades returns a run whose own grading has the same verdicts on the same texts as an entry.
func (m *matching) byGrades(entry *draft) *draft {
	key := verdictsOf(entry)
	runs := m.graded[key]
	for len(runs) > 0 && m.matched[runs[0]] {
		runs = runs[1:]
	}
	if m.graded[key] = runs; len(runs) == 0 {
		return nil
	}
	m.isRenumbered = m.isRenumbered || !identity{id: entry.identity().id}.mayBe(runs[0].identity())
	return runs[0]
}

// byLabels returns the run with an entry's case, arm and repeat. A summary may word the name of a case in its own way,
// but a number does not join two names that have no word in common.
func (m *matching) byLabels(entry *draft) *draft {
	role, own := entry.role(), entry.identity()
	runs := m.byCase[caseKey{role: role, name: own.name}]
	if len(runs) == 0 && !m.isRenumbered {
		runs = lists.Where(m.byCase[caseKey{role: role, id: own.id}], func(run *draft) bool {
			theirs := run.identity().name
			return own.name == "" || theirs == "" || names.HasWord(theirs, names.Words(own.name)...)
		})
	}
	if len(runs) > 1 {
		runs = lists.Where(runs, func(run *draft) bool { return run.repeat() == entry.repeat() })
	}
	// Several that are left are of different iterations, models, or names for the arm.
	variant := names.Folded(entry.grading.Keys.Variant)
	for _, fits := range []func(run *draft) bool{
		func(run *draft) bool { return run.identity().id == own.id },
		func(run *draft) bool { return names.Folded(run.place.Arm) == names.Folded(entry.place.Arm) },
		func(run *draft) bool { return variant == names.Folded(cmp.Or(run.place.Variant, run.place.round.name)) },
	} {
		if fitting := lists.Where(runs, fits); len(fitting) > 0 {
			runs = fitting
		}
	}
	free := lists.Where(runs, func(run *draft) bool { return !m.matched[run] })
	switch choiceMatters := len(runs) > 1 && slices.ContainsFunc(free, func(run *draft) bool { return !run.isGraded() }); {
	case len(free) > 0 && !choiceMatters:
		return free[0]
	case len(free) == 0 && len(runs) > 0 && hasVerdictsOf(runs[0], entry) && runs[0].repeat() == entry.repeat():
		return runs[0] // The summary lists a copy too.
	}
	return nil
}

// sortRest takes the entries that matched no run. One is a fresh run if no run is left that it could be. Where graded
// runs are left it is assumed to be one of those, and otherwise it is lost.
func (m *matching) sortRest(entries []*draft) (fresh []*draft, assumed, lost int) {
	// The arms that only one side has may be the same under other names.
	theirRoles := lists.Set(m.below, (*draft).role)
	sharedRole := func(d *draft) string {
		if role := d.role(); m.roles[role] && theirRoles[role] {
			return role
		}
		return ""
	}
	// Nobody writes a second grading to rename arms such as "cli" and "mcp", though a benchmark.json may.
	mayBeRenamed := slices.ContainsFunc(m.below, func(run *draft) bool {
		return run.place.Arm == "" || !run.isGraded() || names.IsArm(run.role())
	})
	isOtherExperiment := func(entry *draft) bool {
		return !mayBeRenamed && sharedRole(entry) == "" && names.IsArm(entry.place.Arm) && !names.SaysBenchmark(entry.grading.file.name)
	}
	left, graded := map[string]bool{}, map[string]int{}
	for _, run := range m.below {
		if !m.matched[run] {
			if left[sharedRole(run)] = true; run.isGraded() {
				graded[sharedRole(run)]++
			}
		}
	}
	for _, entry := range entries {
		switch role := sharedRole(entry); {
		case !left[role], isOtherExperiment(entry):
			fresh = append(fresh, entry)
		case graded[role] > 0:
			graded[role]--
			assumed++
		default:
			lost++
		}
	}
	return fresh, assumed, lost
}
