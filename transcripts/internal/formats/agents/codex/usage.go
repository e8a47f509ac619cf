package codex

import (
	"github.com/rescore/rescore/transcripts/internal/formats/meter"
	"github.com/rescore/rescore/transcripts/internal/jsonindex"
)

// threadUsage counts each request of a thread once.
//
// Newer rollouts have a record for every request. Older ones have only token_count events, whose running total is
// repeated, goes stale, restarts, includes a parent's tokens, and can alternate between two counters. So the total
// serves only to tell a new event from a repeat, and the event's own figure for the last request is what counts.
type threadUsage struct {
	responses map[string]bool
	totals    map[meter.Tokens]bool
	// latest is the last running total that was new.
	latest meter.Tokens
}

// isNew reports a token_usage_record that repeats no other.
func (u *threadUsage) isNew(record jsonindex.Value) bool {
	// Some gateways give every response the same id, but the thread's total tells them apart.
	key := record.Get("response_id").Text() + record.At("thread_token_usage", "total_tokens").Raw()
	isRepeat := key != "" && u.responses[key]
	u.responses[key] = true
	return !isRepeat
}

// snapshot reads the info of a token_count event, and returns what that adds.
func (u *threadUsage) snapshot(info jsonindex.Value) meter.Tokens {
	total, last := meter.Of(info.Get("total_token_usage")), meter.Of(info.Get("last_token_usage"))
	if len(u.responses) > 0 || u.totals[total] || total.Total() == 0 && info.Has("total_token_usage") {
		return meter.Tokens{}
	}
	if !last.Recorded {
		if last = total; total.Total() >= u.latest.Total() {
			last = total.Minus(u.latest)
		}
	}
	u.totals[total], u.latest = total.Recorded, total
	return last
}
