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
	Cost   transcripts.Maybe[float64]
	// Unpriced is set once a request has had tokens and no cost, so that Cost is a lower bound.
	Unpriced bool
	// Metered counts the requests that have tokens, and priced those that have a cost.
	Metered, priced int
}

// Add counts one request.
func (b *Bill) Add(spent meter.Ledger, cost transcripts.Maybe[float64]) {
	b.Tokens.Merge(spent)
	if sum := spent.Sum(); sum.Recorded || sum.Total() > 0 {
		b.Metered, b.Unpriced = b.Metered+1, b.Unpriced || sum.Total() > 0 && !cost.Known
	}
	if cost.Known {
		b.priced, b.Cost = b.priced+1, transcripts.Known(b.Cost.Value+cost.Value)
	}
}

// AddUsage counts the usage object of an API, to which OpenRouter and other gateways add the cost.
func (b *Bill) AddUsage(model string, usage jsonindex.Value) {
	var spent meter.Ledger
	spent.AddUsage(model, usage)
	b.Add(spent, pick.Maybe(usage.Get("cost").Float()))
}

// Charge gives a run its tokens and its cost. They are partial where only some of so many responses were counted.
// A cost that lacks some requests is left unknown, so that a suite's prices can give the whole.
func (b *Bill) Charge(run *transcripts.Run, responses int) {
	b.Tokens.SetTokens(run)
	if b.priced >= b.Metered && !b.Unpriced {
		run.Cost = b.Cost
	}
	if counted := cmp.Or(b.Metered, b.priced); counted > 0 && counted < responses {
		run.AddGap(SpendingFacts, UnmeteredResponses)
	}
}

// ChargeAtLeast is Charge for a harness that prices the requests itself. A cost that lacks some is kept as a lower bound.
func (b *Bill) ChargeAtLeast(run *transcripts.Run, responses int) {
	b.Charge(run, responses)
	if run.Cost = b.Cost; b.Cost.Known && b.Unpriced {
		run.AddGap(transcripts.FactCost, UnpricedResponses)
	}
}
