package workspace

import (
	"cmp"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/rescore/rescore/transcripts"
)

// address is what the loose files of one run have in common. Its labels are folded.
type address struct {
	dir                         *folder
	label, arm, repeat, variant string
}

// variation says which labels differ between the sheets of a file. Those come from its keys, whatever its path says.
type variation struct {
	cases, arms, repeats, variants, others bool
	// rounds is set where two sheets grade the same text, so that they cannot be sections of one grading.
	rounds bool
}

func (f *file) variation() *variation {
	if len(f.sheets) < 2 {
		return nil
	}
	v, first, texts := &variation{}, f.sheets[0].keys, map[string]bool{}
	for _, s := range f.sheets {
		v.cases = v.cases || s.keys.id != first.id || s.keys.name != first.name
		v.arms, v.repeats = v.arms || s.keys.arm != first.arm, v.repeats || s.keys.repeat != first.repeat
		v.variants, v.others = v.variants || s.keys.variant != first.variant, v.others || s.keys.other != first.other
		if grades := s.grades.Value; len(grades) > 0 {
			v.rounds, texts[grades[0].Text] = v.rounds || texts[grades[0].Text], true
		}
	}
	return v
}

// isSummary reports a grading of many cases or iterations at once. Such a file counts only for runs that have nothing better.
func (f *file) isSummary() bool {
	if f.classify() != kindGrading {
		return false
	}
	varies := f.variation()
	return f.isBenchmark() && f.fault == nil || varies != nil && (varies.cases || varies.variants && isIteration(f.sheets[0].keys.variant))
}

// addSheets gives each sheet of a loose grading or timing to the draft at its address.
func (g *gathering) addSheets(file *file, dir *folder) {
	name, varies := parseName(stem(file.name), roleWords), file.variation()
	for _, s := range file.sheets {
		keys := s.keys
		run := g.draftAt(dir, name, keys, varies)
		if run.grading != nil && run.grading.file == file && !varies.rounds {
			run.grading = run.grading.followedBy(s)
			continue
		}
		for n := 2; run.grading != nil && run.grading.file == file; n++ { // Runs that nothing tells apart are repeats.
			keys.repeat, varies.repeats = strconv.Itoa(n), true
			run = g.draftAt(dir, name, keys, varies)
			run.note(repeatsNote(file))
		}
		run.take(s)
	}
}

func repeatsNote(grading *file) string {
	return "No case, arm or number in " + grading.name + " tells this run from an earlier one, so it counts as a repeat."
}

// followedBy returns one grading made of two sections of a file.
func (s *sheet) followedBy(next *sheet) *sheet {
	whole := *s
	whole.raw, whole.line, whole.evidenceHash = s.file.text, 0, 0
	whole.grades = transcripts.Known(slices.Concat(s.grades.Value, next.grades.Value))
	return &whole
}

// draftAt returns the draft for a loose file in this folder with this name and these keys, and makes it if need be.
func (g *gathering) draftAt(dir *folder, name nameLabels, keys keyLabels, varies *variation) *draft {
	fresh := dir.newDraft(name, keys, varies)
	if run := g.byAddress[fresh.address()]; run != nil {
		return run
	}
	fresh.isOutside = dir.isAboveStart
	g.byAddress[fresh.address()], g.looseRuns = fresh, append(g.looseRuns, fresh)
	return fresh
}

func (d *draft) address() address {
	return address{d.dir, folded(d.place.Case), folded(d.place.Arm), d.place.Repeat, d.place.Variant}
}

