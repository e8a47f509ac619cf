package workspace

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/rescore/rescore/transcripts"
	"github.com/rescore/rescore/transcripts/internal/jsonindex"
)

// spend is what a harness noted that a run took. A figure is 0 where it is unknown, which is how harnesses write it too.
type spend struct{ seconds, cost, input, output, total float64 }

// timingsIn reads a timing file. It is about one run, unless the keys of its members or their items name arms.
func timingsIn(v jsonindex.Value) []*sheet {
	if sheets := timingsOfArms(v, keyLabels{}, 0); len(sheets) > 0 {
		return sheets
	}
	return []*sheet{{spend: spendIn(v)}}
}

func timingsOfArms(v jsonindex.Value, keys keyLabels, depth int) (sheets []*sheet) {
	if depth > 0 {
		keys = keys.with(v)
		if spent := spendIn(v); isArmName(keys.arm) && spent != (spend{}) {
			return []*sheet{{raw: v.Raw(), line: v.Line(), keys: keys, spend: spent}}
		}
	}
	for key, member := range v.Members() {
		if (member.IsObject() || member.IsArray()) && depth < maxNesting && !slices.Contains(asideKeys, key) {
			sheets = append(sheets, timingsOfArms(member, keys.under(key), depth+1)...)
		}
	}
	for item := range v.Items() {
		sheets = append(sheets, timingsOfArms(item, keys.withItem(item), depth+1)...)
	}
	return sheets
}

func spendIn(timing jsonindex.Value) spend {
	if !timing.IsObject() {
		return spend{}
	}
	first := func(keys ...string) float64 {
		for _, key := range keys {
			if n, _ := timing.Get(key).Float(); n > 0 && n < 1<<40 {
				if strings.HasSuffix(key, "_ms") || strings.HasSuffix(key, "Ms") {
					n /= 1000
				}
				return n
			}
		}
		return 0
	}
	own := spend{
		// The total may include the grader's time, which the executor's leaves out.
		seconds: first("executor_duration_seconds", "total_duration_seconds", "duration_ms", "duration_seconds", "duration_s",
			"total_duration_ms", "elapsed_ms", "elapsed_seconds", "time_seconds", "wall_seconds", "seconds", "durationMs", "totalDurationMs"),
		cost:  first("total_cost_usd", "cost_usd"),
		input: first("input_tokens"), output: first("output_tokens"), total: first("total_tokens", "tokens", "subagent_tokens", "totalTokens"),
	}
	if total, ok := timing.At("tokens", "total").Or(timing.At("usage", "total_tokens")).Count(); ok && own.total == 0 {
		own.total = float64(total)
	}
	return own
}

// spendBeside reads the figures that a grading keeps beside its verdicts.
func spendBeside(grading jsonindex.Value) spend {
	return spendIn(grading.Get("timing")).or(spendIn(grading.Get("result")))
}

// or fills the unknown figures from another record.
func (s spend) or(other spend) spend {
	return spend{
		cmp.Or(s.seconds, other.seconds), cmp.Or(s.cost, other.cost),
		cmp.Or(s.input, other.input), cmp.Or(s.output, other.output), cmp.Or(s.total, other.total),
	}
}

// compare says whether two records may be of one run. One of them may have rounded the seconds to a tenth.
func (s spend) compare(other spend) likeness {
	result := unknown
	for _, figure := range [][3]float64{{s.seconds, other.seconds, 0.051}, {s.total, other.total, 0}, {s.output, other.output, 0}} {
		switch {
		case figure[0] == 0 || figure[1] == 0:
		case math.Abs(figure[0]-figure[1]) > figure[2]:
			return different
		default:
			result = same
		}
	}
	return result
}

func (s spend) addTo(run *transcripts.Run) {
	if s.seconds > 0 {
		run.Seconds = transcripts.Known(s.seconds)
		run.CloseGaps(transcripts.FactSeconds)
	}
	if s.cost > 0 && !run.Cost.Known {
		run.Cost = transcripts.Known(s.cost)
		run.CloseGaps(transcripts.FactCost)
	}
	switch {
	case run.Tokens.Total.Known: // A transcript counts all that was spent, and a harness may count the last context alone.
		return
	case s.total > 0:
		run.Tokens.Total = transcripts.Known(int(s.total))
	case s.input > 0 && s.output > 0:
		run.Tokens = transcripts.Usage{
			Input: transcripts.Known(int(s.input)), Output: transcripts.Known(int(s.output)), Total: transcripts.Known(int(s.input + s.output)),
		}
	default:
		return
	}
	run.CloseGaps(transcripts.FactTokens)
}
