// Package meter adds up the tokens and the time that a run took.
package meter

import (
	"cmp"

	"github.com/rescore/rescore/transcripts"
	"github.com/rescore/rescore/transcripts/internal/formats/pick"
	"github.com/rescore/rescore/transcripts/internal/jsonindex"
)

// Tokens are counted as in transcripts.Usage. The zero value is nothing recorded.
type Tokens struct {
	// Input includes Cached, the tokens read from the cache, and Written, those written to it.
	Input, Cached, Written, Output  int
	Recorded, HasCached, HasWritten bool
	// LacksInput and LacksOutput are set where some usage gave only the other count.
	LacksInput, LacksOutput bool
	// unsplit counts the tokens that a recorder's total does not divide into input and output.
	unsplit int
}

// Add counts other tokens too.
func (t *Tokens) Add(other Tokens) {
	t.Input, t.Cached, t.Output = t.Input+other.Input, t.Cached+other.Cached, t.Output+other.Output
	t.Recorded, t.HasCached = t.Recorded || other.Recorded, t.HasCached || other.HasCached
	t.Written, t.HasWritten = t.Written+other.Written, t.HasWritten || other.HasWritten
	t.LacksInput, t.LacksOutput, t.unsplit = t.LacksInput || other.LacksInput, t.LacksOutput || other.LacksOutput, t.unsplit+other.unsplit
}

// Minus returns how much a running total has grown from an earlier one.
func (t Tokens) Minus(other Tokens) Tokens {
	t.Input, t.Cached, t.Output = max(0, t.Input-other.Input), max(0, t.Cached-other.Cached), max(0, t.Output-other.Output)
	t.Written = max(0, t.Written-other.Written)
	return t
}

// WithCache sets the counts of tokens that were read from the cache and written to it, which lie inside the input.
func (t Tokens) WithCache(read, written jsonindex.Value) Tokens {
	t.Cached, t.HasCached = read.Count()
	t.Written, t.HasWritten = written.Count()
	return t
}

// PlusCache adds the cache to an input count that left it out.
func (t Tokens) PlusCache() Tokens {
	t.Input += t.Cached + t.Written
	return t
}

// Total is the input and the output together.
func (t Tokens) Total() int { return t.Input + t.Output + t.unsplit }

// Reconciled adds the cache to the input, and reasoning to the output, where a recorded total shows that the two counts
// leave them out. Providers and instruments differ in this. It reports false if nothing gives that total.
func (t Tokens) Reconciled(total, reasoning int) (Tokens, bool) {
	switch cache := t.Cached + t.Written; total - t.Total() {
	case 0:
	case cache:
		t.Input += cache
	case reasoning:
		t.Output += reasoning
	case cache + reasoning:
		t.Input, t.Output = t.Input+cache, t.Output+reasoning
	default:
		return t, false
	}
	return t, true
}

// Usage takes a total of zero as not recorded, since no call to a model is free of tokens.
func (t Tokens) Usage() transcripts.Usage {
	if t.Total() == 0 {
		return transcripts.Usage{}
	}
	usage := transcripts.Usage{Cached: pick.Maybe(t.Cached, t.HasCached), Written: pick.Maybe(t.Written, t.HasWritten)}
	if !t.LacksInput && t.unsplit == 0 {
		usage.Input = transcripts.Known(t.Input)
	}
	if !t.LacksOutput && t.unsplit == 0 {
		usage.Output = transcripts.Known(t.Output)
	}
	if !t.LacksInput && !t.LacksOutput {
		usage.Total = transcripts.Known(t.Total())
	}
	return usage
}

// Of reads all that a usage object reports, under the names of any provider.
func Of(usage jsonindex.Value) Tokens {
	var sum Tokens
	eachPass("", usage, func(_ string, spent Tokens) { sum.Add(spent) })
	return sum
}

// eachPass reports what each pass of a model within one request spent. Anthropic lists these as iterations, and its
// top-level counts cover only the passes that wrote the reply: not compaction, an advisor or a model that declined.
func eachPass(model string, usage jsonindex.Value, report func(model string, spent Tokens)) {
	top, iterations := TopLevel(usage), usage.Get("iterations")
	if !iterations.First().IsObject() {
		report(model, top)
		return
	}
	isReply := func(pass jsonindex.Value) bool {
		return pick.StartsWith(pass.Get("type").Text(), "message", "fallback_message")
	}
	all, replies := 0, 0
	for pass := range iterations.Items() {
		n := TopLevel(pass).Total()
		if all += n; isReply(pass) {
			replies += n
		}
	}
	// Some gateways add every pass to the top level. Some recorders sum many requests there, and list the last one's passes.
	listsAll := top.Total() <= replies || top.Total() == all
	if !listsAll {
		report(model, top)
	}
	for pass := range iterations.Items() {
		if listsAll || !isReply(pass) {
			report(cmp.Or(pass.Get("model").Text(), model), TopLevel(pass))
		}
	}
}

