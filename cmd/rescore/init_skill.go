package main

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rescore/rescore/engine"
	"github.com/rescore/rescore/internal/skillfolder"
	"github.com/rescore/rescore/internal/subpath"
	"github.com/rescore/rescore/internal/wording"
	"github.com/rescore/rescore/rules"
)

const skillStarter = `# A starter suite. "rescore record -- AGENT" makes the runs, and "rescore check" scores them.
version: 1
skill: %q
skill_path: %q
runs: [%q]
cases:
%s
include:
%s  # - builtin:efficiency  # budgets for tokens, time and steps

rules:
  - name: responds  # try: mentions(answer, ["a phrase", "另一个"])
%s    check: words(answer) > 0 or len(files) > 0
    examples: [{want: pass, turns: [{reply: Done.}]}, {want: fail, turns: [{reply: ""}], files: {}}]
`

// skillAt returns the skill's folder, if the one path is that or its SKILL.md.
func skillAt(paths []string) (folder string, found bool) {
	if folder = filepath.Clean(paths[0]); filepath.Base(folder) == "SKILL.md" {
		folder = filepath.Dir(folder)
	}
	return folder, len(paths) == 1 && exists(filepath.Join(folder, "SKILL.md"))
}

// initSkill writes a suite that is ready to record a skill.
func (a *app) initSkill(folder, path string) error {
	files, cases, err := a.findCases(folder)
	if err != nil {
		return err
	}
	name, runs := cmp.Or(a.overrides.Skill, skillfolder.Name(folder)), "runs"
	if exists(filepath.Join(filepath.Dir(path), runs)) {
		runs = name + "-workspace"
	}
	var listed, packs strings.Builder
	for _, file := range files {
		fmt.Fprintf(&listed, "  - %q\n", subpath.AsIn(path, file)) // YAML's double quotes take Go's escapes
	}
	listed.WriteString("  # - {id: first, prompt: What a user would ask, files: [input.csv], then: [What they say next]}\n")
	if slices.ContainsFunc(cases, testsTriggering) {
		packs.WriteString("  - builtin:trigger  # the skill loads when it should, and only then\n")
	}
	if slices.ContainsFunc(cases, func(c rules.Case) bool { return len(c.Then) > 0 }) {
		packs.WriteString("  - builtin:conversation  # at most two questions a turn, offers options, admits limitations\n")
	}
	guard := ""
	if slices.ContainsFunc(cases, func(c rules.Case) bool { return c.TriggerOnly }) {
		guard = "    when: case.should_trigger == nil  # a trigger query has no baseline, so it stays out of the pass rates\n"
	}
	text := fmt.Sprintf(skillStarter, name, subpath.AsIn(path, folder), runs, &listed, &packs, guard)
	if err := engine.WriteText(path, text, 0o666); err != nil {
		return err
	}
	next := "rescore record" + suiteFlag("-r", path)
	if len(cases) == 0 {
		a.print("Found the skill %s, and no evals.json or list of trigger queries.\n\nWrote %s. Add a case to it. Then: %s -- claude", name, path, next)
	} else {
		a.print("Found the skill %s, and %s in %s.\n\nWrote %s. Next: %s -- claude", name, wording.Count(len(cases), "case"), strings.Join(files, " and "), path, next)
	}
	a.print("In place of claude, name codex, gemini or any command. With --dry-run it only counts the runs.")
	if slices.ContainsFunc(cases, func(c rules.Case) bool { return len(c.Assertions) > 0 }) {
		a.print("The cases' assertions are not checked until they are rules: %s", learnMore(path))
	}
	return nil
}

func testsTriggering(c rules.Case) bool { return c.ShouldTrigger != nil }

// findCases returns a skill's evals.json and its lists of trigger queries, and their cases. A copy of a list is left out.
func (a *app) findCases(skill string) (files []string, cases []rules.Case, err error) {
	isNew := func(c rules.Case) bool {
		return !slices.ContainsFunc(cases, func(old rules.Case) bool { return old.Prompt == c.Prompt && testsTriggering(old) == testsTriggering(c) })
	}
	for _, folder := range []string{filepath.Join(skill, "evals"), skill, skill + "-workspace"} {
		entries, _ := os.ReadDir(folder) // Most of these folders do not exist.
		for _, entry := range entries {
			name, path := strings.ToLower(entry.Name()), filepath.Join(folder, entry.Name())
			if entry.IsDir() || !slices.Contains([]string{".json", ".csv", ".yaml", ".yml"}, filepath.Ext(name)) {
				continue
			}
			suite, err := rules.Parse("rescore.yaml", fmt.Sprintf("cases: %q", path), rules.Options{})
			if err != nil && name == "evals.json" {
				return nil, nil, err
			}
			if err != nil && strings.Contains(name, "trigger") {
				cause, _, _ := strings.Cut(err.Error(), "\n")
				a.say("Left out, because it is no list of trigger queries: %s", cause)
			}
			if err != nil || !slices.ContainsFunc(suite.Cases, isNew) {
				continue
			}
			if name == "evals.json" || slices.ContainsFunc(suite.Cases, testsTriggering) {
				files, cases = append(files, path), append(cases, suite.Cases...)
			}
		}
	}
	return files, cases, nil
}
