// Package skilltests reads the results of the tools that test skills and plugins, which keep no transcript.
package skilltests

import (
	"strconv"

	"github.com/rescore/rescore/transcripts"
	"github.com/rescore/rescore/transcripts/internal/formats/pick"
	"github.com/rescore/rescore/transcripts/internal/formats/reader"
	"github.com/rescore/rescore/transcripts/internal/jsonindex"
)

// Trigger is the output of skill-creator's run_eval, or of its run_loop, which tests one description in each iteration.
var Trigger = reader.Format{Name: "trigger-results", Matches: isTriggerTest, Container: triggerRuns}

// maxTriggerRuns bounds the runs that one number in a file can stand for.
const maxTriggerRuns = 1000

func isTriggerTest(v jsonindex.Value) bool {
	results := v.Get("results").Or(v.Get("history").First().Any("train_results", "results"))
	return results.First().Has("query", "should_trigger", "triggers", "runs")
}

func triggerRuns(in *reader.Input, v jsonindex.Value) (rows []reader.Row) {
	skill := v.Get("skill_name").Text()
	if v.Get("results").IsSet() {
		return appendRuns(nil, in, skill, "", v.Get("results").List())
	}
	for i, iteration := range v.Get("history").List() {
		results := append(iteration.Any("train_results", "results").List(), iteration.Get("test_results").List()...)
		rows = appendRuns(rows, in, skill, "description-"+strconv.Itoa(i+1), results)
	}
	return rows
}

// appendRuns makes runs of the counts, which are all that the test keeps of a query. The queries are listed in the
// order in which they finished, so a query's text is its case, and not its position.
func appendRuns(rows []reader.Row, in *reader.Input, skill, arm string, results []jsonindex.Value) []reader.Row {
	for i, result := range results {
		position, runs, triggers := reader.JoinKey(arm, strconv.Itoa(i+1)), pick.Count(result.Get("runs")), pick.Count(result.Get("triggers"))
		if runs == 0 || runs > maxTriggerRuns || triggers > runs || len(rows) > reader.MaxRunRecords {
			rows = append(rows, in.Unreadable(result.Line(), "query %s needs 1 to %d `runs`, and no more `triggers` than that", position, maxTriggerRuns))
			continue
		}
		for repeat := 1; repeat <= runs; repeat++ {
			rows = append(rows, reader.Row{Value: result, Read: func(d *reader.Draft, v jsonindex.Value) *transcripts.Run {
				run := new(d.Run)
				run.Case, run.Arm, run.Repeat, run.Skill = v.Get("query").Text(), arm, strconv.Itoa(repeat), skill
				d.Key = position + "/" + run.Repeat
				d.Digest.AddText(arm + run.Repeat)
				run.Prompt, run.Failed = transcripts.Known(run.Case), transcripts.Maybe[bool]{}
				run.ShouldTrigger, run.Triggered = transcripts.Known(v.Get("should_trigger").IsTrue()), transcripts.Known(repeat <= triggers)
				return run
			}})
		}
	}
	return rows
}
