package workspace

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/rescore/rescore/internal/iterations"
	"github.com/rescore/rescore/transcripts/internal/workspace/names"
)

// Place is what the folders say about the runs in one of them. The usual shape is iteration-N/<case>/<arm>/run-N/.
// A label is empty where they do not give it.
type Place struct {
	Case, Arm, Repeat, Iteration string
	// Variant names a folder inside the case that is neither arm nor repeat, such as one for each model.
	Variant string
	// Eval describes the case. It is nil where there is none.
	Eval *Eval
	// IsStated is set where the labels come from the record of a run, so that nothing may overrule them.
	IsStated bool

	// round is the folder that holds the cases. It is nil outside a workspace.
	round *folder
	// These are the folders that gave the labels.
	iterationFolder, caseFolder, armFolder, repeatFolder *folder
	certainty                                            certainty
	// isStray is set for an arm that a careless copy put inside another arm.
	isStray bool
}

// certainty is how well a folder is known to be a case. A folder inside it takes its place unless it is known well enough.
type certainty uint8

const (
	// caseByDefault is the archive itself, an iteration, or a folder such as "results". Any other name is better.
	caseByDefault certainty = iota
	// caseByName is a folder whose name has no other role.
	caseByName
	// caseByPosition also lies where a case would, directly in an iteration or an arm.
	caseByPosition
	// caseByEvidence is called eval-N, or holds the metadata of a case.
	caseByEvidence
)

func (p *Place) isLabelled() bool { return p.Arm != "" || p.Repeat != "" }

// place labels the folder, once: it has the labels of its parent, and whatever role it has itself.
func (f *folder) place() *Place {
	if f.placement == nil {
		const highest = -3 // An iteration can lie this far above an archive that is one run folder.
		var p Place
		if f.depth > highest && f.parent != f {
			p = *f.parent.place()
		}
		p.Eval = nil
		if original := originalOf(f); original == "" {
			p.enter(f, f.name)
		} else { // A copy has the role of its original, and the rest of its name tells the two apart.
			p.enter(f, original)
			p.Variant = strings.Trim(f.name[len(original):], "-_. ")
		}
		f.placement = &p
	}
	return f.placement
}

// enter gives a folder the first role that there is evidence for.
func (p *Place) enter(f *folder, name string) {
	switch n := labelsIn(f, name, p); {
	case iterations.IsNumbered(name):
		p.enterIteration(f)
	case n.Arm != "":
		p.enterArm(f, name, n)
	case n.Repeat != "":
		if n.Rest != "" {
			p.enterCase(f, n.Rest, max(caseByPosition, certaintyOf(f)))
		}
		p.Repeat, p.repeatFolder = n.Repeat, f
	case isCaseByName(f):
		p.enterCase(f, name, caseByEvidence)
	case isSorting(f):
		if p.certainty < caseByPosition && !p.isLabelled() {
			p.enterCase(f, name, caseByDefault)
		}
	case p.Repeat == "" && repeatByCompany(f, p) != "":
		p.Repeat, p.repeatFolder = repeatByCompany(f, p), f
	case p.Arm == "" && isArmByCompany(f, p):
		p.Arm, p.armFolder = name, f
	case p.isOnlyFiles(f):
	case dividesCase(f, p):
		p.Variant = name
	default:
		p.enterCase(f, name, certaintyOf(f))
	}
}

// isOnlyFiles reports a folder inside an arm or a repeat that has no role. One in <arm>/<case>/log.jsonl is the case.
func (p *Place) isOnlyFiles(f *folder) bool {
	awaitsCase := p.certainty == caseByDefault && !names.IsMaterial(f.name)
	return p.isLabelled() && !leadsToRun(f) && !awaitsCase && !names.IsTurn(f.name)
}

func (p *Place) enterIteration(f *folder) {
	p.Iteration, p.iterationFolder = f.name, f
	isArmWithRun := func(child *folder) bool { return names.IsArm(child.name) && hasHarnessFiles(child) }
	isRunOfArm := p.Arm != "" && hasHarnessFiles(f)
	holdsOneCase := p.certainty > caseByDefault && (isRunOfArm || slices.ContainsFunc(f.list().folders, isArmWithRun))
	if holdsOneCase || p.certainty == caseByEvidence { // <case>/iteration-N/, unless a folder inside takes its place.
		p.certainty = caseByName
	} else {
		p.enterCase(f, f.name, caseByDefault)
	}
}

