package formats

import (
	"slices"
	"strings"

	"github.com/rescore/rescore/transcripts"
	"github.com/rescore/rescore/transcripts/internal/formats/agents/claude"
	"github.com/rescore/rescore/transcripts/internal/formats/agents/codex"
	"github.com/rescore/rescore/transcripts/internal/formats/reader"
	"github.com/rescore/rescore/transcripts/internal/jsonindex"
	"github.com/rescore/rescore/transcripts/internal/records"
)

// sendLogs reads a file whose records make runs one after another.
func (f *Reader) sendLogs(format *reader.Format) {
	ordinal := 0
	last := f.feed(format.Log(f.In), func(done reader.LogReader) reader.LogReader {
		if ordinal++; !f.send(endLog(done, ordinal-1).AsPart()) {
			return nil
		}
		return format.Log(f.In)
	})
	if last != nil {
		f.send(endLog(last, ordinal).alone(ordinal == 0).AsPart())
		f.passedOver = ordinal == 0 && last.Base().Idle
	}
}

// feed gives the file's records to a reader. Where one opens another run, follow returns the reader for that, or nil to
// stop. Feed returns the last of these.
func (f *Reader) feed(log reader.LogReader, follow func(done reader.LogReader) reader.LogReader) reader.LogReader {
	for record, ok := f.next(); ok; record, ok = f.next() {
		v, problem := f.value(record)
		if problem != nil {
			log.Base().Digest.AddText(record.Text)
			if isPlainText := record.Err == nil && !strings.Contains(record.Text, `{"`); !isPlainText || !f.In.AmidWarnings {
				log.Base().Damage(*problem)
			}
			continue
		}
		if log.OpensAnother(v) {
			if log = follow(log); log == nil {
				break
			}
		}
		l := log.Base()
		if f.keep(l, v) {
			l.Digest.Add(v)
			log.Add(v)
		}
		if l.BelongsElsewhere {
			break
		}
	}
	return log
}

// feedRelated gives all the records of another file of a run to one reader.
func feedRelated(in *Input, into reader.LogReader) {
	same := func(log reader.LogReader) reader.LogReader { return log }
	if err := withReader(in, func(f *Reader) { f.feed(into, same) }); err != nil {
		into.Base().Damage(in.Problem(0, "cannot be read: %s", records.Cause(err)))
	}
}

// keep counts a record as part of the run, and reports whether the run is still within its limits.
func (f *Reader) keep(l *reader.LogDraft, v jsonindex.Value) bool {
	if l.Refused {
		return false
	}
	if l.Size <= records.Large && l.Size+len(v.Raw()) > records.Large {
		f.makeRoom()
	}
	if l.Size += len(v.Raw()); l.Size > reader.MaxRunBytes || len(l.Lines) == reader.MaxRunRecords {
		l.Refuse(l.In.Problem(v.Line(), "the run is refused: it has more than %d MiB or %d records; split the log", reader.MaxRunBytes>>20, reader.MaxRunRecords))
		return false
	}
	if l.At.Line = v.Line(); len(l.Lines) == 0 {
		l.Run.Position = l.At
	}
	l.Lines = append(l.Lines, v.Raw())
	return true
}

func endLog(log reader.LogReader, ordinal int) (batch Batch) {
	l := log.Base()
	var run *transcripts.Run
	if !l.Refused && !l.BelongsElsewhere {
		run = log.End()
	}
	if run != nil {
		run.Record = reader.RecordOf(l.Lines)
		markUnpromptedStart(run)
	}
	batch.add(l.Draft, Found{Run: run}, ordinal)
	return batch
}

// markUnpromptedStart marks an agent's log that has replies before its first prompt. No agent speaks first, so the
// message that began the run was not recorded, and the first that was is not the prompt.
func markUnpromptedStart(run *transcripts.Run) {
	turns := run.Turns.Value
	if len(turns) == 0 || turns[0].User != "" || run.Prompt.Value == "" || !IsAgentLog(run.Format) {
		return
	}
	if turns[0].Reply != "" || len(turns[0].Calls) > 0 {
		turns[0].UserUnknown, run.Prompt = true, transcripts.Maybe[string]{}
	}
}

// Thread is a session or a subagent, read as a run.
type Thread struct {
	Run        *transcripts.Run
	IsSubagent bool
	// Related are the paths of the other files that the run was read from.
	Related []string
}

// ReadThread reads a log that holds one thread. The Run is nil for any other file, and for the agent's own chores.
func ReadThread(in *Input) (thread Thread, err error) {
	in.Apart = true
	err = withReader(in, func(f *Reader) {
		format := f.detect()
		if !slices.Contains([]string{claude.Session.Name, codex.Rollout.Name}, format.Name) || claude.IsChoreLog(in.Path) {
			return
		}
		if log := f.feed(format.Log(in), func(reader.LogReader) reader.LogReader { return nil }); log != nil {
			for _, found := range endLog(log, 0).Runs {
				thread = Thread{found.Run, log.Base().IsSubagent, log.Base().Related}
			}
		}
	})
	return thread, err
}
