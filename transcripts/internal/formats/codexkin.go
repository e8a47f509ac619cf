package formats

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rescore/rescore/transcripts"
	"github.com/rescore/rescore/transcripts/internal/tape"
)

var codexKinship = kinship{"codex", func(_ string, first tape.Value) (id, parent string) {
	meta := first.Get("payload")
	return meta.Get("id").Text(), codexParent(meta)
}}

// rollouts indexes the rollouts of the whole scan, since a subagent that starts after midnight is in another folder.
func (k *Kin) rollouts() *index {
	return remember(k, "codex rollouts", "", func() *index {
		var files []string
		for file := range k.read {
			if strings.HasPrefix(filepath.Base(file), "rollout-") {
				files = append(files, file)
			}
		}
		slices.SortFunc(files, transcripts.CompareNames)
		return k.newIndex(codexKinship, files)
	})
}

// codexSubagents returns the rollouts that a thread spawned. Those beside it win, so that copies of an archive stay apart.
func (k *Kin) codexSubagents(path, thread string) []string {
	if k == nil {
		return nil
	}
	logs := slices.Clone(k.index(codexKinship, filepath.Dir(path), "").subagents[thread])
	for _, file := range k.rollouts().subagents[thread] {
		if dir := filepath.Dir(file); dir != filepath.Dir(path) && len(k.index(codexKinship, dir, "").sessions[thread]) == 0 {
			logs = append(logs, file)
		}
	}
	return logs
}

// codexParentIsRead reports whether a thread, or the one at the top of its family, is read.
func (k *Kin) codexParentIsRead(path, thread string) bool {
	if k == nil || thread == "" {
		return false
	}
	for range maxNesting {
		here, everywhere := k.index(codexKinship, filepath.Dir(path), ""), k.rollouts()
		if k.anyIsRead(here.sessions[thread]) || k.anyIsRead(everywhere.sessions[thread]) {
			return true
		}
		if thread = cmp.Or(here.parents[thread], everywhere.parents[thread]); thread == "" {
			break
		}
	}
	return false
}
