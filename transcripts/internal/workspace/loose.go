package workspace

import (
	"cmp"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/rescore/rescore/transcripts/internal/workspace/names"
	"github.com/rescore/rescore/transcripts/internal/workspace/sheets"
)

// Loose files lie outside run folders. Each is labelled from its folders, its name and its keys, and those with the same
// labels make one draft.

// address is what the loose files of one run have in common. Its labels are folded.
type address struct {
	dir                         *folder
	label, arm, repeat, variant string
}

func addressOf(d *draft) address {
	return address{d.dir, names.Folded(d.place.Case), names.Folded(d.place.Arm), d.place.Repeat, d.place.Variant}
}

// clues are what a loose file says about its run, apart from where it lies.
type clues struct {
	name names.Labels
	keys sheets.Keys
	// varies says which labels differ between the sheets of the file. Those come from its keys, whatever its path says.
	varies sheets.Variation
}

// addSheets gives each sheet of a loose grading or timing to the draft at its address.
func (g *gathering) addSheets(file *file, dir *folder) {
	for _, fresh := range draftsOf(file, dir, clues{name: names.OfFile(file.name), varies: file.varies}) {
		if run := g.keep(fresh); run != fresh {
			run.take(cmp.Or(fresh.grading, fresh.timing))
		}
	}
}

// draftsOf makes a draft of each run that a grading or a timing is about.
// Lists of verdicts that have the same labels are sections of one grading, or repeats if they grade the same texts.
func draftsOf(file *file, dir *folder, c clues) (drafts []*draft) {
	taken, maySplit := map[address][]*draft{}, !c.varies.Texts && !isSummary(file)
	for _, s := range file.sheets {
		if c.keys = s.Keys; c.keys.Case() == "" && c.varies.Cases {
			c.keys = c.keys.WithCase(cmp.Or(c.keys.Other, dir.name))
		}
		d := newDraft(dir, c)
		at := addressOf(d)
		switch earlier := taken[at]; {
		case len(earlier) == 0 || file.kind == kindTiming:
		case maySplit || s.IsSection:
			last := earlier[len(earlier)-1]
			whole := *last.grading.Sheet
			whole.Grades.Value = slices.Concat(whole.Grades.Value, s.Grades.Value)
			if maySplit {
				whole.Raw, whole.Line = file.text, 0
			}
			last.grading = &sheet{&whole, file}
			continue
		default:
			next := c
			next.keys.Repeat, next.varies.Repeats = strconv.Itoa(len(earlier)+1), true
			d = newDraft(dir, next)
			d.note("No case, arm or number in " + file.name + " tells this run from an earlier one, so it counts as a repeat.")
		}
		d.take(s)
		taken[at], drafts = append(taken[at], d), append(drafts, d)
	}
	return drafts
}

// keep returns the draft that has a fresh one's address, which is the fresh one if it is the first there.
func (g *gathering) keep(fresh *draft) *draft {
	at := addressOf(fresh)
	if g.byAddress[at] == nil {
		fresh.isOutside = fresh.dir.isAboveStart
		g.byAddress[at], g.looseRuns = fresh, append(g.looseRuns, fresh)
	}
	return g.byAddress[at]
}

