package workspace

import (
	"slices"

	"github.com/rescore/rescore/internal/arms"
	"github.com/rescore/rescore/internal/iterations"
	"github.com/rescore/rescore/internal/lists"
	"github.com/rescore/rescore/transcripts"
	"github.com/rescore/rescore/transcripts/internal/workspace/names"
)

// company is what the names in one folder say when they are taken together.
type company struct {
	// hasArm and hasRepeat are set where some subfolder has that role by its name.
	hasArm, hasRepeat bool
	// hasEvalZero is set where a subfolder is called eval-0 or the like.
	hasEvalZero bool
	// armsOf lists the arms that stand in names with the same rest, as in login.skill.md beside login.baseline.md.
	// pairs counts for each arm the rests in which it stands beside another.
	armsOf map[string][]string
	pairs  map[string]int
	// repeats counts the folders such as login-run-2 by their case.
	repeats map[string]int
	folders map[string]*folder
	// These are worked out when they are first needed. The subfolders are the outer level of the grid.
	grid           *grid
	areArmsDivided transcripts.Maybe[bool]
}

func companyIn(f *folder) *company {
	if f.company != nil {
		return f.company
	}
	c := &company{
		hasArm: f.list().holdsArm, armsOf: map[string][]string{}, pairs: map[string]int{}, repeats: map[string]int{}, folders: map[string]*folder{},
	}
	f.company = c
	for _, file := range f.files {
		if f.depth >= 0 && names.MayHoldArm(file.name) && (file.classify() == kindGrading || names.SaysAnswer(file.name)) {
			c.pair(names.OfFile(file.name).Loosely())
		}
	}
	for _, child := range f.folders {
		n := names.Parse(child.name)
		c.folders[child.name], c.hasEvalZero = child, c.hasEvalZero || names.EvalID(child.name) == "0"
		c.hasRepeat = c.hasRepeat || n == names.Labels{Repeat: n.Repeat}
		if isSureArm(child.name, n) && !child.list().holdsArm {
			c.hasArm = true
		}
		if n.Arm == "" && n.Repeat != "" {
			c.repeats[n.Rest]++
		}
		if n = n.Loosely(); n.Arm != "" && n.Rest != "" && !names.IsArm(f.name) && hasRunMarks(child) {
			c.pair(n)
		}
	}
	if !c.hasArm && f.depth >= 0 {
		c.hasArm = standInContrast(f.folders)
	}
	return c
}

// pair notes the arm in a name, and whether another name differs only in its arm.
func (c *company) pair(n names.Labels) {
	others := c.armsOf[n.Rest]
	if n.Arm == "" || slices.Contains(others, n.Arm) {
		return
	}
	if c.armsOf[n.Rest] = append(others, n.Arm); len(others) == 1 {
		c.pairs[others[0]]++
	}
	c.pairs[n.Arm] += min(len(others), 1)
}

func (c *company) hasTwoArms(rest string) bool { return len(c.armsOf[rest]) > 1 }

// isPaired reports an arm that stands beside another. A weak one must do so in several cases.
func (c *company) isPaired(arm string) bool {
	cases := c.pairs[arm]
	return cases > 1 || cases == 1 && !names.IsWeakArm(arm)
}

// standInContrast reports folders that are named like the arms of one experiment, though no name is a usual one.
func standInContrast(folders []*folder) bool {
	isControl := func(f *folder) bool { return names.IsControl(f.name) }
	if len(folders) == 2 && names.Switched(folders[0].name) != "" && names.Switched(folders[0].name) == names.Switched(folders[1].name) {
		return !folders[0].list().holdsArm
	}
	hinting := lists.Where(folders, func(f *folder) bool { return names.HintsAtArm(f.name) && originalOf(f) == "" && !f.list().holdsArm })
	switch {
	case len(hinting) == 0:
		return false
	case len(hinting) > 1 && slices.ContainsFunc(hinting, isControl):
		return true
	}
	// Weaker names, such as "before" and "after", count only on folders that are seen to hold runs.
	all := lists.Where(folders, func(f *folder) bool { return !names.IsMaterial(f.name) && originalOf(f) == "" && leadsToRun(f) })
	hinting = lists.Where(hinting, func(f *folder) bool { return leadsToRun(f) && !hasArmsBelow(f) })
	const mostArms = 4
	switch {
	case len(all) < 2:
		return false
	case len(all) <= mostArms && slices.ContainsFunc(hinting, isControl):
		return true
	case 2*len(hinting) < len(all):
		return false
	}
	hasBaseline := slices.ContainsFunc(hinting, func(f *folder) bool { return arms.HintsAtBaseline(f.name) })
	areOpposed, areAllRuns := len(hinting) > 1 && hasBaseline, len(lists.Where(all, hasRunMarks)) == len(all)
	return areOpposed || areAllRuns
}

// hasArmsBelow reports a folder such as "old" in old/<case>/control/, which is a round and no arm.
func hasArmsBelow(f *folder) bool {
	isAboveArms := func(child *folder) bool {
		return !hasHarnessFiles(child) && !names.IsMaterial(child.name) && companyIn(child).hasArm
	}
	return companyIn(f).hasArm || slices.ContainsFunc(f.folders, isAboveArms)
}

// isSureArm reports a name that holds a usual arm's. Some are too common to count in a longer one, as in create-new-skill.
func isSureArm(name string, n names.Labels) bool {
	return names.IsArm(name) || n.Arm != "" && !names.HasWord(n.Arm, "baseline", "new", "old")
}

// labelsOf reads the name of a subfolder such as eval-3-no_skill or login-run-2. It gives nothing where the company does
// not bear that reading out.
func (c *company) labelsOf(name string) names.Labels {
	n := names.Parse(name)
	if loose := n.Loosely(); loose.Rest != "" && c.isPaired(loose.Arm) {
		return loose
	}
	isOnlyArm := n.Arm != "" && n.Rest == ""
	isOneOfRepeats := n.Arm == "" && n.Repeat != "" && c.repeats[n.Rest] > 1
	if isSureArm(name, n) || isOnlyArm || isOneOfRepeats {
		return n
	}
	return names.Labels{}
}

// originalOf returns the name of the folder beside this one that it is a copy of, as "eval-1 copy" is of eval-1, or "".
func originalOf(f *folder) string {
	original := names.Original(f.name)
	if original == "" || f.depth <= 0 || iterations.IsNumbered(original) {
		return ""
	}
	c := companyIn(f.parent)
	isOldSkill := c.hasArm && names.HintsAtArm(f.name[len(original):]) // As in with_skill_old.
	if c.folders[original] == nil || isOldSkill || sharedTexts([]*folder{c.folders[original], f}) == 0 {
		return ""
	}
	return original
}
