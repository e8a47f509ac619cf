package formats

import (
	"github.com/rescore/rescore/transcripts"
	"github.com/rescore/rescore/transcripts/internal/jsonindex"
)

// ledger adds up the tokens of a run's requests, by model. The zero value is an empty ledger. It is a map, so a copy
// shares its counts with the original.
type ledger map[string]tokens

// add counts the tokens of a model, whose name is empty where it was not recorded.
func (l *ledger) add(model string, spent tokens) {
	if spent == (tokens{}) {
		return
	}
	if *l == nil {
		*l = ledger{}
	}
	spent.add((*l)[model])
	(*l)[model] = spent
}

// addUsage counts the usage object of one request. Passes that name another model, such as an advisor, go to that one.
func (l *ledger) addUsage(model string, usage jsonindex.Value) { eachPass(model, usage, l.add) }

func (l *ledger) merge(other ledger) {
	for model, spent := range other {
		l.add(model, spent)
	}
}

func (l ledger) sum() tokens {
	var sum tokens
	for _, spent := range l {
		sum.add(spent)
	}
	return sum
}

// setTokens gives a run its tokens. They are also given by model, unless the model of some request is unknown.
func (l ledger) setTokens(run *transcripts.Run) {
	sum := l.sum()
	run.Tokens, run.TokensByModel = sum.usage(), nil
	if sum.total() == 0 || l[""].total() > 0 {
		return
	}
	run.TokensByModel = make(map[string]transcripts.Usage, len(l))
	for model, spent := range l {
		if spent.total() > 0 {
			run.TokensByModel[model] = spent.usage()
		}
	}
}
