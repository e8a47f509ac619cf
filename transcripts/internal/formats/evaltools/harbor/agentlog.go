package harbor

import (
	"path/filepath"
	"slices"

	"github.com/rescore/rescore/transcripts/internal/formats/reader"
	"github.com/rescore/rescore/transcripts/internal/jsonindex"
)

// readAgentLog makes the agent's own log the run of a trial that has no trajectory. Harbor keeps what the agent printed
// in its folder, and the agent's sessions below that. A wrong log would give wrong numbers, so one is taken only where
// no other has as much detail.
func readAgentLog(d *reader.Draft, dir string, agents []reader.Format) {
	const sessionDepth = 4
	logs := map[reader.Detail][]reader.LogReader{}
	for _, file := range slices.Concat(d.In.Kin.List(dir).Files, d.In.Kin.Below(filepath.Join(dir, "sessions"), sessionDepth)) {
		format := -1
		d.In.Kin.Peek(file, func(first jsonindex.Value) {
			format = slices.IndexFunc(agents, func(f reader.Format) bool { return f.Matches != nil && f.Matches(first) })
		})
		if format < 0 || agents[format].Log == nil {
			continue
		}
		in := d.In.Related(file)
		in.AmidWarnings = filepath.Ext(file) == ".txt" // Harbor saves the agent's warnings among the records that it printed.
		log := agents[format].Log(in)
		if in.Feed(in, log); !log.Base().IsSubagent && !log.Base().BelongsElsewhere && log.Base().Len() > 0 {
			logs[agents[format].Detail] = append(logs[agents[format].Detail], log)
		}
	}
	for detail := reader.FullLog; detail >= reader.SummaryOnly; detail-- {
		if len(logs[detail]) == 1 {
			adoptLog(d, logs[detail][0])
			return
		}
	}
}

func adoptLog(d *reader.Draft, log reader.LogReader) {
	l := log.Base()
	if run := log.End(); run != nil && !l.Overflowed() {
		run.Position, run.Format, run.Record, run.Damaged, run.FormerHash = d.Run.Position, d.Run.Format, d.Run.Record, false, d.Digest.Sum()
		d.Run = *run
		d.Digest.AddText(l.Digest.Sum())
	}
	for _, problem := range l.Problems {
		d.Damage(problem)
	}
}
