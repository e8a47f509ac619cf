package workspace

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/rescore/rescore/internal/iterations"
	"github.com/rescore/rescore/internal/lists"
	"github.com/rescore/rescore/internal/runrecord"
	"github.com/rescore/rescore/transcripts/internal/records"
	"github.com/rescore/rescore/transcripts/internal/storage"
	"github.com/rescore/rescore/transcripts/internal/workspace/names"
)

// gathering is the files of an archive, sorted into drafts of runs.
type gathering struct {
	*Tree
	// folderRuns are the folders that are runs, and looseRuns are made of files that share an address.
	folderRuns, looseRuns []*draft
	byAddress             map[address]*draft
	// summaries grade the runs of many cases, as a benchmark.json does.
	summaries []*file
	// others lie outside run folders, and are neither gradings nor timings. Most are recordings.
	others []*file
	// hasRecording is asked only where there is no run.
	hasRecording func() bool

	// Links are followed last, so that what can be reached in two ways goes by its own name.
	linkedFolders []*folder
	linkedFiles   []*file
	// reached holds the real paths of the starts and of the links that were followed.
	reached map[string]bool
}

// gather visits everything under the user's paths.
func gather(t *Tree) *gathering {
	g := &gathering{Tree: t, byAddress: map[address]*draft{}, reached: map[string]bool{}}
	g.hasRecording = sync.OnceValue(func() bool { return slices.ContainsFunc(g.others, func(f *file) bool { return f.rank() > 0 }) })
	var folders []*folder
	for _, start := range t.Starts { // No folder may be listed before all the starts have theirs.
		if f := t.at(start.Dir()); start.Mode.IsDir() {
			folders = append(folders, f)
		}
	}
	var files []*file
	for _, start := range lists.Where(t.Starts, func(start Start) bool { return !start.Mode.IsDir() }) {
		file := fileOf(t.at(start.Dir()), start)
		files = append(files, file)
		if standsForRun(file) {
			folders = append(folders, file.folder)
		}
	}
	for _, f := range folders {
		if resolved := RealPath(f.path); !f.visited && g.reach(resolved, resolved != f.path) {
			prefetch(f)
			g.visit(f, resolved)
		}
	}
	for _, file := range files {
		g.startFile(file)
	}
	g.followLinks()
	for _, f := range folders {
		g.lookAbove(f)
	}
	return g
}

// standsForRun reports a run's recording, its grading, or any file beside its record. To name one is to name the run.
func standsForRun(f *file) bool {
	dir := f.folder
	return dir.isRun() && (slices.Contains(dir.recordings, f) || f.classify() == kindGrading || dir.file(runrecord.FileName) != nil)
}

// fileOf returns the file that a start names, even if the listing left it out.
func fileOf(f *folder, start Start) *file {
	name := filepath.Base(start.Path)
	at, listed := slices.BinarySearchFunc(f.list().files, name, func(file *file, name string) int { return strings.Compare(file.name, name) })
	found := newFile(f, start.Path, name, start.Mode)
	if listed {
		found = f.files[at]
	}
	found.named = found.named || start.Named
	return found
}

// reach claims a real path. It fails if that was read by another name, or if asked, if it lies in such a folder.
func (g *gathering) reach(resolved string, unlessInside bool) bool {
	at := resolved
	for unlessInside && !g.reached[at] && filepath.Dir(at) != at {
		at = filepath.Dir(at)
	}
	if g.reached[at] {
		return false
	}
	g.reached[resolved] = true
	return true
}

func (g *gathering) startFile(file *file) {
	resolved := RealPath(file.path)
	switch f := file.folder; {
	case file.seen:
		// A second recording in a run folder is read on its own if the user names it.
		if file.named && f.isRun() && !standsForRun(file) && file.classify() == kindOther && file.rank() > 0 {
			g.others = append(g.others, file)
		}
	case g.reach(resolved, resolved != file.path):
		g.addLoose(file)
	}
}

func (g *gathering) followLinks() {
	for i := 0; i < len(g.linkedFolders); i++ { // A visit may add more.
		f := g.linkedFolders[i]
		if resolved := RealPath(f.path); !f.visited && g.reach(resolved, true) {
			g.visit(f, resolved)
		}
	}
	for _, file := range g.linkedFiles {
		if !file.seen && g.reach(RealPath(file.path), true) {
			g.addLoose(file)
		}
	}
}

// lookAbove offers a run the files in its arm and its case, where the user's path starts below those.
func (g *gathering) lookAbove(start *folder) {
	place := start.place()
	if place.Arm == "" || place.certainty == caseByDefault {
		return
	}
	for f := start.parent; f.depth >= place.caseFolder.depth && !f.visited; f = f.parent {
		f.visited, f.isAboveStart = true, true
		for _, file := range f.list().files {
			if names.IsHarness(file.name) && !file.seen && !isSummary(file) && len(file.sheets) > 0 {
				g.addSheets(file, f)
			}
		}
		if outputs := f.folder(names.Outputs); outputs != nil && place.repeatFolder == start && f == start.parent {
			g.takeOutputs(g.keep(newDraft(f, clues{})), outputs)
		}
	}
}

