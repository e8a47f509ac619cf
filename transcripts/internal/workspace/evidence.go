package workspace

import (
	"slices"
	"strings"

	"github.com/rescore/rescore/internal/iterations"
	"github.com/rescore/rescore/transcripts/internal/workspace/names"
)

// This file holds the evidence for the roles of a folder: its own name, and the company that it keeps.

// labelsIn returns the arm and the repeat that a folder's name is trusted to give. Outer is the place of its parent.
func labelsIn(f *folder, name string, outer *Place) names.Labels {
	const highest = -2 // This is the arm above an archive that is <case>/run-N/.
	switch {
	case f.depth < highest || outer.caseFolder == nil:
		return names.Labels{}
	case names.Repeat(name) != "":
		if f.depth > 0 || outer.Arm != "" || hasHarnessFiles(f) { // An archive that is merely called run-2 is none.
			return names.Labels{Repeat: names.Repeat(name)}
		}
		return names.Labels{}
	case names.IsArm(name):
		isArchive := f.depth <= 0 && strings.EqualFold(name, "baseline") && outer.certainty < caseByPosition
		isAboveArms := f.list().holdsArm && !hasRunMarks(f) && outer.certainty < caseByPosition
		if isArchive || isAboveArms {
			return names.Labels{}
		}
		return names.Labels{Arm: name}
	case f.depth < 0:
		return names.Labels{}
	}
	if n := companyIn(f.parent).labelsOf(name); n.Arm == "" || !f.list().holdsArm {
		return n
	}
	return names.Labels{}
}

func certaintyOf(f *folder) certainty {
	switch {
	case isCaseByName(f) || hasCaseMetadata(f):
		return caseByEvidence
	case iterations.IsNumbered(f.parent.name) && !isRoundName(f.name):
		return caseByPosition
	case f.depth > 0:
		return caseByName
	}
	return caseByDefault
}

func isCaseByName(f *folder) bool {
	return names.EvalID(f.name) != "" || names.IsEval(f.name) && iterations.IsNumbered(f.parent.name)
}

// isRoundName reports a name that people give to one pass over their cases.
func isRoundName(name string) bool {
	firstWord, _, _ := strings.Cut(names.Folded(name), "-") // A case may well be called restore-backup.
	isSetAside := iterations.IsSetAside(name) && iterations.IsSetAside(firstWord)
	return isSetAside || names.IsModel(name) || iterations.IsDated(name)
}

// namesPass also takes a name such as v2, which is a round's only beside folders that hold the same cases.
func namesPass(name string) bool { return isRoundName(name) || iterations.IsCounted(name) }

// isSorting reports a folder such as "grades". One that is itself a run of a case is not, as an arm called "agent" would be.
func isSorting(f *folder) bool {
	if !names.IsSorting(f.name) {
		return false
	}
	hasOwnFiles := hasHarnessFiles(f) || hasCaseMetadata(f)
	return !hasOwnFiles || f.parent.place().isLabelled()
}

// namesCaseToo tells "invoice-with_skill", which holds one case, from "claude_with_skill", which is an arm.
func namesCaseToo(f *folder, n names.Labels, outer *Place) bool {
	isCase := func(child *folder) bool {
		return !isRepeatFolder(child) && !names.IsMaterial(child.name) && hasRunMarks(child)
	}
	switch {
	case names.IsEval(n.Rest):
		return true
	case outer.certainty == caseByEvidence || !hasRunMarks(f) || slices.ContainsFunc(f.folders, isCase):
		return false
	case outer.certainty == caseByDefault:
		return true
	}
	qualifiesArm := namesPass(n.Rest) || names.Number(n.Rest, "r") != "" || names.HintsAtArm(n.Rest)
	return !qualifiesArm && companyIn(f.parent).hasTwoArms(n.Rest) && !gridAround(f.parent).rows[f.parent].recurs()
}

// isArmByCompany reports a folder that stands beside a known arm, or that its grid takes for one.
func isArmByCompany(f *folder, outer *Place) bool {
	isInside := f.depth > 0 || f.depth == 0 && outer.certainty >= caseByPosition
	switch {
	case !isInside || names.IsMaterial(f.name) || companyIn(f).hasArm:
		return false
	case iterations.IsSetAside(f.name) && !names.HintsAtArm(f.name) && !hasRunMarks(f):
		return false
	case companyIn(f.parent).hasArm:
		return true
	}
	return hasRunMarks(f) && holdsArms(f.parent)
}

