package harbor

import (
	"path/filepath"
	"strings"

	"github.com/rescore/rescore/transcripts/internal/formats/kin"
	"github.com/rescore/rescore/transcripts/internal/jsonindex"
)

// atifParentIsRead reports whether a trajectory continues, or is a subagent of, one that is read.
func atifParentIsRead(k *kin.Files, path string) bool {
	if k == nil {
		return false
	}
	read := false
	for range maxATIFFiles {
		if path = atifReferrer(k, path); path == "" {
			return read
		}
		read = read || k.Reads(path)
	}
	return false // The files refer to one another in a ring.
}

func atifReferrer(k *kin.Files, path string) string {
	dir := filepath.Dir(path)
	for depth := 0; depth < 4 && len(dir) >= len(k.Root); depth, dir = depth+1, filepath.Dir(dir) {
		if referrer := atifRefs(k, dir)[path]; referrer != "" {
			return referrer
		}
	}
	return ""
}

// atifRefs maps each file that a trajectory in this folder refers to, to that trajectory.
func atifRefs(k *kin.Files, dir string) map[string]string {
	return kin.Remember(k, "atif references", dir, func() map[string]string {
		refs := map[string]string{}
		for _, file := range k.List(dir).Files {
			if !strings.EqualFold(filepath.Ext(kin.Unpacked(file)), ".json") {
				continue
			}
			text, _ := k.FS.ReadText(file)
			if !strings.Contains(text, `_trajectory_ref"`) {
				continue
			}
			trajectory := jsonindex.Parse(text)
			refs[referenced(file, trajectory.Get("continued_trajectory_ref"))] = file
			for _, ref := range subagentRefs(trajectory.Get("steps").List()...) {
				refs[referenced(file, ref.Get("trajectory_path"))] = file
			}
		}
		return refs
	})
}

// referenced returns the path that a trajectory names, or "" if that leads out of its folder. An absolute path is
// from the machine that ran the agent, so only its last part counts.
func referenced(from string, ref jsonindex.Value) string {
	name := filepath.FromSlash(ref.Text())
	if strings.HasPrefix(ref.Text(), "/") {
		name = filepath.Base(name)
	}
	if from == "" || !filepath.IsLocal(name) {
		return ""
	}
	return filepath.Join(filepath.Dir(from), name)
}
