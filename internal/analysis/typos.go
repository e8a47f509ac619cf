package analysis

import (
	"maps"
	"slices"
	"strings"
	"sync"

	"golang.org/x/text/unicode/norm"

	"github.com/rescore/rescore/engine"
	"github.com/rescore/rescore/internal/analysis/design"
	"github.com/rescore/rescore/internal/lists"
	"github.com/rescore/rescore/internal/suggest"
	"github.com/rescore/rescore/rules"
)

// mostTypos is how many possible typos an outcome spells out.
const mostTypos = 5

// noteTypos points out what rules looked for and no run had. A shard sees too few runs to tell.
func (r *ruling) noteTypos(results *engine.Results) {
	if results.Shard.Count > 1 {
		return
	}
	if results.Where == "" && slices.ContainsFunc(results.Rules, func(rule rules.Rule) bool { return len(rule.Cases) > 0 }) {
		r.notes.list(strayCaseIDs(results), "case", "No run belongs to %s that rules list under `cases:`, so check the spelling: %s.")
	}
	typos := slices.Concat(misspeltNames(results), misspeltPaths(results))
	for _, typo := range lists.First(typos, mostTypos) {
		r.notes.add("Possible typo: %s", typo)
	}
	r.notes.count(len(typos)-mostTypos, "more possible typo", "Fix those to see %s.")
}

// strayCaseIDs names the ids in the rules' `cases:` that are neither a run's case nor one of the suite's.
func strayCaseIDs(results *engine.Results) (stray []string) {
	known := lists.Set(results.All(), func(run *engine.Run) string { return norm.NFC.String(run.Case) })
	maps.Copy(known, lists.Set(results.Cases, caseID))
	for _, rule := range results.Rules {
		for _, id := range rule.Cases {
			if !known[id] {
				stray, known[id] = append(stray, id+" (in "+rule.Name+")"), true
			}
		}
	}
	return stray
}

// misspeltNames describes the tools, skills and labels that a rule names and no run has, where a run has one much like them.
// A name with nothing near it is most likely that of something forbidden, which the runs rightly avoided.
func misspeltNames(results *engine.Results) (typos sentences) {
	skills := design.SkillsLoaded(results.All())
	arms := sync.OnceValue(func() []string { return lists.SortedSet(lists.Map(results.All(), engine.ByArm)) })
	cases := sync.OnceValue(func() []string { return lists.SortedSet(lists.Map(results.All(), engine.ByCase)) })
	for _, rule := range results.Rules {
		describe := func(nearMiss func(string, []string) string, wanted, present []string, verb string) {
			for _, name := range wanted {
				// A rule that lists both spellings is written for several agents.
				if near := nearMiss(name, present); near != "" && !slices.Contains(wanted, near) {
					typos.add("%s looks for %q, which no run %s. Did you mean %q?", rule.Name, name, verb, near)
				}
			}
		}
		wanted := rule.Lookups()
		describe(suggest.NearMiss, wanted["tools"], results.Tools, "called")
		describe(suggest.PatternMiss, wanted["tools_patterns"], results.Tools, "called")
		describe(suggest.NearMiss, wanted["skills"], skills, "loaded")
		if results.Where == "" && len(wanted["arms"])+len(wanted["cases"]) > 0 {
			describe(suggest.NearMiss, wanted["arms"], arms(), "has as its arm")
			describe(suggest.NearMiss, wanted["cases"], cases(), "has as its case")
		}
	}
	return typos
}

// misspeltPaths describes the paths that no run has, in rules that never failed. A failure names the path itself.
func misspeltPaths(results *engine.Results) (typos sentences) {
	verdicts := sync.OnceValue(func() []engine.Tally { return results.Tallies(results.All()) })
	for _, absent := range pathsNeverFound(results) {
		if rule := &results.Rules[absent.rule]; verdicts()[absent.rule].Fail == 0 && !isSetting(absent.path) && !isOptional(rule, absent.path) {
			typos.add("%s never failed, but it reads %s, which no run has.", rule.Name, absent.path)
		}
	}
	return typos
}

// isOptional reports whether a rule allows for a path's absence, or for that of a path below it.
func isOptional(rule *rules.Rule, path string) bool {
	return slices.ContainsFunc(rule.Lookups()["optional"], func(optional string) bool { return strings.HasPrefix(optional+".", path+".") })
}

// isSetting reports a path into the suite's own data. Packs read optional settings, as in `case.should_trigger ?? true`.
func isSetting(path string) bool {
	return strings.HasPrefix(path, "case.") || strings.HasPrefix(path, "vars.")
}

// absentPath is a path into the user's data that the rule at an index looked for in some runs.
type absentPath struct {
	rule int
	path string
	runs []*engine.Run
}

// pathsNeverFound looks at every iteration, since a path that any run had is no typo.
func pathsNeverFound(results *engine.Results) (absences []absentPath) {
	found, lacking := map[string]bool{}, make([]map[string][]*engine.Run, len(results.Rules))
	for _, run := range results.All() {
		for _, path := range run.Resolved {
			found[path] = true
		}
		for rule, verdict := range run.EachVerdict() {
			for _, path := range verdict.Absent {
				if lacking[rule] == nil {
					lacking[rule] = map[string][]*engine.Run{}
				}
				lacking[rule][path] = append(lacking[rule][path], run)
			}
		}
	}
	for rule, byPath := range lacking {
		for _, path := range slices.Sorted(maps.Keys(byPath)) {
			if runs := byPath[path]; !found[path] && (!isSetting(path) || countVerdicts(runs, rule).Pass == 0) {
				absences = append(absences, absentPath{rule, path, runs})
			}
		}
	}
	return absences
}
