package formats

import (
	"cmp"
	"strconv"

	"github.com/rescore/rescore/transcripts"
	"github.com/rescore/rescore/transcripts/internal/assemble"
	"github.com/rescore/rescore/transcripts/internal/formats/reader"
	"github.com/rescore/rescore/transcripts/internal/formats/text/tables"
	"github.com/rescore/rescore/transcripts/internal/jsonindex"
)

// Found is a run as its file tells it, before it has an id.
type Found struct {
	*transcripts.Run
	// Key tells the run from the others in its file. It is empty where it is the only one.
	Key string
	// Row is set for a run that can be had with RowsOnly.
	Row bool
}

// Batch is what a part of a file gave.
type Batch struct {
	Runs     []Found
	Problems []transcripts.Problem
}

// Part is a piece of a file, such as one log or some rows, that is parsed when it is called. It may be called later and
// beside other parts, with an index for its own use.
type Part func(scratch *jsonindex.Index) Batch

// AsPart returns a part that has nothing left to parse.
func (b Batch) AsPart() Part { return func(*jsonindex.Index) Batch { return b } }

// add takes in the finished run of a draft. A run that is nil leaves only its problems.
func (b *Batch) add(d *reader.Draft, found Found, ordinal int) {
	if d.BelongsElsewhere {
		return
	}
	b.Problems = append(b.Problems, d.Problems...)
	if d.Overflowed() {
		b.Problems = append(b.Problems, d.In.Problem(d.Run.Position.Line,
			"the run is refused: it has more than %d messages and calls; split it", assemble.MaxEvents))
	} else if found.Run != nil {
		found.Index, found.Hash, found.Key = ordinal, d.Digest.Sum(), cmp.Or(d.Key, strconv.Itoa(ordinal+1))
		tables.Overlay(d.In.Fields, found.Run)
		if d.Key != "" && d.In.Fields.Arm+d.In.Fields.Repeat != "" { // Rows of one id may then differ in these alone.
			found.Key = reader.JoinKey(d.Key, found.Arm, found.Repeat)
		}
		b.Runs = append(b.Runs, found)
	}
}

// alone takes the key from the run of a file that holds no other.
func (b Batch) alone(only bool) Batch {
	if only && len(b.Runs) == 1 {
		b.Runs[0].Key = ""
	}
	return b
}
