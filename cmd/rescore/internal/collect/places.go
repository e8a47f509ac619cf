package collect

import (
	"os"
	"path"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/rescore/rescore/internal/arms"
	"github.com/rescore/rescore/internal/iterations"
	"github.com/rescore/rescore/internal/lazy"
	"github.com/rescore/rescore/internal/shell"
	"github.com/rescore/rescore/internal/subpath"
)

// This file finds the run folders that a path or a prompt names.

// address is the path of a run's folder: that of its whole workspace, then a tail such as iteration-1/eval-1/with_skill.
// All workspaces have much the same tails, so the tail alone tells nothing.
type address struct {
	home string
	// tails has the folder's own, and perhaps the one that its outputs had when they were written.
	tails []string
	// top is the folder with which the tails start.
	top string
}

var firstRepeat = lazy.Regexp(`(?i)/run[-_ ]?1$`)

// addressOf takes the folder above the iteration for the workspace, even if the user named only a part of it.
func addressOf(folder, named string) address {
	const mostLevels = 5                           // from a repeat up to its iteration, with room for a folder or two more
	home := min(named, path.Dir(path.Dir(folder))) // the outer of the two
	for dir, level := folder, 0; level < mostLevels; dir, level = path.Dir(dir), level+1 {
		if iterations.IsNumbered(path.Base(dir)) {
			home = path.Dir(dir)
			break
		}
	}
	tail := norm.NFC.String(strings.TrimPrefix(folder, home+"/"))
	tails := []string{tail}
	// skill-creator's benchmark wants a folder for each repeat, so the outputs of a lone run are often moved into one.
	if firstRepeat().MatchString(tail) && !isFolder(strings.TrimSuffix(folder, "1")+"2") {
		tails = append(tails, path.Dir(tail)+"/outputs")
	}
	top, _, _ := strings.Cut(tail, "/")
	return address{norm.NFC.String(home), tails, top}
}

// mention is one place in a text that names a run's folder.
type mention struct {
	run *run
	// inTwin is set for a path in another workspace of the same name, which still exists. This one may be a copy of it.
	// A path that leads nowhere is taken for this workspace, which may have moved.
	inTwin bool
	// before is the text in front of the tail, and isOutput says that the path leads to what the run itself would write.
	before   string
	isOutput bool
}

var (
	// longerName finds what makes a folder's name a longer one. Chinese may touch a path with no space.
	longerName = lazy.Regexp(`^\.?[\w-]`)
	// lastWord finds the start of the path with which a text ends. In Chinese a path follows 到 or 至 with no space.
	lastWord = lazy.Regexp("[^\\s\\pZ\"'`(<>=,*：，。（「“到至]*$")
)

// mentions returns the run folders that a text names. Relative paths start from dir.
func mentions(runs []*run, text, dir string) (found []mention) {
	text = norm.NFC.String(shell.Slashed(text))
	absent := "" // Most texts name no run, and the runs of an iteration come together, so one search rules them all out.
	for _, r := range runs {
		if r.top == absent {
			continue
		}
		if !strings.Contains(text, r.top) {
			absent = r.top
			continue
		}
		for _, tail := range r.tails {
			for before, after, ok := strings.Cut(text, tail); ok; before, after, ok = strings.Cut(after, tail) {
				home, name := shell.Resolve(dir, lastWord().FindString(before)), path.Base(r.home)
				isOwn := path.IsAbs(home) && subpath.Real(home) == subpath.Real(r.home)
				hasName := isOwn || path.Base(home) == name || strings.HasSuffix(before, "/"+name+"/") // A name may hold spaces.
				if hasName && !longerName().MatchString(after) {
					inTwin := !isOwn && path.IsAbs(home) && isFolder(path.Join(home, tail))
					found = append(found, mention{r, inTwin, before, r.isOutput(tail, after)})
				}
			}
		}
	}
	return found
}

// mentionsIn returns the run folders that some files lie in.
func mentionsIn(runs []*run, dir string, files ...string) (found []mention) {
	for _, file := range files {
		found = append(found, mentions(runs, shell.Resolve(dir, file), "")...)
	}
	return found
}

// isOutput reports whether a tail and what follows it lead to something that the run itself would write.
func (r *run) isOutput(tail, after string) bool {
	_, isListed := r.outputs[strings.TrimPrefix(after, "/")]
	return isListed || after == "/transcript.md" || strings.HasPrefix(after+"/", "/outputs/") || path.Base(tail) == "outputs"
}

var outputsPath = lazy.Regexp(`(?:[\pL\pN_.-]+/){1,4}outputs\b`)

// namesAnyRun reports a text that names the outputs of an arm or of an iteration, in whatever workspace.
func namesAnyRun(text string) bool {
	paths := strings.Join(outputsPath().FindAllString(shell.Slashed(text), -1), "/")
	return slices.ContainsFunc(strings.Split(paths, "/"), func(folder string) bool {
		return arms.RoleOf(folder) != arms.Unnamed || iterations.IsNumbered(folder)
	})
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}
