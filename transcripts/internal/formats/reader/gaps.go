package reader

import (
	"github.com/rescore/rescore/transcripts"
)

const (
	// CallFacts are the facts that come from calls.
	CallFacts = transcripts.FactCalls | transcripts.FactSkills | transcripts.FactFiles
	// SpendingFacts are incomplete where a request's usage was not recorded.
	SpendingFacts = transcripts.FactTokens | transcripts.FactCost
)

// The notes, and the reasons for gaps, that several readers share.
const (
	UnmeteredRequests  = "Some calls to the model were recorded with no tokens, so the total is too low."
	UnmeteredSummary   = "The conversation was compacted, and the tokens used for the summary were not recorded."
	MissingOpening     = "The recording lacks its first record, so its start may be missing."
	UnendedProcess     = "A process of this run stops before its result."
	UnshownSubagent    = "The recording does not show what its subagents did."
	MissingSubagent    = "A subagent's log is missing, so its work is left out."
	UnfinishedSubagent = "A subagent's log stops before the subagent had finished."
	WithoutParent      = "This is a subagent's log, read without the session that started it."
	UnpricedResponses  = "Some responses have no recorded cost, so the cost is too low."
	UnmeteredResponses = "Some responses have no usage, so the tokens are too low."
	GraderOutage       = "A grader gave no verdict, so the score is unknown."
)

// StopsMidTurn marks a run whose log ends while the agent was still at work.
func StopsMidTurn(run *transcripts.Run) {
	run.AddGap(transcripts.AllFacts, "The log stops in the middle of a turn, so how the run ended is unknown.")
	run.Failed = transcripts.Maybe[bool]{}
}

// ExpectSubagents marks a finished run whose main agent started more subagents than were read.
func ExpectSubagents(run *transcripts.Run, read int, facts transcripts.Facts, why string) *transcripts.Run {
	for i := range run.Calls.Value {
		if call := &run.Calls.Value[i]; call.Kind == transcripts.KindAgent && !call.Failed && !call.Subagent {
			read--
		}
	}
	if read < 0 {
		run.AddGap(facts, why)
	}
	return run
}
