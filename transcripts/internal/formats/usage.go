package formats

import (
	"cmp"

	"github.com/rescore/rescore/transcripts"
	"github.com/rescore/rescore/transcripts/internal/jsonindex"
)

// tokens are counted as in transcripts.Usage. The zero value is nothing recorded.
type tokens struct {
	// input includes cached, the tokens read from the cache, and written, those written to it.
	input, cached, written, output  int
	recorded, hasCached, hasWritten bool
	// lacksInput and lacksOutput are set where some usage gave only the other count.
	lacksInput, lacksOutput bool
	// unsplit counts the tokens that a recorder's total does not divide into input and output.
	unsplit int
}

func (t *tokens) add(other tokens) {
	t.input, t.cached, t.output = t.input+other.input, t.cached+other.cached, t.output+other.output
	t.recorded, t.hasCached = t.recorded || other.recorded, t.hasCached || other.hasCached
	t.written, t.hasWritten = t.written+other.written, t.hasWritten || other.hasWritten
	t.lacksInput, t.lacksOutput, t.unsplit = t.lacksInput || other.lacksInput, t.lacksOutput || other.lacksOutput, t.unsplit+other.unsplit
}

func (t tokens) minus(other tokens) tokens {
	t.input, t.cached, t.output = max(0, t.input-other.input), max(0, t.cached-other.cached), max(0, t.output-other.output)
	t.written = max(0, t.written-other.written)
	return t
}

func (t tokens) total() int { return t.input + t.output + t.unsplit }

// reconciled adds the cache to the input, and reasoning to the output, where a recorded total shows that the two counts
// leave them out. Providers and instruments differ in this. It reports false if nothing gives that total.
func (t tokens) reconciled(total, reasoning int) (tokens, bool) {
	switch cache := t.cached + t.written; total - t.total() {
	case 0:
	case cache:
		t.input += cache
	case reasoning:
		t.output += reasoning
	case cache + reasoning:
		t.input, t.output = t.input+cache, t.output+reasoning
	default:
		return t, false
	}
	return t, true
}

// usage takes a total of zero as not recorded, since no call to a model is free of tokens.
func (t tokens) usage() transcripts.Usage {
	if t.total() == 0 {
		return transcripts.Usage{}
	}
	usage := transcripts.Usage{Cached: maybe(t.cached, t.hasCached), Written: maybe(t.written, t.hasWritten)}
	if !t.lacksInput && t.unsplit == 0 {
		usage.Input = known(t.input)
	}
	if !t.lacksOutput && t.unsplit == 0 {
		usage.Output = known(t.output)
	}
	if !t.lacksInput && !t.lacksOutput {
		usage.Total = known(t.total())
	}
	return usage
}

// tokensOf reads all that a usage object reports, under the names of any provider.
func tokensOf(usage jsonindex.Value) tokens {
	var sum tokens
	eachPass("", usage, func(_ string, spent tokens) { sum.add(spent) })
	return sum
}

// eachPass reports what each pass of a model within one request spent. Anthropic lists these as iterations, and its
// top-level counts cover only the passes that wrote the reply: not compaction, an advisor or a model that declined.
func eachPass(model string, usage jsonindex.Value, report func(model string, spent tokens)) {
	top, iterations := countsOf(usage), usage.Get("iterations")
	if !iterations.First().IsObject() {
		report(model, top)
		return
	}
	isReply := func(pass jsonindex.Value) bool {
		return hasAnyPrefix(pass.Get("type").Text(), "message", "fallback_message")
	}
	all, replies := 0, 0
	for pass := range iterations.Items() {
		n := countsOf(pass).total()
		if all += n; isReply(pass) {
			replies += n
		}
	}
	// Some gateways add every pass to the top level. Some recorders sum many requests there, and list the last one's passes.
	listsAll := top.total() <= replies || top.total() == all
	if !listsAll {
		report(model, top)
	}
	for pass := range iterations.Items() {
		if listsAll || !isReply(pass) {
			report(cmp.Or(pass.Get("model").Text(), model), countsOf(pass))
		}
	}
}

// countsOf reads the top-level counts of a usage object. Whether the cache lies inside the input count goes with the
// name that the cache has.
func countsOf(usage jsonindex.Value) tokens {
	var t tokens
	total, outside, hasOutput := 0, 0, false
	for key, v := range usage.Members() {
		switch key {
		case "input_tokens", "prompt_tokens", "inputTokens", "total_prompt_tokens":
			if n, ok := v.Count(); ok {
				t.input, t.recorded = t.input+n, true
			}
		case "output_tokens", "completion_tokens", "outputTokens", "total_completion_tokens":
			t.output, hasOutput = v.Count()
		case "total_tokens", "totalTokens":
			total = count(v)
		case "cached_input_tokens", "cached_tokens", "total_cached_tokens", "prompt_cache_hit_tokens":
			t.cached, t.hasCached = v.Count()
		case "cache_write_input_tokens", "cache_write_tokens":
			t.written, t.hasWritten = v.Count()
		case "prompt_tokens_details", "input_tokens_details":
			if n, ok := v.Get("cached_tokens").Count(); ok {
				t.cached, t.hasCached = n, true
			}
			if n, ok := v.Any("cache_write_tokens", "cache_creation_tokens").Count(); ok {
				t.written, t.hasWritten = n, true
			}
		}
	}
	if n, ok := usage.Any("cache_read_input_tokens", "cacheReadInputTokens").Count(); ok {
		t.cached, t.hasCached, outside = n, true, n
	}
	if n, ok := usage.Any("cache_creation_input_tokens", "cacheCreationInputTokens").Count(); ok {
		t.written, t.hasWritten, outside = n, true, outside+n
	}
	// Gateways copy Anthropic's cache counts into OpenAI's object, whose prompt_tokens already holds them.
	if !usage.Has("prompt_tokens") {
		t.input += outside
	}
	switch rest := max(0, total-t.total()); {
	case t.recorded && hasOutput:
		if rest > 0 && usage.Has("completion_tokens") { // Some providers count reasoning only in the total.
			t.output += rest
		}
	case total > 0 && t.recorded:
		t.output = rest
	case total > 0 && hasOutput:
		t.input, t.recorded = t.input+rest, true
	case total > 0:
		t.unsplit = rest
	default:
		t.lacksInput, t.lacksOutput = hasOutput, t.recorded
	}
	return t
}

// tokensFrom reads the two counts of a harness that has its own names for them.
func tokensFrom(input, output jsonindex.Value) tokens {
	return tokens{input: count(input), output: count(output), lacksInput: !input.IsSet(), lacksOutput: !output.IsSet()}
}

func count(v jsonindex.Value) int {
	n, _ := v.Count()
	return n
}

// runningTotal follows a cumulative count that starts again whenever a new process takes over.
type runningTotal struct{ banked, latest tokens }

func (r *runningTotal) set(total tokens) {
	if !total.recorded {
		return
	}
	if total.total() < r.latest.total() {
		r.restart()
	}
	r.latest = total
}

func (r *runningTotal) restart() { r.banked, r.latest = r.sum(), tokens{} }

func (r runningTotal) sum() tokens {
	r.banked.add(r.latest)
	return r.banked
}
