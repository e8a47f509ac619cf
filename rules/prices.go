package rules

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/rescore/rescore/internal/lists"
	"github.com/rescore/rescore/rules/internal/suitefile"
	"github.com/rescore/rescore/transcripts"
)

// priceList holds a suite's prices with the most specific pattern first, so that "gpt-5-mini*" beats "gpt-5*".
type priceList []modelPrice

type modelPrice struct {
	suitefile.Price
	models *regexp.Regexp
}

func newPriceList(prices map[string]suitefile.Price) priceList {
	spelt := func(glob string) int { return len(glob) - strings.Count(glob, "*") - strings.Count(glob, "?") }
	globs := sortedNames(prices)
	slices.SortStableFunc(globs, func(a, b string) int { return cmp.Or(spelt(b)-spelt(a), len(a)-len(b)) })
	// Model names hold slashes and brackets, as in "anthropic/claude-sonnet-4[1m]", so only * and ? are special.
	wildcards := strings.NewReplacer(`\*`, ".*", `\?`, ".")
	return lists.Map(globs, func(glob string) modelPrice {
		return modelPrice{prices[glob], regexp.MustCompile("(?i)^" + wildcards.Replace(regexp.QuoteMeta(glob)) + "$")}
	})
}

// Priced returns the run with the cost that the suite's prices give it, if it recorded none. Where the prices do not
// cover its tokens, the cost stays unknown and a note says why. The run itself is never changed: the result is the
// run, or a shallow copy. Scoring applies the prices by itself; this is for callers that report the cost.
func (s *Suite) Priced(run *transcripts.Run) *transcripts.Run {
	tokens := &run.Tokens
	counted := tokens.Total.Known || tokens.Input.Known || tokens.Output.Known
	if len(s.prices) == 0 || run.Cost.Known || !counted {
		return run
	}
	priced := *run
	priced.Notes, priced.Gaps = slices.Clip(run.Notes), slices.Clone(run.Gaps)
	cost, err := s.prices.runCost(run)
	if err != nil {
		if note := fmt.Sprintf("The cost is unknown: %v.", err); !slices.Contains(run.Notes, note) {
			priced.Notes = append(priced.Notes, note)
		}
		return &priced
	}
	priced.Cost = transcripts.Known(cost)
	for i, gap := range priced.Gaps {
		if gap.Facts&transcripts.FactTokens != 0 {
			priced.Gaps[i].Facts |= transcripts.FactCost
		}
	}
	return &priced
}

func (l priceList) runCost(run *transcripts.Run) (float64, error) {
	if len(run.TokensByModel) == 0 {
		return l.cost(run.Model, run.Tokens)
	}
	total := 0.0
	for _, model := range sortedNames(run.TokensByModel) { // a fixed order gives the same rounding every time
		cost, err := l.cost(model, run.TokensByModel[model])
		if err != nil {
			return 0, err
		}
		total += cost
	}
	return total, nil
}

func (l priceList) cost(model string, used transcripts.Usage) (float64, error) {
	const tokensPerPrice = 1e6
	if !used.Input.Known || !used.Output.Known {
		return 0, errors.New("the recording does not tell input tokens from output tokens")
	}
	if used.Input.Value == 0 && used.Output.Value == 0 {
		return 0, nil
	}
	at := slices.IndexFunc(l, func(p modelPrice) bool { return p.models.MatchString(model) })
	switch {
	case at < 0 && model == "":
		return 0, errors.New(`the recording names no model, and the suite has no price for "*"`)
	case at < 0:
		return 0, fmt.Errorf("the suite has no price for %s", model)
	}
	price, total := l[at], 0.0
	plainInput := used.Input.Value - used.Cached.Value - used.Written.Value
	if plainInput < 0 {
		return 0, errors.New("the recording counts more cached tokens than input tokens")
	}
	for _, kind := range []struct {
		name    string
		tokens  transcripts.Maybe[int]
		dollars *float64
	}{
		{"input", transcripts.Known(plainInput), price.Input}, {"output", used.Output, price.Output},
		{"cached", used.Cached, price.Cached}, {"written", used.Written, price.Written},
	} {
		costsAsInput := kind.dollars != nil && price.Input != nil && *kind.dollars == *price.Input
		switch {
		case !kind.tokens.Known && kind.dollars != nil && !costsAsInput:
			return 0, fmt.Errorf("`%s` tokens have a price of their own, and the recording does not count them; take that price out to charge them as input", kind.name)
		case kind.tokens.Value == 0:
		case kind.dollars == nil:
			return 0, fmt.Errorf("the price for %s has no `%s`", cmp.Or(model, `"*"`), kind.name)
		default:
			total += float64(float64(kind.tokens.Value) * *kind.dollars) // the conversion keeps processors from fusing the two steps
		}
	}
	return total / tokensPerPrice, nil
}