// TopLevel reads the top-level counts of a usage object. Whether the cache lies inside the input count goes with the
// name that the cache has.
func TopLevel(usage jsonindex.Value) Tokens {
	var t Tokens
	total, outside, hasOutput := 0, 0, false
	for key, v := range usage.Members() {
		// Gateways give one count under several names, and leave some of them zero.
		switch key {
		case "input_tokens", "prompt_tokens", "inputTokens", "total_prompt_tokens":
			n, ok := v.Count()
			t.Input, t.Recorded = max(t.Input, n), t.Recorded || ok
		case "output_tokens", "completion_tokens", "outputTokens", "total_completion_tokens":
			n, ok := v.Count()
			t.Output, hasOutput = max(t.Output, n), hasOutput || ok
		case "total_tokens", "totalTokens":
			total = pick.Count(v)
		case "cached_input_tokens", "cached_tokens", "total_cached_tokens", "prompt_cache_hit_tokens":
			t.Cached, t.HasCached = v.Count()
		case "cache_write_input_tokens", "cache_write_tokens":
			t.Written, t.HasWritten = v.Count()
		case "prompt_tokens_details", "input_tokens_details":
			if n, ok := v.Get("cached_tokens").Count(); ok {
				t.Cached, t.HasCached = n, true
			}
			if n, ok := v.Any("cache_write_tokens", "cache_creation_tokens").Count(); ok {
				t.Written, t.HasWritten = n, true
			}
		}
	}
	if n, ok := usage.Any("cache_read_input_tokens", "cacheReadInputTokens").Count(); ok {
		t.Cached, t.HasCached, outside = n, true, n
	}
	if n, ok := usage.Any("cache_creation_input_tokens", "cacheCreationInputTokens").Count(); ok {
		t.Written, t.HasWritten, outside = n, true, outside+n
	}
	// Gateways copy Anthropic's cache counts into OpenAI's object, whose prompt_tokens already holds them.
	if !usage.Has("prompt_tokens") {
		t.Input += outside
	}
	switch rest := max(0, total-t.Total()); {
	case t.Recorded && hasOutput:
		if rest > 0 && usage.Has("completion_tokens") { // Some providers count reasoning only in the total.
			t.Output += rest
		}
	case total > 0 && t.Recorded:
		t.Output = rest
	case total > 0 && hasOutput:
		t.Input, t.Recorded = t.Input+rest, true
	case total > 0:
		t.unsplit = rest
	default:
		t.LacksInput, t.LacksOutput = hasOutput, t.Recorded
	}
	return t
}

// FromCounts reads the two counts of a harness that has its own names for them.
func FromCounts(input, output jsonindex.Value) Tokens {
	return Tokens{Input: pick.Count(input), Output: pick.Count(output), LacksInput: !input.IsSet(), LacksOutput: !output.IsSet()}
}

// Ledger adds up the tokens of a run's requests, by model. The zero value is an empty ledger. It is a map, so a copy
// shares its counts with the original.
type Ledger map[string]Tokens

// Add counts the tokens of a model, whose name is empty where it was not recorded.
func (l *Ledger) Add(model string, spent Tokens) {
	if spent == (Tokens{}) {
		return
	}
	if *l == nil {
		*l = Ledger{}
	}
	spent.Add((*l)[model])
	(*l)[model] = spent
}

// AddUsage counts the usage object of one request. Passes that name another model, such as an advisor, go to that one.
func (l *Ledger) AddUsage(model string, usage jsonindex.Value) { eachPass(model, usage, l.Add) }

// Merge adds all that another ledger holds.
func (l *Ledger) Merge(other Ledger) {
	for model, spent := range other {
		l.Add(model, spent)
	}
}

// Sum adds up the models.
func (l Ledger) Sum() Tokens {
	var sum Tokens
	for _, spent := range l {
		sum.Add(spent)
	}
	return sum
}

// SetTokens gives a run its tokens. They are also given by model, unless the model of some request is unknown.
func (l Ledger) SetTokens(run *transcripts.Run) {
	sum := l.Sum()
	run.Tokens, run.TokensByModel = sum.Usage(), nil
	if sum.Total() == 0 || l[""].Total() > 0 {
		return
	}
	run.TokensByModel = make(map[string]transcripts.Usage, len(l))
	for model, spent := range l {
		if spent.Total() > 0 {
			run.TokensByModel[model] = spent.Usage()
		}
	}
}
