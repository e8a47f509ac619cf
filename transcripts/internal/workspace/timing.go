package workspace

import (
	"cmp"
	"math"
	"strings"

	"github.com/rescore/rescore/transcripts"
	"github.com/rescore/rescore/transcripts/internal/jsonindex"
)

// spend is what a harness noted that a run took. A figure is 0 where it is unknown, which is how harnesses write it too.
type spend struct{ seconds, cost, input, output, total float64 }

// timingsIn reads a timing file, which is about one run or has a member for each arm.
func timingsIn(v jsonindex.Value) (sheets []*sheet) {
	for key, member := range v.Members() {
		if isArmName(key) && member.IsObject() {
			sheets = append(sheets, &sheet{raw: member.Raw(), line: member.Line(), keys: keyLabels{arm: key}, spend: spendIn(member)})
		}
	}
	if sheets == nil {
		sheets = []*sheet{{spend: spendIn(v)}}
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
				if strings.HasSuffix(key, "_ms") {
					n /= 1000
				}
				return n
			}
		}
		return 0
	}
	return spend{
		// The total may include the grader's time, which the executor's leaves out.
		seconds: first("executor_duration_seconds", "total_duration_seconds", "duration_ms", "duration_seconds", "elapsed_ms", "elapsed_seconds", "time_seconds"),
		cost:    first("total_cost_usd", "cost_usd"),
		input:   first("input_tokens"), output: first("output_tokens"), total: first("total_tokens", "tokens"),
	}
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