// repeatByCompany returns the repeat that a folder inside a case stands for, or "". More names will do there than elsewhere.
func repeatByCompany(f *folder, outer *Place) string {
	if f.depth < 0 || outer.certainty == caseByDefault || !leadsToRun(f) {
		return ""
	}
	isInCase := outer.certainty >= caseByPosition
	number := names.Number(f.name, "", "r", "sample")
	switch {
	case number != "" && (isInCase || numbersRepeat(f, outer)):
		return number
	case !isInCase && outer.Arm == "", iterations.IsSetAside(f.name):
	case companyIn(f.parent).hasRepeat, isNamedByChance(f, outer):
		return f.name
	}
	return ""
}

// isNamedByChance reports a run in <case>/<arm>/ that is called by an id or by its time. The names of cases and of
// rounds would recur in the other arm.
func isNamedByChance(f *folder, outer *Place) bool {
	hasOtherRole := hasCaseMetadata(f) || names.IsTurn(f.name) || names.IsModel(f.name) || slices.ContainsFunc(f.folders, isRepeatFolder)
	if !liesInArmOfCase(f, outer) || hasOtherRole {
		return false
	}
	arms, isOneOfSeveral := gridAround(f.parent), len(f.parent.folders) > 1
	// Several folders are repeats only where they are seen to be graded alike, and a time may still mark a new round.
	switch own := arms.rows[f.parent]; {
	case len(arms.outer) < 2, own.sharedTexts == 0, own.recurring > 0, arms.sharedTexts == 0:
		return false
	case isOneOfSeveral && iterations.IsDated(f.name):
		doubt(f, "{case}/{arm}/{repeat}", "{case}/{arm}/{iteration}")
	case isOneOfSeveral && own.sharedTexts < 0:
		doubt(f, "{case}/{arm}/{repeat}", "{iteration}/{arm}/{case}")
	}
	return true
}

// liesInArmOfCase reports a folder with the marks of a run in <outer>/<arm>/, where outer may well be the case.
func liesInArmOfCase(f *folder, outer *Place) bool {
	arm, home := outer.armFolder, outer.caseFolder
	return arm == f.parent && home == arm.parent && home.depth > 0 && !namesPass(home.name) && hasRunMarks(f)
}

// numbersRepeat is asked of a folder such as "2" or "sample-2" in one that is a case only by its name. Cases are numbered
// in these ways too.
func numbersRepeat(f *folder, outer *Place) bool {
	isOtherCase := func(other *folder) bool { return other != outer.caseFolder && other.list().holdsArm }
	switch own := gridAround(f.parent).rows[f.parent]; {
	case own.sharedTexts == 0 && len(own.runs) > 0:
		return false
	case outer.Arm == "":
		isUsualHere := own.recurs() || len(own.runs) == 1
		return isUsualHere && !isNumber(f.name) || holdsArms(f.parent)
	case slices.ContainsFunc(outer.caseFolder.parent.list().folders, isOtherCase):
		return true
	case len(own.runs) > 1 && !companyIn(f).hasRepeat:
		doubt(f, "{arm}/{case}", "{case}/{arm}/"+strings.TrimRight(f.name, "0123456789")+"{repeat}")
	}
	return false
}

// dividesCase reports a folder that splits the runs of the case around it, and is no case itself.
func dividesCase(f *folder, outer *Place) bool {
	switch {
	case f.depth < 0 || outer.certainty == caseByDefault || outer.Variant != "":
		return false
	case outer.certainty == caseByEvidence:
		return !hasCaseMetadata(f) || isRoundName(f.name) || outer.isLabelled()
	case f.parent == outer.caseFolder && companyIn(f.parent).hasArm && companyIn(f).hasArm:
		return true
	case hasCaseMetadata(f):
		return false
	}
	return isRoundName(f.name) || names.IsTurn(f.name) || liesInArmOfCase(f, outer) && dividesArm(f)
}

// dividesArm tells <case>/<arm>/<attempt>/ from <round>/<arm>/<case>/, where the innermost names recur. The first such
// folder decides for all its neighbours.
func dividesArm(f *folder) bool {
	arm, top := f.parent, f.parent.parent.parent
	verdict := &companyIn(top).areArmsDivided
	if verdict.Known {
		return verdict.Value
	}
	var namesakes []*folder
	for _, other := range top.folders {
		if itsArm := other.folder(arm.name); itsArm != nil && itsArm.folder(f.name) != nil && !isRoundName(other.name) && originalOf(other) == "" {
			namesakes = append(namesakes, itsArm.folder(f.name))
		}
	}
	// The runs of one case are graded on the same expectations.
	switch inArm, elsewhere := sharedTexts(arm.folders), sharedTexts(namesakes); {
	case len(namesakes) < 2, elsewhere > max(inArm, 0), inArm == 0:
	case inArm > elsewhere, elsewhere == 0:
		verdict.Value = true
	default:
		doubt(f, "{iteration}/{arm}/{case}", "{case}/{arm}/{repeat}")
	}
	verdict.Known = true
	return verdict.Value
}
