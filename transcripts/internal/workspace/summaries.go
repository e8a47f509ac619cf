package workspace

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/rescore/rescore/internal/wording"
)

// addSummaries reads the files that grade many cases at once, for the runs that have nothing better.
// Those nearest to their runs go first, and a benchmark.json, which is made from other gradings, goes after its neighbours.
func (j *joining) addSummaries() {
	slices.SortStableFunc(j.summaries, func(a, b *file) int {
		return cmp.Or(b.folder.depth-a.folder.depth, cmp.Compare(strconv.FormatBool(a.isBenchmark()), strconv.FormatBool(b.isBenchmark())))
	})
	for _, summary := range j.summaries {
		j.addSummary(summary)
	}
}

// addSummary must never count a run twice, though a summary often calls its runs by other names than their folders do.
func (j *joining) addSummary(summary *file) {
	name, varies := parseName(stem(summary.name), roleWords), cmp.Or(summary.variation(), &variation{})
	name.rest, varies.cases = "", varies.cases || !summary.folder.isInOneCase()
	var entries []*draft
	taken := map[address]int{}
	for _, s := range summary.sheets {
		keys := s.keys
		if keys.caseLabel() == "" && varies.cases {
			keys = keys.withCase(cmp.Or(keys.other, summary.folder.name))
		}
		entry := summary.folder.newDraft(name, keys, varies)
		if taken[entry.address()]++; taken[entry.address()] > 1 { // Runs that nothing tells apart are repeats.
			keys.repeat = strconv.Itoa(taken[entry.address()])
			entry = summary.folder.newDraft(name, keys, varies)
			entry.note(repeatsNote(summary))
		}
		entry.grading, entries = s, append(entries, entry)
	}
	summary.use = useSummary
	m := j.newMatching(entries[0].dir)
	roles := map[string]bool{}
	for _, entry := range entries {
		roles[j.index.roleOf(entry.place.Arm)] = true
	}
	for _, match := range []func(entry *draft) *draft{m.byLabelsAndGrades, m.byGrades, m.byLabels} {
		entries = slices.DeleteFunc(entries, func(entry *draft) bool {
			run := match(entry)
			if run == nil {
				return false
			}
			if m.matched[run] = true; !run.isGraded() && (run.grading == nil || run.grading.file.fault == nil) {
				run.take(entry.grading)
			}
			return true
		})
	}
	lost, assumed := m.placeRest(entries, roles)
	if run := summary.folder.nearestRun(); assumed > 0 && run != nil && !summary.isBenchmark() {
		run.note(fmt.Sprintf("%s has verdicts on %s under other names. They are taken for runs that are graded already, and left out.",
			j.Root.Source(summary.path), wording.Count(assumed, "run")))
	}
	if lost > 0 {
		summary.use = useProblem
		j.report(summary.path, fmt.Sprintf("it grades %s that cannot be matched with the run folders beside it; "+
			"give each case an eval_metadata.json with its eval_id, and name the arms alike", wording.Count(lost, "run")))
	}
}

// placeRest makes a run of each entry that matched none, if no run is left that it could be. Where graded runs are
// left, it is assumed to be one of those, and otherwise it is lost. Roles are those that the summary has.
func (m *matching) placeRest(entries []*draft, roles map[string]bool) (lost, assumed int) {
	graded, ungraded := map[string]int{}, map[string]int{}
	for _, run := range m.below {
		role := m.index.roleOf(run.place.Arm)
		if !roles[role] {
			role = "" // The summary has another name for this arm, if it has the arm at all.
		}
		switch {
		case m.matched[run]:
		case run.isGraded():
			graded[role]++
		default:
			ungraded[role]++
		}
	}
	for _, entry := range entries {
		role := m.index.roleOf(entry.place.Arm)
		if !m.roles[role] {
			role = ""
		}
		switch _, hadGraded := graded[role]; {
		case !hadGraded && ungraded[role] == 0:
			m.admit(entry)
		case graded[role] > 0:
			graded[role]--
			assumed++
		default:
			lost++
		}
	}
	return lost, assumed
}

// matching pairs the entries of one summary with the runs that are known already.
type matching struct {
	*joining
	// below are the runs in and under the summary's folder, and roles are those of their arms.
	below   []*draft
	roles   map[string]bool
	matched map[*draft]bool
	// byCase lists those runs under the ids and the names of their cases.
	byCase map[indexKey][]*draft
	// graded lists runs by their role and their verdicts. Outside an iteration a summary may repeat the grades of any run.
	graded map[[2]string][]*draft
	// renumbered is set once the summary is seen to number the cases in its own way, as skill-creator may from 0.
	renumbered bool
}