// newDraft labels a loose file. Its folders come first, then its name, then its keys.
func newDraft(from *folder, c clues) *draft {
	dir := from
	isOwnRun := func(f *folder) bool { return f.isRun() && !f.parent.isRun() }
	for dir.depth > 0 && isSorting(dir) && !isOwnRun(dir) {
		dir = dir.parent
	}
	outer := describedPlace(dir)
	c.findArm(from, dir)
	p, path := *outer, dir.path
	label := c.takeCase(dir)
	if isCaseOfFolder := label == outer.Case && outer.certainty > caseByDefault; label != "" && !isCaseOfFolder {
		p.Case, p.round, p.caseFolder, p.certainty = label, outer.caseFolder, nil, caseByEvidence
		p.Eval, path = describeLabel(p.round, label, c), filepath.Join(path, pathPart(label))
	}
	p.Arm, p.Repeat = c.arm(outer), c.repeat(dir)
	if c.varies.Variants {
		p.Variant, path = c.keys.Variant, filepath.Join(path, pathPart(c.keys.Variant))
	}
	if p.Arm != outer.Arm {
		path = filepath.Join(path, pathPart(p.Arm))
	}
	if p.Repeat != outer.Repeat && p.Repeat != "" {
		path = filepath.Join(path, "run-"+pathPart(p.Repeat))
	}
	return &draft{place: &p, path: path, dir: dir, isNamed: path != dir.path}
}

// findArm looks for an arm in the file's name that only its company shows to be one, as "mine" in grading_mine.json.
func (c *clues) findArm(from, dir *folder) {
	armCalled := func(word string) string {
		for _, name := range []string{word, word + "_skill", word + "-skill"} {
			if arm := dir.folder(name); arm != nil && arm.place().armFolder == arm && (arm.isRun() || companyIn(arm).hasRepeat) {
				return arm.name
			}
		}
		return ""
	}
	if c.name.Arm != "" || c.name.Rest == "" {
		return
	}
	if arm := armCalled(c.name.Rest); arm != "" {
		c.name.Arm, c.name.Rest = arm, ""
	} else if short := c.name.Loosely(); short.Arm != "" && dir.place().Arm == "" && companyIn(from).isPaired(short.Arm) {
		c.name.Arm, c.name.Rest = cmp.Or(armCalled(short.Arm), short.Arm), short.Rest
	}
}

// takeCase returns the case that the file names, or "" where its folder is the case.
func (c *clues) takeCase(dir *folder) (label string) {
	p := dir.place()
	mayHoldCases := p.certainty == caseByDefault || p.certainty == caseByName && !p.isLabelled() && !dir.holdsArm
	hasOneCaseInKeys := c.varies.Several && c.keys.Case() != ""
	switch {
	case c.varies.Cases:
		return c.keys.Case()
	case isInOneCase(dir):
	case c.keys.Arm != "" && c.keys.Case() != "" && names.HasWord(c.name.Rest, c.keys.Arm): // The name holds both.
		return c.keys.Case()
	case c.name.Rest != "" && !hasOneCaseInKeys:
		return c.name.Rest
	case !mayHoldCases:
	case c.keys.Case() != "":
		return c.keys.Case()
	case c.varies.Several && !c.varies.Texts:
		label, c.keys.Other = c.keys.Other, ""
	}
	return label
}

func (c *clues) arm(outer *Place) string {
	yieldsToName := outer.Arm == "" || names.IsArm(outer.Arm) && names.Folded(outer.Arm) != names.Folded(c.name.Arm)
	switch {
	case c.varies.Arms && c.keys.Arm != "":
		return c.keys.Arm
	case c.name.Arm != "" && yieldsToName:
		return c.name.Arm
	case c.varies.Texts && c.varies.Others:
		return cmp.Or(outer.Arm, c.keys.Other, c.keys.Arm)
	}
	return cmp.Or(outer.Arm, c.keys.Arm)
}

func (c *clues) repeat(dir *folder) string {
	repeat := c.name.Repeat
	if repeat == "" && isInOneCase(dir) { // Within a case, a file's name tells its repeats apart.
		if repeat = names.Number(c.name.Rest, ""); repeat == "" && dir.hasSeveralRecordings() {
			repeat = c.name.Rest
		}
	}
	switch {
	case c.varies.Repeats:
		return c.keys.Repeat
	case c.varies.Several:
		return cmp.Or(repeat, dir.place().Repeat, c.keys.Repeat)
	}
	return cmp.Or(repeat, dir.place().Repeat)
}