// newDraft labels a loose file. Its folders come first, then its name, then its keys.
// Varies is nil for a file that is about one run.
func (f *folder) newDraft(name nameLabels, keys keyLabels, varies *variation) *draft {
	shortArms := f.findShortArms()
	for f.depth > 0 && isOneOf(f.name, collectionFolders) && (!f.isRun() || f.parent.isRun()) {
		f = f.parent
	}
	outer, several := f.place(), varies != nil
	if !several {
		varies = &variation{}
	}
	if inside := f.armCalled(name.rest); name.arm == "" && inside != nil {
		name.arm, name.rest = inside.name, ""
	}
	if rest, word := cutLastWord(name.rest); name.arm == "" && outer.Arm == "" && shortArms[word] {
		name.rest, name.arm = rest, word
		if inside := f.armCalled(word); inside != nil {
			name.arm = inside.name
		}
	}
	p := *outer
	inCase := f.isInOneCase()
	switch {
	case varies.cases:
		p.Case = keys.caseLabel()
	case inCase:
	case name.rest != "" && (!several || keys.caseLabel() == ""):
		p.Case = name.rest
	case keys.caseLabel() != "" && !outer.firm && !f.standsForCase(keys):
		p.Case = keys.caseLabel()
	case several && keys.other != "" && !outer.firm && !varies.rounds && !f.standsForCase(keys):
		p.Case, keys.other = keys.other, ""
	}
	path := f.path
	switch {
	case p.Case != outer.Case:
		p.round, p.caseFolder, p.firm, path = cmp.Or(outer.caseFolder, f), nil, true, filepath.Join(path, pathPart(p.Case))
		var metadata *file
		if own := p.round.folder(p.Case); own != nil {
			metadata = own.file(metadataFile)
		}
		p.Eval = p.round.describeCase(p.Case, metadata)
		if keys.id != "" && varies.cases && p.Eval.id == "" {
			p.Eval.id, p.Eval.Aliases = keys.id, append(p.Eval.Aliases, keys.id)
		}
	case p.Case == "": // The folder is the case, though it is neither a run nor an arm.
		p.Case, p.round, p.caseFolder, p.firm, p.Eval = f.name, f.parent, f, f.isFirmCase(), f.describe()
	}

	switch {
	case varies.arms && keys.arm != "":
		p.Arm = keys.arm
	case name.arm != "" && (p.Arm == "" || isArmName(p.Arm) && folded(p.Arm) != folded(name.arm)):
		p.Arm = name.arm
	case p.Arm == "" && varies.rounds && varies.others && keys.other != "":
		p.Arm = keys.other
	case p.Arm == "":
		p.Arm = keys.arm
	}
	// Within a case, a file's name tells its repeats apart.
	if inCase && name.repeat == "" && name.rest != "" && (numbered(name.rest, "") != "" || f.role != nil && len(f.role.recordings) > 1) {
		name.repeat = cmp.Or(numbered(name.rest, ""), name.rest)
	}
	if p.Repeat = cmp.Or(name.repeat, p.Repeat); varies.repeats || p.Repeat == "" && several {
		p.Repeat = keys.repeat
	}
	if varies.variants {
		p.Variant = keys.variant
		path = filepath.Join(path, pathPart(p.Variant))
	}
	if p.Arm != outer.Arm {
		path = filepath.Join(path, pathPart(p.Arm))
	}
	if p.Repeat != outer.Repeat && p.Repeat != "" {
		path = filepath.Join(path, "run-"+pathPart(p.Repeat))
	}
	return &draft{place: &p, path: path, dir: f}
}

// findShortArms returns the words that stand for arms in the names of what this folder holds, as "skill" does where
// login.skill.md lies beside login.baseline.md.
func (f *folder) findShortArms() map[string]bool {
	if f.shortArms != nil {
		return f.shortArms
	}
	f.shortArms = map[string]bool{}
	armOfCase := map[string]string{}
	pair := func(name nameLabels) {
		if rest, word := cutLastWord(name.rest); name.arm == "" && isOneOf(word, shortArmNames) {
			name.rest, name.arm = rest, word
		}
		if other := armOfCase[name.rest]; other != "" && name.arm != "" && other != name.arm {
			f.shortArms[other], f.shortArms[name.arm] = true, true
		}
		armOfCase[name.rest] = cmp.Or(name.arm, armOfCase[name.rest])
	}
	mayEndInArm := func(name string) bool { return hasWord(name, "baseline") || hasWord(name, shortArmNames...) }
	for _, file := range f.list().files {
		if mayEndInArm(file.name) && (file.classify() == kindGrading || file.saysAnswer()) {
			pair(parseName(stem(file.name), roleWords))
		}
	}
	for _, child := range f.folders {
		if mayEndInArm(child.name) && !isArmName(child.name) && !isArmName(f.name) && child.isRunLike() {
			pair(parseName(child.name, nil))
		}
	}
	return f.shortArms
}

func cutLastWord(name string) (rest, word string) {
	at := strings.LastIndexAny(name, separators)
	return strings.TrimRight(name[:at+1], separators), name[at+1:]
}

// armCalled returns the arm in this folder that a file's name means by a word such as "mine" or "without", or nil.
func (f *folder) armCalled(word string) *folder {
	for _, name := range []string{word, word + "_skill", word + "-skill"} {
		if arm := f.folder(name); arm != nil && arm.isArm() && (arm.isRun() || slices.ContainsFunc(arm.folders, (*folder).isRepeat)) {
			return arm
		}
	}
	return nil
}

// pathPart keeps a label that a file gave from reaching into other folders when it becomes part of an id.
func pathPart(label string) string {
	if label == "." || label == ".." {
		return "_"
	}
	return pathSeparators.Replace(label)
}

var pathSeparators = strings.NewReplacer("/", "-", `\`, "-")

// isInOneCase reports a folder whose files all belong to one case, whatever they are called.
func (f *folder) isInOneCase() bool {
	p := f.place()
	if p.Case == "" {
		return f.isSurelyCase()
	}
	return p.firm && (f.isRun() || p.caseFolder.isSurelyCase() || isIteration(p.round.name) || p.caseFolder.depth > p.round.depth+1)
}

// standsForCase reports an unlabelled folder that is the case of a file in it whose name gives none.
func (f *folder) standsForCase(keys keyLabels) bool {
	return f.isFirmCase() && (isIteration(f.parent.name) || f.list().holdsArm || keys.name != "" && folded(keys.name) == folded(f.name))
}
