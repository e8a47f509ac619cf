package analysis

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/rescore/rescore/engine"
	"github.com/rescore/rescore/internal/analysis/recurrence"
	"github.com/rescore/rescore/internal/digest"
	"github.com/rescore/rescore/internal/lists"
	"github.com/rescore/rescore/internal/wording"
)

// These shares of the cases must run a sequence of commands, or a mere pair. Among many cases, a few match by chance.
const minSequenceShare, minPairShare = 0.1, 0.5

func (a *auditor) findRepeatedWork() {
	runs := lists.Where(a.skillRuns, func(run *engine.Run) bool { return run.Work != nil })
	report := func(work *recurrence.Recurring, what, next string) {
		a.add(AuditFinding{
			Kind: RepeatedWork, Case: work.Cases[0], Evidence: lists.Map(work.Runs, runID), Next: next,
			Message: fmt.Sprintf("%s in %d of %d runs, across %d cases: %s.", what, len(work.Runs), len(a.skillRuns), len(work.Cases), someOf(work.Cases)),
		})
	}
	for _, script := range recurrence.Scripts(runs) {
		report(script, fmt.Sprintf("A similar script (%s) was written", someOf(lists.SortedSet(script.Parts))),
			"Write it once, ship it in the skill's scripts/ folder, and have the skill call it.")
	}
	for _, sequence := range recurrence.Sequences(runs) {
		share := float64(len(sequence.Cases)) / float64(len(a.cases))
		if share >= minPairShare || share >= minSequenceShare && len(sequence.Parts) > 2 {
			report(sequence, fmt.Sprintf("The same commands (%s) were run", strings.Join(sequence.Parts, ", then ")),
				"Ship them as one script in the skill's scripts/ folder, and have the skill call it.")
		}
	}
}

func (a *auditor) findWastedSteps() {
	for _, group := range engine.GroupBy(a.skillRuns, engine.ByCase) {
		var evidence sentences
		wasteful := lists.Where(group.Runs, func(run *engine.Run) bool { return run.Work != nil && cmp.Or(run.Work.Loop, run.Work.Retry) != nil })
		for _, run := range wasteful {
			if loop := run.Work.Loop; loop != nil {
				evidence.add("%s: made %d times, to the same result: %s", callPlace(run, loop), loop.Times, loop.Call)
			}
			if retry := run.Work.Retry; retry != nil {
				evidence.add("%s: tried %d times, failing each time: %s", callPlace(run, retry), retry.Times, retry.Call)
			}
		}
		if evidence != nil {
			a.add(AuditFinding{
				Kind: WastedSteps, Case: group.Label, Evidence: evidence,
				Message: fmt.Sprintf("The agent looped, or retried a failing call, in %d of %s.", len(wasteful), wording.Count(len(group.Runs), "run")),
				Next:    "See with `rescore show` what it was missing, and say that in the skill, or cut the instruction that sends it there.",
			})
		}
	}
}

// callPlace is the file and line of a call, or the run's id where a file holds several runs.
func callPlace(run *engine.Run, call *digest.Repetition) string {
	if call.Source == "" || strings.HasPrefix(run.ID, call.Source+"#") {
		return run.ID
	}
	return call.String()
}
