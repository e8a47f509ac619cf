package formats

import (
	"path/filepath"

	"github.com/rescore/rescore/transcripts/internal/jsonindex"
)

// geminiKinship knows a subagent's log by its kind. It lies in a folder that is named for the session that started it.
var geminiKinship = kinship{"gemini", func(path string, first jsonindex.Value) (id, parent string) {
	if first.Get("kind").Text() == "subagent" {
		parent = filepath.Base(filepath.Dir(path))
	}
	return first.Get("sessionId").Text(), parent
}}

// geminiSubagents returns the logs in the folder that is named for a session.
func (k *Kin) geminiSubagents(path, session string) []string {
	if k == nil || !k.list(filepath.Dir(path)).folders[session] {
		return nil
	}
	return k.index(geminiKinship, filepath.Join(filepath.Dir(path), session), "").subagents[session]
}

func (k *Kin) geminiParentIsRead(path string) bool {
	dir := filepath.Dir(path)
	return k != nil && k.anyIsRead(k.index(geminiKinship, filepath.Dir(dir), "").sessions[filepath.Base(dir)])
}
