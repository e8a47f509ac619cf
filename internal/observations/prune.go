package observations

import (
	"errors"
	"io"
	"maps"
	"path/filepath"
	"strings"
)

// prune drops the candidates that no rule asked for in the last pass. The candidates were listed before that pass, so
// what another command has saved since then is safe.
//
// Judges' replies cost money, and one that looks stale may belong to runs that were not named. So they are moved to a
// second file rather than deleted. While some reply is missing none is moved, since a rule may need them once it has that one.
func (s *Store) prune(candidates entries, last *session, summary *ProbeSummary) error {
	if !last.complete {
		return errors.New("nothing was pruned, because some runs or rules were left out and their observations would be lost; " +
			"drop --where and --only, and mend the problems that `rescore check` lists")
	}
	awaitsReplies := len(last.requests(judgeKind, false)) > 0
	stale, replies := entries{}, entries{}
	for id, candidate := range candidates {
		switch {
		case last.reached[id] != nil:
		case id.kind == probeKind:
			stale[id] = candidate
		case awaitsReplies:
			summary.KeptJudges++
		default:
			stale[id], replies[id] = candidate, candidate
		}
	}
	extension := filepath.Ext(s.path)
	aside := &Store{path: strings.TrimSuffix(s.path, extension) + ".pruned" + extension}
	if len(stale) == 0 {
		return nil
	} else if len(replies) > 0 {
		if err := aside.add(replies); err != nil {
			return err
		}
		summary.PrunedJudges, summary.PrunedFile = len(replies), aside.path
	}
	summary.PrunedProbes = len(stale) - len(replies)
	return s.update(func(stored entries, w io.Writer) error {
		maps.DeleteFunc(stored, func(id identity, _ *entry) bool { return stale[id] != nil })
		return stored.encode(w)
	})
}
