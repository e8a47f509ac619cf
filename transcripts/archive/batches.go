package archive

import (
	"fmt"
	"strconv"
	"sync"

	"github.com/cespare/xxhash/v2"

	"github.com/rescore/rescore/transcripts"
	"github.com/rescore/rescore/transcripts/internal/formats"
	"github.com/rescore/rescore/transcripts/internal/jsonindex"
	"github.com/rescore/rescore/transcripts/internal/records"
)

// tally is what reading a source has given so far. The batches of a source take turns to update it.
type tally struct {
	runs, problems int
	format         string
	passedOver     bool
	// keys counts the runs that were given each key, by its hash.
	keys map[uint64]int
}

// maxProblems is the most that are listed for one source.
const maxProblems = 100

var indexes = sync.Pool{New: func() any { return new(jsonindex.Index) }}

// wants reports a source that this shard reads whole. Of the others it reads only the rows, which are shared out singly.
func (s *scan) wants(from *source) bool { return s.readsAll() || s.opts.Shard.holds(from.name()) }

// bareRun is the run of a source whose recording is absent, or cannot be used.
func (s *source) bareRun() formats.Found {
	return formats.Found{Run: &transcripts.Run{Position: s.Position, Index: s.Index, Damaged: s.Recording != ""}}
}

// wholeRun joins the parts of a recording that lies beside a grading or a record. Its last run is the one that gets
// those, so they are never lost, however the recording is damaged.
func (s *source) wholeRun(parts []formats.Part) formats.Part {
	return func(scratch *jsonindex.Index) (whole formats.Batch) {
		for _, part := range parts {
			batch := part(scratch)
			whole.Runs, whole.Problems = append(whole.Runs, batch.Runs...), append(whole.Problems, batch.Problems...)
		}
		switch len(whole.Runs) {
		case 0:
		case 1:
			whole.Runs[0].Key, whole.Runs[0].Damaged = "", whole.Runs[0].Damaged || len(whole.Problems) > 0
		default:
			own := s.bareRun()
			own.Position, own.Index = whole.Runs[len(whole.Runs)-1].Position, whole.Runs[len(whole.Runs)-1].Index+1
			whole.Runs = append(whole.Runs, own)
			whole.Problems = append(whole.Problems, transcripts.Problem{Position: s.Position,
				Message: "the file holds several runs, so none of them is joined with the files beside it; keep one run in a run folder"})
		}
		return whole
	}
}

// parse reads the runs of a part. If the part is a run of a workspace, it adds the run's grading and other files.
func (s *scan) parse(from *source, part formats.Part) (batch formats.Batch) {
	scratch := indexes.Get().(*jsonindex.Index)
	defer indexes.Put(scratch)
	failure := from.guard(func() error {
		read := part(scratch)
		if last := len(read.Runs) - 1; last >= 0 && read.Runs[last].Key == "" && from.HasParts() && s.wants(from) {
			read.Problems = append(read.Problems, from.Complete(read.Runs[last].Run, scratch)...)
		}
		batch = read
		return nil
	})
	batch.Problems = append(batch.Problems, failure...)
	return batch
}

// register counts a batch's runs and problems, and makes the runs' keys unique. It must be given a source's batches in order.
func (s *scan) register(from *source, batch *formats.Batch) {
	for i := range batch.Runs {
		found := &batch.Runs[i]
		report := func(message string) {
			batch.Problems = append(batch.Problems, transcripts.Problem{Position: found.Position, Message: message})
		}
		if from.runs++; from.runs == 1 {
			from.format = found.Format
			if why := from.whyMisplaced(s.opts.Layout); why != "" {
				report(why)
			}
		}
		if first := found.Key; first != "" {
			if found.Key = from.uniqueKey(first); found.Key != first {
				report(fmt.Sprintf("an earlier run of this file is also called %.80q; give each its own id, or a `trial`", first))
			}
		}
	}
	room := maxProblems - from.problems
	from.problems += len(batch.Problems)
	if len(batch.Problems) > room {
		if batch.Problems = batch.Problems[:max(0, room+1)]; room >= 0 {
			batch.Problems[room].Message = fmt.Sprintf("there are more than %d problems here, and the rest are not listed; mend those first", maxProblems)
		}
	}
}

// whyMisplaced says what is wrong with the place of a source that turned out to hold runs, or returns "".
func (s *source) whyMisplaced(layout string) string {
	switch {
	case s.misfit:
		return fmt.Sprintf("the path does not fit the layout %q; correct the layout, or move the file", layout)
	case s.Unplaced && layout == "":
		return "this recording belongs to none of the workspace's runs, so it is scored alone; name it CASE-ARM, or move it into its run's folder"
	}
	return ""
}

func (s *source) uniqueKey(key string) string {
	if s.keys == nil {
		s.keys = map[uint64]int{}
	}
	for {
		hash := xxhash.Sum64String(key)
		if s.keys[hash]++; s.keys[hash] == 1 {
			return key
		}
		key += "~" + strconv.Itoa(s.keys[hash])
	}
}

// guard turns a failure to read, or a reader's panic, into a problem.
func (s *source) guard(read func() error) (problems []transcripts.Problem) {
	report := func(message string) {
		problems = []transcripts.Problem{{Position: transcripts.Position{Source: s.name()}, Message: message}}
	}
	defer func() {
		if fault := recover(); fault != nil {
			report(fmt.Sprintf("rescore failed while reading this (%v); please report it as a bug", fault))
		}
	}()
	if err := read(); err != nil {
		report("cannot be read: " + records.Cause(err))
	}
	return problems
}
