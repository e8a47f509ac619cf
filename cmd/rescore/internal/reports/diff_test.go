package reports

import (
	"io"
	"testing"

	"github.com/rescore/rescore/internal/analysis"
)

func TestDiffOfTwoSuites(t *testing.T) {
	before := syntheticResults("a/default/1=pppp", "b/default/1=pppp", "c/default/1=fppp")
	after := syntheticResults("a/default/1=fppf", "b/default/1=fppp", "c/default/1=fppp")
	before.Rules[0].Hash, before.Rules[0].Check, before.Rules[3].Name = "old", "len(questions(turn)) <= 3", "step_budget"
	before.Rules[3].Check = "steps < 20"
	difference := analysis.Diff(before, after)
	for name, format := range map[string]Format{"diff-suites.txt": Table, "diff-suites.md": Markdown} {
		matchGolden(t, name, func(w io.Writer) error {
			return Diff(w, difference, Options{Format: format, Width: 100, Findings: 1})
		})
	}
}

func TestDiffOfTwoArchives(t *testing.T) {
	before := syntheticResults("a/with_skill/1=ppfp", "a/with_skill/2=ppfp", "a/without_skill/1=pppp", "b/with_skill/1=pppp")
	after := syntheticResults("a/with_skill/3=fppp", "a/with_skill/4=pppp", "a/without_skill/2=fppp")
	matchGolden(t, "diff-archives.txt", func(w io.Writer) error {
		return Diff(w, analysis.Diff(before, after), Options{Width: 80, Findings: 3})
	})
}

func TestDiffAsJSON(t *testing.T) {
	difference := analysis.Diff(syntheticResults("a/default/1=pppp"), syntheticResults("a/default/2=fppp"))
	matchGolden(t, "diff.json", func(w io.Writer) error { return Diff(w, difference, Options{Format: JSON}) })
}

func TestCrowdedDiffKeepsTheOrderOfTheSuite(t *testing.T) {
	before, after := manyCaseRules(40), manyCaseRules(38)
	for i := range after.Rules {
		after.Rules[i].Hash = "edited"
	}
	out := written(t, func(w io.Writer) error { return Diff(w, analysis.Diff(before, after), Options{Findings: 1}) })
	wantInOrder(t, out, "r00", "r27", "r38", "r39", "10 more changes")
}
