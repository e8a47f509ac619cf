// Package tau reads the results of tau-bench and tau2-bench.
package tau

import (
	"strings"

	"github.com/rescore/rescore/transcripts"
	"github.com/rescore/rescore/transcripts/internal/formats/chat"
	"github.com/rescore/rescore/transcripts/internal/formats/pick"
	"github.com/rescore/rescore/transcripts/internal/formats/reader"
	"github.com/rescore/rescore/transcripts/internal/jsonindex"
)

// Results is one attempt of tau-bench.
var Results = reader.Format{Name: "tau-bench", Matches: isTau, Row: chat.Rows(readTau)}

// Results2 is the file of all the simulations of tau2-bench.
var Results2 = reader.Format{Name: "tau2-bench", Matches: isTau2, Container: tau2Simulations}

// Simulation2 is one of those simulations, saved apart.
var Simulation2 = reader.Format{Name: "tau2-bench", Matches: isTau2Simulation, Row: chat.Rows(readTau2Simulation)}

func isTau(v jsonindex.Value) bool { return v.Has("traj", "reward", "task_id") }

func readTau(d *chat.Draft, v jsonindex.Value) *transcripts.Run {
	d.Label(v)
	d.FailurePrefix, d.AnyWriter = "Error", true // Its Act and ReAct agents write their actions as text.
	d.Messages(v.Get("traj"))
	d.Run.Failed = transcripts.Known(v.At("info", "error").IsSet())
	d.NoDialogue = d.NoDialogue || d.Len() == 0 && d.Run.Failed.Value // The harness threw the dialogue away.
	return d.Finish()
}

func isTau2(v jsonindex.Value) bool { return v.Get("simulations").First().Exists() && v.Has("info") }

func isTau2Simulation(v jsonindex.Value) bool {
	return v.Has("termination_reason", "task_id", "messages")
}

func tau2Simulations(_ *reader.Input, v jsonindex.Value) []reader.Row {
	model := v.At("info", "agent_info", "llm")
	return reader.RowsOf(v.Get("simulations"), chat.Rows(func(d *chat.Draft, simulation jsonindex.Value) *transcripts.Run {
		d.SetModel(model)
		return readTau2Simulation(d, simulation)
	}))
}

func readTau2Simulation(d *chat.Draft, v jsonindex.Value) *transcripts.Run {
	d.Label(v)
	var bill reader.Bill
	for message := range v.Get("messages").Items() {
		// The simulated user has its own usage, and in some domains its own tools.
		switch role := message.Get("role").Text(); {
		case role == reader.UserRole && message.Get("tool_calls").First().Exists() && message.Get("content").Text() == "":
		case message.Get("requestor").Text() == reader.UserRole:
		case message.Has("tool_messages"):
			d.Messages(message.Get("tool_messages"))
		default:
			if d.Message(message); role == reader.AssistantRole {
				bill.AddUsage(d.Run.Model, message.Get("usage"))
				d.Stop(message.At("raw_data", "finish_reason"))
			}
		}
	}
	if v.Get("messages").First().Get("role").Text() == reader.AssistantRole {
		d.Replies-- // The opening greeting is fixed, and is no response of the model.
	}
	bill.Charge(&d.Run, d.Replies)
	d.Run.CloseGaps(transcripts.FactCost) // The harness states the cost of the whole run.
	d.Run.Score, d.Run.Cost = pick.Maybe(v.At("reward_info", "reward").Float()), pick.Maybe(v.Get("agent_cost").Float())
	if converted := strings.HasPrefix(v.Get("start_time").Text(), "2025-01-01T00:00:00"); !converted {
		d.Run.Seconds = pick.Maybe(v.Get("duration").Float())
	}
	reason := v.Get("termination_reason").Text()
	d.Run.Failed = transcripts.Known(strings.Contains(reason, "error") || reason == "context_window_exceeded")
	d.NoDialogue = d.NoDialogue || d.Len() == 0 && d.Run.Failed.Value
	return d.Finish()
}
