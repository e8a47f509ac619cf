package formats

import (
	"strings"

	"github.com/rescore/rescore/transcripts"
	"github.com/rescore/rescore/transcripts/internal/jsonindex"
)

func isTau(v jsonindex.Value) bool { return v.Has("traj", "reward", "task_id") }

func readTau(d *draft, v jsonindex.Value) *transcripts.Run {
	d.label(v)
	d.failurePrefix = "Error"
	d.messages(v.Get("traj"))
	d.Run.Failed = known(v.At("info", "error").IsSet())
	if d.Len() == 0 && d.Run.Failed.Value {
		return d.withoutDialogue() // The harness threw the dialogue away.
	}
	return d.finishChat()
}

func isTau2(v jsonindex.Value) bool { return v.Get("simulations").First().Exists() && v.Has("info") }

func isTau2Simulation(v jsonindex.Value) bool {
	return v.Has("termination_reason", "task_id", "messages")
}

func tau2Simulations(_ *Input, v jsonindex.Value) []row {
	model := v.At("info", "agent_info", "llm")
	return rowsOf(v.Get("simulations"), func(d *draft, simulation jsonindex.Value) *transcripts.Run {
		d.setModel(model)
		return readTau2Simulation(d, simulation)
	})
}

func readTau2Simulation(d *draft, v jsonindex.Value) *transcripts.Run {
	d.label(v)
	var spent ledger
	for message := range v.Get("messages").Items() {
		// The simulated user has its own usage, and in some domains its own tools.
		switch role := message.Get("role").Text(); {
		case role == userRole && message.Get("tool_calls").First().Exists() && message.Get("content").Text() == "":
		case message.Get("requestor").Text() == userRole:
		case message.Has("tool_messages"):
			d.messages(message.Get("tool_messages"))
		default:
			if d.message(message); role == assistantRole {
				spent.addUsage(d.Run.Model, message.Get("usage"))
			}
		}
	}
	if v.Get("messages").First().Get("role").Text() == assistantRole {
		d.replies-- // The opening greeting is fixed, and is no response of the model.
	}
	d.Run.Score, d.Run.Cost = maybe(v.At("reward_info", "reward").Float()), maybe(v.Get("agent_cost").Float())
	spent.setTokens(&d.Run)
	if converted := strings.HasPrefix(v.Get("start_time").Text(), "2025-01-01T00:00:00"); !converted {
		d.Run.Seconds = maybe(v.Get("duration").Float())
	}
	reason := v.Get("termination_reason").Text()
	d.Run.Failed = known(strings.Contains(reason, "error") || reason == "context_window_exceeded")
	if d.Len() == 0 && d.Run.Failed.Value {
		return d.withoutDialogue()
	}
	return d.finishChat()
}
