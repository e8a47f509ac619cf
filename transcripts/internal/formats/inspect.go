package formats

import (
	"math"
	"strconv"
	"strings"

	"github.com/rescore/rescore/transcripts"
	"github.com/rescore/rescore/transcripts/internal/tape"
)

const inspectFormat = "inspect"

func isInspect(v tape.Value) bool { return v.Get("eval").IsObject() && v.Has("version", "status") }

func inspectSamples(_ *Input, v tape.Value) []row {
	return rowsOf(v.Get("samples"), inspectReader(v))
}

// inspectReader keeps nothing of the header, whose tape may be used again.
func inspectReader(header tape.Value) rowReader {
	model, finished := strings.Clone(header.At("eval", "model").Text()), header.Get("status").Text() == "success"
	return func(d *draft, sample tape.Value) *transcripts.Run {
		if d.Run.Model = model; !finished {
			d.Note("The evaluation did not finish, so some of its samples may be missing.")
		}
		d.label(sample)
		d.failurePrefix = ""
		d.messages(sample.Get("messages"))
		d.Run.Failed = known(sample.Get("error").IsSet())
		d.Run.Seconds = maybe(sample.Any("total_time", "working_time").Float())
		d.Run.Score = scoreOf(sample.At("score", "value"))
		for _, score := range sample.Get("scores").Members() {
			d.Run.Score = scoreOf(score.Get("value"))
			break // the first scorer is the one that Inspect shows
		}
		d.inspectSpend(sample)
		return d.finishChat()
	}
}

// inspectSpend sums the calls to models that were made outside the scorers, since model_usage includes the graders.
func (d *draft) inspectSpend(sample tape.Value) {
	var spent tokens
	add := func(usage tape.Value) {
		spent.add(inspectTokens(usage))
		if cost, ok := usage.Get("total_cost").Float(); ok {
			d.Run.Cost = known(d.Run.Cost.Value + cost)
		}
	}
	grading, inStep, calls := map[string]bool{}, false, 0
	for event := range sample.Get("events").Or(sample.At("transcript", "events")).Items() {
		scorer := strings.HasPrefix(event.Get("type").Text(), "scorer")
		switch event.Get("event").Text() {
		case "span_begin":
			grading[event.Get("id").Text()] = scorer || grading[event.Get("parent_id").Text()]
		case "step":
			if scorer {
				inStep = event.Get("action").Text() == "begin"
			}
		case "model":
			if calls++; !inStep && !grading[event.Get("span_id").Text()] {
				add(event.At("output", "usage"))
			}
		}
	}
	if calls == 0 {
		for _, usage := range sample.Get("model_usage").Members() {
			add(usage)
			d.Note("The log has no model events, so its tokens include those of any grader.")
		}
	}
	d.Run.Tokens = spent.usage()
}

func inspectTokens(usage tape.Value) tokens {
	t := tokens{input: count(usage.Get("input_tokens")), output: count(usage.Get("output_tokens"))}
	t.cached, t.hasCached = usage.Get("input_tokens_cache_read").Count()
	total, reasoning := count(usage.Get("total_tokens")), count(usage.Get("reasoning_tokens"))
	cache := t.cached + count(usage.Get("input_tokens_cache_write"))
	// Providers and versions differ in what the two counts include. The total tells.
	switch total - t.total() {
	case 0:
	case cache:
		t.input += cache
	case reasoning:
		t.output += reasoning
	case cache + reasoning:
		t.input, t.output = t.input+cache, t.output+reasoning
	default:
		t.input += cache
	}
	return t
}

// scoreOf reads a number, a boolean, or one of the words that graders use.
func scoreOf(v tape.Value) transcripts.Maybe[float64] {
	text := strings.TrimSpace(v.Label())
	switch strings.ToLower(text) {
	case "c", "yes", "true":
		return known(1.0)
	case "p":
		return known(0.5)
	case "i", "n", "no", "false":
		return known(0.0)
	}
	return numberOf(text)
}

func numberOf(text string) transcripts.Maybe[float64] {
	n, err := strconv.ParseFloat(text, 64)
	if err != nil || math.IsNaN(n) || math.IsInf(n, 0) {
		return transcripts.Maybe[float64]{}
	}
	return known(n)
}
