package analysis

import (
	"maps"
	"slices"
	"strings"

	"github.com/rescore/rescore/engine"
	"github.com/rescore/rescore/internal/analysis/design"
	"github.com/rescore/rescore/internal/lists"
)

// warnIfPooled warns where the repeats of a case look like runs of different experiments. A shared repeat label is
// not enough to go by, since every run whose repeat is not labelled is repeat 1.
func (c *Comparison) warnIfPooled(arm *design.Arm) {
	runsIn := lists.Counts(arm.Runs, runSource)
	for _, repeats := range arm.Cases {
		models, earlier := map[string]bool{}, map[string]*engine.Run{}
		for _, run := range repeats.Runs {
			if other := earlier[run.Repeat]; other != nil && other.Source != run.Source &&
				(runsIn[run.Source] > 1 || runsIn[other.Source] > 1 || inParallelTrees(other.Source, run.Source, run.Case)) {
				c.Warnings.add(`%s and %s both hold repeat %s of the case %s, and are pooled in the arm %s. `+
					`If they are different experiments, name one at a time, or label them with --layout, as in "{arm}.json".`,
					other.Source, run.Source, run.Repeat, repeats.Label, arm.Name)
				return
			}
			if earlier[run.Repeat] = run; run.Model != "" {
				models[run.Model] = true
			}
		}
		if len(models) > 1 {
			c.Warnings.add("%s pools runs of different models as repeats of %s: %s. To keep one, use --where.",
				arm.Name, repeats.Label, someOf(slices.Sorted(maps.Keys(models))))
			return
		}
	}
}

// warnIfSplit warns where the runs of one of the suite's cases have different labels, and so are not taken for repeats.
func (c *Comparison) warnIfSplit(arm *design.Arm) {
	labels := map[string]string{}
	for _, run := range arm.Runs {
		if run.SuiteCase == "" {
			continue
		}
		if other, seen := labels[run.SuiteCase]; seen && other != run.Case {
			c.Warnings.add("%s and %s of %s count as different cases, though both match the suite's case %s. %s",
				other, run.Case, arm.Name, run.SuiteCase, layoutAdvice)
			return
		}
		labels[run.SuiteCase] = run.Case
	}
}

// inParallelTrees reports two paths that part above the name of their case, as those of two workspaces do.
func inParallelTrees(a, b, caseName string) bool {
	ours, theirs := strings.Split(a, "/"), strings.Split(b, "/")
	for up := 1; up <= min(len(ours), len(theirs)) && ours[len(ours)-up] == theirs[len(theirs)-up]; up++ {
		if strings.HasPrefix(ours[len(ours)-up], caseName) {
			return true
		}
	}
	return false
}