// enterArm takes a folder whose name holds that of an arm, and perhaps the case or the repeat too.
func (p *Place) enterArm(f *folder, name string, n names.Labels) {
	if p.armFolder != nil && p.armFolder.depth > p.caseFolder.depth {
		p.isStray = true
	} else if p.armFolder != nil { // The outer arm was a round, as in baseline/<case>/with_skill/.
		p.round, p.Variant = p.caseFolder.parent, ""
	}
	switch number := names.Number(n.Rest, "", "r"); {
	case n.Rest == "":
	case namesCaseToo(f, n, p): // <case>-<arm>/
		p.armFolder, p.isStray = nil, false
		p.enterCase(f, n.Rest, caseByEvidence)
	case number != "" && companyIn(f.parent).hasTwoArms(n.Rest): // On its own, the number might be a version of the skill.
		n.Repeat = number
	default: // claude_with_skill/
		n = names.Labels{Arm: name}
	}
	p.Arm, p.armFolder, p.Repeat = n.Arm, f, cmp.Or(n.Repeat, p.Repeat)
}

// enterCase makes a folder the case. One that was taken for the case before becomes part of the round.
func (p *Place) enterCase(f *folder, label string, known certainty) {
	isInArm := p.armFolder != nil && (p.iterationFolder == nil || p.armFolder.depth > p.iterationFolder.depth)
	isInRepeat := p.repeatFolder == f.parent && (p.repeatsBatch() || !leadsToRun(f))
	switch {
	case !isInArm && isInRepeat: // <repeat>/<case>/
		p.round = f.parent.parent
	case !isInArm:
		p.round, p.Variant, p.Repeat = f.parent, "", ""
	case p.caseFolder.depth > p.armFolder.depth: // <arm>/<model>/<case>/
		p.Variant = path.Join(p.Variant, p.Case)
	case p.repeatFolder == p.armFolder.parent && p.repeatsBatch(): // <repeat>/<arm>/<case>/
		p.round = p.repeatFolder.parent
	default:
		p.round = p.armFolder.parent
	}
	if isInArm {
		known = max(known, caseByPosition)
	}
	p.Case, p.caseFolder, p.certainty = label, f, known
}

// repeatsBatch is asked of a repeat that holds cases. Outside an iteration, run-2 may as well be a later try of the skill.
func (p *Place) repeatsBatch() bool {
	name := p.repeatFolder.name
	mayBeRound := p.Iteration == "" && names.Number(name, "run", "attempt") != ""
	return names.Repeat(name) != "" && !mayBeRound
}

// describedPlace is the folder's place with its case described, which needs files to be read.
func describedPlace(f *folder) *Place {
	p := f.place()
	if p.Eval == nil {
		p.Eval = describeFolder(f, p)
	}
	return p
}

// placeOfRecording labels a file that no run took. In an arm or a repeat, its name gives the case or else the repeat.
func placeOfRecording(f *file) *Place {
	outer := f.folder.place()
	if !outer.isLabelled() && !f.folder.isRun() {
		return &Place{Iteration: outer.Iteration, iterationFolder: outer.iterationFolder}
	}
	p := *describedPlace(f.folder)
	name, recordings := names.Stem(f.name), f.folder.possibleRecordings
	const sessionID = len("01234567-89ab-cdef-0123-456789abcdef")
	isGeneric := names.IsOneOf(name, names.RecordingStems...) || len(name) == sessionID && recordings == 1
	own := names.Number(name, names.RecordingStems...)
	switch {
	case own != "":
	case p.certainty == caseByDefault && !isGeneric:
		p.Case, p.Eval, p.round = name, nil, p.caseFolder
	case recordings > 1:
		own = name
	}
	p.Repeat = path.Join(p.Repeat, own)
	return &p
}
