package formats

import (
	"strings"

	"github.com/rescore/rescore/transcripts"
)

// spendingFacts are incomplete where a request's usage was not recorded.
const spendingFacts = transcripts.FactTokens | transcripts.FactCost

// The reasons for gaps that the readers of several agents share.
const (
	unmeteredRequests = "Some calls to the model were recorded with no tokens, so the total is too low."
	unmeteredSummary  = "The conversation was compacted, and the tokens used for the summary were not recorded."
	unendedProcess    = "A process of this run stops before its result."
	unshownSubagent   = "The recording does not show what its subagents did."
)

// delegations counts the subagents that a run's main agent started.
func delegations(run *transcripts.Run) int {
	n := 0
	for i := range run.Calls.Value {
		if call := &run.Calls.Value[i]; call.Kind == transcripts.KindAgent && !call.Failed && !call.Subagent {
			n++
		}
	}
	return n
}

// doubtExitCode marks a command whose result is what Gemini CLI or Qwen Code showed the human. That is only what the
// command printed, and gives the exit code only where it printed nothing.
func doubtExitCode(call *transcripts.Call) {
	if call.Kind == transcripts.KindShell && call.Answered && !call.Failed {
		call.Failed = strings.HasPrefix(call.Output.Raw(), `"Command exited with code: `)
		call.OutcomeUnknown = !call.Failed
	}
}
