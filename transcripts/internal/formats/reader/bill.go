package reader

import (
	"cmp"

	"github.com/rescore/rescore/transcripts"
	"github.com/rescore/rescore/transcripts/internal/formats/meter"
	"github.com/rescore/rescore/transcripts/internal/formats/pick"
	"github.com/rescore/rescore/transcripts/internal/jsonindex"
)

// Bill adds up what the requests of a run used. The zero value has none.
type Bill struct {
	Tokens meter.Ledger
	// Cost is unknown once a request has had tokens and no cost.
	Cost     transcripts.Maybe[float64]
	unpriced bool
	// Metered counts the requests that have tokens, and priced those that have a cost.
	Metered, priced int
}

// Add counts one request.
func (b *Bill) Add(spent meter.Ledger, cost transcripts.Maybe[float64]) {
	b.Tokens.Merge(spent)
	if sum := spent.Sum(); sum.Recorded || sum.Total() > 0 {
		b.Metered, b.unpriced = b.Metered+1, b.unpriced || !cost.Known
	}
	if cost.Known {
		b.priced++
	}
	b.Cost = pick.Maybe(b.Cost.Value+cost.Value, b.priced > 0 && !b.unpriced)
}

// AddUsage counts the usage object of an API, to which OpenRouter and other gateways add the cost.
func (b *Bill) AddUsage(model string, usage jsonindex.Value) {
	var spent meter.Ledger
	spent.AddUsage(model, usage)
	b.Add(spent, pick.Maybe(usage.Get("cost").Float()))
}

// Charge gives a run its tokens and its cost. They are partial where only some of so many responses were counted.
func (b *Bill) Charge(run *transcripts.Run, responses int) {
	b.Tokens.SetTokens(run)
	if b.Cost.Known {
		run.Cost = b.Cost
	}
	if counted := cmp.Or(b.Metered, b.priced); counted > 0 && counted < responses {
		run.AddGap(SpendingFacts, UnmeteredResponses)
	}
}