func (j *joining) newMatching(dir *folder) *matching {
	m := &matching{joining: j, roles: map[string]bool{}, matched: map[*draft]bool{}, byCase: map[indexKey][]*draft{}, graded: map[[2]string][]*draft{}}
	anywhere := dir.place().Iteration == "" && dir.firstRun == nil
	for _, run := range j.runs {
		isBelow := dir.contains(run.dir)
		if run.mergedInto != nil || !isBelow && !anywhere {
			continue
		}
		role, eval := j.index.roleOf(run.place.Arm), run.eval()
		if run.isGraded() {
			key := [2]string{role, run.grading.fingerprint()}
			m.graded[key] = append(m.graded[key], run)
		}
		if isBelow {
			m.below, m.roles[role] = append(m.below, run), true
			for _, key := range []indexKey{{role: role, id: eval.id}, {role: role, name: eval.name}} {
				if key.id != "" || key.name != "" {
					m.byCase[key] = append(m.byCase[key], run)
				}
			}
		}
	}
	return m
}

// byLabels returns the run with an entry's case, arm and repeat. A summary may word the name of a case in its own way.
func (m *matching) byLabels(entry *draft) *draft {
	role, own := m.index.roleOf(entry.place.Arm), entry.eval()
	named, numbered := m.byCase[indexKey{role: role, name: own.name}], m.byCase[indexKey{role: role, id: own.id}]
	if m.renumbered {
		numbered = nil
	}
	both := slices.DeleteFunc(slices.Clone(named), func(run *draft) bool { return run.eval().id != own.id })
	for _, runs := range [][]*draft{both, named, numbered} {
		runs = slices.DeleteFunc(slices.Clone(runs), func(run *draft) bool { return run.repeat() != entry.repeat() && len(runs) > 1 })
		if len(runs) > 1 { // They are of several iterations, models or names for the arm.
			runs = entry.likeliest(runs)
		}
		free := slices.DeleteFunc(slices.Clone(runs), func(run *draft) bool { return m.matched[run] })
		switch {
		case len(free) == 1 && len(runs) == 1:
			return free[0]
		case len(free) > 0 && !slices.ContainsFunc(free, func(run *draft) bool { return !run.isGraded() }):
			return free[0] // It does not matter which, since none needs the entry.
		case len(free) == 0 && len(runs) > 0 && runs[0].isGraded() && runs[0].grading.fingerprint() == entry.grading.fingerprint() &&
			runs[0].repeat() == entry.repeat():
			return runs[0] // The summary lists a copy too.
		}
	}
	return nil
}

func (m *matching) byLabelsAndGrades(entry *draft) *draft {
	if run := m.byLabels(entry); run != nil && run.isGraded() && run.grading.fingerprint() == entry.grading.fingerprint() {
		return run
	}
	return nil
}

// likeliest narrows runs down to those with the entry's own arm, and then to those in a folder named for its model.
func (d *draft) likeliest(runs []*draft) []*draft {
	for _, fits := range []func(run *draft) bool{
		func(run *draft) bool { return folded(run.place.Arm) == folded(d.place.Arm) },
		func(run *draft) bool {
			variant := folded(d.grading.keys.variant)
			return variant == folded(run.place.Variant) || run.place.round != nil && variant == folded(run.place.round.name)
		},
	} {
		if fitting := slices.DeleteFunc(slices.Clone(runs), func(run *draft) bool { return !fits(run) }); len(fitting) > 0 {
			runs = fitting
		}
	}
	return runs
}

// byGrades returns a run whose own grading has the same verdicts on the same texts as an entry.
func (m *matching) byGrades(entry *draft) *draft {
	key := [2]string{m.index.roleOf(entry.place.Arm), entry.grading.fingerprint()}
	runs := m.graded[key]
	for len(runs) > 0 && m.matched[runs[0]] {
		runs = runs[1:]
	}
	if m.graded[key] = runs; len(runs) == 0 {
		return nil
	}
	own, others := entry.eval().id, runs[0].eval().id
	m.renumbered = m.renumbered || own != "" && others != "" && own != others
	return runs[0]
}
