package reports

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/rescore/rescore/engine"
	"github.com/rescore/rescore/internal/lists"
)

// Starter writes a short suite that runs on the surveyed recordings at once. It has only rules that they can decide.
// The paths are relative to the suite, and the layout may be empty.
func Starter(w io.Writer, survey *engine.Survey, paths []string, layout string) error {
	s := &starter{Survey: survey, runs: survey.Results.All()}
	s.line("# A starter suite. `rescore check` scores the runs, and `rescore test` tries each rule on its examples.")
	s.line("# `rescore query EXPR` shows what an expression gives for each run.")
	s.line("version: 1")
	if skill := s.skill(); skill != "" {
		s.line("skill: %q  # the skill under test, for `triggered`", skill)
	}
	s.line("runs: [%s]", strings.Join(lists.Map(paths, strconv.Quote), ", ")) // YAML's double quotes take Go's escapes
	if layout != "" {
		s.line("layout: %q", layout)
	}
	if s.always("turns") {
		s.line("include: [builtin:conversation]  # at most two questions a turn, offers options, admits limitations")
	}
	s.line("\nrules:")
	before := s.text.Len()
	if s.rules(); s.text.Len() == before {
		s.rule("files", "writes_a_file", "len(files) > 0", "file(GLOB) gives the text of one", "files: {a.md: text}", "files: {}")
	}
	_, err := io.WriteString(w, s.text.String())
	return err
}

type starter struct {
	*engine.Survey
	runs []*engine.Run
	text strings.Builder
}

func (s *starter) line(format string, args ...any) { fmt.Fprintf(&s.text, format+"\n", args...) }

func (s *starter) always(fact string) bool { return s.Recorded[fact] == len(s.runs) }

// skill returns the skill that the user or the harness named, else the one that most runs loaded. It returns "" for
// a workspace that tests several skills.
func (s *starter) skill() string {
	named := lists.Distinct(s.runs, func(run *engine.Run) string { return run.Skill })
	switch named = lists.Where(named, func(skill string) bool { return skill != "" }); {
	case len(named) == 1:
		return cmp.Or(s.Results.Skill, named[0])
	case len(named) == 0 && len(s.Skills) > 0:
		return cmp.Or(s.Results.Skill, s.Skills[0].Name)
	}
	return s.Results.Skill
}

// rule writes a rule if any run has its fact, with a guard where only some do. Passing and failing are the bodies of its
// two examples.
func (s *starter) rule(fact, name, check, comment, passing, failing string) {
	if s.Recorded[fact] == 0 {
		return
	}
	s.line("  - name: %s  # %s", name, comment)
	if !s.always(fact) {
		s.line("    when: recorded(%q)  # %d of the %d runs keep this", fact, s.Recorded[fact], len(s.runs))
	}
	s.line("    check: %s", check)
	s.line(starterExamples, passing, failing)
}

const starterExamples = "    examples: [{want: pass, %s}, {want: fail, %s}]"

func (s *starter) rules() {
	if s.runs[0].Triggered != nil {
		s.line("  - name: triggers_as_it_should\n    when: case.should_trigger != nil\n    check: triggered == case.should_trigger")
		s.line(starterExamples, "case: {should_trigger: true}, skill: a, skills: [a]", "case: {should_trigger: true}, skill: a")
	}
	s.rule("failed", "finishes", "not run.failed", "the run did not end in an error", "failed: false", "failed: true")
	if s.always("answer") {
		s.rule("answer", "answers", "words(answer) > 0", `try: mentions(answer, ["a phrase", "另一个"])`, "turns: [{reply: Done.}]", `turns: [{reply: ""}]`)
	}
	s.rule("grades", "meets_its_grades", "all(grades, .passed)", "the verdicts that an earlier grader recorded",
		"grades: {It is short: true}", "grades: {It is short: false}")
	s.rule("score", "full_score", "run.score >= 1", "the reward that the harness recorded", "score: 1", "score: 0")
	// A file that some runs lack may belong to their case.
	if len(s.Files) > 0 && s.Files[0].Runs == s.Recorded["files"] {
		name := s.Files[0].Name
		s.rule("files", "writes_its_file", strconv.Quote(fmt.Sprintf("any(files, .path endsWith %q)", name)),
			"every run wrote it; file(GLOB) gives its text", fmt.Sprintf("files: {%q: text}", name), "files: {}")
	}
	if len(s.Tools) > 0 {
		s.rule("calls", "no_loops", "max_identical_calls() <= 3", "the same call, again and again",
			"calls: [{name: ls}]", "calls: [{name: ls}, {name: ls}, {name: ls}, {name: ls}]")
	}
	s.budgetRule("tokens", "token_budget", "tokens.total", func(run *engine.Run) float64 { return float64(*cmp.Or(run.Tokens, new(0))) })
	s.budgetRule("seconds", "time_budget", "seconds", func(run *engine.Run) float64 { return *cmp.Or(run.Seconds, new(0.0)) })
}

// budgetRule adds a fifth to the most that a run spent, and rounds that up to two digits.
func (s *starter) budgetRule(fact, name, value string, spent func(*engine.Run) float64) {
	most := max(1.2*slices.Max(lists.Map(s.runs, spent)), 10)
	unit := math.Pow(10, math.Floor(math.Log10(most))-1)
	limit := math.Ceil(most/unit) * unit
	s.rule(fact, name, fmt.Sprintf("%s <= %.0f", value, limit), "a little above the most that a run took",
		fmt.Sprintf("%s: %.0f", fact, limit), fmt.Sprintf("%s: %.0f", fact, limit+1))
}