// see notes files as lying under the user's paths, and gives them a use unless that is "".
func (g *gathering) see(use string, files ...*file) {
	for _, file := range files {
		if file.use = cmp.Or(file.use, use); !file.seen {
			file.seen, g.files = true, append(g.files, file)
		}
	}
}

// visit sorts what is in a folder. Resolved is its path with no links in it.
func (g *gathering) visit(f *folder, resolved string) {
	f.visited = true
	g.reportUnreadable(f)
	switch recordings := claimedByFormat(f); {
	case f.file(runrecord.FileName) != nil:
		g.see("", f.allFiles()...)
		g.folderRuns = append(g.folderRuns, g.readRecordedRun(f))
	case len(recordings) > 0:
		g.see(usePartOfRecording, f.allFiles()...)
		g.others = append(g.others, recordings...)
	case f.isRun():
		g.see("", f.allFiles()...)
		if run := g.readRunFolder(f); run.place.isStray {
			g.looseRuns = append(g.looseRuns, run)
		} else {
			g.folderRuns = append(g.folderRuns, run)
		}
		g.visitStrays(f, f.place())
	default:
		g.visitEntries(f, resolved)
	}
}

// visitEntries sorts what is in a folder that is no run.
func (g *gathering) visitEntries(f *folder, resolved string) {
	for _, file := range f.files {
		if file.isLink && !file.isSpecial && !names.IsHarness(file.name) {
			g.linkedFiles = append(g.linkedFiles, file)
		} else {
			g.addLoose(file)
		}
	}
	for _, child := range f.folders {
		switch inside := storage.Join(resolved, filepath.Base(child.path)); {
		case child.visited:
		case strings.EqualFold(child.name, names.Outputs) && keepsOutputsOfOneRun(f):
			g.see("", child.allFiles()...)
			g.takeOutputs(g.keep(newDraft(f, clues{})), child)
		case child.link != nil:
			g.linkedFolders = append(g.linkedFolders, child)
		case holdsInputs(child):
			g.see(useInput, child.allFiles()...)
		case !g.reached[inside]:
			g.visit(child, inside)
		}
	}
}

// visitStrays looks inside a run folder for arms that were copied or written into it by mistake.
func (g *gathering) visitStrays(f *folder, outer *Place) {
	for _, child := range f.list().folders {
		switch {
		case child.link != nil || names.IsMaterial(child.name):
		case names.IsArm(child.name) && hasRunMarks(child):
			stray := *outer
			stray.Arm, stray.armFolder, stray.isStray = child.name, child, true
			child.placement = &stray
			g.visit(child, child.path)
		default:
			g.visitStrays(child, outer)
		}
	}
}

func (t *Tree) reportUnreadable(f *folder) {
	if f.list().err != nil {
		t.report(f.path, "the folder cannot be read: "+records.Cause(f.err))
	}
}

// keepsOutputsOfOneRun is asked of a folder that is no run and has an outputs folder, as an arm may beside its run-1.
func keepsOutputsOfOneRun(f *folder) bool {
	isOfOneRun := func(file *file) bool { return file.classify() == kindGrading && !isSummary(file) }
	isPartOfRun := companyIn(f).hasRepeat || names.IsArm(f.name) || slices.ContainsFunc(f.files, isOfOneRun)
	return isPartOfRun && !keepsManyRunsInOutputs(f)
}

// holdsInputs reports the folder of what the runs of a case were given, in which a dialogue is no recording of them.
func holdsInputs(f *folder) bool {
	if !names.IsInputs(f.name) || f.list().holdsArm {
		return false
	}
	besideIteration := slices.ContainsFunc(f.parent.folders, func(other *folder) bool { return iterations.IsNumbered(other.name) })
	return f.parent.holdsArm || f.parent.file(names.Metadata) != nil || f.parent.file(names.Evals) != nil || besideIteration
}

// addLoose sorts a file that lies in no run folder.
func (g *gathering) addLoose(file *file) {
	g.see("", file)
	switch kind := file.classify(); {
	case isSummary(file):
		g.summaries = append(g.summaries, file)
	case kind == kindGrading, kind == kindTiming && !file.named:
		g.addSheets(file, file.folder)
	case file.isSpecial, kind != kindOther && kind != kindBroken && !file.named:
	case !g.openBundle(file):
		g.others = append(g.others, file)
	}
}

// openBundle visits a .zip or .tar.gz as a folder. It reports false for any other file.
func (g *gathering) openBundle(file *file) bool {
	name, isBundle := storage.BundleStem(file.name)
	if isRecording := names.Extension(file.name) == ".zip" && file.rank() > 0; !isBundle || isRecording {
		return false
	}
	if file.use = useUnpacked; file.folder.folder(name) != nil && !file.named {
		return true
	}
	if err := g.Disk.Mount(file.path); err != nil {
		g.reject(file, "the archive cannot be read: "+records.Cause(err))
		return true
	}
	bundle := file.folder.newChild(file.path, file.name)
	nameAsBundle(bundle)
	if inside := bundle.list().folders; len(inside) == 1 && len(bundle.files) == 0 && file.folder.folder(inside[0].name) != nil && !file.named {
		return true
	}
	file.use = useBundle
	prefetch(bundle)
	g.visit(bundle, bundle.path)
	return true
}