// isInOneCase reports a folder whose files all belong to one case, whatever they are called.
func isInOneCase(f *folder) bool {
	switch p := f.place(); p.certainty {
	case caseByDefault:
		return false
	case caseByName:
		return f.isRun()
	case caseByPosition:
		return f.isRun() || p.isLabelled()
	}
	return true
}

// pathPart keeps a label that a file gave from reaching into other folders when it becomes part of an id.
func pathPart(label string) string {
	if label == "." || label == ".." {
		return "_"
	}
	return strings.ReplaceAll(strings.ReplaceAll(label, "/", "-"), `\`, "-")
}

// addOthers gives the drafts the recordings and outputs that share their addresses. It takes out and returns the drafts
// that have nothing else, which may yet join a run elsewhere.
func (g *gathering) addOthers() (waiting []*draft) {
	isWorkspace := len(g.folderRuns)+len(g.looseRuns)+len(g.summaries) > 0
	saysAnswer := func(file *file) bool { // Where there is nothing else, with_skill.md is one too.
		isNamedForArm := !isWorkspace && names.IsProse(file.name) && isSureArm("", names.OfFile(file.name)) && !g.hasRecording()
		return isNamedForArm || names.SaysAnswer(file.name)
	}
	for _, file := range g.others {
		mayJoin := isWorkspace || saysAnswer(file) || isLayoutAnswer(file)
		if isReadAlone := file.named && file.folder.isRun(); !mayJoin || isReadAlone || file.classify() != kindOther {
			continue
		}
		fresh := newDraft(file.folder, clues{name: names.OfFile(file.name)})
		run := g.keep(fresh)
		if !isLayoutAnswer(file) {
			run.others = append(run.others, file)
			continue
		}
		if run.answer != nil { // Each file that the layout names is a run.
			run, g.looseRuns = fresh, append(g.looseRuns, fresh)
		}
		run.answer, run.path, run.extras = file, file.path, append(run.extras, file)
	}
	isAnswer := func(file *file) bool { return saysAnswer(file) && file.sniff() == "" }
	g.looseRuns = slices.DeleteFunc(g.looseRuns, func(d *draft) bool {
		hasAnswer := d.place.Arm != "" && slices.ContainsFunc(d.others, isAnswer)
		if len(d.others) > 0 && d.outputs == nil && d.isEmpty() && !hasAnswer {
			waiting = append(waiting, d)
			return true
		}
		sortOthers(d, true)
		return false
	})
	return waiting
}

// sortOthers takes a draft's recording from its other files, and the rest as outputs if those are wanted.
func sortOthers(d *draft, wantsOutputs bool) {
	isAnswer := func(file *file) bool {
		return names.SaysAnswer(file.name) && names.Extension(file.name) != ".txt" && d.grading != nil
	}
	mayBeLog := func(file *file) bool { return !isAnswer(file) && !names.IsSubagentLog(file.name) }
	if best := fullest(d.others, mayBeLog); len(best) == 1 && d.answer == nil {
		if log := best[0]; log.rank() > 0 || d.isNamed || names.IsTranscript(log.name) {
			d.recording = log
		}
	}
	for _, file := range d.others {
		isText := file.sniff() == ""
		isOutput := isText && (d.isNamed || names.SaysAnswer(file.name))
		switch {
		case file == d.recording:
			if isNarrative(file) {
				d.narrative = cmp.Or(d.narrative, file)
			}
		case isText && names.HasWord(file.name, "transcript") && names.IsProse(file.name):
			if d.narrative == nil {
				d.narrative, file.run = file, d
			}
		case names.Extension(file.name) == ".log":
		case d.recording != nil && mayBeLog(file) && file.rank() > 0 && file.rank() < d.recording.rank():
			d.mark(useSpare, file)
		case !wantsOutputs, names.SaysGrades(file.name), names.SaysBenchmark(file.name):
		case isAnswer(file), isOutput:
			d.extras, file.run = append(d.extras, file), d
		}
	}
}
