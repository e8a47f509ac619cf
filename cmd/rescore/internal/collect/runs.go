package collect

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"

	"github.com/rescore/rescore/internal/arms"
	"github.com/rescore/rescore/internal/subpath"
	"github.com/rescore/rescore/internal/wording"
	"github.com/rescore/rescore/transcripts"
	"github.com/rescore/rescore/transcripts/archive"
)

// run is what is needed of a run to know its log. Texts are compared as [wording.Key] gives them.
type run struct {
	id, caseID string
	role       arms.Role
	skill      string
	// prompt is the case's, or empty.
	prompt string
	// outputs are the files that the run left, by their paths.
	outputs map[string]output
	hasLog  bool
	// folder is absolute, with links resolved. It is empty for a run whose files lie among those of others.
	folder string
	address
	// links are to the logs that have to do with the run, and fitting are those of them that may be its own.
	links, fitting []*link
}

// output stands for the text of a file, which may be large.
type output struct {
	sum  uint64
	size int
	// sample is the start of its longest line.
	sample string
}

func outputOf(text string) output {
	const sampleSize = 80
	key, longest := wording.Key(text), wording.Key(slices.MaxFunc(strings.Split(text, "\n"), func(a, b string) int { return len(a) - len(b) }))
	return output{xxhash.Sum64String(key), len(key), strings.Clone(longest[:min(len(longest), sampleSize)])}
}

func (o output) is(text string) bool         { return xxhash.Sum64String(text) == o.sum }
func (o output) isQuotedIn(text string) bool { return strings.Contains(text, o.sample) }

func (r *run) holds(file string) bool { return r.folder != "" && subpath.Within(file, r.folder) }

func readRuns(ctx context.Context, opts Options) (runs []*run, err error) {
	root, err := filepath.Abs(opts.Workspace)
	if err != nil || !isFolder(root) {
		return nil, fmt.Errorf("%s is not a folder; name the workspace that holds the runs", opts.Workspace)
	}
	folders, prompts := map[string]string{}, map[string]string{}
	account := func(file archive.File) { folders[file.Run] = cmp.Or(folders[file.Run], file.RunFolder) }
	_, err = archive.Scan(ctx, archive.Options{Paths: []string{root}, Account: account}, newRun, func(r *run) error {
		if runs = append(runs, r); !r.hasLog {
			prompts[r.caseID] = cmp.Or(r.prompt, prompts[r.caseID])
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	if len(runs) == 0 {
		return nil, fmt.Errorf("%s holds no runs; a run is a folder such as iteration-1/eval-1/with_skill", opts.Workspace)
	}
	for _, r := range runs {
		if r.hasLog { // It has that log's prompt, so it is given the case's from a run without.
			r.prompt = cmp.Or(prompts[r.caseID], r.prompt)
		}
		// A run that left no file is known only by its id.
		if folder := cmp.Or(folders[r.id], filepath.Join(root, r.id)); isFolder(folder) {
			r.folder, r.address = subpath.Real(folder), addressOf(filepath.ToSlash(folder), filepath.ToSlash(root))
		}
		if skill, ok := strings.CutSuffix(filepath.Base(r.home), "-workspace"); ok {
			r.skill = cmp.Or(r.skill, skill)
		}
		r.skill = cmp.Or(opts.Skill, r.skill)
	}
	return runs, nil
}

func newRun(from *transcripts.Run) *run {
	r := &run{
		id: strings.Clone(from.ID), caseID: strings.Clone(from.Case), role: arms.RoleOf(from.Arm), skill: strings.Clone(from.Skill),
		prompt: strings.Clone(wording.Key(from.Prompt.Value)), outputs: map[string]output{}, hasLog: from.Calls.Known,
	}
	for _, file := range from.Files.Value {
		r.outputs[strings.Clone(file.Path)] = outputOf(file.Text.Value)
	}
	return r
}
