package codex

import (
	"cmp"
	"path/filepath"
	"slices"

	"github.com/rescore/rescore/transcripts"
	"github.com/rescore/rescore/transcripts/internal/formats/kin"
	"github.com/rescore/rescore/transcripts/internal/formats/pick"
	"github.com/rescore/rescore/transcripts/internal/formats/reader"
	"github.com/rescore/rescore/transcripts/internal/jsonindex"
)

// This file makes one run of the rollouts of one attempt: a thread's segments, and the threads that it started.

// begin reads the record that opens a rollout.
func (c *rolloutLog) begin(meta jsonindex.Value) {
	id := meta.Get("id").Text()
	if c.Session != "" {
		// A subagent that is given its parent's history starts with a copy of the parent's rollout.
		opensWithParent := id != c.Session && c.IsSubagent && c.Len() == 0
		c.replay.active = c.replay.active || opensWithParent
		if c.inLaterSegment && id == c.Session {
			c.revert(pick.Count(meta.At("history_base", "end_ordinal_exclusive")))
			c.inLaterSegment = false
		}
		return
	}
	c.Session, c.Key, c.Run.Dir = id, id, meta.Get("cwd").Text()
	c.scripts.commandsLogged = meta.Get("history_mode").Text() == "paginated"
	c.replay.ownOrdinal = pick.Count(meta.Get("subagent_history_start_ordinal"))
	c.replay.active = c.replay.ownOrdinal > 0 || meta.Get("forked_from_id").IsSet() && !meta.Get("history_base").IsSet()

	parent, source := parentOf(meta), meta.Get("source")
	c.Interactive = source.Text() == "cli" || source.Text() == "vscode"
	c.IsSubagent, c.wasSpawned = parent != "", source.Get("subagent").Has("thread_spawn")
	// In a joined file only the first rollout can be left to another reader, since no other would find the rest.
	isFirst := c.At.Line <= 1
	switch {
	case c.Nested:
	case isLaterSegment(c.In.Path, meta):
		c.BelongsElsewhere, c.lacksStart = isFirst && threadIsRead(c.In.Kin, c.In.Path, id), true
	case c.wasSpawned && (c.In.Apart || kin.IsCollected(c.In.Path)):
	case c.IsSubagent:
		c.BelongsElsewhere = isFirst && threadIsRead(c.In.Kin, c.In.Path, parent)
		c.Note(reader.WithoutParent)
	case isChore(source):
		c.Idle = !c.In.Named && c.In.Kin != nil
	}
}

// isChore reports a thread that Codex started for itself, such as to approve a command or to tidy its memory.
func isChore(source jsonindex.Value) bool {
	return source.Has("internal") || source.Has("subagent") && source.Get("subagent").Text() != "review"
}

// startsReplay reports a subagent's first turn if that is older than the subagent, and so must be its parent's.
func (c *rolloutLog) startsReplay(payload jsonindex.Value) bool {
	if !c.wasSpawned || c.Len() > 0 || c.replay.ownOrdinal > 0 {
		return false
	}
	earlier, _ := predates(payload.Get("turn_id").Text(), c.Session)
	return earlier
}

// predates compares two ids by the time that they start with, if both are UUIDs of version 7.
func predates(id, other string) (earlier, ok bool) {
	const timeDigits = len("01234567-89ab")
	isOrdered := func(id string) bool { return len(id) > timeDigits+1 && id[timeDigits+1] == '7' }
	if !isOrdered(id) || !isOrdered(other) {
		return false, false
	}
	return id[:timeDigits] < other[:timeDigits], true
}

// parentCopy skips the copy of its parent's lines with which a fork or a subagent may open.
type parentCopy struct {
	active bool
	// ownOrdinal is that of the thread's first own line, where the rollout says so.
	ownOrdinal int
	// hasIDs is set once a turn has had an id that tells its time.
	hasIDs bool
}

// covers reports whether a line is still the parent's. Where no ordinal says so, it uses that the parent's turns have
// ids from before the thread's own, and failing that, that the copy is written in one burst.
func (r *parentCopy) covers(line jsonindex.Value, thread string, pause int64) bool {
	const burst = 500 // This is in milliseconds.
	ordinal, numbered := line.Get("ordinal").Count()
	switch earlier, hasID := predates(line.At("payload", "turn_id").Text(), thread); {
	case numbered && r.ownOrdinal > 0:
		r.active = ordinal < r.ownOrdinal
	case hasID:
		r.hasIDs, r.active = true, earlier
	case !r.hasIDs && pause > burst && line.Get("type").Text() != "session_meta":
		r.active = false
	}
	return r.active
}

// readSegments reads the thread's later segments as if they followed this one in the same file.
func (c *rolloutLog) readSegments() {
	if c.lacksStart {
		c.LacksStart("The log continues a thread whose start is not among the recordings.")
		return
	}
	paths := relatives(c.In.Kin, c.In.Path, c.Session, segmentsOf(c.Session))
	// A rollout's name starts with the time at which it began.
	slices.SortFunc(paths, func(a, b string) int { return cmp.Compare(filepath.Base(a), filepath.Base(b)) })
	first := c.In
	for _, path := range slices.CompactFunc(paths, func(a, b string) bool { return filepath.Base(a) == filepath.Base(b) }) {
		c.KeepFormerHash()
		c.inLaterSegment = true
		c.ReadRelated(path, c)
		c.In = first
	}
}

// gather completes this thread, and takes in the threads that it started, and theirs.
func (c *rolloutLog) gather(visited map[string]bool) {
	visited[c.In.Path] = true
	c.readSegments()
	c.scripts.settle(&c.Run)
	var others []*rolloutLog
	for _, path := range relatives(c.In.Kin, c.In.Path, c.Session, c.Session) {
		if visited[path] {
			continue
		}
		child := newRolloutLog(c.In).(*rolloutLog)
		c.ReadRelated(path, child)
		if visited[child.Session] {
			c.Related = c.Related[:len(c.Related)-1] // This is an archived copy.
			continue
		}
		visited[child.Session] = true
		child.gather(visited)
		c.Size, child.Working = child.Size, child.Working && child.wasSpawned && child.marksTurns
		if child.wasSpawned {
			c.spawns--
			c.Adopt(child.Base())
		} else {
			others = append(others, child)
		}
	}
	if c.spawns > 0 || c.reviewed && len(others) == 0 {
		c.Run.AddGap(transcripts.SubagentFacts, reader.MissingSubagent)
	}
	for _, other := range others {
		c.KeepFormerHash()
		c.Adopt(other.Base())
	}
}
